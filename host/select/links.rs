//! Follows a change through symbolic links, and finds the changes that git does not show: those in
//! a submodule.

use crate::model::{FileChange, paths};
use crate::project::Project;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// What changed behind links and in submodules, and cannot be selected.
#[derive(Default)]
pub struct HiddenChanges {
    /// The changed links to folders, and the changed source that is part of the product only
    /// because of such a link.
    pub behind_links: Vec<String>,
    pub submodules: Vec<String>,
}

/// A link to a source file or to settings is like any such file. So it is added to the changes if
/// its target changed, and all its lines count as changed if it has a new target.
pub fn follow(project: &Project, changes: &mut Vec<FileChange>) -> HiddenChanges {
    let classify = project.classify();
    let mut hidden = HiddenChanges::default();
    for change in changes.iter_mut() {
        let Some(path) = &change.new else { continue };
        let on_disk = project.tree.root.join(path);
        if on_disk.is_dir() && classify.may_contain_production(path) {
            let list = if on_disk.is_symlink() {
                &mut hidden.behind_links
            } else {
                &mut hidden.submodules
            };
            list.push(path.trim_end_matches('/').into());
        } else if on_disk.is_symlink() {
            change.hunks = None;
        }
    }

    let changed: HashSet<_> = changes.iter().filter_map(|change| change.new.as_deref()).collect();
    let is_unselected_source =
        |path: &str| classify.is_known_source(path) && !classify.is_production(path);
    let links = links_by_target(project, changed.iter().any(|path| is_unselected_source(path)));
    let mut changed_links = Vec::new();
    for change in changes.iter() {
        let Some(path) = change.new.as_deref() else { continue };
        for &link in links.get(path).into_iter().flatten().filter(|link| !changed.contains(**link))
        {
            // If both are production files, the engine's mutants of the target are enough.
            if !classify.is_production(link) || is_unselected_source(path) {
                let old = change.old.as_ref().map(|_| link.into());
                changed_links.push(FileChange { old, new: Some(link.into()), ..change.clone() });
            }
        }
        let is_linked_into_product = || {
            paths::ancestors(path).any(|(folder, rest)| {
                let mut links = links.get(folder).into_iter().flatten();
                links.any(|link| classify.is_production(&paths::join(link, rest)))
            })
        };
        if !links.is_empty() && is_unselected_source(path) && is_linked_into_product() {
            hidden.behind_links.push(path.into());
        }
    }
    changes.append(&mut changed_links);
    hidden
}

/// Examining every file takes time, so without `all_files` only those with settings are examined.
fn links_by_target(project: &Project, all_files: bool) -> HashMap<String, Vec<&str>> {
    let Project { tree, settings_files, config, .. } = project;
    let candidates: Vec<&str> = if all_files {
        tree.files().collect()
    } else {
        settings_files.iter().chain([&config.path]).map(String::as_str).collect()
    };
    let links = candidates.into_par_iter().filter(|path| tree.root.join(path).is_symlink());
    let mut by_target: HashMap<_, Vec<_>> = HashMap::new();
    for link in links.collect::<Vec<_>>() {
        if let Some(target) = tree.resolve_links(link) {
            by_target.entry(target).or_default().push(link);
        }
    }
    by_target
}
