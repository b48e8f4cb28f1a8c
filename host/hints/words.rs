//! Splits source into names, literals and symbols, so that nothing in a string or a comment is taken for code.

/// Longer ones come before their own beginnings.
const SYMBOLS: &[&str] = &[
    ">>>=", "===", "!==", "<=>", "<<=", ">>=", ">>>", "**=", "//=", "&&=", "||=", "??=", "&^=",
    "...", "..=", "==", "!=", "<=", ">=", "&&", "||", "??", "?.", "++", "--", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", ":=", "<<", ">>", "**", "//", "&^", "=>", "->", "::", "..",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    Rust,
    /// JavaScript and its kin, where any value can be a condition.
    Script,
    /// Read as the family of C.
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

/// Each word of the source with its offset.
pub fn words(source: &str, language: Language) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut previous) = (source, "");
    std::iter::from_fn(move || {
        rest = without_leading_comments(rest, language);
        let first = rest.chars().next()?;
        let length = match first {
            '"' | '\'' | '`' => string_length(rest, language),
            '/' if language == Language::Script && expects_value(previous) => {
                quoted_length(rest, "/")
            }
            _ if is_letter(first) => Some(name_length(rest, language)),
            _ if !rest[1..].starts_with(|next| "<>=*/&|?^.+-:".contains(next)) => None,
            _ => {
                SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| symbol.len())
            }
        };
        let offset = source.len() - rest.len();
        (previous, rest) = rest.split_at(length.unwrap_or(1));
        Some((offset, previous))
    })
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| is_letter(first) && !first.is_ascii_digit()) && !is_string(word)
}

pub fn is_string(word: &str) -> bool {
    let is_pattern = word.starts_with('/') && word.ends_with('/') && word != "//";
    word.len() > 1 && (word.ends_with(['"', '\'', '`']) || is_pattern)
}

pub fn is_literal(word: &str) -> bool {
    let is_nothing = matches!(word, "None" | "null" | "nil" | "undefined");
    is_string(word)
        || word.starts_with(|first: char| first.is_ascii_digit())
        || truth(word).is_some()
        || is_nothing
}

pub fn truth(word: &str) -> Option<bool> {
    match word {
        "true" | "True" => Some(true),
        "false" | "False" => Some(false),
        _ => None,
    }
}

pub fn number(word: &str) -> Option<f64> {
    word.starts_with(|first: char| first.is_ascii_digit())
        .then(|| word.replace('_', "").parse().ok())?
}

fn is_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || matches!(letter, '_' | '$')
        || !(letter.is_ascii() || letter.is_whitespace())
}

fn expects_value(previous: &str) -> bool {
    matches!(previous, "" | "(" | "[" | "," | "=" | ":" | "?" | "!" | "&&" | "||" | "=>" | "return")
}

fn without_leading_comments(mut source: &str, language: Language) -> &str {
    loop {
        source = source.trim_start();
        let end = match source {
            _ if source.starts_with(language.line_comment()) => "\n",
            _ if source.starts_with("/*") => "*/",
            _ => return source,
        };
        source = source.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// Also of a number, of an operator of two words, and of a string with a prefix, such as `f"..."`.
fn name_length(source: &str, language: Language) -> usize {
    let end_from = |start: usize| {
        source[start..].find(|it| !is_letter(it)).map_or(source.len(), |end| start + end)
    };
    let starts_with_digit = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    match source.split_at(end_from(0)) {
        (name, rest)
            if starts_with_digit(name) && rest.strip_prefix('.').is_some_and(starts_with_digit) =>
        {
            end_from(name.len() + 1)
        }
        (name, rest) if name.len() <= 2 && rest.starts_with(['"', '\'']) => {
            name.len() + string_length(rest, language).unwrap_or(0)
        }
        _ if source.starts_with("is not ") || source.starts_with("not in ") => "is not".len(),
        (name, _) => name.len(),
    }
}

fn string_length(source: &str, language: Language) -> Option<usize> {
    let is_triple = source.starts_with("\"\"\"") || source.starts_with("'''");
    let length = quoted_length(source, &source[..if is_triple { 3 } else { 1 }])?;
    let is_character = || source.starts_with("'\\") || source[..length].chars().count() == 3;
    let is_lifetime = language == Language::Rust && source.starts_with('\'') && !is_character();
    (!is_lifetime).then_some(length)
}

fn quoted_length(source: &str, quote: &str) -> Option<usize> {
    let mut letters = source.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\n' if matches!(quote, "'" | "/") => break,
            _ if source[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    None
}
