//! Runs Gremlins, for Go, and reads the file that `gremlins unleash --output FILE` writes.

mod config;
mod init;
mod launcher;
mod left_out;
mod line_directive;
mod narrow;
mod outcomes;
mod report;
mod run;
mod wrong_package;

use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::{
    Description, Language, Plugin, Report, Result, Run, adviser, input, narrower, path, plugin,
    runner, source, strings,
};

pub struct Gremlins;
plugin!(Gremlins);
runner!(Gremlins);
narrower!(Gremlins);
adviser!(Gremlins);

impl Plugin for Gremlins {
    fn describe() -> Description {
        // The underscore keeps a folder of examples out of `./...`.
        let (tests, tooling) = (strings(&["*_test.go"]), strings(&["_example{,s}/**"]));
        let go = Language { tests, tooling, ..Language::new(&["go"], &["go.mod"]) }
            .mutates("arithmetic comparison")
            .may_mutate("logical bitwise assignment unary other")
            .with_setup_hint("run `go mod init` in the top folder of the Go code");
        Description {
            languages: vec![go],
            configs: strings(&[".gremlins{,.yaml,.yml}"]),
            places: strings(&["gremlins.json"]),
            report_files: strings(&["*.json", launcher::REPORT]),
            ..Description::new("gremlins", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let mut reports = Vec::new();
        for file in files {
            if path::file_name(file) == launcher::REPORT {
                reports.push(Report::new(file, "outcomes"));
            } else if report::is_report(file) {
                reports.push(Report::new(file, "json"));
            }
        }
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        let file = input::only_file()?;
        match form {
            "json" => report::read(&file),
            _ => outcomes::read(&file, form == LISTING),
        }
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }

    fn has_nothing_to_mutate(path: &str) -> bool {
        source::read(path).is_some_and(|text| line_directive::hides_all_operators(path, &text))
    }
}
