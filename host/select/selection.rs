//! What the select stage returns.

use super::changed_code::{ChangedCode, compare_versions};
use super::links::HiddenChanges;
use super::{ChangedSettings, EditedTests, targets, versions};
use crate::config::Config;
use crate::diagnostics::{ConfigError, SelectionReason, Warning};
use crate::model::{FileChange, LineSet, ScopeMode, SelectionMode};
use crate::project::Project;
use crate::schema::ChangeRequest;
use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

/// The change, and the production files that the engines should mutate because of it.
pub struct Selection {
    pub mode: SelectionMode,
    pub reason: SelectionReason,
    /// The commit that the change is measured from.
    pub base: Option<String>,
    pub head: Option<String>,
    /// Whether the change is a nightly delta, whose base is the lane's baseline.
    pub since_baseline: bool,
    /// The selected production files, sorted.
    pub paths: Vec<String>,
    pub changes: Changes,
    /// The files that the change deleted.
    pub(super) deletions: Vec<FileChange>,
    /// The production files whose own tests or doctests were edited.
    pub(super) edited_inline_tests: Vec<EditedTests>,
    /// Sorted by path.
    pub changed_settings: Vec<ChangedSettings>,
    pub(super) hidden_changes: HiddenChanges,
    /// The folders of the packages in which a test changed.
    pub packages_with_changed_tests: HashSet<String>,
    /// The file given with `--diff`.
    pub diff_file: Option<String>,
    /// The configured globs that match no source file.
    pub(super) unused_globs: Vec<String>,
    /// Changed source files in a language that no plugin knows.
    pub(super) unknown_language: Vec<String>,
    /// Changed source files that are in no package.
    pub(super) outside_packages: Vec<String>,
    /// A warning that the diff or its base may not be the intended one.
    pub(super) diff_warning: Option<Warning>,
    pub(super) changed_code: OnceLock<ChangedCode>,
}

/// What is known about the change. Each map has the added and changed files, by their new path.
pub enum Changes {
    Diff(BTreeMap<String, FileChange>),
    /// The user named these files with `--target`, and their lines or those named count as changed.
    Targets(BTreeMap<String, FileChange>),
    /// No change was asked about, so everything is judged.
    NotRequested,
    /// CI is building a pull request whose base was not found, so everything is judged.
    BaseNotFound,
    /// The change that was asked about cannot be seen. Judging everything would answer another
    /// question, so the verdict is indeterminate.
    Unavailable,
}

impl Selection {
    /// The changed files, from a diff or from `--target`.
    pub fn changed_files(&self) -> Option<&BTreeMap<String, FileChange>> {
        match &self.changes {
            Changes::Diff(files) | Changes::Targets(files) => Some(files),
            Changes::NotRequested | Changes::BaseNotFound | Changes::Unavailable => None,
        }
    }

    /// The changed files, if they come from a real diff.
    pub fn diff(&self) -> Option<&BTreeMap<String, FileChange>> {
        match &self.changes {
            Changes::Diff(files) => Some(files),
            _ => None,
        }
    }

    /// Each file of a real diff: the added and changed ones, sorted, and then the deleted ones.
    pub fn all_changes(&self) -> Vec<&FileChange> {
        self.diff().into_iter().flat_map(BTreeMap::values).chain(&self.deletions).collect()
    }

