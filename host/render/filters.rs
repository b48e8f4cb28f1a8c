//! Filters for the templates.

use super::escape;
use askama::filters::Safe;
use askama::{Result, Values};
use std::fmt::Display;

const NAMED: usize = 5;
const LONGEST: usize = 1000;

/// The first few of a list, and how many more it has.
#[askama::filter_fn]
pub fn few(items: &[String], _: &dyn Values) -> Result<String> {
    let named = items[..items.len().min(NAMED)].join(", ");
    Ok(if items.len() > NAMED { format!("{named} and {} more", items.len() - NAMED) } else { named })
}

/// `3 files`, `1 file`.
#[askama::filter_fn]
pub fn counted(count: impl Display, _: &dyn Values, noun: &str) -> Result<String> {
    let count = count.to_string();
    Ok(format!("{count} {noun}{}", if count == "1" { "" } else { "s" }))
}

/// The first few paths as a TOML list of globs that match exactly them.
#[askama::filter_fn]
pub fn globs(paths: &[String], _: &dyn Values) -> Result<String> {
    let glob = |path: &String| serde_json::Value::from(globset::escape(&path.replace('\\', "\\\\"))).to_string();
    Ok(format!("[{}]", paths.iter().take(NAMED).map(glob).collect::<Vec<_>>().join(", ")))
}

/// As a TOML string.
#[askama::filter_fn]
pub fn quoted(text: &str, _: &dyn Values) -> Result<String> {
    Ok(serde_json::Value::from(text).to_string())
}

/// Text of any length from a report, cut to what a person would read.
#[askama::filter_fn]
pub fn clip(text: impl Display, _: &dyn Values) -> Result<String> {
    Ok(shortened(&text.to_string(), LONGEST))
}

pub fn shortened(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

#[askama::filter_fn]
pub fn code(text: impl Display, _: &dyn Values) -> Result<Safe<String>> {
    Ok(Safe(escape::code_span(&text.to_string())))
}

/// Code in a table, where a pipe ends the cell even within a code span.
#[askama::filter_fn]
pub fn cell(text: impl Display, _: &dyn Values) -> Result<Safe<String>> {
    Ok(Safe(escape::cell(&text.to_string())))
}

/// A commit id as people quote it.
#[askama::filter_fn]
pub fn short(commit: &str, _: &dyn Values) -> Result<String> {
    Ok(commit.chars().take(10).collect())
}
