//! The temporary folder of a run, which contains the copy, the results and the commands' output.
//!
//! The folder is locked for as long as its run lives. A folder that is not locked was therefore
//! left behind by a run that got a SIGKILL, and the next run cleans up after it.

use super::process_tree;
use crate::diagnostics::Error;
use crate::files::WorkingTree;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const NAME_PREFIX: &str = "mutjury-run-";
const LOCK_FILE: &str = "lock";
const TEMPORARY_FILES: &str = "tmp";

/// The folder is removed when this value is dropped.
pub struct RunFolder {
    path: PathBuf,
    _lock: fs::File,
}

impl RunFolder {
    /// Creates the folder in the system's temporary folder, after removing any abandoned ones.
    pub fn create(tree: &WorkingTree) -> Result<Self, Error> {
        let folder = env::temp_dir().display().to_string();
        let cannot_use = |error: io::Error| Error::TemporaryFolder {
            folder: folder.clone(),
            cause: error.to_string(),
        };
        let parent = dunce::canonicalize(env::temp_dir()).map_err(cannot_use)?;
        if parent.starts_with(&tree.root) {
            return Err(Error::TemporaryFolderInProject { folder });
        }
        clean_up_abandoned_runs(&parent);
        Self::create_in(&parent).map_err(cannot_use)
    }

    fn create_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // The folder is private, because ignored files are copied too and some contain secrets.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(NAME_PREFIX).tempdir_in(parent)?;
        // The file is locked before it gets its name, or another run could think it abandoned.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let lock = lock.persist(folder.path().join(LOCK_FILE))?;
        fs::create_dir(folder.path().join(TEMPORARY_FILES))?;
        Ok(Self { path: folder.keep(), _lock: lock })
    }

    /// Takes over the folder of an abandoned run. Returns `None` for anything else.
    fn lock_if_abandoned(entry: &fs::DirEntry) -> Option<Self> {
        let is_run_folder = entry.file_name().to_str()?.starts_with(NAME_PREFIX)
            && entry.file_type().ok()?.is_dir()
            && entry.path().join(LOCK_FILE).is_file();
        if !is_run_folder {
            return None;
        }
        let lock = fs::File::open(entry.path().join(LOCK_FILE)).ok()?;
        lock.try_lock().ok()?;
        Some(Self { path: entry.path(), _lock: lock })
    }

    /// Where the copy of the working tree goes. It has the original's name, because tools guess a
    /// package's name from it. Characters that a tool could take for a glob are replaced.
    pub fn copy_root(&self, tree: &WorkingTree) -> PathBuf {
        let name = tree.root.file_name().unwrap_or("project".as_ref()).to_string_lossy();
        let is_unsafe =
            |character: char| !character.is_alphanumeric() && !"-_.".contains(character);
        self.path.join("copy").join(name.replace(is_unsafe, "_"))
    }

    /// The folder for the engines' reports and the manifest.
    pub fn results(&self) -> PathBuf {
        self.path.join("results")
    }

    /// The file for the output of the latest command.
    pub fn log(&self) -> PathBuf {
        self.path.join("output")
    }

    /// The folder for the commands' own temporary files.
    pub fn temporary_files(&self) -> PathBuf {
        self.path.join(TEMPORARY_FILES)
    }

    /// The name of the environment variable that marks this run's processes. It follows from the
    /// folder's name, so that a later run can find the processes of an abandoned one.
    pub fn marker_variable(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        name.replace(NAME_PREFIX, "MUTJURY_RUN_")
    }
}

impl Drop for RunFolder {
    /// The lock file is removed last, so that the next run finishes a removal that was cut short.
    fn drop(&mut self) {
        if let Ok(entries) = fs::read_dir(&self.path) {
            for path in entries.flatten().map(|entry| entry.path()) {
                if path.is_dir() && fs::remove_dir_all(&path).is_err() {
                    make_removable(&path);
                }
            }
        }
        _ = fs::remove_dir_all(&self.path);
    }
}

/// Stops the processes of each abandoned run, and removes its folder.
fn clean_up_abandoned_runs(parent: &Path) {
    let Ok(entries) = fs::read_dir(parent) else { return };
    for entry in entries.flatten() {
        if let Some(abandoned) = RunFolder::lock_if_abandoned(&entry) {
            log::debug!("cleaning up after a run that was killed: {}", abandoned.path.display());
            process_tree::stop_all(&abandoned.marker_variable(), None);
            drop(abandoned);
        }
    }
}

/// Some tools and some tests leave folders that cannot be written to or entered.
#[cfg(unix)]
fn make_removable(folder: &Path) {
    use std::os::unix::fs::PermissionsExt;
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_dir() {
            _ = fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700));
        }
    }
}

#[cfg(not(unix))]
fn make_removable(_: &Path) {}
