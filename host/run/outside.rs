//! Finds the dependencies and the settings that the project has outside its own folder, such as a
//! package at `../lib`. The copy gets each at the same relative path.

use super::node;
use crate::files;
use crate::model::paths;
use crate::project::Project;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// A file or folder that is directly in a folder above the project.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct OutsidePath {
    /// How many levels that folder is above the project's root.
    pub levels: usize,
    pub path: PathBuf,
}

/// A folder counts only if it is a package, or if `mutjury.toml` names it. Any other may be one
/// that a build writes to. The manifests of those packages are followed too.
pub fn find(project: &Project) -> BTreeSet<OutsidePath> {
    let root = &project.tree.root;
    let config = root.join(&project.config.path);
    let compiler_settings = project.tree.files().filter(|path| node::is_typescript_config(path));
    let own_files = project.settings_files.iter().map(String::as_str).chain(compiler_settings);
    let mut unread: Vec<_> =
        own_files.map(|path| root.join(path)).chain([config.clone()]).collect();
    let mut seen = BTreeSet::new();
    let mut found = BTreeSet::new();
    while let Some(file) = unread.pop() {
        for target in paths_named_in(&file) {
            if target.starts_with(root) || !seen.insert(target.clone()) {
                continue;
            }
            let manifests = manifests_in(project, &target);
            let Some(top) = top_of(root, &target) else {
                // The project is inside the target, and may depend on the package there.
                if !manifests.is_empty() {
                    found.extend(visible_entries(&target).filter_map(|path| top_of(root, &path)));
                    unread.extend(manifests);
                }
                continue;
            };
            if !manifests.is_empty() || file == config || top.path.is_file() {
                let folders = target.ancestors().take_while(|folder| folder.starts_with(&top.path));
                unread.extend(folders.flat_map(|folder| manifests_in(project, folder)));
                found.insert(top);
            }
        }
    }
    found
}

/// The files and folders that exist at the paths with `..` in a file of any format.
fn paths_named_in(file: &Path) -> Vec<PathBuf> {
    let text = files::read_text(file).unwrap_or_default().replace('\\', "/");
    let folder = files::slashed(file.parent().unwrap_or(file));
    // The paths in a file such as `.cargo/config.toml` start above its folder.
    let is_in_hidden_folder = paths::is_hidden(paths::file_name(&folder));
    let starts = [Some(folder.as_str()), is_in_hidden_folder.then(|| paths::parent(&folder))];

    let mut found = Vec::new();
    for value in text.split(['"', '\'', '<', '>', '\n']).filter(|value| value.contains("..")) {
        let words = value.split([' ', '\t', '\r', ':', '=', ',']).chain([value.trim()]);
        for word in words.filter(|word| word.split('/').any(|name| name == "..")) {
            let joined =
                starts.iter().flatten().map(|start| PathBuf::from(paths::join(start, word)));
            found.extend(joined.filter(|path| path.exists()));
        }
    }
    found
}

/// The highest folder above `target`, or `target` itself, that does not contain the project.
fn top_of(root: &Path, target: &Path) -> Option<OutsidePath> {
    let path = target.ancestors().take_while(|folder| !root.starts_with(folder)).last()?;
    let levels = root.ancestors().position(|folder| Some(folder) == path.parent())?;
    Some(OutsidePath { levels, path: path.into() })
}

fn manifests_in(project: &Project, folder: &Path) -> Vec<PathBuf> {
    let is_manifest = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        project.plugins.iter().any(|plugin| plugin.patterns.is_manifest(&name))
    };
    visible_entries(folder).filter(is_manifest).collect()
}

fn visible_entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !paths::is_hidden(&entry.file_name().to_string_lossy()));
    visible.map(|entry| entry.path())
}
