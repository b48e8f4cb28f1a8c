//! n8n's `summary.json`, which the tests derive from Stryker reports.

use super::assert_truncation_is_noticed;
use crate::support::*;

const SUMMARY: &str = "reports/mutation/summary.json";
const RAW: &str = "reports/mutation/raw.json";

fn counts(mutants: &[Value]) -> Value {
    let keys =
        ["killed", "survived", "noCoverage", "timeout", "compileError", "runtimeError", "ignored"];
    let count = |key| {
        mutants
            .iter()
            .filter(|mutant| mutant["status"].as_str().unwrap().eq_ignore_ascii_case(key))
            .count()
    };
    keys.into_iter().map(|key| (key, count(key))).collect()
}

/// A survivor as n8n's script writes it. That script takes columns, which count from 1, for offsets
/// from 0, so `original` is shifted by one character.
fn survivor(file: &str, source: &str, mutant: &Value) -> Value {
    let point = |end: &str| {
        ["line", "column"].map(|key| mutant["location"][end][key].as_u64().unwrap() as usize)
    };
    let offset = |[line, column]: [usize; 2]| {
        let before: usize = source.split_inclusive('\n').take(line - 1).map(str::len).sum();
        before + column.min(source.lines().nth(line - 1).unwrap().len())
    };
    let [line, column] = point("start");
    json!({
        "mutator": mutant["mutatorName"], "status": mutant["status"],
        "replacement": mutant["replacement"],
        "location": format!("{file}:{line}:{column}"), "line": line,
        "original": source[offset(point("start"))..offset(point("end"))],
        "coveringTests": ["a test"],
    })
}

fn summary_of(report: &str) -> String {
    let report: Value = serde_json::from_str(report).unwrap();
    let mut all_mutants = Vec::new();
    let mut files = Vec::new();
    for (path, file) in report["files"].as_object().unwrap() {
        let mutants = file["mutants"].as_array().unwrap();
        let survivors: Value = mutants
            .iter()
            .filter(|mutant| mutant["status"] == "Survived" || mutant["status"] == "NoCoverage")
            .map(|mutant| survivor(path, file["source"].as_str().unwrap(), mutant))
            .collect();
        files.push(json!({
            "file": path, "thresholdMet": false, "counts": counts(mutants), "survivors": survivors,
        }));
        all_mutants.extend_from_slice(mutants);
    }
    let overall = json!({"counts": counts(&all_mutants), "thresholdMet": false});
    let header = r#""generatedAt":"2026-01-01T00:00:00Z","threshold":80,"target":"src/**""#;
    format!(r#"{{{header},"overall":{overall},"files":{}}}"#, Value::from(files))
}

/// The shop's `web` folder, with a summary beside its raw report.
fn web() -> Project {
    let web = Project::shop().in_folder("web");
    web.write(SUMMARY, summary_of(&web.read(REPORT))).rename(REPORT, RAW);
    web
}

#[test]
fn a_summary_equals_its_report_for_whole_files_but_cannot_judge_lines() {
    let web = web();
    for scope in ["files", "all"] {
        let [summary, raw] = [SUMMARY, RAW].map(|input| {
            web.judge(&format!("{input} --engine stryker --base main --scope {scope}"))
        });
        for key in ["verdict", "counts", "files"] {
            assert_eq!(summary[key], raw[key], "{key}");
        }
        for key in ["id", "column", "original", "replacement"] {
            assert_eq!(summary.pluck("survivors", key), raw.pluck("survivors", key));
        }
    }
    web.judge(&format!("{SUMMARY} --engine stryker --base main --scope lines"))
        .is_indeterminate(&["cannot-attribute"]);
    web.write("src/cart.ts", format!("\n{}", web.read("src/cart.ts")))
        .judge(SUMMARY)
        .is_indeterminate(&["stale"]);
}

#[test]
fn a_summary_beside_its_report_is_ignored_unless_it_is_partial() {
    let web = web();
    let raw = web.judge(RAW);
    assert_eq!(web.judge("reports"), raw);
    assert_eq!(web.judge(&format!("{SUMMARY} {RAW}")), raw);
    let partial = web
        .edit_json(SUMMARY, |summary| summary["partial"] = json!(true))
        .judge("reports")
        .is_indeterminate(&["incomplete"]);
    assert_eq!(partial["counts"], raw["counts"]);
}

#[test]
fn a_run_without_tests_has_survivors_that_it_only_counts() {
    let counts = json!({"killed": 0, "noCoverage": 7});
    let file =
        json!({"file": "src/a.ts", "thresholdMet": false, "counts": counts, "survivors": []});
    let summary = json!({"target": "src/a.ts", "overall": {"counts": counts}, "files": [file]});
    let project = Project::package();
    project
        .write(SUMMARY, summary.to_string())
        .judge("reports")
        .fails(&["below-threshold"])
        .scores(0, 7);
    project.judge("reports --target src/b.ts --engine-exit 0").is_indeterminate(&["gap"]);
    project
        .write_report(RAW, &[("src/a.ts", "KK")])
        .judge("reports")
        .is_indeterminate(&["cannot-attribute"]);
}

#[test]
fn a_damaged_summary_is_bad_input_and_another_tools_summary_is_ignored() {
    let web = web();
    assert_truncation_is_noticed(&web, SUMMARY);
    web.edit_json(SUMMARY, |summary| summary["overall"]["counts"]["killed"] = json!(1));
    web.judge(SUMMARY).is_indeterminate(&["bad-input"]).mentions("`killed` is 1");
    web.write(SUMMARY, r#"{"generatedAt": "today", "threshold": 80, "files": []}"#)
        .rename(RAW, "reports/raw.json");
    assert_eq!(web.judge("reports"), web.judge("reports/raw.json"));
}

#[test]
fn a_summary_beside_the_report_of_another_run_is_read() {
    let project = Project::package();
    let summarise = |statuses| {
        project.write(
            SUMMARY,
            summary_of(&project.write_report(RAW, &[("src/a.ts", statuses)]).read(RAW)),
        )
    };
    summarise("KK").judge("reports").passes().scores(2, 2);
    summarise("SSK")
        .write_report(RAW, &[("src/a.ts", "K")])
        .judge("reports")
        .is_indeterminate(&["cannot-attribute"]);
    project
        .write_report(RAW, &[("src/b.ts", "K")])
        .judge("reports")
        .fails(&["below-threshold"])
        .scores(2, 4);
}
