//! The rules for code that is gone: a function's body, a block, an arm, a statement, a call in a chain.

use crate::hints::code::{Code, Span};
use crate::hints::edit::{Change, Edit};
use crate::hints::lack::Lack;
use crate::hints::outline::Outline;
use crate::hints::tokens::Rank;
use crate::hints::words::{Language, is_literal, is_name};

/// For a function whose body, or last expression, became `replacement`. None unless that is a fixed value.
pub fn stub(replacement: &Code) -> Option<Lack> {
    let is_variable = |at| {
        let word = replacement.text(at);
        let is_path = matches!(replacement.before(at), "::" | ".")
            || matches!(replacement.text(at + 1), "::" | "!");
        is_name(word) && !is_literal(word) && !is_path && !word.starts_with(char::is_uppercase)
    };
    let all = replacement.all();
    let value = replacement.quote(&all);
    // The function may have nothing else to return.
    let may_be_void =
        matches!(&*value, "()" | "Ok(())") || replacement.has(replacement.all(), &["default"]);
    let lack = if may_be_void { Lack::Body } else { Lack::Returned { other_than: Some(value) } };
    (replacement.is_expression(&all) && !replacement.all().any(is_variable)).then_some(lack)
}

pub fn lack(
    Edit { code, change, original, replacement, is_result }: &Edit,
    outline: &Outline,
) -> Option<Lack> {
    if *is_result
        && outline.is_in_body
        && let Some(lack) = stub(replacement)
    {
        return Some(lack);
    }
    // A closure that was given a fixed result.
    if let Some(arrow) = code.outermost(original).find(|at| code.text(*at) == "=>")
        && replacement.has(0..3, &["=>"])
        && matches!(change, Change::Replacement(_, new) if replacement.is_constant(new))
    {
        return Some(Lack::Value(code.quote(&code.ungrouped(&(arrow + 1..original.end)))));
    }
    let Change::Removal(old) = change else { return None };
    let opener = old.start.wrapping_sub(1);
    if code.text(opener) == "{" && code.rank(opener) == Rank::Stop && original.contains(&opener) {
        return Some(if outline.is_in_body { Lack::Body } else { Lack::Block });
    }
    arm(code, original).or_else(|| step(code, old)).or_else(|| statement(code, old))
}

fn arm(code: &Code, span: &Span) -> Option<Lack> {
    let (start, mark) = match code.text(span.start) {
        "case" => (span.start + 1, ":"),
        _ if code.language == Language::Rust => (span.start, "=>"),
        _ => return None,
    };
    let end = code.outermost(span).find(|at| code.text(*at) == mark && *at > start)?;
    Some(Lack::Arm(code.quote(&(start..end))))
}

fn step(code: &Code, old: &Span) -> Option<Lack> {
    let is_call = matches!(code.text(old.start), "." | "?.")
        && code.partner(old.start + 2) == Some(old.end - 1);
    is_call.then(|| Lack::Step(code.quote(&(old.start + 1..old.end))))
}

fn statement(code: &Code, old: &Span) -> Option<Lack> {
    let is_whole =
        matches!(code.before(old.start), "" | ";" | "{" | "}") && code.before(old.end) != ",";
    // A decorator comes with the function below it.
    let end = old
        .clone()
        .find(|at| code.text(*at) == "def" && code.text(old.start) == "@")
        .unwrap_or(old.end);
    let span = old.start..end - usize::from(code.before(end) == ";");
    let is_field = code.text(old.start + 1) == ":";
    (is_whole && !is_field && span.len() > 1 && code.is_balanced(&span))
        .then(|| Lack::Effect(code.quote(&span)))
}
