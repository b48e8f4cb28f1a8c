//! The temporary folder of a run. It is locked for as long as the run lives, so one that is not was left by a SIGKILL.

use super::reaper;
use crate::diagnostics::Error;
use crate::files::WorkingTree;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use walkdir::WalkDir;

const PREFIX: &str = "mutjury-run-";
const LOCK: &str = "lock";

pub struct Scratch {
    folder: PathBuf,
    _lock: fs::File,
}

impl Scratch {
    pub fn claim(tree: &WorkingTree) -> Result<Self, Error> {
        let folder = || env::temp_dir().display().to_string();
        let refuse = |cause| Error::TemporaryFolder { folder: folder(), cause };
        let place =
            dunce::canonicalize(env::temp_dir()).map_err(|error| refuse(error.to_string()))?;
        if place.starts_with(&tree.root) {
            return Err(Error::TemporaryFolderInProject { folder: folder() });
        }
        let entries = fs::read_dir(&place).into_iter().flatten().flatten();
        // Dropping one removes it.
        entries.filter_map(|entry| Self::take_over(&entry)).for_each(drop);
        Self::create(&place).map_err(|error| refuse(error.to_string()))
    }

    fn create(place: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // Ignored files are copied too, and some hold secrets.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(place)?;
        // Locked before it has its name, or another run could take it for abandoned.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let _lock = lock.persist(folder.path().join(LOCK))?;
        fs::create_dir(folder.path().join("tmp"))?;
        Ok(Self { folder: folder.keep(), _lock })
    }

    /// Ends the processes of an abandoned run. None for any other folder.
    fn take_over(entry: &fs::DirEntry) -> Option<Self> {
        let is_ours =
            entry.file_name().to_str()?.starts_with(PREFIX) && entry.file_type().ok()?.is_dir();
        let lock = Some(entry.path().join(LOCK)).filter(|lock| is_ours && lock.is_file())?;
        let _lock = fs::File::open(lock).ok().filter(|lock| lock.try_lock().is_ok())?;
        let scratch = Self { folder: entry.path(), _lock };
        reaper::end_all(&scratch.mark(), None);
        Some(scratch)
    }

    /// Named like the original, since tools guess a package's name from it, less what they could take for a glob.
    pub fn copy(&self, tree: &WorkingTree) -> PathBuf {
        let name = tree.root.file_name().unwrap_or("project".as_ref()).to_string_lossy();
        self.folder
            .join("copy")
            .join(name.replace(|it: char| !it.is_alphanumeric() && !"-_.".contains(it), "_"))
    }

    pub fn piece(&self) -> PathBuf {
        self.folder.join("piece")
    }

    pub fn log(&self) -> PathBuf {
        self.folder.join("output")
    }

    /// The variable that this run's processes have.
    pub fn mark(&self) -> String {
        self.folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(PREFIX, "MUTJURY_RUN_")
    }

    /// An engine that is killed cannot remove its own temporary files, so they are kept in here.
    pub fn variables(&self) -> impl Iterator<Item = (String, OsString)> {
        let temporary =
            ["TMPDIR", "TMP", "TEMP"].map(|name| (name.into(), self.folder.join("tmp").into()));
        temporary.into_iter().chain([(self.mark(), "1".into())])
    }
}

impl Drop for Scratch {
    /// The lock goes last, so that a removal which is cut short is finished by the next run.
    fn drop(&mut self) {
        let folders = || {
            fs::read_dir(&self.folder)
                .into_iter()
                .flatten()
                .flatten()
                .filter(|it| it.path().is_dir())
        };
        for folder in
            folders().map(|entry| entry.path()).filter(|folder| fs::remove_dir_all(folder).is_err())
        {
            open_up(&folder);
        }
        _ = fs::remove_dir_all(&self.folder);
    }
}

/// Some tools, and some tests, leave folders that cannot be written or entered.
#[cfg_attr(not(unix), expect(unused_variables))]
fn open_up(folder: &Path) {
    let open = |entry: &walkdir::DirEntry| {
        #[cfg(unix)]
        if entry.file_type().is_dir() {
            _ = fs::set_permissions(
                entry.path(),
                std::os::unix::fs::PermissionsExt::from_mode(0o700),
            );
        }
        true
    };
    WalkDir::new(folder).into_iter().filter_entry(open).for_each(drop);
}
