//! Inputs that are missing, damaged or not reports.

use crate::support::*;

#[test]
fn every_bad_input_of_a_run_is_named_with_its_cause() {
    let project = Project::package();
    project.report("good.json", &[("src/a.ts", "K")]);
    project
        .write("cut.json", &project.read("good.json")[..150])
        .write("empty.json", "")
        .write("photo.png", [0x89, 0, 0xff]);
    project.write("notes/a.txt", "hello").write("twice.json", project.read("good.json").repeat(2));
    let result = project.judge("good.json gone.json cut.json empty.json photo.png notes twice.json lost/*.json");
    let mut result = result.doubts(&["bad-input"; 7]).scores(1, 1);
    for words in [
        "gone.json: there is no such file",
        "cut.json: the JSON is cut off",
        "empty.json: it is empty",
        "photo.png: no report of a known engine",
        "notes: no report of a known engine",
        "twice.json: the JSON is malformed",
        "lost/*.json: no file matches",
    ] {
        result = result.says(words);
    }
}

#[test]
fn no_report_at_all_is_no_pass() {
    let project = Project::package();
    project.judge("").doubts(&["bad-input"]).says("reports/mutation/mutation.json");
    project.write(REPORT, "").judge("").doubts(&["bad-input"]).says("cut off");
    project.write(REPORT, r#"{"schemaVersion": "3.0", "files": {}}"#).judge("").doubts(&["bad-input"]).says("upgrade");
    project.write(REPORT, r#"{"schemaVersion": "2"}"#).judge("").doubts(&["bad-input"]);
}

#[test]
fn a_damaged_report_among_artifacts_is_not_passed_over() {
    let project = Project::package();
    project
        .report("artifacts/one/report.json", &[("src/a.ts", "K")])
        .write("artifacts/one/coverage.json", r#"{"files": []}"#);
    project.write("artifacts/two/junit.xml", "<testsuite name='unit'/>").judge("artifacts").passes();
    project
        .write("artifacts/two/report.json", r#"{"files":{"src/b.ts":{"langu"#)
        .judge("artifacts")
        .doubts(&["bad-input"]);
}

#[test]
fn outcomes_that_cannot_be_read_are_not_an_empty_run() {
    let project = Project::case("cargo-mutants/mixed");
    let outcomes = "mutants.out/outcomes.json";
    project.edit_json(outcomes, |it| _ = it["outcomes"].as_array_mut().unwrap().pop());
    project.judge("").doubts(&["bad-input"]).says("do not agree with its total");
    project
        .write(outcomes, r#"{"outcomes": [{"scenario": "SourceTree"}]}"#)
        .judge("")
        .doubts(&["bad-input"])
        .says("before 1.0");
}

#[test]
fn a_plugin_that_crashes_is_named() {
    let project = Project::package();
    // Nesting this deep overflows the plugin's stack.
    let pattern = "@(".repeat(20_000) + &")".repeat(20_000);
    project.report(REPORT, &[("src/a.ts", "K")]).edit_json(REPORT, |it| it["config"] = json!({"mutate": [pattern]}));
    project.judge("").doubts(&["plugin-failed"]).says("the plugin stryker 0.");
}

#[test]
fn a_report_that_was_barely_written_is_not_passed_over() {
    let project = Project::package();
    project
        .report("artifacts/a.json", &[("src/a.ts", "K")])
        .write("artifacts/stderr.log", "")
        .judge("artifacts")
        .passes();
    for start in ["", "{", r#"{"schemaVe"#] {
        project.write("artifacts/b.json", start).judge("artifacts").doubts(&["bad-input"]).says("artifacts/b.json");
    }
}

#[test]
fn mutants_whose_verdicts_are_lost_are_noticed() {
    let shop = Project::shop();
    shop.remove("billing/mutants/src/billing/vat.py.meta")
        .judge("")
        .doubts(&["bad-input"])
        .says("vat.py.meta is missing");
}
