//! The rules for any other change to a value: each names it by where it goes.

use crate::hints::code::{Code, ELLIPSIS, Span, shortened};
use crate::hints::edit::{Change, Edit};
use crate::hints::facts::Fact;
use crate::hints::lack::{Lack, Need};
use crate::hints::tokens::Rank;
use crate::hints::words::{Language, is_name, is_string, number};

pub fn need(edit: &Edit) -> Option<Need> {
    let code = &edit.code;
    if let Change::Swap(at, new) = edit.change
        && let Some(need) = other_word(code, at, new)
    {
        return Some(need);
    }
    let value = value(edit)?;
    let placed = || {
        carried(code, &value).or_else(|| destination(code, &value)).or_else(|| plain(code, &value))
    };
    let case = missing_key(code, &value).or_else(|| omitted_parameter(code, &value));
    case.map(|fact| Lack::Case.given([fact])).or_else(|| placed().map(Need::from))
}

fn other_word(code: &Code, at: usize, new: &str) -> Option<Need> {
    let old = code.text(at);

    let lack = match old {
        _ if code.before(at) == "except" => return Some(Lack::Case.given([Fact::Throws])),
        "break" | "continue" => Lack::LaterItems(old.into()),
        _ if matches!(old, "++" | "--") || code.rank(at) == Rank::Assign => update(code, at)?,
        _ if is_name(old)
            && is_name(new)
            && code.text(at + 1) == "("
            && code.rank(at) == Rank::Operand =>
        {
            Lack::Rivals(shortened(old), shortened(new))
        }
        _ => return None,
    };
    Some(lack.into())
}

/// `n += 1`, `n++` or `++n`.
fn update(code: &Code, operator: usize) -> Option<Lack> {
    let (left, right) = (
        code.start(operator, Rank::Power)..operator,
        operator + 1..code.end(operator + 1, Rank::Assign),
    );
    let name = [&left, &right].into_iter().find(|side| !side.is_empty())?;
    Some(Lack::Updated { name: code.quote(name), statement: code.quote(&(left.start..right.end)) })
}

/// The smallest expression that holds the change and means something to a reader.
fn value(Edit { code, change, original, .. }: &Edit) -> Option<Span> {
    let changed = match change {
        Change::Swap(at, _) if code.rank(*at) < Rank::Operand => {
            return code.operands(*at).map(|(left, right)| left.start..right.end);
        }
        Change::Swap(at, _) if is_string(code.text(*at)) => return Some(*at..at + 1),
        Change::Swap(at, _) | Change::Negation(at) => *at..at + 1,
        Change::Removal(_) if code.partner(original.start) == Some(original.end - 1) => {
            original.clone()
        }
        Change::Removal(old) => item_value(code, old),
        Change::Replacement(old, _) => old.clone(),
    };
    let span = [changed, original.clone()].into_iter().find(|span| code.is_expression(span))?;
    Some(code.widen(&span, Rank::Compare))
}

/// An argument or a field without its comma and its name.
fn item_value(code: &Code, item: &Span) -> Span {
    let Some(item) = code.split(item, |at| code.text(at) == ",").into_iter().next() else {
        return item.clone();
    };
    let is_named = item.len() > 2 && matches!(code.text(item.start + 1), ":" | "=");
    item.start + 2 * usize::from(is_named)..item.end
}

/// The second argument of a lookup, which is used only for a missing key.
fn missing_key(code: &Code, value: &Span) -> Option<Fact> {
    let call = code.call(value.start)?;
    let [key, default] = &call.arguments[..] else { return None };
    let is_lookup = match code.text(call.name) {
        // Much else is called `get`, and seldom takes a number.
        "get" => code.language == Language::Python && number(code.text(value.start)).is_some(),
        name => matches!(name, "getOrDefault" | "getOrElse"),
    };
    let dot = call
        .name
        .checked_sub(1)
        .filter(|at| is_lookup && default == value && code.text(*at) == ".")?;
    let map = Some(code.start(dot, Rank::Power)..dot).filter(|map| !map.is_empty())?;
    Some(Fact::Missing { key: code.quote(key), map: code.quote(&map) })
}

