//! Which files are tests and which are production, by where they lie.

use super::Project;
use crate::paths::{self, Globs};
use crate::plugin::Plugin;
use crate::tree::Tree;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

/// These hold tests wherever they are.
const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__", "__mocks__", "__snapshots__", "__fixtures__", "testdata"];
/// These do only at the top of a package: deeper down they are as likely to be the product's own words.
const TOP_TEST_FOLDERS: &[&str] = &["spec", "specs", "e2e", "cypress"];
/// At the top of a package, these hold source that is not the product.
const ASIDE_FOLDERS: &[&str] =
    &["example", "examples", "bench", "benches", "benchmark", "benchmarks", "doc", "docs", "script", "scripts"];
/// At the top of a package, these hold other people's code or built code, tests included.
const FOREIGN_FOLDERS: &[&str] = &["vendor", "vendored", "third_party", "third-party", "dist", "target"];
const INSTALLED_FOLDERS: &[&str] = &["node_modules", "site-packages"];
/// Extensions of source that people would expect to be judged, were there a plugin for it.
const OTHER_SOURCE: &[&str] = &[
    "c", "cc", "cpp", "cxx", "clj", "dart", "erl", "ex", "fs", "groovy", "hs", "jl", "lua", "m", "ml", "pl", "r", "R",
    "rb", "sol", "swift", "vb", "zig",
];

/// For each folder that holds a manifest, the extensions of the languages that it is for.
pub type Packages = HashMap<String, BTreeSet<String>>;

pub fn packages(tree: &Tree, plugins: &[Plugin]) -> Packages {
    let mut packages = Packages::new();
    let languages: Vec<_> = plugins.iter().flat_map(|plugin| &plugin.kinds.languages).collect();
    // One look at each file, however many languages there are.
    let of_any = Globs::try_from(Vec::from_iter(languages.iter().flat_map(|it| it.manifests.patterns.clone())));
    let is_manifest = |path: &&str| of_any.iter().all(|globs| globs.matches(path));
    for manifest in Vec::from_iter(tree.files()).into_par_iter().filter(is_manifest).collect::<Vec<_>>() {
        for language in languages.iter().filter(|language| language.manifests.matches(manifest)) {
            packages.entry(paths::parent(manifest).into()).or_default().extend(language.extensions.iter().cloned());
        }
    }
    packages
}

impl Project {
    /// Every production file of the engines that are wanted, sorted.
    pub fn production(&self) -> Vec<&str> {
        Vec::from_iter(self.tree.files()).into_par_iter().filter(|path| self.is_production(path)).collect()
    }

    pub fn is_production(&self, path: &str) -> bool {
        self.wanted_plugins().any(|plugin| plugin.kinds.is_source(path))
            && self.lies_like_production(path)
            && self.is_packaged(path)
    }

    /// It would be production, were there a wanted plugin for its language.
    pub fn would_be_production(&self, path: &str) -> bool {
        self.is_source(path)
            && self.lies_like_production(path)
            && (!self.is_known_source(path) || self.is_packaged(path))
    }

    /// Production, or the product's source below an `[[engine]]` that has no language of its own.
    pub fn can_be_target(&self, path: &str) -> bool {
        let mut open_ended = self.configured_engines().filter(|(.., plugin)| plugin.kinds.is_open_ended());
        self.is_production(path)
            || (open_ended.any(|(_, it, _)| paths::holds(&it.root, path)) && self.would_be_production(path))
    }

    /// In the language of a plugin, wanted or not.
    pub fn is_known_source(&self, path: &str) -> bool {
        self.plugins.iter().any(|plugin| plugin.kinds.is_source(path))
    }

    /// In any language, known to a plugin or not.
    pub fn is_source(&self, path: &str) -> bool {
        OTHER_SOURCE.contains(&paths::extension(path)) || self.is_known_source(path)
    }

    /// Below a manifest of its language, `src` or `lib`. With `production` configured, that decides instead.
    pub fn is_packaged(&self, path: &str) -> bool {
        let is_its = |(folder, _)| self.packages.get(folder).is_some_and(|it| it.contains(paths::extension(path)));
        self.config.scope.production.is_some() || paths::splits(path).any(is_its) || is_below(path, &["src", "lib"])
    }

