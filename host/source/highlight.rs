//! Says what each part of a file is, so that a page can colour it.

use super::parsed::{Call, Code, Kind, ParsedSource, is_one_of};

/// The grammars' names for the nodes of booleans and missing values.
const CONSTANTS: &str = "true false boolean boolean_literal null null_literal none nil undefined";
/// The grammars' names for the keywords that are nodes and not tokens.
const KEYWORDS: &str = "self this super crate mutable_specifier";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Highlight {
    Plain,
    Keyword,
    String,
    /// A number, a boolean or a missing value.
    Constant,
    Comment,
    /// The name of a function where it is declared or called.
    Function,
    Type,
}

/// Returns a highlight for each byte of the text. A file that cannot be parsed is all plain.
pub fn highlights(path: &str, text: &str) -> Vec<Highlight> {
    let mut highlights = vec![Highlight::Plain; text.len()];
    let Some(parsed) = ParsedSource::new(path, text) else { return highlights };
    // Outer code comes first, so the code that is inserted into a string gets its own highlights.
    for code in parsed.code_starting_in(&(0..text.len())) {
        if let Some((code, highlight)) = highlight_of(code) {
            let bytes = code.bytes();
            let is_in_comment = highlights.get(bytes.start) == Some(&Highlight::Comment);
            if !is_in_comment
                && let Some(part) = highlights.get_mut(bytes.start..bytes.end.min(text.len()))
            {
                part.fill(highlight);
            }
        }
    }
    highlights
}

/// Returns the code or one of its parts, with the highlight for that.
fn highlight_of(code: Code) -> Option<(Code, Highlight)> {
    let highlight = match code.kind() {
        Kind::Comment => Highlight::Comment,
        Kind::Text | Kind::Regex => Highlight::String,
        Kind::Interpolation => Highlight::Plain,
        Kind::Number => Highlight::Constant,
        Kind::Call => {
            let name = Call::of(code)?.name;
            let is_name = name.is(Kind::Name) || name.grammar_kind() == "name";
            return is_name.then_some((name, Highlight::Function));
        }
        Kind::Function => return Some((code.field(&["name"])?, Highlight::Function)),
        _ => highlight_of_word(code)?,
    };
    Some((code, highlight))
}

fn highlight_of_word(code: Code) -> Option<Highlight> {
    let is_word = code.text().starts_with(|letter: char| letter.is_ascii_alphabetic());
    let parent = code.parent()?;
    if !is_word || code.parts().next().is_some() || parent.is(Kind::Text) {
        return None;
    }
    // A word may be a token inside a node of its own, which then says what the word is.
    let is_all_of_parent = parent.bytes() == code.bytes();
    let kinds = [code.grammar_kind(), if is_all_of_parent { parent.grammar_kind() } else { "" }];
    if kinds.iter().any(|kind| is_one_of(kind, CONSTANTS)) {
        Some(Highlight::Constant)
    } else if kinds.iter().any(|kind| kind.ends_with("_type") || *kind == "type_identifier") {
        Some(Highlight::Type)
    } else {
        (code.is(Kind::Token) || is_one_of(kinds[0], KEYWORDS)).then_some(Highlight::Keyword)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the first letter of each byte's highlight, with a space for a plain one.
    fn letters(path: &str, text: &str) -> String {
        let letter = |highlight| match highlight {
            Highlight::Plain => ' ',
            Highlight::Keyword => 'k',
            Highlight::String => 's',
            Highlight::Constant => 'n',
            Highlight::Comment => 'c',
            Highlight::Function => 'f',
            Highlight::Type => 't',
        };
        highlights(path, text).into_iter().map(letter).collect()
    }

    #[test]
    #[rustfmt::skip]
    fn code_in_a_string_has_its_own_highlights_and_words_in_a_comment_have_none() {
        assert_eq!(letters("a.ts", "let a: B = `if ${g(1, null)}`; // if"),
                                   "kkk    t   ssss  f n  nnnn  s  ccccc");
        assert_eq!(letters("a.rs", "fn f() -> u8 { true } /// if"),
                                   "kk f      tt   nnnn   cccccc");
        assert_eq!(letters("a.rs", "fn f(&mut self) { let null; }"),
                                   "kk f  kkk kkkk    kkk        ");
    }

    #[test]
    fn a_file_without_a_grammar_or_with_an_error_is_plain() {
        assert_eq!(
            (letters("a.rb", "if a"), letters("a.py", "if (")),
            ("    ".into(), "    ".into())
        );
    }
}
