//! The commit of a lane's last good run, kept as a ref here or on the remote.

use super::Repository;
use super::merge_base::DEEPENINGS;
use crate::diagnostics::NightlyBaseError;

pub struct Baseline {
    pub commit: String,
    /// Why the remote could not be asked, which leaves only this clone's.
    pub unasked: Option<String>,
}

impl Repository {
    /// The remote's comes first: a clone that CI keeps between jobs may hold an old one. No ref is written.
    pub fn baseline(
        &self,
        lane: &str,
        known: Option<String>,
    ) -> Result<Baseline, NightlyBaseError> {
        let (name, remote) = (reference(lane), self.usual_remote());
        let (shared, unasked) = match remote
            .as_ref()
            .filter(|_| known.is_none())
            .map(|remote| self.program.remote_ref(remote, &name))
        {
            Some(Err(cause)) => (None, Some(cause)),
            answer => (answer.and_then(Result::ok).flatten(), None),
        };
        let wanted = if shared.is_some() { &name } else { "HEAD" };
        let Some(commit) = known.or(shared).or_else(|| self.commit(&name)) else {
            return Err(unasked.map_or(NightlyBaseError::Unset, NightlyBaseError::FetchFailed));
        };

        // Only all of the history can show that a commit is no ancestor.
        let mut steps = DEEPENINGS.into_iter();
        while !self.holds(&commit) {
            let Some((step, remote)) =
                steps.next().filter(|_| self.program.is_shallow()).zip(remote.as_ref())
            else {
                return Err(NightlyBaseError::NoAncestor(commit));
            };
            self.program
                .fetch(Some(step), remote, wanted)
                .map_err(NightlyBaseError::FetchFailed)?;
        }
        Ok(Baseline { commit, unasked })
    }

    pub fn set_baseline(&self, lane: &str, commit: &str) -> Result<(), String> {
        self.program.update_ref(&reference(lane), commit)
    }

    /// By force, since a baseline has to follow a history that was rewritten.
    pub fn push_baseline(&self, lane: &str, commit: &str, remote: &str) -> Result<(), String> {
        self.program.push(remote, &format!("+{commit}:{}", reference(lane)))
    }
}

fn reference(lane: &str) -> String {
    format!("refs/mutjury/{lane}")
}
