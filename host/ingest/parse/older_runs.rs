//! Keeps only the newest of the runs that an engine left under dated names. If the runs were merged,
//! a mutant that an old run killed would hide a new survivor.

use crate::diagnostics::{InputError, Warning};
use crate::ingest::dates::{Date, DatedPath};
use crate::ingest::discover::found_reports::FoundReport;
use crate::ingest::step_findings::{StepFindings, UnreadableInput};
use crate::model::paths;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

/// A report, with its root if it could be read and its source is here.
pub struct RootedReport<'a> {
    pub found: &'a FoundReport,
    pub root: Option<&'a str>,
}

struct DatedReport<'a> {
    label: &'a str,
    path: DatedPath<'a>,
    root: Option<&'a str>,
}

/// Returns the labels of the reports that a newer one replaces. `empty_folders` are the labels of
/// the searched folders that have no report.
pub fn find(
    reports: &[RootedReport],
    empty_folders: &BTreeSet<String>,
) -> (HashSet<String>, StepFindings) {
    let mut by_place: HashMap<(usize, &str), Vec<DatedReport>> = HashMap::new();
    for &RootedReport { found, root } in reports {
        if let Some(path) = DatedPath::new(&found.label) {
            let report = DatedReport { label: &found.label, path, root };
            by_place.entry((found.plugin, path.before)).or_default().push(report);
        }
    }

    let mut older = HashSet::new();
    let mut replacements = BTreeSet::new();
    for runs in by_place.values_mut() {
        runs.sort_by_key(|report| Reverse(report.path.date));
        for report in runs.iter() {
            let mut later = runs.iter().take_while(|other| other.path.date > report.path.date);
            if let Some(newest) = later.find(|other| other.replaces(report)) {
                log::debug!("{} is dropped, because {} is newer", report.label, newest.label);
                older.insert(report.label.to_owned());
                replacements.insert(newest.label);
            }
        }
    }

    let mut findings = StepFindings::default();
    findings
        .warnings
        .extend(replacements.into_iter().map(|label| Warning::OlderRuns { input: label.into() }));
    let dated: Vec<_> = by_place.values().flatten().collect();
    for input in
        undated_among_dated(reports, &dated).chain(newest_without_report(empty_folders, &dated))
    {
        findings.add_unreadable(input);
    }
    (older, findings)
}

impl DatedReport<'_> {
    /// Whether this report is about the same project as an earlier one, and is not just another
    /// part of the same run. The parts of one run have different names and are from one day.
    fn replaces(&self, earlier: &Self) -> bool {
        let is_same_project =
            self.root == earlier.root || self.root.is_none() || earlier.root.is_none();
        let is_other_run = self.path.date.day != earlier.path.date.day
            || without_extension(self.path.after) == without_extension(earlier.path.after);
        is_same_project && is_other_run
    }
}

fn without_extension(path: &str) -> &str {
    path.strip_suffix(paths::extension(path)).unwrap_or(path)
}

/// A report that is next to dated folders with the same report in them may be older or newer.
fn undated_among_dated(
    reports: &[RootedReport],
    dated: &[&DatedReport],
) -> impl Iterator<Item = UnreadableInput> {
    let mut without_date = HashSet::new();
    for DatedPath { before, after, .. } in dated.iter().map(|report| report.path) {
        without_date.extend(after.strip_prefix('/').map(|rest| format!("{before}{rest}")));
    }
    let labels = reports.iter().map(|report| &report.found.label);
    labels
        .filter(move |label| without_date.contains(*label))
        .map(|label| UnreadableInput::new(label.clone(), InputError::Undated))
}

/// A run that failed leaves its dated folder without a report. An older run must not stand in for it.
fn newest_without_report(
    empty_folders: &BTreeSet<String>,
    dated: &[&DatedReport],
) -> impl Iterator<Item = UnreadableInput> {
    let mut newest: HashMap<String, Date> = HashMap::new();
    for DatedPath { before, date, .. } in dated.iter().map(|report| report.path) {
        let known = newest.entry(before.into()).or_insert(date);
        *known = date.max(*known);
    }
    let is_newest = move |label: &&String| {
        DatedPath::new(label).is_some_and(|folder| {
            folder.after.is_empty()
                && newest.get(folder.before).is_some_and(|date| folder.date > *date)
        })
    };
    let folders = empty_folders.iter().filter(is_newest);
    folders.map(|label| UnreadableInput::new(label.clone(), InputError::NewestRunEmpty))
}
