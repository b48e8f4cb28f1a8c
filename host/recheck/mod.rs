//! Decides which mutants outside the scope a run tries because of the base's record: the kills of
//! edited tests and, for `--record`, what the next record needs.

mod edited_killers;
mod sample;

use crate::diagnostics::PartialRecheckCause;
use crate::model::{Status, Strings, paths};
use crate::project::Project;
use crate::records::{BaseRecord, RecordedProject};
use crate::schema::{MutantChoice, MutantListing};
use crate::select::{self, Selection, SettingsOwner};
use edited_killers::EditedKillers;
use sample::Candidate;
use std::collections::{BTreeSet, HashSet};

/// Each mutant is given by its id in the record.
pub struct RecheckPlan<'a> {
    pub recorded: &'a RecordedProject,
    /// The files whose edited tests are rechecked.
    pub edited_tests: Vec<String>,
    /// Why the record may not know all that those tests killed.
    pub why_partial: Option<PartialRecheckCause>,
    /// The kills that those tests may have made.
    pub affected: HashSet<&'a str>,
    /// Those of `affected` whose lines are removed, so that they exist only if the lines have
    /// moved.
    pub likely_gone: HashSet<&'a str>,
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
        plan.edited_tests = edits.iter().map(|edit| edit.path.clone()).collect();
        let base = selection.base.as_deref().unwrap_or_default();
        let differs_from_base = |path: &str| {
            select::text_at(project, &record.commit, path) != select::text_at(project, base, path)
        };
        if record.commit != base && edits.iter().any(|edit| differs_from_base(&edit.old_path)) {
            plan.why_partial = Some(PartialRecheckCause::OlderRecord);
        }

        let recorded = &record.mutants;
        let mut killers = EditedKillers::new(project, selection, &edits);
        let mut candidates = Vec::new();
        for (path, file) in recorded.current_files(project).chain(recorded.deleted_files()) {
            if file.is_incomplete() && killers.link(path, &file.engine, None).is_some() {
                plan.why_partial = Some(PartialRecheckCause::UntriedMutants);
            }
            for mutant in file.mutants.iter().filter(|mutant| mutant.status == Status::Killed) {
                let Some(link) = killers.link(path, &file.engine, mutant.killed_by.as_ref()) else {
                    continue;
                };
                let is_likely_gone = recorded.is_line_removed(file, mutant);
                plan.affected.insert(&mutant.id);
                plan.likely_gone.extend(is_likely_gone.then_some(mutant.id.as_str()));
                candidates.push(Candidate { rank: (is_likely_gone, link), path, file, mutant });
            }
        }
        plan.choose(project, sample::take(project, candidates));
        plan
    }

    /// The plan to try all of these mutants, and no others.
    pub fn of_all(project: &'a Project, recorded: &'a RecordedProject) -> Self {
        let mut plan = Self::empty(recorded);
        let mut all = Vec::new();
        for (path, file) in recorded.current_files(project).chain(recorded.deleted_files()) {
            all.extend(file.mutants.iter().map(|mutant| Candidate {
                rank: (),
                path,
                file,
                mutant,
            }));
        }
        plan.choose(project, all);
        plan
    }

    fn empty(recorded: &'a RecordedProject) -> Self {
        Self {
            recorded,
            edited_tests: Vec::new(),
            why_partial: None,
            affected: HashSet::new(),
            likely_gone: HashSet::new(),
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
            if file.is_incomplete() {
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

    /// Chooses recorded survivors that these test files may now kill. The files in which those
    /// tests already kill a mutant come first. After that, the oldest outcome comes first.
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
        self.choose(project, sample::take(project, candidates));
    }

    fn choose<Rank>(&mut self, project: &Project, candidates: Vec<Candidate<'a, Rank>>) {
        let mut may_have_moved = !self.likely_gone.is_empty();
        for Candidate { path, file, mutant, .. } in candidates {
            self.chosen.insert(&mutant.id);
            if self.recorded.is_line_removed(file, mutant) {
                may_have_moved = true;
            } else {
                self.files_to_try.insert(path.into());
            }
        }
        if may_have_moved {
            self.files_to_try
                .extend(self.recorded.files_with_added_lines(project).map(String::from));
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
