//! Finds which production files a change is responsible for, and whether the change calls for a
//! full run. `mutjury select` prints the selection, and `report` and `run` judge by it.

mod changed_code;
mod changed_settings;
mod changes;
mod edited_tests;
mod equivalents;
mod links;
mod selection;
pub mod snapshot;
mod targets;
mod test_file_change;
mod triggers;
mod verbose;
mod versions;

pub use changed_code::ChangedCode;
pub use changed_settings::{ChangedSettings, SettingsOwner};
pub use changes::read_diff_file;
pub use edited_tests::{EditedTests, edited_tests, new_or_changed_tests};
pub use equivalents::{Acceptance, Equivalents};
pub use selection::{Changes, Selection};
pub use targets::has_lines as target_has_lines;
pub use versions::text_at;

use crate::ci::{self, PullRequest};
use crate::diagnostics::{Activity, BaseError, Error, SelectionReason, Warning};
use crate::model::{FileChange, SelectionMode};
use crate::project::Project;
use crate::schema::{ChangeRequest, DiffText, Snapshot};
use crate::terminal::ProgressIndicator;
use changes::ChangesSince;
use links::HiddenChanges;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::OnceLock;

/// `own_output` are the files that this very command writes, which do not count as a change.
pub fn select(
    project: &Project,
    request: &ChangeRequest,
    own_output: &[String],
) -> Result<Selection, Error> {
    let _progress = ProgressIndicator::new(Activity::Diffing, 0);
    let selector = Selector { project, own_output };
    let selection = match request {
        ChangeRequest::Targets(given) => selector.for_targets(targets::resolve(project, given)?),
        ChangeRequest::Diff { file, text } => selector.for_diff_file(file, text),
        ChangeRequest::Base(revision) => selector.for_revision(revision),
        ChangeRequest::NightlyBase { lane, commit } => selector.for_nightly_delta(lane, commit),
        ChangeRequest::SinceRecord { lane, commit } => selector.for_last_record(lane, commit),
        ChangeRequest::FromCi => match ci::pull_request() {
            Some(pull_request) => selector.for_pull_request(&pull_request),
            None => selector.for_no_change(),
        },
        ChangeRequest::CurrentBranch => selector.for_current_branch(),
        ChangeRequest::NoDiff => selector.for_no_change(),
    };
    verbose::log_selection(&selection);
    Ok(selection)
}

/// The selection for what has changed since a snapshot. `None` if that cannot be told.
pub fn since_snapshot(
    project: &Project,
    snapshot: &Snapshot,
    own_output: &[String],
) -> Option<Selection> {
    let changes = snapshot::changes_since(project, snapshot)?;
    Some(Selector { project, own_output }.for_changes(changes, None, FullRun::Never))
}

/// The selection for a change that touches no file.
pub fn nothing(project: &Project) -> Selection {
    Selector { project, own_output: &[] }.for_changes(Vec::new(), None, FullRun::Never)
}

/// The files in which the checkout differs from HEAD, apart from output and from untracked files
/// that are neither source, tests nor settings.
pub fn uncommitted(project: &Project, head: &str, own_output: &[String]) -> Vec<String> {
    let Ok(repository) = &project.repository else { return Vec::new() };
    let all = repository.changes(head, |_| false).unwrap_or_else(|_| vec![FileChange::added(".")]);
    let untracked: HashSet<_> = repository.status.untracked.iter().map(String::as_str).collect();
    let changes = changes::without_output(project, all, own_output);
    let paths = changes.iter().flat_map(FileChange::paths);
    let paths = paths.filter(|path| !untracked.contains(path) || project.may_affect_outcomes(path));
    Vec::from_iter(BTreeSet::from_iter(paths.map(String::from)))
}

/// Makes the selection for each way in which a change can be given.
struct Selector<'a> {
    project: &'a Project,
    own_output: &'a [String],
}

/// Whether a change to a test or a configuration file selects every production file.
#[derive(Clone, Copy)]
enum FullRun {
    IfTriggered,
    Never,
}

