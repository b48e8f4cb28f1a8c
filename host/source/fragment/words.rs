//! Splits source into words, which are names, literals and symbols. A string is one word and
//! comments are skipped, so that nothing in them is taken for code.

use crate::source::parsed::{boolean_in, is_null};

/// The symbols of more than one character. A symbol comes before any that is a prefix of it.
const SYMBOLS: &[&str] = &[
    ">>>=", "===", "!==", "<=>", "<<=", ">>=", ">>>", "**=", "//=", "&&=", "||=", "??=", "&^=",
    "...", "..=", "==", "!=", "<=", ">=", "&&", "||", "??", "?.", "++", "--", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", ":=", "<<", ">>", "**", "//", "&^", "=>", "->", "::", "..",
];
/// The characters that can be the second of one of [`SYMBOLS`].
const SECOND_CHARACTERS: &str = "<>=*/&|?^.+-:";

/// The groups of languages that are read differently.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    Rust,
    /// JavaScript, TypeScript and PHP, in which any value can be a condition.
    Script,
    /// Any other language is read as if it were like C.
    Other,
}

impl Language {
    pub fn of(path: Option<&str>) -> Self {
        match path.and_then(|path| path.rsplit('.').next()).unwrap_or_default() {
            "py" => Self::Python,
            "rs" => Self::Rust,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte"
            | "php" => Self::Script,
            _ => Self::Other,
        }
    }

    fn line_comment(self) -> &'static str {
        if self == Self::Python { "#" } else { "//" }
    }
}

/// Each word of the source, with its offset in bytes.
pub fn words(source: &str, language: Language) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = source;
    let mut previous = "";
    std::iter::from_fn(move || {
        rest = skip_spaces_and_comments(rest, language);
        let offset = source.len() - rest.len();
        let (word, after) = rest.split_at(word_length(rest, previous, language)?);
        previous = word;
        rest = after;
        Some((offset, word))
    })
}

/// Whether the word is an identifier or a keyword.
pub fn is_name(word: &str) -> bool {
    word.starts_with(is_name_character) && !starts_with_digit(word) && !is_string(word)
}

/// Whether the word is a string, a character or a regular expression.
fn is_string(word: &str) -> bool {
    let is_regex = word.starts_with('/') && word.ends_with('/') && word != "//";
    word.len() > 1 && (word.ends_with(['"', '\'', '`']) || is_regex)
}

pub fn is_literal(word: &str) -> bool {
    is_string(word) || starts_with_digit(word) || boolean_in(word).is_some() || is_null(word)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character, '_' | '$')
        || !(character.is_ascii() || character.is_whitespace())
}

fn skip_spaces_and_comments(mut source: &str, language: Language) -> &str {
    loop {
        source = source.trim_start();
        let comment_end = if source.starts_with(language.line_comment()) {
            "\n"
        } else if source.starts_with("/*") {
            "*/"
        } else {
            return source;
        };
        source = source.split_once(comment_end).map_or("", |(_, rest)| rest);
    }
}

/// The length in bytes of the word that starts `source`, or `None` if `source` is empty. A quote
/// that is never closed is a word of its own.
fn word_length(source: &str, previous: &str, language: Language) -> Option<usize> {
    let length = match source.chars().next()? {
        '"' | '\'' | '`' => string_length(source, language).unwrap_or(1),
        '/' if language == Language::Script && is_followed_by_value(previous) => {
            quoted_length(source, "/").unwrap_or(1)
        }
        first if is_name_character(first) => name_length(source, language),
        _ => symbol_length(source),
    };
    Some(length)
}

/// After such a word, a `/` starts a regular expression and does not divide.
fn is_followed_by_value(word: &str) -> bool {
    matches!(word, "" | "(" | "[" | "," | "=" | ":" | "?" | "!" | "&&" | "||" | "=>" | "return")
}

fn symbol_length(source: &str) -> usize {
    // Most symbols are one character, and this check spares them the search.
    if !source[1..].starts_with(|second| SECOND_CHARACTERS.contains(second)) {
        return 1;
    }
    SYMBOLS.iter().find(|symbol| source.starts_with(**symbol)).map_or(1, |symbol| symbol.len())
}

/// The length of a name, or of a word that starts like one: a number, a string with a prefix such
/// as `f"..."`, or an operator of two words.
fn name_length(source: &str, language: Language) -> usize {
    let name = leading_name(source);
    let rest = &source[name.len()..];
    if starts_with_digit(name)
        && let Some(decimals) = rest.strip_prefix('.')
        && starts_with_digit(decimals)
    {
        return name.len() + 1 + leading_name(decimals).len();
    }
    if name.len() <= 2 && rest.starts_with(['"', '\'']) {
        return name.len() + string_length(rest, language).unwrap_or(0);
    }
    if source.starts_with("is not ") || source.starts_with("not in ") {
        return "is not".len();
    }
    name.len()
}

fn leading_name(source: &str) -> &str {
    let end = source.find(|character| !is_name_character(character));
    &source[..end.unwrap_or(source.len())]
}

/// Returns `None` if the string is never closed, or if the quote starts a Rust lifetime.
fn string_length(source: &str, language: Language) -> Option<usize> {
    let is_triple = source.starts_with("\"\"\"") || source.starts_with("'''");
    let quote = if is_triple { &source[..3] } else { &source[..1] };
    let length = quoted_length(source, quote)?;
    if language == Language::Rust && source.starts_with('\'') {
        let is_character = source.starts_with("'\\") || source[..length].chars().count() == 3;
        if !is_character {
            return None;
        }
    }
    Some(length)
}

/// The length of the text from the opening `quote` to the closing one, both included.
fn quoted_length(source: &str, quote: &str) -> Option<usize> {
    let mut characters = source.char_indices().skip(quote.len());
    while let Some((offset, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character == '\n' && matches!(quote, "'" | "/") {
            return None;
        } else if source[offset..].starts_with(quote) {
            return Some(offset + quote.len());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(source: &str, language: Language) -> Vec<&str> {
        words(source, language).map(|(_, word)| word).collect()
    }

    #[test]
    fn a_string_is_one_word_and_comments_are_skipped() {
        let words = split(r#"a /* < */ >>= "b \" < c" // d"#, Language::Other);
        assert_eq!(words, ["a", ">>=", r#""b \" < c""#]);
    }

    #[test]
    fn python_has_prefixed_strings_floor_division_and_operators_of_two_words() {
        let words = split("f'{a}' is not 1.5 // 2  # b", Language::Python);
        assert_eq!(words, ["f'{a}'", "is not", "1.5", "//", "2"]);
    }

    #[test]
    fn a_rust_lifetime_does_not_start_a_string() {
        assert_eq!(split("&'a T, '<'", Language::Rust), ["&", "'", "a", "T", ",", "'<'"]);
    }

    #[test]
    fn a_slash_starts_a_regular_expression_only_where_a_value_is_expected() {
        let words = split("x = /a<b/ / c / d", Language::Script);
        assert_eq!(words, ["x", "=", "/a<b/", "/", "c", "/", "d"]);
    }
}
