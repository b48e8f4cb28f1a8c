//! The rules for a mutant that its engine describes in English and does not quote. The description
//! becomes an edit if just one place on the mutant's line fits it.

use crate::hints::advice::{Advice, MissingTest, Observation};
use crate::hints::facts::is_conjunction;
use crate::hints::quote::quote_text;
use crate::source::parsed::{Call, Code, Edit, Function, Kind, ParsedSource, is_one_of};
use std::ops::Range;

/// Returns the mutated code or, if that cannot be told, the code at the start of the line.
pub fn for_description<'a>(
    description: &str,
    source: &'a ParsedSource,
    line: &Range<usize>,
) -> Option<(Code<'a>, Advice<'a>)> {
    let on_line: Vec<_> = source.code_starting_in(line).collect();
    if let Some(edit) = edit_for(description, &on_line) {
        return Some((edit.code, super::for_edit(&edit)));
    }
    let first = *on_line.iter().find(|code| !code.is(Kind::Block))?;
    let symbol = Function::around(first).and_then(|function| function.name());
    let observation = returned_value(description, symbol)
        .map_or(Observation::Unknown, Observation::ReturnsOtherThan);
    Some((first, MissingTest::new(observation).into()))
}

/// The value that the description says a function now returns.
pub fn returned_value(description: &str, function: Option<&str>) -> Option<String> {
    let (subject, value) = description.split_once(" with ")?;
    let replaces_body = function.is_some_and(|name| subject.contains(&format!("{name} -> ")));
    let is_about_result = replaces_body || subject.split(' ').any(|word| word == "return");
    let value = value.split(" for ").next().filter(|value| !is_one_of(value, "() Ok(())"))?;
    is_about_result.then(|| quote_text(value))
}

fn edit_for<'a>(description: &str, on_line: &[Code<'a>]) -> Option<Edit<'a>> {
    let words: Vec<_> = description.split_whitespace().map(str::to_lowercase).collect();
    let says = |wanted: &str| words.iter().any(|word| word == wanted);
    let only = |fits: &dyn Fn(Code) -> bool| {
        let mut found = on_line.iter().copied().filter(|code| fits(*code));
        found.next().filter(|_| found.next().is_none())
    };
    let is_operator = |code: Code, operators: &str| {
        let is_in_operation = code
            .parent()
            .is_some_and(|it| matches!(it.kind(), Kind::Binary | Kind::Assignment | Kind::Update));
        is_in_operation && code.is(Kind::Token) && is_one_of(code.text(), operators)
    };

    let (code, new) = if says("removed") && says("call") {
        // The name is qualified, as in `java/util/List::clear`.
        let name = description.rsplit([':', '.', '/', ' ']).next()?;
        (only(&|code| Call::of(code).is_some_and(|call| call.name() == name))?, String::new())
    } else if says("boundary") {
        let operator = only(&|code| is_operator(code, "< <= > >="))?;
        (
            operator,
            operator
                .text()
                .strip_suffix('=')
                .map_or_else(|| format!("{}=", operator.text()), String::from),
        )
    } else if says("negated") && (says("conditional") || says("condition")) {
        let is_comparison =
            |code: Code| code.operator().is_some_and(|it| is_operator(it, "< <= > >= == !="));
        let is_whole =
            |code: Code| code.is_in_field(&["condition"]) && !is_comparison(code.unwrapped());
        let condition = only(&|code| is_whole(code) || is_comparison(code))?.unwrapped();
        (
            Some(condition).filter(|it| is_conjunction(*it).is_none())?,
            format!("!({})", condition.text()),
        )
    } else {
        let mut operators = words.iter().filter_map(|word| operator_named(word));
        let (old, new) = (operators.next()?, operators.next()?);
        // An addition may also be written `+=` or `++`.
        (only(&|code| is_operator(code, &format!("{old} {old}= {old}{old}")))?, new.into())
    };
    Some(Edit { code, new })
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
