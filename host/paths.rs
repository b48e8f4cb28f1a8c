//! Paths as mutjury holds them: text with `/`, from the repository root, which is the empty path.

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::HashSet;

pub fn name(path: &str) -> &str {
    split_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    split_last(path, b'/').map_or("", |(parent, _)| parent)
}

pub fn extension(path: &str) -> &str {
    split_last(name(path), b'.').map_or("", |(_, extension)| extension)
}

/// As `rsplit_once`, which takes several times as long over a few letters.
fn split_last(path: &str, mark: u8) -> Option<(&str, &str)> {
    path.bytes().rposition(|byte| byte == mark).map(|at| (&path[..at], &path[at + 1..]))
}

pub fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "mdx" | "rst" | "adoc") || name(path).starts_with("README")
}

/// Absolute on the machine that wrote it, which may have been Windows.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..])
}

/// Whether it or a folder on the way starts with a dot.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.'))
}

/// Whether it leads out of the folder that it starts from.
pub fn leaves_root(path: &str) -> bool {
    is_absolute(path) || holds("..", &join("", path))
}

/// Joins, and resolves `.` and `..` by name.
pub fn join(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    let slash = if folder.starts_with('/') || path.starts_with('/') { "/" } else { "" };
    format!("{slash}{}", names.join("/"))
}

/// The rest of a path that lies in, or is, the folder.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() => Some(rest).filter(|rest| !is_absolute(rest)),
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

pub fn holds(folder: &str, path: &str) -> bool {
    below(folder, path).is_some()
}

/// The folder from which `path` is `suffix`.
pub fn above<'a>(path: &'a str, suffix: &str) -> Option<&'a str> {
    let folder = path.strip_suffix(suffix)?;
    folder.strip_suffix('/').or(folder.is_empty().then_some(""))
}

/// Each folder above a file, nearest first, with the file's path from there.
pub fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let slashes = path.bytes().enumerate().rev().filter(|(_, byte)| *byte == b'/');
    slashes.map(|(at, _)| (&path[..at], &path[at + 1..])).chain([("", path)])
}

/// The deepest folder that holds all these files.
pub fn shared_folder<'a>(files: impl IntoIterator<Item = &'a String>) -> &'a str {
    files.into_iter().map(|file| parent(file)).reduce(common_folder).unwrap_or_default()
}

pub fn common_folder<'a>(folder: &'a str, other: &str) -> &'a str {
    let above = splits(folder).map(|(above, _)| above);
    [folder].into_iter().chain(above).find(|above| holds(above, other)).unwrap_or_default()
}

/// A folder as people see it.
pub fn shown(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}

/// Globs from the repository root, in which `*` stays within a name. A plain folder stands for all that it holds.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(inline)]
pub struct Globs {
    pub patterns: Vec<String>,
    #[schemars(skip)]
    set: GlobSet,
}

impl Globs {
    /// Globs of which those without a `/` match a name at any depth.
    pub fn at_any_depth(patterns: &[impl AsRef<str>]) -> Result<Self, String> {
        let widen = |pattern: &str| if pattern.contains('/') { pattern.into() } else { format!("**/{pattern}") };
        Self::try_from(patterns.iter().map(|pattern| widen(pattern.as_ref())).collect::<Vec<_>>())
    }

    pub fn matches(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// The patterns that match none of these paths.
    pub fn unmatched<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Vec<String> {
        let matched: HashSet<_> = paths.flat_map(|path| self.set.matches(path)).map(|glob| glob / 2).collect();
        self.patterns.iter().enumerate().filter(|(at, _)| !matched.contains(at)).map(|(_, it)| it.clone()).collect()
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    /// Each pattern becomes two globs: itself, and what it holds if it is a folder.
    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let mut set = GlobSet::builder();
        for pattern in &patterns {
            if pattern.is_empty() || pattern.starts_with('!') {
                return Err(format!("the glob {pattern:?} is empty or negated; to leave files out, use exclude"));
            }
            let glob = pattern.trim_start_matches("./").trim_matches('/');
            let is_folder = pattern.ends_with('/') || !glob.contains(['*', '?', '[', '{']);
            for glob in [glob, &if is_folder { join(glob, "**") } else { glob.into() }] {
                let glob = GlobBuilder::new(glob).literal_separator(true).empty_alternates(true).build();
                set.add(glob.map_err(|error| error.to_string())?);
            }
        }
        Ok(Self { set: set.build().map_err(|error| error.to_string())?, patterns })
    }
}
