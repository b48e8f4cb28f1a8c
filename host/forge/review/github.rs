//! GitHub's reviews. Gitea's file uses the functions here that read a pull request, find a file and
//! create a review.

use super::{
    Connection, NewComment, NewReview, PullRequestState, ReviewApi, Submitted, Thread, file_change,
    origin, submit_singly, text, thread_comment,
};
use crate::diagnostics::PostError;
use crate::forge::api::with_segments;
use crate::forge::client::none_if_refused;
use crate::forge::github::{graphql_url, repository_url};
use crate::forge::http::Method;
use crate::model::FileChange;
use serde_json::{Value, json};
use std::collections::HashSet;
use url::Url;

pub(super) const AUTHOR: &str = "/user/login";

/// Only GraphQL tells whether a thread is resolved.
const THREADS_QUERY: &str =
    "query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved comments(first: 1) { nodes { id } } }
    }
  } }
}";
const MAX_THREAD_PAGES: usize = 100;

pub struct GithubReviews<'a>(pub Connection<'a>);

impl ReviewApi for GithubReviews<'_> {
    fn pull_request(&self) -> Result<PullRequestState, PostError> {
        read_pull_request(&self.0)
    }

    fn changes(&self) -> Result<Vec<FileChange>, PostError> {
        self.0.list(pull_url(&self.0, &["files"]), "per_page=100", |file| {
            let path = text(&file["filename"])?;
            let old = text(&file["previous_filename"]).unwrap_or_else(|| path.clone());
            let new = Some(path).filter(|_| file["status"] != "removed");
            Some(file_change(Some(old), new, &file["patch"]))
        })
    }

    fn file_at(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, PostError> {
        self.0.file_at(contents_url(&self.0, path), commit)
    }

    fn threads(&self) -> Result<Vec<Thread>, PostError> {
        let comments =
            self.0.list(pull_url(&self.0, &["comments"]), "per_page=100", |comment| {
                Some((thread_comment(comment, AUTHOR)?, comment.clone()))
            })?;
        let resolved = if comments.is_empty() { HashSet::new() } else { self.resolved()? };
        let mut threads: Vec<Thread> = Vec::new();
        // GitHub lists the comments from the oldest, so a reply follows its thread's first comment.
        for (comment, json) in comments {
            match threads.iter_mut().find(|thread| json["in_reply_to_id"] == thread.first.id) {
                Some(thread) => thread.replies.push(comment),
                None => threads.push(Thread {
                    first: comment,
                    path: text(&json["path"]).unwrap_or_default(),
                    origin: origin(&json["original_commit_id"], &json["original_line"]),
                    is_resolved: json["node_id"].as_str().is_some_and(|id| resolved.contains(id)),
                    ..Thread::default()
                }),
            }
        }
        Ok(threads)
    }

    /// GitHub refuses a whole review for one line, and does not say for which.
    fn submit(&self, review: &NewReview) -> Result<Submitted, PostError> {
        let head = &review.pull_request.head;
        let comments = Vec::from_iter(review.comments.iter().map(comment_fields));
        match create_review(&self.0, review, &comments) {
            Err(PostError::Refused { status: 422, .. }) => {
                submit_singly(&review.comments, |comment| {
                    let mut fields = comment_fields(comment);
                    fields["commit_id"] = json!(head);
                    self.0.create(pull_url(&self.0, &["comments"]), &fields, AUTHOR)
                })
            }
            outcome => outcome,
        }
    }

    fn edit(&self, thread: &Thread, body: &str) -> Result<(), PostError> {
        self.0.edit(Method::PATCH, self.comment_url(thread), body)
    }

    fn delete(&self, thread: &Thread) -> Result<(), PostError> {
        self.0.delete(self.comment_url(thread))
    }
}

impl GithubReviews<'_> {
    /// The `node_id` of the first comment of each resolved thread. If GraphQL does not say, the
    /// threads count as open.
    fn resolved(&self) -> Result<HashSet<String>, PostError> {
        let Connection { http, address, number } = self.0;
        let (owner, name) = address.repository.split_once('/').unwrap_or_default();
        let mut resolved = HashSet::new();
        let mut after = Value::Null;
        for _ in 0..MAX_THREAD_PAGES {
            let variables = json!({"owner": owner, "name": name, "number": number, "after": after});
            let query = json!({"query": THREADS_QUERY, "variables": variables});
            let page = http.request(Method::POST, graphql_url(address), Some(&query), |answer| {
                answer.pointer("/data/repository/pullRequest/reviewThreads").cloned()
            });
            let Some(page) = none_if_refused(page)? else { break };
            for thread in page["nodes"].as_array().into_iter().flatten() {
                if thread["isResolved"] == true {
                    resolved.extend(text(&thread["comments"]["nodes"][0]["id"]));
                }
            }
            if page["pageInfo"]["hasNextPage"] != true {
                break;
            }
            after = page["pageInfo"]["endCursor"].clone();
        }
        Ok(resolved)
    }

    fn comment_url(&self, thread: &Thread) -> Url {
        repository_url(self.0.address, &["pulls", "comments", &thread.first.id.to_string()])
    }
}

fn comment_fields(comment: &NewComment) -> Value {
    json!({"path": comment.path, "line": comment.line, "side": "RIGHT", "body": comment.body})
}

/// `comments` are the review's comments, with the forge's own fields.
pub(super) fn create_review(
    connection: &Connection,
    review: &NewReview,
    comments: &[Value],
) -> Result<Submitted, PostError> {
    let head = &review.pull_request.head;
    let fields =
        json!({"commit_id": head, "event": "COMMENT", "body": review.body, "comments": comments});
    connection.create(pull_url(connection, &["reviews"]), &fields, AUTHOR)
}

pub(super) fn read_pull_request(connection: &Connection) -> Result<PullRequestState, PostError> {
    connection.http.request(Method::GET, pull_url(connection, &[]), None, |request| {
        let (is_open, head) = (request["state"] == "open", text(&request["head"]["sha"])?);
        Some(PullRequestState { is_open, head, diff_refs: Value::Null })
    })
}

/// `/repos/OWNER/NAME/pulls/NUMBER`, followed by `rest`.
pub(super) fn pull_url(connection: &Connection, rest: &[&str]) -> Url {
    let number = connection.number.to_string();
    with_segments(repository_url(connection.address, &["pulls", &number]), rest)
}

pub(super) fn contents_url(connection: &Connection, path: &str) -> Url {
    let segments = Vec::from_iter(path.split('/'));
    with_segments(repository_url(connection.address, &["contents"]), &segments)
}
