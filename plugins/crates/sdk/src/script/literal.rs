//! Reads the values of a configuration that are plain data, without running it.

use crate::code::{self, Dialect, Token};
use serde_json::Value;

/// Parses JSON that may have comments and trailing commas. Returns `None` if it is invalid.
pub fn parse_json(text: &str) -> Option<Value> {
    let mut json = String::new();
    for token in code::tokens(text.trim_start_matches('\u{feff}'), Dialect::Script) {
        if matches!(token.text, "]" | "}") && json.ends_with(',') {
            json.pop();
        }
        json.push_str(token.text);
    }
    serde_json::from_str(&json).ok()
}

/// Returns the list of plain strings that a script gives to a key of an object. Returns `None` if
/// the script mentions the key again, or could replace the list in some other way.
pub fn literal_list(script: &str, key: &str) -> Option<Vec<String>> {
    let tokens = code::tokens(script, Dialect::Script);
    let mentions: Vec<usize> =
        (0..tokens.len()).filter(|&index| unquoted(&tokens[index]) == key).collect();
    let [key] = mentions[..] else { return None };
    let opening_bracket = key + 2;
    if tokens.get(key + 1)?.text != ":" || tokens.get(opening_bracket)?.text != "[" {
        return None;
    }
    let after_list = code::index_after_group(&tokens, opening_bracket);
    if !matches!(tokens.get(after_list)?.text, "," | "}") || has_spread(&tokens[after_list..]) {
        return None;
    }

    let mut list = Vec::new();
    for token in &tokens[opening_bracket + 1..after_list - 1] {
        if token.is_plain_string() && !token.text.contains('\\') {
            list.push(unquoted(token).into());
        } else if token.text != "," {
            return None;
        }
    }
    Some(list)
}

/// Whether the remaining members of an object include a spread, such as `...base`.
fn has_spread(members: &[Token]) -> bool {
    let mut depth = 0;
    for pair in members.windows(2) {
        depth += pair[0].depth_change();
        if depth < 0 {
            break;
        }
        if depth == 0 && pair[0].text == "," && pair[1].text == "." {
            return true;
        }
    }
    false
}

/// The contents of a string, or the text of any other token.
pub(super) fn unquoted<'a>(token: &Token<'a>) -> &'a str {
    if token.is_string() { &token.text[1..token.text.len() - 1] } else { token.text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strings;
    use serde_json::json;

    #[test]
    fn json_may_have_comments_and_trailing_commas() {
        let text = "{ // a\n \"a\": [-1.5, \"//,\",], /* b */ }";
        assert_eq!(parse_json(text), Some(json!({"a": [-1.5, "//,"]})));
    }

    #[test]
    fn a_script_is_trusted_only_with_a_literal_list() {
        let script = "x = { ...a, // mutate: []\n mutate: ['a.js', \"!b.js\",], b: [1, ...c] }";
        assert_eq!(literal_list(script, "mutate"), Some(strings(&["a.js", "!b.js"])));
        for script in [
            "{ mutate: [...base, 'a'] }",
            "{ mutate: ['a'].concat(b) }",
            "{ mutate: ['a'], b: {}, ...base }",
            "{ mutate: [`${a}`] }",
            r"{ mutate: ['a\x2a'] }",
            "mutate: [",
        ] {
            assert_eq!(literal_list(script, "mutate"), None, "{script}");
        }
    }
}
