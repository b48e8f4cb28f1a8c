//! Makes text safe for a terminal or a CI log. Text from reports and file names is data, and must
//! never act as a terminal escape or as a command to the CI system.

use regex::{Captures, Regex};
use std::sync::LazyLock;

/// CI runners obey `::command` after any indentation, and `##[command` or `##vso[command` anywhere
/// in a line.
static CI_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)##(?<after_hashes>[a-z]*\[)|^(?<first_colon>\s*:):").expect("valid")
});

/// Escapes text and keeps its line breaks. The result ends in a line feed, unless it is empty.
pub fn lines(text: &str) -> String {
    let escaped: String = text.lines().map(|line| visible(line) + "\n").collect();
    without_ci_commands(&escaped)
}

/// Escapes text as exactly one line.
pub fn line(text: &str) -> String {
    without_ci_commands(&visible(text)) + "\n"
}

/// Replaces each control character with its escape, such as `\n` or `\u{1b}`.
pub fn visible(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Whether a character would move the cursor, break the line or change the direction of the text.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Breaks up CI commands with a space. This is applied to finished text, because a command may
/// form where two harmless values meet.
pub fn without_ci_commands(text: &str) -> String {
    let break_up = |command: &Captures| match command.name("after_hashes") {
        Some(rest) => format!("## {}", rest.as_str()),
        None => format!("{} :", &command["first_colon"]),
    };
    CI_COMMAND.replace_all(text, break_up).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(line("a\x1b[31m\nb\u{202e}"), "a\\u{1b}[31m\\nb\\u{202e}\n");
    }

    #[test]
    fn ci_commands_are_broken_up_and_rust_paths_are_not() {
        assert_eq!(lines("  ::error::x\na ##vso[b]"), "  : :error::x\na ## vso[b]\n");
        assert_eq!(lines("Cart::total"), "Cart::total\n");
    }
}
