//! Reports that only count some of their mutants, as logs do. Those cannot be matched with another input's, so any
//! that both hold would count twice.

use super::parse::ParsedReport;
use crate::diagnostics::Reason;
use crate::model::{CleanTestRun, Counts, FileResults, Mutant, paths};
use crate::project::Project;
use std::{cell::LazyCell, collections::HashSet};

/// Drops each log that lies with a full report and tells of nothing worse.
pub fn drop_own_logs(project: &Project, reports: &mut Vec<ParsedReport>) {
    drop_where(reports, |log, full| {
        let (ours, theirs) = (&log.input, &full.input);
        let folder = paths::parent(&ours.label);
        let mut places = project.plugins[ours.plugin]
            .about
            .places
            .iter()
            .map(|place| paths::join(folder, place));
        let lies_with = paths::display(folder) == theirs.label
            || places.any(|place| place == theirs.label)
            || ours.label.rsplit_once('.').is_some_and(|(stem, _)| stem == theirs.label);
        let (count, full_count) = (ours.counts.total(), theirs.counts.total());
        lies_with
            && !full.has_tally()
            && (count == full_count || (count < full_count && ours.unfinished.is_none()))
            && (ours.clean_test_run != CleanTestRun::Failed
                || theirs.clean_test_run == CleanTestRun::Failed)
            && ours.counts.survivors() <= theirs.counts.survivors()
            && survivors(log).is_subset(&survivors(full))
    });
}

/// Drops each log that tells another input's run again, wherever it lies.
pub fn drop_copies(reports: &mut Vec<ParsedReport>) {
    drop_where(reports, |log, other| {
        // Without a survivor or a file to go by, equal counts are as likely to be those of another shard or crate.
        let is_placed_alike =
            || !log.input.has_mutants_without_file && counts_by_file(log) == counts_by_file(other);
        log.input.counts == other.input.counts
            && survivors(log) == survivors(other)
            && (!survivors(log).is_empty() || is_placed_alike())
    });
}

pub fn overlaps(reports: &[ParsedReport]) -> Vec<Reason> {
    let overlap = |index: usize| {
        let report = &reports[index];
        let own = LazyCell::new(|| keys(report, |_| true));
        let other = rivals(reports, index).find(|other| {
            other.listed().any(|(key, _)| own.contains(&key))
                || may_repeat(report, other)
                || may_repeat(other, report)
        })?;
        Some(Reason::Overlap {
            input: report.input.label.clone(),
            other: other.input.label.clone(),
        })
    };
    (0..reports.len()).filter_map(overlap).collect()
}

fn drop_where(
    reports: &mut Vec<ParsedReport>,
    repeats: impl Fn(&ParsedReport, &ParsedReport) -> bool,
) {
    for index in (0..reports.len()).rev() {
        let Some(kept) = rivals(reports, index).find(|other| repeats(&reports[index], other))
        else {
            continue;
        };
        let (kept, dropped) = (kept.input.label.clone(), reports.remove(index));
        // An exit code that was given for the log is that of the run.
        for ParsedReport { input, .. } in
            reports.iter_mut().filter(|report| report.input.label == kept)
        {
            input.note_exits(dropped.input.exit);
        }
    }
}

/// The reports that one with a tally is compared with. Two with tallies are compared once.
fn rivals(reports: &[ParsedReport], index: usize) -> impl Iterator<Item = &ParsedReport> {
    let report = &reports[index];
    let all = if report.has_tally() { reports } else { &[] };
    let others =
        all.iter().enumerate().filter(move |&(at, other)| at < index || !other.has_tally());
    others.map(|(_, other)| other).filter(|other| other.input.plugin == report.input.plugin)
}

/// Whether the mutants that `report` only counts may be among the other's.
fn may_repeat(report: &ParsedReport, other: &ParsedReport) -> bool {
    let is_shared = |file: &FileResults| {
        other.files.iter().any(|theirs| file.path.is_some() && theirs.path == file.path)
    };
    let may_be_part = report.input.has_mutants_without_file
        && !other.has_tally()
        && other.input.counts.total() > 0
        && (report.input.root.is_none() || report.input.root == other.input.root)
        && (report.input.sweep.is_none() || other.input.sweep.is_none())
        && report.files.iter().all(|file| file.path.is_none() || is_shared(file));
    may_be_part || report.files.iter().any(|file| file.tally.total() > 0 && is_shared(file))
}

fn counts_by_file(report: &ParsedReport) -> HashSet<(&Option<String>, Counts)> {
    report
        .files
        .iter()
        .map(|file| (&file.path, file.counts()))
        .filter(|(_, counts)| counts.total() > 0)
        .collect()
}

fn survivors(report: &ParsedReport) -> HashSet<u64> {
    keys(report, |mutant| mutant.status.is_survivor())
}

fn keys(report: &ParsedReport, keep: impl Fn(&Mutant) -> bool) -> HashSet<u64> {
    report.listed().filter(|(_, mutant)| keep(mutant)).map(|(key, _)| key).collect()
}
