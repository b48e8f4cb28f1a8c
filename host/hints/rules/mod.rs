//! From a mutation to what the tests lack. A rule that cannot be sure gives way to the next, and plainer, one.

mod arithmetic;
mod blocks;
mod conditions;
mod described;
mod values;

pub use described::{for_description, for_replacement};

use super::edit::Edit;
use super::lack::{Lack, Need};
use super::outline::Outline;

pub fn for_edit(edit: &Edit, outline: &Outline) -> Option<Need> {
    let need = conditions::need(edit)
        .or_else(|| blocks::lack(edit, outline).map(Need::from))
        .or_else(|| arithmetic::need(edit))
        .or_else(|| values::need(edit))?;
    // The branch that returns a value says more about it than a piece of its calculation does.
    let is_returned =
        outline.is_direct && edit.code.text(0) == "return" && !outline.branch.is_empty();
    Some(match need.lack {
        Lack::Value(_) if is_returned => Lack::Returned { other_than: None }.into(),
        _ => need,
    })
}
