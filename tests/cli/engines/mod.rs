//! Recorded runs of each engine, against the engine's own figures.

mod cosmic_ray;
mod gremlins;
mod infection;
mod mutasaurus;
mod pit;
mod stryker_summary;

use crate::support::*;

fn judge(case: &str, options: &str) -> (Verdict, Value) {
    let expected = read_json(&format!("tests/cases/{case}/expected.json"));
    let inputs: Vec<_> = expected["inputs"].as_array().unwrap().iter().map(|input| input.as_str().unwrap()).collect();
    (Project::case(case).judge(&format!("{} {options}", inputs.join(" "))), expected)
}

/// These keys of each survivor.
fn survivors(result: &Verdict, keys: &[&str]) -> Value {
    let pick = |survivor: &Value| keys.iter().map(|key| survivor[key].clone()).collect::<Value>();
    result["survivors"].as_array().unwrap().iter().map(pick).collect()
}

/// However a report is cut, it is not passed over as some other file in a folder of artifacts.
#[track_caller]
fn is_missed_when_cut_off(project: &Project, report: &str) {
    let (text, copy) = (project.read(report), format!("artifacts/{}", report.rsplit('/').next().unwrap()));
    for length in [12, 60, text.len() / 2, text.trim_end().len() - 1] {
        project.write(&copy, &text.as_bytes()[..length]).judge("artifacts").doubts(&["bad-input"]).says("cut off");
    }
}

#[track_caller]
fn agrees(result: &Verdict, expected: &Value) {
    assert_ne!(result["verdict"], "indeterminate", "{}", result["reasons"]);
    for (status, count) in expected["counts"].as_object().unwrap() {
        assert_eq!(result["counts"][status], *count, "{status}");
    }
    let text = |value: &Value| value.as_str().map(|text| text.replace('\r', ""));
    for wanted in expected["undetected"].as_array().unwrap() {
        let is_it = |found: &Value| {
            ["file", "status"].iter().all(|key| found[key] == wanted[key])
                && found["line"] == *wanted.get("git_line").unwrap_or(&wanted["line"])
                && ["original", "replacement"]
                    .iter()
                    .all(|key| wanted[key].is_null() || text(&found[key]) == text(&wanted[key]))
        };
        assert!(
            result["survivors"].as_array().unwrap().iter().any(is_it),
            "{wanted} is not in {}",
            result["survivors"]
        );
    }
}

#[test]
fn whole_runs_give_the_engines_counts_and_survivors() {
    let mut checked = 0;
    for entry in walkdir::WalkDir::new(format!("{OWN}/tests/cases")).min_depth(2).max_depth(2) {
        let path = entry.unwrap().into_path();
        let case = path.strip_prefix(format!("{OWN}/tests/cases")).unwrap().to_str().unwrap();
        let (result, expected) = judge(case, "");
        if expected["complete"] == true && expected.get("previously_caught").is_none() {
            agrees(&result, &expected);
            checked += 1;
        }
    }
    assert!(checked > 25);
}

#[test]
fn broken_runs_are_indeterminate_with_their_figures() {
    for (case, options, reason, words) in [
        ("cargo-mutants/baseline-failed", "", "tests-red", "the tests fail without any mutation"),
        ("cargo-mutants/check-only", "", "incomplete", "1 of 11 planned mutants were judged"),
        ("cargo-mutants/interrupted-sigint", "", "incomplete", "3 of 11 planned mutants were judged"),
        ("cargo-mutants/v25-interrupted", "", "incomplete", "4 of 11 planned mutants were judged"),
        ("cargo-mutants/sweep-logs-truncated", "", "incomplete", "no summary line"),
        ("cosmic-ray/not-executed", "", "incomplete", "2 of 29 planned mutants were judged"),
        ("mutasaurus/baseline-failed", "", "tests-red", "the tests fail without any mutation"),
        ("mutasaurus/global-timeout", "", "incomplete", "2 of 4 planned mutants were judged"),
        ("mutasaurus/scoped-type-errors", "", "incomplete", "`sourceFiles` leaves out an imported file"),
        ("mutmut/baseline-failed", "", "incomplete", "0 of 15 planned mutants were judged"),
        ("mutmut/interrupted", "", "incomplete", "8 of 15 planned mutants were judged"),
        ("mutmut/stale-source", "", "stale", "src/post/"),
        ("stryker/baseline-failed-stale-report", "", "stale", "src/"),
        ("stryker/interrupted-v10-incremental", "--engine-exit 130", "engine-failed", "was interrupted"),
    ] {
        judge(case, options).0.doubts(&[reason]).says(words);
    }
}

#[test]
fn a_console_log_tells_what_the_folder_does() {
    for case in ["mixed", "v25-mixed", "genres-and-config", "non-ascii", "cargo-killed"] {
        let project = Project::case(&format!("cargo-mutants/{case}"));
        project.copy(format!("{OWN}/tests/cases/cargo-mutants/{case}/console.log"), "run.log");
        let (folder, log) = (project.judge("mutants.out"), project.judge("run.log"));
        assert_eq!(log["counts"], folder["counts"], "{case}");
        for key in ["file", "line", "column", "mutator", "replacement", "symbol"] {
            assert_eq!(log.column("survivors", key), folder.column("survivors", key), "{case}");
        }
        if case != "genres-and-config" {
            assert_eq!(log.column("survivors", "id"), folder.column("survivors", "id"), "{case}");
        }
    }
    for (case, reason) in
        [("baseline-failed", "tests-red"), ("check-only", "incomplete"), ("interrupted-sigint", "incomplete")]
    {
        let project = Project::case(&format!("cargo-mutants/{case}"));
        project
            .copy(format!("{OWN}/tests/cases/cargo-mutants/{case}/console.log"), "run.log")
            .judge("run.log")
            .doubts(&[reason]);
    }
}

