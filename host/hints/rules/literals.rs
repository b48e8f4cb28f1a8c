//! The rules for a literal that became another. What the literal is used for decides the case.
//!
//! `place` is the literal itself, or a use of the variable that holds it.

use super::arguments::value_of;
use super::arithmetic::is_constant;
use crate::hints::advice::MissingTest;
use crate::hints::decisions::{at_boundary, deciding};
use crate::hints::effects;
use crate::hints::facts::{self, Fact, Property, is_boolean};
use crate::hints::flow;
use crate::hints::quote::{quote, quote_text};
use crate::hints::relation::Relation;
use crate::source::parsed::{Arm, Assignment, Call, Code, Kind, is_one_of, number_in, words_of};
use std::cmp::Ordering;

/// These methods search their receiver for their first argument.
const SEARCHING_METHODS: &str = "includes contains indexof lastindexof find rfind index count split
    rsplit partition rpartition replace replaceall has";

pub fn test<'a>(place: Code<'a>, literal: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    compared(place, literal, new)
        .or_else(|| searched_among(place, literal))
        .or_else(|| in_calculation(place, literal, new))
        .or_else(|| as_index(place, literal, new))
        .or_else(|| as_argument(place, literal, new))
        .or_else(|| as_separator(place).filter(|_| literal.is(Kind::Text)))
}

fn compared<'a>(place: Code<'a>, literal: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    if let Some(arm) = place
        .upwards()
        .take(4)
        .find_map(Arm::of)
        .filter(|arm| arm.pattern.is_some_and(|it| it.contains(place)))
    {
        let test = effects::of_block(arm.body().unwrap_or(arm.code));
        let fact = facts::related(arm.subject?, Relation::Equal, literal);
        return Some(MissingTest { must_reach: Vec::new(), ..test }.given([fact]));
    }
    let comparison = place.outer()?;
    let (left, operator, right) = place.operation_with_neighbour()?;
    if matches!(operator, "in" | "not in") && left == place && literal.is(Kind::Text) {
        let is_in = !is_empty_text(new);
        let property = if is_in { Property::Contains } else { Property::Lacks };
        return Some(deciding(
            comparison,
            vec![property(quote(literal)).of(right)],
            Some(is_in == (operator == "in")),
        ));
    }
    let other = if left == place { right } else { left };
    if other.is_literal() {
        return None;
    }
    let change = match (literal.number(), number_in(new)) {
        (Some(old), Some(new)) => new.partial_cmp(&old)?,
        _ if matches!(Relation::of(operator)?, Relation::Equal | Relation::Unequal) => {
            Ordering::Greater
        }
        _ => return None,
    };
    let mut test = at_boundary(place, literal, change)?;
    // Between two whole numbers that are neighbours, there is only one value.
    let is_next_integer = !new.contains('.')
        && number_in(new).zip(literal.number()).is_some_and(|(new, old)| (new - old).abs() == 1.0);
    if let Some(Fact::Has(subject, Property::JustAbove(_) | Property::JustBelow(_))) =
        test.case.first().filter(|_| is_next_integer)
    {
        test.case[0] = Fact::Related(subject.clone(), Relation::Equal, quote_text(new));
    }
    Some(test)
}

/// The literal is a list in which a value is searched for, or an item of such a list.
fn searched_among<'a>(place: Code<'a>, literal: Code<'a>) -> Option<MissingTest<'a>> {
    let list = place.outer().filter(|outer| outer.is(Kind::List)).unwrap_or(place);
    let is_list = literal.is(Kind::List);
    if list == place
        && !is_list
        && !place
            .outer()?
            .binary()
            .is_some_and(|(_, it, right)| it.ends_with("in") && right == place)
    {
        return None;
    }
    let (search, subject, value) = match (list.outer()?.binary(), Call::with_receiver(list)) {
        (Some((subject, operator @ ("in" | "not in"), right)), _) if right == list => {
            (list.outer()?, subject, operator == "in")
        }
        (_, Some(call)) if is_one_of(call.name(), "includes contains has") => {
            (call.code, *call.arguments().first()?, true)
        }
        _ => return None,
    };
    let fact = if list == place {
        Property::In(quote(literal)).of(subject)
    } else {
        facts::related(subject, Relation::Equal, literal)
    };
    Some(deciding(search, vec![fact], Some(value)))
}

fn in_calculation<'a>(place: Code<'a>, literal: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    let operation = place.outer()?;
    let (left, operator, right) = operation.binary()?;
    let change = number_in(new)?.partial_cmp(&literal.number()?)?;
    let other = if left == place { right } else { left };
    let is_inverse = right == place && matches!(operator, "-" | "/" | "//");
    let moved =
        || at_boundary(operation, operation, if is_inverse { change.reverse() } else { change });
    if is_one_of(operator, "+ - * / //")
        && let Some(test) = moved()
    {
        return Some(test);
    }
    // `(x + 50) // 100` and `(x + 51) // 100` differ only if the larger sum has just reached a
    // multiple of the divisor.
    if let Some((dividend, "//", divisor)) = operation.outer()?.binary()
        && (operator, dividend) == ("+", operation)
        && change.is_gt()
    {
        let sum = quote_text(&format!("{} + {new}", quote(other)));
        return Some(
            flow::follow(operation).given([Fact::Has(sum, Property::Multiple(quote(divisor)))]),
        );
    }
    let fact = match operator {
        _ if is_constant(other) => return None,
        "/" | "//" | "%" if right == place => Property::Multiple(quote(literal)).of(other),
        "*" | "<<" => Fact::Related(quote(other), Relation::Unequal, "0".into()),
        _ => return None,
    };
    Some(flow::follow(operation).given([fact]))
}

