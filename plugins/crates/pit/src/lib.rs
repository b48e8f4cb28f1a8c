//! Reads PIT's `mutations.xml`, for Java and Kotlin.

mod build_file;
mod mutation;
mod operators;
mod report;
mod timestamped;

use mutjury_sdk::{
    Description, Language, Marker, Plugin, Report, Result, Run, input, plugin, strings,
};

pub struct Pit;
plugin!(Pit);

impl Plugin for Pit {
    fn describe() -> Description {
        let jvm = Language {
            tests: strings(&["**/src/{*Test,*Tests,test?*,it}/{java,kotlin}/**"]),
            tooling: strings(&["{buildSrc,build-logic,src/jmh}/**"]),
            ..Language::new(
                &["java", "kt"],
                &["pom.xml", "build.gradle", "build.gradle.kts", "*.versions.toml"],
            )
        }
        .mutates("arithmetic comparison bitwise branch")
        .may_mutate("body logical assignment unary loop call other")
        .mutates_outside_functions(
            "arithmetic comparison logical bitwise assignment unary branch loop other",
        )
        .skips("static-initializer")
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
        let reports: Vec<&str> =
            files.iter().map(String::as_str).filter(|file| report::is_report(file)).collect();
        timestamped::without_older_runs(&reports)
    }

    fn parse(form: &str) -> Result<Run> {
        if form == timestamped::UNDATED_FORM {
            let message = "there are timestamped runs next to this report, so it is not clear \
                           which run is the newest; delete the old reports";
            return Err(message.into());
        }
        let mut run = report::read(&input::only_file()?)?;
        if form == timestamped::NEWEST_FORM {
            run.warn(
                "older-runs",
                "the older runs next to this report are ignored; \
                 delete them, or turn off `timestampedReports`",
            );
        }
        Ok(run)
    }

    fn settings(path: &str, text: &str) -> String {
        build_file::settings(path, text)
    }
}
