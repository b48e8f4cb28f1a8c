//! Says what each part of a file is, so that a page can colour it.

use super::parsed::{Call, Code, Kind, ParsedSource, boolean_in, is_null};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Highlight {
    Plain,
    Keyword,
    Text,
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
    let is_word = || code.text().starts_with(|letter: char| letter.is_ascii_alphabetic());
    let highlight = match code.kind() {
        Kind::Comment => Highlight::Comment,
        Kind::Text | Kind::Regex => Highlight::Text,
        Kind::Interpolation => Highlight::Plain,
        Kind::Number => Highlight::Constant,
        Kind::Call => {
            let name = Call::of(code)?.name;
            return name.is(Kind::Name).then_some((name, Highlight::Function));
        }
        Kind::Function => {
            let name = code.field(&["name"])?;
            return Some((name, Highlight::Function));
        }
        _ if code.parts().next().is_some() || !is_word() || code.parent()?.is(Kind::Text) => {
            return None;
        }
        _ if boolean_in(code.text()).is_some() || is_null(code.text()) => Highlight::Constant,
        _ if code.is_type_name() => Highlight::Type,
        Kind::Token => Highlight::Keyword,
        _ => return None,
    };
    Some((code, highlight))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the first letter of each byte's highlight, with a space for a plain one.
    fn letters(path: &str, text: &str) -> String {
        let letter = |highlight| match highlight {
            Highlight::Plain => ' ',
            Highlight::Keyword => 'k',
            Highlight::Text => 's',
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
    }

    #[test]
    fn a_file_without_a_grammar_or_with_an_error_is_plain() {
        assert_eq!(
            (letters("a.rb", "if a"), letters("a.py", "if (")),
            ("    ".into(), "    ".into())
        );
    }
}
