//! Reads StrykerJS's configuration, as far as that is possible without running it.

use crate::detect;
use crate::patterns::MutatePatterns;
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::{glob, path, script, source};
use serde_json::Value;
use std::collections::BTreeSet;

/// The names that a configuration file usually has, even if a command must name it.
pub const GLOB: &str = "{,.}stryker*.{conf,config}.*";

/// The names of the configuration file, in the order in which Stryker tries them.
pub const FILES: &[&str] = &[
    "stryker.conf.json",
    "stryker.conf.js",
    "stryker.conf.mjs",
    "stryker.conf.cjs",
    "stryker.config.json",
    "stryker.config.js",
    "stryker.config.mjs",
    "stryker.config.cjs",
    ".stryker.conf.json",
    ".stryker.conf.js",
    ".stryker.conf.mjs",
    ".stryker.conf.cjs",
    ".stryker.config.json",
    ".stryker.config.js",
    ".stryker.config.mjs",
    ".stryker.config.cjs",
];

/// Converts a JSON array of strings. Returns `None` for any other value.
pub fn string_list(list: &Value) -> Option<Vec<String>> {
    list.as_array()?.iter().map(|item| item.as_str().map(Into::into)).collect()
}

/// Whether the nearest configuration above a file excludes it.
///
/// Only a list that the project wrote can exclude a file. Stryker's default list misses folders
/// such as `app/`, which is no decision of the project's.
pub fn excludes(path: &str) -> bool {
    // `package.json` ends the search, because a package does not use the configuration of the
    // package above it.
    let names = [FILES, &["package.json"]].concat();
    let Some(config) = source::nearest_config(path, &names) else { return false };
    if config.name == "package.json" {
        return false;
    }
    let Some(list) = mutate_list(config.name, &config.text) else { return false };
    !list.is_empty() && MutatePatterns::new(&list).excludes(config.relative_path)
}

/// Returns the `mutate` list of a configuration file, if it can be read without running the file.
pub fn mutate_list(file_name: &str, text: &str) -> Option<Vec<String>> {
    if file_name.ends_with(".json") {
        let config: Value = serde_json::from_str(text).ok()?;
        string_list(&config["mutate"])
    } else {
        script::literal_list(text, "mutate")
    }
}

/// The configuration file that Stryker finds in a folder, with its text.
pub fn read(folder: &str) -> Option<(String, String)> {
    let mut files = FILES.iter().map(|name| path::join(folder, name));
    files.find_map(|file| Some((file.clone(), source::read(&file)?)))
}

/// The `testRunner` of a configuration file, if that is a plugin of Stryker's own.
pub fn test_runner(text: &str) -> Option<&'static str> {
    let value = text.split_once("testRunner\"").or(text.split_once("testRunner:"))?.1;
    let name = value.trim_start_matches([':', ' ', '"', '\'']).split(['"', '\'']).next()?;
    ["vitest", "jest", "mocha", "jasmine", "karma", "tap", "cucumber"]
        .into_iter()
        .find(|it| *it == name)
}

/// Whether a configuration file, or a file that it imports, has a `buildCommand`.
pub fn has_build_command(config_path: String) -> bool {
    let mut seen = BTreeSet::new();
    let mut unread = vec![config_path];
    while let Some(file) = unread.pop() {
        // The host stops a plugin that asks for any other kind of file.
        let may_read = detect::is_script(&file) || glob::matches(GLOB, path::file_name(&file));
        if !may_read || !seen.insert(file.clone()) {
            continue;
        }
        let Some(text) = source::read(&file) else { continue };
        let tokens = code::tokens(&text, Dialect::Script);
        if tokens.iter().any(|token| token.text.trim_matches(['"', '\'']) == "buildCommand") {
            return true;
        }
        for import in script::imports(&file, &text) {
            unread.extend(resolve(path::parent(&file), &import));
        }
    }
    false
}

/// Joins a path to a folder, and removes its `.` and `..`. Returns `None` if the path is absolute
/// or leads above the top folder.
pub fn resolve(folder: &str, relative_path: &str) -> Option<String> {
    let relative_path = path::with_forward_slashes(relative_path);
    if relative_path.starts_with('/') || relative_path.get(1..3) == Some(":/") {
        return None;
    }
    let resolved = path::normalise(&path::join(folder, &relative_path));
    (resolved.split('/').next() != Some("..")).then_some(resolved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_resolved_only_below_the_top_folder() {
        assert_eq!(resolve("a/b", "./../c//d/").as_deref(), Some("a/c/d"));
        for path in ["../../c", "/c", "C:/c"] {
            assert_eq!(resolve("a", path), None, "{path}");
        }
    }
}
