//! The rules for a change to a condition. Each finds the case in which the two versions disagree.

use crate::hints::advice::{Advice, Equivalence, MissingTest, Observation};
use crate::hints::consistency::mentions;
use crate::hints::facts::{self, Fact, Property, is_boolean, is_conjunction};
use crate::hints::quote::{quote, quote_condition};
use crate::hints::relation::Relation;
use crate::hints::variables::root_of;
use crate::hints::{effects, flow};
use crate::source::parsed::{
    Arm, Assignment, Branching, Code, Edit, Function, Kind, boolean_in, is_null, statements_of,
};
use std::cmp::Ordering;

/// A case in which a part of a condition has another value in the mutant.
struct Disagreement<'a> {
    part: Code<'a>,
    case: Vec<Fact>,
    /// The original's value in that case, if it is known.
    value: Option<bool>,
    /// Whether the mutant disagrees whenever the original has that value.
    is_always: bool,
    is_only_case: bool,
}

pub fn advice<'a>(edit: &Edit<'a>) -> Option<Advice<'a>> {
    if let Some(why) = same_at_boundary(edit) {
        return Some(why.into());
    }
    swapped_fallback(edit).or_else(|| Some(disagreement(edit)?.into_test())).map(Advice::from)
}

/// The case for a condition of which nothing but the mutated text is known.
pub fn case_of_condition(edit: &Edit) -> Vec<Fact> {
    disagreement(edit).map(|found| found.into_test().case).unwrap_or_default()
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

fn disagreement<'a>(edit: &Edit<'a>) -> Option<Disagreement<'a>> {
    let always = |part: Code<'a>, value: bool, is_only_case| {
        let case = facts::for_condition(part, value);
        Some(Disagreement { part, case, value: Some(value), is_always: true, is_only_case })
    };
    let code = edit.code.unwrapped();
    if code.is(Kind::Token) || code.is_in_field(&["operator"]) {
        let operation = code.parent()?;
        if operation.negated().is_some() {
            return always(operation, true, false).filter(|_| edit.is_removal());
        }
        return swapped_operator(operation, code, &edit.new).or_else(|| {
            let is_negated = Relation::of(code.text()).map(Relation::opposite)
                == Relation::of(&edit.new)
                && Relation::of(&edit.new).is_some();
            let is_membership = matches!(edit.new.as_str(), "in" | "not in");
            always(operation, true, false).filter(|_| is_negated || is_membership)
        });
    }
    if edit.adds_negation() {
        return always(code, true, false);
    }
    if code.is(Kind::Function) {
        // A callback that now returns nothing rejects every item.
        let body = Function { code }
            .body()
            .filter(|body| is_boolean(*body) || is_conjunction(*body).is_some())?;
        return always(body, true, true)
            .filter(|_| edit.new.rsplit(' ').next().is_some_and(is_null));
    }
    let is_fallback = is_conjunction(code).is_some()
        && code.operands().last().is_some_and(|last| is_fixed_value(*last));
    let can_be_forced = is_condition(code) || is_boolean(code) || is_conjunction(code).is_some();
    let forced = edit
        .forced_value()
        .or((is_null(&edit.new) && (is_boolean(code) || is_condition(code))).then_some(false))?;
    always(code, !forced, true).filter(|_| can_be_forced && !code.is_literal() && !is_fallback)
}

