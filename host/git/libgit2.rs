//! Reads a repository through libgit2. After any error, the caller asks the `git` program instead.

use super::GitStatus;
use super::renames;
use crate::model::{FileChange, Hunk};
use git2::{
    AttrCheckFlags, AttrValue, Delta, Diff, DiffDelta, DiffFile, DiffFindOptions, DiffOptions,
    Error, Oid, Patch, Tree,
};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

/// The most files that are compared with each other to find renames.
const MAX_RENAME_CANDIDATES: usize = 5000;

/// The attributes that make git convert a file before it compares it, and that libgit2 ignores.
const CONVERSION_ATTRIBUTES: [&str; 2] = ["filter", "working-tree-encoding"];

pub struct Libgit2 {
    repository: git2::Repository,
    /// The tracked files that differ from the index. Knowing them saves a second pass over the
    /// working tree.
    unstaged: Vec<Vec<u8>>,
}

impl Libgit2 {
    /// Opens the repository and lists its working tree.
    pub fn open(root: &Path, trusts_owner: bool) -> Result<(Self, GitStatus), Error> {
        // git does not verify the hash of each object that it reads either.
        git2::opts::strict_hash_verification(false);
        let repository = open_repository(root, trusts_owner)?;
        if repository.config()?.get_bool("core.sparseCheckout").unwrap_or(false) {
            return Err(Error::from_str(
                "libgit2 treats the absent files of a sparse checkout as deleted",
            ));
        }

        let mut options = DiffOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true);
        options.include_typechange(true).ignore_submodules(true);
        let mut status = GitStatus::default();
        let mut unstaged = Vec::new();
        let mut deleted = BTreeSet::new();
        for delta in repository.diff_index_to_workdir(None, Some(&mut options))?.deltas() {
            if delta.status() == Delta::Untracked {
                status.untracked.extend(path_of(&delta.new_file()));
                continue;
            }
            unstaged.extend(delta.old_file().path_bytes().map(Vec::from));
            if delta.status() == Delta::Deleted {
                deleted.extend(path_of(&delta.old_file()));
            }
        }
        for entry in repository.index()?.iter() {
            let path = lossy_text(&entry.path);
            if !deleted.contains(&path) {
                status.tracked.push(path);
            }
        }
        Ok((Self { repository, unstaged }, status))
    }

    pub fn commit(&self, revision: &str) -> Result<String, Error> {
        Ok(self.repository.revparse_single(revision)?.peel_to_commit()?.id().to_string())
    }

    pub fn setting(&self, key: &str) -> Result<Option<String>, Error> {
        Ok(self.repository.config()?.get_string(key).ok())
    }

    /// Whether git converts a file before it compares it, as the clean filter of Git LFS does.
    /// libgit2 compares such a file as it is, and so finds changes that git does not.
    pub fn skips_conversion_of(&self, path: &str) -> bool {
        CONVERSION_ATTRIBUTES.iter().any(|name| {
            let value = self.repository.get_attr(Path::new(path), name, AttrCheckFlags::default());
            matches!(value.map(AttrValue::from_string), Ok(AttrValue::String(_)))
        })
    }

    /// Creates a repository in `copy` that reads this one's objects. It has no ref and no remote
    /// through which this repository could be changed.
    pub fn mirror_into(&self, copy: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let git_folder = self.repository.commondir();
        let mirror_git_folder = git2::Repository::init(copy)?.path().to_owned();
        let objects = git_folder.join("objects");
        let alternates = mirror_git_folder.join("objects/info/alternates");
        fs::write(alternates, objects.as_os_str().as_encoded_bytes())?;
        // Only a shallow clone has this file.
        _ = fs::copy(git_folder.join("shallow"), mirror_git_folder.join("shallow"));

        let head = self.repository.head()?.peel_to_commit()?.id();
        let mirror = git2::Repository::open(copy)?;
        mirror.set_head_detached(head)?;
        let mut index = mirror.index()?;
        index.read_tree(&mirror.find_commit(head)?.tree()?)?;
        Ok(index.write()?)
    }

    /// The commit object as git stores it: a header, a blank line and the message.
    pub fn commit_text(&self, commit: &str) -> Result<String, Error> {
        Ok(lossy_text(self.repository.odb()?.read(Oid::from_str(commit)?)?.data()))
    }

    /// Returns `Ok(None)` if the commit has no such file.
    pub fn file_at(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let tree = self.repository.find_commit(Oid::from_str(commit)?)?.tree()?;
        match tree.get_path(Path::new(path)) {
            Ok(entry) => Ok(Some(self.repository.find_blob(entry.id())?.content().into())),
            Err(error) if error.class() == git2::ErrorClass::Tree => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String, Error> {
        if self.repository.is_shallow() {
            return Err(Error::from_str(
                "libgit2 keeps the shallow boundary that it first saw, which a fetch moves",
            ));
        }
        Ok(self.repository.merge_base(Oid::from_str(one)?, Oid::from_str(other)?)?.to_string())
    }

    /// How the tracked files and these untracked files differ from the commit `base`.
    pub fn changes<'a>(
        &self,
        base: &str,
        untracked: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<FileChange>, Error> {
        let tree = self.repository.find_commit(Oid::from_str(base)?)?.tree()?;
        let mut paths = Vec::new();
        for delta in self.repository.diff_tree_to_index(Some(&tree), None, None)?.deltas() {
            paths.extend(delta.new_file().path_bytes().map(Vec::from));
        }
        paths.extend_from_slice(&self.unstaged);
        paths.extend(untracked.map(Vec::from));
        // Given no paths, libgit2 would compare every file.
        if paths.is_empty() {
            return Ok(Vec::new());
        }

        let mut diff = self.diff_with_working_tree(&tree, &paths)?;
        let mut changes = Vec::new();
        for batch in renames::batches_for(&self.repository, &diff) {
            let mut diff = self.diff_with_working_tree(&tree, &batch)?;
            find_renames(&mut diff)?;
            for (index, delta) in diff.deltas().enumerate() {
                if delta.status() == Delta::Renamed {
                    changes.push(file_change(&delta, Patch::from_diff(&diff, index)?)?);
                }
            }
        }
        if !changes.is_empty() {
            let renamed: BTreeSet<_> =
                changes.iter().flat_map(FileChange::paths).map(str::as_bytes).collect();
            paths.retain(|path| !renamed.contains(path.as_slice()));
            if paths.is_empty() {
                return Ok(changes);
            }
            diff = self.diff_with_working_tree(&tree, &paths)?;
        }

        find_renames(&mut diff)?;
        for (index, delta) in diff.deltas().enumerate() {
            let change = file_change(&delta, Patch::from_diff(&diff, index)?)?;
            if !is_undone_edit(&delta, &change) {
                changes.push(change);
            }
        }
        Ok(changes)
    }

    fn diff_with_working_tree(&self, tree: &Tree, paths: &[Vec<u8>]) -> Result<Diff<'_>, Error> {
        let mut options = DiffOptions::new();
        options.context_lines(0).indent_heuristic(true).include_typechange(true);
        options.include_untracked(true).recurse_untracked_dirs(true).show_untracked_content(true);
        options.disable_pathspec_match(true);
        for path in paths {
            options.pathspec(path.as_slice());
        }
        self.repository.diff_tree_to_workdir_with_index(Some(tree), Some(&mut options))
    }
}

