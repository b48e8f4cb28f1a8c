//! What mutjury says while it works.

use super::{JobName, RetryNote, SelectionReason, filters};
use askama::Template;

/// The label of the progress bar.
#[derive(Clone, Copy, Debug, Template)]
#[template(path = "messages/activity.txt", escape = "none")]
pub enum Activity {
    Listing,
    Searching,
    Reading,
    Diffing,
    Checking,
    DescribingSurvivors,
    Mutating,
}

/// A line that tells what `run` is doing.
#[derive(Debug, Template)]
#[template(path = "messages/run-progress.txt", escape = "none")]
pub enum RunProgress {
    Widened(SelectionReason),
    Copying,
    Linking { folder: String },
    Testing { job: JobName, command: String },
    Listing { job: JobName, files: usize },
    Mutating { job: JobName, files: usize },
    Trying { job: JobName, chosen: usize, listed: usize },
    JobsIgnored { job: JobName },
    Tried { job: JobName, done: u32, total: Option<u32>, seconds_left: Option<u64> },
    Waiting { seconds: u64, last_line: String },
    WarmBuild { folders: Vec<String> },
    BuildTooLarge { size: String, limit: String },
    Retrying(RetryNote),
    TryingAtBase { count: u64, base: String },
    LogEntry { command: String, exit: Option<i32>, output: String },
    LogTitle { job: JobName },
    LastLines { job: JobName, tail: String },
    Log { text: String },
    KeptIn { folder: String },
    NotKept { folder: String, cause: String },
    Collected { folder: String },
}
