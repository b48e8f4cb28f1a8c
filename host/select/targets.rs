//! Finds the production file that each `--target` names.

use crate::diagnostics::{Error, TargetError};
use crate::files::{self, WorkingTree};
use crate::model::paths;
use crate::project::Project;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Returns the targets' paths from the root, sorted and without duplicates.
pub fn resolve(project: &Project, targets: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut resolved = BTreeSet::new();
    for given in targets {
        let path = resolve_one(project, given)
            .map_err(|error| Error::Target { given: given.display().to_string(), error })?;
        resolved.insert(path);
    }
    Ok(resolved.into_iter().collect())
}

fn resolve_one(project: &Project, given: &Path) -> Result<String, TargetError> {
    let tree = &project.tree;
    let candidates = candidates(tree, given);
    let Some(first) = candidates.first() else {
        let is_outside = tree.relative(given).is_none();
        return Err(if is_outside { TargetError::Outside } else { TargetError::Missing });
    };
    let mut production = candidates.clone();
    production.retain(|path| tree.has_file(path) && project.classify().can_be_target(path));
    match production.as_slice() {
        [] => Err(TargetError::NotProduction(paths::display(first).into())),
        // The tree does not read through a link that leads out of it.
        [path] if tree.read(path).is_none() => Err(TargetError::Outside),
        [path] => Ok(path.clone()),
        _ => Err(TargetError::Ambiguous(production)),
    }
}

/// The paths that a target may mean. It is read from the current folder and from the root. Only if
/// neither exists is it taken as the end of a file's path.
fn candidates(tree: &WorkingTree, given: &Path) -> Vec<String> {
    let mut exact = BTreeSet::new();
    exact.extend(tree.relative(given));
    exact.extend(tree.relative(&tree.root.join(given)));
    exact.retain(|path| tree.root.join(path).exists());
    if !exact.is_empty() {
        return exact.into_iter().collect();
    }
    let suffix = paths::normalise(&files::slashed(given));
    tree.files_ending_in(&suffix).map(String::from).collect()
}
