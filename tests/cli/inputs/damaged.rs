//! Inputs that are missing, damaged or not reports.

use crate::support::*;

#[test]
fn every_bad_input_of_a_run_is_named_with_its_cause() {
    let project = Project::package();
    let good = project.write_report("good.json", &[("src/a.ts", "K")]).read("good.json");
    project
        .write("cut.json", &good[..150])
        .write("empty.json", "")
        .write("photo.png", [0x89, 0, 0xff])
        .write("notes/a.txt", "hello")
        .write("twice.json", good.repeat(2));
    let inputs = "good.json gone.json cut.json empty.json photo.png notes twice.json lost/*.json";
    project
        .judge(inputs)
        .is_indeterminate(&["bad-input"; 7])
        .scores(1, 1)
        .mentions_all(&["gone.json", "no such file"])
        .mentions_all(&["cut.json", "cut off"])
        .mentions_all(&["empty.json", "is empty"])
        .mentions_all(&["photo.png", "known engine"])
        .mentions_all(&["notes", "known engine"])
        .mentions_all(&["twice.json", "malformed"])
        .mentions_all(&["lost/*.json", "no file matches"]);
}

#[test]
fn a_missing_report_is_indeterminate() {
    let project = Project::package();
    project.judge("").is_indeterminate(&["bad-input"]).mentions("reports/mutation/mutation.json");
}

#[test]
fn an_empty_incomplete_or_too_new_report_is_indeterminate() {
    let project = Project::package();
    project.write(REPORT, "").judge("").is_indeterminate(&["bad-input"]).mentions("cut off");
    project
        .write(REPORT, r#"{"schemaVersion": "3.0", "files": {}}"#)
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("upgrade");
    project.write(REPORT, r#"{"schemaVersion": "2"}"#).judge("").is_indeterminate(&["bad-input"]);
}

#[test]
fn a_damaged_report_among_artifacts_is_not_skipped() {
    let project = Project::package();
    project
        .write_report("artifacts/one/report.json", &[("src/a.ts", "K")])
        .write("artifacts/one/coverage.json", r#"{"files": []}"#);
    project
        .write("artifacts/two/junit.xml", "<testsuite name='unit'/>")
        .judge("artifacts")
        .passes();
    project
        .write("artifacts/two/report.json", r#"{"files":{"src/b.ts":{"langu"#)
        .judge("artifacts")
        .is_indeterminate(&["bad-input"]);
}

#[test]
fn outcomes_that_cannot_be_read_are_not_an_empty_run() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    let outcomes = "mutants.out/outcomes.json";
    project.edit_json(outcomes, |report| _ = report["outcomes"].as_array_mut().unwrap().pop());
    project.judge("").is_indeterminate(&["bad-input"]).mentions("but its total is");
    project
        .write(outcomes, r#"{"outcomes": [{"scenario": "SourceTree"}]}"#)
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("before 1.0");
}

#[test]
fn a_deeply_nested_pattern_does_not_crash_the_plugin() {
    let project = Project::package();
    let pattern = "@(".repeat(20_000) + &")".repeat(20_000);
    project
        .write_report(REPORT, &[("src/a.ts", "K")])
        .edit_json(REPORT, |report| report["config"] = json!({"mutate": [pattern]}));
    project.judge("").passes().scores(1, 1);
}

#[test]
fn a_report_that_is_cut_off_in_its_first_bytes_is_not_skipped() {
    let project = Project::package();
    project
        .write_report("artifacts/a.json", &[("src/a.ts", "K")])
        .write("artifacts/stderr.log", "")
        .judge("artifacts")
        .passes();
    for start in ["", "{", r#"{"schemaVe"#] {
        project
            .write("artifacts/b.json", start)
            .judge("artifacts")
            .is_indeterminate(&["bad-input"])
            .mentions("artifacts/b.json");
    }
}

#[test]
fn a_missing_meta_file_of_mutmut_is_bad_input() {
    let shop = Project::shop();
    shop.remove("billing/mutants/src/billing/vat.py.meta")
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("vat.py.meta");
}
