//! Builds the result, from which every format but the common report is made.

use super::Analysis;
use super::survivors::{self, SurvivorList};
use crate::forge;
use crate::ingest::{Evidence, ReportSummary};
use crate::model::{Counts, Percent, paths};
use crate::schema::{
    ChangedLines, FileScore, Message, PackageScore, RESULT_VERSION, ResultDocument, ResultInput,
    ResultScope, StreamedArray,
};
use crate::scope::ScopedFile;
use crate::verdict::PackageVerdict;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

pub fn result<'a>(analysis: &'a Analysis, list: SurvivorList) -> ResultDocument<'a> {
    result_with(analysis, survivors::survivors(analysis, list))
}

/// The complete result, whose survivors are described only while it is written.
pub fn streamed_result(analysis: &Analysis, shows_progress: bool) -> impl Serialize {
    result_with(analysis, StreamedArray(move || survivors::all_survivors(analysis, shows_progress)))
}

fn result_with<'a, S>(analysis: &'a Analysis, survivors: S) -> ResultDocument<'a, S> {
    let Analysis { evidence, scope, gates, judgement, .. } = analysis;
    let counts = judgement.counts;
    let histories = analysis.comparison.histories.as_ref();
    let thresholds: Vec<_> =
        gates.iter().flat_map(|gate| [gate.threshold, gate.file_threshold]).flatten().collect();
    // A log lists a file's survivors but not its kills. If those may be in scope, a score of the
    // listed mutants alone would always be 0.
    let is_certain = scope.files.iter().all(|scoped| scoped.uncertain.valid() == 0);
    let by_path = scope.files.chunk_by(|one, next| one.file.path == next.file.path);

    ResultDocument {
        schema_version: RESULT_VERSION,
        verdict: judgement.verdict,
        lane: analysis.lane.into(),
        reasons: judgement.reasons.iter().map(Message::from).collect(),
        warnings: judgement.warnings.iter().map(Message::from).collect(),
        scope: result_scope(analysis),
        score: if is_certain { counts.score(&thresholds) } else { None },
        threshold: gates.first().and_then(|gate| gate.threshold),
        detected: counts.detected(),
        valid: counts.valid(),
        kills_needed: judgement.kills_needed,
        new: histories.map(|histories| histories.iter().map(|history| history.new).sum()),
        fixed: histories.map(|histories| histories.iter().map(|history| history.fixed).sum()),
        counts,
        files: by_path.filter_map(|results| file_score(results, evidence, &thresholds)).collect(),
        packages: judgement
            .packages
            .iter()
            .map(|package| package_score(package, &thresholds))
            .collect(),
        unmeasured: analysis.checks.unmeasured.clone(),
        survivors,
        inputs: evidence.reports.iter().map(input).collect(),
        sweeps: evidence.sweeps.clone(),
        retry: analysis.retry.clone(),
        record: analysis.record.clone(),
        rechecks: analysis.rechecks.clone(),
        unscored: Some(scope.files.iter().map(|scoped| scoped.unscored).sum())
            .filter(|sum| *sum > 0),
        changed_lines: changed_lines(analysis),
        noise: noise(analysis),
    }
}

fn changed_lines(analysis: &Analysis) -> Option<ChangedLines> {
    let Analysis { selection, evidence, scope, comparison, .. } = analysis;
    let diff = selection.diff()?;
    let (mut counts, mut is_certain) = (Counts::default(), true);
    for (file_index, scoped) in
        scope.files.iter().enumerate().filter(|(_, scoped)| scoped.is_changed)
    {
        let file = scoped.file;
        is_certain &= !evidence.may_lack_kills_of(file);
        let change = file.path.as_ref().and_then(|path| diff.get(path));
        for (index, mutant) in file.mutants.iter().enumerate() {
            let Some((change, lines)) = change.zip(mutant.lines()) else {
                is_certain = false;
                continue;
            };
            // A scope of lines has its own, more exact idea of which lines changed.
            let is_changed = if scope.mode.is_by_line() {
                scoped.includes(mutant)
            } else {
                change.touches(lines)
            };
            if is_changed && !(mutant.status.is_survivor() && comparison.is_old(file_index, index))
            {
                counts.add(mutant.status, 1);
            }
        }
    }
    Some(ChangedLines { valid: is_certain.then(|| counts.valid()), survivors: counts.survivors() })
}

