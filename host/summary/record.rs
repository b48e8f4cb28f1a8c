//! Builds the record of HEAD. What this run tried replaces its entry in the earlier record, and the
//! rest carries over while it still exists.

use super::Analysis;
use crate::diagnostics::NotRecorded;
use crate::ingest::JobCoverage;
use crate::model::{Counts, FileChange, FileResults, IdBuilder, ScopeMode, Status, Verdict};
use crate::records::{BaseRecord, RecordedProject};
use crate::schema::{Record, RecordSummary, RecordedFile, RecordedMutant, RunStamp};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};

/// `earlier` is ignored under the scope `all`.
pub fn record(
    analysis: &Analysis,
    earlier: Option<&BaseRecord>,
    run: &RunStamp,
) -> Result<Record, NotRecorded> {
    let Analysis { project, evidence, scope, judgement, .. } = analysis;
    if judgement.verdict == Verdict::Indeterminate {
        return Err(NotRecorded::Indeterminate);
    }
    let is_whole = scope.mode == ScopeMode::All;
    let earlier = earlier.filter(|_| !is_whole);
    let usable = Vec::from_iter(evidence.files.iter().filter(|file| is_usable(analysis, file)));
    if usable
        .iter()
        .any(|file| file.tally.total() > 0 || (file.path.is_none() && file.has_mutants()))
    {
        return Err(NotRecorded::MutantsNotListed);
    }

    let recorded = earlier.map(|earlier| &earlier.mutants);
    let with_path = usable.into_par_iter().filter(|file| file.path.is_some());
    let mut files: Vec<_> =
        with_path.map(|file| listed_file(analysis, recorded, file, run)).collect();
    let carried = recorded.map(|recorded| carried_files(analysis, recorded, &files));
    files.extend(carried.into_iter().flatten());
    files.retain(|file| !file.mutants.is_empty() || file.needs_listing);

    let mut engines = earlier.map(|earlier| earlier.header.engines.clone()).unwrap_or_default();
    engines.retain(|name, _| project.wants_engine(name));
    let with_reports = evidence.reports.iter().map(|report| &report.engine);
    for name in
        files.iter().map(|file| &file.engine).chain(with_reports).chain(&project.only_engine)
    {
        engines.entry(name.clone()).or_insert_with(|| is_whole.then(|| run.clone()));
    }
    let has_all_engines = project.only_engine.is_none() || !project.has_other_engines();
    Ok(Record::new(run.clone(), engines, has_all_engines, files))
}

/// The project's score in the base's record, and with the outcomes of this run.
pub fn record_summary(analysis: &Analysis, earlier: &BaseRecord, run: &RunStamp) -> RecordSummary {
    let before: Counts = earlier.mutants.files.iter().map(RecordedFile::counts).sum();
    let after = record(analysis, Some(earlier), run).ok();
    RecordSummary {
        commit: earlier.commit.clone(),
        score_before: before.score(&[]),
        score_after: after.and_then(|record| record.header.project.counts.score(&[])),
    }
}

/// The checks vouch only for the results in scope. Any others must show that they are current.
fn is_usable(analysis: &Analysis, file: &FileResults) -> bool {
    let Analysis { project, evidence, scope, checks, .. } = analysis;
    let Some(path) = &file.path else {
        return scope.files.iter().any(|scoped| std::ptr::eq(scoped.file, file));
    };
    if !project.tree.has_file(path) || project.config.scope.leaves_out(path) {
        return false;
    }
    let is_current = || {
        let text = project.tree.read(path);
        file.origins.iter().all(|origin| origin.source.matches(|| text.as_ref()) == Some(true))
            && evidence.reports_of(file).all(|report| report.ended_well())
            && evidence.reports_of(file).all(|report| report.outdated_tests.is_empty())
    };
    (scope.has_results_for(path) && !checks.has_nothing_to_judge)
        || evidence.runs.coverage(path).any(|(_, coverage)| coverage != JobCoverage::Failed)
        || (file.tally.total() == 0 && is_current())
}

