//! Decides which outcomes of the last run still stand, so that a retry tries only the other mutants.
//!
//! Each outcome is compared with the working tree in which it was found, and not with that of the
//! latest retry. So editing a test that was written after a kill does not undo that kill.

mod changes;

use crate::diagnostics::{RetryCause, RetryNote};
use crate::model::Status;
use crate::plugin::Plugin;
use crate::project::Project;
use crate::schema::{
    JobRecord, LastRun, ListedFile, ListedMutant, MutantChoice, MutantListing, MutantOutcome,
    TriedFile,
};
use changes::ChangesSinceRound;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

pub struct Retry<'a> {
    pub last: &'a LastRun,
    /// Where the last run is kept.
    pub folder: PathBuf,
    /// The ids that the user named. `None` stands for all survivors.
    named: Option<HashSet<String>>,
    /// One entry for each of `last.rounds`.
    changes: Vec<ChangesSinceRound<'a>>,
}

/// One round's outcomes for a file.
struct EarlierFile<'a> {
    outcomes: &'a BTreeMap<String, MutantOutcome>,
    /// The round's index.
    round: usize,
    /// Why no outcome of the file stands, if none does.
    outdated: Option<RetryCause>,
}

/// What became of a job's mutants in scope, apart from the survivors that are tried again.
#[derive(Default)]
struct Tally {
    /// For each cause, how many mutants it makes the retry try, and the files that it is about.
    tried: BTreeMap<RetryCause, (u64, BTreeSet<String>)>,
    kept_kills: u64,
    /// The other source files that have changed since the kept kills.
    other_sources: BTreeSet<String>,
}

impl<'a> Retry<'a> {
    pub fn new(
        project: &'a Project,
        folder: PathBuf,
        last: &'a LastRun,
        named: Option<HashSet<String>>,
    ) -> Self {
        let changes =
            last.rounds.iter().map(|round| ChangesSinceRound::new(project, &round.snapshot));
        Self { last, folder, named, changes: changes.collect() }
    }

    /// The last run's listing for this job, unless the engine might now list other mutants.
    pub fn listing_for(&self, job: &JobRecord) -> Option<&'a MutantListing> {
        let is_same = |earlier: &&JobRecord| {
            (&earlier.engine, &earlier.root) == (&job.engine, &job.root)
                && earlier.targets.keys().eq(job.targets.keys())
        };
        let listing = self.last.jobs.iter().find(is_same)?.listing.as_ref()?;
        (!self.last.is_indeterminate && self.changes.last()?.leave_alone(listing))
            .then_some(listing)
    }

    /// Whether a file is exactly as it was in the last run.
    pub fn has_same_text(&self, path: &str) -> bool {
        self.changes.last().is_some_and(|changes| !changes.may_include(path))
    }

    /// Gives each chosen mutant its earlier outcome if that stands, and says why others do not.
    pub fn keep_outcomes(&self, plugin: &Plugin, listing: &mut MutantListing) -> Vec<RetryNote> {
        let mut tally = Tally::default();
        let lost_kills =
            Vec::from_iter(self.changes.iter().map(|changes| changes.undoes_kills_of(plugin)));
        for file in &mut listing.files {
            self.keep_in_file(plugin, &lost_kills, file, &mut tally);
        }

        // Without a mutant to try, the engine would not start, and red tests would go unnoticed.
        let may_be_red = self.last.is_indeterminate
            || self.changes.last().is_none_or(|changes| changes.may_affect_tests_of(plugin));
        let is_kill = |mutant: &&mut ListedMutant| {
            mutant.outcome.as_ref().is_some_and(|outcome| outcome.status == Status::Killed)
        };
        if may_be_red
            && listing.count(MutantChoice::Chosen) == 0
            && let Some(kill) =
                listing.files.iter_mut().flat_map(|file| &mut file.mutants).find(is_kill)
        {
            (kill.choice, kill.outcome) = (MutantChoice::Chosen, None);
            tally.kept_kills -= 1;
            tally.add(RetryCause::RunsTests, []);
        }
        tally.into_notes()
    }

    /// `lost_kills` says for each round why none of its kills stands, if none does.
    fn keep_in_file(
        &self,
        plugin: &Plugin,
        lost_kills: &[Option<(RetryCause, Vec<String>)>],
        file: &mut ListedFile,
        tally: &mut Tally,
    ) {
        let earlier_files = self.earlier_files(plugin, file);
        let ListedFile { path, mutants, .. } = file;
        for mutant in mutants.iter_mut().filter(|mutant| mutant.choice == MutantChoice::Chosen) {
            let id = &mutant.about.id;
            let Some((earlier, outcome)) =
                earlier_files.iter().find_map(|file| Some((file, file.outcomes.get(id)?)))
            else {
                tally.add(RetryCause::NoOutcome, [path.clone()]);
                continue;
            };
            let is_survivor = outcome.status.is_survivor();
            if self.named.as_ref().map_or(is_survivor, |named| named.contains(id)) {
                continue;
            }
            if let Some(cause) = earlier.outdated {
                tally.add(cause, [path.clone()]);
            } else if !is_survivor && let Some((cause, paths)) = &lost_kills[earlier.round] {
                tally.add(*cause, paths.clone());
            } else {
                if outcome.status.is_detected() {
                    tally.kept_kills += 1;
                    tally
                        .other_sources
                        .extend(self.changes[earlier.round].changed_sources_of(plugin));
                }
                (mutant.choice, mutant.outcome) = (MutantChoice::Kept, Some(outcome.clone()));
            }
        }
    }

    /// The rounds that have outcomes for a file, from the latest.
    fn earlier_files(&self, plugin: &Plugin, file: &ListedFile) -> Vec<EarlierFile<'_>> {
        let all_ids = TriedFile::hash_ids(file.mutants.iter().map(|mutant| &mutant.about.id));
        let mut found = Vec::new();
        for (round, changes) in self.changes.iter().enumerate().rev() {
            let of_engine = self.last.rounds[round].files.get(plugin.name());
            let Some(tried) = of_engine.and_then(|files| files.get(&file.path)) else { continue };
            let other_mutants = (tried.all_ids != all_ids).then_some(RetryCause::OtherMutants);
            let outdated = changes.undoes_outcomes_in(&file.path).or(other_mutants);
            found.push(EarlierFile { outcomes: &tried.outcomes, round, outdated });
        }
        found
    }
}

impl Tally {
    fn add(&mut self, cause: RetryCause, paths: impl IntoIterator<Item = String>) {
        let (count, all_paths) = self.tried.entry(cause).or_default();
        *count += 1;
        all_paths.extend(paths);
    }

    fn into_notes(self) -> Vec<RetryNote> {
        let mut notes = Vec::new();
        for (cause, (mutants, paths)) in self.tried {
            notes.push(RetryNote::Tried { mutants, cause, paths: Vec::from_iter(paths) });
        }
        if self.kept_kills > 0 && !self.other_sources.is_empty() {
            let paths = Vec::from_iter(self.other_sources);
            notes.push(RetryNote::KillsStand { kills: self.kept_kills, paths });
        }
        notes
    }
}
