//! Decides which files `.cargo/mutants.toml` excludes.

use crate::{globs, workspace};
use mutjury_sdk::settings::before_wildcard;
use mutjury_sdk::{path, source};
use serde::Deserialize;

pub const FILE: &str = ".cargo/mutants.toml";

#[derive(Deserialize, Default)]
#[serde(default)]
struct FileFilter {
    examine_globs: Vec<String>,
    exclude_globs: Vec<String>,
}

/// Whether the configuration at the top of a file's workspace excludes it.
pub fn excludes(file: &str) -> bool {
    for (folder, relative_path) in path::ancestors(file) {
        if let Some(text) = source::read(&path::join(folder, FILE))
            && FileFilter::parse(&text).excludes(relative_path)
            && folder_of_engine(file) == Some(folder)
        {
            return true;
        }
    }
    false
}

/// A file that is in a workspace and in none of its packages may be included by `#[path]`.
fn folder_of_engine(file: &str) -> Option<&str> {
    let mut folders = path::ancestors(file).map(|(folder, _)| folder);
    workspace::root_of(file, workspace::read_manifest)
        .or_else(|| folders.find(|folder| workspace::read_manifest(folder).is_some()))
}

/// Returns the folders that `examine_globs` names, as paths from `.cargo`.
pub fn examined_folders(text: &str) -> Vec<String> {
    let globs = FileFilter::parse(text).examine_globs;
    let folders = globs.iter().map(|glob| before_wildcard(glob));
    folders.filter(|folder| !folder.is_empty()).map(|folder| path::join("..", &folder)).collect()
}

impl FileFilter {
    fn parse(text: &str) -> Self {
        toml::from_str(text).unwrap_or_default()
    }

    fn excludes(&self, path: &str) -> bool {
        let is_examined = self.examine_globs.is_empty() || any_matches(&self.examine_globs, path);
        !is_examined || any_matches(&self.exclude_globs, path)
    }
}

fn any_matches(patterns: &[String], path: &str) -> bool {
    patterns.iter().any(|pattern| globs::matches(pattern, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_must_be_examined_and_not_excluded() {
        let text = "examine_globs = ['src/**']\nexclude_globs = ['generated']";
        let filter: FileFilter = toml::from_str(text).unwrap();
        assert!(!filter.excludes("src/a.rs"));
        assert!(filter.excludes("src/generated/a.rs"));
        assert!(filter.excludes("tools/a.rs"));
        assert!(!FileFilter::default().excludes("tools/a.rs"));
    }
}
