//! The files that `source` in Infection's configuration leaves out.

use mutjury_sdk::{glob, path, source};
use serde::Deserialize;

/// The manifest comes last: it ends the search, since a package does not use the configuration of the one above.
const FILES: &[&str] =
    &["infection.json5", "infection.json", "infection.json5.dist", "infection.json.dist", "composer.json"];

#[derive(Deserialize)]
struct Config {
    source: Source,
}

#[derive(Deserialize)]
struct Source {
    directories: Vec<String>,
    #[serde(default)]
    excludes: Vec<String>,
}

pub fn excludes(file: &str) -> bool {
    let Some((_, text, file)) = source::nearest(file, FILES) else { return false };
    let Ok(Config { source }) = json5::from_str(&text) else { return false };
    // Any part of the path below a directory excludes it. A regular expression is not run, and so excludes nothing.
    let is_excluded = |below: &str| source.excludes.iter().any(|part| !part.starts_with('/') && below.contains(part));
    let takes_in = |directory: &String| match directory.trim_start_matches("./").trim_end_matches('/') {
        "" | "." => !is_excluded(file),
        elsewhere if elsewhere.starts_with(['.', '/']) => true,
        pattern => path::splits(file).any(|(folder, below)| glob::matches(pattern, folder) && !is_excluded(below)),
    };
    !source.directories.is_empty() && !source.directories.iter().any(takes_in)
}
