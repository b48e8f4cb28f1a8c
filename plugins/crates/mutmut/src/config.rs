//! Reads mutmut's settings, from `[tool.mutmut]` in `pyproject.toml` or `[mutmut]` in `setup.cfg`,
//! and decides which files they exclude.

use crate::ini;
use mutjury_sdk::python::project::{self, FileSelection};
use mutjury_sdk::{glob, path, source};
use std::collections::BTreeMap;
use toml::{Table, Value};

/// The files that may have the settings, in the order in which mutmut tries them.
const FILES: [&str; 2] = ["pyproject.toml", "setup.cfg"];

/// Whether every configuration that may apply to a file excludes it.
pub fn excludes(file: &str) -> bool {
    project::is_excluded(file, |folder, relative_path| {
        Vec::from_iter(Settings::read(folder).map(|settings| FileSelection {
            is_listed: settings.lists(relative_path),
            is_excluded: settings.excludes(relative_path),
        }))
    })
}

/// mutmut's settings, with each value read as a list of strings.
#[derive(Default)]
pub struct Settings(BTreeMap<String, Vec<String>>);

impl Settings {
    /// Reads the settings in a folder of the project. Returns `None` if it has none.
    pub fn read(folder: &str) -> Option<Self> {
        Self::read_with(|name| source::read(&path::join(folder, name)))
    }

    /// Reads the settings from the first of the [`FILES`] that has any.
    pub fn read_with(read_file: impl Fn(&str) -> Option<String>) -> Option<Self> {
        FILES.iter().find_map(|name| Self::parse(name, &read_file(name)?))
    }

    /// Returns `None` if the file is invalid or has no settings for mutmut.
    pub fn parse(file: &str, text: &str) -> Option<Self> {
        match path::file_name(file) {
            _ if !text.contains("mutmut") => None,
            "pyproject.toml" => Self::from_toml(text),
            "setup.cfg" => ini::section(text, "mutmut").map(Self),
            _ => None,
        }
    }

    /// Returns the values of a setting, which are empty if it is not set.
    pub fn list(&self, key: &str) -> &[String] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    /// Returns the arguments that mutmut gives to pytest.
    pub fn pytest_args(&self) -> impl Iterator<Item = &str> {
        let keys = ["pytest_add_cli_args", "pytest_add_cli_args_test_selection", "tests_dir"];
        keys.into_iter().flat_map(|key| self.list(key)).map(String::as_str)
    }

    /// Whether mutmut makes no mutants on the lines that no test runs.
    pub fn mutates_only_covered_lines(&self) -> bool {
        let values = self.list("mutate_only_covered_lines");
        values.iter().any(|value| matches!(value.to_lowercase().as_str(), "1" | "t" | "true"))
    }

    /// Returns the paths to mutate, under either name of that setting. mutmut 2 lets commas or
    /// colons separate them.
    pub fn source_paths(&self) -> Vec<&str> {
        let values = match self.list("source_paths") {
            [] => self.list("paths_to_mutate"),
            values => values,
        };
        let paths = values.iter().flat_map(|value| value.split([',', ':'])).map(str::trim);
        paths.filter(|path| !path.is_empty()).collect()
    }

    /// Whether a source path contains a file. mutmut finds nothing for a path that is a glob, but
    /// such a mistake must not excuse the files that the glob was meant for.
    pub fn lists(&self, file: &str) -> bool {
        self.source_paths().iter().any(|path| {
            project::may_contain(path, file)
                || glob::matches(path, file)
                || glob::matches(&format!("{}/**", path::normalise(path)), file)
        })
    }

    /// Whether the settings exclude a file, whose path starts at the folder of the settings.
    pub fn excludes(&self, file: &str) -> bool {
        if !self.source_paths().is_empty() && !self.lists(file) {
            return true;
        }
        let only_mutate = self.list("only_mutate");
        if !only_mutate.is_empty() && !matches_any(only_mutate, file) {
            return true;
        }
        matches_any(self.list("do_not_mutate"), file)
    }

    fn from_toml(text: &str) -> Option<Self> {
        let document: Table = text.parse().ok()?;
        let mut table = document.get("tool")?.get("mutmut")?.as_table()?.clone();
        // mutmut does not take a single string for a pattern.
        table.retain(|key, value| {
            value.is_array() || !matches!(key, "only_mutate" | "do_not_mutate")
        });
        Some(Self(table.into_iter().map(|(key, value)| (key, toml_list(&value))).collect()))
    }
}

fn matches_any(patterns: &[String], file: &str) -> bool {
    patterns.iter().any(|pattern| project::fnmatch(pattern, file))
}

fn toml_list(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(Into::into).collect(),
        Value::String(text) => vec![text.clone()],
        Value::Boolean(flag) => vec![flag.to_string()],
        Value::Integer(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_give_the_same_answers() {
        let toml = "[tool.mutmut]\nsource_paths = ['src/', 'cli.py']\ndo_not_mutate = ['*_pb2.py']";
        let ini = "[mutmut]\npaths_to_mutate=\n  src/\n  cli.py\ndo_not_mutate = *_pb2.py\n\
                   [other]\nonly_mutate=x";
        for (file, text) in FILES.into_iter().zip([toml, ini]) {
            let settings = Settings::parse(file, text).unwrap();
            let files = ["src/a/b.py", "cli.py", "src/a/b_pb2.py", "srcs/c.py"];
            assert_eq!(files.map(|file| settings.excludes(file)), [false, false, true, true]);
        }
    }

    #[test]
    fn a_comma_separates_source_paths_and_not_patterns() {
        let text = "[mutmut]\npaths_to_mutate = a/, b/\ndo_not_mutate = a/x.py,b/x.py";
        let settings = Settings::parse("setup.cfg", text).unwrap();
        let files = ["a/x.py", "b/x.py", "c/x.py"];
        assert_eq!(files.map(|file| settings.excludes(file)), [false, false, true]);
    }
}
