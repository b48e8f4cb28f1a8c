//! Finds the files in scope whose results are about other source than the working tree has.

use super::{CheckInput, Findings};
use crate::diagnostics::{Activity, Reason, Warning};
use crate::files::WorkingTree;
use crate::model::{FileResults, limits::MAX_TEXT_BYTES, paths};
use crate::terminal::ProgressIndicator;
use rayon::prelude::*;
use std::cell::LazyCell;
use std::collections::BTreeSet;

/// A file that is not known to be as one report's engine saw it.
struct UnconfirmedFile<'a> {
    report: usize,
    path: &'a str,
    /// Whether the file is known to differ. Otherwise the report has no source to compare.
    is_stale: bool,
}

#[derive(Clone, Default)]
struct ReportFreshness {
    stale: BTreeSet<String>,
    unchecked: BTreeSet<String>,
}

pub fn check(input: &CheckInput) -> Findings {
    let CheckInput { selection, evidence, scope, .. } = input;
    let mut findings = Findings::default();
    for (report, freshness) in evidence.reports.iter().zip(freshness_by_report(input)) {
        let ReportFreshness { mut stale, unchecked } = freshness;
        // The manifest of a collected run has shown these files to be stale already.
        for path in evidence.runs.mismatches.iter().flat_map(|mismatch| mismatch.paths()) {
            stale.remove(path);
        }

        // An engine can list old results beside the current source. That source then matches,
        // although no mutant was tried on it.
        let (changed, unchanged): (Vec<_>, Vec<_>) = (report.carried_over.iter())
            .filter(|path| scope.has_results_for(path) && !stale.contains(*path))
            .cloned()
            .partition(|path| selection.change_to(path).is_some());

        let label = &report.label;
        if !stale.is_empty() {
            let paths = Vec::from_iter(stale);
            findings.problems.push(Reason::Stale { input: label.clone(), paths });
        }
        if !changed.is_empty() {
            findings.problems.push(Reason::CarriedOver { input: label.clone(), paths: changed });
        }
        if !unchanged.is_empty() {
            findings.warnings.push(Warning::CarriedOver { input: label.clone(), paths: unchanged });
        }
        if !unchecked.is_empty() {
            let paths = Vec::from_iter(unchecked);
            findings.warnings.push(Warning::UncheckedSource { input: label.clone(), paths });
        }
    }
    findings
}

fn freshness_by_report(input: &CheckInput) -> Vec<ReportFreshness> {
    let progress = ProgressIndicator::new(Activity::Checking, input.scope.files.len());
    let files = input.scope.files.par_iter();
    let unconfirmed: Vec<_> = files
        .flat_map_iter(|scoped| {
            let _item = progress.item();
            compare_source(input, scoped.file)
        })
        .collect();

    let mut by_report = vec![ReportFreshness::default(); input.evidence.reports.len()];
    for UnconfirmedFile { report, path, is_stale } in unconfirmed {
        if is_stale {
            by_report[report].stale.insert(path.into());
        } else {
            by_report[report].unchecked.insert(path.into());
        }
    }
    by_report
}

/// Compares a file in the working tree with what each of its reports saw.
fn compare_source<'a>(input: &CheckInput, file: &'a FileResults) -> Vec<UnconfirmedFile<'a>> {
    let Some(path) = &file.path else { return Vec::new() };
    let tree = &input.project.tree;
    let source = LazyCell::new(|| tree.read(path));
    let mut unconfirmed = Vec::new();
    for origin in &file.origins {
        // Without a diff, a report may be judged by itself, in a folder that lacks its sources.
        let has_sources = input.evidence.reports[origin.report].root.is_some();
        if !has_sources && input.selection.changed_files().is_none() {
            continue;
        }
        let is_stale = match origin.source.matches(|| source.as_ref()) {
            Some(true) => continue,
            Some(false) => true,
            None => !is_plausible(file, path, source.as_deref(), tree),
        };
        unconfirmed.push(UnconfirmedFile { report: origin.report, path, is_stale });
    }
    unconfirmed
}

/// All that can be checked when the report has no source: the file exists and has enough lines.
fn is_plausible(file: &FileResults, path: &str, source: Option<&str>, tree: &WorkingTree) -> bool {
    if paths::escapes_root(path) {
        return false;
    }
    let Some(source) = source else {
        return tree.root.join(path).metadata().is_ok_and(|file| file.len() <= MAX_TEXT_BYTES);
    };
    let last_line = file.mutants.iter().filter_map(|mutant| mutant.start.line).max();
    last_line.is_none_or(|last| last.get() as usize <= source.split(['\n', '\r']).count())
}
