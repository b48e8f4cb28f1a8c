//! Sorts what has changed since an earlier run by what it means for that run's outcomes.

use crate::diagnostics::RetryCause;
use crate::model::{Mutability, ScopeMode, paths};
use crate::plugin::Plugin;
use crate::project::{self, Project};
use crate::schema::{MutantListing, Snapshot};
use crate::select::{self, Selection, SettingsOwner, snapshot};
use crate::source;
use std::collections::{BTreeMap, BTreeSet};

pub struct ChangesSinceRun<'a> {
    project: &'a Project,
    /// False if the earlier working tree cannot be reconstructed. The lists are then empty.
    is_known: bool,
    /// Every file that was added, changed or deleted, with how many of its first lines are the
    /// same.
    paths: BTreeMap<String, u32>,
    /// The files whose production code changed. Comments, formatting and inline tests do not count.
    code: BTreeSet<String>,
    /// The files that were edited or deleted, apart from tests, mutjury's configuration, and prose
    /// that still has its examples.
    edited_files: Vec<String>,
    /// The files in which tests, or the settings of a test runner, were edited or deleted.
    edited_tests: Vec<String>,
    /// The files with changed settings, each with the one engine that they concern, if it is one.
    settings: Vec<(String, Option<&'a str>)>,
}

impl<'a> ChangesSinceRun<'a> {
    pub fn new(project: &'a Project, snapshot: &Snapshot, own_output: &[String]) -> Self {
        let selection = select::since_snapshot(project, snapshot, own_output);
        let mut changes = Self {
            project,
            is_known: selection.is_some(),
            paths: BTreeMap::new(),
            code: BTreeSet::new(),
            edited_files: Vec::new(),
            edited_tests: Vec::new(),
            settings: Vec::new(),
        };
        if let Some(selection) = &selection {
            changes.add(selection);
        }
        if snapshot.commands != snapshot::hash_of_commands(project) {
            changes.settings.push((project.config.path.clone(), None));
        }
        changes
    }

    fn add(&mut self, selection: &Selection) {
        let project = self.project;
        for change in selection.all_changes() {
            let same_lines = change.hunks.iter().flatten().next().map_or(0, |hunk| hunk.start - 1);
            self.paths.extend(change.paths().map(|path| (path.into(), same_lines)));
        }
        for path in self.paths.keys() {
            let has_removals =
                selection.changed_code(project).get(path).is_none_or(|code| code.has_removals);
            if project.classify().would_be_production(path)
                && (has_removals || selection.is_changed_in(project, ScopeMode::Change, path))
            {
                self.code.insert(path.clone());
            }
            if project.config.scope.full_run.matches(path) {
                self.settings.push((path.clone(), None));
            }
        }
        let earlier_paths =
            selection.all_changes().into_iter().filter_map(|change| change.old.clone());
        let has_lost_example = |path: &str| {
            let (old, new) = (selection.old_text(project, path), project.tree.read(path));
            source::has_lost_example(&old.unwrap_or_default(), &new.unwrap_or_default())
        };
        let may_be_used = |path: &String| {
            !self.is_test_prose_or_config(path) || (paths::is_prose(path) && has_lost_example(path))
        };
        self.edited_files = earlier_paths.filter(may_be_used).collect();
        let edited_tests = select::edited_tests(project, selection);
        self.edited_tests = edited_tests.into_iter().map(|tests| tests.path).collect();
        for settings in &selection.changed_settings {
            if let SettingsOwner::Engine(index) = settings.owner {
                self.settings.push((settings.path.clone(), Some(project.plugins[index].name())));
            }
        }
    }

    /// Why no outcome in this file stands, if none does.
    pub fn why_outcomes_are_outdated(&self, path: &str) -> Option<RetryCause> {
        if !self.is_known {
            return Some(RetryCause::ChangesUnknown);
        }
        self.code.contains(path).then_some(RetryCause::SourceChanged)
    }

