//! The built-in plugins, each on the reports of its engine.

mod cargo_mutants;
mod cargo_mutants_settings;
mod cosmic_ray;
mod gremlins;
mod infection;
mod killers;
mod mutasaurus;
mod mutmut;
mod mutmut_settings;
mod pit;
mod recorded_runs;
mod stryker_js;
mod stryker_net;
mod stryker_pages;
mod stryker_scala;
mod stryker_settings;
mod stryker_summary;

use crate::support::*;

/// Returns one array for each survivor, with the values of `keys`.
fn survivor_fields(result: &JsonResult, keys: &[&str]) -> Value {
    let mut rows = Vec::new();
    for survivor in result.survivors() {
        rows.push(Value::from_iter(keys.iter().map(|key| survivor[key].clone())));
    }
    rows.into()
}

/// Returns the killer and its file for each killed mutant of a common report.
fn killers(report: &Value) -> Vec<Value> {
    let mut rows = Vec::new();
    for file in report["files"].as_array().unwrap() {
        for mutant in file["mutants"].as_array().unwrap() {
            if mutant["status"] == "killed" {
                rows.push(json!([mutant["killed_by"], mutant["killer_file"]]));
            } else {
                assert!(mutant["killed_by"].is_null() && mutant.get("killer_file").is_none());
            }
        }
    }
    rows
}

/// Wherever a report is cut off, it must not be skipped as an unrelated file among artifacts.
#[track_caller]
fn assert_truncation_is_noticed(project: &Project, report: &str) {
    let text = project.read(report);
    let copy = format!("artifacts/{}", report.rsplit('/').next().unwrap());
    for length in [12, 60, text.len() / 2, text.trim_end().len() - 1] {
        project.write(&copy, &text.as_bytes()[..length]);
        project.judge("artifacts").is_indeterminate(&["bad-input"]).mentions("cut off");
    }
}
