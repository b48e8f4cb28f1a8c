//! Guesses which added file each deleted file became. libgit2 finds renames by comparing every
//! deleted file with every added one, and these guesses let it work in small batches instead.

use crate::model::paths;
use git2::{Delta, Diff, Oid, Repository};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// How many deleted files one batch has.
const BATCH_SIZE: usize = 100;
/// How many lines of a file are used for the guess.
const MAX_LINES: usize = 200;
/// A larger file is guessed by its path alone.
const MAX_BYTES: usize = 1 << 20;

/// A deleted or an added file, with its content.
type File<'a> = (&'a str, Vec<u8>);

/// Batches of the diff's paths, in which each added file is together with the deleted file that it
/// most likely was. A file without a likely partner is in no batch, and a small diff has no batches.
pub fn batches_for(repository: &Repository, diff: &Diff) -> Vec<Vec<Vec<u8>>> {
    let mut all_paths = HashSet::new();
    let mut deleted = Vec::new();
    let mut added = Vec::new();
    for delta in diff.deltas() {
        let Some(path) = delta.new_file().path().and_then(Path::to_str) else { continue };
        all_paths.insert(path);
        match delta.status() {
            Delta::Deleted => deleted.push((path, delta.old_file().id())),
            Delta::Added | Delta::Untracked => added.push(path),
            _ => {}
        }
    }
    if deleted.len() <= BATCH_SIZE || added.len() <= BATCH_SIZE {
        return Vec::new();
    }
    // If a file became a folder or a folder a file, the one path would select both in a batch.
    let mut folders = all_paths.iter().flat_map(|path| paths::folders_above(path));
    if folders.any(|folder| all_paths.contains(folder)) {
        return Vec::new();
    }

    let batches = batches(
        deleted
            .into_iter()
            .map(|(path, id)| (path, old_content(repository, id).unwrap_or_default())),
        added.into_iter().map(|path| (path, new_content(repository, path).unwrap_or_default())),
    );
    batches.into_iter().map(|batch| batch.into_iter().map(Vec::from).collect()).collect()
}

fn old_content(repository: &Repository, id: Oid) -> Option<Vec<u8>> {
    let blob = repository.find_blob(id).ok()?;
    (blob.size() <= MAX_BYTES).then(|| blob.content().into())
}

/// A link is not followed.
fn new_content(repository: &Repository, path: &str) -> Option<Vec<u8>> {
    let file = repository.workdir()?.join(path);
    let metadata = file.symlink_metadata().ok()?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES as u64 {
        return None;
    }
    fs::read(file).ok()
}

fn batches<'a>(
    deleted: impl Iterator<Item = File<'a>>,
    added: impl Iterator<Item = File<'a>>,
) -> Vec<Vec<&'a str>> {
    // For each feature, the deleted file that has it. `None` if several have it.
    let mut owners: HashMap<u64, Option<&str>> = HashMap::new();
    for (path, content) in deleted {
        for feature in features(path, &content) {
            owners.entry(feature).or_insert(Some(path)).take_if(|owner| *owner != path);
        }
    }

    let mut added_by_deleted: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (path, content) in added {
        let mut shared: BTreeMap<&str, usize> = BTreeMap::new();
        for feature in features(path, &content) {
            if let Some(&Some(owner)) = owners.get(&feature) {
                *shared.entry(owner).or_default() += 1;
            }
        }
        if let Some((likeliest, _)) = shared.into_iter().max_by_key(|(_, count)| *count) {
            added_by_deleted.entry(likeliest).or_default().push(path);
        }
    }

    let mut batches = vec![Vec::new(); added_by_deleted.len().div_ceil(BATCH_SIZE)];
    for (index, (deleted, added)) in added_by_deleted.into_iter().enumerate() {
        batches[index / BATCH_SIZE].push(deleted);
        batches[index / BATCH_SIZE].extend(added);
    }
    batches
}

/// Hashes of what a rename may keep: the whole content, each line, and each end of the path.
fn features(path: &str, content: &[u8]) -> impl Iterator<Item = u64> {
    let lines = content.split(|byte| *byte == b'\n').take(MAX_LINES).map(<[u8]>::trim_ascii);
    let path_ends = paths::ancestors(path).map(|(_, end)| xxh3_64(end.as_bytes()));
    lines.chain([content]).map(xxh3_64).chain(path_ends)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn batches_of<'a>(deleted: &[(&'a str, &str)], added: &[(&'a str, &str)]) -> Vec<Vec<&'a str>> {
        let file = |&(path, text): &(&'a str, &str)| (path, Vec::from(text));
        batches(deleted.iter().map(file), added.iter().map(file))
    }

    #[test]
    fn an_added_file_follows_the_deleted_file_with_which_it_shares_the_most() {
        let deleted = [("a", "all\n1\n2"), ("b", "all\n3\n4")];
        let added = [("x", "all\n2\n3\n4"), ("y", "all\n1"), ("z", "all\n5")];
        assert_eq!(batches_of(&deleted, &added), [["a", "y", "b", "x"]]);
    }

    #[test]
    fn files_of_the_same_content_are_told_apart_by_their_paths() {
        let deleted = [("old/a/f", "same"), ("old/b/f", "same")];
        let added = [("new/b/f", "same"), ("new/a/f", "same")];
        assert_eq!(batches_of(&deleted, &added), [["old/a/f", "new/a/f", "old/b/f", "new/b/f"]]);
    }
}
