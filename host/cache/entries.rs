//! Lists the entries of the cache, with the size of each and the time of its last use.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};
use walkdir::WalkDir;

/// The file in which an entry has its size, so that no run has to measure other checkouts' builds.
const SIZE_FILE: &str = "size";
/// The name of each entry starts with this.
pub const NAME_PREFIX: &str = "mutjury-";

pub struct Entry {
    pub path: PathBuf,
    pub name: String,
    pub size: u64,
    pub used: SystemTime,
}

/// The entries in these folders, from the one that was used last.
pub fn list(folders: impl IntoIterator<Item = PathBuf>) -> Vec<Entry> {
    let found = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut entries: Vec<_> = found.filter_map(|found| read(found.path())).collect();
    entries.sort_by_key(|entry| Reverse(entry.used));
    entries
}

/// The user may have put the cache into a folder with other files. Those are never entries.
fn read(path: PathBuf) -> Option<Entry> {
    let name = path.file_name()?.to_str()?.to_owned();
    if !name.starts_with(NAME_PREFIX) && !is_compiled_plugin(&name) {
        return None;
    }
    let metadata = fs::metadata(path.join(SIZE_FILE)).or_else(|_| fs::metadata(&path)).ok()?;
    let size = recorded_size(&path).unwrap_or_else(|| size_of(&path));
    Some(Entry { path, name, size, used: metadata.modified().ok()? })
}

/// The name of a compiled plugin is a SHA-256 and a shorter hash.
fn is_compiled_plugin(name: &str) -> bool {
    let is_hash = |text: &str, length| {
        text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    name.split_once('-').is_some_and(|(first, second)| is_hash(first, 64) && is_hash(second, 16))
}

fn recorded_size(entry: &Path) -> Option<u64> {
    fs::read_to_string(entry.join(SIZE_FILE)).ok()?.parse().ok()
}

pub fn write_size(entry: &Path, size: u64) -> io::Result<()> {
    fs::write(entry.join(SIZE_FILE), size.to_string())
}

/// The bytes of a file, or of all files in a folder.
pub fn size_of(path: &Path) -> u64 {
    let files =
        WalkDir::new(path).into_iter().flatten().filter(|found| found.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}
