//! Finds files on the disk, without git.

use std::{io, path::Path};
use walkdir::{DirEntry, WalkDir};

/// Everything below a folder, as sorted paths from that folder.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
    /// The first error, if some of the folder could not be read.
    pub error: Option<io::Error>,
}

/// Lists a folder at every depth. It does not enter linked folders, `.git`, `node_modules`, or
/// folders whose name `skip` accepts.
pub fn list(folder: &Path, skip: impl Fn(&str) -> bool) -> Listing {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.file_type().is_dir() && (matches!(&*name, ".git" | "node_modules") || skip(&name))
    };
    let mut listing = Listing::default();
    let prefix_length = slashed(&folder.join("")).len();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|e| !is_skipped(e)) {
        match entry {
            Ok(entry) => {
                let path = slashed(entry.path()).split_off(prefix_length);
                if entry.file_type().is_dir() {
                    listing.folders.push(path);
                } else {
                    listing.files.push(path);
                }
            }
            Err(error) if listing.error.is_none() => listing.error = Some(error.into()),
            Err(_) => {}
        }
    }
    listing.files.sort_unstable();
    listing.folders.sort_unstable();
    listing
}

/// The paths that a glob matches from a folder. Wildcards in the folder's own name are literal.
pub fn glob(folder: &Path, pattern: impl AsRef<Path>) -> Result<glob::Paths, glob::PatternError> {
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    glob::glob(&Path::new(&folder).join(pattern).to_string_lossy())
}

/// A path as a string with `/` between its names, on every platform.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
