//! Finds a lane's baseline: the commit of its last good nightly run, kept as a ref in this clone or
//! on the remote.

use super::Repository;
use super::merge_base::DEEPENING_STEPS;
use crate::diagnostics::NightlyBaseError;
use log::debug;

/// A lane's baseline, which HEAD contains.
pub struct NightlyBase {
    pub commit: String,
    /// The error, if the remote could not be asked. The commit then comes from this clone's ref.
    pub remote_error: Option<String>,
}

pub fn baseline_ref(lane: &str) -> String {
    format!("refs/mutjury/{lane}")
}

/// The remote's ref is preferred, because a clone that CI keeps between jobs may have an old one.
pub fn find_baseline(
    repository: &Repository,
    lane: &str,
    known: Option<String>,
) -> Result<NightlyBase, NightlyBaseError> {
    let name = baseline_ref(lane);
    let remote = repository.default_remote();
    let remote = remote.as_deref();
    if let Some(commit) = known {
        debug!("the baseline of the lane {lane} is already known to be {commit}");
        deepen_until_contained(repository, &commit, remote, "HEAD")?;
        return Ok(NightlyBase { commit, remote_error: None });
    }

    let mut remote_error = None;
    if let Some(remote) = remote {
        match repository.program.remote_ref(remote, &name) {
            Ok(Some(commit)) => {
                debug!("the baseline is {commit}, from {name} on the remote {remote}");
                deepen_until_contained(repository, &commit, Some(remote), &name)?;
                return Ok(NightlyBase { commit, remote_error: None });
            }
            Ok(None) => debug!("the remote {remote} has no {name}"),
            Err(cause) => remote_error = Some(cause),
        }
    }

    let Some(commit) = repository.commit(&name) else {
        return Err(remote_error.map_or(NightlyBaseError::Unset, NightlyBaseError::FetchFailed));
    };
    debug!("the baseline is {commit}, from {name} in this clone");
    deepen_until_contained(repository, &commit, remote, "HEAD")?;
    Ok(NightlyBase { commit, remote_error })
}

/// Fetches more and more history until HEAD contains the commit. Only the complete history can show
/// that a commit is not an ancestor.
fn deepen_until_contained(
    repository: &Repository,
    commit: &str,
    remote: Option<&str>,
    refspec: &str,
) -> Result<(), NightlyBaseError> {
    let mut steps = DEEPENING_STEPS.into_iter();
    while !repository.head_contains(commit) {
        if let Some(step) = steps.next()
            && repository.program.is_shallow()
            && let Some(remote) = remote
        {
            let fetched = repository.program.fetch(Some(step), remote, refspec);
            fetched.map_err(NightlyBaseError::FetchFailed)?;
        } else {
            return Err(NightlyBaseError::NoAncestor(commit.into()));
        }
    }
    Ok(())
}
