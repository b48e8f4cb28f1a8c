//! The rules for a change to a calculation. Each finds the values that do not hide the change.

use crate::hints::advice::{Advice, MissingCheck};
use crate::hints::edit::{Edit, TokenChange};
use crate::hints::facts::{Fact, Relation};
use crate::hints::quote::{quote, shortened};
use crate::source::fragment::{Precedence, Span, TokenList, is_string, number};

pub fn advice(edit: &Edit) -> Option<Advice> {
    let TokenChange::Swap(index, new) = edit.change else { return None };
    swapped_token(&edit.code, index, new)
}

/// The advice for a token that became `new`.
pub fn swapped_token(code: &TokenList, index: usize, new: &str) -> Option<Advice> {
    swapped_operator(code, index, new)
        .or_else(|| larger_divisor(code, index, new))
        .or_else(|| larger_rounding_offset(code, index, new))
        .or_else(|| changed_limit(code, index, new))
}

fn swapped_operator(code: &TokenList, operator: usize, new: &str) -> Option<Advice> {
    let (left, right) = code.operands(operator)?;
    match (code.text(operator), new) {
        ("+", "-") | ("-", "+") | ("+=", "-=") | ("-=", "+=") | ("<<", ">>") | (">>", "<<") => {
            operand_is_not_neutral(code, &left, &right, "0")
        }
        ("*", "/") | ("/", "*") | ("*=", "/=") | ("/=", "*=") => {
            operand_is_not_neutral(code, &left, &right, "1")
        }
        ("//", "/") | ("/", "//") if !code.is_constant(&left) => {
            let dividend = quote(code, &code.without_parentheses(&left));
            Some(MissingCheck::Outcome.given([Fact::NotMultiple(dividend, quote(code, &right))]))
        }
        ("+=", "=") => {
            let (name, value) = (quote(code, &left), quote(code, &right));
            Some(MissingCheck::Accumulation { name, value }.into())
        }
        _ => None,
    }
}

/// An operator and its inverse give the same result if the right operand is `neutral`.
fn operand_is_not_neutral(
    code: &TokenList,
    left: &Span,
    right: &Span,
    neutral: &str,
) -> Option<Advice> {
    let has_string = (left.start..right.end).any(|index| is_string(code.text(index)));
    if has_string || code.is_constant(right) {
        return None;
    }
    let operand = quote(code, &code.without_parentheses(right));
    Some(MissingCheck::Outcome.given([Fact::Related(operand, Relation::Unequal, neutral.into())]))
}

/// A positive multiple of the old divisor gives a smaller quotient with a larger divisor, even if
/// the division rounds down.
fn larger_divisor(code: &TokenList, index: usize, new: &str) -> Option<Advice> {
    if !matches!(code.text_before(index), "/" | "//") {
        return None;
    }
    let (dividend, divisor) = code.operands(index - 1)?;
    if divisor.len() != 1 || code.is_constant(&dividend) || !is_larger(new, code.text(index)) {
        return None;
    }
    let dividend = quote(code, &code.without_parentheses(&dividend));
    Some(MissingCheck::Outcome.given([Fact::Multiple(dividend, quote(code, &divisor))]))
}

/// `(x + 50) // 100` and `(x + 51) // 100` differ only if the larger sum has just reached a
/// multiple of the divisor.
fn larger_rounding_offset(code: &TokenList, index: usize, new: &str) -> Option<Advice> {
    let sum = code.extend_left(index, Precedence::Bitwise)..index + 1;
    let group = code.with_parentheses(&sum)?;
    if code.text_before(index) != "+" || code.text(group.end) != "//" {
        return None;
    }
    let (dividend, divisor) = code.operands(group.end)?;
    if dividend != group || !is_larger(new, code.text(index)) {
        return None;
    }
    let larger_sum = shortened(&format!("{} {new}", quote(code, &(sum.start..index))));
    Some(MissingCheck::Case.given([Fact::Multiple(larger_sum, quote(code, &divisor))]))
}

/// A number in a `max` or a `min` matters only if the other argument is beyond it.
fn changed_limit(code: &TokenList, index: usize, new: &str) -> Option<Advice> {
    let call = code.enclosing_call(index)?;
    let other = match &call.arguments[..] {
        [other, limit] | [limit, other] if *limit == (index..index + 1) => other,
        _ => return None,
    };
    let old = code.text(index);
    let (lower, higher) = if number(old)? < number(new)? { (old, new) } else { (new, old) };
    let (relation, limit) = match code.text(call.name) {
        "max" | "Max" => (Relation::Less, higher),
        "min" | "Min" => (Relation::Greater, lower),
        _ => return None,
    };
    Some(MissingCheck::Case.given([Fact::Related(quote(code, other), relation, shortened(limit))]))
}

/// False unless both words are numbers.
fn is_larger(word: &str, other: &str) -> bool {
    matches!((number(word), number(other)), (Some(value), Some(other)) if value > other)
}