fn open_repository(root: &Path, trusts_owner: bool) -> Result<git2::Repository, Error> {
    static OWNER_VALIDATION: Mutex<()> = Mutex::new(());
    let _lock = OWNER_VALIDATION.lock();
    // SAFETY: the option is one global number, which libgit2 reads only while it opens a
    // repository. The lock keeps other threads from opening a checkout meanwhile.
    unsafe { git2::opts::set_verify_owner_validation(!trusts_owner)? };
    git2::Repository::open(root)
}

fn file_change(delta: &DiffDelta, patch: Option<Patch>) -> Result<FileChange, Error> {
    let mut change = FileChange::default();
    if !matches!(delta.status(), Delta::Added | Delta::Untracked) {
        change.old = path_of(&delta.old_file());
    }
    if delta.status() != Delta::Deleted {
        change.new = path_of(&delta.new_file());
    }
    if let Some(patch) = patch
        && !patch.delta().flags().is_binary()
        && delta.status() != Delta::Typechange
    {
        let hunks = (0..patch.num_hunks()).map(|index| read_hunk(&patch, index));
        change.hunks = Some(hunks.collect::<Result<_, _>>()?);
    }
    Ok(change)
}

fn find_renames(diff: &mut Diff) -> Result<(), Error> {
    let mut options = DiffFindOptions::new();
    options.renames(true).for_untracked(true).rename_limit(MAX_RENAME_CANDIDATES);
    diff.find_similar(Some(&mut options))
}

/// Whether the index has an edit of the file that the working tree has undone.
fn is_undone_edit(delta: &DiffDelta, change: &FileChange) -> bool {
    delta.status() == Delta::Modified
        && delta.old_file().mode() == delta.new_file().mode()
        && change.hunks.as_ref().is_some_and(Vec::is_empty)
}

fn read_hunk(patch: &Patch, index: usize) -> Result<Hunk, Error> {
    let (header, line_count) = patch.hunk(index)?;
    // git numbers a hunk that adds nothing by the line before it.
    let start = if header.new_lines() == 0 { header.new_start() + 1 } else { header.new_start() };
    let mut hunk = Hunk::at(start);
    for line_index in 0..line_count {
        let line = patch.line_in_hunk(index, line_index)?;
        let text = lossy_text(line.content()).trim_end_matches(['\n', '\r']).into();
        match line.origin() {
            '+' => hunk.added.push(text),
            '-' => hunk.removed.push(text),
            _ => {}
        }
    }
    Ok(hunk)
}

fn path_of(file: &DiffFile) -> Option<String> {
    file.path_bytes().map(lossy_text)
}

fn lossy_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
