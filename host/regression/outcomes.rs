//! Looks up the kills of the edited tests among the mutants of a run.

use crate::ingest::Evidence;
use crate::model::{FileResults, Mutant, Recheck, RecheckOutcome, ScopeMode, Status};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::schema::RecordedMutant;
use crate::select::{Equivalents, Selection};
use std::collections::{BTreeMap, HashSet};

#[derive(Default)]
pub struct Outcomes<'a> {
    /// By the index of the file in `Evidence::files`.
    pub by_file: BTreeMap<usize, Vec<Recheck>>,
    /// The recorded ids of the affected kills that the engines still list.
    pub listed: HashSet<&'a str>,
    /// Those of `listed` that were tried. The scope can have some that the sample lacks.
    pub tried: HashSet<&'a str>,
    /// The recorded ids of the affected kills that a noise rule leaves out. They are not `listed`.
    pub noise: HashSet<&'a str>,
    /// Whether an added line outside the scope has a mutant that is not in the record. The line was
    /// then reformatted, which changes the ids of its mutants.
    pub has_reformatted_code: bool,
}

pub fn find<'a>(
    project: &Project,
    selection: &Selection,
    plan: &RecheckPlan<'a>,
    evidence: &Evidence,
) -> Outcomes<'a> {
    let is_affected = |mutant: &RecordedMutant| plan.affected.contains(mutant.id.as_str());
    let equivalents = Equivalents::new(project, selection);
    let mut found = Outcomes::default();
    for (file_index, file) in evidence.files.iter().enumerate() {
        let own_mutants = plan.recorded.earlier_file(file).map_or(&[][..], |it| &it.mutants);
        let change = file.path.as_deref().and_then(|path| selection.change_to(path));
        if change.is_none() && !own_mutants.iter().any(is_affected) {
            continue;
        }
        let is_in_scope = scope_of(project, selection, file);
        let ids = equivalents.of_file(file, &evidence.strings, |_| false);
        let partners = plan.recorded.pair(project, file, &evidence.strings);
        for (index, (mutant, partner)) in file.mutants.iter().zip(partners).enumerate() {
            let Some(recorded) = partner else {
                let is_added =
                    change.zip(mutant.lines()).is_some_and(|(it, lines)| it.touches(lines));
                found.has_reformatted_code |= is_added && !is_in_scope(mutant);
                continue;
            };
            // New code can have a line in common with code that another file has lost.
            let is_new_code =
                is_in_scope(mutant) && !own_mutants.iter().any(|own| own.id == recorded.id);
            if !is_affected(recorded) || is_new_code {
                continue;
            }
            if mutant.noise.is_some() {
                found.noise.insert(&recorded.id);
                continue;
            }
            found.listed.insert(&recorded.id);
            if let Some(outcome) = outcome_of(mutant, plan.chosen.contains(recorded.id.as_str())) {
                found.tried.insert(&recorded.id);
                let id = ids[index].id.to_string();
                let killer = recorded.killed_by.clone().unwrap_or_default();
                found.by_file.entry(file_index).or_default().push(Recheck {
                    index,
                    id,
                    killer,
                    outcome,
                });
            }
        }
    }
    found
}

/// Returns a function that tells whether a mutant of the file is in the scope `change`.
fn scope_of(
    project: &Project,
    selection: &Selection,
    file: &FileResults,
) -> impl Fn(&Mutant) -> bool {
    let path = file.path.as_deref().unwrap_or_default();
    let is_changed = selection.change_to(path).is_some();
    let in_scope = selection.lines_in_scope(project, ScopeMode::Change, path);
    move |mutant| {
        is_changed
            && in_scope.as_ref().zip(mutant.lines()).is_none_or(|(set, lines)| set.touches(lines))
    }
}

fn outcome_of(mutant: &Mutant, is_chosen: bool) -> Option<RecheckOutcome> {
    match mutant.status {
        Status::Killed | Status::Timeout => Some(RecheckOutcome::Held),
        Status::Survived | Status::NoCoverage => Some(RecheckOutcome::Regressed),
        Status::Unviable | Status::Error => Some(RecheckOutcome::Untestable),
        Status::Pending if is_chosen => Some(RecheckOutcome::Pending),
        Status::Pending | Status::Ignored => None,
    }
}
