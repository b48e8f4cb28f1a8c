//! Which files are tests and which are production, by where they lie.

use super::Project;
use crate::files::WorkingTree;
use crate::model::{Globs, paths};
use crate::plugin::Plugin;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

/// These hold tests wherever they are.
const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__mocks__", "__snapshots__", "__fixtures__", "testdata"];
/// These do only at the top of a package: deeper down they are as likely to be the product's own words.
const TOP_TEST_FOLDERS: &[&str] = &["spec", "specs", "e2e", "cypress"];
/// At the top of a package, these hold source that is not the product.
const ASIDE_FOLDERS: &[&str] = &[
    "example",
    "examples",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "doc",
    "docs",
    "script",
    "scripts",
];
/// At the top of a package, these hold other people's code or built code, tests included.
const FOREIGN_FOLDERS: &[&str] =
    &["vendor", "vendored", "third_party", "third-party", "dist", "target"];
const INSTALLED_FOLDERS: &[&str] = &["node_modules", "site-packages"];
/// Extensions of source that people would expect to be judged, were there a plugin for it.
const OTHER_SOURCE: &[&str] = &[
    "c", "cc", "cpp", "cxx", "clj", "dart", "erl", "ex", "fs", "groovy", "hs", "jl", "lua", "m",
    "ml", "pl", "r", "R", "rb", "sol", "swift", "vb", "zig",
];

/// For each folder that holds a manifest, the extensions of the languages that it is for.
pub type Packages = HashMap<String, BTreeSet<String>>;

pub fn packages(tree: &WorkingTree, plugins: &[Plugin]) -> Packages {
    let mut packages = Packages::new();
    let languages: Vec<_> = plugins.iter().flat_map(|plugin| &plugin.patterns.languages).collect();
    // One look at each file, however many languages there are.
    let of_any = Globs::try_from(Vec::from_iter(
        languages.iter().flat_map(|it| it.manifests.patterns.clone()),
    ));
    let is_manifest = |path: &&str| of_any.iter().all(|globs| globs.matches(path));
    for manifest in
        Vec::from_iter(tree.files()).into_par_iter().filter(is_manifest).collect::<Vec<_>>()
    {
        for language in languages.iter().filter(|language| language.manifests.matches(manifest)) {
            packages
                .entry(paths::parent(manifest).into())
                .or_default()
                .extend(language.extensions.iter().cloned());
        }
    }
    packages
}

/// Tells what kind of file a path is.
#[derive(Clone, Copy)]
pub struct Classifier<'p> {
    pub(super) project: &'p Project,
}

