//! Finds out what became of the kills that were rechecked, and which of them have regressed.

pub mod base;
mod outcomes;

use crate::diagnostics::{LostKills, PartialRecheckCause, Reason, Warning};
use crate::ingest::Evidence;
use crate::model::{Recheck, RecheckOutcome};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::schema::RecheckSummary;
use crate::select::Selection;
use outcomes::Outcomes;
use std::collections::BTreeMap;

/// The default is what a run without a record has.
#[derive(Default)]
pub struct Rechecks {
    /// By the index of the file in `Evidence::files`.
    pub by_file: BTreeMap<usize, Vec<Recheck>>,
    /// How many kills the edited tests may have made. `None` unless those were rechecked.
    affected: Option<u64>,
    /// Why the rechecks may have missed a kill.
    why_partial: Option<PartialRecheckCause>,
    /// Whether engines ran because of the record. If they failed, that counts even if the scope is
    /// empty.
    pub has_started_engines: bool,
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
}

impl Rechecks {
    /// Every survivor among the affected kills counts as regressed, until [`base::confirm`].
    pub fn find(
        project: &Project,
        selection: &Selection,
        plan: &RecheckPlan,
        evidence: &Evidence,
    ) -> Self {
        let has_jobs = evidence.runs.manifests.values().any(|run| !run.jobs.is_empty());
        let has_files = !plan.files_to_try.is_empty() || !plan.files_to_list.is_empty();
        let mut found = Self { has_started_engines: has_jobs && has_files, ..Self::default() };
        if plan.edited_tests.is_empty() {
            return found;
        }

        let Outcomes { by_file, listed, tried, noise, has_reformatted_code } =
            outcomes::find(project, selection, plan, evidence);
        found.by_file = by_file;
        let mut existing = &plan.affected - &noise;
        existing.retain(|id| !plan.likely_gone.contains(id) || listed.contains(id));
        let is_in_sample = |id: &str| plan.chosen.contains(id) || tried.contains(id);
        let affected = existing.len() as u64;
        let sample = existing.iter().filter(|id| is_in_sample(id)).count() as u64;
        found.affected = Some(affected);
        if sample < affected {
            found.warnings.push(Warning::SampledRechecks { sample, affected });
        }

        // A mutant whose line has moved is tried in another file.
        let is_wanted_in_place = |id| {
            existing.contains(id) && plan.chosen.contains(id) && !plan.likely_gone.contains(id)
        };
        let lacks_engine = plan.recorded.current_files(project).any(|(path, file)| {
            file.mutants.iter().any(|mutant| is_wanted_in_place(mutant.id.as_str()))
                && evidence.runs.coverage(path).next().is_none()
        });
        found.why_partial = if lacks_engine {
            Some(PartialRecheckCause::NoEngine)
        } else if found.count(RecheckOutcome::Untestable) > 0 {
            Some(PartialRecheckCause::Untestable)
        } else if has_reformatted_code && existing.len() + noise.len() < plan.affected.len() {
            Some(PartialRecheckCause::ReformattedCode)
        } else {
            plan.why_partial
        };
        if let Some(cause) = found.why_partial {
            found
                .warnings
                .push(Warning::PartlyRechecked { paths: plan.edited_tests.clone(), cause });
        }
        found
    }

    /// For `report`, which cannot try a mutant at the base, and so only warns of the survivors. The
    /// rechecks of collected runs stand if they all hold.
    pub fn without_trying(self, evidence: &Evidence) -> Self {
        let mut all = self.by_file.values().flatten();
        if self.why_partial.is_none() && all.all(|recheck| recheck.outcome == RecheckOutcome::Held)
        {
            return self;
        }
        let (mut lost, mut paths) = (Vec::new(), Vec::new());
        for (file_index, recheck) in self.with_outcome(RecheckOutcome::Regressed) {
            lost.push(recheck);
            paths.extend(evidence.files[file_index].path.clone());
        }
        paths.dedup();
        let (count, by_test) = (lost.len() as u64, LostKills::by_test(lost));
        let warning = (count > 0).then_some(Warning::MaybeRegressed { count, by_test, paths });
        Self { warnings: Vec::from_iter(warning), ..Self::default() }
    }

    /// Whether the change edits tests and those were rechecked.
    pub fn are_done(&self) -> bool {
        self.affected.is_some()
    }

    pub fn count(&self, outcome: RecheckOutcome) -> u64 {
        self.with_outcome(outcome).count() as u64
    }

    pub fn summary(&self) -> Option<RecheckSummary> {
        use RecheckOutcome::*;
        let [held, regressed, old, untestable] =
            [Held, Regressed, Old, Untestable].map(|outcome| self.count(outcome));
        let tried = held + regressed + old + untestable;
        Some(RecheckSummary { affected: self.affected?, tried, held, regressed, old })
    }

    /// Each recheck comes with the index of its file.
    fn with_outcome(&self, outcome: RecheckOutcome) -> impl Iterator<Item = (usize, &Recheck)> {
        self.by_file.iter().flat_map(move |(&file, rechecks)| {
            rechecks.iter().filter(move |one| one.outcome == outcome).map(move |one| (file, one))
        })
    }
}
