//! Extracts the parts of `composer.json` that concern Infection and the tests.

use mutjury_sdk::manifest;
use serde_json::Value;

const TEST_RUNNERS: &[&str] = &["phpunit", "paratest", "pest", "codecept", "phpspec", "testo"];

/// Returns Infection's version and the scripts that run it.
pub fn settings(text: &str) -> String {
    let mut lines = vec![manifest::json_members_mentioning(text, "infection")];
    let manifest: Value = serde_json::from_str(text).unwrap_or_default();
    // The members above do not include a script that is a list of commands.
    for (name, commands) in scripts(&manifest) {
        if commands.is_array() && has_word(&commands.to_string(), &["infection"]) {
            lines.push(format!("{name}: {commands}"));
        }
    }
    lines.join("\n")
}

/// Returns `autoload-dev`, which says where the tests are, and the scripts that run the tests.
pub fn test_settings(text: &str) -> String {
    let manifest: Value = serde_json::from_str(text).unwrap_or_default();
    let mut lines = Vec::from_iter(manifest.get("autoload-dev").map(Value::to_string));
    for (name, commands) in scripts(&manifest) {
        if has_word(name, &["test", "tests"]) || has_word(&commands.to_string(), TEST_RUNNERS) {
            lines.push(format!("{name}: {commands}"));
        }
    }
    lines.join("\n")
}

fn scripts(manifest: &Value) -> impl Iterator<Item = (&String, &Value)> {
    manifest["scripts"].as_object().into_iter().flatten()
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.split(|character: char| !character.is_alphanumeric()).any(|word| words.contains(&word))
}
