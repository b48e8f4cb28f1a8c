//! Finds the folders in which an engine for Python should run, and what it should mutate there.

use super::project::PACKAGE_MANIFESTS;
use crate::advise::Repository;
use crate::{path, source};
use std::collections::{BTreeMap, BTreeSet};

/// Groups source files by the nearest package that has tests, because an engine runs where the
/// tests do. If no package above a file has tests, the file stays in its own package. Without that
/// either, it is a script in a project of another language, and is left out.
pub fn group_by_tests(
    repository: &Repository,
    sources: &[String],
) -> BTreeMap<String, Vec<String>> {
    let tested = repository.group_by_manifest(&repository.tests, PACKAGE_MANIFESTS);
    let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (package, files) in repository.group_by_manifest(sources, PACKAGE_MANIFESTS) {
        let root = path::self_and_folders_above(&package).find(|it| tested.contains_key(*it));
        if root.is_some() || is_package(repository, &package) {
            groups.entry(root.unwrap_or(&package).into()).or_default().extend(files);
        }
    }
    groups.retain(|root, _| !has_engine_settings(root));
    groups
}

/// Settings that exist have left these files out, and a second engine would not help with that.
fn has_engine_settings(folder: &str) -> bool {
    let tables = ["[tool.mutmut]", "[mutmut]", "[tool.cosmic-ray]", "[cosmic-ray]"];
    ["pyproject.toml", "setup.cfg", "cosmic-ray.toml"].iter().any(|name| {
        let text = source::read(&path::join(folder, name)).unwrap_or_default();
        text.lines().any(|line| tables.iter().any(|table| line.trim_start().starts_with(table)))
    })
}

/// A `pyproject.toml` may also have only the settings of a linter.
fn is_package(repository: &Repository, folder: &str) -> bool {
    let manifest = source::read(&path::join(folder, "pyproject.toml")).unwrap_or_default();
    ["[project]", "[tool.poetry]"].iter().any(|table| manifest.contains(table))
        || ["setup.py", "requirements.txt"]
            .iter()
            .any(|it| repository.has_file(&path::join(folder, it)))
}

/// The files and folders directly in `root` that contain these files.
pub fn top_names<'a>(root: &str, files: &'a [String]) -> BTreeSet<&'a str> {
    files.iter().filter_map(|file| path::relative(root, file)).map(path::top_name).collect()
}
