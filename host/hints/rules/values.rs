//! The rules for any other change to a value. Each names the value by how it is used.

use crate::hints::advice::{Advice, MissingCheck};
use crate::hints::edit::{Edit, TokenChange};
use crate::hints::facts::Fact;
use crate::hints::quote::{quote, shortened};
use crate::source::fragment::{
    ELLIPSIS, Language, Precedence, Span, TokenList, is_name, is_string, number,
};

pub fn advice(edit: &Edit) -> Option<Advice> {
    let code = &edit.code;
    if let TokenChange::Swap(index, new) = edit.change
        && let Some(advice) = swapped_word(code, index, new)
    {
        return Some(advice);
    }
    let value = changed_value(edit)?;
    if let Some(fact) = lookup_default(code, &value).or_else(|| parameter_default(code, &value)) {
        return Some(MissingCheck::Case.given([fact]));
    }
    let check = error_argument(code, &value)
        .or_else(|| named_by_use(code, &value))
        .or_else(|| named_by_itself(code, &value))?;
    Some(check.into())
}

fn swapped_word(code: &TokenList, index: usize, new: &str) -> Option<Advice> {
    let old = code.text(index);
    if code.text_before(index) == "except" {
        Some(MissingCheck::Case.given([Fact::Throws]))
    } else if matches!(old, "break" | "continue") {
        Some(MissingCheck::LaterItems(old.into()).into())
    } else if matches!(old, "++" | "--") || code.precedence(index) == Precedence::Assignment {
        update(code, index).map(Advice::from)
    } else if code.is_identifier(index) && is_name(new) && code.text(index + 1) == "(" {
        Some(MissingCheck::SwappedCall { old: shortened(old), new: shortened(new) }.into())
    } else {
        None
    }
}

/// The check for `n += 1`, `n++` or `++n`.
fn update(code: &TokenList, operator: usize) -> Option<MissingCheck> {
    let left = code.extend_left(operator, Precedence::Power)..operator;
    let right = operator + 1..code.extend_right(operator + 1, Precedence::Assignment);
    let name = [&left, &right].into_iter().find(|side| !side.is_empty())?;
    let statement = quote(code, &(left.start..right.end));
    Some(MissingCheck::Update { name: quote(code, name), statement })
}

/// The smallest expression that contains the change and means something to a reader.
fn changed_value(edit: &Edit) -> Option<Span> {
    let Edit { code, original, .. } = edit;
    let changed = edit.changed_tokens();
    let is_swap = matches!(edit.change, TokenChange::Swap(..));
    if is_swap && code.precedence(changed.start) < Precedence::Operand {
        let (left, right) = code.operands(changed.start)?;
        return Some(left.start..right.end);
    }
    if is_swap && is_string(code.text(changed.start)) {
        return Some(changed);
    }

    let is_in_brackets = code.partner(original.start) == Some(original.end - 1);
    let smallest = match edit.change {
        TokenChange::Removal(_) if is_in_brackets => original.clone(),
        TokenChange::Removal(_) => value_of_item(code, &changed),
        _ => changed,
    };
    let expression = [&smallest, original].into_iter().find(|span| code.is_expression(span))?;
    Some(code.widen(expression, Precedence::Comparison))
}

/// An argument or a field, without its name and its comma.
fn value_of_item(code: &TokenList, item: &Span) -> Span {
    let Some(item) = code.split(item, |index| code.text(index) == ",").into_iter().next() else {
        return item.clone();
    };
    let is_named = item.len() > 2 && matches!(code.text(item.start + 1), ":" | "=");
    if is_named { item.start + 2..item.end } else { item }
}

/// The second argument of a lookup is used only if the key is missing.
fn lookup_default(code: &TokenList, value: &Span) -> Option<Fact> {
    let call = code.enclosing_call(value.start)?;
    let [key, default] = &call.arguments[..] else { return None };
    let is_lookup = match code.text(call.name) {
        // Many other methods are called `get`, but they seldom take a number.
        "get" => code.language == Language::Python && number(code.text(value.start)).is_some(),
        name => matches!(name, "getOrDefault" | "getOrElse"),
    };
    if !is_lookup || default != value || code.text_before(call.name) != "." {
        return None;
    }
    let map = operand_before(code, call.name - 1)?;
    Some(Fact::MissingKey { key: quote(code, key), map: quote(code, &map) })
}

