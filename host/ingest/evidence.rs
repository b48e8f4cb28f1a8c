//! What the ingest stage returns.

use super::CollectedRuns;
use super::ReportSummary;
use super::report_index::ReportIndex;
use crate::diagnostics::{Error, Reason, SAMPLED, Warning};
use crate::model::{FileResults, LineRange, Strings};
use crate::schema::Sweep;
use std::collections::BTreeMap;

/// The mutants of all reports, merged and with paths from the repository root, together with
/// everything that is wrong with the reports.
#[derive(Default)]
pub struct Evidence {
    /// Sorted by label, so that the order in which the reports were given changes nothing.
    pub reports: Vec<ReportSummary>,
    /// One entry for each path and engine, sorted by path and then by engine.
    pub files: Vec<FileResults>,
    /// The text of all mutants.
    pub strings: Strings,
    pub sweeps: Vec<Sweep>,
    pub runs: CollectedRuns,
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
    /// Whether some input is missing, damaged or unrecognised, or made its plugin fail.
    pub has_unreadable_input: bool,
    /// Whether a language-agnostic report has a problem. Such a report could be about any file, so
    /// no changed file can then be assumed to be unaffected.
    pub has_language_agnostic_problem: bool,
    /// The problems for the `reports` of an `[[engine]]` that do not exist, by the entry's index.
    /// They count only if that engine has files in scope.
    pub missing_configured_reports: BTreeMap<usize, Vec<Reason>>,
    /// An error that counts only if there turns out to be something to judge.
    pub usage_error: Option<Error>,
    pub report_index: ReportIndex,
}

impl Evidence {
    /// Each engine's results for a file.
    pub fn results_for(&self, path: &str) -> &[FileResults] {
        let start = self.files.partition_point(|file| file.path.as_deref() < Some(path));
        let rest = &self.files[start..];
        let count = rest.iter().take_while(|file| file.path.as_deref() == Some(path)).count();
        &rest[..count]
    }

    /// The reports that these results come from.
    pub fn reports_of(&self, file: &FileResults) -> impl Iterator<Item = &ReportSummary> {
        file.origins.iter().map(|origin| &self.reports[origin.report])
    }

    /// The reports that could list a file, because it is in their language and below their root.
    pub fn reports_over(&self, path: &str) -> impl Iterator<Item = &ReportSummary> {
        let reports = self.report_index.above(path).map(|index| &self.reports[index]);
        reports.filter(move |report| report.covers_language_of(path))
    }

    /// Like [`Self::reports_over`], with only one report for each root and plugin.
    pub fn distinct_reports_over(&self, path: &str) -> impl Iterator<Item = &ReportSummary> {
        let reports = self.report_index.distinct_above(path).map(|index| &self.reports[index]);
        reports.filter(move |report| report.covers_language_of(path))
    }

    /// Whether these results have mutants. Results of a run over only some of the file's lines
    /// count as having mutants, even if those lines had none.
    pub fn is_measured(&self, file: &FileResults) -> bool {
        if file.has_mutants() {
            return true;
        }
        let Some(path) = &file.path else { return false };
        self.reports_of(file).any(|report| report.mutated_lines(path).is_some())
    }

    /// The lines that a file's reports were limited to. Returns `None` if any report was not
    /// limited.
    pub fn mutated_lines(&self, file: &FileResults) -> Option<Vec<LineRange>> {
        let mut lines = Vec::new();
        for report in self.reports_of(file) {
            lines.extend_from_slice(report.mutated_lines(file.path.as_deref()?)?);
        }
        Some(lines)
    }

    /// Whether the reports count mutants that they do not list, and that may be kills in this file.
    pub fn may_lack_kills_of(&self, file: &FileResults) -> bool {
        file.tally.valid() > 0
            || self.reports_of(file).any(|report| report.has_mutants_without_file)
    }

    /// Whether any engine's results for this file are measured.
    pub fn has_mutants_for(&self, path: &str) -> bool {
        self.results_for(path).iter().any(|file| self.is_measured(file))
    }

    /// Whether an engine tried only a sample of the mutants in scope.
    pub fn is_sampled(&self) -> bool {
        self.warnings.iter().any(|warning| warning.code() == SAMPLED)
    }

    /// Whether an engine tried only the mutants of changed lines, in a collected run or in the run
    /// that a report was exported from.
    pub fn is_narrowed_to_lines(&self) -> bool {
        let is_by_line = self.runs.is_by_line();
        self.reports
            .iter()
            .any(|report| report.is_narrowed_export() || (report.is_narrowed && is_by_line))
    }

    /// Whether a complete log may have counted this file's mutants without naming the file. A log
    /// names only the files that have survivors.
    pub fn may_be_in_tally(&self, path: &str) -> bool {
        self.reports_over(path)
            .any(|report| report.has_mutants_without_file && report.is_complete())
    }
}
