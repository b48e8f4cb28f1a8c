//! Reads the `mutate` list in StrykerJS's configuration, which says what files to mutate.

use crate::patterns::MutatePatterns;
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::source;
use serde_json::Value;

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
    !list.is_empty() && !MutatePatterns::new(&list).includes(config.relative_path)
}

/// Returns the `mutate` list of a configuration file, if it can be read without running the file.
pub fn mutate_list(file_name: &str, text: &str) -> Option<Vec<String>> {
    if file_name.ends_with(".json") {
        let config: Value = serde_json::from_str(text).ok()?;
        string_list(&config["mutate"])
    } else {
        literal_mutate_list(text)
    }
}

/// Returns the list if a script mentions `mutate` once, and sets it to a list of plain strings.
fn literal_mutate_list(script: &str) -> Option<Vec<String>> {
    let tokens = code::tokens(script, Dialect::Script);
    let mentions: Vec<usize> = (0..tokens.len())
        .filter(|&index| tokens[index].text.trim_matches(['"', '\'']) == "mutate")
        .collect();
    let [key] = mentions[..] else { return None };
    let opening_bracket = key + 2;
    if tokens.get(key + 1)?.text != ":" || tokens.get(opening_bracket)?.text != "[" {
        return None;
    }
    let after_list = code::index_after_group(&tokens, opening_bracket);
    if !matches!(tokens.get(after_list)?.text, "," | "}") {
        return None;
    }

    let mut list = Vec::new();
    for token in &tokens[opening_bracket + 1..after_list - 1] {
        if token.is_plain_string() {
            list.push(token.text[1..token.text.len() - 1].into());
        } else if token.text != "," {
            return None;
        }
    }
    Some(list)
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;

    #[test]
    fn a_script_is_trusted_only_with_a_literal_list() {
        let list =
            literal_mutate_list("export default { // mutate: []\n mutate: ['a.js', \"!b.js\",] }");
        assert_eq!(list, Some(strings(&["a.js", "!b.js"])));
        for script in [
            "{ mutate: [...base, 'a'] }",
            "{ mutate: ['a'].concat(b) }",
            "{ mutate: [`${a}`] }",
            "mutate: [",
        ] {
            assert_eq!(literal_mutate_list(script), None, "{script}");
        }
    }
}
