//! The rules for a change to an operator of a calculation. Each finds the values that do not hide
//! the change.

use crate::hints::advice::{Advice, Doubt, MissingTest};
use crate::hints::decisions::at_boundary;
use crate::hints::facts::{self, Fact, Property};
use crate::hints::flow;
use crate::hints::quote::quote;
use crate::hints::relation::Relation;
use crate::source::parsed::{Assignment, Code, Edit, Function, Kind, is_text};
use std::cmp::Ordering;

pub fn advice<'a>(edit: &Edit<'a>) -> Option<Advice<'a>> {
    if edit.code.text() == "?." {
        let access = edit.code.upwards().find(|outer| outer.text() != "?.")?;
        let object = access.children().next()?;
        return Some(flow::follow(access).given([Property::Missing.of(object)]).into());
    }
    let operation = edit.code.parent()?;
    if !edit.code.is(Kind::Token) && !edit.code.is_in_field(&["operator"]) {
        return None;
    }
    let (old, new) = (edit.code.text(), edit.new.as_str());
    let test = match operation.kind() {
        Kind::Binary => {
            let (left, _, right) = operation.binary()?;
            let moved = direction(old, new, right)
                .and_then(|change| at_boundary(operation, operation, change));
            match moved {
                Some(test) => test.given(is_not(right, "0")),
                None => with_operands(flow::follow(operation), left, [old, new], right),
            }
        }
        Kind::Assignment => {
            let Assignment { target, value, .. } = Assignment::of(operation)?;
            let test = flow::follow_target(target, operation);
            if new == "=" {
                test.given([Property::AlreadySet.of(target)])
            } else {
                with_operands(test, target, [old, new].map(|it| it.trim_end_matches('=')), value)
            }
        }
        Kind::Update => flow::follow_target(operation.operands().pop()?, operation),
        Kind::Unary if !operation.is_literal() => {
            flow::follow(operation).given(is_not(operation.operands().pop()?, "0"))
        }
        _ => return None,
    };
    Some(test.into())
}

/// Adds the values for which the old and the new operator give different results.
fn with_operands<'a>(
    test: MissingTest<'a>,
    left: Code,
    operators: [&str; 2],
    right: Code,
) -> MissingTest<'a> {
    if is_text(left) || is_text(right) || is_declared_as_text(left) || is_declared_as_text(right) {
        return test;
    }
    match operators {
        ["+", "-"] | ["-", "+"] => test.given(is_not(right, "0")),
        ["*", "/"] | ["/", "*"] => {
            test.given([is_not(left, "0"), is_not(right, "1")].into_iter().flatten())
        }
        ["<<", ">>"] | [">>", "<<"] => {
            test.given([is_not(left, "0"), is_not(right, "0")].into_iter().flatten())
        }
        ["//", "/"] | ["/", "//"] if !is_constant(left) => {
            test.given([Property::NotMultiple(quote(right)).of(left)])
        }
        ["/", "%"] | ["%", "/" | "+"] if !is_constant(left) => {
            test.given([facts::related(left, Relation::Greater, right)])
        }
        ["|", "^"] | ["^", "|"] => test
            .given([Property::SharesBitWith(quote(right)).of(left)])
            .with_doubt(Doubt::CaseMayBeImpossible),
        ["&", "|"] | ["|", "&"] if !is_constant(right) => {
            test.given([facts::related(left, Relation::Unequal, right)])
        }
        _ => test,
    }
}

/// Whether the mutant makes a calculation larger or smaller, if the right operand is positive.
fn direction(old: &str, new: &str, right: Code) -> Option<Ordering> {
    if is_text(right) || right.number().is_some_and(|number| number <= 0.0) {
        return None;
    }
    match (old, new) {
        ("+", "-") | ("*", "/") => Some(Ordering::Less),
        ("*", "+") if is_constant(right) => Some(Ordering::Less),
        ("+", "*") if right.number() == Some(1.0) => Some(Ordering::Less),
        ("-", "/") if right.number() == Some(1.0) => Some(Ordering::Greater),
        ("-", "+") | ("/", "*") => Some(Ordering::Greater),
        _ => None,
    }
}

/// Returns `None` for a constant, which a test cannot choose.
fn is_not(operand: Code, value: &str) -> Option<Fact> {
    (!is_constant(operand)).then(|| Fact::Related(quote(operand), Relation::Unequal, value.into()))
}

/// A name in capitals is taken for a constant.
pub fn is_constant(code: Code) -> bool {
    let is_variable =
        |inner: Code| inner.is(Kind::Name) && inner.text().contains(char::is_lowercase);
    !code.subtree().any(is_variable)
}

/// Where a `+` may also join strings, the types of the function's parameters can tell which it does.
fn is_declared_as_text(operand: Code) -> bool {
    let declared =
        Function::around(operand).and_then(|function| function.parameter(operand.text()));
    let is_string = |name: Code| {
        matches!(name.text().trim_start_matches([':', ' ']), "str" | "string" | "bytes")
    };
    declared.and_then(|parameter| parameter.field(&["type"])).is_some_and(is_string)
}
