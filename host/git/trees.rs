//! Stores a set of files as a git tree, and reads it back, without the index or the working tree.

use super::Repository;
use crate::files;
use crate::model::paths;
use std::collections::BTreeMap;
use std::{fs, io};

/// The contents of files, by their paths in a tree.
pub type TreeFiles = BTreeMap<String, Vec<u8>>;

/// Returns the tree's id. No path may need quoting.
pub fn write(repository: &Repository, files: &TreeFiles) -> Result<String, String> {
    let blobs = write_blobs(repository, files)?;
    // `git mktree` takes the entries of one folder, so the deepest folders are written first.
    let mut folders_by_depth: BTreeMap<usize, BTreeMap<&str, String>> = BTreeMap::new();
    let mut entries = Vec::from_iter(
        files.keys().zip(blobs).map(|(path, id)| (path.as_str(), format!("100644 blob {id}"))),
    );
    loop {
        for (path, object) in entries {
            let folders = folders_by_depth.entry(path.matches('/').count()).or_default();
            let listing = folders.entry(paths::parent(path)).or_default();
            *listing += &format!("{object}\t{}\n", paths::file_name(path));
        }
        let (depth, folders) = folders_by_depth.pop_last().unwrap_or_default();
        let listings = Vec::from_iter(folders.values().map(String::as_str)).join("\n");
        let mut ids = run_for_lines(repository, &["mktree", "--batch"], &listings)?;
        if depth == 0 {
            return ids.pop().ok_or("git wrote no tree".into());
        }
        let with_ids = folders.into_keys().zip(ids);
        entries = with_ids.map(|(path, id)| (path, format!("040000 tree {id}"))).collect();
    }
}

/// Reads all files of a tree, unless they have more than `max_bytes` together.
pub fn read(repository: &Repository, tree: &str, max_bytes: u64) -> Result<TreeFiles, String> {
    let listing =
        repository.program.run(&["ls-tree", "-r", "-z", "--long", "--full-tree", tree])?;
    let mut entries = Vec::new();
    for line in listing.split_terminator('\0') {
        let entry = line.split_once('\t').and_then(|(about, path)| {
            let [_, _, id, size] = Vec::from_iter(about.split_whitespace()).try_into().ok()?;
            Some((path, id, size.parse::<usize>().ok()?))
        });
        entries.push(entry.ok_or("git cannot read one of its files")?);
    }
    if entries.iter().map(|(_, _, size)| *size as u64).sum::<u64>() > max_bytes {
        return Err(format!("it is larger than {}", bytesize::ByteSize(max_bytes)));
    }

    let ids: String = entries.iter().map(|(_, id, _)| format!("{id}\n")).collect();
    let output = repository.program.run_with_input(&["cat-file", "--batch=%(objecttype)"], &ids)?;
    let mut rest = output.as_slice();
    let mut files = TreeFiles::new();
    for (path, _, size) in entries {
        let split = rest.strip_prefix(b"blob\n").and_then(|rest| rest.split_at_checked(size));
        let (bytes, after) = split.ok_or_else(|| format!("git cannot read {path}"))?;
        files.insert(path.into(), bytes.into());
        rest = after.get(1..).unwrap_or_default();
    }
    Ok(files)
}

pub fn read_file(repository: &Repository, tree: &str, path: &str) -> Result<Vec<u8>, String> {
    repository.program.file_at(tree, path)
}

/// Returns the id of each file's blob.
fn write_blobs(repository: &Repository, files: &TreeFiles) -> Result<Vec<String>, String> {
    let cause = |error: io::Error| error.to_string();
    let folder = tempfile::tempdir().map_err(cause)?;
    let mut list = String::new();
    for (index, bytes) in files.values().enumerate() {
        let file = std::path::absolute(folder.path().join(index.to_string())).map_err(cause)?;
        fs::write(&file, bytes).map_err(cause)?;
        list += &format!("{}\n", files::slashed(&file));
    }
    run_for_lines(repository, &["hash-object", "-w", "--no-filters", "--stdin-paths"], &list)
}

fn run_for_lines(
    repository: &Repository,
    arguments: &[&str],
    input: &str,
) -> Result<Vec<String>, String> {
    let output = repository.program.run_with_input(arguments, input)?;
    Ok(String::from_utf8_lossy(&output).lines().map(String::from).collect())
}
