//! Mutants without a file or a line, and the gates that can do without.

use crate::support::*;

/// `src/a.ts` is changed and has four kills. Beside them are these, of no known file.
fn with_unplaced(tally: Value) -> Project {
    let project = Project::package();
    project.append("src/a.ts", "f();").remove("src/b.ts");
    let placed = json!({"path": "src/a.ts", "mutants": [], "tally": {"killed": 4}});
    project.common("../out.json", json!([placed, {"mutants": [], "tally": tally}]));
    project
}

fn ruled(project: &Project, gate: &str) -> Verdict {
    project.write("../rule.toml", format!("threshold = 0\n[[rule]]\npaths = ['src']\n{gate}"));
    project.judge("../out.json --config ../rule.toml")
}

#[test]
fn a_gate_over_everything_counts_them_and_one_over_some_files_cannot() {
    let project = with_unplaced(json!({"killed": 1, "survived": 2}));
    project.judge("../out.json").fails(&["below-threshold"]).scores(5, 7);
    let result = ruled(&project, "max_survivors = 0").doubts(&["cannot-attribute"]).says("2 mutants");
    assert_eq!(result["kills_needed"], 0);
    ruled(&project, "threshold = 50").doubts(&["cannot-attribute"]).says("3 mutants");
    ruled(&with_unplaced(json!({"killed": 1})), "max_survivors = 0").passes();
}

#[test]
fn a_full_run_of_a_change_needs_their_files_only_for_a_score() {
    let project = with_unplaced(json!({"survived": 2}));
    project.append("test/a.test.ts", "// touched").judge("../out.json --base main --max-survivors 2").passes();
    let result = project.judge("../out.json --base main --threshold 70").doubts(&["cannot-attribute"]);
    assert_eq!(result["kills_needed"], 1);
}

#[test]
fn they_may_be_in_a_changed_file_but_not_in_an_unchanged_one() {
    let project = with_unplaced(json!({"survived": 2}));
    project.judge("../out.json --base main --max-survivors 5").doubts(&["cannot-attribute"]);
    project.commit().write("README.md", "").judge("../out.json --base HEAD").skips("nothing-changed");
    project.write("src/types.ts", "export type A = 1;").judge("../out.json --base HEAD").skips("nothing-changed");
    project.write("src/a.rb", "1 + 1").judge("../out.json --base HEAD").doubts(&["cannot-attribute"]);
}

#[test]
fn changed_lines_need_the_line_of_every_mutant_of_their_files() {
    let project = Project::package();
    project.replace("src/a.ts", "< 1;", "< 0;").replace("src/b.ts", "< 1;", "< 0;");
    let judge = |status: &str, options: &str| {
        let mutants = json!([{"status": "killed", "line": 1}, {"status": status}]);
        let file = |path| json!({"path": path, "mutants": mutants, "tally": {"killed": 2}});
        project.common("../out.json", json!([file("src/a.ts"), file("src/b.ts")]));
        project.judge(&format!("../out.json --base main --scope lines {options}"))
    };
    let result = judge("killed", "").doubts(&["cannot-attribute"]).says("6 mutants");
    assert_eq!(result.column("packages", "score"), json!([null]));
    judge("killed", "--max-survivors 0").passes();
    judge("survived", "--max-survivors 9").doubts(&["cannot-attribute"]).says("2 mutants");
    judge("pending", "--max-survivors 0").doubts(&["incomplete"]);
}
