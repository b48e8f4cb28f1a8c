//! Merges the reports. A mutant that several reports of one engine list counts once.

use super::ReportSummary;
use super::parsed_report::ParsedReport;
use super::shards::names;
use super::step_findings::StepFindings;
use crate::diagnostics::Warning;
use crate::model::{FileResults, Mutant, Origin, Position, Strings, paths};
use crate::plugin::ParsedFile;
use foldhash::HashMap;
use rayon::prelude::*;
use std::mem;

pub struct MergedReports {
    pub reports: Vec<ReportSummary>,
    /// One entry for each path and engine, sorted by path and then by engine.
    pub files: Vec<FileResults>,
    pub findings: StepFindings,
}

pub fn merge(reports: Vec<ParsedReport>, strings: &Strings) -> MergedReports {
    let mut summaries = Vec::new();
    let mut files = Vec::new();
    for (index, report) in reports.into_iter().enumerate() {
        let results = report.files.into_iter().map(|file| results_of(file, index));
        if files.is_empty() {
            // Collecting reuses the report's own list, so a single large report is not copied.
            files = results.collect();
        } else {
            files.extend(results);
        }
        summaries.push(report.summary);
    }

    files.par_iter_mut().for_each(|file| file.sort_mutants(strings));
    files.sort_by(|one, other| one.key().cmp(&other.key()));
    let repeated = files.par_chunk_by_mut(is_same_file).filter(|versions| versions.len() > 1);
    let disputed = repeated.map(|versions| join_into_first(versions, strings)).sum();
    files.dedup_by(|later, first| is_same_file(first, later));
    for file in files.iter_mut().filter(|file| file.package.is_empty()) {
        let report = file.origins.first().map(|origin| &summaries[origin.report]);
        file.package = report.map(package_of).unwrap_or_default().into();
    }

    let mut findings = StepFindings::default();
    if disputed > 0 {
        findings.warnings.push(Warning::Disagreement { mutants: disputed });
    }
    MergedReports { reports: summaries, files, findings }
}

/// The package of the files for which the plugin names none: the report's sweep, or else its root.
fn package_of(report: &ReportSummary) -> &str {
    match report.sweep.as_deref().map(names::package_name) {
        Some(name) if !name.is_empty() => name,
        _ => paths::display(report.root.as_deref().unwrap_or_default()),
    }
}

/// `report` is the index of the file's report.
fn results_of(file: ParsedFile, report: usize) -> FileResults {
    FileResults {
        path: file.path,
        linked_path: file.linked_path,
        engine: file.engine,
        package: file.package,
        origins: file.sources.into_iter().map(|source| Origin { report, source }).collect(),
        mutants: file.mutants,
        tally: file.tally,
    }
}

/// Results without a path are never joined, because nothing shows that their mutants are the same.
fn is_same_file(one: &FileResults, other: &FileResults) -> bool {
    one.path.is_some() && one.key() == other.key()
}

/// Joins several reports' results for one file, and returns on how many mutants they disagree.
/// Equal mutants within one report stay separate, and are paired with another report's in order.
fn join_into_first(versions: &mut [FileResults], strings: &Strings) -> u64 {
    // Where the mutants end is compared only if every report says so.
    let all_have_ends = versions
        .iter()
        .flat_map(|version| &version.mutants)
        .all(|mutant| mutant.end.line.is_some());
    let key = |mutant: &Mutant| {
        let end = if all_have_ends { mutant.end } else { Position::default() };
        (mutant.start, end, mutant.change())
    };
    let [joined, others @ ..] = versions else { return 0 };

    let mut indices: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, mutant) in joined.mutants.iter().enumerate() {
        indices.entry(key(mutant)).or_default().push(index);
    }
    let mut disputed = 0;
    for version in others {
        // Two packages that compile one file have different tests, so they may well disagree.
        let has_same_tests = version.package == joined.package
            || version.package.is_empty()
            || joined.package.is_empty();
        let mut paired: HashMap<_, usize> = HashMap::default();
        for mutant in mem::take(&mut version.mutants) {
            let equal = indices.entry(key(&mutant)).or_default();
            let already_paired = paired.entry(key(&mutant)).or_default();
            let partner = equal.get(*already_paired).copied();
            *already_paired += 1;
            let Some(index) = partner else {
                equal.push(joined.mutants.len());
                joined.mutants.push(mutant);
                continue;
            };
            let (known, new) = (joined.mutants[index].status, mutant.status);
            if has_same_tests && known.min(new).is_detected() && known.max(new).is_survivor() {
                disputed += 1;
            }
            if new < known {
                joined.mutants[index] = mutant;
            }
        }
        joined.absorb(version);
    }
    joined.sort_mutants(strings);
    disputed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Status::{self, Killed, Pending, Survived};

    fn merged(one: &[(u32, Status)], other: &[(u32, Status)]) -> MergedReports {
        let reports = vec![ParsedReport::listing("a", one), ParsedReport::listing("b", other)];
        merge(reports, &Strings::default())
    }

    fn statuses(merged: &MergedReports) -> Vec<Status> {
        merged.files.iter().flat_map(|file| &file.mutants).map(|mutant| mutant.status).collect()
    }

    #[test]
    fn a_mutant_in_two_reports_counts_once_and_the_file_remembers_both() {
        let merged = merged(&[(3, Killed), (2, Pending)], &[(2, Survived), (1, Killed)]);
        assert_eq!(statuses(&merged), [Killed, Survived, Killed]);
        let origins: Vec<_> = merged.files[0].origins.iter().map(|origin| origin.report).collect();
        assert_eq!(origins, [0, 1]);
        assert!(merged.findings.warnings.is_empty());
    }

    #[test]
    fn a_mutant_that_one_report_kills_and_another_does_not_is_killed_with_a_warning() {
        let merged = merged(&[(1, Survived)], &[(1, Killed)]);
        assert_eq!(statuses(&merged), [Killed]);
        assert!(matches!(merged.findings.warnings[..], [Warning::Disagreement { mutants: 1 }]));
    }

    #[test]
    fn two_packages_that_compile_one_file_may_disagree_without_a_warning() {
        let reports = [("one", Survived), ("two", Killed)].map(|(package, status)| {
            let mut report = ParsedReport::listing(package, &[(1, status)]);
            report.files[0].package = package.into();
            report
        });
        let merged = merge(reports.into(), &Strings::default());
        assert_eq!(statuses(&merged), [Killed]);
        assert!(merged.findings.warnings.is_empty());
    }

    #[test]
    fn equal_mutants_within_one_report_stay_separate() {
        let merged = merged(&[(1, Survived), (1, Survived)], &[(1, Killed)]);
        assert_eq!(statuses(&merged), [Killed, Survived]);
    }

    #[test]
    fn mutants_without_a_file_are_never_merged() {
        let log = |label| ParsedReport::listing(label, &[]).with_unlisted_kills(2);
        let merged = merge(vec![log("a"), log("b")], &Strings::default());
        let kills: Vec<_> = merged.files.iter().map(|file| file.tally.killed).collect();
        assert_eq!(kills, [2, 2, 0]);
    }

    #[test]
    fn the_default_package_is_the_sweep_or_else_the_root() {
        let mut report = ReportSummary::default();
        assert_eq!(package_of(&report), ".");
        report.root = Some("web".into());
        assert_eq!(package_of(&report), "web");
        report.sweep = Some("mutants-crc".into());
        assert_eq!(package_of(&report), "crc");
    }
}
