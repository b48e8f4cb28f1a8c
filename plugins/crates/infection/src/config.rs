//! Reads Infection's configuration: which files it mutates, and which other files it loads.

use crate::finder;
use mutjury_sdk::settings::before_wildcard;
use mutjury_sdk::{path, source};
use serde::Deserialize;

/// Infection takes the first of these that is in the folder in which it runs.
pub const FILES: &[&str] =
    &["infection.json5", "infection.json", "infection.json5.dist", "infection.json.dist"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InfectionConfig {
    source: SourceSection,
    bootstrap: Option<String>,
    static_analysis_tool: Option<String>,
    #[serde(default)]
    php_stan: ToolSection,
    #[serde(default)]
    mago: ToolSection,
}

#[derive(Deserialize)]
struct SourceSection {
    directories: Vec<String>,
    #[serde(default)]
    excludes: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct ToolSection {
    config_dir: String,
}

/// Whether a file's package has a configuration, and every configuration above the file excludes
/// it. Nothing shows in which of those folders Infection runs.
pub fn excludes(path: &str) -> bool {
    let mut is_excluded = false;
    for (folder, relative_path) in path::ancestors(path) {
        let read = |name: &str| source::read(&path::join(folder, name));
        if let Some(text) = FILES.iter().copied().find_map(read) {
            if InfectionConfig::parse(&text).is_none_or(|config| config.includes(relative_path)) {
                return false;
            }
            is_excluded = true;
        } else if !is_excluded && read("composer.json").is_some() {
            return false;
        }
    }
    is_excluded
}

impl InfectionConfig {
    pub fn parse(text: &str) -> Option<Self> {
        json5::from_str(text).ok()
    }

    /// The folders that are mutated, each up to its first wildcard.
    pub fn source_folders(&self) -> Vec<String> {
        let folders = entries(&self.source.directories).into_iter().map(path::with_forward_slashes);
        folders.map(|folder| before_wildcard(&folder)).collect()
    }

    /// The bootstrap script, and the settings of the static analyser that may kill mutants.
    pub fn imports(&self) -> Vec<String> {
        let (tool, names): (_, &[&str]) = match self.static_analysis_tool.as_deref() {
            Some("phpstan") => {
                (&self.php_stan, &["phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"])
            }
            Some("mago") => (&self.mago, &["mago.toml"]),
            _ => return Vec::from_iter(self.bootstrap.clone()),
        };
        let settings = names.iter().map(|name| path::join(&tool.config_dir, name));
        settings.chain(self.bootstrap.clone()).collect()
    }

    fn includes(&self, file: &str) -> bool {
        let directories = entries(&self.source.directories);
        let excludes = entries(&self.source.excludes);
        directories.is_empty()
            || directories.iter().any(|directory| finder::may_find(directory, &excludes, file))
    }
}

/// Infection trims the entries of a list, and drops the empty ones.
fn entries(list: &[String]) -> Vec<&str> {
    list.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_trimmed_and_an_empty_one_excludes_nothing() {
        let text = "{source: {directories: [' src '], excludes: ['', 'Old ']}}";
        let config = InfectionConfig::parse(text).unwrap();
        assert!(config.includes("src/A.php"));
        assert!(!config.includes("src/Old/A.php"));
    }

    #[test]
    fn the_settings_of_an_analyser_are_imported_only_if_it_is_used() {
        let text = "{source: {directories: []}, bootstrap: 'a.php', mago: {configDir: 'qa'}}";
        let imports = |text: &str| InfectionConfig::parse(text).unwrap().imports();
        assert_eq!(imports(text), ["a.php"]);
        let with_mago = text.replace("bootstrap", "staticAnalysisTool: 'mago', bootstrap");
        assert_eq!(imports(&with_mago), ["qa/mago.toml", "a.php"]);
    }
}
