//! Reads a console log, which may contain several runs in a row. The log's totals show whether the
//! runs ended, and how many mutants it counts without listing them.

use crate::console::{self, LABELS, LogLine, StatusCounts};
use crate::excerpt::ExcerptsByPath;
use crate::mutant::{self, RustMutant};
use mutjury_sdk::{Baseline, File, Result, Run, Status, emit, input};
use std::collections::BTreeSet;

/// Whether a file is a log in which a run starts or ends. The complete file is searched, because a
/// CI job can print a lot before it starts the engine.
pub fn is_report(file: &str) -> bool {
    let head = input::head(file);
    let head = head.trim_start();
    // A log can start with a bracket too, if its lines have timestamps.
    let is_json_array = head.starts_with('[') && file.ends_with(".json");
    if is_json_array || head.starts_with(['{', '<']) {
        return false;
    }
    let Ok(lines) = input::lines(file) else { return false };
    lines.map_while(Result::ok).any(|text| {
        console::parse_lines(&text)
            .any(|line| matches!(line, LogLine::Found(_) | LogLine::Summary { .. }))
    })
}

/// Reads a log and emits its mutants. Also returns whether any of them survived.
pub fn read(file: &str) -> Result<(Run, bool)> {
    let results = summarise(read_lines(file)?);
    let has_survivor = results.mutants.iter().any(|mutant| mutant.status.is_survivor())
        || results.tally.iter().any(|(status, count)| status.is_survivor() && *count > 0);
    mutant::emit_all(results.mutants, ExcerptsByPath::new());
    emit([File { tally: results.tally, ..File::without_path() }]);
    Ok((results.run, has_survivor))
}

pub fn read_lines(file: &str) -> Result<Vec<LogLine>> {
    let mut lines = Vec::new();
    for text in input::lines(file)? {
        lines.extend(console::parse_lines(&text?));
    }
    Ok(lines)
}

/// The combined results of all runs in a log.
pub struct LogResults {
    pub run: Run,
    /// The mutants that the log lists by name.
    pub mutants: Vec<RustMutant>,
    /// The numbers of further mutants, which the log only counts.
    pub tally: Vec<(Status, u32)>,
}

/// Combines the lines of a log, and checks them against its totals.
pub fn summarise(lines: impl IntoIterator<Item = LogLine>) -> LogResults {
    let mut run = Run::default();
    let mut mutants = Vec::new();
    let mut totals = LogTotals::default();
    // A run prints and counts a mutant twice if two crates compile its file.
    let mut printed_in_run = BTreeSet::new();
    let mut counted_twice = StatusCounts::default();
    for line in lines {
        match line {
            LogLine::Found(count) => {
                totals.start_run(count);
                printed_in_run.clear();
            }
            LogLine::Summary { total, counts } => totals.end_run(total, counts),
            LogLine::Mutant(mutant) => {
                if totals.current_plan.is_some() && !printed_in_run.insert(mutant.line_key()) {
                    counted_twice[mutant.status as usize] += 1;
                }
                mutants.push(*mutant);
            }
            LogLine::Baseline { passed } => {
                let any_failed = !passed || run.baseline == Baseline::Failed;
                run.baseline = if any_failed { Baseline::Failed } else { Baseline::Passed };
            }
        }
    }
    if totals.runs_started > 0 && run.baseline == Baseline::Unknown {
        run.baseline = Baseline::Skipped;
    }

    let mutants = mutant::without_duplicates(mutants);
    let mut tally = Vec::new();
    let mut with_result = mutants.len() as u32;
    for (_, status) in LABELS {
        let listed = mutants.iter().filter(|mutant| mutant.status == status).count() as u32;
        let unlisted = totals.counts[status as usize].saturating_sub(listed);
        tally.push((status, unlisted.saturating_sub(counted_twice[status as usize])));
        with_result = with_result.saturating_add(unlisted);
    }
    tally.push((Status::Pending, totals.planned.saturating_sub(with_result)));

    if with_result > totals.planned {
        let reason = "the log lists more mutants than it counts, so part of it is missing";
        run.unfinished = Some(reason.into());
    } else if totals.runs_ended < totals.runs_started {
        let reason = "a run in the log has no summary line that counts all of its mutants";
        run.unfinished = Some(reason.into());
    }
    LogResults { run, mutants, tally }
}

/// The sums of the lines that start and end the runs of a log.
#[derive(Default)]
struct LogTotals {
    planned: u32,
    counts: StatusCounts,
    runs_started: usize,
    runs_ended: usize,
    /// The number of mutants that the current run planned, until its summary is read.
    current_plan: Option<u32>,
}

impl LogTotals {
    fn start_run(&mut self, planned: u32) {
        self.planned = self.planned.saturating_add(planned);
        if planned > 0 {
            self.runs_started += 1;
            self.current_plan = Some(planned);
        } else {
            // A run without mutants prints no summary.
            self.current_plan = None;
        }
    }

    fn end_run(&mut self, total: u32, counts: StatusCounts) {
        match self.current_plan.take() {
            Some(planned) if planned == total => self.runs_ended += 1,
            Some(_) => {}
            // The Bazel runner prints a summary without a `Found` line before it.
            None => self.planned = self.planned.saturating_add(total),
        }
        for (sum, count) in self.counts.iter_mut().zip(counts) {
            *sum = sum.saturating_add(count);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "Found 3 mutants to test\nok Unmutated baseline\n";
    const MISSED: &str = "MISSED a.rs:9:2: delete ! in f\n";
    const END: &str = "3 mutants tested in 2s: 1 missed, 2 caught\n";

    fn results(parts: &[&str]) -> LogResults {
        let mut results = summarise(console::parse_lines(&parts.concat()));
        results.tally.retain(|(_, count)| *count > 0);
        results
    }

    #[test]
    fn a_repeated_survivor_counts_once_and_unlisted_mutants_are_tallied() {
        let log = results(&[START, MISSED, END, MISSED]);
        assert_eq!((log.run.unfinished, log.run.baseline), (None, Baseline::Passed));
        assert_eq!((log.mutants.len(), log.tally), (1, vec![(Status::Killed, 2)]));
    }

    #[test]
    fn a_run_without_a_summary_is_unfinished_even_if_a_later_run_ends() {
        let log = results(&[START, START, MISSED, END]);
        assert!(log.run.unfinished.is_some());
        assert_eq!(log.tally, [(Status::Killed, 2), (Status::Pending, 3)]);
    }

    #[test]
    fn a_failed_baseline_is_not_hidden_by_a_later_run() {
        let log = results(&["FAILED Unmutated baseline\n", START, MISSED, END]);
        assert_eq!(log.run.baseline, Baseline::Failed);
    }

    #[test]
    fn a_survivor_that_one_run_prints_and_counts_twice_is_one_mutant() {
        let log = results(&[START, MISSED, MISSED, "3 mutants tested: 2 missed, 1 caught\n"]);
        assert_eq!(log.run.unfinished, None);
        assert_eq!((log.mutants.len(), log.tally), (1, vec![(Status::Killed, 1)]));
    }
}
