//! Reads mutmut 3's `mutants` folder and mutmut 2's JUnit XML, with no Python.

mod change;
mod comparison;
mod config;
mod folder;
mod junit;
mod run;
mod search;

use mutjury_sdk::*;

pub struct Mutmut;
plugin!(Mutmut);
runner!(Mutmut);

impl Plugin for Mutmut {
    fn describe() -> Description {
        Description {
            languages: vec![python::language()],
            configs: strings(&["mutmut_config.py"]),
            places: strings(&["mutants"]),
            report_files: strings(&["*.{py,py.meta,xml}", folder::STATS]),
            ..Description::new("mutmut", env!("CARGO_PKG_VERSION"))
        }
    }

    fn find(files: &[String]) -> Vec<Report> {
        let folders = search::folders(files).into_iter().map(|folder| Report::new(folder, "folder"));
        folders
            .chain(files.iter().filter(|file| junit::is_report(file)).map(|file| Report::new(file, "junit")))
            .collect()
    }

    fn parse(form: &str) -> Result<Run> {
        if form == "folder" { folder::read() } else { junit::read(&input::text(&input::only_file()?)?) }
    }

    fn is_inert(_path: &str, source: &str) -> bool {
        python::Module::scan(source).is_inert()
    }

    fn is_excluded(path: &str) -> bool {
        config::excludes(path)
    }
}
