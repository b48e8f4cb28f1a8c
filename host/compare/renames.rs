//! Recognises a renamed file by its mutants, because git misses the rename of a file that was also
//! much edited.

use super::ChangesByPath;
use super::earlier::EarlierResult;
use super::pairing::{self, CurrentFile, Edits};
use crate::model::{FileResults, IdBuilder, paths};
use crate::project::Project;
use crate::scope::Scope;
use std::collections::{HashMap, HashSet};

/// How many vanished files are compared with one file that the earlier result lacks.
const MAX_CANDIDATES: usize = 50;
/// So many shared lines with survivors show a rename.
const MIN_SHARED_LINES: usize = 3;
/// So many mutants show a rename, if their number and all earlier survivors are unchanged.
const MIN_MUTANTS: u64 = 3;

/// The files that had survivors in the earlier result, and that are gone or have no mutants left
/// although git shows no rename.
pub struct VanishedFiles<'a> {
    paths: Vec<&'a str>,
    /// The current path of each file that has been recognised. A second copy of it counts as new.
    renamed_to: HashMap<&'a str, String>,
}

impl<'a> VanishedFiles<'a> {
    pub fn find(
        project: &Project,
        scope: &Scope,
        earlier: &EarlierResult<'a>,
        changes: Option<&ChangesByPath>,
    ) -> Self {
        let renamed_by_git: HashSet<_> = changes
            .into_iter()
            .flat_map(HashMap::values)
            .filter(|change| change.old != change.new)
            .filter_map(|change| change.old.as_deref())
            .collect();
        let with_mutants: HashSet<_> = scope
            .files
            .iter()
            .filter(|scoped| !scoped.file.mutants.is_empty())
            .filter_map(|scoped| scoped.file.path.as_deref())
            .collect();

        let mut paths = Vec::new();
        for path in earlier.paths_with_survivors() {
            if with_mutants.contains(path) || renamed_by_git.contains(path) {
                continue;
            }
            // A file that has moved may leave a re-export in its place.
            let is_changed = changes.is_some_and(|changes| changes.contains_key(path));
            if is_changed || !project.tree.has_file(path) {
                paths.push(path);
            }
        }
        Self { paths, renamed_to: HashMap::new() }
    }

    /// Finds the vanished file that shares the most survivors with the file at `path`, and records
    /// that it was renamed to `path`.
    pub fn claim(
        &mut self,
        earlier: &EarlierResult,
        path: &str,
        file: &FileResults,
        ids: IdBuilder,
    ) -> Option<&'a str> {
        // Files of the same name are tried first.
        self.paths.sort_by_key(|old_path| paths::file_name(old_path) != paths::file_name(path));
        let (_, best) = self
            .paths
            .iter()
            .copied()
            .filter(|old_path| self.renamed_to.get(old_path).is_none_or(|new| new == path))
            .take(MAX_CANDIDATES)
            .filter_map(|old| Some((shared_survivors(earlier, old, path, file, ids)?, old)))
            .max()?;
        log::debug!("{path} is taken to be {best} of the earlier result, by their mutants");
        self.renamed_to.insert(best, path.into());
        Some(best)
    }
}

/// How many earlier survivors of `old_path` are among the mutants of the file at `path`. Returns
/// `None` if they are too few to show that the two files are the same.
fn shared_survivors(
    earlier: &EarlierResult,
    old_path: &str,
    path: &str,
    file: &FileResults,
    ids: IdBuilder,
) -> Option<usize> {
    let survivors = earlier.survivors(Some(old_path), &file.engine);
    let current =
        CurrentFile { path: Some(path), mutants: &file.mutants, lines: &[], edits: Edits::Unknown };
    let was_survivor = pairing::pair(&current, ids.at(Some(old_path)), survivors);
    let mut shared = 0;
    let mut shared_lines = HashSet::new();
    for (mutant, was_survivor) in file.mutants.iter().zip(was_survivor) {
        if was_survivor {
            shared += 1;
            shared_lines.insert(mutant.start.line);
        }
    }
    if shared == 0 {
        return None;
    }

    // Any two files may share a line such as `return true;`, so one survivor is not enough alone.
    let mutants = file.counts().total();
    let has_same_name = paths::file_name(old_path) == paths::file_name(path);
    let has_same_counts = shared == survivors.len()
        && earlier.mutants_in(old_path) == mutants
        && mutants >= MIN_MUTANTS;
    let has_half = 2 * shared >= survivors.len() && shared_lines.len() >= MIN_SHARED_LINES;
    (has_same_name || has_same_counts || has_half).then_some(shared)
}
