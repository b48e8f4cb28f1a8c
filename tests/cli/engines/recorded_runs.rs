//! The recorded runs in `tests/cases`, checked against each engine's own figures.

use crate::support::*;

/// Returns a recorded run's `expected.json`.
fn expectations(case: &str) -> Value {
    read_repo_json(&format!("tests/cases/{case}/expected.json"))
}

/// Judges the inputs that a recorded run's `expected.json` names.
fn judge_case(case: &str, options: &str) -> JsonResult {
    let inputs: Vec<String> = serde_json::from_value(expectations(case)["inputs"].take()).unwrap();
    Project::recorded_run(case).judge(&format!("{} {options}", inputs.join(" ")))
}

#[track_caller]
fn assert_matches_engine(result: &JsonResult, expected: &Value) {
    assert_ne!(result["verdict"], "indeterminate", "{}", result["reasons"]);
    for (status, count) in expected["counts"].as_object().unwrap() {
        assert_eq!(result["counts"][status], *count, "{status}");
    }
    for wanted in expected["undetected"].as_array().unwrap() {
        let is_found = result.survivors().iter().any(|survivor| is_same_mutant(survivor, wanted));
        assert!(is_found, "{wanted} is not in {}", result["survivors"]);
    }
}

/// Compares a survivor with an entry of `expected.json`, which may leave out the mutated text.
fn is_same_mutant(survivor: &Value, wanted: &Value) -> bool {
    let text = |value: &Value| value.as_str().map(|text| text.replace('\r', ""));
    let has_same_text = |key| wanted[key].is_null() || text(&survivor[key]) == text(&wanted[key]);
    survivor["file"] == wanted["file"]
        && survivor["status"] == wanted["status"]
        && survivor["line"] == *wanted.get("git_line").unwrap_or(&wanted["line"])
        && has_same_text("original")
        && has_same_text("replacement")
}

#[test]
fn complete_runs_give_the_engines_counts_and_survivors() {
    let mut checked = 0;
    for entry in walkdir::WalkDir::new(format!("{REPO_ROOT}/tests/cases")).min_depth(2).max_depth(2)
    {
        let path = entry.unwrap().into_path();
        let case = path.strip_prefix(format!("{REPO_ROOT}/tests/cases")).unwrap().to_str().unwrap();
        let (result, expected) = (judge_case(case, ""), expectations(case));
        let is_empty = || expected["counts"].as_object().unwrap().values().all(|count| *count == 0);
        if expected["complete"] != true || expected.get("previously_caught").is_some() {
            continue;
        }
        if is_empty() {
            assert_eq!((&result["valid"], &result["score"]), (&json!(0), &Value::Null), "{case}");
        } else {
            assert_matches_engine(&result, &expected);
            checked += 1;
        }
    }
    assert!(checked > 25);
}

#[test]
fn broken_runs_are_indeterminate_with_their_figures() {
    for (case, options, reason, message) in [
        ("cargo-mutants/baseline-failed", "", "tests-red", "tests fail"),
        ("cargo-mutants/check-only", "", "incomplete", "1 of 11 "),
        ("cargo-mutants/interrupted-sigint", "", "incomplete", "3 of 11 "),
        ("cargo-mutants/v25-interrupted", "", "incomplete", "4 of 11 "),
        ("cargo-mutants/sweep-logs-truncated", "", "incomplete", "no summary line"),
        ("cosmic-ray/not-executed", "", "incomplete", "2 of 29 "),
        ("mutasaurus/baseline-failed", "", "tests-red", "tests fail"),
        ("mutasaurus/global-timeout", "", "incomplete", "2 of 4 "),
        ("mutasaurus/scoped-type-errors", "", "incomplete", "`sourceFiles`"),
        ("mutmut/baseline-failed", "", "incomplete", "0 of 15 "),
        ("mutmut/interrupted", "", "incomplete", "8 of 15 "),
        ("mutmut/stale-source", "", "stale", "src/post/"),
        ("pit/interrupted", "", "bad-input", "cut off"),
        ("stryker/baseline-failed-stale-report", "", "stale", "src/"),
        (
            "stryker/interrupted-v10-incremental",
            "--engine-exit 130",
            "engine-failed",
            "interrupted",
        ),
    ] {
        judge_case(case, options).is_indeterminate(&[reason]).mentions(message);
    }
}

#[test]
fn a_console_log_gives_the_same_survivors_as_the_output_folder() {
    for case in ["mixed", "v25-mixed", "genres-and-config", "non-ascii", "cargo-killed"] {
        let project = Project::recorded_run(&format!("cargo-mutants/{case}"));
        project
            .copy(format!("{REPO_ROOT}/tests/cases/cargo-mutants/{case}/console.log"), "run.log");
        let (folder, log) = (project.judge("mutants.out"), project.judge("run.log"));
        assert_eq!(log["counts"], folder["counts"], "{case}");
        for key in ["file", "line", "column", "mutator", "replacement", "symbol"] {
            assert_eq!(log.pluck("survivors", key), folder.pluck("survivors", key), "{case}");
        }
        if case != "genres-and-config" {
            assert_eq!(log.pluck("survivors", "id"), folder.pluck("survivors", "id"), "{case}");
        }
    }
}

#[test]
fn the_console_log_of_a_broken_run_is_indeterminate() {
    for (case, reason) in [
        ("baseline-failed", "tests-red"),
        ("check-only", "incomplete"),
        ("interrupted-sigint", "incomplete"),
    ] {
        let project = Project::recorded_run(&format!("cargo-mutants/{case}"));
        project
            .copy(format!("{REPO_ROOT}/tests/cases/cargo-mutants/{case}/console.log"), "run.log")
            .judge("run.log")
            .is_indeterminate(&[reason]);
    }
}

