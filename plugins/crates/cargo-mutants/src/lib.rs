//! Reads cargo-mutants' `mutants.out` folder or, where only they were kept, its console log and its lists.

mod config;
mod console;
mod excerpt;
mod folder;
mod inert;
mod lists;
mod log;
mod mutation;
mod name;
mod run;

use mutjury_sdk::*;
use std::collections::BTreeSet;

pub struct CargoMutants;
plugin!(CargoMutants);
runner!(CargoMutants);

impl Plugin for CargoMutants {
    fn describe() -> Description {
        let rust = Language {
            tests: strings(&["{test,tests}.rs", "*_{test,tests}.rs"]),
            tooling: strings(&["build.rs"]),
            ..Language::new(&["rs"], &["Cargo.toml"])
        };
        Description {
            languages: vec![rust],
            configs: strings(&["mutants.toml"]),
            keywords: strings(&["cargo-mutants", "cargo mutants", "cargo_mutants", "profile.mutants"]),
            places: strings(&["mutants.out"]),
            report_files: strings(&["{outcomes,mutants,lock}.json", "*.{txt,log,diff}"]),
            scratch_folders: strings(&["mutants.out.old"]),
            ..Description::new("cargo-mutants", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let folders: BTreeSet<_> =
            files.iter().filter(|file| folder::is_marker(file)).map(|file| path::parent(file)).collect();
        let is_owned =
            |file: &&String| path::splits(file).any(|(above, rest)| folder::owns(rest) && folders.contains(above));
        let loose = || files.iter().filter(|file| !is_owned(file));
        let logs: Vec<_> = loose().filter(|file| log::is_report(file)).collect();
        let lists = loose().filter(|file| path::name(file) == "missed.txt").map(|file| path::parent(file));
        let lists = lists.filter(|folder| logs.iter().all(|log| path::parent(log) != *folder));

        let mut reports: Vec<_> = folders.iter().map(|folder| Report::new(folder, "folder")).collect();
        reports.extend(lists.map(|folder| Report::new(folder, "lists").poorer_than(&["mutants.out"])));
        reports.extend(logs.iter().map(|log| Report::new(log, "log")));
        reports
    }

    fn parse(form: &str) -> Result<Run> {
        let mut run = match form {
            "folder" => folder::read()?,
            "log" => log::read(&input::only_file()?)?,
            _ => lists::read()?,
        };
        run.exits.extend([(2, ExitMeaning::Clean), (3, ExitMeaning::Clean), (4, ExitMeaning::TestsRed)]);
        Ok(run)
    }

    fn is_inert(_path: &str, source: &str) -> bool {
        inert::is_inert(source)
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }
}
