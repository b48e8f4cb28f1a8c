//! StrykerJS's configuration: which files its `mutate` list takes in.

use crate::patterns::Patterns;
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::source;
use serde_json::Value;

/// In the order in which Stryker tries them.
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

pub fn strings_of(list: &Value) -> Option<Vec<String>> {
    list.as_array()?.iter().map(|pattern| pattern.as_str().map(Into::into)).collect()
}

/// Only a list that the project wrote excludes a file. Stryker's default misses `app/`, which is an accident.
pub fn excludes(path: &str) -> bool {
    // A manifest ends the search, since a package does not use the configuration of the one above.
    let nearest = source::nearest(path, &[FILES, &["package.json"]].concat()).filter(|it| FILES.contains(&it.0));
    let Some((name, text, path)) = nearest else { return false };
    written_list(name, &text).is_some_and(|patterns| !patterns.is_empty() && !Patterns::new(&patterns).takes(path))
}

pub fn written_list(name: &str, text: &str) -> Option<Vec<String>> {
    match name.ends_with(".json") {
        true => strings_of(&serde_json::from_str::<Value>(text).ok()?["mutate"]),
        false => literal_mutate_list(text),
    }
}

/// The one `mutate` of a script, if it is a list of plain strings. Anything else would have to be run.
fn literal_mutate_list(script: &str) -> Option<Vec<String>> {
    let tokens = code::tokens(script, Dialect::Script);
    let mut mentions = (0..tokens.len()).filter(|&at| tokens[at].text.trim_matches(['"', '\'']) == "mutate");
    let (Some(at), None) = (mentions.next(), mentions.next()) else { return None };
    if tokens.get(at + 1)?.text != ":" || tokens.get(at + 2)?.text != "[" {
        return None;
    }
    let end = code::past_group(&tokens, at + 2);
    tokens.get(end).filter(|next| matches!(next.text, "," | "}"))?;
    let items = tokens[at + 3..end - 1].iter().filter(|token| token.text != ",");
    items.map(|item| item.is_plain_string().then(|| item.text[1..item.text.len() - 1].into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use mutjury_sdk::strings;

    #[test]
    fn a_script_is_trusted_only_with_a_literal_list() {
        let list = literal_mutate_list("export default { // mutate: []\n mutate: ['a.js', \"!b.js\",] }");
        assert_eq!(list, Some(strings(&["a.js", "!b.js"])));
        for script in ["{ mutate: [...base, 'a'] }", "{ mutate: ['a'].concat(b) }", "{ mutate: [`${a}`] }", "mutate: ["]
        {
            assert_eq!(literal_mutate_list(script), None, "{script}");
        }
    }
}
