//! Reads cosmic-ray's `module-path` and `excluded-modules`, and decides which files they exclude.

use mutjury_sdk::python::project::{self, FileSelection};
use mutjury_sdk::{path, source};
use toml::{Table, Value};

/// cosmic-ray is given its configuration as an argument, so any of these may be the one in use.
const FILES: &[&str] = &[
    "cosmic-ray.toml",
    "cosmic_ray.toml",
    ".cosmic-ray.toml",
    ".cosmic_ray.toml",
    "pyproject.toml",
];

/// Whether every configuration that may apply to a file excludes it.
pub fn excludes(file: &str) -> bool {
    project::is_excluded(file, |folder, relative_path| {
        let texts = FILES.iter().filter_map(|name| source::read(&path::join(folder, name)));
        texts.filter_map(|text| select(&text, relative_path)).collect()
    })
}

/// Returns the `module-path` of a configuration.
pub fn module_paths(text: &str) -> Vec<String> {
    parse(text).map(|settings| path_list(&settings, "module-path")).unwrap_or_default()
}

fn parse(text: &str) -> Option<Value> {
    text.parse::<Table>().ok()?.remove("cosmic-ray")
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