#[test]
fn columns_are_code_points_without_the_byte_order_mark() {
    for case in ["stryker/unicode-crlf", "cargo-mutants/non-ascii", "mutasaurus/basic", "cosmic-ray/operators"] {
        let project = Project::case(case);
        for survivor in judge(case, "").0["survivors"].as_array().unwrap() {
            let source = project.read(survivor["file"].as_str().unwrap());
            let [line, column] = ["line", "column"].map(|key| survivor[key].as_u64().unwrap() as usize - 1);
            let line = source.trim_start_matches('\u{feff}').lines().nth(line).unwrap();
            let original = survivor["original"].as_str().unwrap().lines().next().unwrap();
            assert!(String::from_iter(line.chars().skip(column)).starts_with(original), "{survivor}");
        }
    }
}

#[test]
fn what_a_run_skipped_or_carried_over_is_warned_of() {
    judge("cargo-mutants/baseline-skip-red-tests", "").0.passes().warns(&["baseline-skipped"]);
    judge("cargo-mutants/iterate", "").0.passes().scores(10, 11).warns(&["previously-caught"]);
    judge("stryker/mutate-limited", "").0.warns(&["partly-mutated", "unchanged-unmeasured"]).says("src/tag.js");
    judge("stryker/incremental", "").0.warns(&["incremental-file", "carried-over"]);
    judge("mutmut/rerun-leftovers", "").0.says("src/post/zones/islands.py");
    judge("mutmut/v2.5.1", "").0.warns(&["untested-look-killed"]);
}

#[test]
fn what_was_caught_earlier_counts_only_while_it_still_exists() {
    let project = Project::case("cargo-mutants/iterate");
    project.append("mutants.out/previously_caught.txt", "src/fee.rs:1:1: replace + with - in fee\n");
    project.judge("").passes().scores(10, 11);
}

#[test]
fn pending_mutants_matter_only_in_scope() {
    let project = Project::case("mutmut/limited-by-name");
    project.judge("").doubts(&["incomplete"]);
    project.judge("--target src/post/rates.py").fails(&["below-threshold"]);
}

#[test]
fn outcomes_alone_count_only_if_they_record_their_end() {
    let (new, old) = (Project::case("cargo-mutants/mixed"), Project::case("cargo-mutants/v25-mixed"));
    for project in [&new, &old] {
        project.judge("mutants.out/outcomes.json").passes().scores(13, 15);
        project.rename("mutants.out/outcomes.json", "kept/outcomes.json");
    }
    new.judge("kept").passes();
    old.judge("kept").doubts(&["incomplete"]).says("without mutants.json");
    old.judge("mutants.out").doubts(&["incomplete"]).says("0 of 16");
}

#[test]
fn an_exit_code_means_what_its_engine_means_by_it() {
    let shop = Project::shop();
    shop.judge("--engine-exit 0 --engine-exit pricing=3").fails(&["below-threshold"]);
    shop.judge("--engine-exit cargo-mutants=4").doubts(&["tests-red"]);
    shop.judge("--engine-exit billing/mutants=1").doubts(&["engine-failed"]).says("billing/mutants: exit code 1");
    let broken = shop.judge("--engine-exit web=1").doubts(&["engine-failed"]);
    assert_eq!(broken.column("inputs", "complete"), json!([true, true, false]));
    assert_eq!(broken.column("packages", "verdict"), json!(["fail", "pass", "fail", "indeterminate"]));

    // Stryker's own bar explains its exit code only if the score is under it.
    let report = format!("web/{REPORT}");
    shop.edit_json(&report, |it| it["config"]["thresholds"]["break"] = json!(90));
    shop.judge("--engine-exit web=1").fails(&["below-threshold"]);
    shop.edit_json(&report, |it| it["config"]["thresholds"]["break"] = json!(50));
    shop.judge("--engine-exit web=1").doubts(&["engine-failed"]);
    shop.remove(&report).judge("--engine-exit web=137").doubts(&["engine-failed"]);
}

#[test]
fn an_unknown_status_is_never_dropped() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "KKS")]).replace(REPORT, "Survived", "Escaped");
    project.judge("").doubts(&["incomplete"]).says("Escaped");
}

#[test]
fn untested_mutants_of_mutmut_2_are_pending_where_they_are_marked() {
    let project = Project::case("mutmut/v2.5.1");
    project.replace("junit.xml", "bad_timeout", "untested").judge("junit.xml").doubts(&["incomplete"]).says("73 of 76");
}

#[test]
fn a_clean_exit_code_neither_undoes_another_nor_is_taken_for_a_fault() {
    let shop = Project::shop();
    shop.judge("--engine-exit web=137 --engine-exit stryker=0").doubts(&["engine-failed"]);
    shop.judge("--engine stryker --engine-exit 1 --engine-exit 0").doubts(&["engine-failed"]);
    shop.judge("--engine stryker --engine-exit cargo-mutants=2").fails(&["below-threshold"]);
}
