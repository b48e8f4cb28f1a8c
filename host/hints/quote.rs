//! Quotes code in a hint: on one line, and short.

use crate::source::fragment::{Precedence, Span, TokenList, shortened_to};

/// The most characters of code that a hint quotes in one piece.
const MAX_QUOTE_LENGTH: usize = 48;

pub fn shortened(text: &str) -> String {
    shortened_to(text, MAX_QUOTE_LENGTH)
}

pub fn quote(code: &TokenList, span: &Span) -> String {
    shortened(&code.on_one_line(span))
}

/// Quotes a condition, in parentheses if its operators could be read as words of the hint.
pub fn quote_condition(code: &TokenList, span: &Span) -> String {
    let text = quote(code, span);
    if code.loosest(span) <= Precedence::Comparison { format!("({text})") } else { text }
}
