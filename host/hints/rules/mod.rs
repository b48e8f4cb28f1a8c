//! The rules that find the case in which a mutant differs from the original. A rule returns `None`
//! unless it is sure, and then the next, more general rule is tried.

mod arguments;
mod arithmetic;
mod characters;
mod conditions;
mod described;
mod literals;
mod methods;
mod regexes;
mod statements;
mod values;

pub use conditions::case_of_condition;
pub use described::{for_description, returned_value};

use super::advice::{Advice, Observation};
use super::decisions::where_equal;
use crate::source::parsed::Edit;

pub fn for_edit<'a>(edit: &Edit<'a>) -> Advice<'a> {
    let advice = statements::advice(edit)
        .or_else(|| conditions::advice(edit))
        .or_else(|| arithmetic::advice(edit))
        .or_else(|| methods::advice(edit))
        .unwrap_or_else(|| values::advice(edit));
    match advice {
        Advice::Test(test) if test.case.is_empty() && test.observation == Observation::Unknown => {
            where_equal(edit.code).unwrap_or(test).into()
        }
        advice => advice,
    }
}
