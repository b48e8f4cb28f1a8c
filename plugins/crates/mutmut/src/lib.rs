//! Reads the `mutants` folder of mutmut 3 and the JUnit XML of mutmut 2, without running Python.

mod change;
mod config;
mod folder;
mod ini;
mod init;
mod junit;
mod killers;
mod known_problems;
mod mutated_copy;
mod narrow;
mod run;
mod search;

use config::Settings;
use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::python::{self, project};
use mutjury_sdk::settings::{SettingsParser, before_wildcard};
use mutjury_sdk::{
    Description, Marker, Plugin, Report, Result, Run, adviser, input, narrower, plugin, runner,
    settings_parser, strings,
};

pub struct Mutmut;
plugin!(Mutmut);
runner!(Mutmut);
narrower!(Mutmut);
settings_parser!(Mutmut);
adviser!(Mutmut);

impl Plugin for Mutmut {
    fn describe() -> Description {
        let python = python::language()
            .mutates("arithmetic comparison logical bitwise assignment unary call number boolean literal")
            .may_mutate("body branch loop other")
            // mutmut 2 mutates everywhere, and mutmut 3 only in functions. Constants alone call for
            // no report, but a script does.
            .mutates_outside_functions("branch loop")
            .may_skip("decorated-class decorated-function nested-class protocol-class")
            .with_marker(Marker::OffFromHere, "# pragma:.*no mutate:? +start")
            .with_marker(Marker::On, "# pragma:.*no mutate:? +end");
        Description {
            languages: vec![python.with_setup_hint("run `mutjury init`")],
            configs: strings(&["mutmut_config.py"]),
            places: strings(&["mutants"]),
            report_files: strings(&[
                "*.{py,py.meta,xml}",
                folder::STATS_FILE,
                killers::FILE,
                "pyproject.toml",
                "setup.cfg",
            ]),
            ..Description::new("mutmut", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let mut reports = Vec::new();
        for folder in search::output_folders(files) {
            reports.push(Report::new(folder, "folder"));
        }
        for file in files.iter().filter(|file| junit::is_report(file)) {
            reports.push(Report::new(file, "junit"));
        }
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        match form {
            "folder" | LISTING => folder::read(form == LISTING),
            _ => junit::read(&input::only_file()?),
        }
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }
}

impl SettingsParser for Mutmut {
    fn test_settings(path: &str, text: &str) -> String {
        project::pytest_settings(path, text)
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        let settings = Settings::parse(path, text).unwrap_or_default();
        let mut files = project::files_in_pytest_args(settings.pytest_args());
        files.extend(project::pytest_imports(path, text));
        files
    }

    fn sources(path: &str, text: &str) -> Vec<String> {
        let settings = Settings::parse(path, text).unwrap_or_default();
        settings.source_paths().into_iter().map(before_wildcard).collect()
    }
}
