//! Keeps a mutant from counting twice when one report repeats another in a different format, as
//! Infection's HTML and mutjury's own Stryker export do.

use super::parsed_report::ParsedReport;
use super::step_findings::StepFindings;
use crate::diagnostics::Reason;
use crate::plugin::ParsedFile;
use std::collections::{BTreeSet, HashMap};
use std::mem;

/// What the engines' own reports say about one file.
struct OriginalResults {
    /// The label of the first report that has the file.
    label: String,
    survivors: u64,
}

/// Removes a copy's results for each file that an original report has too. A copy with more
/// survivors than the originals is of another run, which is a problem.
pub fn drop_repeated_files(reports: &mut Vec<ParsedReport>) -> StepFindings {
    let mut findings = StepFindings::default();
    if !reports.iter().any(|report| report.summary.is_copy) {
        return findings;
    }
    let originals = original_results(reports);
    reports.retain_mut(|copy| {
        if !copy.summary.is_copy || copy.files.is_empty() {
            return true;
        }
        let mut differing = BTreeSet::new();
        for file in mem::take(&mut copy.files) {
            match file.path.as_ref().and_then(|path| originals.get(path)) {
                None => copy.files.push(file),
                Some(original) if file.counts().survivors() > original.survivors => {
                    differing.insert(original.label.clone());
                }
                Some(_) => {}
            }
        }
        let input = &copy.summary.label;
        for other in differing {
            findings.add_input_problem(input, Reason::CopyDiffers { input: input.clone(), other });
        }
        copy.summary.counts = copy.files.iter().map(ParsedFile::counts).sum();
        if copy.files.is_empty() {
            log::debug!("{input} is dropped, because other reports have all of its files");
        }
        !copy.files.is_empty()
    });
    findings
}

fn original_results(reports: &[ParsedReport]) -> HashMap<String, OriginalResults> {
    let mut by_path = HashMap::new();
    for report in reports.iter().filter(|report| !report.summary.is_copy) {
        for file in &report.files {
            let Some(path) = &file.path else { continue };
            let first = || OriginalResults { label: report.summary.label.clone(), survivors: 0 };
            by_path.entry(path.clone()).or_insert_with(first).survivors +=
                file.counts().survivors();
        }
    }
    by_path
}
