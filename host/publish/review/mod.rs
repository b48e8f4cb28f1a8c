//! Keeps a lane's comments on the lines of a pull request up to date with the lane's latest result.

mod lines;
mod placement;
mod plan;
mod tried;

use super::order::CommitOrder;
use super::post::wait_after_no_answer;
use crate::diagnostics::{PostError, ReviewChanges, Reviewed};
use crate::forge::{
    ForgeClient, NewComment, NewReview, PullRequestState, RETRY_PAUSES, ReviewApi, Submitted,
    ThreadComment,
};
use crate::git::Repository;
use crate::model::{FileChange, LineRange};
use crate::render::review::{self, CommentMarker};
use crate::schema::ResultDocument;
use lines::{HeadLines, is_commit_id};
use placement::SurvivorPlaces;
use plan::{OwnThread, Plan};
use std::collections::HashMap;
use std::convert::Infallible;

/// How many comments may be open without `--limit`.
pub const DEFAULT_LIMIT: usize = 20;

/// What to publish, and where.
pub struct ReviewRequest<'a> {
    pub result: &'a ResultDocument<'a>,
    pub pull_request: u64,
    /// The pull request's last commit at the time of the build, if the CI system says.
    pub built_head: Option<&'a str>,
    pub limit: usize,
}

/// A pull request whose latest commit the result is of.
struct Reviewer<'a> {
    request: &'a ReviewRequest<'a>,
    api: &'a dyn ReviewApi,
    pull_request: &'a PullRequestState,
    /// The pull request's diff, by the files' new paths.
    changes: HashMap<String, FileChange>,
    author: String,
}

/// The comments of a first review, on the lines of the judged commit. The forge is not asked.
pub fn dry_run(result: &ResultDocument, limit: usize) -> String {
    let Ok(placement) = SurvivorPlaces::new(result, |survivor, _, lines| {
        Ok::<_, Infallible>(Some(*lines.start()).filter(|_| survivor.changed != Some(false)))
    });
    let Plan { new, left_out, .. } = Plan::new(&result.lane, &placement, &[], limit);
    let comments = Vec::from_iter(new.into_iter().map(|((path, line), body)| (path, line, body)));
    review::dry_run(&comments, &left_out)
}

/// A comment's line is a line of the latest commit, so only that commit's result changes anything.
pub fn update(
    client: &ForgeClient,
    repository: Option<&Repository>,
    request: &ReviewRequest,
) -> Result<Reviewed, PostError> {
    let api = client.reviews(request.pull_request);
    let pull_request = api.pull_request()?;
    if !pull_request.is_open {
        return Ok(Reviewed::NotOpen);
    }
    let Some(judged) = request.result.scope.head.as_deref().filter(|id| is_commit_id(id)) else {
        return Ok(Reviewed::UnknownCommit);
    };
    let order = CommitOrder { client, repository };
    match order.is_current(request.built_head.unwrap_or(judged), &pull_request.head)? {
        Some(true) => {}
        Some(false) => return Ok(Reviewed::Outdated),
        None => return Ok(Reviewed::UnknownCommit),
    }

    let changes = api.changes()?.into_iter();
    let changes = changes.filter_map(|change| Some((change.new.clone()?, change))).collect();
    let author = client.author()?;
    let reviewer = Reviewer { request, api: &*api, pull_request: &pull_request, changes, author };
    let mut head_lines = HeadLines::new(&*api, repository, &pull_request.head);
    let placement = reviewer.place(judged, &mut head_lines)?;
    reviewer.publish(client, &placement, &mut head_lines)
}

