//! Recognises a project that uses cosmic-ray.

use crate::config;
use mutjury_sdk::python::project;
use mutjury_sdk::run::Setup;
use mutjury_sdk::{path, source};
use toml::{Table, Value};

pub fn setups(files: &[String]) -> Vec<Setup> {
    let sets_up_engine = |file: &str| {
        config::is_configuration(file)
            || source::read(file).is_some_and(|text| has_dependency(path::file_name(file), &text))
    };
    let mut setups = project::find_setups(files, sets_up_engine, config::includes);
    for setup in &mut setups {
        // Such a path would exclude the code that has moved away from it, and every change would pass.
        if let Some(missing) = config::missing_module_path(&setup.root, files) {
            setup.set_problem(format!(
                "its `module-path` {missing:?} has no Python file; correct it"
            ));
        }
    }
    setups
}

/// A mere mention is not enough, because a project in astronomy may well be about cosmic rays.
fn has_dependency(file_name: &str, text: &str) -> bool {
    if !text.to_lowercase().contains("cosmic") {
        return false;
    }
    if file_name == "Pipfile" || file_name.ends_with(".toml") {
        return text.parse().is_ok_and(|document| is_in_table(&document, false));
    }
    // An indented line of an INI file continues the value of the key before it.
    let mut key = "";
    for line in text.lines() {
        let mut value = line;
        if is_ini(file_name) && !line.starts_with([' ', '\t']) {
            (key, value) = line.split_once('=').unwrap_or_default();
        }
        if is_requirement(value) && !matches!(key.trim(), "name" | "description" | "keywords") {
            return true;
        }
    }
    false
}

fn is_ini(file_name: &str) -> bool {
    file_name.ends_with(".ini") || file_name.ends_with(".cfg")
}

fn is_in_table(table: &Table, has_dependencies: bool) -> bool {
    table.iter().any(|(key, value)| {
        if has_dependencies && is_requirement(key) {
            return true;
        }
        let has_dependencies = has_dependencies
            || key.contains("dependenc")
            || matches!(key.as_str(), "packages" | "dev-packages" | "deps");
        match value {
            Value::Table(inner) => is_in_table(inner, has_dependencies),
            Value::Array(items) if has_dependencies => {
                items.iter().filter_map(Value::as_str).any(is_requirement)
            }
            _ => false,
        }
    })
}

/// Whether a text starts with the name of cosmic-ray's package, in any spelling that pip accepts.
fn is_requirement(text: &str) -> bool {
    let is_in_name = |character: &char| character.is_alphanumeric() || "-_.".contains(*character);
    let name: String = text.trim_start().chars().take_while(is_in_name).collect();
    name.to_lowercase().replace(['_', '.'], "-") == "cosmic-ray"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_is_found_in_each_kind_of_manifest() {
        for (file, text) in [
            (
                "pyproject.toml",
                "[dependency-groups]\ndev = [{include-group = 'a'}, 'cosmic-ray>=8']",
            ),
            ("pyproject.toml", "[tool.poetry.group.dev.dependencies]\ncosmic_ray = '^8'"),
            ("Pipfile", "[dev-packages]\ncosmic-ray = '*'"),
            ("requirements.txt", "pytest\nCosmic_Ray==8.9.0"),
            ("tox.ini", "[testenv]\ndeps = cosmic-ray"),
            ("setup.cfg", "[options.extras_require]\ndev =\n  pytest\n  cosmic-ray"),
        ] {
            assert!(has_dependency(file, text), "{text}");
        }
    }

    #[test]
    fn a_project_about_cosmic_rays_does_not_depend_on_the_engine() {
        for (file, text) in [
            ("pyproject.toml", "[project]\nkeywords = ['cosmic-ray']"),
            ("pyproject.toml", "[project]\ndependencies = ['cosmic-ray-flux']"),
            ("requirements.txt", "# cosmic-ray"),
            ("setup.cfg", "[metadata]\nkeywords =\n  cosmic-ray"),
        ] {
            assert!(!has_dependency(file, text), "{text}");
        }
    }
}
