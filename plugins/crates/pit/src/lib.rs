//! Reads PIT's `mutations.xml`, for Java and Kotlin.

mod build_file;
mod inline_code;
mod mutation;
mod operators;
mod report;

use mutjury_sdk::settings::SettingsParser;
use mutjury_sdk::{
    Description, Language, Marker, Plugin, Report, Result, Run, input, plugin, settings_parser,
    strings,
};

pub struct Pit;
plugin!(Pit);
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
            report_files: strings(&["*.xml"]),
            paths_are_suffixes: true,
            ..Description::new("pit", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let reports = files.iter().filter(|file| report::is_report(file));
        reports.map(|file| Report::new(file, "xml")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        report::read(&input::only_file()?)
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
