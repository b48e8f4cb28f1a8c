//! The rules for a change to a condition. Each finds the case in which the two versions disagree.

use crate::hints::advice::{Advice, Doubt, Equivalence, MissingTest};
use crate::hints::consistency::mentions;
use crate::hints::decisions::{Disagreement, deciding, is_condition};
use crate::hints::facts::{self, Fact, Property, is_boolean, is_conjunction};
use crate::hints::flow;
use crate::hints::quote::{quote, quote_condition};
use crate::hints::relation::Relation;
use crate::hints::variables::root_of;
use crate::source::parsed::{
    Assignment, Branching, Code, Edit, Function, Kind, boolean_in, is_null, statements_of,
};

pub fn advice<'a>(edit: &Edit<'a>) -> Option<Advice<'a>> {
    if let Some(why) = same_at_boundary(edit) {
        return Some(why.into());
    }
    let test = swapped_fallback(edit).or_else(|| identity_for_equality(edit));
    test.or_else(|| Some(disagreement(edit)?.into_test())).map(Advice::from)
}

/// The case for a condition of which nothing but the mutated text is known.
pub fn case_of_condition(edit: &Edit) -> Vec<Fact> {
    disagreement(edit).map(|found| found.into_test().case).unwrap_or_default()
}

fn disagreement<'a>(edit: &Edit<'a>) -> Option<Disagreement<'a>> {
    // A negation disagrees in both cases, and a constant only in one.
    let always = |part: Code<'a>, value: bool, is_only_case| {
        let case = facts::for_condition(part, value);
        Some(Disagreement { part, case, value: Some(value), is_always: is_only_case, is_only_case })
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

/// `==` and `is` disagree only for two objects that are equal. Python keeps a single object for a
/// small number or a short string, so there may be no such pair.
fn identity_for_equality<'a>(edit: &Edit<'a>) -> Option<MissingTest<'a>> {
    let comparison = edit.code.parent()?;
    let (left, _, right) = comparison.binary()?;
    let value = match (edit.code.text(), edit.new.as_str()) {
        ("==", "is") | ("is not", "!=") => true,
        ("!=", "is not") | ("is", "==") => false,
        _ => return None,
    };
    let case = vec![Property::EqualButNotIdentical(quote(right)).of(left)];
    Some(deciding(comparison, case, Some(value)).with_doubt(Doubt::CaseMayBeImpossible))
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
