//! What mutjury says about its cache folder.

use super::filters;
use askama::Template;

/// Why nothing is kept between runs.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/cache-unavailable.txt", escape = "none")]
pub enum CacheUnavailable {
    SwitchedOff,
    NoHome,
    InCheckout { folder: String },
    Unwritable { folder: String, cause: String },
}

/// What `mutjury cache` prints. Each size is a text such as `1.2 GB`.
#[derive(Debug, Template)]
#[template(path = "messages/cache-status.txt", escape = "none")]
pub enum CacheStatus {
    Contents { folder: String, limit: String, builds: (usize, String), runs: (usize, String) },
    LastRun { lane: String, folder: String },
    Cleared { folder: String },
}
