//! What `publish` and `baseline set` did, or why they could not.

use super::filters;
use askama::Template;

/// What `publish` did.
#[derive(Debug, Template)]
#[template(path = "messages/posted.txt", escape = "none")]
pub enum Posted {
    Created {
        url: String,
    },
    CreatedByOtherAuthor {
        url: String,
        author: String,
    },
    Edited {
        url: String,
    },
    Unchanged {
        url: String,
    },
    Closed {
        url: String,
    },
    /// The post is about a newer commit than the result is, and was left as it is.
    KeptNewer {
        url: String,
    },
    /// The result is green, but does not show that the lane's issue is fixed.
    NotClosed {
        reason: SkipReason,
    },
    Nothing,
}

/// What `publish review` did.
#[derive(Debug, Template)]
#[template(path = "messages/reviewed.txt", escape = "none")]
pub enum Reviewed {
    Done {
        changes: ReviewChanges,
        left_out: LeftOut,
        /// The forge's message for each comment that it refused.
        refusals: Vec<String>,
        /// The account that wrote the new comments, if it is not the expected one.
        other_author: Option<String>,
    },
    NotOpen,
    /// The result is not of the pull request's latest commit.
    Outdated,
    /// The result names no commit, or one that neither the clone nor the forge knows.
    UnknownCommit,
}

/// How many comments on lines a run changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReviewChanges {
    pub posted: usize,
    pub edited: usize,
    pub deleted: usize,
}

/// What got no comment in a review. The message has one line for each cause, and may be empty.
#[derive(Debug, Default, Template)]
#[template(path = "messages/left-out.txt", escape = "none")]
pub struct LeftOut {
    /// How many lines the limits `per_file` and `in_all` had no room for.
    pub over_limit: usize,
    pub per_file: usize,
    pub in_all: usize,
    /// How many survivors are on no line that can take a comment.
    pub unplaced: usize,
}

impl ReviewChanges {
    pub fn is_empty(&self) -> bool {
        self.posted + self.edited + self.deleted == 0
    }
}

/// Why `publish` could not post. Each `message` is the forge's own.
#[derive(Debug, Template)]
#[template(path = "messages/post-error.txt", escape = "none")]
pub enum PostError {
    NoToken {
        variable: &'static str,
    },
    Refused {
        request: String,
        status: u16,
        message: String,
    },
    /// The token may read but not write.
    ReadOnly {
        request: String,
        message: String,
    },
    /// GitLab refused the token that it gives to a CI job.
    JobToken,
    RateLimited {
        request: String,
        seconds: u64,
    },
    /// The forge gave no answer, or a server error. It may have acted on the request all the same.
    NoAnswer {
        request: String,
        cause: String,
    },
    Redirected {
        request: String,
        origin: String,
    },
    BadAnswer {
        request: String,
    },
}

/// What `baseline set` did.
#[derive(Debug, Template)]
#[template(path = "messages/baseline-update.txt", escape = "none")]
pub enum NightlyBaseUpdate {
    Set { lane: String, commit: String, remote: Option<String> },
    Skipped { lane: String, reason: SkipReason },
}

/// Why `baseline set` could not move the baseline.
#[derive(Debug, Template)]
#[template(path = "messages/baseline-update-error.txt", escape = "none")]
pub enum NightlyBaseUpdateError {
    Failed { lane: String, cause: String },
    NotPushed { lane: String, remote: String, cause: String },
    NoRemote,
}

/// Why a result neither moves its lane's baseline nor closes its lane's issue.
#[derive(Debug, PartialEq, Template)]
#[template(path = "messages/skip-reason.txt", escape = "none")]
pub enum SkipReason {
    NotGreen,
    JudgesAChange,
    JudgesOneEngine,
    JudgesASample,
    NoCommit,
}
