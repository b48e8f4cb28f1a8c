//! The commands that run engines or use the last run, with small scripts in place of engines. Only
//! the files named `real_*.rs` need real ones.
#![cfg(unix)]

mod accept;
mod builds;
mod check_base;
mod cleanup;
mod collect;
mod copy;
mod cosmic_ray;
mod detection;
mod doctor;
mod execution;
mod gremlins;
mod known_problems;
mod last_run;
mod logs;
mod narrowing;
mod pit;
mod real_check;
mod real_cosmic_ray;
mod real_engines;
mod real_gremlins;
mod real_init;
mod real_pit;
mod real_records;
mod real_retry;
mod retry;
mod show;
mod stryker;
mod third_party;

use crate::support::*;

/// A script that writes the report that the test prepared in `../notes/report.json`.
const WRITE_REPORT: &str =
    r#"mkdir -p reports/mutation && cp "$NOTES/report.json" reports/mutation/mutation.json"#;
/// A configuration that runs the scripts `tests` and `engine`.
const ENGINE_CONFIG: &str =
    "[[engine]]\nname = 'stryker'\ntest = ['tests']\ncommand = ['engine', '{targets}']\n";

/// A package whose tests pass, and whose engine finds one survivor in `src/b.ts`. Both source
/// files have changed.
fn scripted_package() -> Project {
    let project = with_script_folders(Project::package().with_config_on_main(ENGINE_CONFIG));
    project.install_script("tests", "true").install_script("engine", WRITE_REPORT);
    project.append("src/a.ts", "f();").append("src/b.ts", "f();");
    project.write_report("../notes/report.json", &[("src/a.ts", "KKKK"), ("src/b.ts", "KS")]);
    project
}
