//! Reads reports in the mutation-testing report schema. StrykerJS, Stryker.NET and Stryker4s write
//! that schema, and so do some other engines.

mod config;
mod detect;
mod html;
mod languages;
mod mutants;
mod narrow;
mod patterns;
mod positions;
mod report;
mod run;
mod summary;

use mutants::FileReader;
use mutjury_sdk::json::Stream;
use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::{
    Description, Plugin, Report, Result, Run, input, manifest, narrower, path, plugin, runner,
    script, strings,
};
use patterns::MutatePatterns;

pub struct Stryker;
plugin!(Stryker);
runner!(Stryker);
narrower!(Stryker);

/// Where the final report of a run can be, from the folder of its incremental file.
const FINAL_REPORTS: &[&str] =
    &["mutation.json", "mutation.html", "mutation/mutation.json", "mutation/mutation.html"];

impl Plugin for Stryker {
    fn describe() -> Description {
        Description {
            languages: vec![languages::javascript(), languages::csharp(), languages::scala()],
            configs: strings(&[
                "{,.}stryker*.{conf,config}.*",
                "stryker-config.*",
                "stryker4s.conf",
            ]),
            places: strings(&[
                "reports/mutation/mutation.json",
                "reports/mutation/mutation.html",
                "reports/stryker-incremental.json",
            ]),
            report_files: strings(&["*.json", "*.html"]),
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
        config::excludes(path)
    }

    fn target_matcher(targets: &[String]) -> impl Fn(&str) -> bool {
        let patterns = MutatePatterns::new(targets);
        move |path| patterns.includes(path)
    }

    fn settings(_path: &str, text: &str) -> String {
        manifest::json_members_mentioning(text, "stryker")
    }
}

/// A file with one of Stryker's default names is a report whatever it contains.
fn recognise(file: &str) -> Option<Report> {
    let name = path::file_name(file);
    if name == "mutation.html" || html::is_report(file) {
        let json_name = format!("{}.json", name.trim_end_matches(".html"));
        return Some(Report::new(file, "html").divisible().superseded_by(&[&json_name]));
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
    let mut stream = Stream::open(file)?;
    let run = report::read(&mut stream, FileReader::default())?;
    stream.expect_end()?;
    Ok(run)
}
