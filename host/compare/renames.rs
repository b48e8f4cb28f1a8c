//! Recognises a renamed file by its mutants, because git misses the rename of a file that was also
//! much edited.

use super::ChangesByPath;
use super::earlier::EarlierResult;
use crate::model::{FileResults, IdBuilder, MutantId, paths};
use crate::project::Project;
use crate::scope::Scope;
use std::collections::{BTreeSet, HashMap, HashSet};

/// How many vanished files are compared with one file that the earlier result lacks.
const MAX_CANDIDATES: usize = 50;
/// So many shared lines with survivors show a rename.
const MIN_SHARED_LINES: usize = 3;
/// So many mutants show a rename, if their number and all earlier survivors are unchanged.
const MIN_MUTANTS: u64 = 3;

/// The files that had survivors in the earlier result, and that are gone or have no mutants left
/// although git shows no rename.
#[derive(Default)]
pub struct VanishedFiles<'a> {
    /// The files that have not been recognised yet. A second copy of a file counts as new.
    unclaimed: BTreeSet<&'a str>,
    unclaimed_by_name: HashMap<&'a str, BTreeSet<&'a str>>,
    /// The files that have been recognised, by their current path.
    claimed: HashMap<String, BTreeSet<&'a str>>,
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

        let mut vanished = Self::default();
        for path in earlier.paths_with_survivors() {
            if with_mutants.contains(path) || renamed_by_git.contains(path) {
                continue;
            }
            // A file that has moved may leave a re-export in its place.
            let is_changed = changes.is_some_and(|changes| changes.contains_key(path));
            if is_changed || !project.tree.has_file(path) {
                vanished.unclaimed.insert(path);
                vanished.unclaimed_by_name.entry(paths::file_name(path)).or_default().insert(path);
            }
        }
        vanished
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
        // Another engine's results may have shown the rename already. After that file, files of the
        // same name are tried first.
        let name = paths::file_name(path);
        let claimed = self.claimed.get(path).into_iter().flatten();
        let of_same_name = self.unclaimed_by_name.get(name).into_iter().flatten();
        let others = self.unclaimed.iter().filter(|old_path| paths::file_name(old_path) != name);
        let (_, best) = claimed
            .chain(of_same_name)
            .chain(others)
            .copied()
            .take(MAX_CANDIDATES)
            .filter_map(|old| Some((shared_survivors(earlier, old, path, file, ids)?, old)))
            .max()?;
        log::debug!("{path} is taken to be {best} of the earlier result, by their mutants");
        self.unclaimed.remove(best);
        self.unclaimed_by_name.entry(paths::file_name(best)).or_default().remove(best);
        self.claimed.entry(path.into()).or_default().insert(best);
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
    if survivors.is_empty() {
        return None;
    }
    let survivor_ids: HashSet<_> =
        survivors.iter().filter_map(|survivor| MutantId::parse(survivor.id)).collect();
    let mut shared = 0;
    let mut shared_lines = HashSet::new();
    for (mutant, id) in file.mutants.iter().zip(ids.at(Some(old_path)).ids()) {
        if survivor_ids.contains(&id) {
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
