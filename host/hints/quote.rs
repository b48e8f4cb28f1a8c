//! Quotes code in a hint: on one line, and short.

use crate::source::parsed::{Code, Function, Kind, on_one_line};
use crate::source::shortened_to;

/// The most characters of code that a hint quotes in one piece.
const MAX_QUOTE_LENGTH: usize = 60;
const MAX_KEPT_ARGUMENTS_BYTES: usize = 16;
/// Longer code is cut before its comments are removed, so that the time does not grow with it.
const MAX_READ_BYTES: usize = 1000;

pub fn quote_text(text: &str) -> String {
    shortened_to(&on_one_line(&text[..text.floor_char_boundary(MAX_READ_BYTES)]), MAX_QUOTE_LENGTH)
}

/// Code that is too long first loses the arguments of its calls, and then its end.
pub fn quote(code: Code) -> String {
    if code.text().len() > MAX_READ_BYTES {
        return quote_text(code.text());
    }
    let mut text = code.on_one_line();
    for arguments in code.subtree().filter(|inner| inner.is(Kind::Arguments) && *inner != code) {
        let long = arguments.on_one_line();
        if text.chars().count() > MAX_QUOTE_LENGTH && long.len() > MAX_KEPT_ARGUMENTS_BYTES {
            text = text.replacen(&long, "(…)", 1);
        }
    }
    quote_text(&text)
}

/// Quotes two versions of some code from just before their difference, if that would be cut off.
pub fn quote_change(old: &str, new: &str) -> (String, String) {
    let shared = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    if shared < MAX_QUOTE_LENGTH * 3 / 4 {
        return (quote_text(old), quote_text(new));
    }
    let start = old.floor_char_boundary(shared - MAX_QUOTE_LENGTH / 4);
    (format!("…{}", quote_text(&old[start..])), format!("…{}", quote_text(&new[start..])))
}

/// Quotes a condition, in parentheses if its operators could be read as words of the hint.
pub fn quote_condition(code: Code) -> String {
    let has_word =
        matches!(code.kind(), Kind::Binary | Kind::Ternary) || code.text().starts_with("not ");
    if has_word { format!("({})", quote(code)) } else { quote(code) }
}

/// A function's full name, without the parameters of Rust's types.
pub fn name_of(function: Function) -> String {
    let mut name = String::new();
    let mut depth = 0;
    for character in function.full_name().chars() {
        if character == '<' && (depth > 0 || name.ends_with(char::is_alphanumeric)) {
            depth += 1;
        } else if depth == 0 {
            name.push(character);
        } else if character == '>' {
            depth -= 1;
        }
    }
    quote_text(&name)
}
