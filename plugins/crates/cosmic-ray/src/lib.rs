//! Reads the output of `cosmic-ray dump SESSION`, for Python.

mod config;
mod dump;
mod job;
mod mutability;

use mutjury_sdk::json::Head;
use mutjury_sdk::python::{self, Module};
use mutjury_sdk::{Description, Plugin, Report, Result, Run, input, plugin, source, strings};

pub struct CosmicRay;
plugin!(CosmicRay);

impl Plugin for CosmicRay {
    fn describe() -> Description {
        Description {
            languages: vec![python::language()],
            configs: strings(&["{,.}cosmic{-,_}ray*.toml"]),
            places: strings(&["cosmic-ray.jsonl"]),
            report_files: strings(&["*.{json,jsonl,ndjson}"]),
            ..Description::new("cosmic-ray", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        files.iter().filter_map(|file| recognise(file)).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        if form == "session" {
            let message = "this file is a cosmic-ray session database, which mutjury cannot read; \
                           pass the output of `cosmic-ray dump` for it";
            return Err(message.into());
        }
        dump::read(&input::only_file()?)
    }

    /// Unlike mutmut, cosmic-ray also mutates constants and decorators.
    fn has_nothing_to_mutate(_path: &str, source: &str) -> bool {
        let module = Module::scan(source);
        module.has_nothing_to_mutate() && !mutability::may_have_mutants(&module)
    }

    /// A file whose functions have nothing for cosmic-ray's operators counts as excluded. Saying
    /// that it has nothing to mutate would exempt it from mutmut too.
    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
            || source::read(path)
                .is_some_and(|source| !mutability::may_have_mutants(&Module::scan(&source)))
    }
}

/// A session database is recognised only so that `parse` can tell the user to dump it.
fn recognise(file: &str) -> Option<Report> {
    let head = Head::read(file);
    let has_job = head.has_key("module_path") && head.has_key("operator_name");
    if has_job || head.is_truncated_and_starts_like("[{\"job_id\":") {
        Some(Report::new(file, "dump"))
    } else if head.text().starts_with("SQLite format") && head.text().contains("operator_name") {
        Some(Report::new(file, "session"))
    } else {
        None
    }
}
