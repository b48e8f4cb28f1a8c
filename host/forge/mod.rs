//! GitHub, GitLab and Gitea.

mod address;
mod client;
mod http;
mod repo;

pub use address::{Address, Overrides};
pub use client::{ForgeClient, Post, PostTarget};
pub use http::PAUSES;
pub use repo::{ForgeKind, source_url};