impl<'p> Classifier<'p> {
    /// Every production file of the engines that are wanted, sorted.
    pub fn production(&self) -> Vec<&'p str> {
        Vec::from_iter(self.project.tree.files())
            .into_par_iter()
            .filter(|path| self.is_production(path))
            .collect()
    }

    pub fn is_production(&self, path: &str) -> bool {
        self.project.wanted_plugins().any(|plugin| plugin.patterns.is_source(path))
            && self.has_production_path(path)
            && self.is_in_package(path)
    }

    /// It would be production, were there a wanted plugin for its language.
    pub fn would_be_production(&self, path: &str) -> bool {
        self.is_source(path)
            && self.has_production_path(path)
            && (!self.is_known_source(path) || self.is_in_package(path))
    }

    /// Production, or the product's source below an `[[engine]]` that has no language of its own.
    pub fn can_be_target(&self, path: &str) -> bool {
        let mut open_ended = self
            .project
            .configured_engines()
            .filter(|(.., plugin)| plugin.patterns.is_language_agnostic());
        self.is_production(path)
            || (open_ended.any(|(_, it, _)| paths::contains(&it.root, path))
                && self.would_be_production(path))
    }

    /// In the language of a plugin, wanted or not.
    pub fn is_known_source(&self, path: &str) -> bool {
        self.project.plugins.iter().any(|plugin| plugin.patterns.is_source(path))
    }

    /// In any language, known to a plugin or not.
    pub fn is_source(&self, path: &str) -> bool {
        OTHER_SOURCE.contains(&paths::extension(path)) || self.is_known_source(path)
    }

    /// Below a manifest of its language, `src` or `lib`. With `production` configured, that decides instead.
    pub fn is_in_package(&self, path: &str) -> bool {
        let is_its = |(folder, _)| {
            self.project.packages.get(folder).is_some_and(|it| it.contains(paths::extension(path)))
        };
        self.project.config.scope.production.is_some()
            || paths::ancestors(path).any(is_its)
            || is_below(path, &["src", "lib"])
    }

    /// The nearest folder above a file that holds a manifest, or else the root.
    pub fn package_of<'a>(&self, path: &'a str) -> &'a str {
        paths::ancestors(path)
            .map(|(folder, _)| folder)
            .find(|folder| self.project.packages.contains_key(*folder))
            .unwrap_or("")
    }

    /// Whether nothing but its language could keep a file from being production.
    pub fn has_production_path(&self, path: &str) -> bool {
        let scope = &self.project.config.scope;
        let is_set_aside = || {
            scope.production.is_none() && (self.is_aside(path) || self.is_vendored_or_built(path))
        };
        !scope.leaves_out(path)
            && !self.is_installed(path)
            && !self.has_test_path(path)
            && !is_set_aside()
    }

    pub fn is_test(&self, path: &str) -> bool {
        // Documentation tests nothing, unless a test compares its output with it.
        let is_compared =
            ["snapshot", "fixture", "testdata"].iter().any(|word| path.contains(word));
        let is_documentation = paths::is_prose(path)
            || self.is_in_top_folder(path, |name| matches!(name, "doc" | "docs"));
        self.has_test_path(path)
            && !self.is_vendored_or_built(path)
            && (self.is_known_source(path)
                || (is_below(path, TEST_FOLDERS) && (is_compared || !is_documentation)))
    }

    /// Other people's code, built code, and what engines keep for themselves.
    pub fn is_vendored_or_built(&self, path: &str) -> bool {
        self.is_installed(path)
            || self.is_in_top_folder(path, |name| FOREIGN_FOLDERS.contains(&name))
    }

    pub fn is_scratch_folder(&self, name: &str) -> bool {
        self.project
            .plugins
            .iter()
            .any(|plugin| plugin.about.scratch_folders.iter().any(|scratch| scratch == name))
    }

    /// The folders from which this engine may have been run. Those of fixtures and examples are left out.
    pub fn engine_folders(&self, plugin: &Plugin) -> BTreeSet<&'p str> {
        let marked = self.project.tree.files().filter(|path| {
            plugin.patterns.is_manifest(path) || plugin.patterns.configs.matches(path)
        });
        let sources = self.project.tree.files().filter(|path| plugin.patterns.is_source(path));
        let above_sources = sources
            .flat_map(paths::ancestors)
            .filter(|(_, rest)| rest.starts_with("src/") || rest.starts_with("lib/"));
        let mut folders: BTreeSet<_> =
            marked.map(paths::parent).chain(above_sources.map(|(folder, _)| folder)).collect();
        folders.retain(|folder| {
            let file = paths::join(folder, "file");
            let is_aside = self.project.config.scope.production.is_none() && self.is_aside(&file);
            !(is_aside || self.has_test_path(&file) || self.is_vendored_or_built(&file))
        });
        folders
    }

    fn is_installed(&self, path: &str) -> bool {
        paths::parent(path)
            .split('/')
            .any(|name| INSTALLED_FOLDERS.contains(&name) || self.is_scratch_folder(name))
    }

    fn has_test_path(&self, path: &str) -> bool {
        is_below(path, TEST_FOLDERS)
            || self.is_in_top_folder(path, |name| TOP_TEST_FOLDERS.contains(&name))
            || self
                .project
                .plugins
                .iter()
                .filter_map(|plugin| plugin.patterns.language_of(path))
                .any(|it| it.tests.matches(path))
    }

    fn is_aside(&self, path: &str) -> bool {
        let mut languages =
            self.project.plugins.iter().filter_map(|plugin| plugin.patterns.language_of(path));
        self.is_in_top_folder(path, |name| name.starts_with('.') || ASIDE_FOLDERS.contains(&name))
            || languages.any(|language| {
                self.within_packages(path).any(|rest| language.tooling.matches(rest))
            })
            || self.project.plugins.iter().any(|plugin| plugin.patterns.configs.matches(path))
    }

    fn is_in_top_folder(&self, path: &str, test: impl Fn(&str) -> bool) -> bool {
        self.within_packages(path)
            .filter_map(|rest| rest.split_once('/'))
            .any(|(name, _)| test(name))
    }

    /// A file's path from the root and from each package above it.
    fn within_packages<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        paths::ancestors(path)
            .filter(|(folder, _)| folder.is_empty() || self.project.packages.contains_key(*folder))
            .map(|(_, rest)| rest)
    }
}

fn is_below(path: &str, names: &[&str]) -> bool {
    paths::parent(path).split('/').any(|name| names.contains(&name))
}
