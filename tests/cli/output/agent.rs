//! `--format agent`.

use crate::support::*;

/// Splits the output into its headline and its JSON, and asserts that there is nothing else.
fn headline_and_json(outcome: &Outcome) -> (&str, Value) {
    let (headline, block) = outcome.stdout.split_once("\n\n```json\n").unwrap();
    assert!(!headline.contains('\n') && outcome.stderr.is_empty());
    (headline, serde_json::from_str(block.strip_suffix("\n```\n").unwrap()).unwrap())
}

fn web_package(statuses: &str) -> Project {
    let project = Project::with_files(&[
        ("web/package.json", "{}"),
        ("web/src/a.ts", &typescript("a", statuses.len())),
    ]);
    project.in_folder("web").write_report(REPORT, &[("src/a.ts", statuses)]);
    project
}

#[test]
fn a_red_run_says_how_many_kills_it_needs() {
    let project = web_package(&["K".repeat(99), "S".repeat(28), "NN".into()].concat());
    project.write("web/a.test.ts", "").edit_json(&format!("web/{REPORT}"), |report| {
        let tests = Vec::from_iter(
            (0..5).map(|id| json!({"id": id.to_string(), "name": format!("test {id}")})),
        );
        report["testFiles"] = json!({"a.test.ts": {"tests": tests}});
        report["files"]["src/a.ts"]["mutants"][99]["coveredBy"] = json!(["0", "1", "2", "3", "4"]);
        report["files"]["src/a.ts"]["mutants"].as_array_mut().unwrap().reverse();
    });
    let outcome = project.run("report --format agent --limit 1").exits(1);
    let (headline, mut summary) = headline_and_json(&outcome);
    assert_eq!(
        headline,
        "[red] 76.74% (threshold 80%) — 30 survivors; need to kill ≥5 to flip green."
    );

    let survivors = summary.as_object_mut().unwrap().remove("survivors").unwrap();
    let expected = json!({
        "verdict": "red", "target": "web/src/a.ts", "package": "web", "score": 76.74,
        "threshold": 80,
        "delta_to_threshold": 3.26, "minimum_kills_needed": 5,
        "counts": {"killed": 99, "survived": 28, "no_coverage": 2, "timeout": 0},
    });
    assert_eq!(summary, expected);
    let first = json!({
        "id": project.judge("")["survivors"][0]["id"], "mutator": "EqualityOperator",
        "location": "web/src/a.ts:100:30",
        "original": "<", "replacement": "<=", "function": "a100",
        "hint": "call a100 where x equals 100, and assert that the result is false", "test_files": ["web/a.test.ts"],
        "covering_tests": ["test 0", "test 1", "test 2"],
        "covering_tests_overflow": 2,
    });
    assert_eq!(survivors[0], first);
    assert_eq!(
        pluck(&survivors, "location"),
        Value::from_iter((100..130).map(|n| format!("web/src/a.ts:{n}:30")))
    );
}

#[test]
fn a_green_run_needs_no_kills() {
    let outcome = web_package("KKKKKKKKKS").run("report --format agent").exits(0);
    let (headline, summary) = headline_and_json(&outcome);
    assert_eq!(headline, "[green] 90% (threshold 80%) — 1 survivor.");
    assert_eq!([&summary["delta_to_threshold"], &summary["minimum_kills_needed"]], [0, 0]);
}

#[test]
fn an_indeterminate_run_has_a_reason_and_no_score() {
    let project = web_package("KKP");
    let outcome = project.run("report --format agent").exits(3);
    let (headline, summary) = headline_and_json(&outcome);
    assert!(headline.starts_with("[indeterminate] incomplete: ") && !headline.contains('%'));
    assert!(summary["reason"].as_str().unwrap().contains("2 of 3"));
    for key in ["score", "delta_to_threshold", "minimum_kills_needed"] {
        assert_eq!(summary.get(key), Some(&Value::Null), "{key}");
    }
}

#[test]
fn a_change_with_nothing_to_judge_is_not_applicable() {
    let project = web_package("KKP");
    project.commit_to_main();
    let outcome = project.run("report --format agent --base main").exits(0);
    assert_eq!(headline_and_json(&outcome).1["verdict"], "not-applicable");
}
