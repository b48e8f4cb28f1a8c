//! Tells whether a post is about a newer commit than a result is. Jobs can end in any order, and
//! an old job can be started again.

use crate::diagnostics::PostError;
use crate::forge::ForgeClient;
use crate::git::Repository;

/// Compares commits by what the forge and this clone know about them.
pub struct CommitOrder<'a> {
    pub client: &'a ForgeClient,
    pub repository: Option<&'a Repository>,
}

impl CommitOrder<'_> {
    /// Whether a post must be kept from a result of the commit `judged`. `posted` is the commit
    /// that the post names, if it names one.
    pub fn is_outdated(&self, judged: &str, posted: Option<&str>) -> Result<bool, PostError> {
        if posted == Some(judged) {
            return Ok(false);
        }
        // Only the forge can say which commit is the latest, because a force push can go to any
        // commit, even to an earlier one.
        let Some(latest) = self.client.pull_request_head()? else {
            return Ok(posted.is_some_and(|posted| self.is_ancestor(judged, posted)));
        };
        let judged_latest = self.is_build_of(judged, &latest)?;
        if judged_latest == Some(true) {
            return Ok(false);
        }
        if let Some(posted) = posted
            && self.is_build_of(posted, &latest)? == Some(true)
        {
            return Ok(true);
        }
        // A job can commit on top of the latest commit before it judges.
        let may_be_current = judged_latest.is_none() || self.is_ancestor(&latest, judged);
        let follows_post = posted.is_some_and(|posted| self.is_ancestor(posted, judged));
        Ok(!may_be_current && !follows_post)
    }

    /// Whether the commit `judged` stands for the pull request's latest commit. `None` if that
    /// cannot be told.
    pub fn is_current(&self, judged: &str, latest: &str) -> Result<Option<bool>, PostError> {
        let is_build = self.is_build_of(judged, latest)?;
        if is_build == Some(false) && self.is_ancestor(latest, judged) {
            // A job can commit on top of the latest commit before it judges. The forge does not
            // know that commit, but it does know one that a force push has dropped.
            return Ok(Some(self.client.parents(judged)?.is_none()));
        }
        Ok(is_build)
    }

    /// Whether a commit is the pull request's commit `head`, or is a merge of it and the target
    /// branch. `None` if that cannot be told.
    fn is_build_of(&self, commit: &str, head: &str) -> Result<Option<bool>, PostError> {
        // Some CI systems abbreviate a commit's id.
        if head.starts_with(commit) {
            return Ok(Some(true));
        }
        let Some(parents) = self.parents(commit)? else { return Ok(None) };
        Ok(Some(parents.len() > 1 && parents.iter().any(|parent| parent == head)))
    }

    /// The job that publishes need not have a checkout.
    fn parents(&self, commit: &str) -> Result<Option<Vec<String>>, PostError> {
        match self.repository.and_then(|repository| repository.parents(commit)) {
            Some(parents) => Ok(Some(parents)),
            None => self.client.parents(commit),
        }
    }

    fn is_ancestor(&self, earlier: &str, later: &str) -> bool {
        self.repository.is_some_and(|repository| repository.is_ancestor(earlier, later))
    }
}
