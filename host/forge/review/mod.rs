//! Comments on the lines of a pull request. [`ReviewApi`] is the interface, and each forge
//! implements it in a file of its own.

mod gitea;
mod github;
mod gitlab;

pub(super) use {gitea::GiteaReviews, github::GithubReviews, gitlab::GitlabReviews};

use super::Address;
use super::client::{as_write_error, none_if_refused};
use super::http::{HttpClient, Method};
use crate::diagnostics::PostError;
use crate::git;
use crate::model::FileChange;
use base64::prelude::{BASE64_STANDARD, Engine};
use log::debug;
use serde_json::{Value, json};
use url::Url;

/// One pull request on one forge.
pub trait ReviewApi {
    fn pull_request(&self) -> Result<PullRequestState, PostError>;

    /// The pull request's diff, as the forge shows it.
    fn changes(&self) -> Result<Vec<FileChange>, PostError>;

    /// A file's bytes in a commit. `None` if it is not there, or if the forge refuses to say.
    fn file_at(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, PostError>;

    /// All threads on lines, whoever started them.
    fn threads(&self) -> Result<Vec<Thread>, PostError>;

    /// Posts the comments, as one review if the forge has reviews. A comment whose line the forge
    /// refuses is left out. Does not try again after [`PostError::NoAnswer`].
    fn submit(&self, review: &NewReview) -> Result<Submitted, PostError>;

    /// Replaces the body of a thread's first comment.
    fn edit(&self, thread: &Thread, body: &str) -> Result<(), PostError>;

    /// Deletes a thread's first comment.
    fn delete(&self, thread: &Thread) -> Result<(), PostError>;
}

pub struct PullRequestState {
    pub is_open: bool,
    /// The commit that the pull request's branch is at.
    pub head: String,
    /// GitLab's ids of the diff, which it wants back with each comment. Null on other forges.
    diff_refs: Value,
}

/// A comment on a line, with its replies.
#[derive(Default)]
pub struct Thread {
    pub first: ThreadComment,
    pub replies: Vec<ThreadComment>,
    pub path: String,
    /// A commit of the pull request, and the comment's line in that commit.
    pub origin: Option<(String, u32)>,
    pub is_resolved: bool,
    /// Whether the comment belongs to a review that was never submitted, so that nobody sees it.
    pub is_draft: bool,
    /// The id of GitLab's discussion. It is empty on other forges.
    pub discussion: String,
}

#[derive(Clone, Default)]
pub struct ThreadComment {
    pub id: u64,
    pub author: String,
    pub body: String,
}

pub struct NewReview<'a> {
    pub pull_request: &'a PullRequestState,
    pub body: String,
    pub comments: Vec<NewComment>,
}

/// A comment on a line that the pull request adds or changes.
pub struct NewComment {
    pub path: String,
    /// The file's path before the pull request. It is `path` unless the file was renamed.
    pub old_path: String,
    /// The line in the pull request's head.
    pub line: u32,
    pub body: String,
}

#[derive(Default)]
pub struct Submitted {
    /// The account that the forge shows as the author, if it said.
    pub author: Option<String>,
    /// The forge's message for each comment that it refused.
    pub refusals: Vec<String>,
}

/// What each forge's implementation needs to send requests about one pull request.
pub struct Connection<'a> {
    pub(super) http: &'a HttpClient,
    pub(super) address: &'a Address,
    pub(super) number: u64,
}

impl Connection<'_> {
    /// Gets every page of a list, and fails if `read` returns `None` for an item.
    fn list<T>(
        &self,
        mut url: Url,
        query: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Vec<T>, PostError> {
        url.set_query(Some(query));
        self.http.list(url, |items| items.iter().map(&read).collect())
    }

    /// Every forge gives a file as `content` in base64. GitHub gives none above one megabyte.
    fn file_at(&self, mut url: Url, commit: &str) -> Result<Option<Vec<u8>>, PostError> {
        url.query_pairs_mut().append_pair("ref", commit);
        none_if_refused(self.http.request(Method::GET, url, None, |file| {
            let content = file["content"].as_str().filter(|_| file["encoding"] == "base64")?;
            BASE64_STANDARD.decode(content.replace('\n', "")).ok()
        }))
    }

    /// Returns the account's name, which the answer has at the JSON pointer `author`.
    fn create(&self, url: Url, fields: &Value, author: &str) -> Result<Submitted, PostError> {
        let read = |answer: &Value| {
            answer.as_object()?;
            Some(Submitted { author: answer.pointer(author).and_then(text), refusals: Vec::new() })
        };
        self.http.create(url, fields, read).map_err(as_write_error)
    }

    fn edit(&self, method: Method, url: Url, body: &str) -> Result<(), PostError> {
        let fields = json!({"body": body});
        self.http.request(method, url, Some(&fields), |_| Some(())).map_err(as_write_error)
    }

    /// It is no error if another job, or an attempt that got no answer, has deleted the comment.
    fn delete(&self, url: Url) -> Result<(), PostError> {
        match self.http.request(Method::DELETE, url, None, |_| Some(())) {
            Err(PostError::Refused { status: 404, .. }) => Ok(()),
            outcome => outcome.map_err(as_write_error),
        }
    }
}

/// Posts each comment by itself, and goes on if the forge refuses one.
fn submit_singly(
    comments: &[NewComment],
    post: impl Fn(&NewComment) -> Result<Submitted, PostError>,
) -> Result<Submitted, PostError> {
    let mut submitted = Submitted::default();
    for comment in comments {
        match post(comment) {
            Ok(posted) => submitted.author = posted.author,
            Err(PostError::Refused { status: 400 | 422, message, .. }) => {
                debug!("the forge refused a comment on {}:{}", comment.path, comment.line);
                submitted.refusals.push(message);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(submitted)
}

/// A file's change, from hunks without the lines that name the file. A forge leaves out the hunks
/// of a very large diff, and then no line of the file can take a comment.
fn file_change(old: Option<String>, new: Option<String>, hunks: &Value) -> FileChange {
    let patch = format!("--- file\n+++ file\n{}", hunks.as_str().unwrap_or_default());
    let parsed = git::parse_patch(&patch).ok().and_then(|mut changes| changes.pop()?.hunks);
    FileChange { old, new, hunks: Some(parsed.unwrap_or_default()) }
}

/// `author` is the JSON pointer to the account's name, which a deleted account lacks.
fn thread_comment(comment: &Value, author: &str) -> Option<ThreadComment> {
    Some(ThreadComment {
        id: comment["id"].as_u64()?,
        author: comment.pointer(author).and_then(text).unwrap_or_default(),
        body: text(&comment["body"]).unwrap_or_default(),
    })
}

fn origin(commit: &Value, line: &Value) -> Option<(String, u32)> {
    Some((text(commit)?, line.as_u64()?.try_into().ok()?))
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}
