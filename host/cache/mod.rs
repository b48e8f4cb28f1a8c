//! The user's cache folder: where it is, what it contains, and the limit on its size.
//!
//! An entry is a folder that is complete when it gets its name, and that loses its name before it
//! is removed. So runs share the cache without a lock, and a killed run leaves no damaged entry.

mod entries;
mod runs;

pub use entries::{Entry, size_of};
pub use runs::{
    GENERATED_FOLDER, LAST_RUN_FILE, PAGE_DATA_FILE, REPORTS_FOLDER, RESULT_FILE, RunEntry,
    last_runs, log_file,
};

use crate::diagnostics::{CacheUnavailable, Error};
use crate::model::paths;
use crate::{ci, files};
use bytesize::ByteSize;
use etcetera::BaseStrategy;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

const FOLDER_VARIABLE: &str = "MUTJURY_CACHE_DIR";
const SIZE_VARIABLE: &str = "MUTJURY_CACHE_SIZE";
const DEFAULT_LIMIT: ByteSize = ByteSize::gb(10);
/// An entry that has not been used for this long is removed.
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 3600);
/// A draft of this age was left behind by a run that was killed.
const MAX_DRAFT_AGE: Duration = Duration::from_secs(3600);

/// The folders of the cache.
#[derive(Clone, Copy)]
pub enum Section {
    /// An entry for each checkout, with its build folders.
    Builds,
    /// An entry for each run, with its result, its reports and its logs.
    Runs,
    /// A file of machine code for each plugin.
    Plugins,
    /// The folders of the runs in progress that use a kept build.
    Copies,
    /// Entries that are being written or removed.
    Drafts,
}

/// The cache, as one checkout uses it.
pub struct Cache {
    pub folder: PathBuf,
    /// In bytes.
    pub limit: u64,
    /// Tells this checkout and cache from all others.
    pub key: String,
}

impl Section {
    pub fn path_in(self, cache: &Path) -> PathBuf {
        cache.join(match self {
            Self::Builds => "builds",
            Self::Runs => "runs",
            Self::Plugins => "plugins",
            Self::Copies => "copies",
            Self::Drafts => "drafts",
        })
    }
}

/// The cache must not be in the checkout, even by way of a link, because a pull request could plant
/// machine code there.
pub fn find_folder(checkout: &Path) -> Result<PathBuf, CacheUnavailable> {
    let folder = configured_folder()?;
    for ancestor in folder.ancestors() {
        if dunce::canonicalize(ancestor).is_ok_and(|real| real.starts_with(checkout)) {
            return Err(CacheUnavailable::InCheckout { folder: folder.display().to_string() });
        }
    }
    Ok(folder)
}

fn configured_folder() -> Result<PathBuf, CacheUnavailable> {
    let default = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("mutjury"));
    let folder = ci::variable(FOLDER_VARIABLE).map(PathBuf::from).or_else(default);
    let folder = folder.and_then(|folder| std::path::absolute(folder).ok());
    Ok(paths::normalise(&files::slashed(&folder.ok_or(CacheUnavailable::NoHome)?)).into())
}

/// The limit on the size of the builds and the runs together.
fn size_limit() -> Result<u64, Error> {
    let Some(given) = ci::variable(SIZE_VARIABLE) else { return Ok(DEFAULT_LIMIT.as_u64()) };
    given.parse().map(|size: ByteSize| size.as_u64()).map_err(|_| Error::CacheSize { given })
}

impl Cache {
    /// Opens the cache for a command that cannot do without it.
    pub fn open(checkout: &Path) -> Result<Self, Error> {
        match size_limit()? {
            0 => Err(Error::NoCache(CacheUnavailable::SwitchedOff)),
            limit => Self::at(&find_folder(checkout).map_err(Error::NoCache)?, checkout, limit),
        }
    }

    /// Opens the cache for a command that also works without it.
    pub fn open_if_available(checkout: &Path) -> Result<Option<Self>, Error> {
        match Self::open(checkout) {
            Err(Error::NoCache(why)) => {
                log::debug!("nothing is kept in the cache, because {why}");
                Ok(None)
            }
            opened => opened.map(Some),
        }
    }

