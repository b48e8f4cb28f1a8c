//! Follows a change through symbolic links, and finds the changes that git does not show: those in
//! a submodule.

use crate::model::{FileChange, paths};
use crate::project::Project;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// What changed behind links and in submodules, and cannot be selected.
#[derive(Default)]
pub struct HiddenChanges {
    /// The changed links to folders, and the changed source that is part of the product only
    /// because of such a link.
    pub behind_links: Vec<String>,
    pub submodules: Vec<String>,
}

/// A link to a source file is a production file like any other. So it is added to the changes if
/// its target changed, and all its lines count as changed if it has a new target.
pub fn follow(project: &Project, changes: &mut BTreeMap<String, FileChange>) -> HiddenChanges {
    let classify = project.classify();
    let mut hidden = HiddenChanges::default();
    for (path, change) in changes.iter_mut() {
        let on_disk = project.tree.root.join(path);
        if !on_disk.is_dir() {
            if on_disk.is_symlink() {
                change.hunks = None;
            }
        } else if is_product_folder(project, path) && on_disk.is_symlink() {
            hidden.behind_links.push(path.clone());
        } else if is_product_folder(project, path) {
            hidden.submodules.push(path.trim_end_matches('/').into());
        }
    }

    let mut set_aside: Vec<_> = changes.keys().cloned().collect();
    set_aside.retain(|path| {
        classify.is_known_source(path) && !classify.is_production(path) && !classify.is_test(path)
    });
    // Finding the links examines every file, which most changes do not need.
    if set_aside.is_empty() {
        return hidden;
    }
    let links = links_by_target(project);
    for path in set_aside {
        for &link in links.get(&path).into_iter().flatten() {
            if classify.is_production(link) {
                let change = FileChange { new: Some(link.into()), ..changes[&path].clone() };
                let old = change.old.as_ref().map(|_| link.into());
                changes.entry(link.into()).or_insert(FileChange { old, ..change });
            }
        }
        let is_linked_into_product = paths::ancestors(&path).any(|(folder, rest)| {
            let mut links = links.get(folder).into_iter().flatten();
            links.any(|link| classify.is_production(&paths::join(link, rest)))
        });
        if is_linked_into_product {
            hidden.behind_links.push(path);
        }
    }
    hidden
}

/// Whether source in this folder could be part of the product.
fn is_product_folder(project: &Project, folder: &str) -> bool {
    let classify = project.classify();
    let mut extensions = project
        .wanted_plugins()
        .flat_map(|plugin| &plugin.about.languages)
        .flat_map(|language| &language.extensions);
    extensions.any(|extension| {
        ["any", "src/any"].iter().any(|name| {
            classify.has_production_path(&paths::join(folder, &format!("{name}.{extension}")))
        })
    })
}

fn links_by_target(project: &Project) -> HashMap<String, Vec<&str>> {
    let tree = &project.tree;
    let files: Vec<_> = tree.files().collect();
    let links: Vec<_> =
        files.into_par_iter().filter(|path| tree.root.join(path).is_symlink()).collect();
    let mut by_target: HashMap<_, Vec<_>> = HashMap::new();
    for link in links {
        if let Some(target) = tree.resolve_links(link) {
            by_target.entry(target).or_default().push(link);
        }
    }
    by_target
}
