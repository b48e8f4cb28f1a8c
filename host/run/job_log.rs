//! The log of a job: all that its commands printed, and how that reaches the user.

use super::{cause, output};
use crate::ci::{self, Fold};
use crate::diagnostics::{JobName, LogPlace, Reason, RunProgress};
use crate::project::{self, Project};
use crate::terminal;
use std::cell::OnceCell;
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
    /// What the latest command printed, if that could explain a failure of the job.
    last_output: Option<LastOutput>,
}

pub struct LastOutput {
    text: String,
    /// The plugin's fix for a known problem that the output shows, once it has been asked for.
    advice: OnceCell<Option<String>>,
    /// The line that most likely gives the cause of a failure.
    cause: Option<String>,
}

impl JobLog {
    pub fn new(job: JobName, file: Option<PathBuf>) -> Self {
        Self { job, file, text: String::new(), last_output: None }
    }

    /// `exit` is `None` for a command that was stopped. `copy` is the root of the copy.
    pub fn add(&mut self, command: &[String], exit: Option<i32>, output: &str, copy: &str) {
        let entry =
            RunProgress::LogEntry { command: command.join(" "), exit, output: output.into() };
        self.text += &format!("{entry}\n\n");
        let cause = if exit.is_some() { cause::find(output, copy) } else { None };
        self.last_output = Some(LastOutput {
            text: output::without_middle(output, MAX_PRINTED_BYTES),
            advice: OnceCell::new(),
            cause,
        });
    }

    /// After this call, the commands so far do not explain any failure.
    pub fn take_last_output(&mut self) -> Option<LastOutput> {
        self.last_output.take()
    }

    pub fn set_last_output(&mut self, output: Option<LastOutput>) {
        self.last_output = output;
    }

    pub fn cause(&self) -> Option<&str> {
        self.last_output.as_ref()?.cause.as_deref()
    }

    /// Adds the cause, the plugin's advice and the place of this log to a problem of its job.
    /// Returns `None` if no command of the job had a part in the problem.
    pub fn explain(&self, project: &Project, problem: &Reason) -> Option<Reason> {
        let LastOutput { text, advice, cause } = self.last_output.as_ref()?;
        let diagnose = || {
            let plugin = project.plugin_named(&self.job.engine)?;
            project::diagnose(project, plugin, &self.job.root, text)
        };
        let mut problem = Box::new(problem.clone());
        if !problem.is_stop_by_user()
            && let Some(advice) = advice.get_or_init(diagnose).clone()
        {
            problem = Box::new(Reason::WithAdvice { problem, job: self.job.clone(), advice });
        }
        let log = match &self.file {
            _ if ci::is_ci() => LogPlace::CiOutput,
            Some(file) => LogPlace::File(file.display().to_string()),
            None => LogPlace::NotKept,
        };
        Some(Reason::WithLog { problem, cause: cause.clone(), log })
    }
}

/// Shows the last lines of each failed job's log. A CI job's files are gone afterwards, so there a
/// failed job's whole log is shown, and every job's if the system can fold it. Each log comes
/// with whether its job failed.
pub fn show(logs: &[(&JobLog, bool)]) {
    let is_ci = ci::is_ci();
    for (number, &(log, has_failed)) in logs.iter().enumerate() {
        let job = log.job.clone();
        let whole = || output::without_middle(log.text.trim_end(), MAX_PRINTED_BYTES / logs.len());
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
            && let Some(tail) = log.last_output.as_ref().map(|last| output::last_lines(&last.text))
            && !tail.is_empty()
        {
            terminal::eprint_message(&RunProgress::LastLines { job, tail });
        }
    }
}