/// A file whose mutants this run has listed. Those that it did not try keep their earlier outcome.
fn listed_file(
    analysis: &Analysis,
    recorded: Option<&RecordedProject>,
    results: &FileResults,
    run: &RunStamp,
) -> RecordedFile {
    let Analysis { project, evidence, .. } = analysis;
    let source = project.tree.source_of(results).unwrap_or_default();
    let lines = Vec::from_iter(source.lines());
    let ids = IdBuilder::new(results, &evidence.strings, &lines).ids();
    let mut file = RecordedFile::without_mutants(results);
    // The mutants that a sample leaves out count as ignored, although nobody excluded them.
    let is_sampled = evidence.is_sampled();
    for (mutant, id) in results.mutants.iter().zip(ids) {
        let is_tried = !matches!(mutant.status, Status::Pending | Status::Ignored);
        let tried = is_tried.then(|| run.clone());
        let mut entry = RecordedMutant::new(mutant, id.to_string(), tried, &evidence.strings);
        if is_sampled && entry.status == Status::Ignored {
            entry.status = Status::Pending;
        }
        file.mutants.push(entry);
    }

    let Some(recorded) = recorded else { return file };
    // A whole run has no noise rules by default, so its outcomes for noise must carry over too.
    if file.counts().pending > 0 || results.mutants.iter().any(|mutant| mutant.noise.is_some()) {
        let partners = recorded.pair(project, results, &evidence.strings);
        for ((mutant, partner), result) in
            file.mutants.iter_mut().zip(partners).zip(&results.mutants)
        {
            if let Some(partner) = partner.filter(|partner| partner.tried.is_some())
                && (mutant.status == Status::Pending || result.noise.is_some())
            {
                mutant.copy_outcome(partner);
            }
        }
    }
    // An engine that was limited to some lines, and did not list, says nothing about the others.
    if let Some(ranges) = evidence.mutated_lines(results)
        && !evidence.reports_of(results).any(|report| report.is_narrowed && report.has_manifest)
        && let Some(earlier) = recorded.earlier_file(results)
    {
        let known: HashSet<_> = file.mutants.iter().map(|mutant| mutant.id.clone()).collect();
        let mut others = moved_file(earlier, &file.path, recorded.change_to(earlier)).mutants;
        others.retain(|mutant| {
            !known.contains(&mutant.id)
                && mutant.line.is_some_and(|line| !ranges.iter().any(|range| range.contains(line)))
        });
        file.needs_listing = true;
        file.mutants.append(&mut others);
        file.mutants.sort_by_key(|mutant| (mutant.line, mutant.column));
    }
    file
}

/// The recorded files that are not among those `listed`. A file that an engine was given and for
/// which it has no results has lost its mutants.
fn carried_files(
    analysis: &Analysis,
    recorded: &RecordedProject,
    listed: &[RecordedFile],
) -> Vec<RecordedFile> {
    let listed: HashSet<_> = listed.iter().map(RecordedFile::key).collect();
    let mut files = BTreeMap::new();
    for (path, file) in recorded.current_files(analysis.project) {
        let is_emptied = analysis
            .evidence
            .runs
            .coverage(path)
            .any(|(engine, coverage)| engine == file.engine && coverage != JobCoverage::Failed);
        let key = (path, file.engine.as_str());
        if !is_emptied && !listed.contains(&key) {
            files.insert(key, moved_file(file, path, recorded.change_to(file)));
        }
    }
    files.into_values().collect()
}

/// Follows a file's mutants through a change, and drops those of the lines that it edits.
fn moved_file(file: &RecordedFile, path: &str, change: Option<&FileChange>) -> RecordedFile {
    let mut moved = RecordedFile { path: path.into(), ..file.clone() };
    let Some(undo) = change.map(FileChange::reversed) else { return moved };
    moved.needs_listing = true;
    moved.mutants.retain_mut(|mutant| {
        mutant.line = mutant.line.and_then(|line| undo.old_line(line));
        mutant.line.is_some()
    });
    moved
}
