//! One file for each format.

pub mod agent;
pub mod explanation;
pub mod github;
pub mod gitlab;
pub mod ledger;
pub mod markdown;
pub mod plugins;
pub mod sarif;
pub mod stryker;
pub mod text;

use super::entry::Entry;
use super::filters;
use askama::Template;

/// A survivor in one sentence of plain text, for a format that says where it is by other means.
#[derive(Template)]
#[template(path = "survivor.txt")]
struct Sentence<'a> {
    entry: &'a Entry<'a>,
}
