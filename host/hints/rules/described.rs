//! The rules for a mutant that comes without code: its description is read as English, next to its line.

use super::{arithmetic, blocks, conditions};
use crate::hints::code::{Code, shortened};
use crate::hints::facts::Relation;
use crate::hints::lack::{Lack, Need};
use crate::hints::tokens::Rank;
use crate::hints::words::{is_literal, is_name};

const OPERATIONS: [(&str, &str); 5] = [
    ("addition", "+"),
    ("subtraction", "-"),
    ("multiplication", "*"),
    ("division", "/"),
    ("modulus", "%"),
];

/// `line` is empty if the source is not at hand.
pub fn for_description(description: &str, line: &Code) -> Option<Need> {
    let words: Vec<_> = description.split_whitespace().take(16).collect();
    let says = |wanted: &str| words.iter().any(|word| word.eq_ignore_ascii_case(wanted));
    let after = |wanted: &str| words.iter().skip_while(|word| **word != wanted).nth(1).copied();
    if says("removed") && says("call") {
        let name = after("to")?.rsplit([':', '.', '/']).next().filter(|name| is_name(name))?;
        Some(Lack::Effect(call(line, name).unwrap_or_else(|| shortened(name) + "()")).into())
    } else if says("boundary") {
        Some(boundary(line).unwrap_or(Lack::Sides(Relation::Equal).into()))
    } else if says("negated") && (says("conditional") || says("condition")) {
        Some(negated(line).unwrap_or(Lack::BothWays.into()))
    } else if says("return") {
        Some(
            Lack::Returned {
                other_than: after("with").filter(|value| is_literal(value)).map(shortened),
            }
            .into(),
        )
    } else {
        let mut operators =
            words.iter().filter_map(|word| Some(OPERATIONS.iter().find(|it| it.0 == *word)?.1));
        operation(line, operators.next()?, operators.next()?)
    }
}

/// For a replacement whose original is not known. A bare literal may stand for anything in the function, unless the
/// description names the function as what is replaced.
pub fn for_replacement(
    replacement: &Code,
    function: &str,
    description: Option<&str>,
) -> Option<Need> {
    let is_body = match description {
        Some(words) => {
            words.split_once("replace ").is_some_and(|(_, replaced)| replaced.starts_with(function))
        }
        None => replacement.tokens.len() > 1,
    };
    blocks::stub(replacement).filter(|_| is_body).map(Need::from)
}

/// With two candidates on a line, nothing tells which of them was mutated.
fn only(line: &Code, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let mut found = line.all().filter(|at| fits(*at));
    found.next().filter(|_| found.next().is_none())
}

fn call(line: &Code, name: &str) -> Option<String> {
    let at = only(line, |at| line.text(at) == name && line.text(at + 1) == "(")?;
    Some(line.quote(&(line.start(at, Rank::Power)..line.partner(at + 1)? + 1)))
}

fn boundary(line: &Code) -> Option<Need> {
    let at = only(line, |at| {
        line.rank(at) == Rank::Compare && matches!(line.text(at), "<" | "<=" | ">" | ">=")
    })?;
    let old = line.text(at);
    conditions::comparison(
        line,
        at,
        &old.strip_suffix('=').map_or_else(|| format!("{old}="), Into::into),
    )
}

fn negated(line: &Code) -> Option<Need> {
    if line.has(line.all(), &["&&", "||"]) {
        return None;
    }
    let keyword =
        only(line, |at| matches!(line.text(at), "if" | "while") && line.partner(at + 1).is_some());
    let compared = || only(line, |at| line.rank(at) == Rank::Compare);
    let branches = line.all().filter(|at| matches!(line.text(*at), "if" | "while" | "?")).count();
    conditions::negated(line, keyword.map(|at| at + 2).or_else(compared).filter(|_| branches <= 1)?)
}

fn operation(line: &Code, old: &str, new: &str) -> Option<Need> {
    let at = only(line, |at| line.text(at).starts_with(old) && line.rank(at) != Rank::Stop)?;
    let (left, right) = line.operands(at)?;
    arithmetic::swap(line, at, new)
        .or_else(|| Some(Lack::Value(line.quote(&(left.start..right.end))).into()))
}
