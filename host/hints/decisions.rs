//! Finds the test in which one part of a condition decides the whole, and what that test can see.

use super::advice::{MissingTest, Observation};
use super::consistency::mentions;
use super::facts::{self, Fact, Property, is_boolean, is_conjunction};
use super::quote::quote;
use super::relation::Relation;
use super::variables::root_of;
use super::{effects, flow};
use crate::source::parsed::{Arm, Branching, Code, Function, Kind, is_null};
use std::cmp::Ordering;

/// A case in which a part of a condition has another value in the mutant.
pub struct Disagreement<'a> {
    pub part: Code<'a>,
    pub case: Vec<Fact>,
    /// The original's value in that case, if it is known.
    pub value: Option<bool>,
    /// Whether the mutant disagrees whenever the original has that value.
    pub is_always: bool,
    pub is_only_case: bool,
}

/// The test in which a part of a condition has this value, and decides the whole condition.
pub fn deciding<'a>(part: Code<'a>, case: Vec<Fact>, value: Option<bool>) -> MissingTest<'a> {
    Disagreement { part, case, value, is_always: false, is_only_case: false }.into_test()
}

/// The test for one side of a comparison that the mutant makes larger or smaller. Returns `None`
/// if the code is no side of a comparison. `shown` is the code that stands for that side in words.
pub fn at_boundary<'a>(
    side: Code<'a>,
    shown: Code<'a>,
    change: Ordering,
) -> Option<MissingTest<'a>> {
    let comparison = side.outer()?;
    let (left, operator, right) = side.operation_with_neighbour()?;
    let relation = Relation::of(operator)?;
    let (relation, other) =
        if left == side { (relation, right) } else { (relation.mirrored(), left) };
    if matches!(relation, Relation::Equal | Relation::Unequal)
        || relation.includes(Ordering::Equal) != relation.includes(change)
    {
        let fact = if side == shown {
            facts::related(left, Relation::Equal, right)
        } else {
            facts::related(other, Relation::Equal, shown)
        };
        return Some(deciding(comparison, vec![fact], Some(relation.includes(Ordering::Equal))));
    }
    // The result changes just beyond the boundary, on the side from which the mutant moves across.
    let fact = match (change, shown.is_literal()) {
        (Ordering::Greater, true) => Property::JustAbove(quote(shown)).of(other),
        (_, true) => Property::JustBelow(quote(shown)).of(other),
        (Ordering::Greater, false) => Property::JustBelow(quote(other)).of(shown),
        (_, false) => Property::JustAbove(quote(other)).of(shown),
    };
    Some(deciding(comparison, vec![fact], Some(relation.includes(change.reverse()))))
}

