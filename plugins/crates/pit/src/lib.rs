//! Starts PIT for Java and Kotlin, and reads its results.

mod build_file;
mod build_tool;
mod init;
mod inline_code;
mod killers;
mod known_problems;
mod mutation;
mod narrow;
mod operators;
mod report;
mod request;
mod results;
mod run;
mod source_file;
mod xml;

use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::settings::SettingsParser;
use mutjury_sdk::{
    Description, Language, Marker, Plugin, Report, Result, Run, adviser, input, narrower, path,
    plugin, runner, settings_parser, strings,
};

pub struct Pit;
plugin!(Pit);
runner!(Pit);
narrower!(Pit);
adviser!(Pit);
settings_parser!(Pit);

impl Plugin for Pit {
    fn describe() -> Description {
        let jvm = Language {
            tests: strings(&["**/src/{*Test,*Tests,test?*,it}/{java,kotlin}/**"]),
            tooling: strings(&["{buildSrc,build-logic,src/jmh}/**"]),
            ..Language::new(
                &["java", "kt"],
                &["pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", "*.versions.toml"],
            )
        }
        .mutates("arithmetic comparison bitwise branch")
        .may_mutate("body logical assignment unary loop call other")
        .mutates_outside_functions(
            "arithmetic comparison logical bitwise assignment unary branch loop other",
        )
        .skips("static-initializer")
        .with_setup_hint("run `mutjury init`")
        .with_test_settings(&["junit-platform.properties", "testng.xml", "**/.mvn/maven.config"])
        .with_marker(
            Marker::Off,
            r"^ *@([a-z_0-9]+\.)*(Generated|DoNotMutate|CoverageIgnore)(?-u:\b)",
        );
        Description {
            languages: vec![jvm],
            // `pitest` alone would also match `apitest`.
            keywords: strings(&[
                " pitest",
                ".pitest",
                ":pitest",
                "/pitest",
                "-ppitest",
                "mutationcoverage",
            ]),
            // These are folders, because PIT may write each run to a folder of its own inside them.
            places: strings(&["target/pit-reports", "build/reports/pitest"]),
            report_files: strings(&["*.xml", results::FILE]),
            paths_are_suffixes: true,
            ..Description::new("pit", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let mut reports = Vec::new();
        for file in files {
            if path::file_name(file) == results::FILE && results::is_results(file) {
                reports.push(Report::new(file, "results"));
            } else if report::is_report(file) {
                reports.push(Report::new(file, "xml"));
            }
        }
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        let file = input::only_file()?;
        if form == "xml" { report::read(&file) } else { results::read(&file, form == LISTING) }
    }

    fn settings(path: &str, text: &str) -> String {
        build_file::settings(path, text)
    }
}

impl SettingsParser for Pit {
    fn test_settings(path: &str, text: &str) -> String {
        build_file::test_settings(path, text)
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        build_file::imports(path, text)
    }
}
