//! Gitea's reviews. Its API has no threads: it shows the comments of one line number together.

use super::github::{AUTHOR, contents_url, create_review, pull_url, read_pull_request};
use super::{
    Connection, NewReview, PullRequestState, ReviewApi, Submitted, Thread, origin, text,
    thread_comment,
};
use crate::diagnostics::PostError;
use crate::forge::github::repository_url;
use crate::forge::http::Method;
use crate::git;
use crate::model::FileChange;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use url::Url;

const MAX_REVIEW_PAGES: usize = 100;

pub struct GiteaReviews<'a>(pub Connection<'a>);

impl ReviewApi for GiteaReviews<'_> {
    fn pull_request(&self) -> Result<PullRequestState, PostError> {
        read_pull_request(&self.0)
    }

    /// Gitea's list of changed files has no hunks.
    fn changes(&self) -> Result<Vec<FileChange>, PostError> {
        let url = repository_url(self.0.address, &["pulls", &format!("{}.diff", self.0.number)]);
        self.0.http.get_text(url, |diff| git::parse_patch(diff).ok())
    }

    fn file_at(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, PostError> {
        self.0.file_at(contents_url(&self.0, path), commit)
    }

    /// Each comment starts a thread, and the later comments on its line are its replies.
    fn threads(&self) -> Result<Vec<Thread>, PostError> {
        let mut comments = Vec::new();
        for (id, review) in self.reviews()? {
            if review["comments_count"] != 0 {
                let url = pull_url(&self.0, &["reviews", &id.to_string(), "comments"]);
                let read = |comment: &Value| read_comment(comment, &review);
                comments.extend(self.0.list(url, "limit=50", read)?);
            }
        }
        comments.sort_by_key(|comment| comment.first.id);

        let line = |thread: &Thread| thread.origin.as_ref().map(|(_, line)| *line);
        let mut threads: Vec<Thread> = Vec::new();
        for comment in comments {
            for earlier in &mut threads {
                if earlier.path == comment.path && line(earlier) == line(&comment) {
                    earlier.replies.push(comment.first.clone());
                }
            }
            threads.push(comment);
        }
        Ok(threads)
    }

    /// Gitea takes a comment on any line.
    fn submit(&self, review: &NewReview) -> Result<Submitted, PostError> {
        let comments = Vec::from_iter(review.comments.iter().map(|comment| {
            json!({"path": comment.path, "new_position": comment.line, "body": comment.body})
        }));
        create_review(&self.0, review, &comments)
    }

    fn edit(&self, thread: &Thread, body: &str) -> Result<(), PostError> {
        self.0.edit(Method::PATCH, self.comment_url(thread), body)
    }

    fn delete(&self, thread: &Thread) -> Result<(), PostError> {
        self.0.delete(self.comment_url(thread))
    }
}

impl GiteaReviews<'_> {
    /// The reviews by their ids. This list has no links to further pages, and the server chooses
    /// the size of a page, so it ends with the first page that adds nothing.
    fn reviews(&self) -> Result<BTreeMap<u64, Value>, PostError> {
        let mut reviews = BTreeMap::new();
        for page in 1..=MAX_REVIEW_PAGES {
            let (url, query) = (pull_url(&self.0, &["reviews"]), format!("limit=50&page={page}"));
            let known = reviews.len();
            reviews.extend(
                self.0
                    .list(url, &query, |review| Some((review["id"].as_u64()?, review.clone())))?,
            );
            if reviews.len() == known {
                break;
            }
        }
        Ok(reviews)
    }

    /// A comment on a line is edited and deleted like a comment on an issue.
    fn comment_url(&self, thread: &Thread) -> Url {
        repository_url(self.0.address, &["issues", "comments", &thread.first.id.to_string()])
    }
}

/// Gitea builds a review comment by comment, so a request that fails can leave a pending review.
fn read_comment(comment: &Value, review: &Value) -> Option<Thread> {
    Some(Thread {
        first: thread_comment(comment, AUTHOR)?,
        path: text(&comment["path"])?,
        origin: origin(&review["commit_id"], &comment["position"]),
        is_resolved: !comment["resolver"].is_null(),
        is_draft: review["state"] == "PENDING",
        ..Thread::default()
    })
}
