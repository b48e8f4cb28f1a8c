//! What must hold in a test, in terms of the code's own expressions.

use super::code::{Code, Span};
use super::tokens::Rank;
use super::words::{Language, is_literal};
use std::cmp::Ordering;

/// A longer condition is quoted, and not spelled out part by part.
const MAX_PARTS: usize = 3;

#[derive(Clone, PartialEq)]
pub enum Fact {
    Relates(String, Relation, String),
    /// `is_loose` where a condition need not be a boolean.
    Is {
        code: String,
        truth: bool,
        is_loose: bool,
    },
    OnlyOne(String, String),
    Multiple(String, String),
    NoMultiple(String, String),
    Missing {
        key: String,
        map: String,
    },
    /// A parameter that has a default.
    Omitted(String),
    /// The `try` of a handler.
    Throws,
    /// Stands for the other parts of a condition, where they are too long to name.
    Decides,
}

/// A set of the three ways in which two values can be ordered, one bit each.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Less = 0b001,
    Equal = 0b010,
    AtMost = 0b011,
    Greater = 0b100,
    Unequal = 0b101,
    AtLeast = 0b110,
}

impl Relation {
    pub fn of(operator: &str) -> Option<Self> {
        Some(match operator {
            "<" => Self::Less,
            "<=" => Self::AtMost,
            ">" => Self::Greater,
            ">=" => Self::AtLeast,
            "==" | "===" | "is" => Self::Equal,
            "!=" | "!==" | "is not" => Self::Unequal,
            _ => return None,
        })
    }

    fn from_bits(bits: u8) -> Option<Self> {
        let all =
            [Self::Less, Self::Equal, Self::AtMost, Self::Greater, Self::Unequal, Self::AtLeast];
        all.into_iter().find(|relation| *relation as u8 == bits)
    }

    /// Where exactly one of the two holds. None if that is everywhere or nowhere.
    pub fn difference(self, other: Self) -> Option<Self> {
        Self::from_bits(self as u8 ^ other as u8)
    }

    pub fn opposite(self) -> Self {
        Self::from_bits(self as u8 ^ 0b111).unwrap_or(self)
    }

    pub fn holds(self, order: Ordering) -> bool {
        self as u8 & 1 << (order as i8 + 1) != 0
    }

    /// The same with its two sides exchanged.
    pub fn mirrored(self) -> Self {
        if matches!(self, Self::Equal | Self::Unequal) {
            self
        } else {
            self.difference(Self::Unequal).unwrap_or(self)
        }
    }
}

impl Code<'_> {
    /// A constant goes last, as people say it.
    pub fn relates(&self, left: &Span, relation: Relation, right: &Span) -> Fact {
        if self.is_constant(left) && !self.is_constant(right) {
            return self.relates(right, relation.mirrored(), left);
        }
        Fact::Relates(self.quote(left), relation, self.quote(right))
    }

    /// What it takes for a condition to come out so.
    pub fn facts(&self, condition: &Span, truth: bool) -> Vec<Fact> {
        let (mut span, mut truth) = (self.ungrouped(condition), truth);
        while let (Rank::Not, "not") | (Rank::Operand, "!") =
            (self.loosest(&span), self.text(span.start))
            && span.len() > 1
        {
            (span, truth) = (self.ungrouped(&(span.start + 1..span.end)), !truth);
        }
        let rank = self.loosest(&span);
        let parts = self.split(&span, |at| self.rank(at) == rank && rank < Rank::Operand);
        let connectives =
            span.clone().filter(|at| matches!(self.rank(*at), Rank::And | Rank::Or)).count();
        match (rank, truth, &parts[..]) {
            (Rank::And, true, [_, _, ..]) | (Rank::Or, false, [_, _, ..])
                if connectives < MAX_PARTS =>
            {
                parts.iter().flat_map(|part| self.facts(part, truth)).collect()
            }
            (Rank::Compare, _, [left, right])
                if let Some(relation) = Relation::of(self.text(left.end)) =>
            {
                vec![self.relates(left, if truth { relation } else { relation.opposite() }, right)]
            }
            _ => {
                let is_loose = matches!(self.language, Language::Python | Language::Script)
                    && rank > Rank::Compare;
                vec![Fact::Is { code: self.bracketed(&span), truth, is_loose }]
            }
        }
    }

    /// What it takes for one part of a condition to decide the whole: the others true in an `and`, false in an `or`.
    pub fn other_parts(&self, part: &Span) -> Vec<Fact> {
        let (mut facts, mut inner) = (Vec::new(), Some(part.clone()));
        while let Some(mut span) = inner {
            for (rank, looser, truth) in
                [(Rank::And, Rank::Or, true), (Rank::Or, Rank::Fallback, false)]
            {
                let chain = self.widen(&span, looser);
                let parts = self.split(&chain, |at| self.rank(at) == rank);
                let others =
                    parts.iter().filter(|other| other.end <= span.start || other.start >= span.end);
                // Neither a default nor the value of an `if let` is a condition.
                let is_bound = |other: &Span| {
                    self.before(other.start) == "=" && self.has(0..other.start, &["if", "while"])
                };
                let others = others.filter(|other| !self.is_default(other) && !is_bound(other));
                facts.extend(others.flat_map(|other| self.facts(other, truth)));
                span = chain;
            }
            inner = self.grouped(&span);
        }
        facts
    }

    /// As in `port || 8080`, which is a value and never false.
    pub fn has_default(&self, span: &Span) -> bool {
        let parts = self.split(&self.ungrouped(span), |at| self.rank(at) == Rank::Or);
        matches!(&parts[..], [_, .., last] if self.is_default(last))
    }

    fn is_default(&self, span: &Span) -> bool {
        (span.len() == 1 && is_literal(self.text(span.start)))
            || matches!(self.text(span.start), "[" | "{")
    }

    /// What it takes to get to one side of the `? :` that holds a span.
    pub fn side_taken(&self, span: &Span) -> Option<Vec<Fact>> {
        let start = self.start(span.start, Rank::Assign);
        let is_first = self.before(start) == "?";
        let first =
            if self.before(start) == ":" { self.start(start - 1, Rank::Assign) } else { start };
        let mark = first.checked_sub(1).filter(|at| self.text(*at) == "?")?;
        let condition = self.start(mark, Rank::Assign)..mark;
        (!condition.is_empty() && self.tokens[mark].follows_space)
            .then(|| self.facts(&condition, is_first))
    }

    /// In brackets if its words would run into those of the hint.
    pub fn bracketed(&self, span: &Span) -> String {
        let quote = self.quote(span);
        if self.loosest(span) <= Rank::Compare { format!("({quote})") } else { quote }
    }
}
