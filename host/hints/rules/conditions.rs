//! The rules for a change to a condition. Each finds the case in which the two versions disagree.

use crate::hints::advice::{Advice, MissingCheck};
use crate::hints::edit::{Edit, TokenChange};
use crate::hints::facts::{self, Fact, Relation};
use crate::hints::quote::{quote, quote_condition, shortened};
use crate::source::fragment::{ELLIPSIS, Precedence, Span, TokenList, boolean, is_literal, number};
use std::cmp::Ordering;

/// Two operands of more bytes together leave no room for the rest of a hint.
const MAX_OPERANDS_LENGTH: usize = 66;

pub fn advice(edit: &Edit) -> Option<Advice> {
    let Edit { code, replacement, .. } = edit;
    match &edit.change {
        &TokenChange::Negation(index) => {
            Some(negated_condition(code, index).unwrap_or(MissingCheck::BothOutcomes.into()))
        }
        &TokenChange::Swap(index, new) => {
            let advice = swapped_comparison(code, index, new)
                .or_else(|| swapped_logical_operator(code, index, new))
                .or_else(|| changed_compared_literal(code, index, new));
            if advice.is_none() && (is_used_as_condition(code, index) || replacement.len() == 1) {
                return constant_condition(code, &(index..index + 1), new);
            }
            advice
        }
        TokenChange::Replacement { old, new } if new.len() == 1 => {
            constant_condition(code, old, replacement.text(new.start))
        }
        _ => None,
    }
}

/// The advice for the negation of that part of a condition which contains this token.
pub fn negated_condition(code: &TokenList, index: usize) -> Option<Advice> {
    let part = code.widen(&(index..index), Precedence::And);
    let has_operand = part
        .clone()
        .any(|index| code.precedence(index) == Precedence::Operand && code.text(index) != "!");
    if !has_operand {
        return None;
    }
    let advice = MissingCheck::Outcome.given(facts::for_condition(code, &part, true));
    Some(with_rest_of_condition(advice, code, &part))
}

/// The advice for a comparison operator that became `new`.
pub fn swapped_comparison(code: &TokenList, operator: usize, new: &str) -> Option<Advice> {
    if matches!((code.text(operator), new), ("in", "not in") | ("not in", "in")) {
        return Some(negated_comparison(code, operator));
    }
    let (old, new) = (Relation::of(code.text(operator))?, Relation::of(new)?);
    if new == old.opposite() {
        return Some(negated_comparison(code, operator));
    }
    let difference = old.difference(new)?;
    let Some((left, right)) = code.operands(operator) else {
        return Some(MissingCheck::ComparisonCase(difference).into());
    };
    if is_signed_literal(code, &left) && is_signed_literal(code, &right) {
        return None;
    }
    let advice = MissingCheck::Case.given([facts::related(code, &left, difference, &right)]);
    Some(with_rest_of_condition(advice, code, &(left.start..right.end)))
}

fn negated_comparison(code: &TokenList, operator: usize) -> Advice {
    if code.operands(operator).is_some()
        && let Some(advice) = negated_condition(code, operator)
    {
        return advice;
    }
    MissingCheck::BothOutcomes.into()
}

/// The advice for an `and` that became an `or`, or the reverse. The rest of the condition is made
/// neutral, so the case is right whether or not the engine kept the old grouping.
fn swapped_logical_operator(code: &TokenList, operator: usize, new: &str) -> Option<Advice> {
    let swap = (Precedence::of(code.text(operator)), Precedence::of(new));
    if !matches!(swap, (Precedence::And, Precedence::Or) | (Precedence::Or, Precedence::And)) {
        return None;
    }
    let Some((left, right)) = code.operands(operator) else {
        return Some(MissingCheck::OneSideTrue.into());
    };
    // In `name || "none"` only the left side varies.
    let facts = if code.is_constant(&right) && code.precedence(operator) == Precedence::Or {
        facts::for_condition(code, &left, true)
    } else {
        let (left, right) = (quote_condition(code, &left), quote_condition(code, &right));
        if left.len() + right.len() > MAX_OPERANDS_LENGTH {
            return Some(MissingCheck::OneSideTrue.into());
        }
        vec![Fact::OnlyOne(left, right)]
    };
    Some(with_rest_of_condition(MissingCheck::Case.given(facts), code, &(left.start..right.end)))
}

/// `x < 1` and `x < 2` disagree at the old literal, and `x > 1` and `x > 2` at the new one.
fn changed_compared_literal(code: &TokenList, index: usize, new: &str) -> Option<Advice> {
    let literal = code.widen(&(index..index + 1), Precedence::Comparison);
    let operator = if code.precedence_before(literal.start) == Precedence::Comparison {
        literal.start - 1
    } else if code.precedence(literal.end) == Precedence::Comparison {
        literal.end
    } else {
        return None;
    };
    if !is_signed_literal(code, &literal) {
        return None;
    }
    let (left, right) = code.operands(operator)?;
    let relation = Relation::of(code.text(operator))?;
    let (subject, relation) =
        if operator < index { (&left, relation) } else { (&right, relation.mirrored()) };

    let old = quote(code, &literal);
    let disagree_at_old = if matches!(relation, Relation::Equal | Relation::Unequal) {
        true
    } else {
        let old_to_new = number(&old)?.partial_cmp(&number(new)?)?;
        relation.includes(Ordering::Equal) != relation.includes(old_to_new)
    };
    let value = if disagree_at_old { old } else { shortened(new) };
    let advice =
        MissingCheck::Case.given([Fact::Related(quote(code, subject), Relation::Equal, value)]);
    Some(with_rest_of_condition(advice, code, &(left.start..right.end)))
}

/// The advice for a condition that became `true` or `false`.
fn constant_condition(code: &TokenList, old: &Span, new: &str) -> Option<Advice> {
    let value = boolean(new)?;
    let is_complete = code.is_expression(old) && code.widen(old, Precedence::Comparison) == *old;
    let is_abridged = code.text(old.start) == ELLIPSIS;
    if !is_complete || is_abridged || facts::has_default(code, old) || code.is_constant(old) {
        return None;
    }
    let advice = MissingCheck::Case.given(facts::for_condition(code, old, !value));
    Some(with_rest_of_condition(advice, code, old))
}

/// Adds what must be true for `part` to decide the condition that it is in.
fn with_rest_of_condition(advice: Advice, code: &TokenList, part: &Span) -> Advice {
    let mut rest_of_condition = facts::for_rest_of_condition(code, part);
    // Once `x` must equal something, there is no need to say that it must also be above 0.
    if let [Fact::Related(subject, Relation::Equal, _)] = &advice.facts[..] {
        rest_of_condition
            .retain(|fact| !matches!(fact, Fact::Related(left, ..) if left == subject));
    }
    Advice { rest_of_condition, ..advice }
}

/// Whether the span is one literal, with or without a minus sign.
fn is_signed_literal(code: &TokenList, span: &Span) -> bool {
    let length = if code.text(span.start) == "-" { 2 } else { 1 };
    span.len() == length && is_literal(code.text_before(span.end))
}

fn is_used_as_condition(code: &TokenList, index: usize) -> bool {
    let nearby = index.saturating_sub(2)..index + 2;
    code.contains_any(nearby, &["if", "elif", "while", "&&", "||", "and", "or", "?"])
}
