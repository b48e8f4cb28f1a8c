//! What mutjury says while it works.

use super::{JobName, filters};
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
}

/// A line that tells what `run` is doing.
#[derive(Debug, Template)]
#[template(path = "messages/run-progress.txt", escape = "none")]
pub enum RunProgress {
    Copying,
    Testing { job: JobName, command: String },
    Mutating { job: JobName, files: usize },
    Waiting { seconds: u64, last_line: String },
    Output { job: JobName, tail: String },
    Collected { folder: String },
}
