//! Decides which mutants outside the scope a run tries because of the base's record: the kills of
//! edited tests and, for `--record`, what the next record needs.

mod edited_killers;
mod sample;

use crate::model::{Status, Strings, paths};
use crate::project::Project;
use crate::records::{BaseRecord, RecordedProject};
use crate::schema::{MutantChoice, MutantListing, RecordedMutant};
use crate::select::{self, Selection, SettingsOwner};
use edited_killers::EditedKillers;
use sample::Candidate;
use std::collections::{BTreeSet, HashSet};

/// Each mutant is given by its id in the record.
pub struct RecheckPlan<'a> {
    pub recorded: &'a RecordedProject,
    /// The files with edited tests of which the record can tell what they killed.
    pub rechecked_tests: Vec<String>,
    /// The kills that the edited tests may have made.
    pub affected: HashSet<&'a str>,
    /// The mutants to try.
    pub chosen: HashSet<&'a str>,
    /// How many mutants without a recorded outcome may be tried too.
    pub max_unrecorded: usize,
    /// The files that an engine gets although they may be outside the scope.
    pub files_to_try: BTreeSet<String>,
    /// Further files, which only an engine that can list its mutants gets.
    pub files_to_list: BTreeSet<String>,
}

impl<'a> RecheckPlan<'a> {
    /// The plan to recheck the edited tests of a change.
    pub fn new(project: &'a Project, selection: &Selection, record: &'a BaseRecord) -> Self {
        let mut plan = Self::empty(&record.mutants);
        let edits = select::edited_tests(project, selection);
        if edits.is_empty() || project.config.max_rechecks() == 0 {
            return plan;
        }
        // A record that is older than the base does not know the tests that were added in between.
        let old_text = |commit, path| select::text_at(project, commit, path);
        let base = selection.base.as_deref().unwrap_or_default();
        for edit in &edits {
            if old_text(&record.commit, &edit.old_path) == old_text(base, &edit.old_path) {
                plan.rechecked_tests.push(edit.path.clone());
            }
        }

        let mut killers = EditedKillers::new(project, selection, &edits);
        let mut candidates = Vec::new();
        for (path, file) in record.mutants.current_files(project) {
            let undo = record.mutants.change_to(file).map(|change| change.reversed());
            for mutant in file.mutants.iter().filter(|mutant| mutant.status == Status::Killed) {
                let Some(link) = killers.link(path, &file.engine, mutant) else { continue };
                // A mutant whose own line was edited is most likely gone.
                let may_be_gone = undo
                    .as_ref()
                    .zip(mutant.line)
                    .is_some_and(|(undo, line)| undo.old_line(line).is_none());
                plan.affected.insert(&mutant.id);
                candidates.push(Candidate { rank: (may_be_gone, link), path, file, mutant });
            }
        }
        plan.choose(sample::take(project, candidates));
        plan
    }

    /// The plan to try all of these mutants, and no others.
    pub fn of_all(project: &'a Project, recorded: &'a RecordedProject) -> Self {
        let mut plan = Self::empty(recorded);
        for (path, file) in recorded.current_files(project) {
            plan.choose(file.mutants.iter().map(|mutant| (path, mutant)).collect());
        }
        plan
    }

    fn empty(recorded: &'a RecordedProject) -> Self {
        Self {
            recorded,
            rechecked_tests: Vec::new(),
            affected: HashSet::new(),
            chosen: HashSet::new(),
            max_unrecorded: 0,
            files_to_try: BTreeSet::new(),
            files_to_list: BTreeSet::new(),
        }
    }

    /// Adds what `--record` needs. An edit outside the scope, such as a removed line, also changes
    /// which mutants a file has, and new settings can do that to any file.
    pub fn add_work_for_record(&mut self, project: &'a Project, selection: &Selection) {
        let classify = project.classify();
        self.max_unrecorded = project.config.max_rechecks();
        let changed = selection.changed_paths().filter(|path| classify.is_production(path));
        self.files_to_try.extend(changed.map(String::from));

        for (path, file) in self.recorded.current_files(project) {
            if file.needs_listing || file.counts().pending > 0 {
                self.files_to_list.insert(path.into());
            }
        }
        let mut settings = selection.changed_settings.iter();
        if selection.old_config(project).is_some()
            || settings.any(|settings| settings.owner != SettingsOwner::TestRunner)
        {
            self.files_to_list.extend(classify.production().into_iter().map(String::from));
        }
        self.choose_survivors(project, &select::new_or_changed_tests(project, selection));
    }

    /// Chooses recorded survivors that these test files may now kill. Those come first in whose
    /// files the tests already kill, and then those that have waited longest.
    fn choose_survivors(&mut self, project: &'a Project, tests: &[String]) {
        let mut candidates = Vec::new();
        for (path, file) in self.recorded.current_files(project) {
            let killers =
                file.mutants.iter().filter_map(|one| one.killed_by.as_ref()?.file.as_ref());
            let kills_here = killers.chain([&file.path]).any(|killer| tests.contains(killer));
            let is_in_package = tests.iter().any(|test| {
                paths::contains(project.classify().package_of(test), path)
                    && edited_killers::may_use(project, &file.engine, test)
            });
            if kills_here || is_in_package {
                for mutant in file.mutants.iter().filter(|mutant| mutant.status.is_survivor()) {
                    candidates.push(Candidate {
                        rank: (!kills_here, &mutant.tried),
                        path,
                        file,
                        mutant,
                    });
                }
            }
        }
        self.choose(sample::take(project, candidates));
    }

    fn choose(&mut self, mutants: Vec<(&str, &'a RecordedMutant)>) {
        for (path, mutant) in mutants {
            self.chosen.insert(&mutant.id);
            self.files_to_try.insert(path.into());
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files_to_try.contains(path) || self.files_to_list.contains(path)
    }

    /// Marks the plan's mutants as chosen in the listings. Each listing comes with its engine.
    pub fn choose_in(&self, project: &Project, listings: Vec<(&str, &mut MutantListing)>) {
        let mut unrecorded = 0;
        for (engine, listing) in listings {
            for file in listing.files.iter_mut().filter(|file| self.has_file(&file.path)) {
                let mut strings = Strings::default();
                let results = file.to_results(engine, &mut strings);
                let partners = self.recorded.pair(project, &results, &strings);
                for (mutant, partner) in file.mutants.iter_mut().zip(partners) {
                    if mutant.choice != MutantChoice::OutOfScope {
                        continue;
                    }
                    let is_chosen = partner.is_some_and(|it| self.chosen.contains(it.id.as_str()));
                    let is_unrecorded = partner.is_none_or(|recorded| recorded.tried.is_none());
                    if is_chosen || (is_unrecorded && unrecorded < self.max_unrecorded) {
                        unrecorded += usize::from(!is_chosen);
                        (mutant.choice, mutant.is_extra) = (MutantChoice::Chosen, true);
                    }
                }
            }
        }
    }
}
