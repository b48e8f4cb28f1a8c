//! Resolves `--target`.

use crate::diagnostics::{Error, TargetError};
use crate::files;
use crate::model::paths;
use crate::project::Project;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub fn resolve(project: &Project, given: &[PathBuf]) -> Result<Vec<String>, Error> {
    let resolve = |given: &PathBuf| {
        resolve_one(project, given)
            .map_err(|error| Error::Target { given: given.display().to_string(), error })
    };
    Ok(given.iter().map(resolve).collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect())
}

fn resolve_one(project: &Project, given: &Path) -> Result<String, TargetError> {
    let tree = &project.tree;
    let readings: BTreeSet<_> = [given, &tree.root.join(given)]
        .into_iter()
        .filter_map(|path| tree.relative(path))
        .collect();
    let exact: Vec<_> =
        readings.iter().map(String::as_str).filter(|path| tree.root.join(path).exists()).collect();
    let suffix = paths::join("", &files::slashed(given));
    let found = if exact.is_empty() { tree.files_ending_in(&suffix).collect() } else { exact };

    let production: Vec<_> = found
        .iter()
        .filter(|path| tree.has_file(path) && project.classify().can_be_target(path))
        .collect();
    match (production.as_slice(), found.first()) {
        ([path], _) if tree.read(path).is_none() => Err(TargetError::Outside),
        ([path], _) => Ok(path.to_string()),
        ([], Some(path)) => Err(TargetError::NotProduction(paths::display(path).into())),
        ([], None) if tree.relative(given).is_none() => Err(TargetError::Outside),
        ([], None) => Err(TargetError::Missing),
        (several, _) => {
            Err(TargetError::Ambiguous(several.iter().map(|path| path.to_string()).collect()))
        }
    }
}
