//! Runs cosmic-ray, and reads the output of `cosmic-ray dump SESSION`, for Python.

mod config;
mod detect;
mod distributor;
mod dump;
mod init;
mod job;
mod operators;
mod results;
mod run;

use mutjury_sdk::json::Head;
use mutjury_sdk::narrow::LISTING;
use mutjury_sdk::python::{self, project};
use mutjury_sdk::settings::SettingsParser;
use mutjury_sdk::{
    Description, Plugin, Report, Result, Run, adviser, input, narrower, plugin, runner,
    settings_parser, strings,
};

pub struct CosmicRay;
plugin!(CosmicRay);
runner!(CosmicRay);
narrower!(CosmicRay);
adviser!(CosmicRay);
settings_parser!(CosmicRay);

impl Plugin for CosmicRay {
    fn describe() -> Description {
        let python = python::language()
            .mutates("arithmetic comparison logical bitwise unary number boolean branch loop")
            .may_mutate("other");
        Description {
            languages: vec![python],
            configs: strings(&["{,.}cosmic{-,_}ray*.toml"]),
            keywords: strings(&["cosmic-ray", "cosmic_ray"]),
            places: strings(&["cosmic-ray.jsonl"]),
            report_files: strings(&["*.{json,jsonl,ndjson}"]),
            ..Description::new("cosmic-ray", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        files.iter().filter_map(|file| recognise(file)).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        match form {
            "session" => {
                let message = "this file is a cosmic-ray session database, which mutjury cannot \
                               read; pass the output of `cosmic-ray dump` for it";
                Err(message.into())
            }
            "results" | LISTING => results::read(&input::only_file()?, form == LISTING),
            _ => dump::read(&input::only_file()?),
        }
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }
}

impl SettingsParser for CosmicRay {
    fn test_settings(path: &str, text: &str) -> String {
        project::pytest_settings(path, text)
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        project::pytest_imports(path, text)
    }

    fn sources(_path: &str, text: &str) -> Vec<String> {
        config::module_paths(text)
    }
}

/// A session database is recognised only so that `parse` can tell the user to dump it.
fn recognise(file: &str) -> Option<Report> {
    let head = Head::read(file);
    let has_job = head.has_key("module_path") && head.has_key("operator_name");
    if head.has_key("cosmic_ray_modules") {
        Some(Report::new(file, "results"))
    } else if has_job || head.is_truncated_and_starts_like("[{\"job_id\":") {
        Some(Report::new(file, "dump"))
    } else if head.text().starts_with("SQLite format") && head.text().contains("operator_name") {
        Some(Report::new(file, "session"))
    } else {
        None
    }
}
