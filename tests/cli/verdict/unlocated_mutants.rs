//! Mutants without a file or a line, and which gates can be decided in spite of them.

use crate::support::*;

/// `src/a.ts` has changed and has four kills. The report also has this tally, which names no file.
fn with_unlocated(tally: Value) -> Project {
    let project = Project::package();
    project.append("src/a.ts", "f();").remove("src/b.ts");
    let located = json!({"path": "src/a.ts", "mutants": [], "tally": {"killed": 4}});
    project.write_common_report("../out.json", json!([located, {"mutants": [], "tally": tally}]));
    project
}

fn judge_with_rule(project: &Project, gate: &str) -> JsonResult {
    project.write("../rule.toml", format!("threshold = 0\n[[rule]]\npaths = ['src']\n{gate}"));
    project.judge("../out.json --config ../rule.toml")
}

#[test]
fn unlocated_mutants_count_in_a_global_gate_but_not_in_a_rule_for_some_files() {
    let project = with_unlocated(json!({"killed": 1, "survived": 2}));
    project.judge("../out.json").fails(&["below-threshold"]).scores(5, 7);
    let result = judge_with_rule(&project, "max_survivors = 0")
        .is_indeterminate(&["cannot-attribute"])
        .mentions("2 mutants");
    assert_eq!(result["kills_needed"], 0);
    judge_with_rule(&project, "threshold = 50")
        .is_indeterminate(&["cannot-attribute"])
        .mentions("3 mutants");
    judge_with_rule(&with_unlocated(json!({"killed": 1})), "max_survivors = 0").passes();
}

#[test]
fn a_change_that_widens_to_a_full_run_needs_locations_only_for_a_score() {
    let project = with_unlocated(json!({"survived": 2}));
    project
        .append("test/a.test.ts", "// touched")
        .judge("../out.json --base main --max-survivors 2")
        .passes();
    let result = project
        .judge("../out.json --base main --threshold 70")
        .is_indeterminate(&["cannot-attribute"]);
    assert_eq!(result["kills_needed"], 1);
}

#[test]
fn unlocated_mutants_matter_only_if_a_file_that_could_contain_them_changed() {
    let project = with_unlocated(json!({"survived": 2}));
    project
        .judge("../out.json --base main --max-survivors 5")
        .is_indeterminate(&["cannot-attribute"]);
    project
        .commit()
        .write("README.md", "")
        .judge("../out.json --base HEAD")
        .is_not_applicable("nothing-changed");
    project
        .write("src/types.ts", "export type A = 1;")
        .judge("../out.json --base HEAD")
        .is_not_applicable("nothing-changed");
    project
        .write("src/a.rb", "1 + 1")
        .judge("../out.json --base HEAD")
        .is_indeterminate(&["cannot-attribute"]);
}

#[test]
fn changed_lines_need_the_line_of_every_mutant_of_their_files() {
    let project = Project::package();
    project.replace("src/a.ts", "< 1;", "< 0;").replace("src/b.ts", "< 1;", "< 0;");
    let judge = |status: &str, options: &str| {
        let mutants = json!([{"status": "killed", "line": 1}, {"status": status}]);
        let file = |path| json!({"path": path, "mutants": mutants, "tally": {"killed": 2}});
        project.write_common_report("../out.json", json!([file("src/a.ts"), file("src/b.ts")]));
        project.judge(&format!("../out.json --base main --scope lines {options}"))
    };
    let result = judge("killed", "").is_indeterminate(&["cannot-attribute"]).mentions("6 mutants");
    assert_eq!(result.pluck("packages", "score"), json!([null]));
    judge("killed", "--max-survivors 0").passes();
    judge("survived", "--max-survivors 9")
        .is_indeterminate(&["cannot-attribute"])
        .mentions("2 mutants");
    judge("pending", "--max-survivors 0").is_indeterminate(&["incomplete"]);
}
