//! Which mutants are in scope, and how the result says why.

use crate::support::*;

#[track_caller]
fn assert_scope(project: &Project, options: &str, mode: &str, reason: &str) {
    let scope = &project.judge(options)["scope"];
    assert_eq!((&scope["mode"], &scope["reason"]), (&json!(mode), &json!(reason)));
}

#[test]
fn the_result_gives_the_scope_and_its_reason_for_each_kind_of_change() {
    let project = Project::package();
    project.write("README.md", "").write_report(REPORT, &[("src/a.ts", "K")]);
    assert_scope(&project, "--base main", "skip", "no production file changed");
    assert_scope(&project, "--base main --scope lines", "lines", "no production file changed");
    assert_scope(
        &project,
        "--scope files",
        "files",
        "no --base or --diff was given, and this is not a pull request's build",
    );
    assert_scope(&project, "--target a.ts", "files", "1 file named with --target");

    project.write("src/a.rb", "1 + 1").write("../broken.json", r#"{"mutjury_common": 1"#);
    assert_scope(&project, "--base main", "skip", "no production file changed");
    assert_scope(
        &project,
        "--base main ../broken.json",
        "files",
        "1 changed file in no known language",
    );

    project.append("src/a.ts", "f();").append("test/a.test.ts", "// touched");
    assert_scope(
        &project,
        "--base main ../broken.json --scope files",
        "files",
        "1 changed production file",
    );
    assert_scope(
        &project,
        "--base main --scope lines",
        "lines",
        "the changed lines of 1 production file",
    );
    assert_scope(&project, "--base main", "all", "a test changed: test/a.test.ts");
    assert_scope(&project, "--base main --scope all", "all", "the scope is set to all");
}

#[test]
fn a_non_production_file_that_is_listed_without_mutants_is_not_judged() {
    let project = Project::package();
    project
        .write("scripts/deploy.ts", typescript("d", 1))
        .write_report(REPORT, &[("scripts/deploy.ts", ".")]);
    project.judge("--base main").is_not_applicable("nothing-changed");
}

#[test]
fn a_common_report_of_changed_lines_lists_their_ranges() {
    let project = Project::package();
    project
        .replace("src/a.ts", "< 3;", "< 0;")
        .replace("src/a.ts", "< 4;", "< 0;")
        .replace("src/a.ts", "< 9;", "< 0;");
    project
        .replace("src/a.ts", "export const a6 = (x) => x < 6;\n", "")
        .write_report(REPORT, &[("src/a.ts", "KKKKKKKKK")]);
    assert_eq!(
        project.export("common", "--base main --scope lines")["files"][0]["lines"],
        json!([[3, 4], [8, 8]])
    );
}

#[test]
fn a_file_in_an_unknown_language_is_warned_of_only_if_it_has_no_mutants() {
    let project = Project::package();
    project.write("src/a.rb", "1 + 1").write_common_report(
        "../out.json",
        json!([{"path": "src/a.rb", "tally": {"killed": 1}, "mutants": []}]),
    );
    project.judge("../out.json --base main").passes().warns(&["unchecked-source"]);
    project
        .write("src/b.lua", "f()")
        .judge("../out.json --base main")
        .passes()
        .mentions("src/b.lua");
}

#[test]
fn only_a_diff_says_which_survivors_are_on_changed_lines() {
    let project = Project::package();
    project.replace("src/a.ts", "< 2;", "< 0;").write_report(REPORT, &[("src/a.ts", "SS")]);
    assert_eq!(project.judge("--base main").pluck("survivors", "changed"), json!([false, true]));
    assert_eq!(project.judge("--target a.ts").pluck("survivors", "changed"), json!([null, null]));
}
