//! Which production files a change answers for. `select` prints this, and `report` judges by it.

mod selection;
mod targets;
mod triggers;

pub use selection::{Changes, Selection};

use crate::ci;
use crate::diagnostics::{
    Activity, BaseError, DiffError, Error, NightlyBaseError, SelectionReason, Warning,
};
use crate::files;
use crate::git::{self, Repository};
use crate::model::{FileChange, SelectionMode};
use crate::project::{self, Project};
use crate::schema::{ChangeRequest, DiffText};
use crate::terminal::ProgressIndicator;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// `own_output` are files that this very run writes, which are no change.
pub fn select(
    project: &Project,
    request: &ChangeRequest,
    own_output: &[String],
) -> Result<Selection, Error> {
    let (_stage, pull_request) = (ProgressIndicator::new(Activity::Diffing, 0), ci::pull_request());
    let found = match (request, &pull_request) {
        (ChangeRequest::Targets(given), _) => {
            return Ok(of_targets(project, targets::resolve(project, given)?));
        }
        (ChangeRequest::NightlyBase { lane, commit }, _) => {
            return Ok(since_baseline(project, lane, commit, own_output));
        }
        (ChangeRequest::Diff { file, text }, _) => {
            read_diff(project, file, text).map(|changes| (None, changes))
        }
        (ChangeRequest::Base(revision), _) => since(project, revision, |repository| {
            let base = repository.base_from(revision)?;
            // A build can judge a repository other than its own.
            let is_own = |it: &&ci::PullRequest| {
                it.built.as_ref().is_some_and(|built| repository.commit(built).is_some())
            };
            pull_request
                .as_ref()
                .filter(is_own)
                .map_or(Ok(()), |it| repository.check_holds(it))
                .map(|()| base)
        }),
        (ChangeRequest::FromCi, Some(it)) => {
            since(project, it.target.as_deref().unwrap_or_default(), |repository| {
                let base = repository.base_of(it);
                repository.check_holds(it).and(base)
            })
        }
        (ChangeRequest::FromCi, None) | (ChangeRequest::NoDiff, _) => {
            Err(SelectionReason::NoDiffRequested)
        }
    };
    Ok(match found {
        Ok((base, changes)) => {
            let diff_file = if let ChangeRequest::Diff { file, .. } = request {
                Some(file.clone())
            } else {
                None
            };
            let empty = diff_file
                .clone()
                .filter(|_| changes.is_empty())
                .map(|file| Warning::EmptyDiff { file });
            let mut selection =
                of_changes(project, without_output(project, changes, own_output), true);
            selection.diff_warning = empty;
            Selection { base, diff_file, ..selection }
        }
        Err(why) => Selection {
            changes: match (request, &why) {
                (_, SelectionReason::NoDiffRequested) => Changes::NotRequested,
                (_, SelectionReason::NoBase { error: BaseError::HeadNotCheckedOut(_), .. }) => {
                    Changes::Unavailable
                }
                (ChangeRequest::FromCi, _) => Changes::BaseNotFound,
                _ => Changes::Unavailable,
            },
            ..new_selection(project, SelectionMode::Full, why, all_production(project))
        },
    })
}

pub fn read_diff_file(file: &Path) -> ChangeRequest {
    let text =
        if file == "-" { files::decode_all(std::io::stdin()) } else { files::read_text(file) };
    let text = text.map_or_else(|error| DiffText::Unreadable(error.to_string()), DiffText::Read);
    ChangeRequest::Diff { file: file.display().to_string(), text }
}

fn new_selection(
    project: &Project,
    mode: SelectionMode,
    reason: SelectionReason,
    paths: Vec<String>,
) -> Selection {
    Selection {
        mode,
        reason,
        base: None,
        head: project.repository.as_ref().ok().and_then(|repository| repository.commit("HEAD")),
        since_baseline: false,
        paths,
        changes: Changes::Unavailable,
        packages_with_changed_tests: HashSet::new(),
        diff_file: None,
        unused_globs: project.unused_globs().collect(),
        unknown_language: Vec::new(),
        outside_packages: Vec::new(),
        diff_warning: None,
    }
}

fn since(
    project: &Project,
    name: &str,
    find_base: impl FnOnce(&Repository) -> Result<String, BaseError>,
) -> Result<(Option<String>, Vec<FileChange>), SelectionReason> {
    let read = || {
        let repository = project.repository.as_ref().map_err(Clone::clone)?;
        let base = find_base(repository)?;
        let changes = repository.changes(&base, |path| {
            project.tree.has_file(path) && project.classify().is_production(path)
        });
        Ok((Some(base), changes.map_err(BaseError::GitFailed)?))
    };
    read().map_err(|error| SelectionReason::NoBase { base: name.into(), error })
}

