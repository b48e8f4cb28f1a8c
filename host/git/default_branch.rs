//! Finds the default branch, and the commit that a change is measured from when nobody names one.

use super::{Repository, merge_base};
use crate::ci::{BranchBuild, PullRequest};
use crate::diagnostics::BaseError;
use log::debug;

const USUAL_NAMES: [&str; 2] = ["main", "master"];

/// The branch that the remote calls its default, or else an existing branch with a usual name.
pub fn name(repository: &Repository) -> Option<String> {
    recorded_name(repository).or_else(|| ask_remote(repository)).or_else(|| usual_name(repository))
}

/// Like [`name`], without asking the remote. The last resort is the branch that is checked out.
pub fn known_name(repository: &Repository) -> Option<String> {
    let checked_out =
        || Some(repository.program.symbolic_ref("HEAD")?.strip_prefix("refs/heads/")?.into());
    recorded_name(repository).or_else(|| usual_name(repository)).or_else(checked_out)
}

/// The remote's default branch, as git recorded it when it made the clone.
fn recorded_name(repository: &Repository) -> Option<String> {
    let prefix = format!("refs/remotes/{}/", repository.default_remote()?);
    let target = repository.program.symbolic_ref(&format!("{prefix}HEAD"))?;
    repository.commit(&target)?;
    target.strip_prefix(&prefix).map(String::from)
}

fn ask_remote(repository: &Repository) -> Option<String> {
    let remote = repository.default_remote()?;
    match repository.program.remote_default_branch(&remote) {
        Ok(Some(branch)) => return Some(branch),
        Ok(None) => debug!("the remote {remote} has no default branch"),
        Err(cause) => debug!("the remote {remote} did not name its default branch: {cause}"),
    }
    None
}

fn usual_name(repository: &Repository) -> Option<String> {
    let remote = repository.default_remote();
    let exists = |name: &&str| {
        let mut refs = vec![format!("refs/heads/{name}")];
        refs.extend(remote.iter().map(|remote| format!("refs/remotes/{remote}/{name}")));
        refs.iter().any(|name| repository.commit(name).is_some())
    };
    USUAL_NAMES.into_iter().find(exists).map(String::from)
}

/// The commit that a change is measured from, if `branch` is the default branch.
pub fn base(
    repository: &Repository,
    branch: &str,
    build: Option<&BranchBuild>,
) -> Result<String, BaseError> {
    match build {
        Some(build) if build.is_of(branch) => {
            let before = build.before_push.as_ref().ok_or(BaseError::NoPush)?;
            debug!("CI is building a push to {branch}, which was at {before} before");
            merge_base::with_revision(repository, before)
        }
        // A clone that CI keeps may have an old copy of the branch, so the branch is fetched.
        Some(_) if repository.default_remote().is_some() => {
            let target_branch = Some(branch.into());
            merge_base::with_target(
                repository,
                &PullRequest { target_branch, ..Default::default() },
            )
        }
        _ => base_in_own_clone(repository, branch),
    }
}

/// HEAD has one merge base with the local default branch, and one with the remote's. The later of
/// the two is the base, because it gives the smaller change. With the default branch checked out,
/// the remote's is the base, so the change is all that has not been pushed.
fn base_in_own_clone(repository: &Repository, branch: &str) -> Result<String, BaseError> {
    let local = format!("refs/heads/{branch}");
    let Some(remote) = repository.default_remote() else {
        return merge_base::with_revision(repository, &local);
    };
    let tracking = format!("refs/remotes/{remote}/{branch}");
    let Some(local_base) = repository.local_merge_base(&local) else {
        return merge_base::with_revision(repository, &tracking);
    };
    let Some(remote_base) = repository.local_merge_base(&tracking) else { return Ok(local_base) };
    let is_checked_out = repository.program.symbolic_ref("HEAD") == Some(local);
    if is_checked_out || repository.is_ancestor(&local_base, &remote_base) {
        debug!("the base is the merge base with {tracking}, and not with the local {branch}");
        return Ok(remote_base);
    }
    Ok(local_base)
}
