//! Cosmic Ray, on recorded dumps.

use super::{assert_truncation_is_noticed, killers};
use crate::support::*;

const ROOMS: &str = "src/hotel/rooms.py";

/// A recorded run on the package `hotel`, with its dump where mutjury looks by default.
fn hotel() -> Project {
    let project = Project::recorded_run("cosmic-ray/operators");
    project.rename("dump.jsonl", "cosmic-ray.jsonl").commit_to_main();
    project
}

#[test]
fn an_edit_near_a_mutant_or_a_new_function_makes_the_dump_stale() {
    hotel()
        .replace(ROOMS, "nights > 6", "nights > 7")
        .judge("--base main")
        .is_indeterminate(&["stale"]);
    hotel()
        .append(ROOMS, "\n\ndef tax(cents):\n    return cents * 2\n")
        .judge("--base main")
        .is_indeterminate(&["stale"]);
    hotel()
        .append(ROOMS, "\n\ndef name(guest):\n    return guest.name\n")
        .judge("--base main")
        .scores(7, 16);
}

#[test]
fn a_file_without_jobs_is_a_gap_only_if_cosmic_ray_would_mutate_it() {
    let judge = |path, source| hotel().write(path, source).judge("--base main");
    judge("src/hotel/guest.py", "class Guest:\n    name: str | None\n")
        .is_not_applicable("nothing-changed");
    judge("src/hotel/guest.py", "def greet(guest):\n    print(guest.name)\n")
        .is_not_applicable("no-mutants");
    judge("src/hotel/generated.py", "SIZE = 1\n").is_not_applicable("no-mutants");
    judge("src/hotel/limits.py", "NIGHTS = 30\n")
        .is_indeterminate(&["gap"])
        .mentions_all(&["cosmic-ray", "no mutants"]);
}

#[test]
fn a_run_that_kills_everything_may_have_had_failing_tests() {
    let project = hotel();
    project
        .replace("cosmic-ray.jsonl", "\"survived\"", "\"killed\"")
        .judge("")
        .passes()
        .warns(&["baseline-skipped"]);
    project.judge("--engine-exit 1").is_indeterminate(&["engine-failed"]);
    project
        .replace("cosmic-ray.jsonl", "\"killed\"", "\"incompetent\"")
        .judge("")
        .is_indeterminate(&["mostly-broken"]);
}

#[test]
fn damaged_dumps_and_sessions_say_what_to_do() {
    let project = hotel();
    assert_truncation_is_noticed(&project, "cosmic-ray.jsonl");
    project
        .append("cosmic-ray.jsonl", &project.read("cosmic-ray.jsonl"))
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("twice");
    project.write(
        "session.sqlite",
        "SQLite format 3\0CREATE TABLE mutation_specs (operator_name VARCHAR)",
    );
    project.judge("session.sqlite").is_indeterminate(&["bad-input"]).mentions("cosmic-ray dump");
}

#[test]
fn a_missing_report_is_asked_of_the_engine_that_the_project_has_set_up() {
    let project = Project::with_files(&[("pyproject.toml", ""), ("src/a.py", "")]);
    project
        .write("src/a.py", "def f(a):\n    return a + 1\n")
        .judge("--base main")
        .mentions("no mutmut report");
    project
        .write("cosmic-ray.toml", "")
        .judge("--base main --scope files")
        .mentions("no cosmic-ray report");
    // mutmut may be in use too, and it mutates strings.
    project
        .write("src/a.py", "def f(a):\n    return g(a, 'x')\n")
        .judge("--base main --scope files")
        .mentions("no mutmut");
}

#[test]
fn an_empty_dump_among_artifacts_is_bad_input() {
    let project = Project::package();
    project
        .write_report("artifacts/web.json", &[("src/a.ts", "K")])
        .write("artifacts/cosmic-ray.jsonl", "");
    project
        .judge("artifacts")
        .is_indeterminate(&["bad-input"])
        .mentions_all(&["cosmic-ray.jsonl", "empty"]);
}

#[test]
fn source_in_latin_1_is_not_stale() {
    let project = Project::recorded_run("cosmic-ray/basic");
    let latin1 = Vec::from_iter(project.read("fare.py").split('é').map(Vec::from)).join(&0xe9);
    project.write("fare.py", latin1).judge("dump.jsonl").fails(&["below-threshold"]).scores(11, 27);
}

