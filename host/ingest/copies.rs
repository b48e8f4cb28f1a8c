//! Keeps a mutant from counting twice when one report repeats another in a different format, as
//! Infection's HTML and mutjury's own Stryker export do.
//!
//! Formats differ in how they describe a mutant, so only the lines of the mutants are compared.

use super::parsed_report::ParsedReport;
use super::step_findings::StepFindings;
use crate::diagnostics::Reason;
use crate::model::{LineSet, Mutant};
use crate::plugin::ParsedFile;
use std::collections::{BTreeSet, HashMap};
use std::mem;

/// What the engines' own reports say about one file.
struct OriginalResults<'a> {
    /// The label of the first report that has the file.
    label: &'a str,
    files: Vec<&'a ParsedFile>,
}

/// Removes a copy's results for each file whose mutants an original report has too. A copy with
/// survivors that the originals lack is of another run, which is a problem.
pub fn drop_repeated_files(reports: &mut Vec<ParsedReport>) -> StepFindings {
    let mut findings = StepFindings::default();
    let is_copy = |report: &mut ParsedReport| report.summary.is_copy && !report.files.is_empty();
    let mut copies: Vec<_> = reports.extract_if(.., is_copy).collect();
    if copies.is_empty() {
        return findings;
    }
    let originals = original_results(reports);
    for copy in &mut copies {
        let mut differing = BTreeSet::new();
        for file in mem::take(&mut copy.files) {
            match file.path.as_deref().and_then(|path| originals.get(path)) {
                Some(original) if original.overlaps(&file) => {
                    if !original.has_survivors_of(&file) {
                        differing.insert(original.label);
                    }
                }
                _ => copy.files.push(file),
            }
        }
        let input = &copy.summary.label;
        for other in differing {
            let problem = Reason::CopyDiffers { input: input.clone(), other: other.into() };
            findings.add_input_problem(input, problem);
        }
        copy.summary.counts = copy.files.iter().map(ParsedFile::counts).sum();
        if copy.files.is_empty() {
            log::debug!("{input} is dropped, because other reports have all of its mutants");
        }
    }
    reports.extend(copies.into_iter().filter(|copy| !copy.files.is_empty()));
    findings
}

fn original_results(reports: &[ParsedReport]) -> HashMap<&str, OriginalResults<'_>> {
    let mut by_path = HashMap::new();
    for report in reports {
        for file in &report.files {
            let Some(path) = file.path.as_deref() else { continue };
            let first = OriginalResults { label: &report.summary.label, files: Vec::new() };
            by_path.entry(path).or_insert(first).files.push(file);
        }
    }
    by_path
}

impl OriginalResults<'_> {
    fn overlaps(&self, copy: &ParsedFile) -> bool {
        let lines = self.lines_of(|_| true);
        copy.mutants.is_empty()
            || self.files.iter().any(|file| file.tally.total() > 0)
            || copy.mutants.iter().any(|mutant| may_be_on(mutant, &lines))
    }

    fn has_survivors_of(&self, copy: &ParsedFile) -> bool {
        let lines = self.lines_of(|mutant| mutant.status.is_survivor());
        let mut survivors = copy.mutants.iter().filter(|mutant| mutant.status.is_survivor());
        let own_count: u64 = self.files.iter().map(|file| file.counts().survivors()).sum();
        copy.counts().survivors() <= own_count && survivors.all(|mutant| may_be_on(mutant, &lines))
    }

    /// Returns `None` if one of these mutants has no line.
    fn lines_of(&self, is_wanted: fn(&&Mutant) -> bool) -> Option<LineSet> {
        let mutants = self.files.iter().flat_map(|file| &file.mutants);
        mutants.filter(is_wanted).map(Mutant::lines).collect()
    }
}

fn may_be_on(mutant: &Mutant, lines: &Option<LineSet>) -> bool {
    match (mutant.lines(), lines) {
        (Some(own), Some(lines)) => lines.touches(own),
        _ => true,
    }
}
