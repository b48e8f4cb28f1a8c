//! Writes JSON that is safe to print in a terminal, a CI log or a markdown code block.

use crate::terminal::escape;
use serde::Serialize;
use std::fmt::Write;

/// Pretty JSON that ends in a line feed.
///
/// Control characters are written as `\u` escapes. So is the second of two `#`, which could start
/// a CI command, and the second of two backticks, which could end a code block. All of these occur
/// only within strings, so every value stays the same.
pub fn to_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("every key is a string");
    let mut escaped = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        let is_doubled = matches!(character, '#' | '`') && escaped.ends_with(character);
        if is_doubled || (character != '\n' && escape::is_control(character)) {
            _ = write!(escaped, "\\u{:04x}", character as u32);
        } else {
            escaped.push(character);
        }
    }
    escaped + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_keeps_the_value() {
        let text = "##[error] ``` \u{202e}\u{7f}";
        let json = to_json(&text);
        assert!(
            !json.contains("##") && !json.contains("``") && !json.contains('\u{202e}'),
            "{json}"
        );
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
