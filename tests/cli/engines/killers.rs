//! The test that killed a mutant, and the file of that test, as the common report shows them.

use super::killers;
use crate::support::*;

const LIB: &str = "crates/fee-calc/src/lib.rs";
const TEST_FILE: &str = "test/a.test.ts";

/// The killers of the case `cargo-mutants/killers`, in the order of its mutants.
fn rust_killers() -> Vec<Value> {
    vec![
        json!(["tests::works", "crates/app/src/main.rs"]),
        json!([format!("{LIB} - is_documented (line 3)"), LIB]),
        json!(["tests::panics", LIB]),
        json!(["orders::integrates", "crates/fee-calc/tests/suite/orders/mod.rs"]),
        json!(["tests::generated", null]),
        json!(["tax::tests::taxes", "crates/fee-calc/src/tax/tests.rs"]),
    ]
}

/// A package with a Stryker report of one mutant for each status, with these `killedBy` lists.
fn with_stryker_report(statuses: &str, killed_by: Value, test_files: Value) -> Project {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", statuses)]).edit_json(REPORT, |report| {
        for (index, list) in killed_by.as_array().unwrap().iter().enumerate() {
            report["files"]["src/a.ts"]["mutants"][index]["killedBy"] = list.clone();
        }
        report["testFiles"] = test_files;
    });
    project
}

#[test]
fn the_logs_of_cargo_test_and_of_nextest_name_the_killers() {
    let project = Project::recorded_run("cargo-mutants/killers");
    let mut expected = rust_killers();
    assert_eq!(killers(&project.export("common", "mutants.out")), expected);
    // nextest runs no doctests.
    expected.remove(1);
    assert_eq!(killers(&project.export("common", "nextest")), expected);
}

#[test]
fn a_missing_log_gives_no_killer_and_a_test_that_is_not_found_gives_no_file() {
    let project = Project::recorded_run("cargo-mutants/killers");
    project.remove("mutants.out/log/crates__app__src__main.rs_line_9_col_5.log");
    let outside = "#[path = \"../../../../../orders.rs\"]\nmod orders;";
    project.write("crates/fee-calc/tests/suite/main.rs", outside);
    project.append("crates/fee-calc/Cargo.toml", "[lib]\npath = 'lib.txt'");
    let mut expected = rust_killers();
    expected[0] = json!([null, null]);
    for killer in &mut expected[2..] {
        killer[1] = Value::Null;
    }
    assert_eq!(killers(&project.export("common", "mutants.out")), expected);
}

#[test]
fn every_kill_of_a_recorded_stryker_run_has_a_killer_in_a_test_file() {
    let found = killers(&Project::recorded_run("stryker/all-statuses").export("common", ""));
    assert!(found.contains(&json!(["retry has a label", "test/retry.test.js"])), "{found:?}");
    assert!(found.iter().all(|killer| killer[0].is_string() && killer[1].is_string()));
}

#[test]
fn strykers_first_killer_has_its_file_only_if_that_is_certain() {
    let tests = |ids: &[u8]| {
        let tests = ids.iter().map(|id| json!({"id": id.to_string(), "name": format!("t{id}")}));
        json!({"tests": Vec::from_iter(tests)})
    };
    let project = with_stryker_report(
        "KKKKKKT",
        json!([[1, "2"], ["2"], ["3"], ["4"], ["9"], [], ["1"]]),
        json!({
            "": {"tests": [{"id": "4", "name": "All tests"}]},
            "dist/built.js": tests(&[3]),
            TEST_FILE: tests(&[1, 2]),
            "test/b.test.ts": tests(&[2]),
        }),
    );
    project.write("test/b.test.ts", "");
    let mut expected = vec![json!(["t1", TEST_FILE]), json!(["t2", null]), json!(["t3", null])];
    expected.resize(6, json!([null, null]));
    assert_eq!(killers(&project.export("common", "")), expected);
}

#[test]
fn a_large_stryker_report_gives_the_killers_file() {
    let test_files = json!({TEST_FILE: {"tests": [{"id": "0", "name": "adds"}]}});
    let project = with_stryker_report("K", json!([["0"]]), test_files);
    let report = project.read(REPORT).replacen('{', &format!("{{{}", " ".repeat(17 << 20)), 1);
    let export = project.write(REPORT, report).export("common", "");
    assert_eq!(killers(&export), [json!(["adds", TEST_FILE])]);
}

#[test]
fn killers_are_read_back_from_an_export() {
    let project = Project::recorded_run("cargo-mutants/killers");
    let read_back = |format| {
        let export = project.export(format, "mutants.out").to_string();
        killers(&project.write("../export.json", export).export("common", "../export.json"))
    };
    assert_eq!(read_back("common"), rust_killers());
    let names = rust_killers().into_iter().map(|killer| json!([killer[0], null]));
    assert_eq!(read_back("stryker"), Vec::from_iter(names));
}
