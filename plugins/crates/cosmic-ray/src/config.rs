//! Reads cosmic-ray's settings, and decides which files they exclude.

use mutjury_sdk::python::project::{self, FileSelection};
use mutjury_sdk::{Result, path, source};
use serde::Deserialize;
use toml::{Table, Value};

/// cosmic-ray is given its configuration as an argument, so any of these may be the one in use.
const FILES: &[&str] = &[
    "cosmic-ray.toml",
    "cosmic_ray.toml",
    ".cosmic-ray.toml",
    ".cosmic_ray.toml",
    "pyproject.toml",
];

/// The settings that say how to make and try mutants. Those of the distributor are not among them,
/// because its workers would not have the project's copy.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub test_command: Option<String>,
    pub timeout: f64,
    /// The sets of arguments for each operator that takes any.
    pub operators: Table,
    filters: Filters,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Filters {
    operators_filter: OperatorsFilter,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct OperatorsFilter {
    exclude_operators: Vec<String>,
}

impl Settings {
    /// Reads the first configuration in a folder, or returns the defaults if it has none.
    pub fn read(folder: &str) -> Result<Self> {
        for name in FILES {
            let file = path::join(folder, name);
            let Some(text) = source::read(&file) else { continue };
            let invalid = |error: toml::de::Error| {
                format!("{file} cannot be read ({}); correct it", error.message().trim())
            };
            if let Some(settings) = own_table(text.parse().map_err(invalid)?) {
                return settings.try_into().map_err(invalid);
            }
        }
        Ok(Self::default())
    }

    /// Regular expressions for the names of the operators that the project leaves out.
    pub fn excluded_operators(&self) -> &[String] {
        &self.filters.operators_filter.exclude_operators
    }
}

/// Whether a file is a configuration. A file with cosmic-ray's name is one even if it is invalid.
pub fn is_configuration(file: &str) -> bool {
    match path::file_name(file) {
        "pyproject.toml" => source::read(file).is_some_and(|text| parse(&text).is_some()),
        name => FILES.contains(&name),
    }
}

/// Whether a configuration in the folder has a file in its `module-path`, and does not exclude it.
pub fn includes(folder: &str, relative_path: &str) -> bool {
    selections(folder, relative_path).iter().any(|file| file.is_listed && !file.is_excluded)
}

/// Whether every configuration that may apply to a file excludes it.
pub fn excludes(file: &str) -> bool {
    project::is_excluded(file, selections)
}

fn selections(folder: &str, relative_path: &str) -> Vec<FileSelection> {
    let texts = FILES.iter().filter_map(|name| source::read(&path::join(folder, name)));
    texts.filter_map(|text| select(&text, relative_path)).collect()
}

/// Returns a `module-path` of a configuration in the folder that has none of the project's files.
pub fn missing_module_path(folder: &str, files: &[String]) -> Option<String> {
    let prefix = path::join(folder, "");
    let in_folder = || files.iter().filter_map(|file| file.strip_prefix(&prefix));
    let texts = FILES.iter().filter_map(|name| source::read(&path::join(folder, name)));
    let mut modules = texts.flat_map(|text| module_paths(&text));
    modules.find(|module| !in_folder().any(|file| project::may_contain(module, file)))
}

/// Returns the `module-path` of a configuration.
pub fn module_paths(text: &str) -> Vec<String> {
    parse(text).map(|settings| path_list(&settings, "module-path")).unwrap_or_default()
}

fn parse(text: &str) -> Option<Value> {
    own_table(text.parse().ok()?)
}

/// cosmic-ray reads only `[cosmic-ray]`, but tools belong below `[tool]` in a `pyproject.toml`.
fn own_table(mut document: Table) -> Option<Value> {
    document.remove("cosmic-ray").or_else(|| document.get("tool")?.get("cosmic-ray").cloned())
}

fn select(config_text: &str, file: &str) -> Option<FileSelection> {
    let settings = parse(config_text)?;
    let modules = path_list(&settings, "module-path");
    let is_listed = modules.iter().any(|module| project::may_contain(module, file));
    let is_outside_modules = !modules.is_empty() && !is_listed;
    // cosmic-ray would take each character of a single string for a glob.
    let is_matched = settings.get("excluded-modules").is_some_and(Value::is_array)
        && path_list(&settings, "excluded-modules").iter().any(|glob| matches_glob(glob, file));
    Some(FileSelection { is_listed, is_excluded: is_outside_modules || is_matched })
}

/// Reads a setting that is either one path or a list of paths.
fn path_list(settings: &Value, key: &str) -> Vec<String> {
    let items = match settings.get(key) {
        Some(Value::Array(items)) => items.as_slice(),
        Some(item) => std::slice::from_ref(item),
        None => &[],
    };
    items.iter().filter_map(Value::as_str).map(Into::into).collect()
}

/// Whether Python's recursive `glob` finds this file. Finding a folder excludes none of its files.
fn matches_glob(glob: &str, file: &str) -> bool {
    let patterns: Vec<_> = glob.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let names: Vec<_> = file.split('/').collect();
    !glob.starts_with('/') && !glob.ends_with('/') && matches_names(&patterns, &names)
}

/// A wildcard does not match the dot at the start of a name.
fn matches_names(patterns: &[&str], names: &[&str]) -> bool {
    match (patterns, names) {
        (["**"], [name]) => !name.starts_with('.'),
        (["**", later_patterns @ ..], [name, later_names @ ..]) => {
            matches_names(later_patterns, names)
                || (!name.starts_with('.') && matches_names(patterns, later_names))
        }
        ([pattern, later_patterns @ ..], [name, later_names @ ..]) => {
            (pattern.starts_with('.') || !name.starts_with('.'))
                && project::fnmatch(pattern, name)
                && matches_names(later_patterns, later_names)
        }
        _ => patterns.is_empty() && names.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_must_be_in_a_module_path_and_not_be_excluded() {
        let excludes = |config, file| select(config, file).unwrap().is_excluded;
        let config = "[cosmic-ray]\nmodule-path = './src/'\nexcluded-modules = ['src/gen/*']";
        assert!(!excludes(config, "src/a.py"));
        assert!(excludes(config, "src/gen/a.py"));
        assert!(excludes(config, "srcs/a.py"));
        assert!(!excludes("[cosmic-ray]\nmodule-path = '../lib'", "src/a.py"));
    }

    #[test]
    fn globs_are_matched_as_python_matches_them() {
        for glob in ["./src/*.py", "src/**", "**/a.py", "src/**/[ab].py"] {
            assert!(matches_glob(glob, "src/a.py"), "{glob}");
        }
        for glob in ["src", "src/**/", "src/*/**", "a.py", "src/{a,b}.py", "src/!(b).py"] {
            assert!(!matches_glob(glob, "src/a.py"), "{glob}");
        }
        assert!(!matches_glob("**/*.py", "src/.gen/a.py"));
    }
}
