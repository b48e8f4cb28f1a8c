//! Reads PIT's `mutations.xml` for Java and Kotlin.

mod build_file;
mod inert;
mod mutation;
mod operators;
mod report;
mod runs;

use mutjury_sdk::*;

pub struct Pit;
plugin!(Pit);

impl Plugin for Pit {
    fn describe() -> Description {
        let jvm = Language {
            tests: strings(&["**/src/{*Test,*Tests,test?*,it}/{java,kotlin}/**"]),
            tooling: strings(&["{buildSrc,build-logic,src/jmh}/**"]),
            ..Language::new(&["java", "kt"], &["pom.xml", "build.gradle", "build.gradle.kts", "*.versions.toml"])
        };
        Description {
            languages: vec![jvm],
            // A bare `pitest` is part of `apitest`.
            keywords: strings(&[" pitest", ".pitest", ":pitest", "/pitest", "-ppitest", "mutationcoverage"]),
            // Folders, since each run may have one of its own in them.
            places: strings(&["target/pit-reports", "build/reports/pitest"]),
            report_files: strings(&["*.xml"]),
            paths_are_suffixes: true,
            ..Description::new("pit", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        runs::newest(&Vec::from_iter(files.iter().map(String::as_str).filter(|file| report::is_report(file))))
    }

    fn parse(form: &str) -> Result<Run> {
        if form == runs::UNDATED {
            return Err("dated runs lie beside it, and any may be the last; delete the old reports".into());
        }
        let mut run = report::read(&input::only_file()?)?;
        if form == runs::NEWEST {
            run.warn("older-runs", "the older runs in the folders beside it are not read");
        }
        Ok(run)
    }

    fn is_inert(path: &str, source: &str) -> bool {
        if path.ends_with(".kt") { inert::kotlin(source) } else { inert::java(source) }
    }

    fn settings(path: &str, text: &str) -> String {
        build_file::settings(path, text)
    }
}