fn as_index<'a>(place: Code<'a>, literal: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    let is_bound = place.outer()?.is(Kind::Range);
    let access = if is_bound { place.outer()?.outer()? } else { place.outer()? };
    let items = access
        .children()
        .next()
        .filter(|items| access.is(Kind::Index) && !items.contains(place))?;
    let is_written = Assignment::of(access.outer()?).is_some_and(|it| it.target == access);
    let (old, new_number) = (literal.number().filter(|_| !is_written)?, number_in(new)?);
    let fact = if is_bound {
        let shorter = old.abs().min(new_number.abs());
        Fact::Related(format!("len({})", quote(items)), Relation::Greater, shorter.to_string())
    } else {
        Fact::Related(
            quote(access),
            Relation::Unequal,
            quote_text(&format!("{}[{new}]", quote(items))),
        )
    };
    Some(flow::follow(access).given([fact]))
}

/// `new` is empty if the argument was removed.
pub fn as_argument<'a>(place: Code<'a>, literal: Code<'a>, new: &str) -> Option<MissingTest<'a>> {
    let (call, index) =
        Call::with_argument(place.outer().filter(|it| it.is(Kind::List)).unwrap_or(place))?;
    let arguments: Vec<_> = call.arguments().into_iter().map(value_of).collect();
    let name = words_of(call.name()).concat();
    let text = quote(literal);
    if literal.is(Kind::Number) || literal.number().is_some() {
        let (old, other) = (literal.number()?, *arguments.get(usize::from(index == 0))?);
        let lower =
            number_in(new).filter(|new| *new < old).map_or(text.clone(), |_| quote_text(new));
        let higher =
            number_in(new).filter(|new| *new > old).map_or(text.clone(), |_| quote_text(new));
        let fact = match (name.as_str(), index) {
            ("max", _) => Fact::Related(quote(other), Relation::Less, higher),
            ("min", _) => Fact::Related(quote(other), Relation::Greater, lower),
            ("round", 1) => Property::MoreDecimalsThan(text).of(other),
            ("split" | "rsplit", 1) => {
                Property::ContainsMoreThan(quote(other), text).of(call.receiver?)
            }
            ("replace", 2) => Property::ContainsMoreThan(quote(other), text).of(call.receiver?),
            _ => return None,
        };
        return Some(flow::follow(call.code).given([fact]));
    }

    // Every text has the empty one in it, so there the mutant always finds what it looks for.
    let always_finds = is_empty_text(new);
    let receiver = call.receiver?;
    let fact = match (name.as_str(), index) {
        ("startswith", 0) if always_finds => Property::DoesNotStartWith(text),
        ("endswith", 0) if always_finds => Property::DoesNotEndWith(text),
        ("includes" | "contains" | "indexof", 0) if always_finds => Property::Lacks(text),
        ("startswith" | "removeprefix", 0) => Property::StartsWith(text),
        ("endswith" | "removesuffix", 0) => Property::EndsWith(text),
        ("strip", 0) => Property::Padded(Some(text)),
        ("lstrip", 0) => Property::StartsWith(text),
        ("rstrip", 0) => Property::EndsWith(text),
        ("replace" | "replaceall", 1) if arguments[0].is(Kind::Text) => {
            Property::Contains(quote(arguments[0]))
        }
        ("replace" | "replaceall", 1) => Property::Matches(quote(arguments[0])),
        ("padstart" | "padend" | "ljust" | "rjust", 1) => {
            Property::ShorterThan(quote(arguments[0]))
        }
        ("join", 0) if arguments.len() == 1 && literal.is(Kind::Text) => Property::SeveralItems,
        (name, 0) if is_one_of(name, SEARCHING_METHODS) => Property::Contains(text),
        _ => return None,
    }
    .of(receiver);
    Some(if is_boolean(call.code) {
        deciding(call.code, vec![fact], Some(!always_finds))
    } else {
        flow::follow(call.code).given([fact])
    })
}

/// The test for the separator of Python's `", ".join(items)`.
fn as_separator(place: Code<'_>) -> Option<MissingTest<'_>> {
    let call = Call::with_receiver(place).filter(|call| call.name() == "join")?;
    let items = *call.arguments().first()?;
    let items = items
        .subtree()
        .find(|it| it.is(Kind::ForEach))
        .and_then(|it| it.field(&["right"]))
        .unwrap_or(items);
    Some(
        flow::follow(call.code)
            .given((!items.is(Kind::List)).then(|| Property::SeveralItems.of(items))),
    )
}

fn is_empty_text(code: &str) -> bool {
    matches!(code, "\"\"" | "''" | "``")
}
