//! Paths with `/`, as the interface uses them. The empty path is the top folder.

/// A path that an engine wrote, perhaps on Windows.
pub fn slashed(path: &str) -> String {
    path.replace('\\', "/")
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.into() } else { format!("{folder}/{path}") }
}

/// Each folder above a file, nearest first, with the file's path from there.
pub fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..])).chain([("", path)])
}
