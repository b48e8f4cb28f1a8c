//! A statement as tokens, and the ways to find operands, calls and brackets in it. It need not be whole or valid.

use super::tokens::{Rank, Token, tokens};
use super::words::{Language, is_literal, is_name};

/// The most characters of code that a hint quotes in one piece.
const LONGEST_QUOTE: usize = 48;
pub const ELLIPSIS: &str = "…";

/// Indices of tokens.
pub type Span = std::ops::Range<usize>;

pub struct Code<'a> {
    pub tokens: Vec<Token<'a>>,
    pub language: Language,
}

pub struct Call {
    /// The index of the last name before the brackets.
    pub name: usize,
    pub arguments: Vec<Span>,
}

impl<'a> Code<'a> {
    pub fn new(source: &'a str, language: Language) -> Self {
        Self { tokens: tokens(source, language), language }
    }

    pub fn all(&self) -> Span {
        0..self.tokens.len()
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    pub fn rank(&self, at: usize) -> Rank {
        self.tokens.get(at).map_or(Rank::Stop, |token| token.rank)
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        self.tokens.get(at)?.partner
    }

    pub fn has(&self, mut span: Span, words: &[&str]) -> bool {
        span.any(|at| words.contains(&self.text(at)))
    }

    /// Where the run of tokens before `at` starts that all bind tighter than `rank`.
    pub fn start(&self, mut at: usize, rank: Rank) -> usize {
        while self.rank(at.wrapping_sub(1)) > rank {
            match self.partner(at - 1) {
                Some(closer) if closer >= at => break,
                opener => at = opener.unwrap_or(at - 1),
            }
        }
        at
    }

    /// Where the run of tokens from `at` ends that all bind tighter than `rank`.
    pub fn end(&self, mut at: usize, rank: Rank) -> usize {
        while self.rank(at) > rank {
            match self.partner(at) {
                Some(opener) if opener < at => break,
                closer => at = closer.unwrap_or(at) + 1,
            }
        }
        at
    }

    pub fn widen(&self, span: &Span, rank: Rank) -> Span {
        self.start(span.start, rank)..self.end(span.end, rank)
    }

    pub fn operands(&self, operator: usize) -> Option<(Span, Span)> {
        let rank = Some(self.rank(operator)).filter(|rank| rank.is_operator())?;
        // Arithmetic groups to the left: in `a * b / c` it is `a * b` that is divided.
        let looser = match rank {
            Rank::Product => Rank::Sum,
            Rank::Sum => Rank::Bits,
            _ => rank,
        };
        let (left, right) =
            (self.start(operator, looser)..operator, operator + 1..self.end(operator + 1, rank));
        (!left.is_empty() && !right.is_empty()).then_some((left, right))
    }

    /// The tokens that no bracket within the span encloses, less the closing brackets.
    pub fn outermost(&self, span: &Span) -> impl Iterator<Item = usize> {
        let next = |at: &usize| Some(self.partner(*at).unwrap_or(0).max(*at) + 1);
        std::iter::successors(Some(span.start), next).take_while(|at| *at < span.end)
    }

    pub fn loosest(&self, span: &Span) -> Rank {
        self.outermost(span)
            .map(|at| self.rank(at))
            .fold(Rank::Operand, |low, it| if it < low { it } else { low })
    }

    pub fn split(&self, span: &Span, is_separator: impl Fn(usize) -> bool) -> Vec<Span> {
        let mut start = span.start;
        let ends = self.outermost(span).filter(|at| is_separator(*at)).chain([span.end]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|part| !part.is_empty())
            .collect()
    }

    pub fn is_balanced(&self, span: &Span) -> bool {
        let is_bracket = |at: &usize| matches!(self.text(*at), "(" | ")" | "[" | "]" | "{" | "}");
        span.clone()
            .filter(is_bracket)
            .all(|at| self.partner(at).is_some_and(|partner| span.contains(&partner)))
    }

    pub fn is_expression(&self, span: &Span) -> bool {
        !span.is_empty() && self.is_balanced(span) && self.loosest(span) > Rank::Assign
    }

    /// A literal, or a name in capitals: nothing that a test can choose.
    pub fn is_constant(&self, span: &Span) -> bool {
        let is_fixed =
            |word: &str| is_literal(word) || !word.contains(char::is_lowercase) && word.is_ascii();
        span.clone().all(|at| is_fixed(self.text(at)) || self.text(at + 1) == "::")
    }

    /// The span with the brackets that group it, if there are any and they are not those of a call.
    pub fn grouped(&self, span: &Span) -> Option<Span> {
        let opener = span
            .start
            .checked_sub(1)
            .filter(|at| self.text(*at) == "(" && self.rank(*at) == Rank::Operand)?;
        let is_call =
            self.rank(opener.wrapping_sub(1)) == Rank::Operand && self.before(opener) != "!";
        (self.partner(opener) == Some(span.end) && !is_call).then_some(opener..span.end + 1)
    }

    pub fn ungrouped(&self, span: &Span) -> Span {
        let mut span = span.clone();
        while span.len() > 2
            && self.text(span.start) == "("
            && self.partner(span.start) == Some(span.end - 1)
        {
            span = span.start + 1..span.end - 1;
        }
        span
    }

    /// The nearest bracket that is open at a token.
    pub fn opener(&self, at: usize) -> Option<usize> {
        let is_open = |it: &usize| self.partner(*it).is_none_or(|closer| closer >= at);
        (0..at).rev().find(|it| matches!(self.text(*it), "(" | "[" | "{") && is_open(it))
    }

    /// The call among whose arguments a token stands.
    pub fn call(&self, at: usize) -> Option<Call> {
        let opener = self.opener(at).filter(|opener| self.text(*opener) == "(")?;
        let name = opener
            .checked_sub(1)
            .filter(|at| is_name(self.text(*at)) && self.rank(*at) == Rank::Operand)?;
        let inside = opener + 1..self.partner(opener).unwrap_or(self.tokens.len());
        Some(Call { name, arguments: self.split(&inside, |at| self.text(at) == ",") })
    }

    /// The code on one line, without its comments.
    pub fn quote(&self, span: &Span) -> String {
        let mut quote = String::new();
        for at in span.clone() {
            let hugs =
                matches!(self.before(at), "(" | "[") || matches!(self.text(at), ")" | "]" | ".");
            if at > span.start && self.tokens[at].follows_space && !hugs {
                quote.push(' ');
            }
            quote.push_str(self.text(at));
        }
        shortened(&quote)
    }
}

pub fn shortened(text: &str) -> String {
    let fitting = text.chars().take_while(|letter| !letter.is_control()).take(LONGEST_QUOTE);
    let (kept, rest) = text.split_at(fitting.map(char::len_utf8).sum());
    if rest.is_empty() { kept.into() } else { kept.trim_end().to_owned() + ELLIPSIS }
}
