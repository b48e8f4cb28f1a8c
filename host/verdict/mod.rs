//! Decides the verdict. This stage is a pure function: it reads no file, no clock and no variable.

mod broken;
mod gates;
mod packages;
#[cfg(test)]
mod tests;

pub use packages::PackageVerdict;

use crate::check::CheckResult;
use crate::compare::{Comparison, History};
use crate::diagnostics::{LostKills, Reason, SandboxViolation, SelectionReason, Warning};
use crate::ingest::{Evidence, ReportSummary};
use crate::model::{Counts, Gate, RecheckOutcome, ScopeMode, Verdict};
use crate::regression::Rechecks;
use crate::scope::{Scope, ScopedFile};
use gates::{Gates, Timeouts};
use std::collections::BTreeSet;

/// The verdict with its reasons and figures.
pub struct Judgement {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    pub warnings: Vec<Warning>,
    pub counts: Counts,
    /// How many more mutants must be killed to meet the gate that is missed by the most.
    pub kills_needed: u64,
    pub packages: Vec<PackageVerdict>,
}

/// A file in scope, with its comparison to an earlier result if there is one.
#[derive(Clone, Copy)]
struct JudgedFile<'a> {
    scoped: &'a ScopedFile<'a>,
    history: Option<&'a History>,
}

pub fn judge(
    evidence: &Evidence,
    scope: &Scope,
    checks: &CheckResult,
    comparison: &Comparison,
    rechecks: &Rechecks,
    gates: &[Gate],
) -> Judgement {
    if checks.has_nothing_to_judge && !rechecks.has_started_engines {
        return Judgement {
            verdict: Verdict::NotApplicable,
            reasons: vec![nothing_changed(checks)],
            warnings: [&checks.warnings[..], &comparison.warnings, &rechecks.warnings].concat(),
            counts: Counts::default(),
            kills_needed: 0,
            packages: Vec::new(),
        };
    }

    let gates = Gates::new(gates, scope);
    let mut problems = evidence.problems.clone();
    if !checks.has_nothing_to_judge {
        problems.extend([&checks.problems[..], &comparison.problems].concat());
    }
    problems.extend_from_slice(&rechecks.problems);
    let mut files = Vec::with_capacity(scope.files.len());
    for (index, scoped) in scope.files.iter().enumerate() {
        files.push(JudgedFile { scoped, history: comparison.history(index) });
    }

    let (mut judgement, packages) = rayon::join(
        || judge_files(&files, problems.clone(), scope, evidence, &gates),
        || packages::judge(&files, &problems, scope, evidence, &gates),
    );
    judgement.packages = packages;
    // The mutants that the sample left out may well be valid, and may all survive.
    let is_green = matches!(judgement.verdict, Verdict::Pass | Verdict::NotApplicable);
    if is_green && judgement.counts.valid() == 0 && evidence.is_sampled() {
        judgement.verdict = Verdict::Indeterminate;
        judgement.reasons = vec![Reason::EmptySample];
    }
    if judgement.verdict == Verdict::NotApplicable && checks.has_nothing_to_judge {
        judgement.reasons = vec![nothing_changed(checks)];
    }
    if checks.judges_all_for_lost_base {
        withhold_pass(&mut judgement, &checks.scope_reason);
    }
    drop_repeated_timeouts(&mut judgement.reasons);
    for warnings in [&evidence.warnings, &checks.warnings, &comparison.warnings, &rechecks.warnings]
    {
        judgement.warnings.extend_from_slice(warnings);
    }
    judgement
}

fn nothing_changed(checks: &CheckResult) -> Reason {
    match checks.scope_reason {
        SelectionReason::NoCodeChanged => Reason::NoCodeChanged,
        _ => Reason::NothingChanged { has_production_files: !checks.unmeasured.is_empty() },
    }
}

/// Without the base, the old kills of the project or of a package may outweigh the survivors of the
/// change.
fn withhold_pass(judgement: &mut Judgement, lost_base: &SelectionReason) {
    let is_green = |verdict| matches!(verdict, Verdict::Pass | Verdict::NotApplicable);
    if is_green(judgement.verdict) {
        judgement.verdict = Verdict::Indeterminate;
        judgement.reasons = vec![Reason::PassWithoutBase(lost_base.clone())];
    }
    for package in judgement.packages.iter_mut().filter(|package| is_green(package.verdict)) {
        package.verdict = Verdict::Indeterminate;
    }
}

