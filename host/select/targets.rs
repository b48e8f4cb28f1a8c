//! Finds the production file that each `--target` names, and the lines of it.

use crate::diagnostics::{Error, TargetError};
use crate::files::{self, WorkingTree};
use crate::model::{FileChange, Hunk, LineRange, LineSet, paths};
use crate::project::Project;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Whether a target ends in `:LINE` or `:FIRST-LAST`.
pub fn has_lines(target: &Path) -> bool {
    split_lines(target).is_some()
}

/// Returns a change that adds each target, or only its named lines, by its path from the root.
pub fn resolve(
    project: &Project,
    targets: &[PathBuf],
) -> Result<BTreeMap<String, FileChange>, Error> {
    let mut by_path: BTreeMap<String, Vec<Option<LineRange>>> = BTreeMap::new();
    for given in targets {
        let (path, lines) = resolve_with_lines(project, given)
            .map_err(|error| Error::Target { given: given.display().to_string(), error })?;
        by_path.entry(path).or_default().push(lines);
    }
    let mut changes = BTreeMap::new();
    for (path, parts) in by_path {
        // The whole file is the target if any `--target` names it without lines.
        let ranges: Option<Vec<_>> = parts.into_iter().collect();
        let hunks = ranges.map(|ranges| hunks_that_add(&project.tree, &path, ranges));
        changes.insert(path.clone(), FileChange { hunks, ..FileChange::added(&path) });
    }
    Ok(changes)
}

/// The targets that give these changes again, from any folder.
pub fn of_changes(changes: &BTreeMap<String, FileChange>) -> Vec<PathBuf> {
    let mut targets = Vec::new();
    for (path, change) in changes {
        let Some(lines) = change.added_lines() else {
            targets.push(path.into());
            continue;
        };
        for LineRange { first, last } in lines.ranges() {
            targets.push(format!("{path}:{first}-{last}").into());
        }
    }
    targets
}

fn split_lines(target: &Path) -> Option<(&Path, LineRange)> {
    let (mut file, mut lines) = target.to_str()?.rsplit_once(':')?;
    // mutjury prints a survivor's place with its column.
    if let Some((before, line)) = file.rsplit_once(':')
        && line.parse::<u32>().is_ok()
        && lines.parse::<u32>().is_ok()
    {
        (file, lines) = (before, line);
    }
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    Some((Path::new(file), LineRange { first: first.parse().ok()?, last: last.parse().ok()? }))
}

fn resolve_with_lines(
    project: &Project,
    given: &Path,
) -> Result<(String, Option<LineRange>), TargetError> {
    let Some((file, lines)) = split_lines(given) else {
        return Ok((resolve_one(project, given)?, None));
    };
    let path = resolve_one(project, file)?;
    let count = project.tree.read(&path).unwrap_or_default().lines().count() as u32;
    if lines.first == 0 || lines.first > lines.last || lines.first > count {
        return Err(TargetError::NoSuchLines { path, count });
    }
    Ok((path, Some(LineRange { last: lines.last.min(count), ..lines })))
}

fn hunks_that_add(tree: &WorkingTree, path: &str, mut ranges: Vec<LineRange>) -> Vec<Hunk> {
    ranges.sort_by_key(|range| range.first);
    let text = tree.read(path).unwrap_or_default();
    let hunk = |&LineRange { first, last }| {
        let lines = text.lines().take(last as usize).skip(first as usize - 1);
        Hunk { start: first, added: lines.map(String::from).collect(), removed: Vec::new() }
    };
    LineSet::from_iter(ranges).ranges().iter().map(hunk).collect()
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
