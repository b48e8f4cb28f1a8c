//! Reads the settings in a module's `.gremlins.yaml` that mutjury must know before Gremlins starts.

use mutjury_sdk::{path, source};
use regex_lite::Regex;
use serde_yaml_ng::Value;

/// Gremlins reads the first of these that exists.
const FILES: &[&str] = &[".gremlins.yaml", ".gremlins.yml", ".gremlins"];

/// The section `unleash`.
pub struct Settings(Value);

impl Settings {
    pub fn read(module: &str) -> Self {
        let text = FILES.iter().find_map(|name| source::read(&path::join(module, name)));
        Self::parse(&text.unwrap_or_default())
    }

    /// Gremlins ignores a file that it cannot parse, and a value of the wrong type.
    fn parse(text: &str) -> Self {
        let file: Value = serde_yaml_ng::from_str(text).unwrap_or_default();
        Self(file["unleash"].clone())
    }

    pub fn tags(&self) -> Option<&str> {
        self.0["tags"].as_str()
    }

    pub fn timeout_coefficient(&self) -> Option<u64> {
        self.0["timeout-coefficient"].as_u64()
    }

    /// The path starts at the module's folder. A pattern that is not understood excludes nothing.
    fn excludes(&self, path: &str) -> bool {
        let patterns: Vec<_> = match &self.0["exclude-files"] {
            Value::Sequence(items) => items.iter().filter_map(Value::as_str).collect(),
            Value::String(text) => text.split_whitespace().collect(),
            _ => Vec::new(),
        };
        patterns.iter().any(|pattern| Regex::new(pattern).is_ok_and(|regex| regex.is_match(path)))
    }
}

/// Whether the settings of a file's module exclude it. The path starts at the repository root.
pub fn excludes(file: &str) -> bool {
    module_of(file).is_some_and(|(module, in_module)| Settings::read(module).excludes(in_module))
}

/// Returns the folder of a file's module, and the file's path from there.
pub fn module_of(file: &str) -> Option<(&str, &str)> {
    path::ancestors(file).find(|(folder, _)| source::read(&path::join(folder, "go.mod")).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_are_a_list_or_words() {
        for text in ["['_gen\\.go$', '^mocks/']", "'_gen\\.go$ ^mocks/'"] {
            let settings = Settings::parse(&format!("unleash:\n  exclude-files: {text}"));
            assert!(settings.excludes("a/b_gen.go") && settings.excludes("mocks/a.go"), "{text}");
            assert!(!settings.excludes("a/mocks/a.go"), "{text}");
        }
    }

    #[test]
    fn a_damaged_file_has_no_settings() {
        for text in ["", "unleash: [", "unleash: 1", "unleash: {tags: [a], exclude-files: ['(']}"] {
            let settings = Settings::parse(text);
            assert!(settings.tags().is_none() && !settings.excludes("("), "{text}");
        }
    }
}
