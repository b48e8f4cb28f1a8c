//! How mutjury finds what changed, and which files that selects.

mod bases;
mod checkouts;
mod configured_sources;
mod diffs;
mod files;
#[cfg(unix)]
mod links;
