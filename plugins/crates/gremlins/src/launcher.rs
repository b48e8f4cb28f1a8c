//! Builds and starts the Go program in `../launcher`, which runs the tests for Gremlins.

use crate::config::Settings;
use crate::run;
use mutjury_sdk::narrow::{Procedure, Step};
use mutjury_sdk::run::Job;
use mutjury_sdk::{path, strings};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;

pub const REPORT: &str = "mutjury.gremlins.jsonl";
pub const BUILD_FOLDER: &str = "mutjury.build";
const SOURCE_FOLDER: &str = "mutjury.launcher";
/// Go names the program after the first file.
const SOURCES: &[(&str, &str)] = &[
    ("go.go", include_str!("../launcher/go.go")),
    ("coverage.go", include_str!("../launcher/coverage.go")),
    ("killer.go", include_str!("../launcher/killer.go")),
    ("launch.go", include_str!("../launcher/launch.go")),
    ("mutant.go", include_str!("../launcher/mutant.go")),
    ("report.go", include_str!("../launcher/report.go")),
    ("state.go", include_str!("../launcher/state.go")),
    ("tests.go", include_str!("../launcher/tests.go")),
];
/// A timeout counts as detected, so the project's settings can only raise the coefficient.
const MIN_TIMEOUT_COEFFICIENT: u64 = 5;
/// With a larger one, the time limit could overflow.
const MAX_TIMEOUT_COEFFICIENT: u64 = 10_000;

/// A mutant in a known file. The column counts bytes.
#[derive(Serialize)]
pub struct Change<'a> {
    pub line: usize,
    pub column: usize,
    pub replacement: &'a str,
}

/// The files that Gremlins lists, and the mutants that it tries.
#[derive(Default)]
pub struct Work<'a> {
    /// All mutants of these files are tried.
    pub whole_files: Vec<&'a str>,
    /// The other files, each with the mutants to try.
    pub chosen: BTreeMap<&'a str, Vec<Change<'a>>>,
}

pub fn procedure(job: &Job, work: &Work) -> Procedure {
    let mut files = Vec::new();
    // GOFLAGS may ask for the race detector, which would only slow the launcher down.
    let mut build = strings(&["go", "build", "-race=false", "-o", &format!("./{BUILD_FOLDER}/")]);
    for (name, text) in SOURCES {
        build.push(path::join(SOURCE_FOLDER, name));
        files.push((path::join(SOURCE_FOLDER, name), text.to_string()));
    }

    let job_file = path::join(SOURCE_FOLDER, "job.json");
    let request = json!({
        "Report": REPORT,
        "WholeFiles": work.whole_files,
        "Chosen": work.chosen,
        "TimeoutCoefficient": timeout_coefficient(job),
        "TestsMayOverlap": job.jobs().is_some(),
    });
    files.push((job_file.clone(), request.to_string()));
    let program = format!("./{BUILD_FOLDER}/go");
    let words = [strings(&[&program, "mutjury-launch", &job_file]), run::command(job)];
    let mut launch = Step::of_command(words.concat());
    if let Some(jobs) = job.jobs().filter(|_| !job.has_option(&["--workers"])) {
        launch.args.push(format!("--workers={jobs}"));
    }

    let steps = vec![Step::of_command(build), launch];
    Procedure { files, steps, reports: strings(&[REPORT]), extra: vec![] }
}

fn timeout_coefficient(job: &Job) -> u64 {
    let configured = match run::option_value(job, &["--timeout-coefficient"]) {
        Some(value) => value.parse().ok(),
        None => Settings::read(&job.root).timeout_coefficient(),
    };
    configured.unwrap_or_default().clamp(MIN_TIMEOUT_COEFFICIENT, MAX_TIMEOUT_COEFFICIENT)
}

impl<'a> Change<'a> {
    /// The name of the mutant in a listing.
    pub fn name(&self) -> String {
        format!("{}:{}:{}", self.line, self.column, self.replacement)
    }

    pub fn from_name(name: &'a str) -> Option<Self> {
        let (line, rest) = name.split_once(':')?;
        let (column, replacement) = rest.split_once(':')?;
        Some(Self { line: line.parse().ok()?, column: column.parse().ok()?, replacement })
    }
}
