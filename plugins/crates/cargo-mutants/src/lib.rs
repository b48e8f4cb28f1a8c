//! Reads the `mutants.out` folder of cargo-mutants. Where that was not kept, reads its console log
//! or its lists of mutants.

mod baseline;
mod config;
mod console;
mod excerpt;
mod failures;
mod folder;
mod globs;
mod init;
mod killer;
mod known_problems;
mod lists;
mod log;
mod modules;
mod mutant;
mod name;
mod narrow;
mod run;
mod targets;
mod test_settings;
mod workspace;

use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::settings::SettingsParser;
use mutjury_sdk::{
    Description, ExitMeaning, Language, Marker, Plugin, Report, Result, Run, adviser, input,
    narrower, path, plugin, runner, settings_parser, source, strings,
};
use std::collections::BTreeSet;

pub struct CargoMutants;
plugin!(CargoMutants);
runner!(CargoMutants);
narrower!(CargoMutants);
adviser!(CargoMutants);
settings_parser!(CargoMutants);

const EXIT_MISSED_MUTANTS: i32 = 2;
const EXIT_TIMEOUTS: i32 = 3;
const EXIT_BASELINE_FAILED: i32 = 4;

impl Plugin for CargoMutants {
    fn describe() -> Description {
        let rust = Language {
            tests: strings(&["{test,tests}.rs", "*_{test,tests}.rs"]),
            tooling: strings(&["build.rs"]),
            ..Language::new(&["rs"], &["Cargo.toml"])
        }
        .with_test_settings(test_settings::FILES)
        .mutates("body arithmetic comparison logical bitwise assignment unary")
        .may_mutate("branch other")
        .skips("test default-impl method-named-new unsafe-function")
        .with_marker(Marker::SkipItem, r"^ *#!?\[(cfg_attr\([^\]]*[ ,\n])?mutants::skip")
        .with_marker(Marker::Off, r"^ *#!?\[(cfg_attr\([^\]]*[ ,\n])?mutants::exclude_re.*");
        Description {
            languages: vec![rust.with_setup_hint(
                "put the code into a Cargo package, and run `cargo install --locked cargo-mutants`",
            )],
            configs: strings(&["mutants.toml"]),
            keywords: strings(&[
                "cargo-mutants",
                "cargo mutants",
                "cargo_mutants",
                "profile.mutants",
            ]),
            places: strings(&["mutants.out"]),
            report_files: strings(&["*.{json,txt,log,diff}"]),
            scratch_folders: strings(&["mutants.out.old"]),
            ..Description::new("cargo-mutants", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let output_folders: BTreeSet<&str> = files
            .iter()
            .filter(|file| folder::identifies_output_folder(file))
            .map(|file| path::parent(file))
            .collect();
        let other_files: Vec<&String> =
            files.iter().filter(|file| !folder::is_part_of_any(file, &output_folders)).collect();
        let logs: Vec<_> = other_files.iter().filter(|file| log::is_report(file)).collect();

        let mut reports: Vec<_> =
            output_folders.iter().map(|folder| Report::new(folder, "folder")).collect();
        for list in other_files.iter().filter(|file| path::file_name(file) == "missed.txt") {
            let folder = path::parent(list);
            let has_log = logs.iter().any(|log| path::parent(log) == folder);
            if !has_log {
                reports.push(Report::new(folder, "lists").superseded_by(&["mutants.out"]));
            }
        }
        for file in other_files.iter().filter(|file| folder::is_renamed_outcomes(file)) {
            reports.push(Report::new(file, "outcomes"));
        }
        for log in logs {
            let folder = path::parent(log);
            let is_repeat = [folder, &path::join(folder, "mutants.out")].iter().any(|folder| {
                output_folders.contains(folder) && lists::is_log_of_merged_run(log, folder)
            });
            if !is_repeat {
                reports.push(Report::new(log, "log"));
            }
        }
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        let mut run = match form {
            "folder" => folder::read()?,
            LISTING => folder::read_listing(&input::only_file()?)?,
            "outcomes" => folder::read_with_outcomes(&input::only_file()?)?,
            "log" => read_log(&input::only_file()?)?,
            _ => lists::read()?,
        };
        run.exits.extend([
            (EXIT_MISSED_MUTANTS, ExitMeaning::Clean),
            (EXIT_TIMEOUTS, ExitMeaning::Clean),
            (EXIT_BASELINE_FAILED, ExitMeaning::TestsRed),
        ]);
        Ok(run)
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }
}

impl SettingsParser for CargoMutants {
    fn test_settings(path: &str, text: &str) -> String {
        test_settings::extract(path, text)
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        test_settings::programs(path, text)
    }

    fn sources(path: &str, text: &str) -> Vec<String> {
        if path.ends_with(config::FILE) { config::examined_folders(text) } else { Vec::new() }
    }
}

/// A log does not show which packages were tested, so the project's configuration has to.
fn read_log(file: &str) -> Result<Run> {
    let (mut run, has_survivor) = log::read(file)?;
    if !has_survivor
        && let Some(text) = source::read(config::FILE)
        && !baseline::missing_cargo_args(&workspace::parse_toml(&text), &[]).is_empty()
    {
        baseline::mark_as_too_narrow(&mut run);
    }
    Ok(run)
}