/// The test for a change within one side of an `==` or a `!=`. Most other values of that side give
/// the same result, unless the original's value is equal to the other side.
pub fn where_equal(code: Code<'_>) -> Option<MissingTest<'_>> {
    let mut around =
        code.upwards().skip(1).take_while(|it| !matches!(it.kind(), Kind::Block | Kind::Function));
    around.find_map(|comparison| {
        let (left, operator, right) =
            comparison.binary().filter(|(.., right)| !is_null(right.text()))?;
        let relation = Relation::of(operator)
            .filter(|it| matches!(it, Relation::Equal | Relation::Unequal))?;
        let fact = facts::related(left, Relation::Equal, right);
        Some(deciding(comparison, vec![fact], Some(relation == Relation::Equal)))
    })
}

/// Whether only the truth of the code matters.
pub fn is_condition(code: Code) -> bool {
    let (whole, _) = whole_condition(code);
    let outer = whole.outer();
    whole.wrapped().is_in_field(&["condition"])
        || whole.is_in_field(&["condition"])
        || Branching::with_condition(whole).is_some()
        || outer.is_some_and(|outer| matches!(outer.kind(), Kind::Filter | Kind::Assert))
        || code
            .upwards()
            .take_while(|outer| whole.contains(*outer))
            .skip(1)
            .any(|outer| outer.negated().is_some())
}

impl<'a> Disagreement<'a> {
    /// Adds what the rest of the condition must be for the part to decide it.
    pub fn into_test(self) -> MissingTest<'a> {
        let Self { part, mut case, value, mut is_always, is_only_case } = self;
        let (whole, is_negated) = whole_condition(part);
        let subject = root_of(part.negated().unwrap_or(part));
        let mut own_value = value;
        for (inner, outer) in
            part.upwards().zip(part.upwards().skip(1)).take_while(|(inner, _)| *inner != whole)
        {
            if outer.negated().is_some() {
                own_value = own_value.map(|value| !value);
            }
            let Some(neutral) = is_conjunction(outer) else { continue };
            is_always &= own_value == Some(neutral);
            for other in outer.operands().into_iter().filter(|other| !inner.contains(*other)) {
                // Without its guard, the code after it fails, and so has no value that could matter.
                let is_guarded = other.bytes().start > inner.bytes().start
                    && own_value == Some(!neutral)
                    && guards(part, subject, other);
                if !is_guarded {
                    case.extend(facts::for_condition(other, neutral));
                }
            }
        }

        let value = value.map(|value| value != is_negated);
        let arm = whole.upwards().take(4).find_map(Arm::of).filter(|arm| arm.guard == Some(whole));
        let mut test = match (Branching::with_condition(whole), value) {
            (Some((branching, code)), Some(value)) => {
                let skipped_branch = branching.branch(value).filter(|_| is_always);
                MissingTest { skipped_branch, ..effects::of_branch(branching, code, value) }
            }
            (None, Some(true)) if let Some(body) = arm.and_then(Arm::body) => {
                effects::of_block(body)
            }
            (None, Some(holds)) if whole.outer().is_some_and(|outer| outer.is(Kind::Assert)) => {
                let expected = if holds { Observation::DoesNotThrow } else { Observation::Throws };
                MissingTest::new(expected(Some("AssertionError".into())))
            }
            (None, Some(value)) if is_result_of_named_function(whole) => {
                MissingTest::new(Observation::ResultIs(value))
            }
            _ => flow::follow(whole),
        };
        // What is known of the branch is in the case already.
        test.must_reach.retain(|later| !whole.outer().is_some_and(|outer| outer.contains(*later)));
        MissingTest { is_only_case, ..test }.given(case)
    }
}

fn is_result_of_named_function(code: Code) -> bool {
    let Some(function) = Function::around(code).filter(|function| function.name().is_some()) else {
        return false;
    };
    let is_body = |outer| Some(outer) == function.body() && flow::is_value_of_block(code);
    let is_returned = code.outer().is_some_and(|outer| outer.is(Kind::Return) || is_body(outer));
    let last = code.operands().pop().filter(|_| is_conjunction(code).is_some()).unwrap_or(code);
    (is_returned || function.body() == Some(code))
        && (is_boolean(last) || !code.source.coerces_conditions())
}

/// The largest condition that the code is a part of, and whether it is negated in there.
fn whole_condition(part: Code<'_>) -> (Code<'_>, bool) {
    let (mut whole, mut is_negated) = (part, false);
    while let Some(outer) =
        whole.outer().filter(|outer| outer.negated().is_some() || is_conjunction(*outer).is_some())
    {
        is_negated ^= outer.negated().is_some();
        whole = outer;
    }
    (whole, is_negated)
}

/// Whether a check for a missing value or for a type makes a later operand safe to evaluate.
fn guards(part: Code, subject: Code, later: Code) -> bool {
    let checked = match part.binary() {
        Some((left, _, right)) if is_null(right.text()) || left.text().starts_with("typeof") => {
            root_of(left)
        }
        Some(_) => return false,
        None => subject,
    };
    checked.is(Kind::Name) && mentions(later.text(), checked.text())
}
