//! The log of a job: all that its commands printed, and how that reaches the user.

use super::{cause, output};
use crate::ci::{self, Fold};
use crate::diagnostics::{JobName, LogPlace, Reason, RunProgress};
use crate::terminal;
use std::path::PathBuf;

/// The most bytes of logs that go into a CI job's output. Some systems cut off a job's output at
/// four times this size, and the verdict comes last.
const MAX_PRINTED_BYTES: usize = 1 << 20;

pub struct JobLog {
    job: JobName,
    /// The file in which the log is kept after the run, if there is a cache.
    pub file: Option<PathBuf>,
    /// Each command with its output.
    pub text: String,
    /// The output that may explain a failure, and the line that most likely gives its cause.
    suspect: Option<(String, Option<String>)>,
}

impl JobLog {
    pub fn new(job: JobName, file: Option<PathBuf>) -> Self {
        Self { job, file, text: String::new(), suspect: None }
    }

    /// `exit` is `None` for a command that was stopped. `copy` is the root of the copy.
    pub fn add(&mut self, command: &[String], exit: Option<i32>, output: &str, copy: &str) {
        let entry =
            RunProgress::LogEntry { command: command.join(" "), exit, output: output.into() };
        self.text += &format!("{entry}\n\n");
        let cause = if exit.is_some() { cause::find(output, copy) } else { None };
        self.suspect = Some((output::last_lines(output), cause));
    }

    /// Notes that the commands so far do not explain any later failure.
    pub fn clear_suspect(&mut self) {
        self.suspect = None;
    }

    pub fn cause(&self) -> Option<&str> {
        self.suspect.as_ref()?.1.as_deref()
    }

    /// Adds the cause and the place of this log to a problem of its job. Returns `None` if no
    /// command of the job had a part in the problem.
    pub fn explain(&self, problem: &Reason) -> Option<Reason> {
        let (_, cause) = self.suspect.clone()?;
        let log = match &self.file {
            _ if ci::is_ci() => LogPlace::CiOutput,
            Some(file) => LogPlace::File(file.display().to_string()),
            None => LogPlace::NotKept,
        };
        Some(Reason::WithLog { problem: Box::new(problem.clone()), cause, log })
    }
}

/// Shows the last lines of each failed job's log. A CI job's files are gone afterwards, so there a
/// failed job's whole log is shown, and every job's if the system can fold it.
pub fn show(logs: &[(&JobLog, bool)]) {
    let is_ci = ci::is_ci();
    for (number, &(log, has_failed)) in logs.iter().enumerate() {
        let job = log.job.clone();
        let whole = || output::shortened(log.text.trim_end(), MAX_PRINTED_BYTES / logs.len());
        let title = RunProgress::LogTitle { job: job.clone() }.to_string();
        if log.text.is_empty() {
            continue;
        } else if let Some(Fold { start, end }) = ci::fold(&title, number) {
            terminal::eprint(&start);
            terminal::eprint_message(&RunProgress::Log { text: whole() });
            terminal::eprint(&end);
        } else if has_failed && is_ci {
            terminal::eprint_message(&title);
            terminal::eprint_message(&RunProgress::Log { text: whole() });
        } else if has_failed
            && let Some((tail, _)) = &log.suspect
            && !tail.is_empty()
        {
            terminal::eprint_message(&RunProgress::LastLines { job, tail: tail.clone() });
        }
    }
}
