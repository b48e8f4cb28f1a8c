//! Helpers for the paths of the interface, which use `/`. The empty path is the top folder.

/// Converts a path that an engine wrote, perhaps on Windows.
pub fn with_forward_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// Returns the last component of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Returns a path without its last component.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Returns the text after the last dot of a path, or an empty string.
pub fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Appends a relative path to a folder.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.into() } else { format!("{folder}/{path}") }
}

/// Resolves `.`, `..` and repeated slashes in a path that a report or a setting gives. A path that
/// leads out of its folder still starts with `..`.
pub fn normalise(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        if name == ".." && names.last().is_some_and(|last| *last != "..") {
            names.pop();
        } else if !matches!(name, "" | ".") {
            names.push(name);
        }
    }
    let slash = if path.starts_with('/') { "/" } else { "" };
    format!("{slash}{}", names.join("/"))
}

/// Returns each folder above a file, nearest first, with the file's path relative to that folder.
pub fn ancestors(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let below_top = path.rmatch_indices('/').map(|(slash, _)| (&path[..slash], &path[slash + 1..]));
    below_top.chain([("", path)])
}

/// Returns a folder and each folder above it, nearest first.
pub fn self_and_folders_above(folder: &str) -> impl Iterator<Item = &str> {
    let above = ancestors(folder).map(|(above, _)| above).filter(|_| !folder.is_empty());
    [folder].into_iter().chain(above)
}

/// Returns a path as it is from a folder above it.
pub fn relative<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Returns the first component of a path.
pub fn top_name(path: &str) -> &str {
    path.split_once('/').map_or(path, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ancestors_go_from_the_parent_to_the_top_folder() {
        let found: Vec<_> = ancestors("a/b/c.rs").collect();
        assert_eq!(found, [("a/b", "c.rs"), ("a", "b/c.rs"), ("", "a/b/c.rs")]);
    }

    #[test]
    fn the_top_folder_is_the_empty_path() {
        assert_eq!(parent("a.rs"), "");
        assert_eq!(join("", "a.rs"), "a.rs");
    }

    #[test]
    fn dots_are_resolved_unless_they_lead_out_of_the_folder() {
        let paths = ["./a//b/../c/", "a/../../b", "/a/./b", "."];
        assert_eq!(paths.map(normalise), ["a/c", "../b", "/a/b", ""]);
    }
}
