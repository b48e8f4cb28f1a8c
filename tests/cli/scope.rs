//! Which mutants are in scope, and how the result says why.

use crate::support::*;

#[track_caller]
fn assert_scope(project: &Project, options: &str, mode: &str, reason: &str) {
    let scope = &project.judge(options)["scope"];
    assert_eq!((&scope["mode"], &scope["reason"]), (&json!(mode), &json!(reason)));
}

#[test]
fn the_result_says_what_was_judged() {
    let project = Project::package();
    project.write("README.md", "").report(REPORT, &[("src/a.ts", "K")]);
    assert_scope(&project, "--base main", "skip", "no production file changed");
    assert_scope(&project, "--base main --scope lines", "lines", "no production file changed");
    assert_scope(&project, "--scope files", "files", "no diff was asked for, and this is no pull-request build");
    assert_scope(&project, "--target a.ts", "files", "1 named file");

    project.write("src/a.rb", "1 + 1").write("../broken.json", r#"{"mutjury_common": 1"#);
    assert_scope(&project, "--base main", "skip", "no production file changed");
    assert_scope(&project, "--base main ../broken.json", "files", "1 changed file in no known language");

    project.append("src/a.ts", "f();").append("test/a.test.ts", "// touched");
    assert_scope(&project, "--base main ../broken.json --scope files", "files", "1 changed production file");
    assert_scope(&project, "--base main --scope lines", "lines", "the changed lines of 1 production file");
    assert_scope(&project, "--base main", "all", "a test changed: test/a.test.ts");
    assert_scope(&project, "--base main --scope all", "all", "--scope all was given");
}

#[test]
fn a_file_that_is_only_listed_is_nothing_to_judge() {
    let project = Project::package();
    project.write("scripts/deploy.ts", code("d", 1)).report(REPORT, &[("scripts/deploy.ts", ".")]);
    project.judge("--base main").skips("nothing-changed");
}

#[test]
fn an_export_of_changed_lines_names_just_those() {
    let project = Project::package();
    project.replace("src/a.ts", "< 3;", "< 0;").replace("src/a.ts", "< 4;", "< 0;").replace("src/a.ts", "< 9;", "< 0;");
    project.replace("src/a.ts", "export const a6 = (x) => x < 6;\n", "").report(REPORT, &[("src/a.ts", "KKKKKKKKK")]);
    assert_eq!(project.export("common", "--base main --scope lines")["files"][0]["lines"], json!([[3, 4], [8, 8]]));
}

#[test]
fn a_file_that_is_judged_after_all_is_not_warned_of() {
    let project = Project::package();
    project
        .write("src/a.rb", "1 + 1")
        .common("../out.json", json!([{"path": "src/a.rb", "tally": {"killed": 1}, "mutants": []}]));
    project.judge("../out.json --base main").passes().warns(&["unchecked-source"]);
    project.write("src/b.lua", "f()").judge("../out.json --base main").passes().says("src/b.lua");
}

#[test]
fn only_a_diff_says_which_survivors_are_on_changed_lines() {
    let project = Project::package();
    project.replace("src/a.ts", "< 2;", "< 0;").report(REPORT, &[("src/a.ts", "SS")]);
    assert_eq!(project.judge("--base main").column("survivors", "changed"), json!([false, true]));
    assert_eq!(project.judge("--target a.ts").column("survivors", "changed"), json!([null, null]));
}
