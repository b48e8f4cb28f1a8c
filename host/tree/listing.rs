//! Finds files on the disk, without git.

use super::slashed;
use std::{io, path::Path};
use walkdir::WalkDir;

/// What lies below a folder, as paths from it.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

/// Lists all that can be read, with the first error if some cannot. Linked folders, git's own and installed packages
/// are passed over.
pub fn list(folder: &Path, skips: impl Fn(&str) -> bool) -> (Listing, Option<io::Error>) {
    let is_entered = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !entry.file_type().is_dir() || !(matches!(&*name, ".git" | "node_modules") || skips(&name))
    };
    let (mut listing, mut first_error) = (Listing::default(), None);
    let prefix = slashed(&folder.join("")).len();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_entered) {
        match entry {
            Ok(entry) => {
                let list = if entry.file_type().is_dir() { &mut listing.folders } else { &mut listing.files };
                list.push(slashed(entry.path()).split_off(prefix));
            }
            Err(error) => _ = first_error.get_or_insert(error.into()),
        }
    }
    listing.files.sort_unstable();
    listing.folders.sort_unstable();
    (listing, first_error)
}

/// What a glob matches from a folder, whose own name is no glob.
pub fn glob(folder: &Path, pattern: impl AsRef<Path>) -> Result<glob::Paths, glob::PatternError> {
    glob::glob(&Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern).to_string_lossy())
}
