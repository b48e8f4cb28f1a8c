//! Combines the listing of a narrowed job with the results that its engine gave.
//!
//! The listing decides which mutants there are. A result counts only for a mutant that was chosen,
//! whatever the engine says about the others. In a retry, some others have an earlier outcome.

use crate::ingest::ReportSummary;
use crate::ingest::parsed_report::ParsedReport;
use crate::model::{Counts, ExitMeaning, LineRange, Mutant, SeenSource, Status, Strings, paths};
use crate::plugin::ParsedFile;
use crate::project::Project;
use crate::schema::{JobOutcome, JobRecord, ListedFile, MutantChoice, MutantListing};
use std::collections::{HashMap, VecDeque};

/// The results of the mutants of a file that have the same position and the same change.
#[derive(Default)]
struct IdenticalResults {
    /// How many of those mutants are still to come in the listing.
    listed: usize,
    results: VecDeque<Mutant>,
}

/// Puts all of the listed mutants into the job's first report, each chosen one with its result. The
/// job's other reports are left without mutants. `reports` are those in the job's `folder`.
pub fn apply_listing(
    project: &Project,
    job: &JobRecord,
    listing: &MutantListing,
    folder: &str,
    reports: &mut Vec<ParsedReport>,
    strings: &mut Strings,
) {
    // If an engine ran and left no report, that has to stay visible.
    if reports.is_empty() && !matches!(job.outcome, JobOutcome::Ran { .. }) {
        reports.extend(empty_report(project, job, folder));
    }
    let mut results: HashMap<String, Vec<Mutant>> = HashMap::new();
    for report in reports.iter_mut() {
        for file in report.files.drain(..) {
            results.entry(file.path.unwrap_or_default()).or_default().extend(file.mutants);
        }
        report.summary.is_narrowed = true;
        report.summary.counts = Counts::default();
    }

    let Some(report) = reports.first_mut() else { return };
    for listed in &listing.files {
        let mutants = combine(listed, results.remove(&listed.path).unwrap_or_default(), strings);
        for (mutant, listed) in mutants.iter().zip(&listed.mutants) {
            if listed.is_judged() {
                report.summary.counts.add(mutant.status, 1);
            }
        }
        if let Some(ranges) = &listed.mutated_lines {
            let ranges = ranges.iter().map(|&(first, last)| LineRange { first, last });
            report.summary.partly_mutated.insert(listed.path.clone(), ranges.collect());
        }
        report.files.push(ParsedFile {
            path: Some(listed.path.clone()),
            engine: job.engine.clone(),
            package: listed.package.clone(),
            // The hashes in the manifest show whether the source has changed since.
            sources: vec![SeenSource::Matches],
            mutants,
            ..ParsedFile::default()
        });
    }
}

/// Returns a mutant for each listed one, in the same order. A chosen mutant without a result stays
/// pending.
fn combine(listed: &ListedFile, results: Vec<Mutant>, strings: &mut Strings) -> Vec<Mutant> {
    let key = |mutant: &Mutant| (mutant.start, mutant.end, mutant.change());
    let mut by_key: HashMap<_, IdenticalResults> = HashMap::new();
    for result in results.into_iter().filter(|result| result.status != Status::Pending) {
        by_key.entry(key(&result)).or_default().results.push_back(result);
    }
    for listed in &listed.mutants {
        by_key.entry(key(&listed.to_mutant(Status::Pending, strings))).or_default().listed += 1;
    }

    let mut mutants = Vec::new();
    for listed in &listed.mutants {
        let status = match listed.choice {
            MutantChoice::Excluded | MutantChoice::NotSampled => Status::Ignored,
            _ => Status::Pending,
        };
        let mut mutant = listed.to_mutant(status, strings);
        let is_chosen = listed.choice == MutantChoice::Chosen;
        if let Some(result) = by_key.entry(key(&mutant)).or_default().next_result(is_chosen) {
            mutant = result;
        } else if let (MutantChoice::Kept, Some(outcome)) = (listed.choice, &listed.outcome) {
            outcome.apply_to(&mut mutant, strings);
        }
        mutants.push(mutant);
    }
    mutants
}

impl IdenticalResults {
    /// Returns the result for the next listed mutant, if that is chosen. An engine that cannot
    /// separate identical mutants tries them all, and its results are then in the listing's order.
    fn next_result(&mut self, is_chosen: bool) -> Option<Mutant> {
        let was_tried = is_chosen || self.results.len() == self.listed;
        self.listed -= 1;
        if was_tried { self.results.pop_front().filter(|_| is_chosen) } else { None }
    }
}

/// The report of a job whose engine was not started after its listing.
fn empty_report(project: &Project, job: &JobRecord, folder: &str) -> Option<ParsedReport> {
    let plugin = project.plugins.iter().position(|plugin| plugin.name() == job.engine)?;
    let summary = ReportSummary {
        label: folder.into(),
        plugin,
        engine: job.engine.clone(),
        extensions: job.targets.keys().map(|path| paths::extension(path).into()).collect(),
        root: Some(job.root.clone()),
        exit: Some((0, ExitMeaning::Clean)),
        has_manifest: true,
        ..ReportSummary::default()
    };
    Some(ParsedReport { summary, ..ParsedReport::default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{ListedMutant, MutantDescription};
    use MutantChoice::*;
    use Status::*;

    fn statuses(listed: &[(u32, MutantChoice)], results: &[(u32, Status)]) -> Vec<Status> {
        let mutants = listed.iter().map(|&(line, choice)| ListedMutant {
            choice,
            about: MutantDescription { line: Some(line), ..MutantDescription::default() },
            ..ListedMutant::default()
        });
        let (path, package) = Default::default();
        let file = ListedFile { path, package, mutated_lines: None, mutants: mutants.collect() };
        let results = results.iter().map(|&(line, status)| Mutant::on_line(line, status)).collect();
        let combined = combine(&file, results, &mut Strings::default());
        combined.iter().map(|mutant| mutant.status).collect()
    }

    #[test]
    fn only_a_chosen_mutant_takes_its_result() {
        let listed = [(1, Chosen), (2, OutOfScope), (3, NotSampled), (4, OtherShard)];
        let results = [(1, Killed), (2, Killed), (3, Killed), (4, Killed), (5, Killed)];
        assert_eq!(statuses(&listed, &results), [Killed, Pending, Ignored, Pending]);
    }

    #[test]
    fn identical_mutants_need_one_result_each() {
        assert_eq!(statuses(&[(1, Chosen), (1, Chosen)], &[(1, Killed)]), [Killed, Pending]);
        let results = [(1, Survived), (1, Pending)];
        assert_eq!(statuses(&[(1, OtherShard), (1, Chosen)], &results), [Pending, Survived]);
    }

    #[test]
    fn identical_mutants_that_were_all_tried_keep_their_order() {
        let results = [(1, Killed), (1, Survived)];
        assert_eq!(statuses(&[(1, Chosen), (1, Chosen)], &results), [Killed, Survived]);
        assert_eq!(statuses(&[(1, Chosen), (1, OtherShard)], &results), [Killed, Pending]);
        assert_eq!(statuses(&[(1, OtherShard), (1, Chosen)], &results), [Pending, Survived]);
    }
}
