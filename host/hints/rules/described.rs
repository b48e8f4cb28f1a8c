//! The rules for a mutant that its engine describes in English and does not quote.

use crate::hints::advice::{Advice, MissingTest, Observation};
use crate::hints::quote::quote_text;
use crate::source::parsed::{Code, Edit, Function, Kind, ParsedSource, is_one_of};
use std::ops::Range;

/// Returns the mutated code or, without an `edit`, the code at the start of the line.
pub fn for_description<'a>(
    description: &str,
    edit: Option<&Edit<'a>>,
    source: &'a ParsedSource,
    line: &Range<usize>,
) -> Option<(Code<'a>, Advice<'a>)> {
    let first_on_line = || source.code_starting_in(line).find(|code| !code.is(Kind::Block));
    let code = edit.map(|edit| edit.code).or_else(first_on_line)?;
    let function = Function::around(code).and_then(|function| function.name());
    let advice = match (returned_value(description, function), edit) {
        // A test cannot call a closure by itself.
        (Some(_), Some(edit)) if function.is_none() => super::for_edit(edit),
        (Some(value), _) => MissingTest::new(Observation::ReturnsOtherThan(value)).into(),
        (None, Some(edit)) => super::for_edit(edit),
        (None, None) => MissingTest::new(Observation::Unknown).into(),
    };
    Some((code, advice))
}

/// The value that the description says a function now returns.
pub fn returned_value(description: &str, function: Option<&str>) -> Option<String> {
    let (subject, value) = description.split_once(" with ")?;
    let replaces_body = function.is_some_and(|name| subject.contains(&format!("{name} -> ")));
    let is_about_result = replaces_body || subject.split(' ').any(|word| word == "return");
    let value = value.split(" for ").next().filter(|value| !is_one_of(value, "() Ok(())"))?;
    is_about_result.then(|| quote_text(value))
}
