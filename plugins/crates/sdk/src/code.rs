//! Splits source code of the C family into tokens, so that words in comments and strings are not
//! mistaken for code.

use crate::source::LineIndex;
use std::collections::BTreeSet;

/// Selects a language's rules for comments and strings.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Rust has lifetimes, raw strings and nested comments.
    Rust,
    /// JavaScript has strings in single quotes, double quotes and backticks. These rules are close
    /// enough for Go, C# and Scala too.
    Script,
    /// Java and Kotlin also have strings in triple quotes.
    Jvm,
    /// PHP has heredocs and `#` comments. Markup after `?>` counts as a comment.
    Php,
}

/// A word, a string with its quotes, `=>`, `->`, or any other single character.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The byte offset in the source.
    pub offset: usize,
    /// Whether this is the first token on its line.
    pub starts_line: bool,
}

impl Token<'_> {
    /// Whether the token is a keyword, a name or a number.
    pub fn is_word(&self) -> bool {
        self.text.chars().all(is_word_char)
    }

    /// Whether the token is a string literal of any kind.
    pub fn is_string(&self) -> bool {
        self.text.len() > 1
            && (self.text.ends_with(['"', '\'', '`', '#']) || self.text.starts_with("<<<"))
    }

    /// Whether the token is a string without `${…}` interpolation.
    pub fn is_plain_string(&self) -> bool {
        self.is_string() && !self.text.contains("${")
    }

    /// Returns 1 for an opening bracket, -1 for a closing bracket, and 0 for any other token.
    pub fn depth_change(&self) -> i32 {
        i32::from(matches!(self.text, "(" | "[" | "{"))
            - i32::from(matches!(self.text, ")" | "]" | "}"))
    }
}

/// Splits source code into tokens, and drops its white space and comments.
pub fn tokens(source: &str, dialect: Dialect) -> Vec<Token<'_>> {
    let (mut tokens, mut offset, mut starts_line) = (Vec::new(), 0, true);
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let skipped_length = if first.is_whitespace() {
            Some(first.len_utf8())
        } else {
            comment_length(rest, dialect)
        };
        let length = skipped_length
            .or_else(|| string_length(rest, dialect))
            .unwrap_or_else(|| word_or_symbol_length(first, rest));
        if skipped_length.is_none() {
            tokens.push(Token { text: &rest[..length], offset, starts_line });
        }
        starts_line = skipped_length.is_some() && (starts_line || rest[..length].contains('\n'));
        offset += length;
    }
    tokens
}

/// Returns the index after the bracket that closes `tokens[open]`, or the number of tokens if that
/// bracket is missing.
pub fn index_after_group(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.depth_change();
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |at| open + at + 1)
}

/// Returns the numbers of the lines that contain more than white space and comments.
pub fn lines_with_code(source: &LineIndex, tokens: &[Token]) -> BTreeSet<u32> {
    let line = |offset| source.position(offset).line;
    tokens
        .iter()
        .flat_map(|token| line(token.offset)..=line(token.offset + token.text.len()))
        .collect()
}

fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn word_or_symbol_length(first: char, text: &str) -> usize {
    if is_word_char(first) {
        text.find(|character| !is_word_char(character)).unwrap_or(text.len())
    } else if text.starts_with("=>") || text.starts_with("->") {
        2
    } else {
        first.len_utf8()
    }
}

fn comment_length(text: &str, dialect: Dialect) -> Option<usize> {
    if dialect == Dialect::Php && text.starts_with("?>") {
        return Some(text.find("<?").unwrap_or(text.len()));
    }
    if text.starts_with("//")
        || (dialect == Dialect::Php && text.starts_with('#') && !text.starts_with("#["))
    {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    text.strip_prefix("/*")?;
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*', ..] if dialect == Dialect::Rust => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

fn string_length(text: &str, dialect: Dialect) -> Option<usize> {
    if dialect == Dialect::Rust {
        if let Some(after_r) = text.strip_prefix(['b', 'c']).unwrap_or(text).strip_prefix('r') {
            let quoted = after_r.trim_start_matches('#');
            let close = format!("\"{}", &after_r[..after_r.len() - quoted.len()]);
            let body = quoted.strip_prefix('"')?;
            return Some(text.len() - body.len() + body.find(&close)? + close.len());
        }
        let is_lifetime = text.starts_with('\'')
            && !text[1..].starts_with('\\')
            && text.chars().nth(2) != Some('\'');
        if is_lifetime {
            return None;
        }
    }
    if let (Dialect::Jvm, Some(body)) = (dialect, text.strip_prefix("\"\"\"")) {
        return Some(body.find("\"\"\"")? + 6);
    }
    if let (Dialect::Php, Some(heredoc)) = (dialect, text.strip_prefix("<<<")) {
        let (label, body) = heredoc.split_once('\n')?;
        let label = label.trim_matches(|character| !is_word_char(character));
        let closes = |at: &usize| {
            body[..*at]
                .trim_end_matches([' ', '\t'])
                .chars()
                .next_back()
                .is_none_or(|before| before == '\n')
                && !body[at + label.len()..].starts_with(is_word_char)
        };
        return Some(
            text.len() - body.len()
                + body.match_indices(label).map(|(at, _)| at).find(closes)?
                + label.len(),
        );
    }
    let quote = text.bytes().next().filter(|byte| b"\"'`".contains(byte))?;
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (_, b'\\') => _ = bytes.next(),
            (_, b'\n') if matches!(dialect, Dialect::Script | Dialect::Jvm) && quote != b'`' => {
                return None;
            }
            (at, byte) if byte == quote => return Some(at + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str, dialect: Dialect) -> Vec<&str> {
        tokens(source, dialect).iter().map(|token| token.text).collect()
    }

    #[test]
    fn rust_has_lifetimes_raw_strings_and_nested_comments() {
        let source = r##"&'a /* a /* b */ c */ '"' r#"fn " x"# -> rest // fn"##;
        assert_eq!(
            texts(source, Dialect::Rust),
            ["&", "'", "a", "'\"'", r##"r#"fn " x"#"##, "->", "rest"]
        );
    }

    #[test]
    fn long_strings_of_java_and_php_are_single_tokens() {
        assert_eq!(texts("\"\"\"\n/* \"\n\"\"\" a", Dialect::Jvm), ["\"\"\"\n/* \"\n\"\"\"", "a"]);
        let source = "<<<'A'\n it's A\n AB\n A; # it's\n#[b] ?> it's <?";
        assert_eq!(
            texts(source, Dialect::Php),
            ["<<<'A'\n it's A\n AB\n A", ";", "#", "[", "b", "]", "<", "?"]
        );
    }

    #[test]
    fn scripts_have_three_kinds_of_quote() {
        assert_eq!(
            texts("'a // b' => `c\n\\`` /* /* */ é", Dialect::Script),
            ["'a // b'", "=>", "`c\n\\``", "é"]
        );
    }
}
