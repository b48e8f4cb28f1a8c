//! Builds what the cache keeps of a run for `explain`, `accept` and `retry`.

use super::Analysis;
use crate::model::{FileResults, Status, Verdict};
use crate::schema::{
    FileState, LastRun, MutantChoice, MutantOutcome, RunManifest, RunOutcomes, Snapshot, Survivor,
    TriedFile,
};
use crate::select::Equivalents;
use std::collections::{BTreeMap, HashSet};

/// `snapshot` is the working tree from before the run, and `earlier` is the run that was retried.
pub fn last_run(
    analysis: &Analysis,
    survivors: &[Survivor],
    manifest: &RunManifest,
    mut snapshot: Snapshot,
    earlier: Option<&LastRun>,
    options: serde_json::Value,
) -> LastRun {
    let is_indeterminate = analysis.judgement.verdict == Verdict::Indeterminate;
    let listings = manifest.jobs.iter().filter_map(|job| job.listing.as_ref());
    let kept: HashSet<_> = (listings.flat_map(|listing| listing.mutants()))
        .filter(|mutant| mutant.choice == MutantChoice::Kept)
        .map(|mutant| &mutant.about.id)
        .collect();

    // An indeterminate retry, as with a new test that fails, must lose nothing.
    let mut survivors: Vec<_> = survivors.iter().cloned().map(Survivor::into_owned).collect();
    let mut runs = earlier.map(|earlier| earlier.runs.clone()).unwrap_or_default();
    if is_indeterminate {
        let known: HashSet<_> = survivors.iter().map(|survivor| survivor.id.clone()).collect();
        let earlier = earlier.iter().flat_map(|earlier| &earlier.survivors);
        survivors.extend(earlier.filter(|survivor| !known.contains(&survivor.id)).cloned());
    }
    runs.retain_mut(|run| retain_outcomes(run, |id| is_indeterminate || kept.contains(id)));

    snapshot.files.extend(manifest.touched.iter().map(|path| (path.clone(), FileState::Unknown)));
    let is_worth_keeping = |id: &String, status: Status| {
        // The kills of a run that went wrong are not to be trusted.
        let is_final = !is_indeterminate && (status.is_detected() || status == Status::Unviable);
        !kept.contains(id) && (is_final || status.is_survivor())
    };
    let mut run = RunOutcomes { snapshot, files: BTreeMap::new() };
    let equivalents = Equivalents::new(analysis.project, analysis.selection);
    for file in &analysis.evidence.files {
        let Some(path) = file.path.clone() else { continue };
        let tried = tried_file(analysis, &equivalents, file, is_worth_keeping);
        run.files.entry(file.engine.clone()).or_default().insert(path, tried);
    }
    runs.push(run);

    LastRun {
        release: LastRun::RELEASE.into(),
        lane: analysis.lane.into(),
        options,
        is_indeterminate,
        survivors,
        jobs: manifest.jobs.clone(),
        runs,
    }
}

/// The ids of a file's mutants, as a listing gives them.
pub(super) fn ids_of(
    analysis: &Analysis,
    equivalents: &Equivalents,
    file: &FileResults,
) -> Vec<String> {
    let answers = equivalents.of_file(file, &analysis.evidence.strings, |_| false);
    answers.iter().map(|answer| answer.id.to_string()).collect()
}

fn tried_file(
    analysis: &Analysis,
    equivalents: &Equivalents,
    file: &FileResults,
    is_worth_keeping: impl Fn(&String, Status) -> bool,
) -> TriedFile {
    let ids = ids_of(analysis, equivalents, file);
    let mut tried = TriedFile { all_ids: TriedFile::hash_ids(&ids), outcomes: BTreeMap::new() };
    for (id, mutant) in ids.into_iter().zip(&file.mutants) {
        if is_worth_keeping(&id, mutant.status) {
            tried.outcomes.insert(id, MutantOutcome::of(mutant, &analysis.evidence.strings));
        }
    }
    tried
}

/// Removes the outcomes whose ids `is_needed` refuses, and returns whether any is left.
fn retain_outcomes(run: &mut RunOutcomes, is_needed: impl Fn(&String) -> bool) -> bool {
    let mut has_outcome = false;
    for file in run.files.values_mut().flat_map(BTreeMap::values_mut) {
        file.outcomes.retain(|id, _| is_needed(id));
        has_outcome |= !file.outcomes.is_empty();
    }
    has_outcome
}
