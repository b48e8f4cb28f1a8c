//! The rules for any other value that was removed or replaced.

use super::{arguments, characters, literals, regexes};
use crate::hints::advice::{Advice, Equivalence, MissingTest, Observation};
use crate::hints::consistency::is_truthy;
use crate::hints::decisions::{deciding, is_condition};
use crate::hints::facts;
use crate::hints::quote::quote;
use crate::hints::variables::{all_reads, is_local, is_written, later_mentions};
use crate::hints::{effects, flow};
use crate::source::parsed::{Assignment, Call, Code, Edit, Function, Kind, is_null};

pub fn advice<'a>(edit: &Edit<'a>) -> Advice<'a> {
    // The sign belongs to a number, and a closure stands for its result.
    let signed = edit.code.parent().filter(|outer| outer.number().is_some());
    let new = signed.map_or_else(|| edit.new.clone(), |number| edit.applied_to(number));
    let mut value = arguments::value_of(signed.unwrap_or(edit.code).unwrapped());
    if value.is(Kind::Function) && !is_null(&new) && !new.is_empty() {
        let is_returned = value.outer().is_some_and(|outer| outer.is(Kind::Return));
        value = Function { code: value }.body().unwrap_or(value);
        if is_returned && let Some(call) = Call::of(value) {
            return MissingTest::new(Observation::Calls(effects::callee_of(call))).into();
        }
    }

    if let Some(why) = arguments::equivalence(value, &new).or_else(|| equivalence(value, &new)) {
        return why.into();
    }
    if let Some(advice) = characters::advice(value, &new) {
        return advice;
    }
    if let Some(test) = at_place(value, value, &new).or_else(|| at_use_of_variable(value, &new)) {
        return test.into();
    }
    if value.is(Kind::Regex) {
        return flow::follow(value)
            .given([regexes::fact_without_subject(value.text(), &new)])
            .into();
    }
    arguments::advice(value, &new).unwrap_or_else(|| {
        let lost_value = arguments::other_than_default(value, None).filter(|_| is_null(&new));
        flow::follow(value).given(lost_value).into()
    })
}

/// The test for a value that is used at `place`, if that use decides the case.
fn at_place<'a>(place: Code<'a>, value: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    if is_pattern(value) {
        return regexes::test(place, value.text(), new);
    }
    let is_fixed = value.is_literal() || value.is(Kind::List);
    let as_literal = if is_fixed {
        literals::test(place, value, new)
    } else {
        literals::as_argument(place, value, new).filter(|_| place == value)
    };
    as_literal.or_else(|| arguments::in_lookup(place, value)).or_else(|| {
        // Only a variable that is tested for its truth comes here.
        let new_truth = is_truthy(new).filter(|_| place != value && is_condition(place))?;
        Some(deciding(place, facts::for_condition(value, !new_truth), Some(!new_truth)))
    })
}

/// A variable that keeps its first value stands for that value wherever it is used.
fn at_use_of_variable<'a>(value: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    let held = Call::with_argument(value)
        .filter(|(call, _)| is_pattern(value) && call.name() == "compile");
    let (Assignment { target, .. }, assignment) =
        Assignment::with_value(held.map_or(value, |(call, _)| call.code))?;
    if !target.is(Kind::Name) || assignment.is(Kind::NamedValue) {
        return None;
    }
    let mentions = later_mentions(target, assignment);
    let mut unchanged = mentions.into_iter().take_while(|mention| !is_written(*mention));
    unchanged.find_map(|read| Some(at_place(read, value, new)?.reaching(read)))
}

/// Whether the code is a regular expression, or the text that Python makes one from.
fn is_pattern(code: Code) -> bool {
    let is_for_regex = |(call, index): (Call, usize)| {
        index == 0 && call.name() != "escape" && call.receiver.is_some_and(|it| it.text() == "re")
    };
    code.is(Kind::Regex)
        || (code.is(Kind::Text) && Call::with_argument(code).is_some_and(is_for_regex))
}

/// Why it makes no difference which value a local variable or a parameter gets.
fn equivalence(value: Code, new: &str) -> Option<Equivalence> {
    let (assigned, assignment) = Assignment::with_value(value)?;
    if assignment.is(Kind::Parameter)
        && arguments::is_encoding(value)
        && new.eq_ignore_ascii_case(value.text())
    {
        return Some(Equivalence::CaseIsIgnored(quote(value)));
    }
    let Assignment { target, .. } = assigned;
    if !assignment.is(Kind::Assignment)
        || assigned.is_compound()
        || !value.is_literal()
        || !is_local(target)
    {
        return None;
    }
    let reads = all_reads(target)?;
    let are_falsy = [value.text(), new].iter().all(|literal| is_truthy(literal) == Some(false));
    if reads.is_empty() {
        Some(Equivalence::NeverRead(quote(target)))
    } else {
        (are_falsy && reads.into_iter().all(is_condition))
            .then(|| Equivalence::BothFalsy(quote(target)))
    }
}
