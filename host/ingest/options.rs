//! The user's options for reading reports, and which input each option is about.

use crate::diagnostics::Error;
use crate::model::paths;
use crate::project::Project;
use std::path::{Path, PathBuf};

/// The argument that stands for standard input, which is also that input's label.
pub const STANDARD_INPUT: &str = "-";

/// Which reports to read, and what the user knows about them that they do not say themselves.
#[derive(Default)]
pub struct IngestOptions<'a> {
    pub inputs: &'a [PathBuf],
    /// `--root`.
    pub roots: &'a [Keyed<PathBuf>],
    /// `--engine-exit`.
    pub exits: &'a [Keyed<i32>],
    /// `--shards`.
    pub shards: &'a [Keyed<u64>],
    /// The labels of the files that this command writes. They are never read as reports.
    pub own_output: &'a [String],
    /// A temporary folder that labels start from, so that its name stays out of the result.
    pub labels_from: Option<&'a Path>,
}

/// An option's value of the form `[KEY=]VALUE`. A value without a key applies to everything that
/// no key names.
#[derive(Clone)]
pub struct Keyed<T> {
    pub key: Option<String>,
    pub value: T,
}

/// The entries whose key fits, with the longest key last. If no key fits, the entries without one.
pub fn applicable<T>(entries: &[Keyed<T>], fits: impl Fn(&str) -> bool) -> Vec<&Keyed<T>> {
    let mut fitting: Vec<_> =
        entries.iter().filter(|entry| entry.key.as_deref().is_some_and(&fits)).collect();
    if fitting.is_empty() {
        return entries.iter().filter(|entry| entry.key.is_none()).collect();
    }
    fitting.sort_by_key(|entry| entry.key.as_ref().map(String::len));
    fitting
}

/// Whether a key names a report: by its engine, its path, a folder above it, or a file in it.
pub fn key_names_report(project: &Project, key: &str, label: &str, engine: &str) -> bool {
    let path = project.tree.label(Path::new(key));
    key == engine || paths::contains(&path, label) || paths::parent(&path) == label
}

/// Turns each `--root` into a path from the repository root.
pub fn resolve_roots(
    project: &Project,
    roots: &[Keyed<PathBuf>],
) -> Result<Vec<Keyed<String>>, Error> {
    let tree = &project.tree;
    let mut resolved = Vec::new();
    for Keyed { key, value: given } in roots {
        // The user's path may start at the current folder or at the repository root.
        let meanings = [given.clone(), tree.root.join(given)];
        let folder = meanings
            .iter()
            .filter(|folder| folder.is_dir())
            .find_map(|folder| tree.relative(folder))
            .ok_or_else(|| Error::BadRoot { given: given.display().to_string() })?;
        resolved.push(Keyed { key: key.clone(), value: folder });
    }
    Ok(resolved)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values_for(path: &str) -> Vec<u32> {
        let entries = [(Some("web/app"), 1), (None, 2), (Some("web"), 3)]
            .map(|(key, value)| Keyed { key: key.map(String::from), value });
        let found = applicable(&entries, |key| paths::contains(key, path));
        found.iter().map(|entry| entry.value).collect()
    }

    #[test]
    fn the_longest_key_that_fits_comes_last() {
        assert_eq!(values_for("web/app/report.json"), [3, 1]);
    }

    #[test]
    fn a_value_without_a_key_applies_only_if_no_key_fits() {
        assert_eq!(values_for("web/report.json"), [3]);
        assert_eq!(values_for("api/report.json"), [2]);
    }
}
