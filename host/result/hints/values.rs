//! The rules for any other change to a value: each names it by where it goes.

use super::code::{Code, ELLIPSIS, Span, shortened};
use super::edit::{Change, Edit};
use super::facts::Fact;
use super::lack::{Lack, Need};
use super::tokens::Rank;
use super::words::{Language, is_name, is_string, number};

pub fn need(edit: &Edit) -> Option<Need> {
    let code = &edit.code;
    if let Change::Swap(at, new) = edit.change
        && let Some(lack) = other_name(code, at, new)
    {
        return Some(lack.into());
    }
    let value = value(edit)?;
    let is_whole = code.widen(&value, Rank::Assign) == value;
    let placed = || carried(code, &value).or_else(|| is_whole.then(|| destination(code, &value))?);
    let plain = || (code.text(value.start) != ELLIPSIS).then(|| Lack::Value(code.quote(&value)));
    default(code, &value).or_else(|| placed().or_else(plain).map(Need::from))
}

fn other_name(code: &Code, at: usize, new: &str) -> Option<Lack> {
    let old = code.quote(&(at..at + 1));
    match &*old {
        "break" | "continue" => Some(Lack::LaterItems(old)),
        _ if is_name(&old) && is_name(new) && code.text(at + 1) == "(" && code.rank(at) == Rank::Operand => {
            Some(Lack::Rivals(old, shortened(new)))
        }
        _ => None,
    }
}

/// The smallest expression that holds the change and means something to a reader.
fn value(edit: &Edit) -> Option<Span> {
    let (code, mut old) = (&edit.code, edit.old());
    if matches!(edit.change, Change::Swap(..)) && code.rank(old.start) < Rank::Operand {
        return code.operands(old.start).map(|(left, right)| left.start..right.end);
    }
    if old.len() == 1 && is_string(code.text(old.start)) {
        return Some(old);
    }
    old.start += usize::from(code.text(old.start) == "," && old.len() > 1);
    old.end -= usize::from(code.before(old.end) == "," && old.len() > 1);
    // What a dropped field or keyword argument had for its value.
    old.start += if old.len() > 2
        && matches!(code.text(old.start + 1), ":" | "=")
        && code.is_expression(&(old.start + 2..old.end))
        && !is_emptied(edit)
    {
        2
    } else {
        0
    };
    let span = if is_emptied(edit) || !code.is_expression(&old) { edit.original.clone() } else { old };
    let span = Some(span).filter(|span| code.is_expression(span))?;
    let operand = code.widen(&span, Rank::Compare);
    let is_meaningful = operand
        .clone()
        .any(|at| code.text(at).contains(|it: char| !it.is_ascii_punctuation()) || code.partner(at).is_some());
    is_meaningful.then_some(operand)
}

/// Whether a list or an object lost all that it held.
fn is_emptied(Edit { code, change, original, .. }: &Edit) -> bool {
    matches!(change, Change::Removal(old) if original.start + 1 == old.start && code.partner(original.start) == Some(old.end))
}

/// The second argument of a lookup, which is used only for a missing key.
fn default(code: &Code, value: &Span) -> Option<Need> {
    let call = code.call(value.start)?;
    let [key, default] = &call.arguments[..] else { return None };
    let is_lookup = match code.text(call.name) {
        "get" => code.language == Language::Python && number(code.text(value.start)).is_some(),
        name => matches!(name, "getOrDefault" | "getOrElse"),
    };
    let dot = call.name.checked_sub(1).filter(|at| is_lookup && default == value && code.text(*at) == ".")?;
    let map = code.quote(&(code.start(dot, Rank::Power)..dot));
    Some(Lack::Case.given([Fact::Missing { key: code.quote(key), map }]))
}

fn carried(code: &Code, value: &Span) -> Option<Lack> {
    let name = code.call(value.start)?.name;
    let is_thrown = matches!(code.before(code.start(name, Rank::Power)), "throw" | "raise");
    // The message shows the result of a calculation, and not its text.
    (is_thrown && code.loosest(value) == Rank::Operand)
        .then(|| Lack::Carried { error: code.quote(&(name..name + 1)), value: code.quote(value) })
}

fn destination(code: &Code, span: &Span) -> Option<Lack> {
    let (mark, value) = (span.start.checked_sub(1)?, code.quote(span));
    let call = code.call(span.start);
    match code.text(mark) {
        "case" => Some(Lack::Arm(value)),
        "(" | "," => Some(Lack::Passed { callee: code.quote(&call.map(|it| it.name..it.name + 1)?), value }),
        "=" | ":=" | ":" if code.text(span.end) != "?" && code.text(span.end) != "if" => {
            let name = code.quote(&target(code, mark)?);
            let is_parameter = call.is_some_and(|call| matches!(code.before(call.name), "def" | "function"));
            Some(if is_parameter { Lack::Omitted { parameter: name } } else { Lack::Setting { name, value } })
        }
        _ => None,
    }
}

/// The variable or field to the left of a `=` or `:`.
fn target(code: &Code, mark: usize) -> Option<Span> {
    let name = Some(code.start(mark, Rank::Power)..mark).filter(|name| !name.is_empty())?;
    let is_in_braces = code.opener(mark).is_none_or(|opener| code.text(opener) == "{");
    match (code.before(name.start), code.text(mark)) {
        // What stands here is the type.
        (":", "=") => target(code, name.start - 1).or_else(|| {
            let name = name.start.checked_sub(2)?;
            (is_name(code.text(name)) && !code.has(name.saturating_sub(1)..name + 1, &["if", "else", "case"]))
                .then_some(name..name + 1)
        }),
        ("" | "{" | ",", ":") => is_in_braces.then_some(name),
        (_, ":") => None,
        // One of several, as in `a, b = pair`.
        (",", _) if code.opener(mark).is_none() => None,
        _ => (code.rank(name.start.wrapping_sub(1)) <= Rank::Assign).then_some(name),
    }
}
