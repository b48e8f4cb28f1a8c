//! The rules for code that was removed: a function's body, a block, the arm of a `match`, a
//! statement, or a call in a chain.

use crate::hints::advice::MissingCheck;
use crate::hints::edit::{Edit, TokenChange};
use crate::hints::quote::quote;
use crate::hints::surroundings::Surroundings;
use crate::source::fragment::{Language, Precedence, Span, TokenList, is_literal, is_name};

pub fn missing_check(edit: &Edit, surroundings: &Surroundings) -> Option<MissingCheck> {
    if edit.is_block_value
        && surroundings.is_directly_in_body
        && let Some(check) = stubbed_function(&edit.replacement)
    {
        return Some(check);
    }
    if let Some(check) = stubbed_closure(edit) {
        return Some(check);
    }
    let TokenChange::Removal(removed) = &edit.change else { return None };
    emptied_block(edit, removed, surroundings)
        .or_else(|| removed_arm(&edit.code, &edit.original))
        .or_else(|| removed_chained_call(&edit.code, removed))
        .or_else(|| removed_statement(&edit.code, removed))
}

/// The check for a function whose body or last expression became `replacement`. Returns `None`
/// unless the replacement is a fixed value.
pub fn stubbed_function(replacement: &TokenList) -> Option<MissingCheck> {
    let all = replacement.all();
    if !replacement.is_expression(&all) || all.clone().any(|index| is_variable(replacement, index))
    {
        return None;
    }
    let value = quote(replacement, &all);
    // The function may have nothing else to return.
    if matches!(&*value, "()" | "Ok(())") || replacement.contains_any(all, &["default"]) {
        return Some(MissingCheck::FunctionBody);
    }
    Some(MissingCheck::ReturnValue { other_than: Some(value) })
}

fn is_variable(code: &TokenList, index: usize) -> bool {
    let word = code.text(index);
    let is_path_or_macro =
        matches!(code.text_before(index), "::" | ".") || matches!(code.text(index + 1), "::" | "!");
    is_name(word) && !is_literal(word) && !is_path_or_macro && !word.starts_with(char::is_uppercase)
}

/// The check for an arrow function that was given a fixed result, as in `() => undefined`.
fn stubbed_closure(edit: &Edit) -> Option<MissingCheck> {
    let Edit { code, original, replacement, change, .. } = edit;
    let TokenChange::Replacement { new, .. } = change else { return None };
    let arrow = code.outermost(original).find(|index| code.text(*index) == "=>")?;
    if !replacement.contains_any(0..3, &["=>"]) || !replacement.is_constant(new) {
        return None;
    }
    let body = code.without_parentheses(&(arrow + 1..original.end));
    Some(MissingCheck::Value(quote(code, &body)))
}

fn emptied_block(edit: &Edit, removed: &Span, surroundings: &Surroundings) -> Option<MissingCheck> {
    let brace = removed.start.checked_sub(1)?;
    let is_block = edit.code.text(brace) == "{"
        && edit.code.precedence(brace) == Precedence::Boundary
        && edit.original.contains(&brace);
    if !is_block {
        None
    } else if surroundings.is_directly_in_body {
        Some(MissingCheck::FunctionBody)
    } else {
        Some(MissingCheck::Block)
    }
}

fn removed_arm(code: &TokenList, arm: &Span) -> Option<MissingCheck> {
    let (start, after_pattern) = if code.text(arm.start) == "case" {
        (arm.start + 1, ":")
    } else if code.language == Language::Rust {
        (arm.start, "=>")
    } else {
        return None;
    };
    let end =
        code.outermost(arm).find(|&index| index > start && code.text(index) == after_pattern)?;
    Some(MissingCheck::MatchArm(quote(code, &(start..end))))
}

fn removed_chained_call(code: &TokenList, removed: &Span) -> Option<MissingCheck> {
    let is_one_call = matches!(code.text(removed.start), "." | "?.")
        && code.partner(removed.start + 2) == Some(removed.end - 1);
    is_one_call.then(|| MissingCheck::ChainedCall(quote(code, &(removed.start + 1..removed.end))))
}

fn removed_statement(code: &TokenList, removed: &Span) -> Option<MissingCheck> {
    let starts_statement = matches!(code.text_before(removed.start), "" | ";" | "{" | "}");
    let is_list_item = code.text_before(removed.end) == ",";
    let is_field = code.text(removed.start + 1) == ":";
    if !starts_statement || is_list_item || is_field {
        return None;
    }

    let mut statement = removed.clone();
    // The original of a removed decorator includes the function below it.
    if code.text(removed.start) == "@"
        && let Some(function) = removed.clone().find(|index| code.text(*index) == "def")
    {
        statement.end = function;
    }
    if code.text_before(statement.end) == ";" {
        statement.end -= 1;
    }
    if statement.len() <= 1 || !code.is_balanced(&statement) {
        return None;
    }
    Some(MissingCheck::Effect(quote(code, &statement)))
}
