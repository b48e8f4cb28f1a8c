//! The rules for a mutant whose original or replacement is unknown. They read the engine's
//! description as English, and look for what it describes in the mutant's statement.

use super::{arithmetic, blocks, conditions};
use crate::hints::advice::{Advice, MissingCheck};
use crate::hints::facts::Relation;
use crate::hints::quote::{quote, shortened};
use crate::source::fragment::{Precedence, TokenList, is_literal, is_name};

/// How many words of a description are read.
const MAX_WORDS: usize = 16;

/// The advice for a mutant without a replacement. `code` is the mutant's statement, and is empty if
/// the source is missing.
pub fn for_description(description: &str, code: &TokenList) -> Option<Advice> {
    let words: Vec<_> = description.split_whitespace().take(MAX_WORDS).collect();
    let says = |wanted: &str| words.iter().any(|word| word.eq_ignore_ascii_case(wanted));

    if says("removed") && says("call") {
        removed_call(code, word_after(&words, "to")?)
    } else if says("boundary") {
        Some(changed_boundary(code).unwrap_or(MissingCheck::ComparisonCase(Relation::Equal).into()))
    } else if says("negated") && (says("conditional") || says("condition")) {
        Some(negated_condition(code).unwrap_or(MissingCheck::BothOutcomes.into()))
    } else if says("return") {
        let value = word_after(&words, "with").filter(|word| is_literal(word));
        Some(MissingCheck::ReturnValue { other_than: value.map(shortened) }.into())
    } else {
        let mut operators = words.iter().filter_map(|word| operator_named(word));
        swapped_operator(code, operators.next()?, operators.next()?)
    }
}

/// The advice for a mutant without an original, if its replacement is the body of `function`. A
/// bare literal could replace anything in the function, so it counts as the body only if the
/// description says that the function was replaced.
pub fn for_replacement(
    replacement: &TokenList,
    function: &str,
    description: Option<&str>,
) -> Option<Advice> {
    let is_body = match description {
        Some(description) => description.split_once("replace ")?.1.starts_with(function),
        None => replacement.len() > 1,
    };
    if !is_body {
        return None;
    }
    blocks::stubbed_function(replacement).map(Advice::from)
}

fn word_after<'a>(words: &[&'a str], wanted: &str) -> Option<&'a str> {
    let index = words.iter().position(|word| *word == wanted)?;
    words.get(index + 1).copied()
}

fn operator_named(word: &str) -> Option<&'static str> {
    match word {
        "addition" => Some("+"),
        "subtraction" => Some("-"),
        "multiplication" => Some("*"),
        "division" => Some("/"),
        "modulus" => Some("%"),
        _ => None,
    }
}

/// The one token that matches. If several do, nothing tells which of them was mutated.
fn only_token(code: &TokenList, matches: impl Fn(usize) -> bool) -> Option<usize> {
    let mut found = code.all().filter(|index| matches(*index));
    match (found.next(), found.next()) {
        (Some(index), None) => Some(index),
        _ => None,
    }
}

/// `callee` is a qualified name, such as `java/util/List::clear`.
fn removed_call(code: &TokenList, callee: &str) -> Option<Advice> {
    let name = callee.rsplit([':', '.', '/']).next().filter(|name| is_name(name))?;
    let call = quote_call(code, name).unwrap_or_else(|| shortened(name) + "()");
    Some(MissingCheck::Effect(call).into())
}

fn quote_call(code: &TokenList, name: &str) -> Option<String> {
    let name = only_token(code, |index| code.text(index) == name && code.text(index + 1) == "(")?;
    let call = code.extend_left(name, Precedence::Power)..code.partner(name + 1)? + 1;
    Some(quote(code, &call))
}

fn changed_boundary(code: &TokenList) -> Option<Advice> {
    let operator = only_token(code, |index| {
        code.precedence(index) == Precedence::Comparison
            && matches!(code.text(index), "<" | "<=" | ">" | ">=")
    })?;
    let new = match code.text(operator) {
        "<" => "<=",
        "<=" => "<",
        ">" => ">=",
        _ => ">",
    };
    conditions::swapped_comparison(code, operator, new)
}

/// Returns `None` unless the statement has just one condition that could have been negated.
fn negated_condition(code: &TokenList) -> Option<Advice> {
    let branches = code.all().filter(|index| matches!(code.text(*index), "if" | "while" | "?"));
    if branches.count() > 1 || code.contains_any(code.all(), &["&&", "||"]) {
        return None;
    }
    let keyword = only_token(code, |index| {
        matches!(code.text(index), "if" | "while") && code.partner(index + 1).is_some()
    });
    let in_condition = match keyword {
        Some(keyword) => keyword + 2,
        None => only_token(code, |index| code.precedence(index) == Precedence::Comparison)?,
    };
    conditions::negated_condition(code, in_condition)
}

fn swapped_operator(code: &TokenList, old: &str, new: &str) -> Option<Advice> {
    // An addition may also be written `+=` or `++`, so those count as candidates.
    let operator = only_token(code, |index| {
        code.text(index).starts_with(old) && code.precedence(index) != Precedence::Boundary
    })?;
    let (left, right) = code.operands(operator)?;
    arithmetic::swapped_token(code, operator, new)
        .or_else(|| Some(MissingCheck::Value(quote(code, &(left.start..right.end))).into()))
}
