//! Recognises the code that makes an error, and the text that is its message.

use super::{Assignment, Call, Code, Kind, is_one_of};

/// These make an error or stop the program, although their names do not say so.
const OTHER_ERROR_CALLS: &str = "Errorf Wrap Wrapf panic expect context bail anyhow unreachable";
/// These take a condition, and then a message.
const ASSERTIONS: &str = "assert invariant require checkArgument checkState requireNonNull";
const FORMATTING_CALLS: &str =
    "format Format formatted Sprintf sprintf join to_string to_owned into";

/// Whether a call makes an error.
pub fn makes_error(call: Call) -> bool {
    let name = call.name();
    let is_thrown = call.code.outer().is_some_and(|outer| outer.is(Kind::Throw));
    let has_error_name = name.starts_with(char::is_uppercase)
        && (name.ends_with("Error") || name.ends_with("Exception"));
    is_thrown
        || has_error_name
        || is_one_of(name, OTHER_ERROR_CALLS)
        || call.path() == ["errors", "New"]
}

/// The name of the error or the assertion of which this code is the whole message. The message may
/// first be put into a variable, in the statement just before.
pub fn error_with_message(code: Code<'_>) -> Option<&str> {
    if !is_text(code) {
        return None;
    }
    error_with_argument(code).or_else(|| {
        let (Assignment { target, .. }, assignment) = Assignment::with_value(code)?;
        let statement =
            assignment.upwards().find(|it| it.parent().is_some_and(|it| it.is(Kind::Block)))?;
        let after = statement.bytes().end..statement.parent()?.bytes().end;
        let next = code.source.code_starting_in(&after).find(|later| !later.is(Kind::Comment))?;
        let mut uses =
            next.subtree().filter(|inner| inner.is(Kind::Name) && inner.text() == target.text());
        error_with_argument(uses.next().filter(|_| next.is(Kind::Throw))?)
    })
}

fn error_with_argument(code: Code<'_>) -> Option<&str> {
    if let Some(assertion) = code.outer().filter(|outer| outer.is(Kind::Assert)) {
        return (assertion.operands().get(1) == Some(&code)).then_some("assertion");
    }
    let (call, index) = Call::with_argument(code)?;
    if is_one_of(call.name(), ASSERTIONS) {
        return (index == 1).then_some("assertion");
    }
    // Any other text that an error gets may be a code, which programs read.
    let is_first_text = !call.arguments()[..index].iter().any(|earlier| is_text(*earlier));
    let name = Assignment::with_value(code).map(|(named, _)| named.target.text());
    let is_message = name.map_or(is_first_text, |name| is_one_of(name, "message msg"));
    (makes_error(call) && is_message).then(|| call.name())
}

/// Whether the code is a string, or builds one from a string.
pub fn is_text(code: Code) -> bool {
    let starts = std::iter::successors(Some(code.unwrapped()), |code| match code.binary() {
        Some((left, "+" | "%" | ".", right)) => {
            Some(if right.is(Kind::Text) { right } else { left })
        }
        _ => {
            let call = Call::of(*code).filter(|call| is_one_of(call.name(), FORMATTING_CALLS))?;
            call.receiver.filter(|it| it.is(Kind::Text)).or(call.arguments().first().copied())
        }
    });
    starts.last().is_some_and(|start| start.is(Kind::Text))
}
