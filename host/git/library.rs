//! Reading through libgit2.

use super::GitStatus;
use crate::model::{FileChange, Hunk};
use git2::{Delta, DiffFile, DiffFindOptions, DiffOptions, Error, Oid, Patch};
use std::collections::BTreeSet;
use std::path::Path;

pub struct Library {
    repository: git2::Repository,
    /// Tracked files that differ from the index. Knowing them spares a second pass over the working tree.
    dirty: Vec<Vec<u8>>,
}

impl Library {
    pub fn open(root: &Path) -> Result<(Self, GitStatus), Error> {
        // git does not hash each object again on reading it either.
        git2::opts::strict_hash_verification(false);
        let repository = git2::Repository::open(root)?;
        if repository.config()?.get_bool("core.sparseCheckout").unwrap_or(false) {
            return Err(Error::from_str(
                "libgit2 takes the absent files of a sparse checkout for deleted",
            ));
        }
        let mut options = DiffOptions::new();
        options
            .include_untracked(true)
            .recurse_untracked_dirs(true)
            .include_typechange(true)
            .ignore_submodules(true);
        let (mut status, mut dirty, mut deleted) =
            (GitStatus::default(), Vec::new(), BTreeSet::new());
        for delta in repository.diff_index_to_workdir(None, Some(&mut options))?.deltas() {
            match delta.status() {
                Delta::Untracked => status.untracked.extend(path(&delta.new_file())),
                kind => {
                    dirty.extend(delta.old_file().path_bytes().map(Vec::from));
                    deleted.extend(path(&delta.old_file()).filter(|_| kind == Delta::Deleted));
                }
            }
        }
        let indexed = repository.index()?.iter().map(|entry| text(&entry.path)).collect::<Vec<_>>();
        status.tracked = indexed.into_iter().filter(|path| !deleted.contains(path)).collect();
        Ok((Self { repository, dirty }, status))
    }

    pub fn commit(&self, revision: &str) -> Result<String, Error> {
        Ok(self.repository.revparse_single(revision)?.peel_to_commit()?.id().to_string())
    }

    pub fn origin(&self) -> Result<Option<String>, Error> {
        Ok(self.repository.config()?.get_string("remote.origin.url").ok())
    }

    /// It borrows the objects, and has no ref or remote by which the original could be changed.
    pub fn mirror(&self, copy: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let (own, new) =
            (self.repository.commondir(), git2::Repository::init(copy)?.path().to_owned());
        std::fs::write(
            new.join("objects/info/alternates"),
            own.join("objects").as_os_str().as_encoded_bytes(),
        )?;
        _ = std::fs::copy(own.join("shallow"), new.join("shallow"));
        let (head, mirror) =
            (self.repository.head()?.peel_to_commit()?.id(), git2::Repository::open(copy)?);
        mirror.set_head_detached(head)?;
        let mut index = mirror.index()?;
        index.read_tree(&mirror.find_commit(head)?.tree()?)?;
        Ok(index.write()?)
    }

    pub fn raw_commit(&self, commit: &str) -> Result<String, Error> {
        Ok(text(self.repository.odb()?.read(Oid::from_str(commit)?)?.data()))
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String, Error> {
        if self.repository.is_shallow() {
            return Err(Error::from_str(
                "libgit2 keeps the shallow boundary that it first saw, which a fetch moves",
            ));
        }
        Ok(self.repository.merge_base(Oid::from_str(one)?, Oid::from_str(other)?)?.to_string())
    }

    pub fn changes<'a>(
        &self,
        base: &str,
        untracked: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<FileChange>, Error> {
        let tree = self.repository.find_commit(Oid::from_str(base)?)?.tree()?;
        let staged = self.repository.diff_tree_to_index(Some(&tree), None, None)?;
        let mut paths: Vec<_> = staged
            .deltas()
            .filter_map(|delta| delta.new_file().path_bytes().map(Vec::from))
            .collect();
        paths.extend(self.dirty.iter().cloned().chain(untracked.map(Vec::from)));
        if paths.is_empty() {
            return Ok(Vec::new());
        }

        let mut options = DiffOptions::new();
        options
            .context_lines(0)
            .indent_heuristic(true)
            .disable_pathspec_match(true)
            .include_typechange(true);
        options.include_untracked(true).recurse_untracked_dirs(true).show_untracked_content(true);
        paths.into_iter().for_each(|path| _ = options.pathspec(path));
        let mut diff =
            self.repository.diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options))?;
        diff.find_similar(Some(
            DiffFindOptions::new().renames(true).for_untracked(true).rename_limit(5000),
        ))?;

        let mut changes = Vec::new();
        for (index, delta) in diff.deltas().enumerate() {
            let patch = Patch::from_diff(&diff, index)?;
            let is_text = |patch: &&Patch| {
                !patch.delta().flags().is_binary() && delta.status() != Delta::Typechange
            };
            let hunks = patch.as_ref().filter(is_text).map(hunks).transpose()?;
            // An edit that the working tree has undone again.
            let is_undone = delta.status() == Delta::Modified
                && delta.old_file().mode() == delta.new_file().mode()
                && hunks.as_ref().is_some_and(Vec::is_empty);
            if !is_undone {
                changes.push(FileChange {
                    old: path(&delta.old_file())
                        .filter(|_| !matches!(delta.status(), Delta::Added | Delta::Untracked)),
                    new: path(&delta.new_file()).filter(|_| delta.status() != Delta::Deleted),
                    hunks,
                });
            }
        }
        Ok(changes)
    }
}

fn hunks(patch: &Patch) -> Result<Vec<Hunk>, Error> {
    let read = |index| {
        let (header, length) = patch.hunk(index)?;
        // A hunk that adds nothing is numbered by the line before it.
        let mut hunk = Hunk::at(header.new_start() + u32::from(header.new_lines() == 0));
        for line in 0..length {
            let line = patch.line_in_hunk(index, line)?;
            let content = text(line.content()).trim_end_matches(['\n', '\r']).into();
            match line.origin() {
                '+' => hunk.added.push(content),
                '-' => hunk.removed.push(content),
                _ => {}
            }
        }
        Ok(hunk)
    };
    (0..patch.num_hunks()).map(read).collect()
}

fn path(file: &DiffFile) -> Option<String> {
    file.path_bytes().map(text)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
