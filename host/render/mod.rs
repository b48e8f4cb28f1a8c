//! Renders the documents of `schema` for people and for other tools. Each format has a file here,
//! and its words are in `templates/`.

pub mod agent;
pub mod badge;
pub mod chart;
pub mod dry_run;
pub mod explanation;
pub mod github;
pub mod gitlab;
pub mod history;
pub mod html;
pub mod markdown;
pub mod plugin_list;
pub mod review;
pub mod sarif;
pub mod selection;
pub mod stryker;
pub mod text;

mod annotation_range;
pub mod escape;
pub mod filters;
mod order;
mod short_lists;
mod survivor_entry;
mod survivor_lists;
mod viewer_lines;

pub use survivor_entry::SurvivorLine;

use crate::terminal;
use askama::Template;

/// Renders a template as finished text, which ends in one line feed and contains no CI command.
pub fn finish(template: &impl Template) -> String {
    terminal::escape::without_ci_commands(template.to_string().trim()) + "\n"
}
