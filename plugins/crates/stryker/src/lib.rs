//! Reads reports in the mutation-testing report schema. StrykerJS, Stryker.NET and Stryker4s write
//! that schema, and so do some other engines.

mod config;
mod covering_tests;
mod detect;
mod dotnet;
mod engine;
mod html;
mod init;
mod known_problems;
mod languages;
mod minimatch;
mod mutants;
mod narrow;
mod package_manager;
mod patterns;
mod positions;
mod report;
mod run;
mod scala;
mod settings;
mod status;
mod summary;
mod test_files;
mod test_runner;
mod versions;

use engine::Engine;
use mutants::FileReader;
use mutjury_sdk::json::Stream;
use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::{
    Description, Plugin, Report, Result, Run, adviser, input, narrower, path, plugin, runner,
    script, settings_parser, strings,
};
use patterns::MutatePatterns;

pub struct Stryker;
plugin!(Stryker);
runner!(Stryker);
narrower!(Stryker);
adviser!(Stryker);
settings_parser!(Stryker);

/// Where the final report of a run can be, from the folder of its incremental file.
const FINAL_REPORTS: &[&str] =
    &["mutation.json", "mutation.html", "mutation/mutation.json", "mutation/mutation.html"];

impl Plugin for Stryker {
    fn describe() -> Description {
        Description {
            languages: vec![languages::javascript(), languages::csharp(), languages::scala()],
            configs: strings(&[config::GLOB, "stryker-config.*", scala::CONFIG]),
            places: strings(&[
                "reports/mutation/mutation.json",
                "reports/mutation/mutation.html",
                "reports/stryker-incremental.json",
                "StrykerOutput",
                "target/stryker4s-report",
            ]),
            report_files: strings(&[&["*.json", "*.html", "*.htm"], html::REPORT_SCRIPTS].concat()),
            scratch_folders: strings(&[".stryker-tmp"]),
            ..Description::new("stryker", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        files.iter().filter_map(|file| recognise(file)).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        let file = input::only_file()?;
        match form {
            "summary" => summary::read(&file),
            "html" => {
                let mut stream = Stream::new(html::embedded_json(input::chunks(&file)?)?);
                report::read(&mut stream, FileReader::default())
            }
            LISTING => report::read(&mut Stream::open(&file)?, FileReader::for_listing()),
            "incremental" => {
                let mut run = read_json(&file)?;
                run.warn(
                    "incremental-file",
                    "an incremental file does not show whether the run was interrupted; \
                     pass Stryker's JSON report instead",
                );
                Ok(run)
            }
            _ => read_json(&file),
        }
    }

    fn has_nothing_to_mutate(path: &str) -> bool {
        script::is_only_markup(path)
    }

    fn is_excluded(path: &str) -> bool {
        match Engine::of_file(path) {
            Engine::StrykerNet => dotnet::excludes(path),
            Engine::Stryker4s => scala::excludes(path),
            _ => config::excludes(path),
        }
    }

    fn target_matcher(targets: &[String]) -> impl Fn(&str) -> bool {
        let patterns = MutatePatterns::new(targets);
        move |path| match Engine::of_file(path) {
            Engine::Stryker4s => scala::is_mutated(targets, path) == Some(true),
            _ => patterns.includes(path),
        }
    }

    fn settings(path: &str, text: &str) -> String {
        settings::engine_settings(path, text)
    }
}

/// A file with one of Stryker's default names is a report whatever it contains.
fn recognise(file: &str) -> Option<Report> {
    let name = path::file_name(file);
    if dotnet::is_stored_baseline(file) {
        return None;
    }
    if name == "mutation.html" || html::is_report(file) {
        let json_name = format!("{}.json", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let mut richer = html::loaded_report_scripts(file);
        richer.push(&json_name);
        return Some(Report::new(file, "html").divisible().superseded_by(&richer));
    }
    if name == "mutation.json" || name == "mutation-report.json" {
        return Some(Report::new(file, "json").divisible());
    }
    if summary::is_report(file) {
        return Some(Report::new(file, "summary"));
    }
    if name != "stryker-incremental.json" && !report::is_report(file) {
        return None;
    }
    if name.contains("incremental") {
        return Some(Report::new(file, "incremental").divisible().superseded_by(FINAL_REPORTS));
    }
    Some(Report::new(file, "json").divisible())
}

fn read_json(file: &str) -> Result<Run> {
    // Any damage is reported when the mutants are read.
    let files_by_test = test_files::files_by_test(file).unwrap_or_default();
    let mut stream = Stream::open(file)?;
    let run = report::read(&mut stream, FileReader::with_test_files(files_by_test))?;
    stream.expect_end()?;
    Ok(run)
}
