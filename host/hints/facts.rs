//! What must be true in a test, in terms of the code's own expressions.

use super::quote::{quote, quote_condition};
use crate::source::fragment::{Language, Precedence, Span, TokenList, is_literal};
use std::cmp::Ordering;

/// A condition of more parts is quoted as a whole, and not spelled out part by part.
const MAX_PARTS: usize = 3;

/// One thing that must be true in a test. Every string is a quote of the code.
#[derive(Clone, PartialEq)]
pub enum Fact {
    Related(String, Relation, String),
    /// An expression is true or false.
    Is {
        code: String,
        value: bool,
        /// Whether the expression may be other than a boolean, and so only truthy or falsy.
        is_coerced: bool,
    },
    /// Exactly one of two conditions is true.
    OnlyOne(String, String),
    /// The first value is a positive multiple of the second.
    Multiple(String, String),
    NotMultiple(String, String),
    MissingKey {
        key: String,
        map: String,
    },
    /// No argument is given for this parameter, which has a default.
    Omitted(String),
    /// The `try` block of a handler throws.
    Throws,
    /// The mutated part decides its condition. This replaces the facts about the rest of the
    /// condition when they are too long.
    Decides,
}

/// How two values compare. A relation is a set of the three possible orders, with one bit for each.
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
        match operator {
            "<" => Some(Self::Less),
            "<=" => Some(Self::AtMost),
            ">" => Some(Self::Greater),
            ">=" => Some(Self::AtLeast),
            "==" | "===" | "is" => Some(Self::Equal),
            "!=" | "!==" | "is not" => Some(Self::Unequal),
            _ => None,
        }
    }

    /// The relation that is true when exactly one of these two is. Returns `None` if that is always
    /// or never the case.
    pub fn difference(self, other: Self) -> Option<Self> {
        let bits = self as u8 ^ other as u8;
        [Self::Less, Self::Equal, Self::AtMost, Self::Greater, Self::Unequal, Self::AtLeast]
            .into_iter()
            .find(|relation| *relation as u8 == bits)
    }

    /// The relation that is true when this one is false.
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::Equal => Self::Unequal,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
        }
    }

    /// The relation that says the same when its two sides are exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }

    /// Whether the relation is true of two values in this order.
    pub fn includes(self, order: Ordering) -> bool {
        let order = match order {
            Ordering::Less => Self::Less,
            Ordering::Equal => Self::Equal,
            Ordering::Greater => Self::Greater,
        };
        self as u8 & order as u8 != 0
    }
}

/// The fact that two expressions are so related. A constant goes last, as people say it.
pub fn related(code: &TokenList, left: &Span, relation: Relation, right: &Span) -> Fact {
    if code.is_constant(left) && !code.is_constant(right) {
        Fact::Related(quote(code, right), relation.mirrored(), quote(code, left))
    } else {
        Fact::Related(quote(code, left), relation, quote(code, right))
    }
}

/// What must be true for a condition to have this value.
pub fn for_condition(code: &TokenList, condition: &Span, mut value: bool) -> Vec<Fact> {
    let mut span = code.without_parentheses(condition);
    while is_negation(code, &span) {
        span = code.without_parentheses(&(span.start + 1..span.end));
        value = !value;
    }

    let loosest = code.loosest(&span);
    let parts = code
        .split(&span, |index| loosest < Precedence::Operand && code.precedence(index) == loosest);
    // A true `and` and a false `or` fix the value of every part.
    let fixes_every_part = loosest == if value { Precedence::And } else { Precedence::Or };
    if fixes_every_part && parts.len() >= 2 && count_logical_operators(code, &span) < MAX_PARTS {
        return parts.iter().flat_map(|part| for_condition(code, part, value)).collect();
    }
    if loosest == Precedence::Comparison
        && let [left, right] = &parts[..]
        && let Some(relation) = Relation::of(code.text(left.end))
    {
        let relation = if value { relation } else { relation.opposite() };
        return vec![related(code, left, relation, right)];
    }
    let is_coerced = matches!(code.language, Language::Python | Language::Script)
        && loosest > Precedence::Comparison;
    vec![Fact::Is { code: quote_condition(code, &span), value, is_coerced }]
}

/// Whether the span starts with a negation that applies to all the rest of it.
fn is_negation(code: &TokenList, span: &Span) -> bool {
    let start = (code.text(span.start), code.loosest(span));
    span.len() > 1 && matches!(start, ("not", Precedence::Not) | ("!", Precedence::Operand))
}

fn count_logical_operators(code: &TokenList, span: &Span) -> usize {
    let precedences = span.clone().map(|index| code.precedence(index));
    precedences.filter(|precedence| matches!(precedence, Precedence::And | Precedence::Or)).count()
}

/// What must be true for one part of a condition to decide the whole: the other parts of an `and`
/// must be true, and those of an `or` false.
pub fn for_rest_of_condition(code: &TokenList, part: &Span) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut inner = part.clone();
    loop {
        let and_chain = code.widen(&inner, Precedence::Or);
        for other in other_parts(code, &and_chain, Precedence::And, &inner) {
            facts.extend(for_condition(code, &other, true));
        }
        let or_chain = code.widen(&and_chain, Precedence::Coalescing);
        for other in other_parts(code, &or_chain, Precedence::Or, &and_chain) {
            facts.extend(for_condition(code, &other, false));
        }
        match code.with_parentheses(&or_chain) {
            Some(group) => inner = group,
            None => return facts,
        }
    }
}

/// The conditions that `operator` joins into `chain`, apart from those that overlap `own`.
fn other_parts(code: &TokenList, chain: &Span, operator: Precedence, own: &Span) -> Vec<Span> {
    let mut parts = code.split(chain, |index| code.precedence(index) == operator);
    parts.retain(|part| {
        let is_other = part.end <= own.start || part.start >= own.end;
        // Neither a default nor the value of an `if let` is a condition.
        is_other && !is_default(code, part) && !is_value_of_if_let(code, part)
    });
    parts
}

fn is_value_of_if_let(code: &TokenList, span: &Span) -> bool {
    code.text_before(span.start) == "=" && code.contains_any(0..span.start, &["if", "while"])
}

/// Whether the span is like `port || 8080`, which is a value and never false.
pub fn has_default(code: &TokenList, span: &Span) -> bool {
    let span = code.without_parentheses(span);
    let parts = code.split(&span, |index| code.precedence(index) == Precedence::Or);
    matches!(&parts[..], [_, .., last] if is_default(code, last))
}

fn is_default(code: &TokenList, span: &Span) -> bool {
    let first = code.text(span.start);
    (span.len() == 1 && is_literal(first)) || matches!(first, "[" | "{")
}

/// What must be true to reach the side of a `? :` that contains a span. Returns `None` if the span
/// is on neither side of one.
pub fn for_ternary_side(code: &TokenList, span: &Span) -> Option<Vec<Fact>> {
    let own_side = code.extend_left(span.start, Precedence::Assignment);
    let first_side = if code.text_before(own_side) == ":" {
        code.extend_left(own_side - 1, Precedence::Assignment)
    } else {
        own_side
    };
    if code.text_before(first_side) != "?" {
        return None;
    }
    let question_mark = first_side - 1;
    let condition = code.extend_left(question_mark, Precedence::Assignment)..question_mark;
    // Without a space before it, a `?` marks something as optional.
    if condition.is_empty() || !code.tokens[question_mark].follows_space {
        return None;
    }
    Some(for_condition(code, &condition, own_side == first_side))
}
