//! What the run at the base is to try, and what follows from its outcomes.

use super::Rechecks;
use crate::diagnostics::{LogPlace, Reason, Warning};
use crate::ingest::Evidence;
use crate::model::{FileChange, Recheck, RecheckOutcome};
use crate::project::Project;
use crate::records::RecordedProject;
use crate::schema::{RecordedFile, RecordedMutant};
use std::collections::{BTreeMap, HashMap};

/// The mutants that seem to have regressed, with the changes that lead back to the base. `changes`
/// lead from the base to the working tree.
pub fn mutants_to_try(
    rechecks: &Rechecks,
    evidence: &Evidence,
    changes: &[FileChange],
) -> RecordedProject {
    let mut files = BTreeMap::new();
    for (file_index, Recheck { index, id, .. }) in rechecks.with_outcome(RecheckOutcome::Regressed)
    {
        let results = &evidence.files[file_index];
        let mutant =
            RecordedMutant::new(&results.mutants[*index], id.clone(), None, &evidence.strings);
        let file =
            files.entry(file_index).or_insert_with(|| RecordedFile::without_mutants(results));
        file.mutants.push(mutant);
    }
    let undone = changes.iter().map(FileChange::reversed).collect();
    RecordedProject::new(files.into_values().collect(), undone)
}

/// Takes in the `evidence` of the run at the base. A mutant that survives there too is old.
pub fn confirm(
    rechecks: &mut Rechecks,
    base: &Project,
    mutants: &RecordedProject,
    evidence: &Evidence,
) {
    let mut at_base = HashMap::new();
    for file in evidence.files.iter().filter(|_| evidence.problems.is_empty()) {
        let partners = mutants.pair(base, file, &evidence.strings);
        for (mutant, partner) in file.mutants.iter().zip(partners) {
            at_base.extend(partner.map(|partner| (&partner.id, mutant)));
        }
    }
    let mut untried = 0;
    let all = rechecks.by_file.values_mut().flatten();
    for recheck in all.filter(|recheck| recheck.outcome == RecheckOutcome::Regressed) {
        match at_base.get(&recheck.id) {
            Some(mutant) if mutant.status.is_survivor() => recheck.outcome = RecheckOutcome::Old,
            Some(mutant) if mutant.status.is_detected() => {
                recheck.killer = mutant.killer(&evidence.strings).unwrap_or(recheck.killer.clone());
            }
            _ => untried += 1,
        }
    }

    let problem = evidence.problems.first().cloned().map(without_log);
    if problem.as_ref().is_some_and(Reason::is_stop_by_user) {
        rechecks.problems.extend(problem);
    } else if untried > 0 {
        let cause = problem.map(|problem| problem.to_string());
        rechecks.warnings.push(Warning::NotTriedAtBase { count: untried, cause });
    }
}

/// The logs of the run at the base are not kept, because it does not become the last run.
fn without_log(reason: Reason) -> Reason {
    match reason {
        Reason::WithLog { problem, cause, .. } => {
            Reason::WithLog { problem, cause, log: LogPlace::NotKept }
        }
        reason => reason,
    }
}
