//! The temporary folder of a run, which contains the copy, the results and the commands' output.
//!
//! The folder is locked for as long as its run lives. A folder that is not locked was therefore
//! left behind by a run that got a SIGKILL, and the next run cleans up after it.

use super::process_tree;
use crate::cache::{Cache, Section};
use crate::diagnostics::Error;
use crate::files::{self, WorkingTree};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const NAME_PREFIX: &str = "mutjury-run-";
const LOCK_FILE: &str = "lock";
const TEMPORARY_FILES: &str = "tmp";

/// The folder is removed when this value is dropped.
pub struct RunFolder {
    path: PathBuf,
    /// Whether this is the checkout's own folder in the cache, which has the same path in each run.
    pub is_in_cache: bool,
    _lock: fs::File,
}

impl RunFolder {
    /// Removes any abandoned folders, and creates a new one. It is in the system's temporary
    /// folder, unless the run `keeps_build` and no other run is using the checkout's own folder.
    pub fn create(
        tree: &WorkingTree,
        cache: Option<&Cache>,
        keeps_build: bool,
    ) -> Result<Self, Error> {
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
        if let Some(cache) = cache
            && let Ok(_lock) = clean_up_cache(cache)
            && keeps_build
        {
            match Self::create_in_cache(cache) {
                Ok(run_folder) => return Ok(run_folder),
                Err(error) => log::debug!("the checkout's folder in the cache is taken: {error}"),
            }
        }
        Self::create_in(&parent).map_err(cannot_use)
    }

    /// Renaming fails while another run has a folder of that name.
    fn create_in_cache(cache: &Cache) -> io::Result<Self> {
        let mut folder = Self::create_in(&cache.path(Section::Copies))?;
        let path = folder.path.with_file_name(format!("{NAME_PREFIX}{}", cache.key));
        fs::rename(&folder.path, &path)?;
        (folder.path, folder.is_in_cache) = (path, true);
        Ok(folder)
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
        Ok(Self { path: folder.keep(), is_in_cache: false, _lock: lock })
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
        Some(Self { path: entry.path(), is_in_cache: false, _lock: lock })
    }

    /// Where the copy of the working tree goes. It has the original's name, because tools guess a
    /// package's name from it, and is below as many of the original's `parents`. Characters that a
    /// tool could take for a glob are replaced.
    pub fn copy_root(&self, tree: &WorkingTree, parents: usize) -> PathBuf {
        let is_unsafe =
            |character: char| !character.is_alphanumeric() && !"-_.".contains(character);
        let mut root = self.around_copy();
        for folder in Vec::from_iter(tree.root.ancestors().take(parents + 1)).iter().rev() {
            let name = folder.file_name().unwrap_or("project".as_ref()).to_string_lossy();
            root.push(name.replace(is_unsafe, "_"));
        }
        root
    }

    /// The folder that contains the copy, and whatever the project needs from outside its own.
    pub fn around_copy(&self) -> PathBuf {
        self.path.join("copy")
    }

    /// Where the checkout's entry of kept builds is while the run uses it.
    pub fn builds(&self) -> PathBuf {
        self.path.join("builds")
    }

    /// The folder for the generated files that a retry can use again.
    pub fn generated(&self) -> PathBuf {
        self.path.join("generated")
    }

    /// The folder for the engines' reports and the manifest.
    pub fn results(&self) -> PathBuf {
        self.path.join("results")
    }

    /// The file for the output of the latest command.
    pub fn output(&self) -> PathBuf {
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
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name() != LOCK_FILE && fs::remove_file(entry.path()).is_err() {
                files::remove_folder(&entry.path());
            }
        }
        if fs::read_dir(&self.path).is_ok_and(|entries| entries.count() > 1) {
            // A container may have left files of another user. The next run needs the folder's
            // name.
            log::debug!("{} cannot be emptied", self.path.display());
            let free_name = format!("{NAME_PREFIX}{}", jiff::Timestamp::now().as_nanosecond());
            _ = fs::rename(&self.path, self.path.with_file_name(free_name));
            return;
        }
        _ = fs::remove_file(self.path.join(LOCK_FILE));
        // The next run may have given its own folder this name by now. That one is not empty.
        _ = fs::remove_dir(&self.path);
    }
}

/// Cleans up after the killed runs that had their folders in the cache. Names are reused there, so
/// no run may create or examine such a folder without the lock that this returns.
pub fn clean_up_cache(cache: &Cache) -> io::Result<fs::File> {
    let copies = cache.path(Section::Copies);
    let lock = fs::File::create(copies.join(LOCK_FILE))?;
    lock.lock()?;
    clean_up_abandoned_runs(&copies);
    Ok(lock)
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
