//! The repository. libgit2 reads it where it can; the `git` program reads the rest, fetches and writes refs.

mod library;
mod merge_base;
mod patch;
mod program;
mod refs;

pub use patch::parse as parse_patch;

use crate::model::FileChange;
use library::Library;
use program::Program;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

pub struct Repository {
    pub root: PathBuf,
    pub status: GitStatus,
    /// libgit2's handle may move between threads, but not be shared.
    library: Option<Mutex<Library>>,
    program: Program,
}

/// The files of the working tree.
#[derive(Default)]
pub struct GitStatus {
    pub tracked: Vec<String>,
    pub untracked: Vec<String>,
}

impl Repository {
    /// The repository that holds a folder, if any does. The error is git's, for one that cannot be read.
    pub fn find(folder: &Path) -> Result<Option<Self>, String> {
        let Some(root) = folder.ancestors().find(|above| above.join(".git").exists()) else {
            return Ok(None);
        };
        let program = Program::at(root);
        let (library, status) = match Library::open(root) {
            Ok((library, status)) => (Some(Mutex::new(library)), status),
            Err(_) => (None, program.status()?),
        };
        Ok(Some(Self { root: root.into(), status, library, program }))
    }

    /// The full id of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        self.read(|library| library.commit(revision), |program| program.commit(revision)).ok()
    }

    /// The address of the remote `origin`.
    pub fn origin(&self) -> Option<String> {
        self.read(Library::origin, Program::origin).ok().flatten()
    }

    pub fn usual_remote(&self) -> Option<String> {
        usual_of(&self.program.remotes()).cloned()
    }

    /// How the working tree differs from a commit. Untracked files that `may_be_moved` are tried as renames.
    pub fn changes(
        &self,
        base: &str,
        may_be_moved: impl Fn(&str) -> bool,
    ) -> Result<Vec<FileChange>, String> {
        let moved =
            || self.status.untracked.iter().map(String::as_str).filter(|path| may_be_moved(path));
        let mut changes =
            self.read(|library| library.changes(base, moved()), |program| program.changes(base))?;
        let seen: std::collections::HashSet<_> =
            changes.iter().filter_map(|change| change.new.clone()).collect();
        changes.extend(
            self.status
                .untracked
                .iter()
                .filter(|path| !seen.contains(*path))
                .map(|path| FileChange::added(path)),
        );
        Ok(changes)
    }

    /// Makes a copy of the working tree a repository of its own, at the same commit, for tests that ask git.
    pub fn mirror(&self, copy: &Path) {
        // Most tests never do, and those will say what they miss.
        _ = self.library().map(|library| library.mirror(copy));
    }

    /// libgit2 opens a partial clone, and then fails on each object that git would fetch.
    fn read<T>(
        &self,
        library: impl FnOnce(&Library) -> Result<T, git2::Error>,
        program: impl FnOnce(&Program) -> Result<T, String>,
    ) -> Result<T, String> {
        self.library()
            .and_then(|opened| library(&opened).ok())
            .map_or_else(|| program(&self.program), Ok)
    }

    fn library(&self) -> Option<MutexGuard<'_, Library>> {
        self.library.as_ref()?.lock().ok()
    }
}

/// `origin`, or else the first.
fn usual_of(remotes: &[String]) -> Option<&String> {
    remotes.iter().min_by_key(|remote| *remote != "origin")
}
