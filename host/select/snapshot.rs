//! Notes the state of the working tree at a run, and finds what has changed since.

use crate::files;
use crate::model::{FileChange, Hunk, paths, with_line_feeds};
use crate::project::Project;
use crate::schema::{FileState, Snapshot};
use std::collections::BTreeSet;
use std::fs;
use xxhash_rust::xxh3::xxh3_64;

/// A larger file is not read, so any write to it counts as an edit.
const MAX_TEXT_BYTES: u64 = 4 << 20;

pub fn take(project: &Project) -> Snapshot {
    let head = project.repository.as_ref().ok().and_then(|repository| repository.commit("HEAD"));
    let uncommitted = head.as_ref().and_then(|head| paths_changed_since(project, head));
    let commit = head.filter(|_| uncommitted.is_some());
    let paths = uncommitted.unwrap_or_else(|| all_paths(project));
    let files = paths.into_iter().map(|path| (path.clone(), state_now(project, &path)));
    Snapshot { commit, files: files.collect(), commands: hash_of_commands(project) }
}

/// Returns `None` if the snapshot's commit can no longer be read.
pub(super) fn changes_since(project: &Project, snapshot: &Snapshot) -> Option<Vec<FileChange>> {
    let mut paths = match &snapshot.commit {
        Some(commit) => paths_changed_since(project, commit)?,
        None => all_paths(project),
    };
    paths.extend(snapshot.files.keys().cloned());

    let mut changes = Vec::new();
    for path in paths {
        let old = snapshot.files.get(&path).cloned();
        let old =
            old.unwrap_or_else(|| state_in_commit(project, snapshot.commit.as_deref(), &path));
        let new = state_now(project, &path);
        if old != new {
            changes.push(change_between(path, &old, &new));
        }
    }
    Some(changes)
}

pub fn hash_of_commands(project: &Project) -> u64 {
    let config = &project.config;
    let copied = [&config.run.leave_out.patterns, &config.run.link.patterns];
    let plugins = Vec::from_iter(project.plugins.iter().map(|plugin| &plugin.about.version));
    xxh3_64(format!("{:?} {:?} {copied:?} {plugins:?}", config.engine, config.plugin).as_bytes())
}

fn all_paths(project: &Project) -> BTreeSet<String> {
    project.tree.files().map(String::from).collect()
}

fn paths_changed_since(project: &Project, commit: &str) -> Option<BTreeSet<String>> {
    let changes = project.repository.as_ref().ok()?.changes(commit, |_| false).ok()?;
    let paths = changes.iter().flat_map(FileChange::paths);
    Some(paths.filter(|path| !project.generated_files.contains(*path)).map(String::from).collect())
}

fn state_now(project: &Project, path: &str) -> FileState {
    let file = project.tree.root.join(path);
    let Ok(metadata) = fs::metadata(&file) else { return FileState::Absent };
    let classify = project.classify();
    let needs_text = classify.is_source(path)
        || classify.is_test(path)
        || paths::is_prose(path)
        || project.settings_files.binary_search_by(|known| known.as_str().cmp(path)).is_ok();
    if metadata.len() > MAX_TEXT_BYTES || !metadata.is_file() {
        return FileState::Fingerprint(format!(
            "{} {:?}",
            metadata.len(),
            metadata.modified().ok()
        ));
    }
    // Two binary files can be decoded to the same text.
    match project
        .tree
        .read(path)
        .filter(|text| needs_text && !text.contains(char::REPLACEMENT_CHARACTER))
    {
        Some(text) => FileState::Text(text),
        // The file that mutjury's own output is redirected to is still empty.
        None if metadata.len() == 0 => FileState::Absent,
        None => FileState::Fingerprint(xxh3_64(&fs::read(file).unwrap_or_default()).to_string()),
    }
}

fn state_in_commit(project: &Project, commit: Option<&str>, path: &str) -> FileState {
    let repository = project.repository.as_ref().ok().zip(commit);
    match repository.and_then(|(repository, commit)| repository.file_at(commit, path)) {
        Some(bytes) => files::decode_all(bytes.as_slice())
            .map_or(FileState::Unknown, |text| FileState::Text(with_line_feeds(&text).into())),
        None => FileState::Absent,
    }
}

/// One hunk replaces all lines from the first that differs. No caller needs a finer diff.
fn change_between(path: String, old: &FileState, new: &FileState) -> FileChange {
    let lines = |state: &FileState| match state {
        FileState::Absent => Some(Vec::new()),
        FileState::Text(text) => Some(text.lines().map(String::from).collect()),
        FileState::Fingerprint(_) | FileState::Unknown => None,
    };
    let hunk = lines(old).zip(lines(new)).map(|(mut old, mut new): (Vec<String>, Vec<String>)| {
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        Hunk { start: same as u32 + 1, added: new.split_off(same), removed: old.split_off(same) }
    });
    FileChange {
        old: (*old != FileState::Absent).then(|| path.clone()),
        new: (*new != FileState::Absent).then_some(path),
        hunks: hunk.map(|hunk| vec![hunk]),
    }
}
