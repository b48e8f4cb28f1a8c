//! Moves a lane's baseline, the commit of its last good nightly run.

use crate::diagnostics::{NightlyBaseUpdate, NightlyBaseUpdateError, SAMPLED, SkipReason};
use crate::git::Repository;
use crate::model::{DEFAULT_LANE, ScopeMode, Verdict};
use crate::schema::ResultDocument;

/// The commit that a result moves its lane's baseline to, or why the baseline stays. Only a result
/// that gives a commit here may close its lane's issue.
pub fn next_commit(result: &ResultDocument) -> Result<String, SkipReason> {
    let scope = &result.scope;
    if matches!(result.verdict, Verdict::Fail | Verdict::Indeterminate) {
        return Err(SkipReason::NotGreen);
    }
    // A pull request's result says nothing about the commits between the baseline and its base.
    if scope.mode != ScopeMode::All && !scope.since_baseline {
        return Err(SkipReason::JudgesAChange);
    }
    // The default lane stands for all engines. A lane with a name may well be meant for just one.
    if scope.only_engine.is_some() && result.lane == DEFAULT_LANE {
        return Err(SkipReason::JudgesOneEngine);
    }
    if result.warnings.iter().any(|warning| warning.code == SAMPLED) {
        return Err(SkipReason::JudgesASample);
    }
    scope.head.clone().ok_or(SkipReason::NoCommit)
}

/// Points the lane's baseline at a commit in this clone and, with `push`, on the remote too.
pub fn move_to(
    repository: &Repository,
    lane: String,
    commit: String,
    push: bool,
) -> Result<NightlyBaseUpdate, NightlyBaseUpdateError> {
    let remote = if push {
        Some(repository.default_remote().ok_or(NightlyBaseUpdateError::NoRemote)?)
    } else {
        None
    };
    if let Err(cause) = repository.set_baseline(&lane, &commit) {
        return Err(NightlyBaseUpdateError::Failed { lane, cause });
    }
    if let Some(remote) = &remote
        && let Err(cause) = repository.push_baseline(&lane, &commit, remote)
    {
        return Err(NightlyBaseUpdateError::NotPushed { lane, remote: remote.clone(), cause });
    }
    Ok(NightlyBaseUpdate::Set { lane, commit, remote })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::result_of_full_run;

    const HEAD: &str = "0123456789abcdef";

    #[test]
    fn only_a_green_result_moves_the_baseline() {
        let next = |verdict| next_commit(&result_of_full_run(verdict));
        assert_eq!(next(Verdict::Pass), Ok(HEAD.into()));
        assert_eq!(next(Verdict::NotApplicable), Ok(HEAD.into()));
        assert_eq!(next(Verdict::Fail), Err(SkipReason::NotGreen));
        assert_eq!(next(Verdict::Indeterminate), Err(SkipReason::NotGreen));
    }

    #[test]
    fn the_result_of_a_change_moves_the_baseline_only_if_it_is_a_nightly_delta() {
        let mut result = result_of_full_run(Verdict::Pass);
        result.scope.mode = ScopeMode::Files;
        assert_eq!(next_commit(&result), Err(SkipReason::JudgesAChange));
        result.scope.since_baseline = true;
        assert_eq!(next_commit(&result), Ok(HEAD.into()));
    }

    #[test]
    fn the_result_of_one_engine_moves_only_a_named_lane() {
        let mut result = result_of_full_run(Verdict::Pass);
        result.scope.only_engine = Some("stryker".into());
        assert_eq!(next_commit(&result), Err(SkipReason::JudgesOneEngine));
        result.lane = "web".into();
        assert_eq!(next_commit(&result), Ok(HEAD.into()));
    }

    #[test]
    fn a_result_without_a_commit_moves_nothing() {
        let mut result = result_of_full_run(Verdict::Pass);
        result.scope.head = None;
        assert_eq!(next_commit(&result), Err(SkipReason::NoCommit));
    }
}
