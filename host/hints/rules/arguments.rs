//! The rules for an argument that was removed or replaced.

use crate::hints::advice::{Advice, Doubt, Equivalence, MissingTest, Observation};
use crate::hints::consistency::is_truthy;
use crate::hints::decisions::{deciding, is_condition};
use crate::hints::facts::{self, Fact, Property};
use crate::hints::quote::quote;
use crate::hints::relation::Relation;
use crate::hints::variables::is_own_object;
use crate::hints::{effects, flow};
use crate::source::parsed::{Assignment, Call, Code, Function, Kind, is_null, is_one_of};

/// These take a key, and then the value for a key that is missing.
const LOOKUPS: &str = "get pop setdefault getOrDefault getOrElse getenv";
const ERROR_HANDLERS: &str = "ignore replace strict surrogateescape backslashreplace";
const ENCODINGS: &str =
    "utf-8 utf8 ascii latin-1 latin1 iso-8859-1 utf-16 unicode-escape unicode_escape";

/// An argument without its name.
pub fn value_of(argument: Code<'_>) -> Code<'_> {
    Assignment::of(argument)
        .filter(|_| argument.is(Kind::NamedValue))
        .map_or(argument, |named| named.value)
}

/// Why the change to this argument makes no difference. `new` is empty if it was removed.
pub fn equivalence(value: Code, new: &str) -> Option<Equivalence> {
    let (call, index) = Call::with_argument(value)?;
    let is_encoding = is_encoding(value);
    let is_utf_8 = is_encoding && value.text().contains('8') && !value.text().contains("88");
    let is_last = index + 1 == call.arguments().len();
    let has_same_default = match call.name() {
        "encode" | "decode" => is_utf_8 && is_last,
        "get" | "getenv" => index == 1 && is_null(value.text()),
        _ => declared_default(call, index)
            .is_some_and(|default| default.text() == value.text() && value.is_literal()),
    };
    let is_default =
        is_last && index > 0 && (call.name() == "get" || (call.name() == "getattr" && index == 2));
    let new_default = if new.is_empty() && call.name() == "get" { "None" } else { new };
    let is_falsy_default_in_condition = is_default
        && name_of(value).is_none()
        && [value.text(), new_default].iter().all(|it| is_truthy(it) == Some(false))
        && is_condition(call.code);
    let is_type_cast = call.name() == "cast"
        && call.code.source.mentions_of("cast").any(|it| {
            it.upwards()
                .take(3)
                .any(|it| it.text().starts_with("from typing") || it.text() == "typing.cast")
        });
    if is_type_cast && index == 0 && !new.is_empty() {
        Some(Equivalence::OnlyAType)
    } else if is_falsy_default_in_condition {
        Some(Equivalence::BothFalsy(quote(call.code)))
    } else if is_encoding && new.eq_ignore_ascii_case(value.text()) {
        Some(Equivalence::CaseIsIgnored(quote(value)))
    } else {
        (new.is_empty() && has_same_default && (is_last || name_of(value).is_some()))
            .then(|| Equivalence::SameAsDefault(quote(value)))
    }
}

/// The test for the key or the default of a lookup. `place` is that argument.
pub fn in_lookup<'a>(place: Code<'a>, value: Code<'a>) -> Option<MissingTest<'a>> {
    let (call, index) = Call::with_argument(place)?;
    let arguments = call.arguments();
    let (map, key, index) = match call.name() {
        "getattr" | "hasattr" => (*arguments.first()?, *arguments.get(1)?, index.checked_sub(1)?),
        name if is_one_of(name, LOOKUPS) && name_of(place).is_none() => {
            (call.receiver?, *arguments.first()?, index)
        }
        _ => return None,
    };
    let fact = match index {
        0 if call.name().ends_with("attr") => Property::Attribute(quote(value), true).of(map),
        1 if call.name().ends_with("attr") => Property::Attribute(quote(key), false).of(map),
        0 => Property::In(quote(map)).of(value),
        1 if call.code.source.coerces_conditions() || call.name() != "get" => {
            Property::NotIn(quote(map)).of(key)
        }
        _ => return None,
    };
    Some(flow::follow(call.code).given([fact]))
}

/// The advice for any other argument. `new` is empty if it was removed.
pub fn advice<'a>(value: Code<'a>, new: &str) -> Option<Advice<'a>> {
    let (call, index) = Call::with_argument(value)?;
    let mut test = flow::follow(value);
    let is_dropped = new.is_empty() || is_null(new);
    let name = name_of(value).unwrap_or_default();
    let is_own_method = call.receiver.is_some_and(is_own_object);
    if test.observation == Observation::Unknown
        && (value.is(Kind::Map) || (is_own_method && value.is_literal()))
    {
        test.observation =
            Observation::Argument { callee: effects::callee_of(call), value: quote(value) };
    }
    if name == "default" && call.name().contains("argument") {
        test = MissingTest::new(Observation::Unknown)
            .given([Fact::OptionOmitted(quote(call.arguments()[0]))]);
    } else if name == "key" && is_one_of(call.name(), "sorted sort min max") {
        let items = call.receiver.or(call.arguments().first().copied())?;
        test = flow::follow(call.code).given([Property::Unsorted.of(items)]);
    } else if let Some(property) = needed_for_encoding(call, value) {
        test = flow::follow(call.code).given([Fact::Has(String::new(), property)]);
    } else if is_dropped && value.text().starts_with('*') {
        test = test.given(value.children().next().map(|items| Property::NotEmpty.of(items)));
    } else if is_dropped && !value.is_literal() && is_condition(call.code) {
        // A test of a missing value most likely fails.
        test = deciding(call.code, facts::for_condition(call.code, true), Some(true));
    } else if is_dropped && !value.is_literal() {
        let default = declared_default(call, index).filter(|_| new.is_empty());
        test =
            test.given(other_than_default(value, default).or_else(|| other_than_null(value, new)));
    }
    let is_unknown_default = is_dropped
        && value.is_literal()
        && !name.is_empty()
        && declared_default(call, index).is_none();
    let may_be_default = is_unknown_default
        && (is_truthy(value.text()) == Some(false)
            || name == "encoding"
            || (new.is_empty() && !value.is(Kind::Text)));
    Some(if may_be_default { test.with_doubt(Doubt::ArgumentMayBeDefault) } else { test }.into())
}