    /// Why no kill of this engine stands, if none does, with the files that are the cause.
    pub fn why_kills_are_outdated(&self, plugin: &Plugin) -> Option<(RetryCause, Vec<String>)> {
        let mut tests = self.edited_tests.clone();
        tests.retain(|path| !self.project.is_only_for_other_engines(plugin, path));
        let mut settings = self.settings.clone();
        settings.retain(|(_, engine)| engine.is_none_or(|name| name == plugin.name()));
        let causes = [
            (RetryCause::TestsEdited, tests),
            (RetryCause::SettingsChanged, settings.into_iter().map(|(path, _)| path).collect()),
            (RetryCause::OtherFilesEdited, self.possible_test_inputs_of(plugin)),
        ];
        causes.into_iter().find(|(_, paths)| !paths.is_empty())
    }

    /// The edited files that the engine does not mutate. The tests may read such a file as data,
    /// and projects exclude their test helpers from mutation.
    fn possible_test_inputs_of(&self, plugin: &Plugin) -> Vec<String> {
        let classify = self.project.classify();
        let mut edited = self.edited_files.clone();
        edited.retain(|path| !self.project.is_only_for_other_engines(plugin, path));
        let (production, mut others): (Vec<_>, Vec<_>) = edited.into_iter().partition(|path| {
            classify.would_be_production(path) && plugin.patterns.is_source(path)
        });
        let answers = project::mutability(self.project, plugin, &production).unwrap_or_default();
        let excluded = production
            .into_iter()
            .zip(answers)
            .filter(|(_, answer)| *answer == Mutability::Excluded);
        others.extend(excluded.map(|(path, _)| path));
        others
    }

    /// The files in this engine's languages whose production code changed.
    pub fn changed_sources_of(&self, plugin: &Plugin) -> impl Iterator<Item = String> {
        self.code.iter().filter(|path| plugin.patterns.is_source(path)).cloned()
    }

    /// Whether the changes could have made this engine's unmutated tests fail. With a `package`,
    /// which is a folder, the tests that were added to other packages do not count.
    pub fn may_break_tests(&self, plugin: &Plugin, package: Option<&str>) -> bool {
        let classify = self.project.classify();
        let is_in_package =
            |path: &str| package.is_none_or(|folder| classify.package_of(path) == folder);
        let may_break = |path: &String| {
            let is_source = plugin.patterns.is_source(path);
            if classify.is_test(path) || (is_source && !self.code.contains(path)) {
                is_in_package(path)
            } else {
                is_source || plugin.patterns.has_settings(path)
            }
        };
        let mut paths =
            self.paths.keys().filter(|path| !self.project.is_only_for_other_engines(plugin, path));
        !self.is_known || paths.any(may_break)
    }

    pub fn may_have_changed(&self, path: &str) -> bool {
        !self.is_known || self.paths.contains_key(path)
    }

    /// Whether the engine would still list exactly these mutants, at the same places.
    pub fn leave_listing_valid(&self, listing: &MutantListing) -> bool {
        let classify = self.project.classify();
        let keeps_listing = |(path, &same_lines): (&String, &u32)| {
            // A test that is added at the end of a production file moves no mutant.
            let of_file = listing.files.iter().filter(|file| file.path == *path);
            let mut mutants = of_file.flat_map(|file| &file.mutants);
            let moves_no_mutant = classify.would_be_production(path)
                && !self.code.contains(path)
                && mutants
                    .all(|mutant| mutant.about.end_line.is_some_and(|line| line <= same_lines));
            moves_no_mutant || self.is_test_prose_or_config(path)
        };
        self.is_known && self.settings.is_empty() && self.paths.iter().all(keeps_listing)
    }

    /// Such a file can matter only in the ways that `edited_tests` and `settings` show.
    fn is_test_prose_or_config(&self, path: &str) -> bool {
        let classify = self.project.classify();
        (classify.is_test(path) && !classify.is_test_settings(path))
            || paths::is_prose(path)
            || path == self.project.config.path
    }
}
