//! `--verbose`, which explains mutjury's decisions on standard error.

use crate::support::*;

/// Asserts that one line of `log` contains all these parts.
#[track_caller]
fn assert_has_line(log: &str, parts: &[&str]) {
    let has_all = |line: &str| parts.iter().all(|part| line.contains(part));
    assert!(log.lines().any(has_all), "no line contains {parts:?} in:\n{log}");
}

#[test]
fn verbose_output_changes_neither_the_result_nor_the_exit_code() {
    let shop = Project::shop();
    let quiet = shop.run("report --base main --format json").exits(1);
    let verbose = shop.run("report --base main --format json -v").exits(1);
    assert_eq!(verbose.stdout, quiet.stdout);
    assert_eq!(quiet.stderr, "");
}

#[test]
fn the_base_the_roots_and_each_files_status_are_explained() {
    let shop = Project::shop();
    shop.write("web/src/untested.ts", typescript("untested", 1));
    let log = shop.run("--verbose report --base main").exits(3).stderr;
    assert_has_line(&log, &["[select]", "the base is", &shop.commit_id("main")]);
    assert_has_line(&log, &["[ingest]", "pricing/mutants.out has the root pricing, because"]);
    assert_has_line(&log, &["[check] web/src/cart.ts (stryker): mutated"]);
    assert_has_line(&log, &["[check] web/src/index.ts (stryker)", "nothing to mutate"]);
    assert_has_line(&log, &["[check] web/src/untested.ts (stryker): gap"]);
}

#[test]
fn the_expected_number_of_shards_is_explained() {
    let project = Project::recorded_run("cargo-mutants/sweep-sharded");
    let log = project.run("-v report artifacts --shards 4").exits(3).stderr;
    assert_has_line(&log, &["[ingest]", "mutants-crc-8", "4", "--shards"]);
}

#[cfg(unix)]
#[test]
fn a_file_name_in_verbose_output_is_only_data() {
    let project = Project::package();
    project.write("src/\x1b[31m\n::error::##[x].ts", typescript("odd", 1));
    let log = project.run("-v report --base main").exits(3).stderr;
    assert_has_line(&log, &["[check] src/\\u{1b}[31m\\n::error::## [x].ts"]);
    assert!(!log.contains('\x1b') && log.lines().all(|line| line.starts_with('[')), "{log}");
}
