//! `plugin check`.

use super::project_with_plugin;
use crate::support::*;

#[test]
fn the_plugins_of_the_shops_engines_pass() {
    let shop = Project::shop();
    shop.run("report --out common=../common.json");
    shop.passes_plugin_check("stryker", "web/reports/mutation/mutation.json");
    shop.passes_plugin_check("cargo-mutants", "pricing/mutants.out");
    shop.passes_plugin_check("mutmut", "billing/mutants");
    shop.passes_plugin_check("common", "../common.json");
}

#[test]
fn the_mutasaurus_plugin_passes() {
    Project::recorded_run("mutasaurus/basic")
        .passes_plugin_check("mutasaurus", "reports/results.json");
}

#[test]
fn the_cosmic_ray_plugin_passes() {
    Project::recorded_run("cosmic-ray/basic").passes_plugin_check("cosmic-ray", "dump.jsonl");
}

#[test]
fn the_example_plugin_passes_and_has_no_positions_to_check() {
    let marks = project_with_plugin().plugin_check_marks("tools/heckler.wasm", "heckler.txt");
    assert_eq!(marks, ["ok", "ok", "skip", "ok", "ok", "ok", "ok", "ok"]);
}

/// Runs a check that must fail, and returns what it printed.
#[track_caller]
fn failed_check(project: &Project, plugin: &str, sample: &str) -> String {
    let printed = project.run(&format!("plugin check {plugin} --sample {sample}")).exits(1).stdout;
    assert!(printed.contains("  FAIL  "));
    printed
}

#[test]
fn a_plugin_that_does_not_recognise_the_sample_fails() {
    let printed = failed_check(&project_with_plugin(), "stryker", "heckler.txt");
    assert!(printed.contains("no report of a known engine"));
}

#[test]
fn a_plugin_that_crashes_or_misplaces_mutants_fails() {
    let project = project_with_plugin();
    project.copy(format!("{REPO_ROOT}/plugins/dist/fixtures/unruly.wasm"), "unruly.wasm");
    project.write("src/a.odd", "trap").write("a.unruly", "trap").write("b.unruly", "far src/a.odd");
    assert!(failed_check(&project, "unruly.wasm", "a.unruly").contains("unruly 6.6.6 failed"));

    let printed = failed_check(&project, "unruly.wasm", "b.unruly");
    for text in ["src/a.odd:999", "FAIL  answers assess", "note  does not take an empty report"] {
        assert!(printed.contains(text), "{text}");
    }
}
