//! Tells production files from tests and from other files. Their paths decide, except for test
//! code that only its declaration or its package shows.
//!
//! A top folder is one that is directly in the repository's root or directly in a package.

use super::{Project, other_languages, settings_files};
use crate::config::Config;
use crate::model::{Globs, paths};
use crate::plugin::{FilePatterns, LanguagePatterns, Plugin};
use crate::source::PackageTests;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::sync::OnceLock;

/// Folders that contain tests, at any depth.
const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__mocks__", "__snapshots__", "__fixtures__", "testdata"];
/// Top folders that contain tests. Deeper down, these names are as likely to be the product's own.
const TOP_TEST_FOLDERS: &[&str] = &["spec", "specs", "e2e", "cypress"];
/// Top folders that contain source which supports the product but is not part of it.
const SUPPORT_FOLDERS: &[&str] = &[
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
/// Top folders that contain other people's code or built code. Tests in them do not count either.
const VENDORED_OR_BUILT_FOLDERS: &[&str] =
    &["vendor", "vendored", "third_party", "third-party", "dist", "target"];
/// Folders that contain installed packages, at any depth.
const INSTALLED_FOLDERS: &[&str] = &["node_modules", "site-packages"];

/// Tells what kind of file a path is.
#[derive(Clone, Copy)]
pub struct Classifier<'p> {
    pub(super) project: &'p Project,
    pub(super) config: &'p Config,
    /// The files and folders that are named as source under `config`, once they are needed.
    pub(super) configured_sources: &'p OnceLock<HashSet<String>>,
}