    /// The nearest folder above a file that holds a manifest, or else the root.
    pub fn package_of<'a>(&self, path: &'a str) -> &'a str {
        paths::splits(path).map(|(folder, _)| folder).find(|folder| self.packages.contains_key(*folder)).unwrap_or("")
    }

    /// Whether nothing but its language could keep a file from being production.
    pub fn lies_like_production(&self, path: &str) -> bool {
        let scope = &self.config.scope;
        let is_set_aside = || scope.production.is_none() && (self.is_aside(path) || self.is_foreign(path));
        !scope.leaves_out(path) && !self.is_installed(path) && !self.lies_like_test(path) && !is_set_aside()
    }

    pub fn is_test(&self, path: &str) -> bool {
        // Documentation tests nothing, unless a test compares its output with it.
        let is_compared = ["snapshot", "fixture", "testdata"].iter().any(|word| path.contains(word));
        let is_documentation =
            paths::is_prose(path) || self.is_in_top_folder(path, |name| matches!(name, "doc" | "docs"));
        self.lies_like_test(path)
            && !self.is_foreign(path)
            && (self.is_known_source(path) || (is_below(path, TEST_FOLDERS) && (is_compared || !is_documentation)))
    }

    /// Other people's code, built code, and what engines keep for themselves.
    pub fn is_foreign(&self, path: &str) -> bool {
        self.is_installed(path) || self.is_in_top_folder(path, |name| FOREIGN_FOLDERS.contains(&name))
    }

    pub fn is_scratch_folder(&self, name: &str) -> bool {
        self.plugins.iter().any(|plugin| plugin.about.scratch_folders.iter().any(|scratch| scratch == name))
    }

    /// The folders from which this engine may have been run. Those of fixtures and examples are left out.
    pub fn engine_folders(&self, plugin: &Plugin) -> BTreeSet<&str> {
        let marked =
            self.tree.files().filter(|path| plugin.kinds.is_manifest(path) || plugin.kinds.configs.matches(path));
        let sources = self.tree.files().filter(|path| plugin.kinds.is_source(path));
        let above_sources =
            sources.flat_map(paths::splits).filter(|(_, rest)| rest.starts_with("src/") || rest.starts_with("lib/"));
        let mut folders: BTreeSet<_> =
            marked.map(paths::parent).chain(above_sources.map(|(folder, _)| folder)).collect();
        folders.retain(|folder| {
            let file = paths::join(folder, "file");
            let is_aside = self.config.scope.production.is_none() && self.is_aside(&file);
            !(is_aside || self.lies_like_test(&file) || self.is_foreign(&file))
        });
        folders
    }

    fn is_installed(&self, path: &str) -> bool {
        paths::parent(path).split('/').any(|name| INSTALLED_FOLDERS.contains(&name) || self.is_scratch_folder(name))
    }

    fn lies_like_test(&self, path: &str) -> bool {
        is_below(path, TEST_FOLDERS)
            || self.is_in_top_folder(path, |name| TOP_TEST_FOLDERS.contains(&name))
            || self.plugins.iter().filter_map(|plugin| plugin.kinds.language_of(path)).any(|it| it.tests.matches(path))
    }

    fn is_aside(&self, path: &str) -> bool {
        let mut languages = self.plugins.iter().filter_map(|plugin| plugin.kinds.language_of(path));
        self.is_in_top_folder(path, |name| name.starts_with('.') || ASIDE_FOLDERS.contains(&name))
            || languages.any(|language| self.within_packages(path).any(|rest| language.tooling.matches(rest)))
            || self.plugins.iter().any(|plugin| plugin.kinds.configs.matches(path))
    }

    fn is_in_top_folder(&self, path: &str, test: impl Fn(&str) -> bool) -> bool {
        self.within_packages(path).filter_map(|rest| rest.split_once('/')).any(|(name, _)| test(name))
    }

    /// A file's path from the root and from each package above it.
    fn within_packages<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        paths::splits(path)
            .filter(|(folder, _)| folder.is_empty() || self.packages.contains_key(*folder))
            .map(|(_, rest)| rest)
    }
}

fn is_below(path: &str, names: &[&str]) -> bool {
    paths::parent(path).split('/').any(|name| names.contains(&name))
}
