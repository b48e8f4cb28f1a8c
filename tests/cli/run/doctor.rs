//! `mutjury doctor`, with a script in place of Stryker.

use super::narrowing::{STRYKER, answer, lines_tried, package_with};
use super::*;

/// Runs `mutjury doctor`, and returns its findings of one kind: `ok`, `note` or `problem`.
#[track_caller]
fn findings(project: &Project, arguments: &str, code: i32, kind: &str) -> String {
    let printed = project.run(&format!("doctor {arguments}")).exits(code).stdout;
    let lines = printed.lines().filter_map(|line| line.strip_prefix(kind));
    Vec::from_iter(lines.map(str::trim)).join("\n")
}

/// A package in which every source file has mutants.
fn working_package(config: &str) -> Project {
    let project = package_with(config);
    project.git(&["rm", "src/b.ts"]);
    project
}

#[test]
fn a_working_project_is_ready_and_only_a_sample_is_tried() {
    let project = working_package("");
    answer(&project, "SSKSSKSSSS");
    let before = project.all_files();
    let printed = project.run("doctor").exits(0).stdout;
    let base = &project.commit_id("main")[..10];
    insta::assert_snapshot!(printed.replace(base, "BASE"));
    assert_eq!(lines_tried(&project), [3, 6, 8]);
    assert!(project.all_files() == before && project.temporary_files() == 0);
}

#[test]
fn a_record_on_the_remote_is_found_and_a_remote_out_of_reach_is_only_a_note() {
    let project = working_package("");
    project.commit_to_main().run_engines("--scope all --record").passes();
    let clone = project.clone_with(&[]);
    assert_eq!(findings(&clone, "", 0, "note"), "");

    let clone = project.clone_with(&[]);
    clone.git(&["remote", "set-url", "origin", "../gone"]);
    assert!(findings(&clone, "", 0, "note").contains("old survivors"));
}

#[test]
fn a_base_that_check_cannot_find_is_a_problem() {
    let project = working_package("");
    assert!(findings(&project, "--base nowhere", 3, "problem").starts_with("no-base"));
    project.check("--base nowhere").is_indeterminate(&["no-base"]);

    project.remove(".git").git(&["init"]);
    assert!(findings(&project, "", 3, "problem").contains("no commit yet"));
}

#[test]
fn an_engine_that_fails_is_the_same_problem_as_for_check() {
    let red = "echo 'There were failed tests in the initial test run.'; exit 1";
    let only_lists = STRYKER.replace("else\n", &format!("else\n{red}\n"));
    for (script, code) in [("echo broken; exit 7", "engine-failed"), (&only_lists, "tests-red")] {
        let project = working_package("");
        project.install_script("stryker", script).check("").is_indeterminate(&[code]);
        let problems = findings(&project, "", 3, "problem");
        assert!(problems.starts_with(code) && problems.lines().count() == 1, "{problems}");
    }
}

#[test]
fn an_engine_that_is_not_installed_gets_its_install_command() {
    let project = working_package("");
    project.remove("../bin/stryker").install_script("node", "echo v20.1.0");
    let command = "`npm install --save-dev @stryker-mutator/core@9`";
    assert!(findings(&project, "", 3, "problem").contains(command));
}

#[test]
fn source_without_an_engine_is_a_problem_unless_it_is_excluded() {
    let project = working_package("");
    project.write("lib/a.py", "def f(x):\n    return x > 1\n");
    assert!(findings(&project, "", 3, "problem").contains("lib/a.py"));
    findings(&project, "--engine stryker", 0, "ok");
    project.write("mutjury.toml", "[scope]\nexclude = ['lib/**']");
    findings(&project, "", 0, "ok");
}

#[test]
fn a_sample_without_a_kill_is_a_note() {
    let project = working_package("");
    assert!(findings(answer(&project, "NNNNNSSSSS"), "", 0, "note").contains("killed none"));
}

#[test]
fn an_engine_that_cannot_list_its_mutants_tries_one_file() {
    let project = scripted_package();
    project.write("src/a.ts", typescript("a", 4));
    project.write_report("../notes/report.json", &[("src/a.ts", "KKKK")]);
    assert!(findings(&project, "", 0, "note").contains("cannot list its mutants"));
    assert_eq!(project.take_calls(), ["tests|", "engine|src/a.ts"]);
}

#[test]
fn the_last_run_stays_for_retry() {
    let project = working_package("");
    answer(&project, "KKKSKKKKKK").check("").scores(3, 4);
    findings(answer(&project, "KKKKKKKKKK"), "", 0, "ok");
    project.retry("").passes().scores(4, 4);
    assert_eq!(lines_tried(&project), [4]);
}

#[test]
fn the_time_limit_ends_the_check() {
    let project = working_package("");
    project.install_script("stryker", "sleep 600");
    assert!(findings(&project, "--timeout 1s", 3, "problem").starts_with("incomplete"));
}
