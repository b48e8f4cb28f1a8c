//! Reads the JSON log of Infection, for PHP. Infection's `logs.json` setting says where it is.

mod bootstrap;
mod change;
mod composer;
mod config;
mod file;
mod finder;
mod log;
mod php;

use config::InfectionConfig;
use mutjury_sdk::settings::SettingsParser;
use mutjury_sdk::{
    Description, Language, Marker, Plugin, Report, Result, Run, input, path, plugin,
    settings_parser, strings,
};

pub struct Infection;
plugin!(Infection);
settings_parser!(Infection);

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

/// The settings of the test runners that Infection can use.
const TEST_SETTINGS: &[&str] = &[
    "{phpunit,codeception,phpspec,.phpspec}.{xml,yml,yaml}{,.dist}",
    "{phpunit,codeception,phpspec}.dist.{xml,yml}",
    "*.suite{,.dist}.yml",
    "testo.php",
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
        .skips("outside-method")
        .with_test_settings(TEST_SETTINGS)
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
        composer::settings(text)
    }
}

impl SettingsParser for Infection {
    fn test_settings(path: &str, text: &str) -> String {
        if is_manifest(path) { composer::test_settings(text) } else { String::new() }
    }

    fn imports(path: &str, text: &str) -> Vec<String> {
        if is_manifest(path) {
            return Vec::new();
        }
        match parse_config(path, text) {
            Some(config) => config.imports(),
            None => bootstrap::imports(path, text),
        }
    }

    fn sources(path: &str, text: &str) -> Vec<String> {
        parse_config(path, text).map(|config| config.source_folders()).unwrap_or_default()
    }
}

fn is_manifest(path: &str) -> bool {
    path::file_name(path) == "composer.json"
}

fn parse_config(path: &str, text: &str) -> Option<InfectionConfig> {
    if config::FILES.contains(&path::file_name(path)) { InfectionConfig::parse(text) } else { None }
}
