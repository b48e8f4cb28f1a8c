//! Extracts the settings of Cargo and nextest that decide which tests run, and how.

use crate::workspace::{parse_toml, string_list};
use mutjury_sdk::path;
use std::collections::BTreeSet;
use toml::Value;

/// The files other than manifests that have such settings.
pub const FILES: &[&str] = &["**/.config/nextest.toml", "**/.cargo/{config,config.toml}"];

/// The keys of `Cargo.toml` that are such settings.
const KEYS: &[&str] = &[
    "package.autotests",
    "test",
    "lib.test",
    "lib.doctest",
    "lib.harness",
    "profile.test",
    // The `test` profile inherits these, and a test may rely on the panics that they cause.
    "profile.dev.debug-assertions",
    "profile.dev.overflow-checks",
];

/// The keys that name a program which Cargo or nextest starts for the tests. `*` is any key.
const PROGRAM_KEYS: &[&str] = &[
    "target.*.runner",
    "script.*.command",
    "scripts.*.*.command",
    "scripts.*.*.command.command-line",
];

/// Returns one line for each such setting of a manifest.
pub fn extract(file: &str, text: &str) -> String {
    if path::file_name(file) != "Cargo.toml" {
        return String::new();
    }
    let document = parse_toml(text);
    let mut lines = Vec::new();
    for key in KEYS {
        for (key, value) in values_at(&document, key) {
            lines.push(format!("{key} = {value}\n"));
        }
    }
    // Any other target matters only if it says whether or how it is tested.
    for kind in ["bin.*", "example.*", "bench.*"] {
        for (key, target) in values_at(&document, kind) {
            let has_harness_setting = kind == "bin.*" && target.get("harness").is_some();
            if target.get("test").is_some() || has_harness_setting {
                lines.push(format!("{key} = {target}\n"));
            }
        }
    }
    for feature in default_features(&document) {
        lines.push(format!("default feature {feature}\n"));
    }
    lines.concat()
}

/// Returns the words of the commands that the tests are run with, as paths from the settings'
/// folder. That folder is directly in the one that the commands start from.
pub fn programs(file: &str, text: &str) -> Vec<String> {
    if !matches!(path::file_name(file), "nextest.toml" | "config" | "config.toml") {
        return Vec::new();
    }
    let document = parse_toml(text);
    let mut paths = Vec::new();
    for (_, command) in PROGRAM_KEYS.iter().flat_map(|key| values_at(&document, key)) {
        let parts = command.as_array().map_or(std::slice::from_ref(command), Vec::as_slice);
        let words = parts.iter().filter_map(Value::as_str).flat_map(str::split_whitespace);
        let files = words.filter(|word| word.contains(['.', '/']) && !word.starts_with(['-', '/']));
        paths.extend(files.map(|file| path::join("..", file)));
    }
    paths
}

/// Returns the features that `default` turns on, directly or through others. An entry such as
/// `dep:serde` is left out, because it is no feature that `cfg` can test.
fn default_features(manifest: &Value) -> BTreeSet<String> {
    let mut enabled = BTreeSet::new();
    let Some(features) = manifest.get("features") else { return enabled };
    let mut unvisited = string_list(features, "default");
    while let Some(feature) = unvisited.pop() {
        if !feature.starts_with("dep:") && enabled.insert(feature.clone()) {
            unvisited.extend(string_list(features, &feature));
        }
    }
    enabled
}

/// Returns each value at a dotted key, with the key that `*` stood for filled in.
fn values_at<'a>(document: &'a Value, dotted_key: &str) -> Vec<(String, &'a Value)> {
    let mut found = vec![(Vec::new(), document)];
    for wanted in dotted_key.split('.') {
        let mut children = Vec::new();
        for (keys, value) in found {
            match value {
                Value::Table(table) => {
                    for (key, child) in table {
                        if wanted == "*" || wanted == key {
                            children.push(([keys.as_slice(), &[key.as_str()]].concat(), child));
                        }
                    }
                }
                Value::Array(items) if wanted == "*" => {
                    children.extend(items.iter().map(|item| (keys.clone(), item)));
                }
                _ => {}
            }
        }
        found = children;
    }
    found.into_iter().map(|(keys, value)| (keys.join("."), value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_decides_the_tests_is_extracted() {
        let manifest = "[package]\nversion = '1'\n[lib]\ndoctest = false\n[[bin]]\nname = 'a'\n\
                        [[bench]]\nharness = false\n\
                        [features]\ndefault = ['a']\na = ['b', 'dep:x']\nc = []";
        let expected = "lib.doctest = false\ndefault feature a\ndefault feature b\n";
        assert_eq!(extract("Cargo.toml", manifest), expected);
    }

    #[test]
    fn a_runner_may_be_a_script_of_the_project() {
        let config = "[alias]\nb = 'build'\n[target.'cfg(unix)']\nrunner = 'sh ci/run.sh -x'";
        assert_eq!(programs(".cargo/config.toml", config), ["../ci/run.sh"]);
    }
}
