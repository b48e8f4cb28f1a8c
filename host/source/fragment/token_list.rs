//! A statement as a list of tokens, in which operands, calls and brackets can be found.

use super::tokens::{FragmentToken, Precedence, tokenize};
use super::words::{Language, is_literal, is_name};

/// A range of indices into a [`TokenList`].
pub type Span = std::ops::Range<usize>;

/// The tokens of some code, which need not be complete or valid. Beyond either end of the list
/// there seem to be boundaries with empty text, so that callers need no bounds checks.
pub struct TokenList<'a> {
    pub tokens: Vec<FragmentToken<'a>>,
    pub language: Language,
}

pub struct FunctionCall {
    /// The index of the last name before the parentheses.
    pub name: usize,
    pub arguments: Vec<Span>,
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

    pub fn precedence_before(&self, index: usize) -> Precedence {
        self.precedence(index.wrapping_sub(1))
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

    /// Walks left from `index` over the tokens that bind tighter than `limit`, and returns where
    /// they start. It steps over a pair of brackets, and stops at a bracket that encloses `index`.
    pub fn extend_left(&self, mut index: usize, limit: Precedence) -> usize {
        while self.precedence_before(index) > limit {
            match self.partner(index - 1) {
                Some(closer) if closer >= index => break,
                Some(opener) => index = opener,
                None => index -= 1,
            }
        }
        index
    }

    /// Like [`Self::extend_left`], but walks right and returns the index after the last token.
    pub fn extend_right(&self, mut index: usize, limit: Precedence) -> usize {
        while self.precedence(index) > limit {
            match self.partner(index) {
                Some(opener) if opener < index => break,
                Some(closer) => index = closer + 1,
                None => index += 1,
            }
        }
        index
    }

    /// Extends a span on both sides over the tokens that bind tighter than `limit`.
    pub fn widen(&self, span: &Span, limit: Precedence) -> Span {
        self.extend_left(span.start, limit)..self.extend_right(span.end, limit)
    }

    /// The left and the right operand of a binary operator.
    pub fn operands(&self, operator: usize) -> Option<(Span, Span)> {
        let precedence = self.precedence(operator);
        if !precedence.is_operator() {
            return None;
        }
        // Arithmetic groups to the left: in `a * b / c` it is `a * b` that is divided.
        let left_limit = match precedence {
            Precedence::Product => Precedence::Sum,
            Precedence::Sum => Precedence::Bitwise,
            _ => precedence,
        };
        let left = self.extend_left(operator, left_limit)..operator;
        let right = operator + 1..self.extend_right(operator + 1, precedence);
        if left.is_empty() || right.is_empty() { None } else { Some((left, right)) }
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

    /// The loosest precedence among the outermost tokens.
    pub fn loosest(&self, span: &Span) -> Precedence {
        let precedences = self.outermost(span).map(|index| self.precedence(index));
        precedences.min().unwrap_or(Precedence::Operand)
    }

    /// Splits a span at its outermost separators, and leaves out empty parts.
    pub fn split(&self, span: &Span, is_separator: impl Fn(usize) -> bool) -> Vec<Span> {
        let separators = self.outermost(span).filter(|index| is_separator(*index));
        let mut parts = Vec::new();
        let mut start = span.start;
        for end in separators.chain([span.end]) {
            if start < end {
                parts.push(start..end);
            }
            start = end + 1;
        }
        parts
    }

    /// Whether every bracket in the span has its partner in the span.
    pub fn is_balanced(&self, span: &Span) -> bool {
        span.clone()
            .filter(|index| matches!(self.text(*index), "(" | ")" | "[" | "]" | "{" | "}"))
            .all(|bracket| self.partner(bracket).is_some_and(|partner| span.contains(&partner)))
    }

    /// Whether the span is one expression other than an assignment.
    pub fn is_expression(&self, span: &Span) -> bool {
        !span.is_empty() && self.is_balanced(span) && self.loosest(span) > Precedence::Assignment
    }

    /// Whether the span has only literals, symbols, names in capitals and the paths to them.
    pub fn is_constant(&self, span: &Span) -> bool {
        span.clone().all(|index| {
            let word = self.text(index);
            let has_no_lowercase = word.is_ascii() && !word.contains(char::is_lowercase);
            is_literal(word) || has_no_lowercase || self.text(index + 1) == "::"
        })
    }

    /// The span together with the parentheses that group it. Returns `None` if it has none, or if
    /// they are those of a call.
    pub fn with_parentheses(&self, span: &Span) -> Option<Span> {
        let opener = span.start.checked_sub(1)?;
        let is_enclosed = self.text(opener) == "("
            && self.precedence(opener) == Precedence::Operand
            && self.partner(opener) == Some(span.end);
        let is_call = self.precedence_before(opener) == Precedence::Operand
            && self.text_before(opener) != "!";
        if is_enclosed && !is_call { Some(opener..span.end + 1) } else { None }
    }

    /// The span without the parentheses that enclose all the rest of it.
    pub fn without_parentheses(&self, span: &Span) -> Span {
        let mut span = span.clone();
        while span.len() > 2
            && self.text(span.start) == "("
            && self.partner(span.start) == Some(span.end - 1)
        {
            span = span.start + 1..span.end - 1;
        }
        span
    }

    /// The nearest bracket that is still open at a token.
    pub fn enclosing_bracket(&self, index: usize) -> Option<usize> {
        (0..index).rfind(|&opener| {
            matches!(self.text(opener), "(" | "[" | "{")
                && self.partner(opener).is_none_or(|closer| closer >= index)
        })
    }

    /// The call that has this token in its arguments, outside any further brackets.
    pub fn enclosing_call(&self, index: usize) -> Option<FunctionCall> {
        let opener = self.enclosing_bracket(index)?;
        let name = opener.checked_sub(1)?;
        if self.text(opener) != "(" || !self.is_identifier(name) {
            return None;
        }
        let inside = opener + 1..self.partner(opener).unwrap_or(self.len());
        Some(FunctionCall { name, arguments: self.split(&inside, |index| self.text(index) == ",") })
    }

    /// The code of a span, without its comments and the line breaks between its tokens.
    pub fn on_one_line(&self, span: &Span) -> String {
        let mut line = String::new();
        for index in span.clone() {
            let needs_no_space = matches!(self.text_before(index), "(" | "[")
                || matches!(self.text(index), ")" | "]" | ".");
            if index > span.start && self.tokens[index].follows_space && !needs_no_space {
                line.push(' ');
            }
            line.push_str(self.text(index));
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index_of(code: &TokenList, word: &str) -> usize {
        code.all().find(|index| code.text(*index) == word).unwrap()
    }

    fn operands(source: &str, operator: &str) -> [String; 2] {
        let code = TokenList::new(source, Language::Other);
        let (left, right) = code.operands(index_of(&code, operator)).unwrap();
        [code.on_one_line(&left), code.on_one_line(&right)]
    }

    #[test]
    fn operands_end_at_a_looser_operator_or_an_enclosing_bracket() {
        assert_eq!(operands("if (x && a + f(b, c) < d[i]) {", "<"), ["a + f(b, c)", "d[i]"]);
    }

    #[test]
    fn arithmetic_groups_to_the_left() {
        assert_eq!(operands("int x = a * b / c * d;", "/"), ["a * b", "c"]);
    }

    #[test]
    fn a_call_is_split_at_its_own_commas_even_if_it_is_not_closed() {
        let code = TokenList::new("m.put(g(a, b),\n  key", Language::Other);
        let call = code.enclosing_call(index_of(&code, "key")).unwrap();
        let arguments: Vec<_> = call.arguments.iter().map(|span| code.on_one_line(span)).collect();
        assert_eq!(code.text(call.name), "put");
        assert_eq!(arguments, ["g(a, b)", "key"]);
    }
}
