//! Reads mutmut's settings, from `[tool.mutmut]` in `pyproject.toml` or `[mutmut]` in `setup.cfg`,
//! and decides which files they exclude.

use mutjury_sdk::{glob, path, source};
use std::collections::BTreeMap;
use toml::{Table, Value};

/// Whether the nearest configuration above a file excludes it.
pub fn excludes(file: &str) -> bool {
    for (folder, relative_path) in path::ancestors(file) {
        if let Some(settings) = Settings::read(folder) {
            return settings.excludes(relative_path);
        }
    }
    false
}

/// mutmut's settings, with each value read as a list of strings.
#[derive(Default)]
pub struct Settings(BTreeMap<String, Vec<String>>);

impl Settings {
    /// Reads the settings in a folder. Returns `None` if it has neither configuration file.
    pub fn read(folder: &str) -> Option<Self> {
        let pyproject = source::read(&path::join(folder, "pyproject.toml"));
        let setup = source::read(&path::join(folder, "setup.cfg"));
        if pyproject.is_none() && setup.is_none() {
            return None;
        }
        let from_pyproject = pyproject.as_deref().and_then(Self::from_toml);
        Some(from_pyproject.unwrap_or_else(|| Self::from_ini(&setup.unwrap_or_default())))
    }

    /// Returns the values of a setting, which are empty if it is not set.
    pub fn list(&self, key: &str) -> &[String] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Whether the settings say which paths to mutate, under either name of that setting.
    pub fn has_source_paths(&self) -> bool {
        self.has("source_paths") || self.has("paths_to_mutate")
    }

    /// Whether the settings exclude a file, whose path starts at the folder of the settings.
    pub fn excludes(&self, file: &str) -> bool {
        let source_paths = match self.list("source_paths") {
            [] => self.list("paths_to_mutate"),
            paths => paths,
        };
        if !source_paths.is_empty() && !source_paths.iter().any(|path| contains(path, file)) {
            return true;
        }
        let only_mutate = self.list("only_mutate");
        if !only_mutate.is_empty() && !matches_any(only_mutate, file) {
            return true;
        }
        matches_any(self.list("do_not_mutate"), file)
    }

    /// Returns `None` if the text is invalid or has no table for mutmut.
    fn from_toml(text: &str) -> Option<Self> {
        let document: Table = text.parse().ok()?;
        let table = document.get("tool")?.get("mutmut")?.as_table()?;
        Some(Self(table.iter().map(|(key, value)| (key.clone(), toml_list(value))).collect()))
    }

    fn from_ini(text: &str) -> Self {
        let after_header = text.lines().skip_while(|line| line.trim() != "[mutmut]").skip(1);
        let section = after_header.take_while(|line| !line.starts_with('['));
        let mut settings = Self::default();
        let mut key = "";
        for line in section.filter(|line| !line.trim_start().starts_with(['#', ';'])) {
            let continues_value = line.starts_with([' ', '\t']);
            let mut value = line;
            if !continues_value && let Some((name, rest)) = line.split_once(['=', ':']) {
                key = name.trim();
                value = rest;
            }
            settings.0.entry(key.into()).or_default().extend(split_at_commas(value));
        }
        settings
    }
}

/// Whether a source path is this file or a folder above it.
fn contains(source_path: &str, file: &str) -> bool {
    let source_path = source_path.trim_start_matches("./").trim_end_matches('/');
    matches!(source_path, "" | ".") || glob::matches(&format!("{source_path}/**"), file)
}

fn matches_any(patterns: &[String], file: &str) -> bool {
    patterns.iter().any(|pattern| glob::matches_text(pattern, file))
}

fn toml_list(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(Into::into).collect(),
        Value::String(list) => split_at_commas(list),
        _ => Vec::new(),
    }
}

fn split_at_commas(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_give_the_same_answers() {
        let toml = "[tool.mutmut]\nsource_paths = ['src/', 'cli.py']\ndo_not_mutate = ['*_pb2.py']";
        let ini = "[mutmut]\npaths_to_mutate=\n  src/\n  cli.py\ndo_not_mutate = *_pb2.py\n\
                   [other]\nonly_mutate=x";
        for settings in [Settings::from_toml(toml).unwrap(), Settings::from_ini(ini)] {
            let files = ["src/a/b.py", "cli.py", "src/a/b_pb2.py", "srcs/c.py"];
            assert_eq!(files.map(|file| settings.excludes(file)), [false, false, true, true]);
        }
    }
}
