//! The progress bar, which appears after a second. Each run here is slow because it waits for its
//! report on standard input.

use crate::support::*;
use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::os::fd::FromRawFd;
use std::process::{Child, Stdio};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

/// What a program has written to a pseudo-terminal.
struct Screen(Receiver<u8>);

impl Screen {
    /// Returns the screen, and the device that a program writes to.
    fn open() -> (Self, File) {
        let (mut master, mut device) = (0, 0);
        // SAFETY: on success, both descriptors are open and nothing else owns them.
        let (master, device) = unsafe {
            assert_eq!(libc::openpty(&mut master, &mut device, null_mut(), null(), null()), 0);
            (File::from_raw_fd(master), File::from_raw_fd(device))
        };
        // A thread does the reading, so that `wait_for` can give up.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            for byte in BufReader::new(master).bytes().map_while(Result::ok) {
                _ = sender.send(byte);
            }
        });
        (Self(receiver), device)
    }

    /// Reads up to the end of the next `text`.
    #[track_caller]
    fn wait_for(&self, text: &str) {
        let deadline = Instant::now() + DEADLINE;
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let byte = self.0.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            match byte {
                Ok(byte) if Instant::now() < deadline => seen.push(byte),
                _ => panic!("{text:?} is not in {:?}", String::from_utf8_lossy(&seen)),
            }
        }
    }
}

fn start_report(project: &Project, stdout: impl Into<Stdio>, stderr: impl Into<Stdio>) -> Child {
    let mut command = project.mutjury();
    command.args(["report", "-"]).stdin(Stdio::piped()).stdout(stdout).stderr(stderr);
    command.spawn().unwrap()
}

#[test]
fn slow_work_shows_a_bar_on_a_terminal_and_nothing_in_a_log() {
    let project = Project::package().with_env(&[("TERM", "xterm")]);
    let report = project.write_report(REPORT, &[("src/a.ts", "K")]).read(REPORT);
    let (screen, device) = Screen::open();
    // The logged run starts first and ends last, so it waits at least as long as a bar needs.
    let mut logged = start_report(&project, Stdio::piped(), Stdio::piped());
    let mut on_terminal = start_report(&project, device.try_clone().unwrap(), device);

    screen.wait_for("looking for reports");
    on_terminal.stdin.take().unwrap().write_all(report.as_bytes()).unwrap();
    let erase_line = "\x1b[2K";
    screen.wait_for(erase_line);
    screen.wait_for("PASS");
    assert!(on_terminal.wait().unwrap().success());

    logged.stdin.take().unwrap().write_all(report.as_bytes()).unwrap();
    assert_eq!(Outcome::from(logged.wait_with_output().unwrap()).exits(0).stderr, "");
}
