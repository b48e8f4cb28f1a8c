//! Finds the settings of JavaScript's test runners, in their own files and in manifests.

use super::parse_json;
use crate::path;
use serde_json::{Map, Value};

/// Globs for the files that configure a test runner. Cucumber's features are listed too, because
/// no other rule takes them for tests.
pub(super) const FILES: &[&str] = &[
    "{vitest,jest}{,[.-]*}[.-]{config,setup,workspace,projects,preset,shared}.*",
    "{karma,ava,web-test-runner}{,[.-]*}.{conf,config}.*",
    "{vite,craco}.config.*",
    "{jest,jest-unit,jasmine,jasmine.*}.json",
    "{.mocharc,.taprc}*",
    "{mocha.opts,bunfig.toml,node.config.json,angular.json}",
    "cucumber.{cjs,mjs,json,yaml,yml}",
    "*.feature",
];
const PACKAGE_KEYS: &[&str] = &["jest", "mocha", "ava", "tap"];
/// Deno's top-level `exclude` applies to `deno test` too.
const DENO_KEYS: &[&str] = &["test", "exclude"];
/// The scripts or tasks that run the unit tests.
const TEST_SCRIPTS: &[&str] = &["test", "test:unit"];

/// Extracts the test runners' settings and the test scripts from `package.json` or `deno.json`, as
/// JSON. Returns an empty string for a manifest without any, and for any other file.
pub fn test_settings(path: &str, text: &str) -> String {
    let settings = members(path, text).unwrap_or_default();
    if settings.is_empty() { String::new() } else { format!("{:#}", Value::Object(settings)) }
}

/// Returns `None` for a file that is not such a manifest. The test scripts are under `scripts`.
pub(super) fn members(path: &str, text: &str) -> Option<Map<String, Value>> {
    let (keys, scripts_key) = match path::file_name(path) {
        "package.json" => (PACKAGE_KEYS, "scripts"),
        "deno.json" | "deno.jsonc" => (DENO_KEYS, "tasks"),
        _ => return None,
    };
    let manifest = parse_json(text).unwrap_or_default();
    let mut members = Map::new();
    for &key in keys {
        members.extend(manifest.get(key).map(|value| (key.into(), value.clone())));
    }
    let scripts = manifest[scripts_key].as_object().map(test_scripts).unwrap_or_default();
    if !scripts.is_empty() {
        members.insert("scripts".into(), scripts.into());
    }
    Some(members)
}

/// Returns the test scripts, the scripts that those name, and the ones that npm runs before each.
fn test_scripts(scripts: &Map<String, Value>) -> Map<String, Value> {
    let mut found = Map::new();
    let mut patterns: Vec<String> = TEST_SCRIPTS.iter().map(|name| name.to_string()).collect();
    while let Some(pattern) = patterns.pop() {
        for (name, command) in scripts {
            if is_named_by(&pattern, name) && found.insert(name.clone(), command.clone()).is_none()
            {
                patterns.push(format!("pre{name}"));
                // Deno's task can be an object, with a command and the names of other tasks.
                let command = command.to_string();
                let words = command.split(|character| " &|;,[]{}\"'\\".contains(character));
                patterns.extend(words.map(|word| word.trim_start_matches("npm:").into()));
            }
        }
    }
    found
}

/// Tools such as npm-run-all accept `test:*` for several scripts.
fn is_named_by(pattern: &str, name: &str) -> bool {
    let prefix = pattern.trim_end_matches('*');
    pattern == name || (prefix != pattern && prefix.ends_with(':') && name.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_test_script_includes_the_scripts_that_it_runs() {
        let scripts = json!({
            "test": "npm run unit&&run-s 'check:*'", "pretest": "a", "unit": "b", "check:x": "c",
            "build": "d", "test:e2e": "e",
        });
        let found = test_scripts(scripts.as_object().unwrap());
        assert_eq!(Vec::from_iter(found.keys()), ["check:x", "pretest", "test", "unit"]);
    }

    #[test]
    fn a_manifest_without_test_settings_has_none() {
        let manifest = r#"{"scripts": {"build": "tsc"}, "devDependencies": {"jest": "30"}}"#;
        assert_eq!(test_settings("a/package.json", manifest), "");
    }
}
