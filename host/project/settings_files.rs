//! Finds the files that have settings, and the source that those settings name.

use super::{Classifier, Project};
use crate::files::WorkingTree;
use crate::model::{GlobLists, paths};
use crate::plugin::Plugin;
use rayon::prelude::*;
use std::collections::HashSet;

/// The manifests, and the files that configure an engine or a test runner, sorted.
pub fn find(tree: &WorkingTree, plugins: &[Plugin]) -> Vec<String> {
    let mut lists = Vec::new();
    for Plugin { patterns, .. } in plugins {
        lists.extend(patterns.languages.iter().map(|language| &language.manifests));
        lists.extend([&patterns.configs, &patterns.test_settings]);
    }
    let lists = GlobLists::new(lists);
    let has_settings = |path: &&str| !lists.matching(path).is_empty();
    let files: Vec<_> = tree.files().collect();
    files.into_par_iter().filter(has_settings).map(String::from).collect()
}

/// The files and folders that `mutjury.toml` or an engine's configuration names as source.
pub fn configured_sources(classify: &Classifier) -> HashSet<String> {
    let Classifier { project, config, .. } = classify;
    let production = config.scope.production.iter().flat_map(|globs| &globs.patterns);
    let mut sources: HashSet<_> = production.map(|glob| paths::before_wildcard(glob)).collect();
    // Some engines run in the folder of the tests.
    let roots = config.engine.iter().map(|entry| entry.root.clone());
    sources.extend(roots.filter(|root| !classify.is_test_folder(root)));

    for path in &project.settings_files {
        // A fixture or an example may configure an engine for itself.
        if classify.is_fixture_or_example_folder(paths::parent(path)) {
            continue;
        }
        for plugin in &project.plugins {
            sources.extend(named_in(project, plugin, path).into_iter().flatten());
        }
    }
    sources.remove("");
    sources
}

/// If the plugin crashes, the file names nothing. The plugin is then most likely to crash on the
/// change too, which is reported.
fn named_in(project: &Project, plugin: &Plugin, path: &str) -> Option<Vec<String>> {
    let is_config = plugin.patterns.configs.matches(path);
    if !is_config && !plugin.patterns.is_manifest(path) {
        return None;
    }
    let text = project.tree.read(path)?;
    // Calling the plugin for each of a thousand manifests would be slow.
    if !is_config && !plugin.about.keywords.iter().any(|keyword| text.contains(keyword)) {
        return None;
    }
    Some(plugin.parse_settings(path, &text).ok()?.sources)
}