impl<'p> Classifier<'p> {
    /// Every production file, sorted.
    pub fn production(&self) -> Vec<&'p str> {
        let files: Vec<_> = self.project.tree.files().collect();
        files.into_par_iter().filter(|path| self.is_production(path)).collect()
    }

    /// Whether the file is part of the product, and in the language of a wanted plugin.
    pub fn is_production(&self, path: &str) -> bool {
        self.project.wanted_plugins().any(|plugin| plugin.patterns.is_source(path))
            && self.has_production_path(path)
            && self.is_in_package(path)
    }

    /// Whether the file would be a production file if a wanted plugin knew its language.
    pub fn would_be_production(&self, path: &str) -> bool {
        self.is_source(path)
            && self.has_production_path(path)
            && (!self.is_known_source(path) || self.is_in_package(path))
    }

    /// Whether `--target` may name the file. Besides a production file, that can be the product's
    /// source in any language if it is below the root of a language-agnostic `[[engine]]` entry.
    pub fn can_be_target(&self, path: &str) -> bool {
        if self.is_production(path) {
            return true;
        }
        let has_agnostic_engine = self.project.configured_engines().any(|(_, entry, plugin)| {
            plugin.patterns.is_language_agnostic() && paths::contains(&entry.root, path)
        });
        has_agnostic_engine && self.would_be_production(path)
    }

    /// Whether the file is in the language of any plugin, wanted or not.
    pub fn is_known_source(&self, path: &str) -> bool {
        self.project.plugins.iter().any(|plugin| plugin.patterns.is_source(path))
    }

    /// Whether the file is source code, whether or not a plugin knows its language.
    pub fn is_source(&self, path: &str) -> bool {
        self.is_known_source(path) || other_languages::is_source(path)
    }

    /// Whether the file is below a manifest of its language, below `src` or `lib`, or configured as
    /// source. If `production` is set, its globs decide instead, and every file passes this test.
    pub fn is_in_package(&self, path: &str) -> bool {
        self.has_production_globs()
            || self.own_package_of(path).is_some()
            || has_name_in(paths::parent(path), &["src", "lib"])
            || self.is_configured_source(path)
    }

    /// The nearest package above a source file that has a manifest for the file's language.
    pub fn own_package_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        self.project.packages.of_source(path)
    }

    /// The nearest package above a file, or else the root.
    pub fn package_of<'a>(&self, path: &'a str) -> &'a str {
        paths::folders_above(path)
            .find(|folder| self.project.packages.contains(folder))
            .unwrap_or("")
    }

    /// Whether the path is one that a production file could have. The file's language and its
    /// package are not considered.
    pub fn has_production_path(&self, path: &str) -> bool {
        if self.config.scope.leaves_out(path)
            || self.is_installed_folder(paths::parent(path))
            || self.has_test_path(path)
            || self.is_test_settings(path)
        {
            return false;
        }
        if !self.has_production_globs()
            && (self.is_support(path) || self.is_vendored_or_built(path))
        {
            return false;
        }
        !self.is_declared_test(path) && !self.is_fuzz_target(path)
    }

    /// Whether files in this folder could be production files, without looking at which there are.
    pub fn may_contain_production(&self, folder: &str) -> bool {
        // Only a glob for all of the folder's files matches a file that is named `*`.
        let any_file = paths::join(folder, "*");
        if self.config.scope.exclude.matches(&any_file) || self.is_installed_folder(folder) {
            return false;
        }
        match &self.config.scope.production {
            Some(globs) => globs.patterns.iter().any(|glob| {
                let named = paths::before_wildcard(glob);
                paths::contains(&named, folder) || paths::contains(folder, &named)
            }),
            None => self.has_production_path(&any_file),
        }
    }

    /// Whether the file is one of the project's tests, data for them, or a test runner's settings.
    pub fn is_test(&self, path: &str) -> bool {
        if self.is_test_settings(path) {
            return !self.is_vendored_or_built(path);
        }
        if !self.has_test_path(path) {
            return self.is_known_source(path)
                && !self.is_vendored_or_built(path)
                && self.is_declared_test(path);
        }
        if self.is_vendored_or_built(path) {
            return false;
        }
        if self.is_known_source(path) {
            return true;
        }
        // Documentation tests nothing, unless a test compares its output with it.
        let folder = paths::parent(path);
        let is_documentation = paths::is_prose(path)
            || self.top_folder_names(folder).any(|name| matches!(name, "doc" | "docs"));
        let is_compared =
            ["snapshot", "fixture", "testdata"].iter().any(|word| path.contains(word));
        has_name_in(folder, TEST_FOLDERS) && (is_compared || !is_documentation)
    }

    /// Whether the whole file configures a test runner.
    pub fn is_test_settings(&self, path: &str) -> bool {
        self.has_settings_for(path, |patterns| &patterns.test_settings)
    }

    /// Whether the file is in a package of fuzz targets. They are not part of the product, and no
    /// engine runs them as tests.
    pub fn is_fuzz_target(&self, path: &str) -> bool {
        matches!(self.package_tests(path), Some(PackageTests::FuzzTargets))
    }

    /// Whether the file is other people's code, built code, or an engine's working file.
    pub fn is_vendored_or_built(&self, path: &str) -> bool {
        self.is_vendored_or_built_folder(paths::parent(path)) && !self.is_configured_source(path)
    }

    /// Whether the files in this folder are vendored or built.
    pub fn is_vendored_or_built_folder(&self, folder: &str) -> bool {
        self.is_installed_folder(folder)
            || self.top_folder_names(folder).any(|name| VENDORED_OR_BUILT_FOLDERS.contains(&name))
    }

    /// Whether an engine keeps its working files in folders with this name.
    pub fn is_engine_work_folder(&self, name: &str) -> bool {
        let mut names =
            self.project.plugins.iter().flat_map(|plugin| &plugin.about.scratch_folders);
        names.any(|scratch_folder| scratch_folder == name)
    }

    /// The folders from which this engine may have been run: those with its manifest or its
    /// configuration, and those with its source in `src` or `lib`. Fixtures, examples and vendored
    /// packages are left out.
    pub fn engine_folders(&self, plugin: &Plugin) -> BTreeSet<&'p str> {
        let mut folders = BTreeSet::new();
        for path in self.project.tree.files() {
            if plugin.patterns.is_source(path) {
                for (folder, rest) in paths::ancestors(path) {
                    if rest.starts_with("src/") || rest.starts_with("lib/") {
                        folders.insert(folder);
                    }
                }
            }
        }
        folders.retain(|folder| self.may_be_engine_root(folder));

        for path in &self.project.settings_files {
            let folder = paths::parent(path);
            let languages = &plugin.patterns.languages;
            // Stryker.NET runs in a project that has only tests.
            let is_test_project = languages
                .iter()
                .any(|language| language.manifests.matches(path) && language.tests.matches(path));
            let has_settings =
                plugin.patterns.is_manifest(path) || plugin.patterns.configs.matches(path);
            if is_test_project || (has_settings && self.may_be_engine_root(folder)) {
                folders.insert(folder);
            }
        }
        folders
    }

    /// Whether a project in this folder is a fixture, an example or other people's code.
    pub(super) fn is_fixture_or_example_folder(&self, folder: &str) -> bool {
        self.is_test_folder(folder)
            || self.is_vendored_or_built_folder(folder)
            || self.top_folder_names(folder).any(|name| SUPPORT_FOLDERS.contains(&name))
    }

    /// Whether some configuration names the file, or a folder above it, as source. The names of
    /// the folders in that path then do not matter, but the names of the folders below it still do.
    fn is_configured_source(&self, path: &str) -> bool {
        let sources = self.configured_sources();
        if sources.contains(path) {
            return true;
        }
        for folder in paths::folders_above(path) {
            if sources.contains(folder) {
                return true;
            }
            if self.has_non_production_name(folder) {
                return false;
            }
        }
        false
    }

    fn configured_sources(&self) -> &HashSet<String> {
        self.configured_sources.get_or_init(|| settings_files::configured_sources(self))
    }

    /// Whether the last name of the folder marks tests, supporting code or other people's code.
    fn has_non_production_name(&self, folder: &str) -> bool {
        let (parent, name) = (paths::parent(folder), paths::file_name(folder));
        let is_top_folder = parent.is_empty() || self.project.packages.contains(parent);
        let top_names = [TOP_TEST_FOLDERS, SUPPORT_FOLDERS, VENDORED_OR_BUILT_FOLDERS];
        let has_top_name =
            name.starts_with('.') || top_names.iter().any(|names| names.contains(&name));
        TEST_FOLDERS.contains(&name)
            || self.is_installed_folder(name)
            || (is_top_folder && has_top_name)
    }

    fn may_be_engine_root(&self, folder: &str) -> bool {
        if self.is_test_folder(folder) || self.is_vendored_or_built_folder(folder) {
            return false;
        }
        // With the slash, a folder matches the globs that cover all of its contents.
        self.has_production_globs()
            || !(self.is_support_folder(folder) || self.is_engine_config(&format!("{folder}/")))
    }

    fn has_production_globs(&self) -> bool {
        self.config.scope.production.is_some()
    }

    fn is_installed_folder(&self, folder: &str) -> bool {
        let mut names = folder.split('/');
        names.any(|name| INSTALLED_FOLDERS.contains(&name) || self.is_engine_work_folder(name))
    }

    fn has_test_path(&self, path: &str) -> bool {
        (self.is_test_folder(paths::parent(path)) && !self.is_configured_source(path))
            || self.languages_of(path).any(|language| language.tests.matches(path))
            || self.is_top_test(path)
    }

    fn is_top_test(&self, path: &str) -> bool {
        let mut names = self.languages_of(path).flat_map(|language| &language.top_tests);
        names.any(|name| name == paths::file_name(path))
            && self.package_of(path) == paths::parent(path)
            && !self.is_configured_source(path)
    }

    /// Whether the source declares that the file is compiled only for tests.
    fn is_declared_test(&self, path: &str) -> bool {
        matches!(self.package_tests(path), Some(PackageTests::Files(tests)) if tests.contains(path))
    }

    fn package_tests(&self, path: &str) -> Option<&'p PackageTests> {
        self.project.declared_tests.around(path, &self.project.tree, &self.project.packages)
    }

    pub(super) fn is_test_folder(&self, folder: &str) -> bool {
        has_name_in(folder, TEST_FOLDERS)
            || self.top_folder_names(folder).any(|name| TOP_TEST_FOLDERS.contains(&name))
    }

    /// Whether the file supports the product, as an example or a tool's configuration does.
    fn is_support(&self, path: &str) -> bool {
        (self.is_support_folder(paths::parent(path)) && !self.is_configured_source(path))
            || self.is_tooling(path)
            || self.is_engine_config(path)
    }

    fn is_support_folder(&self, folder: &str) -> bool {
        let mut names = self.top_folder_names(folder);
        names.any(|name| name.starts_with('.') || SUPPORT_FOLDERS.contains(&name))
    }

    fn is_tooling(&self, path: &str) -> bool {
        self.languages_of(path).any(|language| {
            self.paths_from_packages(path).any(|in_package| language.tooling.matches(in_package))
        })
    }

    fn is_engine_config(&self, path: &str) -> bool {
        self.has_settings_for(path, |patterns| &patterns.configs)
    }

    /// Whether the file matches any plugin's globs for one kind of settings.
    fn has_settings_for(&self, path: &str, kind: impl Fn(&FilePatterns) -> &Globs) -> bool {
        let Project { plugins, settings_files, tree, .. } = self.project;
        // Looking a file up is much quicker than matching it, but a deleted file is not listed.
        let is_listed = settings_files.binary_search_by(|file| file.as_str().cmp(path)).is_ok();
        (is_listed || !tree.has_file(path))
            && plugins.iter().any(|plugin| kind(&plugin.patterns).matches(path))
    }

    /// The file's language as each plugin that knows it describes it.
    fn languages_of(&self, path: &str) -> impl Iterator<Item = &'p LanguagePatterns> {
        self.project.plugins.iter().filter_map(move |plugin| plugin.patterns.language_of(path))
    }

    /// The name of each top folder that is this folder or contains it.
    fn top_folder_names<'a>(&self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.paths_from_packages(folder)
            .map(|path| path.split_once('/').map_or(path, |(first_name, _)| first_name))
    }

    /// The path of a file or folder from each package above it, and from the root.
    fn paths_from_packages<'a>(&self, path: &'a str) -> impl Iterator<Item = &'a str> {
        paths::ancestors(path)
            .filter(|(folder, _)| folder.is_empty() || self.project.packages.contains(folder))
            .map(|(_, rest)| rest)
    }
}

