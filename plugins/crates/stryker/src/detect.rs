//! Finds the folders in which a project runs StrykerJS, and the files that belong to each.

use crate::config;
use crate::patterns::MutatePatterns;
use mutjury_sdk::run::{self, Setup};
use mutjury_sdk::{path, script, source};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub const CORE: &str = "@stryker-mutator/core";

/// What the configuration in a root says about the files to mutate.
enum MutateSetting {
    /// There is no `mutate` list, so Stryker's default applies.
    Default,
    Literal(MutatePatterns),
    /// The configuration is a script that computes its list, which could include any file.
    Computed,
}

/// Where a source file is among the roots and the packages.
struct Placement<'a> {
    /// The nearest root above the file.
    root: &'a str,
    path_from_root: &'a str,
    /// The package that contains the file, if that is further down than the root.
    nested_package: Option<&'a str>,
}

/// Groups the project's JavaScript and TypeScript files by the folder in which Stryker runs.
pub fn setups(files: &[String]) -> Vec<Setup> {
    let packages = folders_with(files, &["package.json"]);
    let roots = find_roots(files, &packages);
    let scripts: Vec<String> = files.iter().filter(|file| is_script(file)).cloned().collect();

    // A nested package belongs to a root only if the root's list includes one of its files.
    let mut included_packages = BTreeSet::new();
    for placement in scripts.iter().filter_map(|file| place(file, &roots, &packages)) {
        if let Some(package) = placement.nested_package
            && !included_packages.contains(package)
            && roots[placement.root].includes_nested_file(placement.path_from_root)
        {
            included_packages.insert(package);
        }
    }
    run::group_by_root(&scripts, |file| {
        let Placement { root, nested_package, .. } = place(file, &roots, &packages)?;
        nested_package.is_none_or(|package| included_packages.contains(package)).then_some(root)
    })
}

/// Whether StrykerJS can mutate a file, judging by its extension.
pub fn is_script(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| script::EXTENSIONS.contains(&extension))
}

/// Reads the `package.json` in a folder. Returns null if it is missing or invalid.
pub fn read_manifest(folder: &str) -> Value {
    let text = source::read(&path::join(folder, "package.json"));
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// The script that `npm init` writes, which only fails, does not count.
pub fn has_test_script(folder: &str) -> bool {
    let manifest = read_manifest(folder);
    manifest["scripts"]["test"].as_str().is_some_and(|script| !script.contains("no test specified"))
}

fn folders_with<'a>(files: &'a [String], names: &[&str]) -> BTreeSet<&'a str> {
    let matching = files.iter().filter(|file| names.contains(&path::file_name(file)));
    matching.map(|file| path::parent(file)).collect()
}

/// A root is a folder that has a configuration file, or a package that depends on Stryker.
fn find_roots<'a>(
    files: &'a [String],
    packages: &BTreeSet<&'a str>,
) -> BTreeMap<&'a str, MutateSetting> {
    let configured = folders_with(files, config::FILES);
    let mut roots: BTreeMap<_, _> =
        configured.iter().map(|folder| (*folder, MutateSetting::read(folder))).collect();
    // A workspace may have the dependency only for its configured packages, and run nothing itself.
    let workspaces: BTreeSet<&str> =
        configured.iter().flat_map(|root| path::ancestors(root)).map(|(above, _)| above).collect();
    for package in packages.difference(&configured) {
        if !workspaces.contains(package)
            && script::dependency(&read_manifest(package), CORE).is_some()
        {
            roots.insert(package, MutateSetting::Default);
        }
    }
    roots
}

/// Returns `None` if there is no root above the file.
fn place<'a>(
    file: &'a str,
    roots: &BTreeMap<&str, MutateSetting>,
    packages: &BTreeSet<&str>,
) -> Option<Placement<'a>> {
    let mut nested_package = None;
    for (folder, relative_path) in path::ancestors(file) {
        if roots.contains_key(folder) {
            return Some(Placement { root: folder, path_from_root: relative_path, nested_package });
        }
        if nested_package.is_none() && packages.contains(folder) {
            nested_package = Some(folder);
        }
    }
    None
}

impl MutateSetting {
    fn read(folder: &str) -> Self {
        let Some((file, text)) = config::read(folder).filter(|(_, text)| text.contains("mutate"))
        else {
            return Self::Default;
        };
        match config::mutate_list(&file, &text) {
            Some(list) => Self::Literal(MutatePatterns::new(&list)),
            None => Self::Computed,
        }
    }

    fn includes_nested_file(&self, path_from_root: &str) -> bool {
        match self {
            Self::Default => false,
            Self::Literal(patterns) => !patterns.excludes(path_from_root),
            Self::Computed => true,
        }
    }
}
