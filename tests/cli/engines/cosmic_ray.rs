use super::is_missed_when_cut_off;
use crate::support::*;

const ROOMS: &str = "src/hotel/rooms.py";

fn hotel() -> Project {
    let project = Project::case("cosmic-ray/operators");
    project.rename("dump.jsonl", "cosmic-ray.jsonl").commit().git(&["branch", "--force", "main"]);
    project
}

#[test]
fn an_edit_near_a_mutant_or_a_new_function_makes_the_dump_stale() {
    hotel().replace(ROOMS, "nights > 6", "nights > 7").judge("--base main").doubts(&["stale"]);
    hotel().append(ROOMS, "\n\ndef tax(cents):\n    return cents * 2\n").judge("--base main").doubts(&["stale"]);
    hotel().append(ROOMS, "\n\ndef name(guest):\n    return guest.name\n").judge("--base main").scores(7, 16);
}

#[test]
fn a_file_without_jobs_is_a_gap_only_if_cosmic_ray_would_mutate_it() {
    let judge = |path, source| hotel().write(path, source).judge("--base main");
    judge("src/hotel/guest.py", "class Guest:\n    name: str | None\n").skips("nothing-changed");
    judge("src/hotel/guest.py", "def greet(guest):\n    print(guest.name)\n").skips("no-mutants");
    judge("src/hotel/generated.py", "SIZE = 1\n").skips("no-mutants");
    judge("src/hotel/limits.py", "NIGHTS = 30\n").doubts(&["gap"]).says("cosmic-ray has no mutants");
}

#[test]
fn a_run_that_kills_everything_may_have_had_failing_tests() {
    let project = hotel();
    project.replace("cosmic-ray.jsonl", "\"survived\"", "\"killed\"").judge("").passes().warns(&["baseline-skipped"]);
    project.judge("--engine-exit 1").doubts(&["engine-failed"]);
    project.replace("cosmic-ray.jsonl", "\"killed\"", "\"incompetent\"").judge("").doubts(&["mostly-broken"]);
}

#[test]
fn damaged_dumps_and_sessions_say_what_to_do() {
    let project = hotel();
    is_missed_when_cut_off(&project, "cosmic-ray.jsonl");
    project
        .append("cosmic-ray.jsonl", &project.read("cosmic-ray.jsonl"))
        .judge("")
        .doubts(&["bad-input"])
        .says("twice");
    project.write("session.sqlite", "SQLite format 3\0CREATE TABLE mutation_specs (operator_name VARCHAR)");
    project.judge("session.sqlite").doubts(&["bad-input"]).says("cosmic-ray dump");
}

#[test]
fn a_missing_report_is_asked_of_the_engine_that_the_project_has_set_up() {
    let project = Project::with(&[("pyproject.toml", ""), ("src/a.py", "")]);
    project.write("src/a.py", "def f(a):\n    return a + 1\n").judge("--base main").says("no mutmut report covers");
    project.write("cosmic-ray.toml", "").judge("--base main --scope files").says("no cosmic-ray report covers");
    // mutmut may be in use too, and it mutates strings.
    project.write("src/a.py", "def f(a):\n    return g(a, 'x')\n").judge("--base main --scope files").says("no mutmut");
}

#[test]
fn an_empty_dump_among_artifacts_is_a_lost_one() {
    let project = Project::package();
    project.report("artifacts/web.json", &[("src/a.ts", "K")]).write("artifacts/cosmic-ray.jsonl", "");
    project.judge("artifacts").doubts(&["bad-input"]).says("cosmic-ray.jsonl: it is empty");
}

#[test]
fn source_in_another_encoding_is_not_stale_for_that() {
    let project = Project::case("cosmic-ray/basic");
    let latin1 = Vec::from_iter(project.read("fare.py").split('é').map(Vec::from)).join(&0xe9);
    project.write("fare.py", latin1).judge("dump.jsonl").fails(&["below-threshold"]).scores(11, 27);
}
