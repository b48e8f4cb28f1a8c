//! The rules for a change to a calculation: each finds the values that do not hide it.

use crate::hints::code::{Code, shortened};
use crate::hints::edit::{Change, Edit};
use crate::hints::facts::{Fact, Relation};
use crate::hints::lack::{Lack, Need};
use crate::hints::tokens::Rank;
use crate::hints::words::{is_string, number};

pub fn need(edit: &Edit) -> Option<Need> {
    let Change::Swap(at, new) = edit.change else { return None };
    swap(&edit.code, at, new)
}

pub fn swap(code: &Code, at: usize, new: &str) -> Option<Need> {
    operator(code, at, new)
        .or_else(|| divisor(code, at, new))
        .or_else(|| rounding(code, at, new))
        .or_else(|| limit(code, at, new))
}

fn operator(code: &Code, at: usize, new: &str) -> Option<Need> {
    let (left, right) = code.operands(at)?;
    let is_text = (left.start..right.end).any(|at| is_string(code.text(at)));
    let is_not = |span, value: &str| {
        let fact =
            Fact::Relates(code.quote(&code.ungrouped(span)), Relation::Unequal, value.into());
        (!code.is_constant(span) && !is_text).then(|| Lack::Outcome.given([fact]))
    };
    match (code.text(at), new) {
        ("+", "-") | ("-", "+") | ("+=", "-=") | ("-=", "+=") | ("<<", ">>") | (">>", "<<") => {
            is_not(&right, "0")
        }
        ("*", "/") | ("/", "*") | ("*=", "/=") | ("/=", "*=") => is_not(&right, "1"),
        ("//", "/") | ("/", "//") if !code.is_constant(&left) => Some(
            Lack::Outcome
                .given([Fact::NoMultiple(code.quote(&code.ungrouped(&left)), code.quote(&right))]),
        ),
        ("+=", "=") => {
            let (name, value) = (code.quote(&left), code.quote(&right));
            Some(Lack::Accumulated { name, value }.into())
        }
        _ => None,
    }
}

/// A whole multiple of the old divisor falls short of as many times a larger one.
fn divisor(code: &Code, at: usize, new: &str) -> Option<Need> {
    let (left, right) =
        code.operands(at.checked_sub(1)?).filter(|_| matches!(code.before(at), "/" | "//"))?;
    let grows =
        right.len() == 1 && !code.is_constant(&left) && number(new)? > number(code.text(at))?;
    grows.then(|| {
        Lack::Outcome
            .given([Fact::Multiple(code.quote(&code.ungrouped(&left)), code.quote(&right))])
    })
}

/// `(x + 50) // 100` and `(x + 51) // 100` disagree only where the larger sum has just reached a multiple.
fn rounding(code: &Code, at: usize, new: &str) -> Option<Need> {
    let sum = code.start(at, Rank::Bits)..at + 1;
    let division = code
        .grouped(&sum)
        .filter(|group| code.before(at) == "+" && code.text(group.end) == "//")?;
    let (dividend, divisor) = code.operands(division.end)?;
    let larger = shortened(&format!("{} {new}", code.quote(&(sum.start..at))));
    let grows = dividend == division && number(new)? > number(code.text(at))?;
    grows.then(|| Lack::Case.given([Fact::Multiple(larger, code.quote(&divisor))]))
}

/// The limit of a `max` or a `min`.
fn limit(code: &Code, at: usize, new: &str) -> Option<Need> {
    let call = code.call(at)?;
    let other = match &call.arguments[..] {
        [other, limit] | [limit, other] if *limit == (at..at + 1) => other,
        _ => return None,
    };
    let old = code.text(at);
    let (low, high) = if number(old)? < number(new)? { (old, new) } else { (new, old) };
    let (relation, limit) = match code.text(call.name) {
        "max" | "Max" => (Relation::Less, high),
        "min" | "Min" => (Relation::Greater, low),
        _ => return None,
    };
    Some(Lack::Case.given([Fact::Relates(code.quote(other), relation, shortened(limit))]))
}