/// Judges all the files in scope, or those of one package, given the problems that concern them.
fn judge_files(
    files: &[JudgedFile],
    mut problems: Vec<Reason>,
    scope: &Scope,
    evidence: &Evidence,
    gates: &Gates,
) -> Judgement {
    problems.extend(pending_mutants(files, evidence));
    if problems.is_empty() {
        problems.extend(mutants_not_chosen(files));
    }
    let broken = broken::find(files, scope, evidence);
    problems.extend(broken.problems);
    for (report, count) in gates.mutants_without_needed_location(files) {
        let input = evidence.reports[report].label.clone();
        problems.push(Reason::CannotAttribute { input, count });
    }
    problems.extend(gates.survivors_of_unknown_age(files));

    let counts: Counts = files.iter().map(|file| file.scoped.counts).sum();
    let mut misses = Vec::from_iter(regressed(files));
    misses.extend(gates.misses(files, Timeouts::AreKills));
    let kills_needed = misses.iter().map(gates::kills_needed).max().unwrap_or(0);

    let (verdict, reasons) = if !problems.is_empty() {
        (Verdict::Indeterminate, problems)
    } else if !misses.is_empty() {
        (Verdict::Fail, misses)
    } else if counts.valid() == 0 && !files.iter().any(has_unscored_outcome) {
        (Verdict::NotApplicable, vec![Reason::NoMutants])
    } else {
        (Verdict::Pass, Vec::new())
    };

    let mut warnings = broken.warnings;
    if verdict == Verdict::Pass && !gates.misses(files, Timeouts::AreSurvivors).is_empty() {
        warnings.push(Warning::DependsOnTimeouts { timeouts: counts.timeout });
    }
    let wholly_in_scope: Counts = files.iter().map(|file| file.scoped.wholly_in_scope).sum();
    if verdict == Verdict::Pass
        && scope.mode == ScopeMode::Change
        && wholly_in_scope.valid() == 0
        && files.iter().any(|file| file.scoped.is_changed)
    {
        warnings.push(Warning::NoMutantOnChangedLines);
    }
    Judgement { verdict, reasons, warnings, counts, kills_needed, packages: Vec::new() }
}

/// The reason for the mutants that the tests of the base kill and those of the change do not.
fn regressed(files: &[JudgedFile]) -> Option<Reason> {
    let (mut lost, mut paths) = (Vec::new(), Vec::new());
    for JudgedFile { scoped, .. } in files {
        for recheck in scoped.rechecks.iter().filter(|one| one.outcome == RecheckOutcome::Regressed)
        {
            lost.push(recheck);
            paths.extend(scoped.file.path.clone());
        }
    }
    paths.dedup();
    let (count, id) = (lost.len() as u64, lost.first()?.id.clone());
    Some(Reason::Regressed { count, by_test: LostKills::by_test(lost), id, paths })
}

/// Whether a file has an old survivor or a recheck that held. Either allows a pass without a score.
fn has_unscored_outcome(JudgedFile { scoped, .. }: &JudgedFile) -> bool {
    scoped.unscored > 0 || scoped.rechecks.iter().any(|one| one.outcome == RecheckOutcome::Held)
}

/// A problem for each report that left mutants in scope or rechecks untried. A report whose run
/// failed is left out, because that failure is already a problem and explains the pending mutants.
fn pending_mutants(files: &[JudgedFile], evidence: &Evidence) -> Vec<Reason> {
    let unfinished = files.iter().filter(|JudgedFile { scoped, .. }| {
        scoped.counts.pending + scoped.uncertain.pending > 0
            || scoped.rechecks.iter().any(|one| one.outcome == RecheckOutcome::Pending)
    });
    let mut problems = Vec::new();
    for report in reports_of(unfinished, evidence) {
        if report.counts.pending > 0 && report.ended_well() {
            let input = report.label.clone();
            problems.push(match report.pending_cause.clone() {
                Some(cause) => Reason::NotTried { input, counts: report.counts, cause },
                None => Reason::Incomplete { input, counts: report.counts, cause: None },
            });
        }
    }
    problems
}

/// The gap for mutants in scope that a narrowed run did not choose. Call this only if there is no
/// other problem, because it takes every pending mutant to be one that was not chosen.
fn mutants_not_chosen(files: &[JudgedFile]) -> Option<Reason> {
    let mut count = 0;
    let mut paths = Vec::new();
    for JudgedFile { scoped, .. } in files.iter().filter(|file| file.scoped.counts.pending > 0) {
        count += scoped.counts.pending;
        paths.extend(scoped.file.path.clone());
    }
    paths.dedup();
    (count > 0).then_some(Reason::NotChosen { count, paths })
}

/// The reports that these files come from, each once.
fn reports_of<'a, 'e>(
    files: impl IntoIterator<Item = &'a JudgedFile<'a>>,
    evidence: &'e Evidence,
) -> Vec<&'e ReportSummary> {
    let origins = files.into_iter().flat_map(|file| &file.scoped.file.origins);
    let indices: BTreeSet<_> = origins.map(|origin| origin.report).collect();
    indices.into_iter().map(|index| &evidence.reports[index]).collect()
}

/// Once a plugin has run out of time, every later call of it is refused with the same cause. Only
/// the first of those reasons is worth reading.
fn drop_repeated_timeouts(reasons: &mut Vec<Reason>) {
    let mut named = BTreeSet::new();
    reasons.retain(|reason| match reason {
        Reason::PluginFailed { plugin, violation: SandboxViolation::OutOfTime, .. } => {
            named.insert(plugin.clone())
        }
        _ => true,
    });
}

/// How many survivors of these files are new, or `None` without an earlier result.
fn new_survivors<'a>(files: impl IntoIterator<Item = &'a JudgedFile<'a>>) -> Option<u64> {
    files.into_iter().map(|file| Some(file.history?.new)).sum()
}
