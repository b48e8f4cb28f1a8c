//! Reads the JSON log of Infection, for PHP. Infection's `logs.json` setting says where it is.

mod change;
mod config;
mod file;
mod log;
mod php;

use mutjury_sdk::{
    Description, Language, Marker, Plugin, Report, Result, Run, input, manifest, plugin, strings,
};

pub struct Infection;
plugin!(Infection);

/// The word `infection` alone is too common, so these are Infection's commands and file names.
const KEYWORDS: &[&str] = &[
    "bin/infection",
    "composer infection",
    ": infection",
    "infection --",
    "infection run",
    "infection/infection",
    "infection.phar",
    "infection.json",
    "infection-log",
];

impl Plugin for Infection {
    fn describe() -> Description {
        let php = Language {
            tests: strings(&["*{Test,Cest}.php", "**/Tests/**"]),
            tooling: strings(&["{.*,rector,ecs,scoper.inc,deploy}.php"]),
            ..Language::new(&["php"], &["composer.json"])
        }
        .mutates("arithmetic comparison logical bitwise assignment boolean number")
        .may_mutate("body unary branch loop call literal other")
        .mutates_outside_functions("")
        .with_marker(Marker::Off, "@infection-ignore-all");
        Description {
            languages: vec![php],
            configs: strings(&["infection.{json,json5}{,.dist}"]),
            keywords: strings(KEYWORDS),
            places: strings(&["infection-log.json"]),
            report_files: strings(&["*.json"]),
            ..Description::new("infection", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let reports = files.iter().filter(|file| log::is_report(file));
        reports.map(|file| Report::new(file, "json")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        log::read(&input::only_file()?)
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }

    fn settings(_path: &str, text: &str) -> String {
        manifest::json_members_mentioning(text, "infection")
    }
}
