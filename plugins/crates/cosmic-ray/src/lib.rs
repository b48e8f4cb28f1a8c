//! Reads what `cosmic-ray dump SESSION` prints for Python.

mod config;
mod dump;
mod job;
mod sites;

use mutjury_sdk::{json::Head, python::Module, *};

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
        let recognise = |file: &String| {
            let head = Head::of(file);
            if (head.has("module_path") && head.has("operator_name")) || head.breaks_off_near("[{\"job_id\":") {
                return Some(Report::new(file, "dump"));
            }
            let text = head.text();
            (text.starts_with("SQLite format") && text.contains("operator_name")).then(|| Report::new(file, "session"))
        };
        files.iter().filter_map(recognise).collect()
    }

    fn parse(form: &str) -> Result<Run> {
        if form == "session" {
            return Err("it is a cosmic-ray session; pass what `cosmic-ray dump` prints for it".into());
        }
        dump::read(&input::only_file()?)
    }

    /// Unlike mutmut, cosmic-ray mutates constants and decorators.
    fn is_inert(_path: &str, source: &str) -> bool {
        let module = Module::scan(source);
        module.is_inert() && !sites::may_hold_any(&module)
    }

    /// Functions without a site are not called inert, which would excuse them from mutmut too.
    fn is_excluded(path: &str) -> bool {
        config::excludes(path) || source::read(path).is_some_and(|source| !sites::may_hold_any(&Module::scan(&source)))
    }
}