impl Selector<'_> {
    fn for_no_change(&self) -> Selection {
        log::debug!("neither an option nor a pull request in CI gives a change");
        self.everything(SelectionReason::NoDiffRequested, Changes::NotRequested)
    }

    fn for_targets(&self, changes: BTreeMap<String, FileChange>) -> Selection {
        let paths = Vec::from_iter(changes.keys().cloned());
        for path in &paths {
            log::debug!("{path} is selected, because --target names it");
        }
        let has_lines = changes.values().any(|change| change.hunks.is_some());
        let reason = SelectionReason::Targets { files: paths.len(), has_lines };
        self.selection(SelectionMode::Selected, reason, paths, Changes::Targets(changes))
    }

    fn for_diff_file(&self, file: &str, text: &DiffText) -> Selection {
        log::debug!("the change comes from --diff {file}");
        let changes = match changes::from_diff(self.project, text) {
            Ok(changes) => changes,
            Err(error) => {
                let reason = SelectionReason::BadDiff { file: file.into(), error };
                return self.everything(reason, Changes::Unavailable);
            }
        };
        let is_empty = changes.is_empty();
        let mut selection = self.for_changes(changes, None, FullRun::IfTriggered);
        selection.diff_file = Some(file.into());
        if is_empty {
            selection.diff_warning = Some(Warning::EmptyDiff { file: file.into() });
        }
        selection
    }

    fn for_revision(&self, revision: &str) -> Selection {
        log::debug!("the change comes from --base {revision}");
        match changes::since_revision(self.project, revision) {
            Ok(found) => self.for_changes_since(found, FullRun::IfTriggered),
            Err(error) => {
                let reason = SelectionReason::NoBase { base: revision.into(), error };
                self.everything(reason, Changes::Unavailable)
            }
        }
    }

    fn for_pull_request(&self, pull_request: &PullRequest) -> Selection {
        log::debug!("the change is the pull request that CI is building");
        let error = match changes::of_pull_request(self.project, pull_request) {
            Ok(found) => return self.for_changes_since(found, FullRun::IfTriggered),
            Err(error) => error,
        };
        // Judging everything covers the pull request only if the checkout contains it.
        let changes = match error {
            BaseError::HeadNotCheckedOut(_) => Changes::Unavailable,
            _ => Changes::BaseNotFound,
        };
        let base = pull_request.target_branch.clone().unwrap_or_default();
        self.everything(SelectionReason::NoBase { base, error }, changes)
    }

    /// The selection for `mutjury check`. If no base is found, the change counts as unavailable,
    /// and the whole project is not judged in its place.
    fn for_current_branch(&self) -> Selection {
        let mut selection = match ci::pull_request() {
            Some(pull_request) => self.for_pull_request(&pull_request),
            None => match changes::since_default_branch(self.project) {
                Ok(found) => self.for_changes_since(found, FullRun::IfTriggered),
                Err(reason) => self.everything(reason, Changes::Unavailable),
            },
        };
        if matches!(selection.changes, Changes::BaseNotFound) {
            selection.changes = Changes::Unavailable;
        }
        selection
    }

    /// Neither a changed test nor a lost baseline turns a nightly delta into a run of everything.
    fn for_nightly_delta(&self, lane: &str, commit: &Option<String>) -> Selection {
        log::debug!("the change is everything since the baseline of the lane {lane}");
        let mut selection = match changes::since_baseline(self.project, lane, commit.clone()) {
            Ok((found, diff_warning)) => {
                Selection { diff_warning, ..self.for_changes_since(found, FullRun::Never) }
            }
            Err(reason) => {
                self.selection(SelectionMode::Skip, reason, Vec::new(), Changes::Unavailable)
            }
        };
        selection.since_baseline = true;
        selection
    }

    /// Neither a changed test nor a missing record turns this into a run of everything.
    fn for_last_record(&self, lane: &str, commit: &Option<String>) -> Selection {
        log::debug!("the change is everything since the last record of the lane {lane}");
        match changes::since_record(self.project, lane, commit.as_deref()) {
            Ok(found) => self.for_changes_since(found, FullRun::Never),
            Err(reason) => {
                self.selection(SelectionMode::Skip, reason, Vec::new(), Changes::Unavailable)
            }
        }
    }

    fn for_changes_since(&self, found: ChangesSince, full_run: FullRun) -> Selection {
        log::debug!("the base is the commit {}", found.base);
        self.for_changes(found.changes, Some(found.base), full_run)
    }

    fn for_changes(
        &self,
        changes: Vec<FileChange>,
        base: Option<String>,
        full_run: FullRun,
    ) -> Selection {
        let mut changes = changes::without_output(self.project, changes, self.own_output);
        let hidden_changes = links::follow(self.project, &mut changes);
        verbose::log_changes(self.project, &changes);
        let edited_inline_tests =
            edited_tests::in_production_files(self.project, &changes, base.as_deref());
        let changed_settings = changed_settings::find(self.project, &changes, base.as_deref());
        let trigger = match full_run {
            FullRun::IfTriggered => triggers::reason_for_full_run(
                self.project,
                &changes,
                &edited_inline_tests,
                &changed_settings,
            ),
            FullRun::Never => None,
        };
        let packages_with_changed_tests = packages_with_changed_tests(
            self.project,
            &changes,
            &edited_inline_tests,
            &changed_settings,
        );
        let (deletions, changes) = changes.into_iter().partition(|change| change.new.is_none());
        let by_path = changes::by_new_path(changes);

        let classify = self.project.classify();
        let mut production = Vec::new();
        let mut unknown_language = Vec::new();
        let mut outside_packages = Vec::new();
        for path in by_path.keys() {
            if !classify.is_source(path) || !classify.has_production_path(path) {
                continue;
            }
            if classify.is_production(path) {
                production.push(path.clone());
            } else if !classify.is_known_source(path) {
                unknown_language.push(path.clone());
            } else if !classify.is_in_package(path) {
                outside_packages.push(path.clone());
            }
        }

        let changes = Changes::Diff(by_path);
        let selection = if let Some(reason) = trigger {
            self.everything(reason, changes)
        } else if production.is_empty() {
            let reason = SelectionReason::NoProductionChanged;
            self.selection(SelectionMode::Skip, reason, production, changes)
        } else {
            let reason = SelectionReason::Changed { files: production.len() };
            self.selection(SelectionMode::Selected, reason, production, changes)
        };
        Selection {
            base,
            deletions,
            edited_inline_tests,
            changed_settings,
            hidden_changes,
            packages_with_changed_tests,
            unknown_language,
            outside_packages,
            ..selection
        }
    }

    /// Selects every production file.
    fn everything(&self, reason: SelectionReason, changes: Changes) -> Selection {
        let paths = self.project.classify().production().into_iter().map(String::from).collect();
        self.selection(SelectionMode::Full, reason, paths, changes)
    }

    fn selection(
        &self,
        mode: SelectionMode,
        reason: SelectionReason,
        paths: Vec<String>,
        changes: Changes,
    ) -> Selection {
        let repository = self.project.repository.as_ref().ok();
        Selection {
            mode,
            reason,
            base: None,
            head: repository.and_then(|repository| repository.commit("HEAD")),
            since_baseline: false,
            paths,
            changes,
            deletions: Vec::new(),
            edited_inline_tests: Vec::new(),
            changed_settings: Vec::new(),
            hidden_changes: HiddenChanges::default(),
            packages_with_changed_tests: HashSet::new(),
            diff_file: None,
            unused_globs: self.project.unused_globs(),
            unknown_language: Vec::new(),
            outside_packages: Vec::new(),
            diff_warning: None,
            changed_code: OnceLock::new(),
        }
    }
}

fn packages_with_changed_tests(
    project: &Project,
    changes: &[FileChange],
    edited_inline_tests: &[EditedTests],
    changed_settings: &[ChangedSettings],
) -> HashSet<String> {
    let classify = project.classify();
    let tests = changes.iter().flat_map(FileChange::paths).filter(|path| classify.is_test(path));
    let inline_tests = edited_inline_tests.iter().map(|tests| tests.path.as_str());
    let settings =
        changed_settings.iter().filter(|settings| settings.owner == SettingsOwner::TestRunner);
    let settings = settings.map(|settings| settings.path.as_str());
    tests.chain(inline_tests).chain(settings).map(|path| classify.package_of(path).into()).collect()
}
