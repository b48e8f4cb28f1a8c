//! Tells the user how far a running command has come: on one line of a terminal, and now and then
//! in a log.

use super::output;
use crate::diagnostics::{Activity, JobName, RunProgress};
use crate::plugin::{EngineProgress, Narrower};
use crate::terminal::{self, ProgressIndicator};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

/// How often mutjury says that a command is still running. CI systems end a job that has been
/// silent for ten minutes, and people start to wonder much sooner.
const LOG_INTERVAL: Duration = Duration::from_secs(30);
/// The most output that is read at a time.
const MAX_NEW_BYTES: u64 = 1 << 20;

/// Watches one command.
pub struct CommandProgress<'a> {
    started: Instant,
    last_logged: Instant,
    counter: Option<MutantCounter<'a>>,
}

/// Counts the results in an engine's output.
struct MutantCounter<'a> {
    job: &'a JobName,
    narrower: Narrower<'a>,
    /// The number of chosen mutants, for an engine that does not say how many it will try.
    chosen: Option<u32>,
    bytes_read: u64,
    count: EngineProgress,
    /// When results first appeared, and how many. The time before that went into the build and the
    /// unmutated tests, so it says nothing about the time for a mutant.
    first_results: Option<(Instant, u32)>,
    indicator: ProgressIndicator,
}

impl<'a> CommandProgress<'a> {
    pub fn new() -> Self {
        Self { started: Instant::now(), last_logged: Instant::now(), counter: None }
    }

    /// For a command that tries mutants.
    pub fn of_mutants(
        job: &'a JobName,
        narrower: Option<Narrower<'a>>,
        chosen: Option<u32>,
    ) -> Self {
        let counter = narrower.map(|narrower| MutantCounter {
            job,
            narrower,
            chosen,
            bytes_read: 0,
            count: EngineProgress::default(),
            first_results: None,
            indicator: ProgressIndicator::new(Activity::Mutating, 0),
        });
        Self { counter, ..Self::new() }
    }

    /// Looks at the command's output, which is in the file `log`.
    pub fn update(&mut self, log: &Path) {
        let mut is_due = self.last_logged.elapsed() >= LOG_INTERVAL;
        let mut line = None;
        if let Some(counter) = &mut self.counter {
            let had_results = counter.first_results.is_some();
            // Progress decides nothing, so output that cannot be read is skipped.
            _ = counter.read_new_output(log);
            line = counter.line();
            if counter.indicator.is_shown() {
                if let Some(line) = &line {
                    counter.indicator.set_message(line);
                }
                return;
            }
            is_due |= line.is_some() && !had_results;
        }
        if is_due {
            terminal::eprint_message(&line.unwrap_or_else(|| self.heartbeat(log)));
            self.last_logged = Instant::now();
        }
    }

    fn heartbeat(&self, log: &Path) -> RunProgress {
        let tail = output::read_tail(log).unwrap_or_default();
        let last_line = tail.lines().last().unwrap_or_default().trim().into();
        RunProgress::Waiting { seconds: self.started.elapsed().as_secs(), last_line }
    }
}

impl MutantCounter<'_> {
    fn read_new_output(&mut self, log: &Path) -> io::Result<()> {
        let mut file = File::open(log)?;
        file.seek(SeekFrom::Start(self.bytes_read))?;
        let mut bytes = Vec::new();
        file.take(MAX_NEW_BYTES).read_to_end(&mut bytes)?;
        // An unfinished line is left for the next time, unless it is too long to be progress.
        match bytes.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
            Some(last_break) => bytes.truncate(last_break + 1),
            None if bytes.len() as u64 == MAX_NEW_BYTES => {}
            None => return Ok(()),
        }
        self.bytes_read += bytes.len() as u64;

        let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string();
        let lines: Vec<_> = text.split(['\n', '\r']).map(String::from).collect();
        self.count = self.narrower.read_progress(self.count, &lines);
        if self.count.done > 0 {
            self.first_results.get_or_insert((Instant::now(), self.count.done));
        }
        Ok(())
    }

    /// `None` until the first mutant has a result.
    fn line(&self) -> Option<RunProgress> {
        let (since, done_then) = self.first_results?;
        let (done, total) = (self.count.done, self.count.total.or(self.chosen));
        let total = total.map(|total| total.max(done));
        let seconds_left = total.filter(|total| *total > done).and_then(|total| {
            let each = since.elapsed().checked_div(done.saturating_sub(done_then))?;
            Some(each.saturating_mul(total - done).as_secs())
        });
        Some(RunProgress::Tried { job: self.job.clone(), done, total, seconds_left })
    }
}
