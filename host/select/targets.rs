//! Resolves `--target`.

use crate::finding::{Misuse, TargetFault};
use crate::paths;
use crate::project::Project;
use crate::tree;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn resolve(project: &Project, given: &[PathBuf]) -> Result<Vec<String>, Misuse> {
    let resolve = |given: &PathBuf| {
        resolve_one(project, given).map_err(|fault| Misuse::Target { given: given.display().to_string(), fault })
    };
    Ok(given.iter().map(resolve).collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect())
}

fn resolve_one(project: &Project, given: &Path) -> Result<String, TargetFault> {
    let tree = &project.tree;
    let readings: BTreeSet<_> =
        [given, &tree.root.join(given)].into_iter().filter_map(|path| tree.relative(path)).collect();
    let exact: Vec<_> = readings.iter().map(String::as_str).filter(|path| tree.root.join(path).exists()).collect();
    let suffix = paths::join("", &tree::slashed(given));
    let found = if exact.is_empty() { tree.ending_in(&suffix).collect() } else { exact };

    let production: Vec<_> = found.iter().filter(|path| tree.has(path) && project.can_be_target(path)).collect();
    match (production.as_slice(), found.first()) {
        ([path], _) if tree.read(path).is_none() => Err(TargetFault::Outside),
        ([path], _) => Ok(path.to_string()),
        ([], Some(path)) => Err(TargetFault::NotProduction(paths::shown(path).into())),
        ([], None) if tree.relative(given).is_none() => Err(TargetFault::Outside),
        ([], None) => Err(TargetFault::Missing),
        (several, _) => Err(TargetFault::Ambiguous(several.iter().map(|path| path.to_string()).collect())),
    }
}
