//! The rules for a change to a condition: each finds the case in which the two versions disagree.

use crate::hints::code::{Code, ELLIPSIS, Span, shortened};
use crate::hints::edit::{Change, Edit};
use crate::hints::facts::{Fact, Relation};
use crate::hints::lack::{Lack, Need};
use crate::hints::tokens::Rank;
use crate::hints::words::{is_literal, number, truth};
use std::cmp::Ordering;

/// Two longer operands leave no room for a hint.
const LONGEST_PAIR: usize = 66;

pub fn need(Edit { code, change, replacement, .. }: &Edit) -> Option<Need> {
    match *change {
        Change::Negation(at) => Some(negated(code, at).unwrap_or(Lack::BothWays.into())),
        Change::Swap(at, new) => comparison(code, at, new)
            .or_else(|| connective(code, at, new))
            .or_else(|| compared_literal(code, at, new))
            .or_else(|| {
                forced(
                    code,
                    &(at..at + 1),
                    new,
                    is_tested(code, at) || replacement.tokens.len() == 1,
                )
            }),
        Change::Replacement(ref old, ref new) if new.len() == 1 => {
            forced(code, old, replacement.text(new.start), true)
        }
        _ => None,
    }
}

fn deciding(code: &Code, part: &Span, need: Need) -> Need {
    // Once `x` equals something, that it is also above 0 goes without saying.
    let is_settled = |other: &Fact| match (&need.facts[..], other) {
        ([Fact::Relates(own, Relation::Equal, _)], Fact::Relates(left, ..)) => own == left,
        _ => false,
    };
    let other_parts = code.other_parts(part).into_iter().filter(|fact| !is_settled(fact)).collect();
    Need { other_parts, ..need }
}

pub fn negated(code: &Code, at: usize) -> Option<Need> {
    let part = code.widen(&(at..at), Rank::And);
    let has_operand = part.clone().any(|at| code.rank(at) == Rank::Operand && code.text(at) != "!");
    has_operand.then(|| deciding(code, &part, Lack::Outcome.given(code.facts(&part, true))))
}

pub fn comparison(code: &Code, at: usize, new: &str) -> Option<Need> {
    let turned = || {
        negated(code, at).filter(|_| code.operands(at).is_some()).unwrap_or(Lack::BothWays.into())
    };
    if matches!((code.text(at), new), ("in", "not in") | ("not in", "in")) {
        return Some(turned());
    }
    let (old, new) = (Relation::of(code.text(at))?, Relation::of(new)?);
    if new == old.opposite() {
        return Some(turned());
    }
    let relation = old.difference(new)?;
    let Some((left, right)) = code.operands(at) else { return Some(Lack::Sides(relation).into()) };

    let need = Lack::Case.given([code.relates(&left, relation, &right)]);
    (!is_fixed(code, &left) || !is_fixed(code, &right))
        .then(|| deciding(code, &(left.start..right.end), need))
}

/// With the rest of a chain neutral, the case holds whether or not the engine kept the old grouping.
fn connective(code: &Code, at: usize, new: &str) -> Option<Need> {
    let ((Rank::And, Rank::Or) | (Rank::Or, Rank::And)) = (Rank::of(code.text(at)), Rank::of(new))
    else {
        return None;
    };
    let Some((left, right)) = code.operands(at) else { return Some(Lack::OneSide.into()) };
    // In `name || "none"` only the left side varies.
    let facts = if code.is_constant(&right) && code.rank(at) == Rank::Or {
        code.facts(&left, true)
    } else {
        vec![Fact::OnlyOne(code.bracketed(&left), code.bracketed(&right))]
    };
    if matches!(&facts[..], [Fact::OnlyOne(left, right)] if left.len() + right.len() > LONGEST_PAIR)
    {
        return Some(Lack::OneSide.into());
    }
    Some(deciding(code, &(left.start..right.end), Lack::Case.given(facts)))
}

/// `x < 1` and `x < 2` disagree at 1, `x > 1` and `x > 2` at 2.
fn compared_literal(code: &Code, at: usize, new: &str) -> Option<Need> {
    let literal = code.widen(&(at..at + 1), Rank::Compare);
    let operator = [literal.start.wrapping_sub(1), literal.end]
        .into_iter()
        .find(|it| code.rank(*it) == Rank::Compare)?;
    let (left, right) = code.operands(operator).filter(|_| is_fixed(code, &literal))?;
    let relation = Relation::of(code.text(operator))?;
    let (subject, relation) =
        if operator < at { (&left, relation) } else { (&right, relation.mirrored()) };
    let old = code.quote(&literal);
    let order = || number(&old)?.partial_cmp(&number(new)?);
    let is_equality = matches!(relation, Relation::Equal | Relation::Unequal);
    let differs_at_old = is_equality || relation.holds(Ordering::Equal) != relation.holds(order()?);
    let fact = Fact::Relates(
        code.quote(subject),
        Relation::Equal,
        if differs_at_old { old } else { shortened(new) },
    );
    Some(deciding(code, &(left.start..right.end), Lack::Case.given([fact])))
}

/// A literal, with its sign if it has one.
fn is_fixed(code: &Code, span: &Span) -> bool {
    span.len() == 1 + usize::from(code.text(span.start) == "-") && is_literal(code.before(span.end))
}

/// A condition that became `true` or `false`.
fn forced(code: &Code, old: &Span, new: &str, is_condition: bool) -> Option<Need> {
    let is_whole =
        is_condition && code.is_expression(old) && code.widen(old, Rank::Compare) == *old;
    let truth = truth(new).filter(|_| {
        is_whole
            && !code.has_default(old)
            && !code.is_constant(old)
            && code.text(old.start) != ELLIPSIS
    })?;
    Some(deciding(code, old, Lack::Case.given(code.facts(old, !truth))))
}

fn is_tested(code: &Code, at: usize) -> bool {
    code.has(at.saturating_sub(2)..at + 2, &["if", "elif", "while", "&&", "||", "and", "or", "?"])
}
