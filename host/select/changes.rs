//! Gets the changed files from git or from a diff file.

use crate::ci::{self, PullRequest};
use crate::diagnostics::{BaseError, DiffError, NightlyBaseError, SelectionReason, Warning};
use crate::files;
use crate::git::{self, Repository};
use crate::model::FileChange;
use crate::project::{self, Project};
use crate::records::{self, RemoteAccess};
use crate::schema::{ChangeRequest, DiffText};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// How the working tree differs from a commit.
pub struct ChangesSince {
    pub base: String,
    pub changes: Vec<FileChange>,
}

/// The changes since the merge base with the revision given with `--base`.
pub fn since_revision(project: &Project, revision: &str) -> Result<ChangesSince, BaseError> {
    let repository = repository(project)?;
    let base = repository.merge_base_with(revision)?;
    // A build can judge a repository other than its own, which need not contain its pull request.
    if let Some(pull_request) = ci::pull_request()
        && let Some(built) = &pull_request.built_commit
        && repository.commit(built).is_some()
    {
        repository.check_head_contains(&pull_request)?;
    }
    since_commit(project, repository, base)
}

pub fn of_pull_request(
    project: &Project,
    pull_request: &PullRequest,
) -> Result<ChangesSince, BaseError> {
    let repository = repository(project)?;
    // The search for the base comes first, because it fetches history that the check may need.
    // If both fail, the check's error is the one that counts.
    let base = repository.merge_base_with_target(pull_request);
    repository.check_head_contains(pull_request)?;
    since_commit(project, repository, base?)
}

/// The changes since HEAD left the default branch, or those of a push to that branch.
pub fn since_default_branch(project: &Project) -> Result<ChangesSince, SelectionReason> {
    let no_base = |base: &str, error| SelectionReason::NoBase { base: base.into(), error };
    let repository = repository(project).map_err(|error| no_base("", error))?;
    let build = ci::branch_build();
    let named_by_ci = build.as_ref().and_then(|build| build.default_branch.clone());
    let Some(branch) = named_by_ci.or_else(|| repository.default_branch()) else {
        let has_commit = repository.commit("HEAD").is_some();
        let cause = if has_commit { BaseError::NoDefaultBranch } else { BaseError::NoCommit };
        return Err(no_base("", cause));
    };
    log::debug!("the default branch is {branch}");
    let found = repository
        .base_on_default_branch(&branch, build.as_ref())
        .and_then(|base| since_commit(project, repository, base))
        .map_err(|error| no_base(&branch, error))?;

    // If CI does not name the branch and HEAD is its own base, the build is most likely of the
    // default branch. Its change would be empty, so every push would pass.
    let is_production = |path: &str| project.classify().is_production(path);
    if ci::is_build_of_unknown_branch(build.as_ref())
        && repository.commit("HEAD").as_ref() == Some(&found.base)
        && !found.changes.iter().flat_map(FileChange::paths).any(is_production)
    {
        return Err(no_base(&branch, BaseError::NoPush));
    }
    Ok(found)
}

/// The changes since the lane's baseline, with a warning if that baseline may be out of date.
/// `commit` is the baseline if a collected run has recorded it.
pub fn since_baseline(
    project: &Project,
    lane: &str,
    commit: Option<String>,
) -> Result<(ChangesSince, Option<Warning>), SelectionReason> {
    let no_baseline = |error| SelectionReason::NoBaseline { lane: lane.into(), error };
    let Ok(repository) = &project.repository else {
        return Err(no_baseline(NightlyBaseError::NoRepository));
    };
    let baseline = repository.find_baseline(lane, commit).map_err(no_baseline)?;
    match since_commit(project, repository, baseline.commit.clone()) {
        Ok(found) => {
            Ok((found, baseline.remote_error.map(|cause| Warning::LocalBaseline { cause })))
        }
        Err(error) => Err(SelectionReason::NoBase { base: baseline.commit, error }),
    }
}

/// The changes since the newest ancestor of HEAD that has a record. `known` is that commit if a
/// collected run has noted it.
pub fn since_record(
    project: &Project,
    lane: &str,
    known: Option<&str>,
) -> Result<ChangesSince, SelectionReason> {
    let base = match known {
        Some(commit) => commit.into(),
        None => records::nearest_commit(project, lane, "HEAD", RemoteAccess::Fetch)
            .map_err(SelectionReason::NoRecord)?,
    };
    since_revision(project, &base).map_err(|error| SelectionReason::NoBase { base, error })
}

fn repository(project: &Project) -> Result<&Repository, BaseError> {
    project.repository.as_ref().map_err(BaseError::clone)
}

fn since_commit(
    project: &Project,
    repository: &Repository,
    base: String,
) -> Result<ChangesSince, BaseError> {
    let may_be_renamed =
        |path: &str| project.tree.has_file(path) && project.classify().is_production(path);
    let changes = repository.changes(&base, may_be_renamed).map_err(BaseError::GitFailed)?;
    Ok(ChangesSince { base, changes })
}

