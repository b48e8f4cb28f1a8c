//! Decides which files the `source` section of Infection's configuration excludes.

use mutjury_sdk::{glob, path, source};
use serde::Deserialize;

/// `composer.json` ends the search, because a package does not use the configuration of the package
/// above it.
const FILES: &[&str] = &[
    "infection.json5",
    "infection.json",
    "infection.json5.dist",
    "infection.json.dist",
    "composer.json",
];

#[derive(Deserialize)]
struct InfectionConfig {
    source: SourceSection,
}

#[derive(Deserialize)]
struct SourceSection {
    directories: Vec<String>,
    #[serde(default)]
    excludes: Vec<String>,
}

/// Whether the nearest configuration above a file excludes it.
pub fn excludes(path: &str) -> bool {
    let Some(config) = source::nearest_config(path, FILES) else { return false };
    let Ok(InfectionConfig { source }) = json5::from_str(&config.text) else { return false };
    !source.includes(config.relative_path)
}

impl SourceSection {
    fn includes(&self, file: &str) -> bool {
        self.directories.is_empty()
            || self.directories.iter().any(|directory| self.directory_includes(directory, file))
    }

    fn directory_includes(&self, directory: &str, file: &str) -> bool {
        let directory = directory.trim_start_matches("./").trim_end_matches('/');
        if matches!(directory, "" | ".") {
            return !self.is_excluded(file);
        }
        // A path that is absolute or leads upwards could contain any file.
        if directory.starts_with(['.', '/']) {
            return true;
        }
        path::ancestors(file).any(|(folder, relative_path)| {
            glob::matches(directory, folder) && !self.is_excluded(relative_path)
        })
    }

    /// An entry of `excludes` matches any part of a file's path below its source directory. An
    /// entry that starts with `/` is a regular expression, which is not evaluated and so excludes
    /// nothing.
    fn is_excluded(&self, relative_path: &str) -> bool {
        self.excludes.iter().any(|entry| !entry.starts_with('/') && relative_path.contains(entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excludes_apply_only_below_a_source_directory() {
        let text = "{directories: ['./lib/*/src/'], excludes: ['Config', '/A/']}";
        let section: SourceSection = json5::from_str(text).unwrap();
        assert!(section.includes("lib/Config/src/x/A/B.php"));
        assert!(!section.includes("lib/a/src/Config/B.php"));
        assert!(!section.includes("app/B.php"));
    }
}
