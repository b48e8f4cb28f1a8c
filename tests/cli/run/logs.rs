//! How the output of a command that failed reaches the user.

use super::*;

const CAUSE: &str = "TypeError: no such plugin";

fn broken_engine() -> Project {
    let project = scripted_package();
    let script = format!("echo starting; echo '{CAUSE}'; echo ::error::x; seq 100; exit 1");
    project.install_script("engine", &script);
    project
}

fn message(result: &JsonResult) -> &str {
    result["reasons"][0]["message"].as_str().unwrap()
}

#[test]
fn a_problem_leads_with_the_cause_and_names_a_log_that_has_everything() {
    let project = broken_engine();
    let fail = format!("echo '{CAUSE}'; seq 100; exit 1");
    for (program, script, code) in [
        ("engine", fail.clone(), "engine-failed"),
        ("engine", format!("{WRITE_REPORT}; {fail}"), "engine-failed"),
        ("tests", fail, "tests-red"),
    ] {
        project.install_script(program, &script);
        let result = project.run_engines("--base main").is_indeterminate(&[code]);
        assert!(message(&result).starts_with(&format!("\"{CAUSE}\"")));
        let log = project.read(message(&result).rsplit_once("The log is ").unwrap().1);
        assert!(log.starts_with("$ tests\n") && log.contains(&format!("{CAUSE}\n1\n2\n")));
    }
}

#[test]
fn a_job_of_a_matrix_names_its_log_too() {
    let project = broken_engine();
    let printed = project.run("run --base main --collect ../out").exits(3).stderr;
    assert!(project.read(printed.rsplit_once("The log is ").unwrap().1.trim()).contains(CAUSE));
}

#[test]
fn the_cause_shows_no_secret_and_no_path_of_the_copy() {
    let project = scripted_package().with_env(&[("NPM_TOKEN", "0123456789")]);
    project.install_script("tests", r#"echo "Error: $NPM_TOKEN in $PWD/src/a.ts"; false"#);
    project.run_engines("--base main").mentions("\"Error: *** in src/a.ts\"");
}

#[test]
fn in_ci_the_whole_log_goes_to_the_output_and_is_folded_where_that_is_possible() {
    let project = broken_engine();
    for (variable, start, end) in [
        ("GITHUB_ACTIONS", "\n::group::the log of stryker\n", "\n::endgroup::\n"),
        ("GITLAB_CI", ":mutjury_0[collapsed=true]\r\x1b[0Kthe log of", "\n\x1b[0Ksection_end:"),
        ("BUILD_BUILDURI", "\n##[group]the log of", "\n##[endgroup]\n"),
        ("BUILDKITE", "\n--- the log of", "\n+++ "),
        ("CI", "\nthe log of stryker\n", "(exited with 1)"),
    ] {
        let outcome = project.with_env(&[(variable, "true")]).run("run --base main --format json");
        let (_, rest) = outcome.stderr.split_once(start).expect(variable);
        let (log, _) = rest.split_once(end).expect(variable);
        assert!(log.contains("| starting\n") && log.contains("| 100\n") && !log.contains("\n::"));
        let result = outcome.json_result().mentions_all(&[CAUSE, "output of the CI job"]);
        assert!(!message(&result).contains(".log"));
    }
}

#[test]
fn the_log_of_a_job_that_went_well_is_shown_only_folded_and_only_in_part_if_it_is_huge() {
    let project = scripted_package();
    project.install_script("engine", &format!("seq 400000; {WRITE_REPORT}"));
    let printed = |variable| project.with_env(&[(variable, "true")]).run("run --base main").stderr;
    assert!(!printed("CI").contains("| 1\n"));
    let folded = printed("GITHUB_ACTIONS");
    assert!(folded.contains("| 1\n") && folded.contains("| 400000\n") && folded.len() < 2 << 20);
}