/// Reads the file given with `--diff`, where `-` is standard input.
pub fn read_diff_file(file: &Path) -> ChangeRequest {
    let read =
        if file == "-" { files::decode_all(std::io::stdin()) } else { files::read_text(file) };
    let text = match read {
        Ok(text) => DiffText::Read(text),
        Err(error) => DiffText::Unreadable(error.to_string()),
    };
    ChangeRequest::Diff { file: file.display().to_string(), text }
}

/// The changes in the file given with `--diff`.
pub fn from_diff(project: &Project, text: &DiffText) -> Result<Vec<FileChange>, DiffError> {
    let text = match text {
        DiffText::Read(text) => text,
        DiffText::Unreadable(cause) => return Err(DiffError::Unreadable(cause.clone())),
    };
    match git::parse_patch(text) {
        Ok(changes) => {
            check_matches_tree(project, &changes)?;
            Ok(changes)
        }
        Err(DiffError::NotADiff) => {
            Err(files::sniff_text(text).map_or(DiffError::NotADiff, DiffError::WrongFormat))
        }
        Err(error) => Err(error),
    }
}

/// Checks that the source files which the diff leaves behind exist. A diff that was made in a
/// subfolder, or the wrong way round, would otherwise select nothing and so pass.
fn check_matches_tree(project: &Project, changes: &[FileChange]) -> Result<(), DiffError> {
    // In a series of patches, a later patch can delete or rename a file of an earlier one.
    let renamed_or_deleted = changes.iter().filter(|change| change.old != change.new);
    let removed: HashSet<_> = renamed_or_deleted.filter_map(|change| change.old.as_ref()).collect();
    for path in changes.iter().filter_map(|change| change.new.as_ref()) {
        if project.classify().is_known_source(path)
            && !removed.contains(path)
            && !project.tree.root.join(path).exists()
        {
            return Err(DiffError::DoesNotMatchTree { path: path.clone() });
        }
    }
    Ok(())
}

/// Takes the paths of engines' output, installed packages and mutjury's own output out of the
/// changes.
pub fn without_output(
    project: &Project,
    mut changes: Vec<FileChange>,
    own_output: &[String],
) -> Vec<FileChange> {
    let reports = reports_among_tests(project);
    let is_output = |path: &String| {
        project.generated_files.contains(path)
            || reports.contains(path)
            || own_output.contains(path)
    };
    for change in &mut changes {
        if let Some(path) = &change.new
            && is_output(path)
        {
            log::debug!("{path} is not selected, because a tool wrote or installed it");
            change.new = None;
        }
        if change.old.as_ref().is_some_and(is_output) {
            change.old = None;
        }
    }
    changes
}

/// The project already knows the engines' copies of source. Any other report matters only if it
/// could be mistaken for a changed test.
fn reports_among_tests(project: &Project) -> HashSet<String> {
    let mut new_tests = Vec::new();
    if let Ok(repository) = &project.repository {
        let untracked = repository.status.untracked.iter().map(String::as_str);
        new_tests.extend(untracked.filter(|path| project.classify().is_test(path)));
    }
    project::engine_output(&project.tree, &new_tests, project.plugins.iter())
}

/// The added and changed files, by their new path.
pub fn by_new_path(changes: Vec<FileChange>) -> BTreeMap<String, FileChange> {
    let mut by_path = BTreeMap::new();
    for change in changes {
        let Some(path) = change.new.clone() else { continue };
        match by_path.entry(path) {
            Entry::Vacant(first) => {
                first.insert(change);
            }
            // A series of patches can change a file twice. The first patch's line numbers are then
            // out of date, so every line counts as changed.
            Entry::Occupied(mut earlier) => earlier.get_mut().hunks = None,
        }
    }
    by_path
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Hunk;

    fn edit(path: &str) -> FileChange {
        FileChange {
            old: Some(path.into()),
            new: Some(path.into()),
            hunks: Some(vec![Hunk::at(1)]),
        }
    }

    fn deletion(path: &str) -> FileChange {
        FileChange { new: None, ..edit(path) }
    }

    #[test]
    fn a_file_that_is_changed_twice_loses_its_hunks_and_a_deleted_file_is_dropped() {
        let by_path = by_new_path(vec![edit("a"), edit("b"), edit("a"), deletion("c")]);
        let changes = Vec::from_iter(by_path.into_values());
        assert_eq!(changes, [FileChange { hunks: None, ..edit("a") }, edit("b")]);
    }

    #[test]
    fn a_diff_must_not_leave_behind_a_source_file_that_does_not_exist() {
        let empty_folder = tempfile::tempdir().unwrap();
        let project = Project::for_test(empty_folder.path(), &[], "");
        let mismatch = DiffError::DoesNotMatchTree { path: "a.rs".into() };
        assert_eq!(check_matches_tree(&project, &[edit("a.md"), edit("a.rs")]), Err(mismatch));
        assert_eq!(check_matches_tree(&project, &[edit("a.rs"), deletion("a.rs")]), Ok(()));
    }
}
