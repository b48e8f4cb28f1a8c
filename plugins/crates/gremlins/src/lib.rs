//! Reads the file that `gremlins unleash --output FILE` writes, for Go.

mod line_directive;
mod report;

use mutjury_sdk::{
    Description, Language, Plugin, Report, Result, Run, input, plugin, source, strings,
};

pub struct Gremlins;
plugin!(Gremlins);

impl Plugin for Gremlins {
    fn describe() -> Description {
        let go = Language { tests: strings(&["*_test.go"]), ..Language::new(&["go"], &["go.mod"]) }
            .mutates("arithmetic comparison")
            .may_mutate("logical bitwise assignment unary other");
        Description {
            languages: vec![go],
            configs: strings(&[".gremlins{,.yaml,.yml}"]),
            places: strings(&["gremlins.json"]),
            report_files: strings(&["*.json"]),
            ..Description::new("gremlins", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let reports = files.iter().filter(|file| report::is_report(file));
        reports.map(|file| Report::new(file, "json")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        report::read(&input::only_file()?)
    }

    fn has_nothing_to_mutate(path: &str) -> bool {
        source::read(path).is_some_and(|text| line_directive::hides_all_operators(path, &text))
    }
}
