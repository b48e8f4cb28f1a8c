//! Reads PIT's `mutations.xml`, for Java and Kotlin.

mod build_file;
mod mutability;
mod mutation;
mod operators;
mod report;
mod timestamped;

use mutjury_sdk::{Description, Language, Plugin, Report, Result, Run, input, plugin, strings};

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
        };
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

    fn has_nothing_to_mutate(path: &str, source: &str) -> bool {
        if path.ends_with(".kt") {
            mutability::kotlin_has_nothing_to_mutate(source)
        } else {
            mutability::java_has_nothing_to_mutate(source)
        }
    }

    fn settings(path: &str, text: &str) -> String {
        build_file::settings(path, text)
    }
}
