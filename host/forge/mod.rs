//! The APIs of GitHub, GitLab and Gitea.
//!
//! [`Address`] says where to post, and [`ForgeClient`] lists, creates and edits posts there. All
//! that differs between the forges is behind the trait in `api.rs`, with one file for each forge.
//! `review/` does the same for comments on lines.

mod address;
mod api;
mod client;
mod clock;
mod gitea;
mod github;
mod gitlab;
mod http;
#[cfg(test)]
pub mod mock;
mod repo;
mod review;

pub use address::{Address, Overrides};
pub use api::{ForgeKind, PostTarget};
pub use client::{ForgeClient, Post};
pub use http::{RETRY_PAUSES, Transport};
pub use repo::source_url;
pub use review::{
    NewComment, NewReview, PullRequestState, ReviewApi, Submitted, Thread, ThreadComment,
};