impl<'a> Reviewer<'a> {
    /// A survivor's comment goes on the first of its lines that the pull request adds or changes.
    fn place(
        &self,
        judged: &str,
        head_lines: &mut HeadLines,
    ) -> Result<SurvivorPlaces<'a>, PostError> {
        SurvivorPlaces::new(self.request.result, |_, path, lines| {
            let Some(change) = self.changes.get(path) else { return Ok(None) };
            for line in lines {
                if let Some(line) = head_lines.find(judged, path, line)?
                    && change.touches(LineRange::single(line))
                {
                    return Ok(Some(line));
                }
            }
            Ok(None)
        })
    }

    /// A request that gets no answer may have posted comments all the same. So the threads are
    /// listed again before each further attempt, and before giving up.
    fn publish(
        &self,
        client: &ForgeClient,
        placement: &SurvivorPlaces<'a>,
        head_lines: &mut HeadLines,
    ) -> Result<Reviewed, PostError> {
        let ReviewRequest { result, limit, .. } = *self.request;
        let mut changes = ReviewChanges::default();
        let mut no_answer = None;
        let mut attempts = 0;
        loop {
            let threads = self.own_threads(placement, head_lines)?;
            let plan = Plan::new(&result.lane, placement, &threads, limit);
            // A later plan lacks what the earlier attempts have done.
            if attempts == 0 {
                changes = plan.changes();
            }
            self.update_threads(&plan)?;
            if attempts == RETRY_PAUSES.len()
                && !plan.new.is_empty()
                && let Some(error) = no_answer
            {
                return Err(error);
            }

            let start = client.clock().now();
            match self.submit(&plan) {
                Ok(Submitted { author, refusals }) => {
                    changes.posted = changes.posted.saturating_sub(refusals.len());
                    let other_author = author.filter(|it| !it.eq_ignore_ascii_case(&self.author));
                    let left_out = plan.left_out;
                    return Ok(Reviewed::Done { changes, left_out, refusals, other_author });
                }
                Err(error @ PostError::NoAnswer { .. }) => no_answer = Some(error),
                Err(error) => return Err(error),
            }
            wait_after_no_answer(client, start, attempts);
            attempts += 1;
        }
    }

    /// A thread is recognised by its survivors' ids or, if its line has only other survivors now,
    /// by that line.
    fn own_threads(
        &self,
        placement: &SurvivorPlaces<'a>,
        head_lines: &mut HeadLines,
    ) -> Result<Vec<OwnThread<'a>>, PostError> {
        let result = self.request.result;
        let mut own = Vec::new();
        for thread in self.api.threads()? {
            let marker = self.own_marker(&thread.first);
            let Some(marker) = marker.filter(|marker| marker.lane == result.lane) else { continue };
            let path = thread.path.as_str();
            let mut in_file = placement.lines.keys().filter(|place| place.0 == path).peekable();
            let mut place = placement.place_of(&marker.ids);
            if place.is_none()
                && in_file.peek().is_some()
                && let Some((commit, line)) = &thread.origin
            {
                let line = head_lines.find(commit, path, *line)?;
                place = in_file.find(|place| Some(place.1) == line).copied();
            }
            let has_reply = thread.replies.iter().any(|reply| self.own_marker(reply).is_none());
            let was_tried = !self.changes.contains_key(path) || tried::tried_all_of(result, path);
            own.push(OwnThread { thread, marker, place, has_reply, was_tried });
        }
        Ok(own)
    }

    /// The author must match, because anyone can paste a marker. The marker must be there, because
    /// the token may belong to a person.
    fn own_marker(&self, comment: &ThreadComment) -> Option<CommentMarker> {
        CommentMarker::read(&comment.body)
            .filter(|_| comment.author.eq_ignore_ascii_case(&self.author))
    }

    fn update_threads(&self, plan: &Plan) -> Result<(), PostError> {
        for thread in &plan.deletions {
            self.api.delete(thread)?;
        }
        for (thread, body) in &plan.edits {
            self.api.edit(thread, body)?;
        }
        Ok(())
    }

    /// A review notifies people, so there is none without a new comment.
    fn submit(&self, plan: &Plan) -> Result<Submitted, PostError> {
        if plan.new.is_empty() {
            return Ok(Submitted::default());
        }
        let mut comments = Vec::new();
        for &((path, line), ref body) in &plan.new {
            let old_path = self.changes.get(path).and_then(|change| change.old.as_deref());
            let old_path = old_path.unwrap_or(path).into();
            comments.push(NewComment { path: path.into(), old_path, line, body: body.clone() });
        }
        let (lane, pull_request) = (&self.request.result.lane, self.pull_request);
        let body = review::body(lane, &pull_request.head, comments.len(), &plan.left_out);
        self.api.submit(&NewReview { pull_request, body, comments })
    }
}
