//! Decides which outcomes of the last run still stand, so that a retry tries only the other
//! mutants.
//!
//! Each outcome is compared with the working tree in which it was found, and not with that of the
//! latest retry. So editing a test that was written after a kill does not undo that kill.

mod changes;
mod first_change;

pub use first_change::FirstChange;

use crate::diagnostics::{JobName, RetryCause, RetryNote};
use crate::plugin::Plugin;
use crate::project::Project;
use crate::schema::{
    JobRecord, LastRun, ListedFile, MutantChoice, MutantListing, MutantOutcome, TriedFile,
};
use changes::ChangesSinceRun;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

pub struct Retry<'a> {
    project: &'a Project,
    pub last: &'a LastRun,
    /// Where the last run is kept.
    pub folder: PathBuf,
    /// The ids that the user named. `None` stands for all survivors.
    named: Option<HashSet<String>>,
    /// One entry for each of `last.runs`.
    changes: Vec<ChangesSinceRun<'a>>,
}

/// One run's outcomes for a file.
struct EarlierFile<'a> {
    outcomes: &'a BTreeMap<String, MutantOutcome>,
    /// The run's index.
    run: usize,
    /// Why no outcome of the file stands, if none does.
    outdated: Option<RetryCause>,
}

/// What became of a job's mutants in scope, apart from the survivors that are tried again.
#[derive(Default)]
struct NoteBuilder {
    /// For each cause, how many mutants it makes the retry try, and the files that it is about.
    tried: BTreeMap<RetryCause, (u64, BTreeSet<String>)>,
    kept_kills: u64,
    /// The indexes of the runs that the kept kills are from.
    runs_with_kept_kills: BTreeSet<usize>,
}

impl<'a> Retry<'a> {
    pub fn new(
        project: &'a Project,
        folder: PathBuf,
        last: &'a LastRun,
        named: Option<HashSet<String>>,
        own_output: &[String],
    ) -> Self {
        let changes =
            last.runs.iter().map(|run| ChangesSinceRun::new(project, &run.snapshot, own_output));
        Self { project, last, folder, named, changes: changes.collect() }
    }

