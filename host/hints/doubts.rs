//! Finds the reasons why no test may be able to have the case of a hint.

use super::advice::{Doubt, MissingTest};
use super::consistency::{self, mentions};
use super::decisions::is_condition;
use super::facts::Fact;
use super::reach::{PathStep, StepKind};
use super::variables::root_of;
use crate::source::parsed::{Call, Code, Function, Kind, is_null, is_one_of};

/// The facts that cannot be true together, if no test can have the case or reach the code.
pub fn impossible_facts(test: &MissingTest, code: Code, steps: &[PathStep]) -> Option<Vec<Fact>> {
    let certain =
        steps.iter().filter(|step| step.kind != StepKind::Repetition && step.holds_at(code));
    let mut facts = Vec::from_iter(certain.flat_map(|step| step.facts.clone()));
    if test.is_only_case {
        facts.splice(0..0, test.case.iter().cloned());
    }
    consistency::contradiction(&facts)
}

/// Code is often defended against values that it never gets, and a private function gets only what
/// its callers pass. Nor can it be worked out whether several facts about one value fit together.
pub fn doubt_about(
    test: &MissingTest,
    code: Code,
    steps: &[PathStep],
    is_reached: bool,
) -> Option<Doubt> {
    let is_unreached_fallback = !is_reached && steps.first().is_some_and(is_fallback);
    let is_private_pattern =
        code.is(Kind::Regex) && Function::named_around(code).is_some_and(is_private);
    let is_doubtful_case = !test.case.is_empty()
        && (is_defensive_check(code)
            || limits_length_and_content(&test.case)
            || is_private_pattern);
    test.doubt.or((is_unreached_fallback || is_doubtful_case).then_some(Doubt::CaseMayBeImpossible))
}

fn is_fallback(step: &PathStep) -> bool {
    match step.decision.binary() {
        Some((left, "||" | "??" | "or", _)) => !is_chosen_by_test(left),
        _ => {
            step.decision.is(Kind::Parameter)
                && !step.decision.upwards().any(|it| it.is_in_field(&["parameters"]))
        }
    }
}

/// A check of the type or the presence of a value that the caller does not choose.
fn is_defensive_check(code: Code) -> bool {
    let checked = match (code.binary(), Call::of(code)) {
        (Some((left, _, _)), _) if left.text().starts_with("typeof") => left.operands().pop(),
        (Some((left, operator, right)), _) if is_null(right.text()) || operator == "instanceof" => {
            Some(left)
        }
        (_, Some(call)) if is_one_of(call.name(), "isinstance isArray") => {
            call.arguments().first().copied()
        }
        _ if code.text() == "?." => {
            code.upwards().find(|it| it.text() != "?.").and_then(|it| it.children().next())
        }
        _ => Some(code.negated().unwrap_or(code)).filter(|it| {
            it.is(Kind::Name) && code.source.coerces_conditions() && is_condition(code)
        }),
    };
    checked.is_some_and(|value| !is_chosen_by_test(value))
}

/// Whether the code is a parameter, or a field of one, of a function that a test can call.
fn is_chosen_by_test(code: Code) -> bool {
    let name = root_of(code);
    !code.is(Kind::Call)
        && Function::named_around(code).is_some_and(|function| {
            function.parameter(name.text()).is_some() && !is_private(function)
        })
}

/// Whether one fact is about the length of a value, and another about that value or its parts.
fn limits_length_and_content(case: &[Fact]) -> bool {
    let subjects = case.iter().filter_map(|fact| match fact {
        Fact::Related(subject, ..) | Fact::Is { code: subject, .. } | Fact::Has(subject, _) => {
            Some(subject)
        }
        _ => None,
    });
    let subjects = Vec::from_iter(subjects);
    let mut measured = subjects.iter().filter_map(|subject| {
        let in_call = subject.strip_prefix("len(").and_then(|rest| rest.strip_suffix(')'));
        in_call.or(subject.strip_suffix(".length")).or(subject.strip_suffix(".len()"))
    });
    measured.any(|value| subjects.iter().filter(|subject| mentions(subject, value)).count() > 1)
}

/// Whether a module with exports keeps a function to itself, so that no test can call it.
fn is_private(function: Function) -> bool {
    let is_export = |code: Code| code.text().starts_with("export ");
    let Some(file) = function.code.upwards().last() else { return false };
    !function.code.upwards().any(|outer| outer != file && is_export(outer))
        && function.code.source.coerces_conditions()
        && file.children().any(is_export)
}