fn swapped_operator<'a>(
    operation: Code<'a>,
    operator: Code<'a>,
    new: &str,
) -> Option<Disagreement<'a>> {
    // A comparison may be one of a chain, such as `a < b < c`.
    let left = operation.parts().take_while(|part| *part != operator).last()?.unwrapped();
    let right = operation.parts().skip_while(|part| *part != operator).nth(1)?.unwrapped();
    let found = |case, value| {
        Some(Disagreement { part: operation, case, value, is_always: false, is_only_case: true })
    };
    if let Some(is_and) = is_conjunction(operation) {
        let is_swap = matches!((is_and, new), (true, "||" | "or") | (false, "&&" | "and"));
        // If the left side guards the right, the right cannot be evaluated without it.
        let guarded = root_of(left.negated().unwrap_or(left));
        let is_guard = left.binary().is_none_or(|(.., other)| is_null(other.text()))
            && guarded.is(Kind::Name)
            && !left.is(Kind::Call)
            && !left.is(Kind::Member)
            && mentions(right.text(), guarded.text());
        if is_guard && is_swap {
            let case =
                [facts::for_condition(left, is_and), facts::for_condition(right, !is_and)].concat();
            return found(case, Some(!is_and))
                .map(|found| Disagreement { is_only_case: false, ..found });
        }
        return found(
            vec![Fact::OnlyOne(quote_condition(left), quote_condition(right))],
            Some(!is_and),
        )
        .filter(|_| is_swap);
    }
    let (old, new) = (Relation::of(operator.text())?, Relation::of(new)?);
    let difference = old.difference(new)?;
    let value = if difference.excludes(old) {
        Some(false)
    } else {
        difference.excludes(new).then_some(true)
    };
    if value.is_some() {
        return found(vec![facts::related(left, difference, right)], value);
    }
    // Each version is true in a case of its own, and later code may hide the change in either.
    let only_in = |one: Relation, other: Relation| {
        [Relation::Less, Relation::Greater, Relation::Equal]
            .into_iter()
            .find(|it| !it.excludes(one) && it.excludes(other))
    };
    let cases = [only_in(old, new)?, only_in(new, old)?];
    let fact = if left.is_literal() {
        Fact::InTurn(quote(right), cases.map(Relation::mirrored), quote(left))
    } else {
        Fact::InTurn(quote(left), cases, quote(right))
    };
    found(vec![fact], None).filter(|_| new != old.opposite())
}

impl<'a> Disagreement<'a> {
    /// Adds what the rest of the condition must be for the part to decide it.
    fn into_test(self) -> MissingTest<'a> {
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

/// Whether the code is a default such as `8080` or `[]`, as opposed to a further condition.
fn is_fixed_value(code: Code) -> bool {
    let is_boolean_word = boolean_in(code.text()).is_some();
    !is_boolean_word
        && (code.is_literal()
            || matches!(code.kind(), Kind::Text | Kind::List | Kind::Map)
            || code.text().starts_with("new "))
}

/// `name || "none"` and `name && "none"` give different values for any name.
fn swapped_fallback<'a>(edit: &Edit<'a>) -> Option<MissingTest<'a>> {
    let operation = edit.code.parent().filter(|outer| outer.operator() == Some(edit.code))?;
    let (left, operator, right) = operation.binary()?;
    let is_value = operation.source.coerces_conditions()
        && !is_condition(operation)
        && !is_boolean(left)
        && !is_boolean(right);
    if operator != "??" && !(matches!(operator, "||" | "or") && is_value) {
        return None;
    }
    let mut case = facts::for_condition(left, true);
    if !matches!(right.text(), "\"\"" | "''" | "[]" | "{}" | "0") && !is_null(right.text()) {
        case.push(facts::related(left, Relation::Unequal, right));
    }
    Some(flow::follow(operation).given(case))
}

/// Choosing the larger or smaller of two values gives the same result either way if they are equal.
fn same_at_boundary(edit: &Edit) -> Option<Equivalence> {
    let comparison = edit.code.parent()?;
    let (left, operator, right) =
        comparison.binary().filter(|_| comparison.operator() == Some(edit.code))?;
    if Relation::of(operator)?.difference(Relation::of(&edit.new)?) != Some(Relation::Equal) {
        return None;
    }
    let (branching, _) = Branching::with_condition(comparison)?;
    let only_statement = |branch: Code<'_>| match statements_of(branch)[..] {
        [only] if only.is(Kind::Return) => {
            only.children().next().map(|value| (value.text().to_owned(), None))
        }
        [only] => Some(match Assignment::of(only).filter(|it| !it.is_compound()) {
            Some(assignment) => {
                (assignment.value.text().to_owned(), Some(assignment.target.text().to_owned()))
            }
            None => (only.text().to_owned(), None),
        }),
        _ => None,
    };
    let (value, target) = only_statement(branching.if_true)?;
    let other = match branching.if_false {
        Some(branch) => {
            only_statement(branch).filter(|(_, other_target)| *other_target == target)?.0
        }
        None => target?,
    };
    let is_choice = [[left, right], [right, left]]
        .iter()
        .any(|[one, two]| one.text() == value && two.text() == other);
    is_choice.then(|| Equivalence::SameAtBoundary(quote(left), quote(right)))
}
