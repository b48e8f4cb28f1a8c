//! Finds the engines whose mutants mostly failed to build or to run, or only timed out.

use super::{JudgedFile, reports_of};
use crate::diagnostics::{GateSubject, Reason, ScopePart, Warning};
use crate::ingest::{Evidence, ReportSummary};
use crate::model::{CleanTestRun, Counts, ScopeMode};
use crate::scope::Scope;
use std::collections::BTreeMap;

/// With this many unviable mutants and no valid one, the engine's build is taken to be broken.
const MIN_SUSPICIOUS_UNVIABLE: u64 = 10;
/// With this many timeouts, and no other result from a test, the time limit is taken to be too short.
const MIN_SUSPICIOUS_TIMEOUTS: u64 = 10;
/// In a small scope, up to this many errors can happen by chance, even if they outnumber the valid
/// mutants.
const MAX_CHANCE_ERRORS: u64 = 5;

#[derive(Default)]
pub struct BrokenEngines {
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
}

pub(super) fn find(files: &[JudgedFile], scope: &Scope, evidence: &Evidence) -> BrokenEngines {
    let found = find_in(files, ScopePart::Whole, scope.mode, evidence);
    if !found.problems.is_empty() || !scope.is_widened {
        return found;
    }
    // The sound mutants of unchanged files must not hide that the changed files have only broken
    // ones.
    BrokenEngines {
        warnings: found.warnings,
        ..find_in(files, ScopePart::ChangedFiles, scope.mode, evidence)
    }
}

fn find_in(
    files: &[JudgedFile],
    part: ScopePart,
    mode: ScopeMode,
    evidence: &Evidence,
) -> BrokenEngines {
    let mut by_engine: BTreeMap<&str, Vec<&JudgedFile>> = BTreeMap::new();
    for file in files.iter().filter(|file| file.scoped.is_changed || part == ScopePart::Whole) {
        by_engine.entry(&file.scoped.file.engine).or_default().push(file);
    }
    let mut found = BrokenEngines::default();
    for (engine, files) in by_engine {
        let counts: Counts = files.iter().map(|file| file.scoped.counts).sum();
        let reports = reports_of(files.iter().copied(), evidence);

        // Each of many shards may have only a few timeouts.
        let all_reports = reports.iter().map(|report| report.counts).sum();
        let mut timed_out = reports.iter().map(|report| report.counts).chain([all_reports]);
        let has_rechecks = files.iter().any(|file| !file.scoped.rechecks.is_empty());
        if (counts.timeout > 0 || has_rechecks)
            && let Some(counts) = timed_out.find(|counts| has_only_timeouts(*counts))
        {
            found
                .problems
                .push(Reason::OnlyTimeouts { engine: engine.into(), timeouts: counts.timeout });
            continue;
        }

        let may_be_chance = counts.error <= MAX_CHANCE_ERRORS
            && mode.is_by_line()
            && reports.iter().all(|report| shows_that_engine_works(report));
        if !may_be_chance && is_mostly_broken(counts) {
            let subject = GateSubject { paths: Vec::new(), engine: Some(engine.into()), part };
            found.problems.push(Reason::MostlyBroken { subject, counts });
        } else if may_be_chance
            && (counts.error > counts.valid() || (counts.valid() == 0 && counts.unviable > 0))
        {
            found.warnings.push(Warning::MostlyUntested { engine: engine.into(), counts });
        } else if part == ScopePart::Whole {
            found.warnings.extend(files_with_only_errors(&files));
        }
    }
    found
}

/// A file without a valid mutant has no score, so it meets any threshold.
fn files_with_only_errors(files: &[&JudgedFile]) -> Option<Warning> {
    let mut paths = Vec::new();
    for JudgedFile { scoped, .. } in files {
        if scoped.counts.error > 0 && scoped.counts.valid() == 0 {
            paths.extend(scoped.file.path.clone());
        }
    }
    (!paths.is_empty()).then_some(Warning::OnlyErrors { paths })
}

/// A mutant that no test covers was never run, so it does not show that a test can end in time.
fn has_only_timeouts(counts: Counts) -> bool {
    counts.timeout >= MIN_SUSPICIOUS_TIMEOUTS && counts.killed == 0 && counts.survived == 0
}

fn is_mostly_broken(counts: Counts) -> bool {
    let is_all_unviable = counts.valid() == 0 && counts.unviable >= MIN_SUSPICIOUS_UNVIABLE;
    counts.error > counts.valid() || is_all_unviable
}

/// Whether a report shows that its engine can build and run the tests. A narrowed run shows that by
/// passing the unmutated tests. Any other report shows it by having enough valid mutants in all.
fn shows_that_engine_works(report: &ReportSummary) -> bool {
    if report.is_narrowed {
        return report.ended_well() && report.clean_test_run != CleanTestRun::Skipped;
    }
    report.counts.valid() > 0 && !is_mostly_broken(report.counts)
}
