//! Telling old survivors from new ones by the base's record.

use super::*;

/// A package whose function `f` has a surviving mutant of its whole body, and a kill on line 2.
fn with_old_survivor() -> Project {
    let project = Project::with_files(&[
        ("package.json", "{}"),
        ("src/a.ts", "export function f(x) {\n  g(x < 1);\n}\n"),
    ]);
    report(&project, &["killed"]).judge("../report.json --record");
    project
}

/// The statuses are those of the lines of the body.
fn report<'a>(project: &'a Project, statuses: &[&str]) -> &'a Project {
    let end = statuses.len() + 2;
    let mut mutants =
        vec![json!({"status": "survived", "line": 1, "end_line": end, "replacement": "{}"})];
    for (status, line) in statuses.iter().zip(2..) {
        mutants.push(json!({"status": status, "line": line, "column": 7, "replacement": "<="}));
    }
    let file = json!({"path": "src/a.ts", "source": project.read("src/a.ts"), "mutants": mutants});
    project.write_common_report("../report.json", json!([file]))
}

const CHANGE: &str = "../report.json --base main --scope change";

#[test]
fn under_the_scope_change_an_old_survivor_is_shown_and_does_not_count() {
    let project = with_old_survivor();
    report(project.replace("src/a.ts", "}", "  g(x < 2);\n}"), &["killed", "killed"]);
    project.judge(&format!("{CHANGE} --lane unrecorded")).fails(&["below-threshold"]).scores(1, 2);

    let result = project.judge(&format!("{CHANGE} --threshold 100 --max-survivors 0 --max-new 0"));
    let result = result.passes().scores(1, 1).warns(&[]);
    assert_eq!(
        (result.pluck("survivors", "new"), &result["unscored"]),
        (json!([false]), &json!(1))
    );
    let record =
        json!({"commit": project.commit_id("main"), "score_before": 50, "score_after": 66.67});
    assert_eq!(result["record"], record);

    let comment = project.run(&format!("report {CHANGE} --format markdown")).stdout;
    assert!(comment.contains("\nProject score: 50% before the change, 66.67% after it.\n"));
    assert!(comment.contains("`src/a.ts:1` (old)"), "{comment}");
}

#[test]
fn a_record_is_no_evidence_that_changed_code_is_tested() {
    let project = with_old_survivor();
    report(project.replace("src/a.ts", "< 1", "< 11"), &["survived"]);
    let result = project.judge(CHANGE).fails(&["below-threshold"]).scores(0, 1);
    assert_eq!(result.pluck("survivors", "new"), json!([false, true]));
    report(&project, &["pending"]).judge(CHANGE).is_indeterminate(&["incomplete"]);
    project.remove("../report.json").judge(CHANGE).is_indeterminate(&["bad-input", "gap"]);
}

#[test]
fn a_check_tries_its_own_mutants_even_if_head_has_a_record() {
    let project = recorded("");
    record_whole(project.replace("src/a.ts", "< 1", "< 11").commit());
    project.check("").passes().scores(1, 1);
    assert_eq!(take_trials(&project), [1]);
}

#[test]
fn in_other_scopes_compare_base_is_like_compare() {
    let project = unrecorded("");
    project.run_engines("--scope all --record --out json=../base.json");
    project.write(
        "src/a.ts",
        format!("export const a0 = (x) => x < 0;\n{}", project.read("src/a.ts")),
    );
    let [by_file, by_record] = ["--compare ../base.json", "--compare-base"].map(|option| {
        let result =
            project.run_engines(&format!("--base main --max-new 0 --threshold 80 {option}"));
        result.fails(&["below-threshold", "too-many-new"]).scores(3, 5).survivors().to_vec()
    });
    assert!(by_file == by_record && pluck(&by_record.into(), "new") == json!([true, false]));
    assert_eq!(project.run_engines("--base main")["new"], Value::Null);
    project.run("run --max-new 0").is_usage_error("--compare-base");
}

#[test]
fn the_nearest_recorded_ancestor_serves_with_a_warning() {
    let project = recorded("");
    let recorded = project.commit_id("HEAD");
    project.write("src/a.ts", format!("// New.\n{}", project.read("src/a.ts"))).commit_to_main();
    let result =
        project.append("src/a.ts", "f();\n").run_engines("--base main --compare-base --max-new 0");
    assert_eq!(result.passes().warns(&["not-of-base"])["record"]["commit"], recorded);
}

#[test]
fn a_missing_record_is_a_warning_if_it_was_asked_for_and_a_problem_if_a_gate_needs_it() {
    let project = unrecorded("");
    project.replace("src/a.ts", "< 1", "< 11").check("").passes().warns(&[]);
    project.check("--compare-base").passes().warns(&["no-record"]);
    project.check("--max-new 0").is_indeterminate(&["no-record"]);

    let project = unrecorded("max_new = 0");
    project.replace("src/a.ts", "< 1", "< 11").check("").passes().warns(&["unused-max-new"]);
    project.check("--compare-base").is_indeterminate(&["no-record"]);
}

#[test]
fn the_survivors_of_a_file_that_becomes_production_code_are_new() {
    let project = unrecorded("");
    record_whole(project.write("test/c.ts", typescript("c", 2)).commit_to_main());
    let result = project.rename("test/c.ts", "src/c.ts").commit().check("--max-new 0");
    assert_eq!(result.fails(&["too-many-new"])["new"], 2);
}
