//! The rules that find what the tests do not check. A rule returns `None` unless it is sure, and
//! then the next, more general rule is tried.

mod arithmetic;
mod blocks;
mod conditions;
mod described;
mod values;

pub use described::{for_description, for_replacement};

use super::advice::{Advice, MissingCheck};
use super::edit::Edit;
use super::surroundings::Surroundings;

/// The advice for a mutant whose original and replacement are both known.
pub fn for_edit(edit: &Edit, surroundings: &Surroundings) -> Option<Advice> {
    let advice = conditions::advice(edit)
        .or_else(|| blocks::missing_check(edit, surroundings).map(Advice::from))
        .or_else(|| arithmetic::advice(edit))
        .or_else(|| values::advice(edit))?;

    // The branch that returns a value says more about it than a part of its calculation does.
    let is_returned_in_branch = surroundings.returns_from_function
        && edit.code.text(0) == "return"
        && !surroundings.branch.is_empty();
    if is_returned_in_branch && matches!(advice.check, MissingCheck::Value(_)) {
        return Some(MissingCheck::ReturnValue { other_than: None }.into());
    }
    Some(advice)
}
