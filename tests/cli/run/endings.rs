//! However a run ends, its processes and its copy are gone, and the user's repository is as it was.

use super::*;
use std::process::{Child, Command, Stdio};
use std::{thread, time::Duration};

const VANDAL: &str = "find . -name '*.ts' -exec sh -c 'echo broken >\"$1\"' _ {} ';'; git add --all; git tag mine";
/// Workers that hide in each way that an engine's do, and one that will not be asked to end.
const HANGS: &str = r#"
    work='echo $$ >>"$0"; exec sleep 300'
    (setsid sh -c "$work" "$NOTES/ids" &)
    (env -i PATH="$PATH" sh -c "$work" "$NOTES/ids" &)
    env -i PATH="$PATH" setsid sh -c "trap '' TERM; $work" "$NOTES/ids" &
    touch "$TMPDIR/litter"; mkdir locked; touch locked/x; chmod 500 locked
    sh -c "$work" "$NOTES/ids""#;

fn hanging(project: &Project) -> Child {
    project.write("../notes/ids", "").program("engine", &format!("{VANDAL}\n{HANGS}"));
    let mut command = project.mutjury();
    let run = command.args(["run", "--base", "main", "--format", "json"]).stdout(Stdio::piped()).spawn().unwrap();
    while workers(project) < 4 {
        thread::sleep(Duration::from_millis(20));
    }
    run
}

fn workers(project: &Project) -> usize {
    let mut system = sysinfo::System::new().unwrap();
    system.refresh_processes(sysinfo::ProcessesToUpdate::All, true);
    let is_alive =
        |id: &&str| system.process(id.parse().unwrap()).is_some_and(|it| it.status() != sysinfo::ProcessStatus::Zombie);
    project.read("../notes/ids").lines().filter(is_alive).count()
}

fn with_work_in_progress() -> Project {
    let project = scripted();
    project.git(&["worktree", "add", "../other"]);
    project.git(&["add", "src/a.ts"]);
    project.write("src/types.ts", "export type A = 1;");
    project
}

#[test]
fn a_pass_and_a_crash_leave_no_trace() {
    let project = with_work_in_progress();
    let before = project.state();
    for (ending, code) in [(REPORTS, 0), ("kill -KILL $$", 3)] {
        let server = r#"sleep 300 & echo $! >"$NOTES/ids""#;
        project.program("engine", &format!("{VANDAL}; {server}; {ending}")).run("run --base main").exits(code);
        assert!(project.state() == before && project.leftovers() == 0 && workers(&project) == 0);
    }
}

#[test]
fn a_signal_ends_every_process_and_is_indeterminate() {
    let project = with_work_in_progress();
    let before = project.state();
    for signal in ["INT", "TERM"] {
        let run = hanging(&project);
        Outcome::of(Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())])).exits(0);
        Outcome::from(run.wait_with_output().unwrap()).verdict().doubts(&["incomplete"]).says("interrupted");
        assert!(project.state() == before && project.leftovers() == 0 && workers(&project) == 0);
    }
}

#[test]
fn so_does_the_timeout() {
    let project = scripted();
    project.write("../notes/ids", "").program("tests", HANGS);
    project.try_out("--base main --timeout 3s").doubts(&["incomplete"]).says("--timeout");
    assert!(project.leftovers() == 0 && workers(&project) == 0);
}

#[test]
fn the_next_run_clears_what_a_sigkill_left_and_not_a_living_run() {
    let project = scripted();
    let mut run = hanging(&project);
    project.program("engine-2", REPORTS).replace("mutjury.toml", "'engine'", "'engine-2'");
    project.try_out("--base main").passes();
    assert_eq!((project.leftovers(), workers(&project)), (1, 4));
    run.kill().and_then(|()| run.wait()).unwrap();
    project.try_out("--base main").passes();
    assert_eq!((project.leftovers(), workers(&project)), (0, 0));
}