/// The fact that a parameter or an option was given a value that dropping it would lose.
pub fn other_than_default(value: Code, default: Option<Code>) -> Option<Fact> {
    let parameter = parameter_named(value);
    let own_default = parameter.and_then(Assignment::of).map(|parameter| parameter.value);
    let default =
        default.or(own_default).filter(|_| matches!(value.kind(), Kind::Name | Kind::Member))?;
    match (is_truthy(default.text()), is_null(default.text())) {
        (Some(false), false) => facts::for_condition(value, true).pop(),
        // If the default is truthy, every test that omits the parameter has a value to lose.
        _ if Some(default) == own_default && !is_null(default.text()) => None,
        _ => Some(facts::related(value, Relation::Unequal, default)),
    }
}

/// The fact that a parameter without a default, which the mutant replaces with `new`, has a value.
fn other_than_null(value: Code, new: &str) -> Option<Fact> {
    let parameter = parameter_named(value)?;
    let may_be_null = parameter
        .field(&["type"])
        .is_none_or(|it| it.text().contains("None") || it.text().contains("Optional"));
    (is_null(new) && may_be_null && Assignment::of(parameter).is_none())
        .then(|| Fact::Related(quote(value), Relation::Unequal, new.into()))
}

/// The parameter that a name stands for, which may be one of a function further out.
fn parameter_named(name: Code<'_>) -> Option<Code<'_>> {
    let mut functions =
        std::iter::successors(Function::around(name), |inner| Function::around(inner.code));
    functions.find_map(|function| function.parameter(name.text()))
}

pub fn is_encoding(value: Code) -> bool {
    value.is(Kind::Text)
        && is_one_of(&value.text().trim_matches(['"', '\'']).to_lowercase(), ENCODINGS)
}

/// Encodings agree on ASCII, and an error handler is used only for what cannot be converted.
fn needed_for_encoding(call: Call, value: Code) -> Option<Property> {
    let has_encoding = is_one_of(call.name(), "encode decode")
        || call.arguments().into_iter().map(value_of).any(is_encoding);
    if is_encoding(value) {
        Some(Property::NotAscii)
    } else if has_encoding && is_one_of(value.text().trim_matches(['"', '\'']), ERROR_HANDLERS) {
        Some(Property::NotInEncoding)
    } else {
        None
    }
}

fn name_of(value: Code<'_>) -> Option<&str> {
    Assignment::with_value(value).map(|(named, _)| named.target.text())
}

/// The default of the parameter that an argument is for, if the function is in the same file.
fn declared_default(call: Call<'_>, index: usize) -> Option<Code<'_>> {
    let is_own = call.receiver.is_none_or(is_own_object);
    let function = Function::called(call.name).filter(|_| is_own)?;
    let parameter = match name_of(value_of(call.arguments()[index])) {
        Some(name) => function.parameter(name)?,
        None => *function.parameters().get(index)?,
    };
    Some(Assignment::of(parameter)?.value)
}
