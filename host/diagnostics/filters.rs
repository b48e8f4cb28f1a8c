//! Template filters that word lists and numbers.

use askama::{Result, Values};
use std::fmt::Display;

/// How many items of a list a message names.
const MAX_ITEMS: usize = 5;
/// How many characters of a report's text a message quotes.
const MAX_QUOTE_LENGTH: usize = 1000;
/// How many characters of a line of settings a message quotes.
const MAX_LINE_LENGTH: usize = 100;
/// How many characters of a test's name a message quotes.
const MAX_NAME_LENGTH: usize = 60;

/// The first few items of a list, and how many more it has.
#[askama::filter_fn]
pub fn few<T: Display>(items: &[T], _: &dyn Values) -> Result<String> {
    Ok(first_few(items))
}

fn first_few<T: Display>(items: &[T]) -> String {
    let named: Vec<_> = items.iter().take(MAX_ITEMS).map(T::to_string).collect();
    let named = named.join(", ");
    if items.len() > MAX_ITEMS {
        return format!("{named} and {} more", items.len() - MAX_ITEMS);
    }
    named
}

/// The first few lines of a text, each in single quotes and cut to a length that is quick to read.
#[askama::filter_fn]
pub fn few_lines(lines: &[String], _: &dyn Values) -> Result<String> {
    let quoted = lines.iter().map(|line| format!("'{}'", shortened(line, MAX_LINE_LENGTH)));
    Ok(first_few(&Vec::from_iter(quoted)))
}

/// The first few lines of a file, each as `path:line`.
#[askama::filter_fn]
pub fn places(lines: &[u32], _: &dyn Values, path: &str) -> Result<String> {
    Ok(first_few(&Vec::from_iter(lines.iter().map(|line| format!("{path}:{line}")))))
}

/// The first few paths, each with the first few of its names in parentheses.
#[askama::filter_fn]
pub fn with_names(paths: &[String], _: &dyn Values, names: &[Vec<String>]) -> Result<String> {
    let mut entries = Vec::new();
    for (path, names) in paths.iter().zip(names) {
        let names = Vec::from_iter(names.iter().map(|name| shortened(name, MAX_NAME_LENGTH)));
        entries.push(if names.is_empty() {
            path.clone()
        } else {
            format!("{path} ({})", first_few(&names))
        });
    }
    Ok(first_few(&entries))
}

/// A number with its noun: `3 files`, `1 file`.
#[askama::filter_fn]
pub fn counted(count: impl Display, _: &dyn Values, noun: &str) -> Result<String> {
    let count = count.to_string();
    Ok(format!("{count} {noun}{}", if count == "1" { "" } else { "s" }))
}

/// The first few paths as a TOML list of globs that match exactly those paths.
#[askama::filter_fn]
pub fn globs(paths: &[String], _: &dyn Values) -> Result<String> {
    let mut globs = Vec::new();
    for path in paths.iter().take(MAX_ITEMS) {
        globs.push(toml_string(&globset::escape(&path.replace('\\', "\\\\"))));
    }
    Ok(format!("[{}]", globs.join(", ")))
}

/// Text as a TOML string.
#[askama::filter_fn]
pub fn quoted(text: &str, _: &dyn Values) -> Result<String> {
    Ok(toml_string(text))
}

/// Text from a report, which may have any length, cut to what a person would read.
#[askama::filter_fn]
pub fn clip(text: impl Display, _: &dyn Values) -> Result<String> {
    Ok(shortened(&text.to_string(), MAX_QUOTE_LENGTH))
}

/// A commit id, abbreviated.
#[askama::filter_fn]
pub fn short(commit: &str, _: &dyn Values) -> Result<String> {
    Ok(commit.chars().take(10).collect())
}

/// Cuts text to so many characters, and marks the cut with an ellipsis.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// A JSON string is also a TOML string, and it always stays on one line.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
