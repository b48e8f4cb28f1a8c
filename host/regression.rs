//! Finds out what became of the kills that were rechecked, and which of them the change has lost.

use crate::diagnostics::{LogPlace, LostKills, Reason, Warning};
use crate::ingest::Evidence;
use crate::model::{FileChange, Recheck, RecheckOutcome, Status};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::records::RecordedProject;
use crate::schema::{RecheckSummary, RecordedFile, RecordedMutant};
use crate::select::{Equivalents, Selection};
use std::collections::{BTreeMap, HashMap};

/// The default is what a run without a record has.
#[derive(Default)]
pub struct Rechecks {
    /// By the index of the file in `Evidence::files`.
    pub by_file: BTreeMap<usize, Vec<Recheck>>,
    /// How many kills the edited tests may have made.
    affected: u64,
    /// The files with edited tests that need no warning, because their kills were rechecked.
    pub rechecked_tests: Vec<String>,
    /// Whether engines ran because of the record. If they failed, that counts even if the scope is
    /// empty.
    pub has_started_engines: bool,
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
}

impl Rechecks {
    /// Every survivor among the affected kills counts as regressed, until [`Self::confirm`].
    pub fn find(
        project: &Project,
        selection: &Selection,
        plan: &RecheckPlan,
        evidence: &Evidence,
    ) -> Self {
        let mut found = Self { affected: plan.affected.len() as u64, ..Self::default() };
        let is_affected = |mutant: &RecordedMutant| plan.affected.contains(mutant.id.as_str());
        let equivalents = Equivalents::new(project, selection);
        for (file_index, file) in evidence.files.iter().enumerate() {
            if !plan
                .recorded
                .earlier_file(file)
                .is_some_and(|it| it.mutants.iter().any(is_affected))
            {
                continue;
            }
            let ids = equivalents.of_file(file, &evidence.strings, |_| false);
            let partners = plan.recorded.pair(project, file, &evidence.strings);
            for (index, partner) in partners.into_iter().enumerate() {
                let Some(recorded) = partner.filter(|it| is_affected(it)) else { continue };
                let outcome = match file.mutants[index].status {
                    Status::Killed | Status::Timeout => RecheckOutcome::Held,
                    Status::Survived | Status::NoCoverage => RecheckOutcome::Regressed,
                    Status::Unviable | Status::Error => RecheckOutcome::Untestable,
                    Status::Pending if plan.chosen.contains(recorded.id.as_str()) => {
                        RecheckOutcome::Pending
                    }
                    Status::Pending | Status::Ignored => continue,
                };
                let (id, killer) =
                    (ids[index].id.to_string(), recorded.killed_by.clone().unwrap_or_default());
                found.by_file.entry(file_index).or_default().push(Recheck {
                    index,
                    id,
                    killer,
                    outcome,
                });
            }
        }

        let sample = plan.affected.intersection(&plan.chosen).count() as u64;
        if sample < found.affected {
            found.warnings.push(Warning::SampledRechecks { sample, affected: found.affected });
        }
        // If no engine was there to try the kills, the warning about the edited tests has to stay.
        let is_in_sample = |mutant: &RecordedMutant| {
            is_affected(mutant) && plan.chosen.contains(mutant.id.as_str())
        };
        let lacks_engine = |(path, file): (&str, &RecordedFile)| {
            file.mutants.iter().any(is_in_sample) && evidence.runs.coverage(path).next().is_none()
        };
        if !plan.recorded.current_files(project).any(lacks_engine) {
            found.rechecked_tests = plan.rechecked_tests.clone();
        }
        found.has_started_engines =
            evidence.runs.manifests.values().any(|run| !run.jobs.is_empty())
                && !(plan.files_to_try.is_empty() && plan.files_to_list.is_empty());
        found
    }

    /// For `report`, which cannot try a mutant at the base, and so only warns of the survivors. The
    /// rechecks of collected runs stand if they all hold.
    pub fn without_trying(self, evidence: &Evidence) -> Self {
        let has_all_held =
            self.by_file.values().flatten().all(|one| one.outcome == RecheckOutcome::Held);
        if self.affected == 0
            || (has_all_held && self.has_started_engines && !self.rechecked_tests.is_empty())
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

    pub fn count(&self, outcome: RecheckOutcome) -> u64 {
        self.with_outcome(outcome).count() as u64
    }

    /// The mutants that seem to have regressed, as seen from the base. `changes` lead from the base
    /// to the working tree.
    pub fn seen_from_base(&self, evidence: &Evidence, changes: &[FileChange]) -> RecordedProject {
        let mut files = BTreeMap::new();
        for (file_index, Recheck { index, id, .. }) in self.with_outcome(RecheckOutcome::Regressed)
        {
            let results = &evidence.files[file_index];
            let file =
                files.entry(file_index).or_insert_with(|| RecordedFile::without_mutants(results));
            file.mutants.push(RecordedMutant::new(
                &results.mutants[*index],
                id.clone(),
                None,
                &evidence.strings,
            ));
        }
        RecordedProject::new(
            files.into_values().collect(),
            changes.iter().map(FileChange::reversed).collect(),
        )
    }

    /// Takes in the evidence of the run at the base. A mutant that survives there too is old.
    pub fn confirm(&mut self, base: &Project, mutants: &RecordedProject, evidence: &Evidence) {
        let mut at_base = HashMap::new();
        for file in evidence.files.iter().filter(|_| evidence.problems.is_empty()) {
            for (mutant, partner) in
                file.mutants.iter().zip(mutants.pair(base, file, &evidence.strings))
            {
                at_base.extend(partner.map(|partner| (&partner.id, mutant)));
            }
        }
        let mut untried = 0;
        let rechecks = self.by_file.values_mut().flatten();
        for recheck in rechecks.filter(|one| one.outcome == RecheckOutcome::Regressed) {
            match at_base.get(&recheck.id) {
                Some(mutant) if mutant.status.is_survivor() => {
                    recheck.outcome = RecheckOutcome::Old
                }
                Some(mutant) if mutant.status.is_detected() => {
                    if let Some(killer) = mutant.killer(&evidence.strings) {
                        recheck.killer = killer;
                    }
                }
                _ => untried += 1,
            }
        }

        // The logs of this run are not kept, because it does not become the last run.
        let problem = evidence.problems.first().cloned().map(|problem| match problem {
            Reason::WithLog { problem, cause, .. } => {
                Reason::WithLog { problem, cause, log: LogPlace::NotKept }
            }
            problem => problem,
        });
        if problem.as_ref().is_some_and(Reason::is_stop_by_user) {
            self.problems.extend(problem);
        } else if untried > 0 {
            let cause = problem.map(|problem| problem.to_string());
            self.warnings.push(Warning::NotTriedAtBase { count: untried, cause });
        }
    }

    /// Returns `None` unless tests were edited and the record was asked about them.
    pub fn summary(&self) -> Option<RecheckSummary> {
        use RecheckOutcome::*;
        let [held, regressed, old, untestable] =
            [Held, Regressed, Old, Untestable].map(|it| self.count(it));
        let (affected, tried) = (self.affected, held + regressed + old + untestable);
        (affected > 0 || !self.rechecked_tests.is_empty()).then_some(RecheckSummary {
            affected,
            tried,
            held,
            regressed,
            old,
        })
    }

    fn with_outcome(&self, outcome: RecheckOutcome) -> impl Iterator<Item = (usize, &Recheck)> {
        let all = self
            .by_file
            .iter()
            .flat_map(|(&file, rechecks)| rechecks.iter().map(move |one| (file, one)));
        all.filter(move |(_, recheck)| recheck.outcome == outcome)
    }
}