fn noise(analysis: &Analysis) -> BTreeMap<String, u64> {
    let mut counts: BTreeMap<_, u64> = BTreeMap::new();
    for scoped in analysis.scope.files.iter().filter(|scoped| scoped.counts.ignored > 0) {
        let in_scope = scoped.file.mutants.iter().filter(|mutant| scoped.includes(mutant));
        for noise in in_scope.filter_map(|mutant| mutant.noise) {
            *counts.entry(noise).or_default() += 1;
        }
    }
    counts.into_iter().map(|(noise, count)| (noise.name().into(), count)).collect()
}

fn result_scope(analysis: &Analysis) -> ResultScope {
    let Analysis { project, selection, checks, .. } = analysis;
    let leaves_out_engines = project.only_engine.is_some() && project.has_other_engines();
    ResultScope {
        mode: checks.scope_mode,
        reason: checks.scope_reason.to_string(),
        base: selection.base.clone(),
        head: selection.head.clone(),
        since_baseline: selection.since_baseline,
        only_engine: if leaves_out_engines { project.only_engine.clone() } else { None },
        source_url: source_url(analysis),
    }
}

/// The address of the source on its forge. Returns `None` if a link to a survivor would lead to
/// other lines than those that were judged.
fn source_url(analysis: &Analysis) -> Option<String> {
    let repository = analysis.project.repository.as_ref().ok()?;
    let head = analysis.selection.head.as_ref()?;
    let url = forge::source_url(repository, head)?;
    let changes = repository.changes(head, |_| false).ok()?;
    let uncommitted: HashSet<_> = changes.into_iter().filter_map(|change| change.new).collect();
    for scoped in &analysis.scope.files {
        if let Some(path) = &scoped.file.path
            && scoped.survivor_count() > 0
            && (!analysis.project.tree.has_file(path) || uncommitted.contains(path))
        {
            return None;
        }
    }
    Some(url)
}

/// Adds up every engine's results for one file. Returns `None` if they have no path, or no mutants
/// in scope.
fn file_score<'a>(
    results: &'a [ScopedFile],
    evidence: &Evidence,
    thresholds: &[Percent],
) -> Option<FileScore<'a>> {
    let path = results.first()?.file.path.as_deref()?;
    let mut engines = Vec::with_capacity(results.len());
    let mut counts = Counts::default();
    let mut is_certain = true;
    for scoped in results.iter().filter(|scoped| scoped.counts.total() > 0) {
        engines.push(scoped.file.engine.as_str().into());
        counts += scoped.counts;
        // The kills that a log counts without a file may be in this one.
        let may_lack_kills =
            evidence.reports_of(scoped.file).any(|report| report.has_mutants_without_file);
        if may_lack_kills || scoped.uncertain.valid() > 0 {
            is_certain = false;
        }
    }
    if engines.is_empty() {
        return None;
    }
    let score = if is_certain { counts.score(thresholds) } else { None };
    Some(FileScore { path: path.into(), engines, score, counts })
}

fn package_score(package: &PackageVerdict, thresholds: &[Percent]) -> PackageScore {
    PackageScore {
        name: package.name.clone(),
        verdict: package.verdict,
        score: if package.is_uncertain { None } else { package.counts.score(thresholds) },
        counts: package.counts,
        new: package.new,
    }
}

fn input(report: &ReportSummary) -> ResultInput<'_> {
    ResultInput {
        path: report.label.as_str().into(),
        engine: report.engine.as_str().into(),
        root: report.root.as_deref().map(|root| paths::display(root).into()),
        complete: report.is_complete(),
    }
}