fn omitted_parameter(code: &Code, value: &Span) -> Option<Fact> {
    let is_signature = matches!(code.before(code.call(value.start)?.name), "def" | "function");
    let mark = value.start.checked_sub(1).filter(|at| is_signature && code.text(*at) == "=")?;
    Some(Fact::Omitted(code.quote(&target(code, mark)?)))
}

fn carried(code: &Code, value: &Span) -> Option<Lack> {
    let name = code.call(value.start)?.name;
    let is_thrown = matches!(code.before(code.start(name, Rank::Power)), "throw" | "raise");
    is_thrown.then(|| Lack::Carried { error: shortened(code.text(name)), value: code.quote(value) })
}

fn destination(code: &Code, span: &Span) -> Option<Lack> {
    let is_whole =
        code.widen(span, Rank::Assign) == *span && !matches!(code.text(span.end), "?" | "if");
    let (mark, value) = (span.start.checked_sub(1).filter(|_| is_whole)?, code.quote(span));

    match code.text(mark) {
        "case" => Some(Lack::Arm(value)),
        "return" => Some(Lack::Returned { other_than: None }),
        "," if code.text(0) == "return" && code.opener(mark).is_none() => {
            Some(Lack::Returned { other_than: None })
        }
        "(" | "," if span.len() == 1 && matches!(code.text(span.end), "," | ")") => {
            Some(Lack::Passed { callee: shortened(code.text(code.call(span.start)?.name)), value })
        }
        "=" | ":=" | ":" => {
            let name = code.quote(&target(code, mark)?);
            Some(match code.text(span.start) {
                "{" | "[" | ELLIPSIS if span.len() != 2 => Lack::Contents(name),
                _ => Lack::Setting { name, value },
            })
        }
        _ if code.rank(mark) == Rank::Assign => update(code, mark),
        _ => None,
    }
}

/// The variable or field to the left of a `=` or a `:`.
fn target(code: &Code, mark: usize) -> Option<Span> {
    let name = Some(code.start(mark, Rank::Power)..mark).filter(|name| !name.is_empty())?;
    let opener = code.opener(mark).map(|at| code.text(at));
    match (code.before(name.start), code.text(mark)) {
        ("" | "{" | ",", ":") => matches!(opener, None | Some("{")).then_some(name),
        (_, ":") => None,
        // What stands here is a type.
        (":", _) => {
            let name = name.start.checked_sub(2).filter(|at| code.rank(*at) == Rank::Operand)?;
            let is_declared = is_name(code.text(name))
                && !code.has(0..name, &["if", "elif", "for", "while", "case"]);
            is_declared.then_some(name..name + 1)
        }
        // One of several, as in `a, b = pair`.
        (",", _) if opener.is_none() => None,
        (before, _) => {
            (before == "(" || code.rank(name.start.wrapping_sub(1)) <= Rank::Assign).then_some(name)
        }
    }
}

/// A lone number or symbol tells nobody which value is meant.
fn plain(code: &Code, span: &Span) -> Option<Lack> {
    if span.len() == 1 && is_string(code.text(span.start)) {
        return Some(Lack::Text(code.quote(span)));
    }
    let brackets = code
        .opener(span.start)
        .filter(|_| span.len() == 1)
        .and_then(|at| Some(at..code.partner(at)? + 1));
    let span = brackets
        .filter(|it| code.text(it.start) == "[")
        .map_or(span.clone(), |it| code.widen(&it, Rank::Power));
    let has_name = span.clone().any(|at| is_name(code.text(at)) && code.text(at) != ELLIPSIS);
    (span.len() > 1 && (has_name || span.len() > 2)).then(|| Lack::Value(code.quote(&span)))
}
