//! `--scope change`: the mutants that touch a line that changed as code.

use crate::support::*;

const FEE: &str = "export function fee(weight) {\n  let fee = weight + 1;\n  return fee;\n}\n";
const OTHER: &str = "export function other(x) {\n  return x * 2;\n}\n";

fn project() -> Project {
    let source = format!("{FEE}{OTHER}");
    Project::with_files(&[
        ("package.json", "{}"),
        ("src/a.ts", &source),
        ("test/a.test.ts", "test('a', f);"),
    ])
}

/// Judges mutants of `src/a.ts` that have these first lines, last lines and statuses.
fn judge(project: &Project, mutants: &[(u32, u32, &str)], arguments: &str) -> JsonResult {
    let mutants = mutants.iter().enumerate().map(|(index, (line, end_line, status))| {
        json!({"line": line, "end_line": end_line, "status": status, "replacement": index.to_string()})
    });
    let source = project.read("src/a.ts");
    let file = json!({"path": "src/a.ts", "source": source, "mutants": Vec::from_iter(mutants)});
    project.write_common_report("../report.json", json!([file]));
    project.judge(&format!("../report.json {arguments}"))
}

#[test]
fn the_kills_of_a_whole_body_do_not_make_up_for_an_untested_new_line() {
    let project = project();
    project.replace("src/a.ts", "  return fee;", "  fee += 2;\n  return fee;");
    let mut mutants = vec![(1, 5, "killed"); 4];
    mutants.extend([(3, 3, "survived"), (2, 2, "survived"), (7, 7, "survived")]);
    judge(&project, &mutants, "--base main --scope lines").passes().scores(4, 5);

    let result = judge(&project, &mutants, "--base main --scope change").scores(4, 5);
    assert_eq!((&result["scope"]["mode"], &result["kills_needed"]), (&json!("change"), &json!(1)));
    result.fails(&["below-threshold"]).mentions_all(&["wholly on changed lines", "0 of 1"]);
    judge(&project, &mutants, "--base main --scope change --file-threshold 80")
        .fails(&["below-file-threshold"]);
}

#[test]
fn a_pass_that_rests_only_on_a_whole_body_has_a_warning() {
    let project = project();
    project.replace("src/a.ts", "  return fee;", "  fee = abs(fee);\n  return fee;");
    let result =
        judge(&project, &[(1, 5, "killed"), (2, 2, "killed")], "--base main --scope change");
    result.passes().scores(1, 1).warns(&["no-mutant-on-changed-lines"]);
}

#[test]
fn a_new_function_lies_wholly_on_changed_lines_despite_its_comments() {
    let project = project();
    project.append("src/a.ts", "export function added(x) {\n  // Why.\n\n  return x + 1;\n}\n");
    let mutants = [(8, 12, "killed"), (11, 11, "survived")];
    judge(&project, &mutants, "--base main --scope change --threshold 50").passes();
    judge(&project, &mutants, "--base main --scope change").fails(&["below-threshold"]);
}

#[test]
fn comments_formatting_and_moved_functions_are_not_judged_and_need_no_report() {
    let project = project();
    project.write("src/a.ts", format!("// Fees.\n{OTHER}{}", FEE.replace(" + ", "+")));
    let survivors = [(3, 3, "survived"), (6, 6, "survived")];
    judge(&project, &survivors, "--base main --scope lines").fails(&["below-threshold"]);
    judge(&project, &survivors, "--base main --scope change").is_not_applicable("nothing-changed");
    project.judge("--base main --scope change").is_not_applicable("nothing-changed");
    project
        .replace("src/a.ts", "* 2", "* 3")
        .judge("--base main --scope change")
        .is_indeterminate(&["bad-input", "gap"]);
}

#[test]
fn added_tests_cost_nothing_and_edited_tests_give_a_warning() {
    let project = project();
    project.replace("src/a.ts", "+ 1", "+ 2").append("test/a.test.ts", "\ntest('b', () => f(2));");
    let mutants = [(2, 2, "killed"), (6, 6, "survived")];
    judge(&project, &mutants, "--base main --scope change").passes().scores(1, 1).warns(&[]);
    project.replace("test/a.test.ts", "'a', f", "'a', g");
    judge(&project, &mutants, "--base main --scope change")
        .passes()
        .warns(&["tests-not-rechecked"]);
}

#[test]
fn the_configuration_sets_the_scope_unless_a_flag_does() {
    let project = project();
    project.replace("src/a.ts", "+ 1", "+ 2");
    let mutants = [(2, 2, "killed"), (6, 6, "survived")];
    for mode in ["change", "lines", "files", "all"] {
        project.write("../mutjury.toml", format!("[scope]\nmode = '{mode}'"));
        let mode_with = |flag| {
            let arguments = format!("--config ../mutjury.toml --base main {flag}");
            judge(&project, &mutants, &arguments)["scope"]["mode"].clone()
        };
        assert_eq!([mode_with(""), mode_with("--scope auto")], [mode, "files"]);
    }
    project
        .write("mutjury.toml", "[scope]\nmode = 'skip'")
        .run("report")
        .is_usage_error("`change`");
}

#[test]
fn the_scope_needs_a_change_that_matches_the_working_tree() {
    let project = project();
    judge(&project, &[(2, 2, "killed")], "--scope change").is_indeterminate(&["no-base"]);
    project.append("src/a.ts", "\n\nf(1 + 1);\n");
    project.write("../change.diff", project.git(&["diff", "main"])).write("src/a.ts", FEE);
    judge(&project, &[(2, 2, "killed")], "--diff ../change.diff --scope change")
        .is_indeterminate(&["bad-input"]);
}
