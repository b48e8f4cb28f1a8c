//! How mutjury finds what changed, and which files that selects.

mod bases;
mod checkouts;
mod diffs;
mod files;