/// Whether the folder or a folder above it has one of these names.
fn has_name_in(folder: &str, names: &[&str]) -> bool {
    folder.split('/').any(|name| names.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    fn project(files: &[&str], config: &str) -> Project {
        Project::for_test(Path::new("missing"), files, config)
    }

    #[test]
    fn some_names_count_only_at_the_top_of_a_package() {
        let project = project(&["web/package.json"], "");
        for name in ["spec", "examples", "vendor", ".hidden"] {
            assert!(!project.classify().is_production(&format!("web/{name}/a.ts")), "{name}");
            assert!(project.classify().is_production(&format!("web/app/{name}/a.ts")), "{name}");
        }
    }

    #[test]
    fn production_is_below_a_manifest_of_its_own_language_or_below_src_or_lib() {
        let files = ["web/package.json", "web/a.ts", "web/b.py", "c.ts", "tool/src/d.py"];
        assert_eq!(project(&files, "").classify().production(), ["tool/src/d.py", "web/a.ts"]);
    }

    #[test]
    fn configured_globs_take_in_examples_but_never_tests_or_installed_packages() {
        let files = ["examples/a.ts", "tests/b.ts", "node_modules/c/d.ts"];
        let project = project(&files, "scope.production = ['**']");
        assert_eq!(project.classify().production(), ["examples/a.ts"]);
    }

    #[test]
    fn documentation_among_tests_is_a_test_only_if_it_is_compared_with() {
        let project = project(&[], "");
        assert!(project.classify().is_test("tests/data.json"));
        assert!(project.classify().is_test("tests/snapshots/page.md"));
        assert!(!project.classify().is_test("tests/README.md"));
    }

    #[test]
    fn an_engine_is_not_run_from_a_fixture_an_example_or_a_vendored_package() {
        let files = [
            "a/Cargo.toml",
            "a/examples/Cargo.toml",
            "a/tests/x/Cargo.toml",
            "b/src/lib.rs",
            "e2e/Cargo.toml",
            "vendor/Cargo.toml",
        ];
        let project = project(&files, "");
        let plugin = project.plugin_named("cargo-mutants").unwrap();
        assert_eq!(Vec::from_iter(project.classify().engine_folders(plugin)), ["a", "b"]);
    }
}