/// Judges a dump with a kill on line 2, and a job with this result on line 3.
fn judge_result(result: Value, comment: &str, options: &str) -> JsonResult {
    let source = format!("def f(a):\n    a = a + 1\n    return a + 2{comment}\n");
    let project = Project::with_files(&[("cosmic-ray.toml", ""), ("src/a.py", &source)]);
    let job = |line: u32, result: Value| {
        let mutation = json!({
            "module_path": "src/a.py",
            "operator_name": "core/NumberReplacer",
            "start_pos": [line, 12],
            "end_pos": [line, 13],
        });
        format!("{}\n", json!([{"job_id": line.to_string(), "mutations": [mutation]}, result]))
    };
    let killed = json!({"worker_outcome": "normal", "test_outcome": "killed"});
    project.replace("src/a.py", "+ 1", "+ 9");
    project.write("cosmic-ray.jsonl", job(2, killed) + &job(3, result)).judge(options)
}

#[test]
fn only_the_users_own_filters_excuse_a_skipped_job() {
    let skipped = |output: Option<&str>| json!({"worker_outcome": "skipped", "output": output});
    judge_result(skipped(Some("Filtered operator")), "", "").passes();
    judge_result(skipped(None), "  # pragma: no mutate", "").passes();
    for output in [Some("Filtered git"), Some("Filtered line-filter"), None] {
        judge_result(skipped(output), "", "").is_indeterminate(&["incomplete"]).mentions("filter");
        judge_result(skipped(output), "", "--base main --scope lines").passes();
    }
}

#[test]
fn a_job_for_which_no_test_ran_is_pending() {
    let output = "\n=== no tests ran in 0.01s ===\n";
    for (result, cause) in [
        (json!({"worker_outcome": "no-test"}), "new session"),
        (
            json!({"worker_outcome": "normal", "test_outcome": "killed", "output": output}),
            "test-command",
        ),
    ] {
        judge_result(result, "", "").is_indeterminate(&["incomplete"]).mentions(cause);
    }
}

#[test]
fn a_file_is_excluded_only_if_every_configuration_excludes_it() {
    let excluding =
        |glob| format!("[cosmic-ray]\nmodule-path = 'src'\nexcluded-modules = ['{glob}']");
    let verdict = |configs: &[(&str, &str)]| {
        let project = Project::with_files(configs);
        project.write("src/a.py", "SIZE = 1 + 2\n").judge("--base main")["verdict"].clone()
    };
    let config = excluding("src/*.py");
    assert_eq!(verdict(&[("cosmic-ray.toml", &config)]), "not-applicable");
    assert_eq!(verdict(&[("cosmic-ray.toml", &excluding("src/*/**"))]), "indeterminate");
    let second = ("pyproject.toml", "[cosmic-ray]\nmodule-path = 'src'");
    assert_eq!(verdict(&[("cosmic-ray.toml", &config), second]), "indeterminate");
}

#[test]
fn the_dump_of_a_run_that_went_wrong_does_not_pass_in_silence() {
    let judge = |case: &str, options: &str| {
        Project::recorded_run(&format!("cosmic-ray/{case}")).judge(&format!("dump.jsonl {options}"))
    };
    for case in ["no-tests", "deselected"] {
        judge(case, "").is_indeterminate(&["incomplete"]).mentions("test-command");
    }
    // Only the exit code of `cosmic-ray baseline` shows these.
    for case in ["red-tests", "syntax-error", "short-timeout"] {
        judge(case, "").mentions("unmutated code");
        judge(case, "--engine-exit 1").is_indeterminate(&["engine-failed"]);
    }
    let interrupted = judge("interrupted", "").is_indeterminate(&["incomplete"]);
    assert_eq!(interrupted.mentions("1 of 2 ").survivors().len(), 1);
}

#[test]
fn the_distributors_results_name_the_killers_and_keep_untried_mutants_pending() {
    let project = Project::recorded_run("cosmic-ray/distributor");
    project.judge("results.jsonl").scores(1, 2).warns(&[]);
    let killer = json!(["tests/test_gate.py::test_open", "tests/test_gate.py"]);
    assert_eq!(killers(&project.export("common", "results.jsonl")), [killer]);

    let results = project.read("results.jsonl");
    let (all_but_last, _) = results.trim_end().rsplit_once('\n').unwrap();
    project.write("cut.jsonl", all_but_last).judge("cut.jsonl").is_indeterminate(&["incomplete"]);
    project.replace("gate.py", "True", "False").judge("results.jsonl").is_indeterminate(&["stale"]);
}
