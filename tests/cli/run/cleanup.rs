//! However a run ends, its processes and its copy are gone, and the user's repository is unchanged.

use super::*;
use std::process::{Child, Command, Stdio};
use sysinfo::{ProcessStatus, ProcessesToUpdate, System};

/// A script that overwrites the source, and changes git's index and refs.
const DAMAGE_TREE: &str =
    "find . -name '*.ts' -exec sh -c 'echo broken >\"$1\"' _ {} ';'; git add --all; git tag mine";

const WORKERS: usize = 4;

/// Returns a script that leaves files behind and then hangs. Its workers detach themselves in each
/// way that a real engine's do, and write their ids to `../notes/ids`. One of them first runs
/// `prelude`.
fn hanging_script(prelude: &str) -> String {
    format!(
        r#"work='echo $$ >>"$0"; exec sleep 300'
        (setsid sh -c "$work" "$NOTES/ids" &)
        (env -i PATH="$PATH" sh -c "$work" "$NOTES/ids" &)
        env -i PATH="$PATH" setsid sh -c "{prelude} $work" "$NOTES/ids" &
        touch "$TMPDIR/litter"; mkdir locked; touch locked/x; chmod 500 locked
        sh -c "$work" "$NOTES/ids""#
    )
}

/// Starts a run whose engine hangs, and returns once all its workers are alive.
fn start_hanging_run(project: &Project, prelude: &str) -> Child {
    let script = format!("{DAMAGE_TREE}\n{}", hanging_script(prelude));
    project.write("../notes/ids", "").install_script("engine", &script);
    let mut command = project.mutjury();
    command.args(["run", "--base", "main", "--format", "json"]).stdout(Stdio::piped());
    let run = command.spawn().unwrap();
    if !wait_until(|| living_workers(project) == WORKERS) {
        stop(run, "TERM");
        panic!("the engine's workers did not start");
    }
    run
}

/// Sends a signal to a run, and waits for it to end.
fn stop(mut run: Child, signal: &str) -> Outcome {
    Outcome::of(Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())])).exits(0);
    if !wait_until(|| run.try_wait().unwrap().is_some()) {
        run.kill().unwrap();
        panic!("SIG{signal} did not end the run");
    }
    run.wait_with_output().unwrap().into()
}

fn living_workers(project: &Project) -> usize {
    let mut system = System::new().unwrap();
    system.refresh_processes(ProcessesToUpdate::All, true);
    let ids = project.read("../notes/ids");
    let workers = ids.lines().filter_map(|id| system.process(id.parse().unwrap()));
    workers.filter(|worker| worker.status() != ProcessStatus::Zombie).count()
}

#[track_caller]
fn assert_cleaned_up(project: &Project) {
    assert_eq!(project.temporary_files(), 0, "temporary files");
    assert_eq!(living_workers(project), 0, "living workers");
}

/// A project with a linked worktree, a staged change and an untracked file.
fn with_work_in_progress() -> Project {
    let project = scripted_package();
    project.git(&["worktree", "add", "../other"]);
    project.git(&["add", "src/a.ts"]);
    project.write("src/types.ts", "export type A = 1;");
    project
}

#[test]
fn a_pass_and_a_crash_leave_no_trace() {
    let project = with_work_in_progress();
    let before = project.all_files();
    let start_server = r#"sleep 300 & echo $! >"$NOTES/ids""#;
    for (ending, code) in [(WRITE_REPORT, 0), ("kill -KILL $$", 3)] {
        project.install_script("engine", &format!("{DAMAGE_TREE}; {start_server}; {ending}"));
        project.run("run --base main").exits(code);
        assert!(project.all_files() == before, "the repository changed");
        assert_cleaned_up(&project);
    }
}

#[track_caller]
fn assert_signal_leaves_no_trace(signal: &str, prelude: &str) {
    let project = with_work_in_progress();
    let before = project.all_files();
    let run = start_hanging_run(&project, prelude);
    stop(run, signal).json_result().is_indeterminate(&["incomplete"]).mentions("interrupted");
    assert!(project.all_files() == before, "the repository changed");
    assert_cleaned_up(&project);
}

#[test]
fn sigint_ends_every_process_and_is_indeterminate() {
    assert_signal_leaves_no_trace("INT", "");
}

/// Such a worker costs a grace period of two seconds, so only this test has one.
#[test]
fn sigterm_ends_even_a_worker_that_ignores_it_and_is_indeterminate() {
    assert_signal_leaves_no_trace("TERM", "trap '' TERM;");
}

#[test]
fn the_timeout_ends_every_process_and_is_indeterminate() {
    let project = scripted_package();
    project.write("../notes/ids", "").install_script("tests", &hanging_script(""));
    project
        .run_engines("--base main --timeout 2s")
        .is_indeterminate(&["incomplete"])
        .mentions("--timeout");
    assert_cleaned_up(&project);
}

#[test]
fn the_next_run_cleans_up_after_a_killed_run_but_leaves_a_living_run_alone() {
    let project = scripted_package();
    let mut first_run = start_hanging_run(&project, "");
    project.install_script("engine-2", WRITE_REPORT).replace(
        "mutjury.toml",
        "'engine'",
        "'engine-2'",
    );
    project.run_engines("--base main").passes();
    assert_eq!((project.temporary_files(), living_workers(&project)), (1, WORKERS));

    first_run.kill().unwrap();
    first_run.wait().unwrap();
    project.run_engines("--base main").passes();
    assert_cleaned_up(&project);
}