    /// Opens the cache to show or clear it, even if it is switched off. A `root` that is not a
    /// repository may contain the cache, as the home folder does.
    pub fn open_to_manage(root: &Path, is_repository: bool) -> Result<Self, Error> {
        let folder = if is_repository { find_folder(root) } else { configured_folder() };
        Self::at(&folder.map_err(Error::NoCache)?, root, size_limit()?)
    }

    fn at(folder: &Path, checkout: &Path, limit: u64) -> Result<Self, Error> {
        let create_sections = || {
            for section in [Section::Builds, Section::Runs, Section::Copies, Section::Drafts] {
                // A log or a build can contain secrets.
                files::private_folders().recursive(true).create(section.path_in(folder))?;
            }
            dunce::canonicalize(folder)
        };
        let folder = create_sections().map_err(|error| {
            let (folder, cause) = (folder.display().to_string(), error.to_string());
            Error::NoCache(CacheUnavailable::Unwritable { folder, cause })
        })?;
        let both = [folder.as_os_str(), checkout.as_os_str()].map(|path| path.as_encoded_bytes());
        Ok(Self { key: short_hash(&both.join(&0)), folder, limit })
    }

    pub fn path(&self, section: Section) -> PathBuf {
        section.path_in(&self.folder)
    }

    /// The name of this checkout's entry of builds, and the start of the names of its other
    /// entries.
    pub fn entry_name(&self) -> String {
        format!("{}{}", entries::NAME_PREFIX, self.key)
    }

    /// An empty folder in which to put an entry together.
    pub fn draft(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(&self.entry_name()).tempdir_in(self.path(Section::Drafts))
    }

    /// Moves a complete folder of this size to `entry`, and makes room for it.
    pub fn store(&self, folder: &Path, size: u64, entry: &Path) -> io::Result<()> {
        entries::write_size(folder, size)?;
        self.remove(entry)?;
        fs::rename(folder, entry)?;
        self.trim(entry, size);
        Ok(())
    }

    /// If the entry cannot be removed, it stays whole. It is no error if the entry does not exist.
    pub fn remove(&self, entry: &Path) -> io::Result<()> {
        let draft = self.draft()?;
        match fs::rename(entry, draft.path().join("removed")) {
            Ok(()) => log::debug!("{} is removed from the cache", entry.display()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        files::remove_folder(draft.path());
        Ok(())
    }

    /// Removes all entries and all machine code.
    pub fn clear(&self) -> io::Result<()> {
        for section in [Section::Builds, Section::Runs, Section::Plugins, Section::Drafts] {
            for entry in self.entries(section) {
                self.remove(&entry.path)?;
            }
        }
        Ok(())
    }

    /// The entries of all checkouts, from the one that was used last.
    pub fn entries(&self, section: Section) -> Vec<Entry> {
        entries::list([self.path(section)])
    }

    /// Keeps the entry that was just stored, and as many of the latest others as fit.
    fn trim(&self, stored: &Path, stored_size: u64) {
        let is_older_than = |entry: &Entry, age| entry.used + age < SystemTime::now();
        let mut total = stored_size;
        for entry in entries::list([self.path(Section::Builds), self.path(Section::Runs)]) {
            if entry.path == stored {
                continue;
            }
            if is_older_than(&entry, MAX_AGE) || total + entry.size > self.limit {
                _ = self.remove(&entry.path);
            } else {
                total += entry.size;
            }
        }
        for draft in self.entries(Section::Drafts) {
            if is_older_than(&draft, MAX_DRAFT_AGE) {
                files::remove_folder(&draft.path);
            }
        }
    }
}

/// Sixteen hex digits that stand for any text in the name of a file.
pub fn short_hash(text: &[u8]) -> String {
    format!("{:016x}", xxh3_64(text))
}

/// A number of bytes as people write it, such as `1.2 GB`.
pub fn display_size(bytes: u64) -> String {
    ByteSize::b(bytes).display().si().to_string()
}
