//! Checks the files of which an engine was told to mutate only some lines. A changed line outside
//! those lines is a gap.

use super::{CheckInput, Findings};
use crate::diagnostics::{Reason, Warning};
use crate::ingest::Evidence;
use crate::model::{LineRange, LineSet};

pub fn check(input: &CheckInput) -> Findings {
    let mut findings = Findings::default();
    for report in &input.evidence.reports {
        let is_narrowed_export = report.is_narrowed_export();
        let (mut gaps, mut needed_whole, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let is_in_scope = |path: &&String| {
            input.scope.has_results_for(path)
                || input.scope.production.binary_search(&path.as_str()).is_ok()
        };
        for path in report.partly_mutated.keys().filter(is_in_scope) {
            let lines = input.selection.lines_in_scope(input.project, input.scope.mode, path);
            if is_narrowed_export && lines.is_none() {
                needed_whole.push(path.clone());
            } else if !input.allow_unmeasured && has_unmutated_change(input, path, lines) {
                gaps.push(path.clone());
            } else if !is_narrowed_export {
                others.push(path.clone());
            }
        }
        let label = &report.label;
        if !gaps.is_empty() {
            findings.problems.push(Reason::LinesNotMutated { input: label.clone(), paths: gaps });
        }
        if !needed_whole.is_empty() {
            let input = label.clone();
            findings.problems.push(Reason::NarrowedExport { input, paths: needed_whole });
        }
        if !others.is_empty() {
            findings.warnings.push(Warning::PartlyMutated { input: label.clone(), paths: others });
        }
    }
    findings
}

/// A line with only brackets or white space cannot have a mutant, and is not counted.
fn has_unmutated_change(input: &CheckInput, path: &str, in_scope: Option<LineSet>) -> bool {
    let Some(change) = input.selection.change_to(path) else { return false };
    for hunk in change.hunks_that_add() {
        for (text, line) in hunk.added.iter().zip(hunk.start..) {
            if text.contains(char::is_alphanumeric)
                && in_scope.as_ref().is_none_or(|lines| lines.touches(LineRange::single(line)))
                && !is_mutated(input.evidence, path, line)
            {
                return true;
            }
        }
    }
    false
}

/// Several reports may each cover a part of one file, so any of them counts.
fn is_mutated(evidence: &Evidence, path: &str, line: u32) -> bool {
    let listing = evidence.results_for(path).iter().flat_map(|file| evidence.reports_of(file));
    // A report does not list a file whose ranges had no mutant.
    let limited = evidence.reports_over(path).filter(|report| report.mutated_lines(path).is_some());
    let mut reports = listing.chain(limited);
    reports.any(|report| match report.mutated_lines(path) {
        Some(ranges) => ranges.iter().any(|range| range.contains(line)),
        None => true,
    })
}