    /// The last run's listing for this job, unless the engine might now list other mutants.
    pub fn listing_for(&self, job: &JobRecord) -> Option<&'a MutantListing> {
        let is_same = |earlier: &&JobRecord| {
            (&earlier.engine, &earlier.root) == (&job.engine, &job.root)
                && earlier.targets.keys().eq(job.targets.keys())
        };
        let listing = self.last.jobs.iter().find(is_same)?.listing.as_ref()?;
        (!self.last.is_indeterminate && self.changes.last()?.leave_listing_valid(listing))
            .then_some(listing)
    }

    /// Whether a file is exactly as it was in the last run.
    pub fn has_same_text(&self, path: &str) -> bool {
        self.changes.last().is_some_and(|changes| !changes.may_have_changed(path))
    }

    /// Gives each chosen mutant its earlier outcome if that stands, and says why others do not.
    pub fn keep_outcomes(
        &self,
        job: &JobName,
        plugin: &Plugin,
        listing: &mut MutantListing,
    ) -> Vec<RetryNote> {
        let mut notes = NoteBuilder::default();
        let outdated_kills = Vec::from_iter(
            self.changes.iter().map(|changes| changes.why_kills_are_outdated(plugin)),
        );
        for file in &mut listing.files {
            self.keep_in_file(plugin, &outdated_kills, file, &mut notes);
        }
        self.choose_kills_to_run_tests(plugin, listing, &mut notes);
        let runs = notes.runs_with_kept_kills.iter();
        let other_sources =
            runs.flat_map(|&run| self.changes[run].changed_sources_of(plugin)).collect();
        notes.finish(job, other_sources)
    }

    /// An engine runs the unmutated tests only of the packages in which it has a mutant to try. So
    /// one kill is tried again in each other package whose tests may now fail.
    fn choose_kills_to_run_tests(
        &self,
        plugin: &Plugin,
        listing: &mut MutantListing,
        notes: &mut NoteBuilder,
    ) {
        let mut by_package: BTreeMap<String, Vec<&mut ListedFile>> = BTreeMap::new();
        for file in &mut listing.files {
            by_package.entry(file.package.clone()).or_default().push(file);
        }
        let has_several = by_package.len() > 1;
        for files in by_package.into_values() {
            let folder = has_several.then(|| self.project.classify().package_of(&files[0].path));
            let may_fail = self.last.is_indeterminate
                || self
                    .changes
                    .last()
                    .is_none_or(|changes| changes.may_break_tests(plugin, folder));
            let mutants = Vec::from_iter(files.into_iter().flat_map(|file| &mut file.mutants));
            if !may_fail || mutants.iter().any(|mutant| mutant.choice == MutantChoice::Chosen) {
                continue;
            }
            let with_status = mutants
                .into_iter()
                .filter_map(|mutant| Some((mutant.outcome.as_ref()?.status, mutant)));
            // A kill comes before a timeout, which takes longer.
            if let Some((status, mutant)) = with_status.min_by_key(|(status, _)| *status)
                && status.is_detected()
            {
                (mutant.choice, mutant.outcome) = (MutantChoice::Chosen, None);
                notes.kept_kills -= 1;
                notes.add(RetryCause::RunsTests, []);
            }
        }
    }

    /// `outdated_kills` says for each run why none of its kills stands, if none does.
    fn keep_in_file(
        &self,
        plugin: &Plugin,
        outdated_kills: &[Option<(RetryCause, Vec<String>)>],
        file: &mut ListedFile,
        notes: &mut NoteBuilder,
    ) {
        let earlier_files = self.earlier_files(plugin, file);
        let ListedFile { path, mutants, .. } = file;
        for mutant in mutants.iter_mut().filter(|mutant| mutant.choice == MutantChoice::Chosen) {
            let id = &mutant.about.id;
            let Some((earlier, outcome)) =
                earlier_files.iter().find_map(|file| Some((file, file.outcomes.get(id)?)))
            else {
                notes.add(RetryCause::NoOutcome, [path.clone()]);
                continue;
            };
            let is_survivor = outcome.status.is_survivor();
            if self.named.as_ref().map_or(is_survivor, |named| named.contains(id)) {
                continue;
            }
            if let Some(cause) = earlier.outdated {
                notes.add(cause, [path.clone()]);
            } else if !is_survivor && let Some((cause, paths)) = &outdated_kills[earlier.run] {
                notes.add(*cause, paths.clone());
            } else {
                if outcome.status.is_detected() {
                    notes.kept_kills += 1;
                    notes.runs_with_kept_kills.insert(earlier.run);
                }
                (mutant.choice, mutant.outcome) = (MutantChoice::Kept, Some(outcome.clone()));
            }
        }
    }

    /// The runs that have outcomes for a file, from the latest.
    fn earlier_files(&self, plugin: &Plugin, file: &ListedFile) -> Vec<EarlierFile<'_>> {
        let all_ids = TriedFile::hash_ids(file.mutants.iter().map(|mutant| &mutant.about.id));
        let mut found = Vec::new();
        for (run, changes) in self.changes.iter().enumerate().rev() {
            let of_engine = self.last.runs[run].files.get(plugin.name());
            let Some(tried) = of_engine.and_then(|files| files.get(&file.path)) else { continue };
            let other_mutants = (tried.all_ids != all_ids).then_some(RetryCause::OtherMutants);
            let outdated = changes.why_outcomes_are_outdated(&file.path).or(other_mutants);
            found.push(EarlierFile { outcomes: &tried.outcomes, run, outdated });
        }
        found
    }
}

impl NoteBuilder {
    fn add(&mut self, cause: RetryCause, paths: impl IntoIterator<Item = String>) {
        let (count, all_paths) = self.tried.entry(cause).or_default();
        *count += 1;
        all_paths.extend(paths);
    }

    /// `other_sources` are the source files that have changed since the kept kills.
    fn finish(self, job: &JobName, other_sources: BTreeSet<String>) -> Vec<RetryNote> {
        let mut notes = Vec::new();
        for (cause, (mutants, paths)) in self.tried {
            notes.push(RetryNote::Tried {
                job: job.clone(),
                mutants,
                cause,
                paths: Vec::from_iter(paths),
            });
        }
        if self.kept_kills > 0 && !other_sources.is_empty() {
            let paths = Vec::from_iter(other_sources);
            notes.push(RetryNote::KillsStand { job: job.clone(), kills: self.kept_kills, paths });
        }
        notes
    }
}
