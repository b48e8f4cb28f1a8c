//! Reads the JSON log that Infection writes for PHP where `logs.json` says.

mod change;
mod config;
mod file;
mod log;
mod php;

use mutjury_sdk::*;

pub struct Infection;
plugin!(Infection);

impl Plugin for Infection {
    fn describe() -> Description {
        let php = Language {
            tests: strings(&["*{Test,Cest}.php", "**/Tests/**"]),
            tooling: strings(&["{.*,rector,ecs,scoper.inc,deploy}.php"]),
            ..Language::new(&["php"], &["composer.json"])
        };
        // The bare word is too common.
        let commands = ["bin/infection", "composer infection", ": infection", "infection --", "infection run"];
        let files = ["infection/infection", "infection.phar", "infection.json", "infection-log"];
        Description {
            languages: vec![php],
            configs: strings(&["infection.{json,json5}{,.dist}"]),
            keywords: strings(&[&commands[..], &files].concat()),
            places: strings(&["infection-log.json"]),
            report_files: strings(&["*.json"]),
            ..Description::new("infection", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        files.iter().filter(|file| log::is_report(file)).map(|file| Report::new(file, "json")).collect()
    }

    fn parse(_form: &str) -> Result<Run> {
        log::read(&input::only_file()?)
    }

    fn is_inert(_path: &str, source: &str) -> bool {
        php::is_inert(source)
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }

    fn settings(_path: &str, text: &str) -> String {
        manifest::json_mentions(text, "infection")
    }
}