/// The default of a parameter is used only if the argument is omitted.
fn parameter_default(code: &TokenList, value: &Span) -> Option<Fact> {
    let function = code.enclosing_call(value.start)?.name;
    let is_signature = matches!(code.text_before(function), "def" | "function");
    if !is_signature || code.text_before(value.start) != "=" {
        return None;
    }
    Some(Fact::Omitted(quote(code, &assigned_name(code, value.start - 1)?)))
}

fn error_argument(code: &TokenList, value: &Span) -> Option<MissingCheck> {
    let name = code.enclosing_call(value.start)?.name;
    let keyword = code.text_before(code.extend_left(name, Precedence::Power));
    if !matches!(keyword, "throw" | "raise") {
        return None;
    }
    Some(MissingCheck::ErrorArgument {
        error: shortened(code.text(name)),
        value: quote(code, value),
    })
}

/// The check for a complete expression that is matched, returned, passed or assigned.
fn named_by_use(code: &TokenList, span: &Span) -> Option<MissingCheck> {
    let next = code.text(span.end);
    if code.widen(span, Precedence::Assignment) != *span || matches!(next, "?" | "if") {
        return None;
    }
    let previous = span.start.checked_sub(1)?;
    let value = quote(code, span);

    match code.text(previous) {
        "case" => Some(MissingCheck::MatchArm(value)),
        "return" => Some(MissingCheck::ReturnValue { other_than: None }),
        // The value is one of several that are returned, as in `return a, b`.
        "," if code.text(0) == "return" && code.enclosing_bracket(previous).is_none() => {
            Some(MissingCheck::ReturnValue { other_than: None })
        }
        "(" | "," if span.len() == 1 && matches!(next, "," | ")") => {
            let callee = shortened(code.text(code.enclosing_call(span.start)?.name));
            Some(MissingCheck::Argument { callee, value })
        }
        "=" | ":=" | ":" => {
            let name = quote(code, &assigned_name(code, previous)?);
            let is_collection = matches!(code.text(span.start), "{" | "[" | ELLIPSIS);
            let is_empty = span.len() == 2;
            if is_collection && !is_empty {
                Some(MissingCheck::Contents(name))
            } else {
                Some(MissingCheck::Assignment { name, value })
            }
        }
        _ if code.precedence(previous) == Precedence::Assignment => update(code, previous),
        _ => None,
    }
}

/// The variable or field to the left of a `=` or a `:`.
fn assigned_name(code: &TokenList, operator: usize) -> Option<Span> {
    let name = operand_before(code, operator)?;
    let previous = code.text_before(name.start);
    let bracket = code.enclosing_bracket(operator).map(|index| code.text(index));

    if code.text(operator) == ":" {
        let is_field = matches!(previous, "" | "{" | ",") && matches!(bracket, None | Some("{"));
        return is_field.then_some(name);
    }
    if previous == ":" {
        // In `x: int = 1`, the operand before the `=` is the type.
        let variable = name.start.checked_sub(2)?;
        let colon_opens_block =
            code.contains_any(0..variable, &["if", "elif", "for", "while", "case"]);
        return (code.is_identifier(variable) && !colon_opens_block)
            .then_some(variable..variable + 1);
    }
    // In `a, b = pair`, no one name gets the value.
    if previous == "," && bracket.is_none() {
        return None;
    }
    let is_complete =
        previous == "(" || code.precedence_before(name.start) <= Precedence::Assignment;
    is_complete.then_some(name)
}

fn operand_before(code: &TokenList, index: usize) -> Option<Span> {
    let operand = code.extend_left(index, Precedence::Power)..index;
    if operand.is_empty() { None } else { Some(operand) }
}

/// Quotes the value itself. Returns `None` for a lone number, name or symbol, which would not tell
/// the reader which value is meant.
fn named_by_itself(code: &TokenList, span: &Span) -> Option<MissingCheck> {
    if span.len() == 1 && is_string(code.text(span.start)) {
        return Some(MissingCheck::Text(quote(code, span)));
    }
    let mut span = span.clone();
    // An index is quoted with what it indexes, as in `rows[0]`.
    if span.len() == 1
        && let Some(opener) = code.enclosing_bracket(span.start)
        && code.text(opener) == "["
        && let Some(closer) = code.partner(opener)
    {
        span = code.widen(&(opener..closer + 1), Precedence::Power);
    }
    let has_name =
        span.clone().map(|index| code.text(index)).any(|word| is_name(word) && word != ELLIPSIS);
    let min_tokens = if has_name { 2 } else { 3 };
    (span.len() >= min_tokens).then(|| MissingCheck::Value(quote(code, &span)))
}
