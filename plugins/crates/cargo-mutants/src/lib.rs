//! Reads the `mutants.out` folder of cargo-mutants. Where that was not kept, reads its console log
//! or its lists of mutants.

mod config;
mod console;
mod excerpt;
mod folder;
mod lists;
mod log;
mod mutant;
mod name;
mod narrow;
mod run;

use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::{
    Description, ExitMeaning, Language, Marker, Plugin, Report, Result, Run, input, narrower, path,
    plugin, runner, strings,
};
use std::collections::BTreeSet;

pub struct CargoMutants;
plugin!(CargoMutants);
runner!(CargoMutants);
narrower!(CargoMutants);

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
        .mutates("body arithmetic comparison logical bitwise assignment unary")
        .may_mutate("branch other")
        .skips("test default-impl method-named-new unsafe-function")
        .with_marker(Marker::SkipItem, r"^ *#!?\[(cfg_attr\([^\]]*[ ,\n])?mutants::skip")
        .with_marker(Marker::Off, r"^ *#!?\[(cfg_attr\([^\]]*[ ,\n])?mutants::exclude_re.*");
        Description {
            languages: vec![rust],
            configs: strings(&["mutants.toml"]),
            keywords: strings(&[
                "cargo-mutants",
                "cargo mutants",
                "cargo_mutants",
                "profile.mutants",
            ]),
            places: strings(&["mutants.out"]),
            report_files: strings(&["{outcomes,mutants,lock}.json", "*.{txt,log,diff}"]),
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
        reports.extend(logs.iter().map(|log| Report::new(log, "log")));
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        let mut run = match form {
            "folder" => folder::read()?,
            LISTING => folder::read_listing(&input::only_file()?)?,
            "log" => log::read(&input::only_file()?)?,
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