    /// The paths of the changed files, sorted.
    pub fn changed_paths(&self) -> impl Iterator<Item = &str> {
        self.changed_files().into_iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    pub fn change_to(&self, path: &str) -> Option<&FileChange> {
        self.changed_files()?.get(path)
    }

    /// mutjury's configuration as it was before the change. `None` if the change does not touch it.
    pub fn old_config(&self, project: &Project) -> Option<Result<Config, ConfigError>> {
        let path = &project.config.path;
        let changes = self.all_changes();
        let change = changes.iter().find(|change| change.paths().any(|own| own == path))?;
        let config = match self.old_text(project, path) {
            Some(text) => Config::parse(&text),
            None if change.old.as_ref() == Some(path) => Err(ConfigError::OldTextUnknown),
            None => Ok(Config::default()),
        };
        Some(config.map(|config| Config { path: path.clone(), ..config }))
    }

    /// The text that a file had before the change. `None` if the file did not exist then, or if the
    /// diff does not show its lines.
    pub fn old_text(&self, project: &Project, path: &str) -> Option<String> {
        let mut changes = self.all_changes().into_iter();
        match changes.find(|change| change.old.as_deref() == Some(path)) {
            Some(change) => versions::read(project, change, self.base.as_deref()).old?.text,
            None if self.diff().is_some_and(|diff| diff.contains_key(path)) => None,
            None => project.tree.read(path),
        }
    }

    /// Parsing takes time, so it happens only when this is first called.
    pub fn changed_code(&self, project: &Project) -> &ChangedCode {
        self.changed_code.get_or_init(|| compare_versions(project, self))
    }

    /// The lines of a changed file that a scope contains. `None` if it contains the whole file.
    pub fn lines_in_scope(
        &self,
        project: &Project,
        mode: ScopeMode,
        path: &str,
    ) -> Option<LineSet> {
        if !mode.is_by_line() {
            return None;
        }
        if mode == ScopeMode::Change
            && let Some(code) = self.changed_code(project).get(path)
        {
            return code.ranges.clone();
        }
        self.change_to(path)?.added_lines()
    }

    /// Whether a file is part of the change. Under the scope `change`, a file in which no line
    /// changed as code is not.
    pub fn is_changed_in(&self, project: &Project, mode: ScopeMode, path: &str) -> bool {
        if self.change_to(path).is_none() {
            return false;
        }
        mode != ScopeMode::Change
            || self.lines_in_scope(project, mode, path).is_none_or(|lines| !lines.is_empty())
    }

    /// Turns the request for this selection into one that gives the same selection later, from
    /// another folder, and after branches have moved.
    pub fn repeatable_request(&self, request: ChangeRequest) -> ChangeRequest {
        match (request, &self.changes, self.base.clone()) {
            (ChangeRequest::NightlyBase { lane, .. }, _, commit) => {
                ChangeRequest::NightlyBase { lane, commit }
            }
            (ChangeRequest::SinceRecord { lane, .. }, _, commit) => {
                ChangeRequest::SinceRecord { lane, commit }
            }
            (_, Changes::Targets(files), _) => ChangeRequest::Targets(targets::of_changes(files)),
            (_, _, Some(base)) => ChangeRequest::Base(base),
            (ChangeRequest::FromCi, Changes::NotRequested, None) => ChangeRequest::NoDiff,
            (request, _, None) => request,
        }
    }

    pub fn is_diff_unavailable(&self) -> bool {
        matches!(self.changes, Changes::Unavailable)
    }

    /// Whether a scope cannot be worked out, because the change is not known.
    pub fn lacks_change_for(&self, mode: ScopeMode) -> bool {
        self.is_diff_unavailable() || (mode != ScopeMode::All && self.changed_files().is_none())
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.warnings_unless_judged(|_| false)
    }

    /// A changed file that was not selected needs no warning if `is_judged` says that some report
    /// has results for it all the same.
    pub fn warnings_unless_judged(&self, is_judged: impl Fn(&str) -> bool) -> Vec<Warning> {
        let not_judged = |paths: &[String]| -> Vec<String> {
            paths.iter().filter(|path| !is_judged(path)).cloned().collect()
        };
        let mut warnings = Vec::new();
        for glob in &self.unused_globs {
            warnings.push(Warning::UnusedGlob { glob: glob.clone() });
        }
        let paths = not_judged(&self.unknown_language);
        if !paths.is_empty() {
            warnings.push(Warning::UnknownLanguage { paths });
        }
        let HiddenChanges { behind_links, submodules } = &self.hidden_changes;
        let paths = not_judged(behind_links);
        if !paths.is_empty() {
            warnings.push(Warning::BehindLink { paths });
        }
        if !submodules.is_empty() {
            warnings.push(Warning::ChangedSubmodule { paths: submodules.clone() });
        }
        let mut paths = not_judged(&self.outside_packages);
        paths.retain(|path| !behind_links.contains(path));
        if !paths.is_empty() {
            warnings.push(Warning::OutsidePackages { paths });
        }
        warnings.extend(self.diff_warning.clone());
        warnings
    }
}
