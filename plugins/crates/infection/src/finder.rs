//! Matches paths as Symfony's Finder does, with which Infection collects its source files.

use mutjury_sdk::{glob, path};
use regex_lite::Regex;

const REGEX_MODIFIERS: &str = "imsxuADUn";
const MIN_REGEX_LENGTH: usize = 3;

/// Whether a search of a directory may find a file. Both paths start at the same folder.
pub fn may_find(directory: &str, excludes: &[&str], file: &str) -> bool {
    let names: Vec<_> =
        directory.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    // A path that is absolute or leads upwards could contain any file.
    if directory.starts_with(['/', '\\', '~']) || directory.contains(':') || names.contains(&"..") {
        return true;
    }
    let directory = names.join("/");
    path::ancestors(file).any(|(folder, relative_path)| {
        (directory == folder || glob::matches(&directory, folder))
            && !relative_path.split('/').any(|name| name.starts_with('.'))
            && !excludes.iter().any(|entry| entry_matches(entry, relative_path))
    })
}

/// An entry of `excludes` is a regular expression or else any part of a path, and never a glob.
fn entry_matches(entry: &str, path: &str) -> bool {
    match split_regex(entry) {
        Some((pattern, modifiers)) => {
            compile(pattern, modifiers).is_some_and(|regex| regex.is_match(path))
        }
        None => path.contains(entry),
    }
}

/// Splits an entry such as `/a+/i` or `{a+}` into its pattern and its modifiers. Returns `None` if
/// it has no delimiters.
fn split_regex(entry: &str) -> Option<(&str, &str)> {
    let delimited = entry.trim_end_matches(|letter| REGEX_MODIFIERS.contains(letter));
    let mut pattern = delimited.chars();
    let has_delimiters = match (pattern.next()?, pattern.next_back()?) {
        ('{', '}') | ('(', ')') | ('[', ']') | ('<', '>') => true,
        (first, last) => first == last && first.is_ascii_punctuation() && !"*?\\".contains(first),
    };
    let is_regex = has_delimiters && delimited.len() >= MIN_REGEX_LENGTH;
    is_regex.then(|| (pattern.as_str(), &entry[delimited.len()..]))
}

/// Returns `None` for syntax that only PCRE has, such as a look-ahead.
fn compile(pattern: &str, modifiers: &str) -> Option<Regex> {
    let flags: String = modifiers.chars().filter(|letter| "imsxU".contains(*letter)).collect();
    let anchor = if modifiers.contains('A') { "^" } else { "" };
    Regex::new(&format!("{anchor}(?{flags}:{pattern})")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_is_a_path_or_a_glob_in_any_spelling() {
        for directory in [".", "./lib/", "lib//./a", "lib\\a", "{lib,app}/*", "x/../lib", "/app"] {
            assert!(may_find(directory, &[], "lib/a/B.php"), "{directory}");
        }
        assert!(may_find("lib/[a]", &[], "lib/[a]/B.php"));
        for directory in ["li", "a", ".lib", "lib/*/src"] {
            assert!(!may_find(directory, &[], "lib/a/B.php"), "{directory}");
        }
        assert!(!may_find("lib", &[], "lib/.cache/B.php"));
    }

    #[test]
    fn excludes_match_the_path_below_the_directory() {
        let is_found = |entry| may_find("src", &[entry], "src/Shop/CartInterface.php");
        for entry in ["Shop", "hop/C", "/Cart", r"/Interface\.php$/", "{^Shop/.*}", "#cart#i"] {
            assert!(!is_found(entry), "{entry}");
        }
        for entry in ["src/Shop", "/Shop", "shop", "*Interface.php", "/Cart/A", "/Cart(?!X)/"] {
            assert!(is_found(entry), "{entry}");
        }
    }
}
