//! Has cosmic-ray load the distributor in the folder `python`, and tells that what to do. As a
//! plugin of cosmic-ray, the distributor runs in whichever Python has cosmic-ray.

use mutjury_sdk::narrow::Procedure;
use mutjury_sdk::path;
use serde::Serialize;
use std::collections::BTreeMap;
use toml::Table;

/// The folder that has to be on `PYTHONPATH` for cosmic-ray and pytest to find their plugins.
pub const FOLDER: &str = "mutjury.cosmic-ray";

/// cosmic-ray insists on a command and a timeout, but the distributor uses those of the request.
const CONFIGURATION: &str =
    "[cosmic-ray]\ntest-command = ''\ntimeout = 0\n[cosmic-ray.distributor]\nname = 'mutjury'\n";
const METADATA: &str = "Metadata-Version: 2.1\nName: mutjury-cosmic-ray\nVersion: 1\n";
const ENTRY_POINTS: &str = "[cosmic_ray.distributors]
mutjury = mutjury_cosmic_ray.distributor:Distributor
[pytest11]
mutjury_cosmic_ray = mutjury_cosmic_ray.killers
";

macro_rules! python_files {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../python/", $path)))),*] };
}

/// What the distributor is to do. Paths start at `root`.
#[derive(Serialize)]
pub struct Request<'a> {
    pub root: &'a str,
    pub modules: Vec<&'a str>,
    /// The names of the mutants to try in each module. Without this, all are tried.
    pub chosen: Option<BTreeMap<&'a str, &'a [String]>>,
    pub only_lists: bool,
    pub report: &'a str,
    pub test_command: Vec<String>,
    pub timeout: f64,
    pub jobs: u32,
    pub operators: Table,
    pub excluded_operators: Vec<String>,
}

impl Request<'_> {
    pub fn to_procedure(&self) -> Procedure {
        let request = serde_json::to_string(self).expect("all keys are strings");
        let code = python_files!(
            "mutjury_cosmic_ray/__init__.py",
            "mutjury_cosmic_ray/baseline.py",
            "mutjury_cosmic_ray/distributor.py",
            "mutjury_cosmic_ray/killers.py",
            "mutjury_cosmic_ray/mutants.py",
            "mutjury_cosmic_ray/report.py",
            "mutjury_cosmic_ray/workspace.py",
            "startup/sitecustomize.py"
        );
        let data = [
            ("mutjury_cosmic_ray-1.dist-info/METADATA", METADATA),
            ("mutjury_cosmic_ray-1.dist-info/entry_points.txt", ENTRY_POINTS),
            ("settings.toml", CONFIGURATION),
            ("request.json", &request),
        ];
        let in_folder = |name| path::join(FOLDER, name);
        // This is the only subcommand that calls a distributor and needs no session.
        let args = vec!["baseline".into(), in_folder("settings.toml")];
        let files = code.into_iter().chain(data).map(|(name, text)| (in_folder(name), text.into()));
        Procedure { files: files.collect(), ..Procedure::new(args, self.report) }
    }
}