#[test]
fn columns_are_code_points_without_the_byte_order_mark() {
    for case in [
        "stryker/unicode-crlf",
        "cargo-mutants/non-ascii",
        "mutasaurus/basic",
        "cosmic-ray/operators",
    ] {
        let project = Project::recorded_run(case);
        for survivor in judge_case(case, "")["survivors"].as_array().unwrap() {
            let source = project.read(survivor["file"].as_str().unwrap());
            let [line, column] =
                ["line", "column"].map(|key| survivor[key].as_u64().unwrap() as usize - 1);
            let line = source.trim_start_matches('\u{feff}').lines().nth(line).unwrap();
            let original = survivor["original"].as_str().unwrap().lines().next().unwrap();
            assert!(
                String::from_iter(line.chars().skip(column)).starts_with(original),
                "{survivor}"
            );
        }
    }
}

#[test]
fn what_a_run_skipped_or_carried_over_is_warned_of() {
    judge_case("cargo-mutants/baseline-skip-red-tests", "").passes().warns(&["baseline-skipped"]);
    judge_case("cargo-mutants/iterate", "").passes().scores(10, 11).warns(&["previously-caught"]);
    judge_case("stryker/mutate-limited", "")
        .warns(&["partly-mutated", "unchanged-unmeasured"])
        .mentions("src/tag.js");
    judge_case("stryker/incremental", "").warns(&["incremental-file", "carried-over"]);
    judge_case("mutmut/rerun-leftovers", "").mentions("src/post/zones/islands.py");
    judge_case("mutmut/v2.5.1", "").warns(&["untested-look-killed"]);
}

#[test]
fn what_was_caught_earlier_counts_only_while_it_still_exists() {
    let project = Project::recorded_run("cargo-mutants/iterate");
    project
        .append("mutants.out/previously_caught.txt", "src/fee.rs:1:1: replace + with - in fee\n");
    project.judge("").passes().scores(10, 11);
}

#[test]
fn pending_mutants_matter_only_in_scope() {
    let project = Project::recorded_run("mutmut/limited-by-name");
    project.judge("").is_indeterminate(&["incomplete"]);
    project.judge("--target src/post/rates.py").fails(&["below-threshold"]);
}

#[test]
fn outcomes_json_alone_is_complete_only_if_it_records_the_end_of_the_run() {
    let (new, old) = (
        Project::recorded_run("cargo-mutants/mixed"),
        Project::recorded_run("cargo-mutants/v25-mixed"),
    );
    for project in [&new, &old] {
        project.judge("mutants.out/outcomes.json").passes().scores(13, 15);
        project.rename("mutants.out/outcomes.json", "kept/outcomes.json");
    }
    new.judge("kept").passes();
    old.judge("kept").is_indeterminate(&["incomplete"]).mentions("mutants.json");
    old.judge("mutants.out").is_indeterminate(&["incomplete"]).mentions("0 of 16");
}

#[test]
fn an_exit_code_means_what_its_engine_means_by_it() {
    let shop = Project::shop();
    shop.judge("--engine-exit 0 --engine-exit pricing=3").fails(&["below-threshold"]);
    shop.judge("--engine-exit cargo-mutants=4").is_indeterminate(&["tests-red"]);
    shop.judge("--engine-exit billing/mutants=1")
        .is_indeterminate(&["engine-failed"])
        .mentions_all(&["billing/mutants", "code 1"]);
    let broken = shop.judge("--engine-exit web=1").is_indeterminate(&["engine-failed"]);
    assert_eq!(broken.pluck("inputs", "complete"), json!([true, true, false]));
    assert_eq!(
        broken.pluck("packages", "verdict"),
        json!(["fail", "pass", "fail", "indeterminate"])
    );
}

#[test]
fn strykers_exit_code_1_is_a_failure_unless_its_own_threshold_is_missed() {
    let shop = Project::shop();

    let report = format!("web/{REPORT}");
    shop.edit_json(&report, |report| report["config"]["thresholds"]["break"] = json!(90));
    shop.judge("--engine-exit web=1").fails(&["below-threshold"]);
    shop.edit_json(&report, |report| report["config"]["thresholds"]["break"] = json!(50));
    shop.judge("--engine-exit web=1").is_indeterminate(&["engine-failed"]);
    shop.remove(&report).judge("--engine-exit web=137").is_indeterminate(&["engine-failed"]);
}

#[test]
fn an_unknown_status_is_never_dropped() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "KKS")]).replace(REPORT, "Survived", "Escaped");
    project.judge("").is_indeterminate(&["incomplete"]).mentions("Escaped");
}

#[test]
fn untested_mutants_of_mutmut_2_are_pending_where_they_are_marked() {
    let project = Project::recorded_run("mutmut/v2.5.1");
    project
        .replace("junit.xml", "bad_timeout", "untested")
        .judge("junit.xml")
        .is_indeterminate(&["incomplete"])
        .mentions("73 of 76");
}

#[test]
fn a_clean_exit_code_does_not_cancel_a_failing_one() {
    let shop = Project::shop();
    shop.judge("--engine-exit web=137 --engine-exit stryker=0")
        .is_indeterminate(&["engine-failed"]);
    shop.judge("--engine stryker --engine-exit 1 --engine-exit 0")
        .is_indeterminate(&["engine-failed"]);
}

#[test]
fn the_exit_code_of_an_engine_that_is_not_judged_is_ignored() {
    let shop = Project::shop();
    shop.judge("--engine stryker --engine-exit cargo-mutants=2").fails(&["below-threshold"]);
}