/// Neither a changed test nor a lost baseline turns a nightly delta into a sweep of everything.
fn since_baseline(
    project: &Project,
    lane: &str,
    commit: &Option<String>,
    own_output: &[String],
) -> Selection {
    let read = || {
        let repository = project.repository.as_ref().map_err(|_| NightlyBaseError::NoRepository);
        let baseline = repository.and_then(|repository| repository.baseline(lane, commit.clone()));
        let baseline =
            baseline.map_err(|error| SelectionReason::NoBaseline { lane: lane.into(), error })?;
        let (base, changes) = since(project, &baseline.commit, |_| Ok(baseline.commit.clone()))?;
        let mut selection =
            of_changes(project, without_output(project, changes, own_output), false);
        selection.diff_warning = baseline.unasked.map(|cause| Warning::LocalBaseline { cause });
        Ok(Selection { base, ..selection })
    };
    let blind = |why| new_selection(project, SelectionMode::Skip, why, Vec::new());
    Selection { since_baseline: true, ..read().unwrap_or_else(blind) }
}

fn read_diff(
    project: &Project,
    file: &str,
    text: &DiffText,
) -> Result<Vec<FileChange>, SelectionReason> {
    let read = || {
        let text = match text {
            DiffText::Read(text) => text,
            DiffText::Unreadable(cause) => return Err(DiffError::Unreadable(cause.clone())),
        };
        let changes = git::parse_patch(text).map_err(|error| match error {
            DiffError::NotADiff => files::sniff_text(text).map_or(error, DiffError::WrongFormat),
            _ => error,
        })?;
        // A diff made in a subfolder, or the wrong way round, would select nothing and so pass.
        let gone: HashSet<_> =
            changes.iter().filter(|it| it.old != it.new).filter_map(|it| it.old.as_ref()).collect();
        let is_absent = |path: &&String| {
            project.classify().is_known_source(path)
                && !gone.contains(path)
                && !project.tree.root.join(path).exists()
        };
        match changes.iter().filter_map(|change| change.new.as_ref()).find(is_absent) {
            Some(path) => Err(DiffError::DoesNotMatchTree { path: path.clone() }),
            None => Ok(changes),
        }
    };
    read().map_err(|error| SelectionReason::BadDiff { file: file.into(), error })
}

fn without_output(
    project: &Project,
    mut changes: Vec<FileChange>,
    own_output: &[String],
) -> Vec<FileChange> {
    // Copies of source are known already. Any other report can only be mistaken for a test.
    let untracked = project.repository.iter().flat_map(|repository| &repository.status.untracked);
    let among_tests: Vec<_> =
        untracked.map(String::as_str).filter(|path| project.classify().is_test(path)).collect();
    let reports = project::engine_output(&project.tree, &among_tests, project.plugins.iter());
    let is_output = |path: &String| {
        project.generated_files.contains(path)
            || reports.contains(path)
            || own_output.contains(path)
    };
    for change in &mut changes {
        change.new.take_if(|path| is_output(path));
        change.old.take_if(|path| is_output(path));
    }
    changes
}

fn all_production(project: &Project) -> Vec<String> {
    project.classify().production().into_iter().map(Into::into).collect()
}

fn of_targets(project: &Project, paths: Vec<String>) -> Selection {
    let changes = Changes::Targets(
        paths.iter().map(|path| (path.clone(), FileChange::added(path))).collect(),
    );
    Selection {
        changes,
        ..new_selection(
            project,
            SelectionMode::Selected,
            SelectionReason::Targets { files: paths.len() },
            paths,
        )
    }
}

fn of_changes(project: &Project, changes: Vec<FileChange>, may_widen: bool) -> Selection {
    let widened = may_widen.then(|| triggers::why_full(project, &changes)).flatten();
    let tests =
        changes.iter().flat_map(FileChange::paths).filter(|path| project.classify().is_test(path));
    let retested = tests.map(|path| project.classify().package_of(path).into()).collect();
    let mut by_path = BTreeMap::new();
    for change in changes {
        if let Some(path) = change.new.clone() {
            // In a series of patches a file can come twice, and the first one's line numbers no longer hold.
            by_path
                .entry(path)
                .and_modify(|first: &mut FileChange| first.hunks = None)
                .or_insert(change);
        }
    }
    let changed = |test: &dyn Fn(&str) -> bool| {
        by_path.keys().filter(|path| test(path)).cloned().collect::<Vec<_>>()
    };
    let selected = changed(&|path| project.classify().is_production(path));
    let unknown = changed(&|path| {
        project.classify().is_source(path)
            && !project.classify().is_known_source(path)
            && project.classify().has_production_path(path)
    });
    let outside = changed(&|path| {
        project.classify().is_known_source(path)
            && project.classify().has_production_path(path)
            && !project.classify().is_in_package(path)
    });
    let selection = match widened {
        Some(why) => new_selection(project, SelectionMode::Full, why, all_production(project)),
        None if selected.is_empty() => new_selection(
            project,
            SelectionMode::Skip,
            SelectionReason::NoProductionChanged,
            selected,
        ),
        None => new_selection(
            project,
            SelectionMode::Selected,
            SelectionReason::Changed { files: selected.len() },
            selected,
        ),
    };
    Selection {
        changes: Changes::Diff(by_path),
        packages_with_changed_tests: retested,
        unknown_language: unknown,
        outside_packages: outside,
        ..selection
    }
}
