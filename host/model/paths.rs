//! Paths as mutjury stores them: strings with `/` between names, relative to the repository root.
//! The root itself is the empty string.

use std::ops::Range;

pub fn file_name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(parent, _)| parent)
}

pub fn extension(path: &str) -> &str {
    split_at_last(file_name(path), b'.').map_or("", |(_, extension)| extension)
}

/// Does what `rsplit_once` does, several times as fast on short strings.
fn split_at_last(path: &str, separator: u8) -> Option<(&str, &str)> {
    let index = path.bytes().rposition(|byte| byte == separator)?;
    Some((&path[..index], &path[index + 1..]))
}

/// Whether the file is documentation, judging by its name.
pub fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "mdx" | "rst" | "adoc")
        || file_name(path).starts_with("README")
}

/// Whether the path is absolute on the machine that wrote it, which may have run Windows.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..])
}

/// Whether the file's name, or the name of a folder above it, starts with a dot.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.'))
}

/// Whether the path leads out of the folder that it starts from.
pub fn escapes_root(path: &str) -> bool {
    is_absolute(path) || contains("..", &normalise(path))
}

/// Resolves `.` and `..` by name, without looking at the disk.
pub fn normalise(path: &str) -> String {
    join("", path)
}

/// Joins and normalises. An absolute `path` replaces `folder`.
pub fn join(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        if name == ".." && names.last().is_some_and(|last| *last != "..") {
            names.pop();
        } else if !matches!(name, "" | ".") {
            names.push(name);
        }
    }
    let slash = if folder.starts_with('/') || path.starts_with('/') { "/" } else { "" };
    format!("{slash}{}", names.join("/"))
}

/// `path` relative to `folder`. `None` unless `path` is that folder or is in it.
pub fn relative<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        return if is_absolute(path) { None } else { Some(path) };
    }
    match path.strip_prefix(folder)? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

/// Whether `path` is `folder` or is in it.
pub fn contains(folder: &str, path: &str) -> bool {
    relative(folder, path).is_some()
}

/// The indices of the items whose paths are in a folder. The items must be sorted by their paths.
pub fn range_below<T>(folder: &str, sorted: &[T], path_of: impl Fn(&T) -> &str) -> Range<usize> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let start = sorted.partition_point(|item| path_of(item) < prefix.as_str());
    start..start + sorted[start..].partition_point(|item| path_of(item).starts_with(&prefix))
}

/// The folder that comes before `suffix` in `path`. `None` unless `path` ends in those whole names.
pub fn folder_before<'a>(path: &'a str, suffix: &str) -> Option<&'a str> {
    match path.strip_suffix(suffix)? {
        "" => Some(""),
        folder => folder.strip_suffix('/'),
    }
}

/// Each folder above a file, from the nearest to the root, with the file's path from that folder.
pub fn ancestors(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let slashes = path.bytes().enumerate().rev().filter(|(_, byte)| *byte == b'/');
    slashes.map(|(index, _)| (&path[..index], &path[index + 1..])).chain([("", path)])
}

/// Each folder above a file, from the nearest to the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    ancestors(path).map(|(folder, _)| folder)
}

/// The path itself, and then each folder above it.
pub fn self_and_folders_above(path: &str) -> impl Iterator<Item = &str> {
    let unless_root = Some(path).filter(|path| !path.is_empty());
    unless_root.into_iter().chain(folders_above(path))
}

/// The part of a glob before the first name that has a wildcard, such as `src` for `src/*/a.ts`.
pub fn before_wildcard(glob: &str) -> String {
    let names = glob.split('/').take_while(|name| !name.contains(['*', '?', '[', '{']));
    normalise(&Vec::from_iter(names).join("/"))
}

/// The deepest folder that contains all these files.
pub fn common_parent<'a>(files: impl IntoIterator<Item = &'a String>) -> &'a str {
    files.into_iter().map(|file| parent(file)).reduce(common_folder).unwrap_or_default()
}

/// The deepest folder that contains both `folder` and `other`.
pub fn common_folder<'a>(folder: &'a str, other: &str) -> &'a str {
    if contains(folder, other) {
        return folder;
    }
    folders_above(folder).find(|ancestor| contains(ancestor, other)).unwrap_or_default()
}

/// A folder as it is shown to people, with `.` for the root.
pub fn display(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_resolves_dots_and_keeps_absolute_paths() {
        assert_eq!(join("a/b", "../c/./d"), "a/c/d");
        assert_eq!(join("a", "../../b"), "../b");
        assert_eq!(join("a", "/x/y"), "/x/y");
        assert_eq!(join("a", "C:/x"), "C:/x");
    }

    #[test]
    fn a_folder_contains_only_whole_names() {
        assert_eq!(relative("web", "web/a.ts"), Some("a.ts"));
        assert_eq!(relative("web", "web"), Some(""));
        assert_eq!(relative("web", "website/a.ts"), None);
        assert_eq!(relative("", "/etc/passwd"), None);
    }

    #[test]
    fn a_suffix_matches_only_whole_names() {
        assert_eq!(folder_before("web/src/a.ts", "src/a.ts"), Some("web"));
        assert_eq!(folder_before("src/a.ts", "src/a.ts"), Some(""));
        assert_eq!(folder_before("mysrc/a.ts", "src/a.ts"), None);
    }

    #[test]
    fn absolute_paths_and_paths_that_climb_too_far_escape_the_root() {
        assert!(escapes_root("a/../../b") && escapes_root("/a") && escapes_root("C:/a"));
        assert!(!escapes_root("a/../b") && !escapes_root("..a/b"));
    }

    #[test]
    fn ancestors_run_from_the_nearest_folder_to_the_root() {
        assert_eq!(Vec::from_iter(ancestors("a/b/c")), [("a/b", "c"), ("a", "b/c"), ("", "a/b/c")]);
        assert_eq!(common_parent(&["a/b/c".to_owned(), "a/bb/d".to_owned()]), "a");
    }

    #[test]
    fn a_folder_and_those_above_it_end_with_the_root_once() {
        assert_eq!(Vec::from_iter(self_and_folders_above("a/b")), ["a/b", "a", ""]);
        assert_eq!(Vec::from_iter(self_and_folders_above("")), [""]);
    }
}
