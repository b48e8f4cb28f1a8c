//! n8n's `summary.json`, which is made here from recorded Stryker reports.

use super::is_missed_when_cut_off;
use crate::support::*;

const SUMMARY: &str = "reports/mutation/summary.json";
const RAW: &str = "reports/mutation/raw.json";

fn counts<'a>(mutants: impl Iterator<Item = &'a Value> + Clone) -> Value {
    let keys = ["killed", "survived", "noCoverage", "timeout", "compileError", "runtimeError", "ignored"];
    let count = |key| mutants.clone().filter(|it| it["status"].as_str().unwrap().eq_ignore_ascii_case(key)).count();
    keys.into_iter().map(|key| (key, count(key))).collect()
}

/// Its `original` is cut with columns from 1 taken for offsets from 0.
fn survivor(file: &str, source: &str, mutant: &Value) -> Value {
    let point = |end: &str| ["line", "column"].map(|key| mutant["location"][end][key].as_u64().unwrap() as usize);
    let offset = |[line, column]: [usize; 2]| {
        let before: usize = source.split_inclusive('\n').take(line - 1).map(str::len).sum();
        before + column.min(source.lines().nth(line - 1).unwrap().len())
    };
    let [line, column] = point("start");
    json!({
        "mutator": mutant["mutatorName"], "status": mutant["status"], "replacement": mutant["replacement"],
        "location": format!("{file}:{line}:{column}"), "line": line,
        "original": source[offset(point("start"))..offset(point("end"))], "coveringTests": ["a test"],
    })
}

fn summary_of(report: &str) -> String {
    let report: Value = serde_json::from_str(report).unwrap();
    let files = report["files"].as_object().unwrap();
    let entry = |(file, it): (&String, &Value)| {
        let mutants = it["mutants"].as_array().unwrap().iter();
        let alive = mutants.clone().filter(|it| it["status"] == "Survived" || it["status"] == "NoCoverage");
        let survivors: Value = alive.map(|mutant| survivor(file, it["source"].as_str().unwrap(), mutant)).collect();
        json!({"file": file, "thresholdMet": false, "counts": counts(mutants), "survivors": survivors})
    };
    let all = counts(files.values().flat_map(|it| it["mutants"].as_array().unwrap()));
    let (overall, files) = (json!({"counts": all, "thresholdMet": false}), Value::from_iter(files.iter().map(entry)));
    format!(
        r#"{{"generatedAt":"2026-01-01T00:00:00Z","threshold":80,"target":"src/**","overall":{overall},"files":{files}}}"#
    )
}

/// The shop, seen from `web`.
fn web() -> Project {
    let web = Project::shop().at("web");
    web.write(SUMMARY, summary_of(&web.read(REPORT))).rename(REPORT, RAW);
    web
}

#[test]
fn a_summary_gives_what_its_report_does_for_whole_files_and_nothing_for_lines() {
    let web = web();
    for scope in ["files", "all"] {
        let [summary, raw] =
            [SUMMARY, RAW].map(|it| web.judge(&format!("{it} --engine stryker --base main --scope {scope}")));
        for key in ["verdict", "counts", "files"] {
            assert_eq!(summary[key], raw[key], "{key}");
        }
        for key in ["id", "column", "original", "replacement"] {
            assert_eq!(summary.column("survivors", key), raw.column("survivors", key));
        }
    }
    web.judge(&format!("{SUMMARY} --engine stryker --base main --scope lines")).doubts(&["cannot-attribute"]);
    web.write("src/cart.ts", format!("\n{}", web.read("src/cart.ts"))).judge(SUMMARY).doubts(&["stale"]);
}

#[test]
fn it_gives_way_to_its_report_unless_it_tells_of_a_fault() {
    let web = web();
    let raw = web.judge(RAW);
    assert_eq!(web.judge("reports"), raw);
    assert_eq!(web.judge(&format!("{SUMMARY} {RAW}")), raw);
    let partial = web.edit_json(SUMMARY, |it| it["partial"] = json!(true)).judge("reports").doubts(&["incomplete"]);
    assert_eq!(partial["counts"], raw["counts"]);
}

#[test]
fn a_run_without_tests_has_survivors_that_it_only_counts() {
    let counts = json!({"killed": 0, "noCoverage": 7});
    let file = json!({"file": "src/a.ts", "thresholdMet": false, "counts": counts, "survivors": []});
    let summary = json!({"target": "src/a.ts", "overall": {"counts": counts}, "files": [file]});
    let project = Project::package();
    project.write(SUMMARY, summary.to_string()).judge("reports").fails(&["below-threshold"]).scores(0, 7);
    project.judge("reports --target src/b.ts --engine-exit 0").doubts(&["gap"]);
    project.report(RAW, &[("src/a.ts", "KK")]).judge("reports").doubts(&["cannot-attribute"]);
}

#[test]
fn a_damaged_summary_is_an_error_and_another_tools_is_none() {
    let web = web();
    is_missed_when_cut_off(&web, SUMMARY);
    web.edit_json(SUMMARY, |it| it["overall"]["counts"]["killed"] = json!(1));
    web.judge(SUMMARY).doubts(&["bad-input"]).says("`killed` is 1");
    web.write(SUMMARY, r#"{"generatedAt": "today", "threshold": 80, "files": []}"#).rename(RAW, "reports/raw.json");
    assert_eq!(web.judge("reports"), web.judge("reports/raw.json"));
}

#[test]
fn it_does_not_give_way_to_the_report_of_another_run() {
    let project = Project::package();
    let summarise =
        |statuses| project.write(SUMMARY, summary_of(&project.report(RAW, &[("src/a.ts", statuses)]).read(RAW)));
    summarise("KK").judge("reports").passes().scores(2, 2);
    summarise("SSK").report(RAW, &[("src/a.ts", "K")]).judge("reports").doubts(&["cannot-attribute"]);
    project.report(RAW, &[("src/b.ts", "K")]).judge("reports").fails(&["below-threshold"]).scores(2, 4);
}
