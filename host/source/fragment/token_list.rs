//! A statement as a list of tokens, in which brackets can be found.

use super::tokens::{FragmentToken, Precedence, tokenize};
use super::words::{Language, is_name};

/// A range of indices into a [`TokenList`].
pub type Span = std::ops::Range<usize>;

/// The tokens of some code, which need not be complete or valid. Beyond either end of the list
/// there seem to be boundaries with empty text, so that callers need no bounds checks.
pub struct TokenList<'a> {
    pub tokens: Vec<FragmentToken<'a>>,
    pub language: Language,
}

impl<'a> TokenList<'a> {
    pub fn new(source: &'a str, language: Language) -> Self {
        Self { tokens: tokenize(source, language), language }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn all(&self) -> Span {
        0..self.len()
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn text_before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn last_text(&self) -> &'a str {
        self.text_before(self.len())
    }

    pub fn precedence(&self, index: usize) -> Precedence {
        self.tokens.get(index).map_or(Precedence::Boundary, |token| token.precedence)
    }

    /// The index of the bracket that matches this one.
    pub fn partner(&self, index: usize) -> Option<usize> {
        self.tokens.get(index)?.partner
    }

    /// Whether the token is a name and not a keyword.
    pub fn is_identifier(&self, index: usize) -> bool {
        is_name(self.text(index)) && self.precedence(index) == Precedence::Operand
    }

    pub fn contains_any(&self, mut span: Span, words: &[&str]) -> bool {
        span.any(|index| words.contains(&self.text(index)))
    }

    /// The tokens of a span that are outside its brackets. A pair of brackets counts as one token,
    /// at the index of the opening bracket.
    pub fn outermost(&self, span: &Span) -> impl Iterator<Item = usize> {
        let indices = std::iter::successors(Some(span.start), |&index| match self.partner(index) {
            Some(closer) if closer > index => Some(closer + 1),
            _ => Some(index + 1),
        });
        indices.take_while(|index| *index < span.end)
    }

    /// The nearest bracket that is still open at a token.
    pub fn enclosing_bracket(&self, index: usize) -> Option<usize> {
        (0..index).rfind(|&opener| {
            matches!(self.text(opener), "(" | "[" | "{")
                && self.partner(opener).is_none_or(|closer| closer >= index)
        })
    }
}
