//! Decides which files `.cargo/mutants.toml` excludes.

use mutjury_sdk::{glob, source};
use serde::Deserialize;

pub const FILE: &str = ".cargo/mutants.toml";

#[derive(Deserialize, Default)]
#[serde(default)]
struct FileFilter {
    examine_globs: Vec<String>,
    exclude_globs: Vec<String>,
}

/// Whether the nearest configuration above a file excludes it.
pub fn excludes(path: &str) -> bool {
    let Some(config) = source::nearest_config(path, &[FILE]) else { return false };
    let filter: FileFilter = toml::from_str(&config.text).unwrap_or_default();
    filter.excludes(config.relative_path)
}

impl FileFilter {
    fn excludes(&self, path: &str) -> bool {
        let is_examined = self.examine_globs.is_empty() || any_matches(&self.examine_globs, path);
        !is_examined || any_matches(&self.exclude_globs, path)
    }
}

/// A glob without a `/` matches the name of the file or of any folder above it.
fn any_matches(globs: &[String], path: &str) -> bool {
    globs.iter().any(|pattern| {
        if pattern.contains('/') {
            glob::matches(pattern, path)
        } else {
            path.split('/').any(|name| glob::matches(pattern, name))
        }
    })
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
