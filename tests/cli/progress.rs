//! The progress bar. Each run here is slow because its report has not come yet.

use crate::support::*;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::process::Stdio;
use std::ptr::{null, null_mut};

/// The screen, and the end that a program writes to.
fn terminal() -> (File, File) {
    let (mut screen, mut device) = (0, 0);
    // SAFETY: on success, both descriptors are open and nobody else's.
    unsafe {
        assert_eq!(libc::openpty(&mut screen, &mut device, null_mut(), null(), null()), 0);
        (File::from_raw_fd(screen), File::from_raw_fd(device))
    }
}

/// Reads on to the end of these words.
fn wait_for(screen: &mut File, words: &str) {
    let mut seen = Vec::new();
    while !seen.ends_with(words.as_bytes()) {
        seen.push(0);
        screen.read_exact(seen.last_chunk_mut::<1>().unwrap()).unwrap();
    }
}

#[test]
fn slow_work_shows_on_a_terminal_and_is_wiped_before_the_verdict() {
    let project = Project::package().env(&[("TERM", "xterm")]);
    let report = project.report(REPORT, &[("src/a.ts", "K")]).read(REPORT);
    let (mut screen, device) = terminal();
    let mut command = project.mutjury();
    command.args(["report", "-"]).stdin(Stdio::piped()).stdout(device.try_clone().unwrap()).stderr(device);
    let mut child = command.spawn().unwrap();
    drop(command);

    wait_for(&mut screen, "looking for reports");
    child.stdin.take().unwrap().write_all(report.as_bytes()).unwrap();
    wait_for(&mut screen, "\x1b[2K");
    wait_for(&mut screen, "PASS");
    assert!(child.wait().unwrap().success());
}

#[test]
fn slow_work_leaves_nothing_in_a_log() {
    let project = Project::package().env(&[("TERM", "xterm")]);
    let outcome =
        project.report(REPORT, &[("src/a.ts", "K")]).run_after("", &format!("report <(sleep 2; cat {REPORT})"));
    assert_eq!(outcome.exits(0).stderr, "");
}
