//! Finds the changes to settings that the names of the files do not show: those in a part of a
//! manifest, and those in a file that a configuration imports.

use super::versions;
use crate::model::{FileChange, paths};
use crate::plugin::{Crash, Plugin};
use crate::project::Project;
use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

/// A test runner's set-up file imports the product from folders with these names.
const PRODUCT_FOLDERS: &[&str] = &["src", "lib", "app"];

/// A change to the settings in one file.
pub struct ChangedSettings {
    pub path: String,
    pub owner: SettingsOwner,
    /// The settings before the change, which may be only a part of the file.
    pub old: String,
    pub new: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingsOwner {
    /// The engine of the plugin with this index in `Project::plugins`.
    Engine(usize),
    TestRunner,
}

/// Returns the changes to every engine's settings, and to the test runners' settings in files that
/// are not tests themselves.
pub fn find(project: &Project, changes: &[FileChange], base: Option<&str>) -> Vec<ChangedSettings> {
    let changed_folders: HashSet<_> =
        (changes.iter().flat_map(FileChange::paths)).flat_map(paths::folders_above).collect();
    let imported = imported_files(project, &changed_folders);

    let mut found = Vec::new();
    for change in changes {
        // A renamed file counts once, by its new path or else by its old one.
        let mut of_paths =
            change.paths().map(|path| in_file(project, change, path, base, &imported));
        found.extend(of_paths.find(|settings| !settings.is_empty()).into_iter().flatten());
    }
    found.sort_by(|one, other| (&one.path, one.owner).cmp(&(&other.path, other.owner)));
    found.dedup_by(|later, first| later.path == first.path && later.owner == first.owner);
    found
}

/// `path` is the change's new or old path.
fn in_file(
    project: &Project,
    change: &FileChange,
    path: &str,
    base: Option<&str>,
    imported: &BTreeSet<(String, SettingsOwner)>,
) -> Vec<ChangedSettings> {
    let classify = project.classify();
    let is_imported_by = |owner| imported.contains(&(path.into(), owner));
    let texts = LazyCell::new(|| versions::old_and_new_text(project, change, base));
    let mut found = Vec::new();
    // `part` extracts the owner's settings from a text. If the plugin crashes, all of the text
    // counts.
    let mut compare = |owner, part: &dyn Fn(&str) -> Result<String, Crash>| {
        let [old, new] = texts.each_ref().map(|text| part(text).unwrap_or_else(|_| text.clone()));
        let has_moved = change.old != change.new;
        if old != new || (has_moved && !new.is_empty()) {
            found.push(ChangedSettings { path: path.into(), owner, old, new });
        }
    };
    let whole_text = |text: &str| Ok(text.to_owned());

    if is_imported_by(SettingsOwner::TestRunner) && !classify.is_test(path) {
        compare(SettingsOwner::TestRunner, &whole_text);
    }
    for (index, plugin) in project.plugins.iter().enumerate() {
        let engine = SettingsOwner::Engine(index);
        let is_config = plugin.patterns.configs.matches(path) || is_imported_by(engine);
        let is_manifest = plugin.patterns.is_manifest(path);
        if !(is_config || is_manifest)
            || classify.is_test(path)
            || classify.is_vendored_or_built(path)
        {
            continue;
        }
        if is_manifest {
            compare(engine, &|text| plugin.settings(path, text));
            compare(SettingsOwner::TestRunner, &|text| {
                Ok(plugin.parse_settings(path, text)?.tests)
            });
        } else {
            compare(engine, &whole_text);
        }
    }
    found
}

/// The files that settings import, directly or not, each with the owner of those settings. Most
/// manifests import nothing, so only those above a changed file are read.
fn imported_files(
    project: &Project,
    changed_folders: &HashSet<&str>,
) -> BTreeSet<(String, SettingsOwner)> {
    let mut imported = BTreeSet::new();
    if changed_folders.is_empty() {
        return imported;
    }
    for (index, plugin) in project.plugins.iter().enumerate() {
        let mut unread = Vec::new();
        for path in &project.settings_files {
            let patterns = &plugin.patterns;
            if patterns.configs.matches(path) {
                unread.push((path.clone(), SettingsOwner::Engine(index)));
            } else if patterns.test_settings.matches(path)
                || (patterns.is_manifest(path) && changed_folders.contains(paths::parent(path)))
            {
                unread.push((path.clone(), SettingsOwner::TestRunner));
            }
        }
        while let Some((importer, owner)) = unread.pop() {
            for path in imports_of(project, plugin, &importer) {
                if is_settings(project, &path, owner) && imported.insert((path.clone(), owner)) {
                    unread.push((path, owner));
                }
            }
        }
    }
    imported
}

fn imports_of(project: &Project, plugin: &Plugin, path: &str) -> Vec<String> {
    let settings = project.tree.read(path).and_then(|text| plugin.parse_settings(path, &text).ok());
    settings.unwrap_or_default().imports
}

/// Whether an imported file is a part of its importer's settings. A file that has settings of its
/// own keeps its own owner.
fn is_settings(project: &Project, path: &str, owner: SettingsOwner) -> bool {
    let classify = project.classify();
    if !project.tree.has_file(path)
        || project.plugins.iter().any(|plugin| plugin.patterns.has_settings(path))
    {
        return false;
    }
    let is_product = paths::parent(path).split('/').any(|name| PRODUCT_FOLDERS.contains(&name))
        && classify.would_be_production(path);
    !(is_product && owner == SettingsOwner::TestRunner)
}
