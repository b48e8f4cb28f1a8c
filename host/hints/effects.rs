//! Finds what a test can see of a statement or a block having run.

use super::advice::{MissingTest, Observation};
use super::caches::{fills_cache, returns_cached_value};
use super::facts::Fact;
use super::flow::{self, is_value_of_block};
use super::outcome::mutable_parameter;
use super::quote::{quote, quote_text};
use super::variables::{changes_receiver, is_local, root_of};
use crate::source::parsed::{
    Assignment, Branching, Call, Code, Function, Kind, is_one_of, statements_of,
};

const WRITING_CALLS: &str = "print println eprintln printf write writeln write_str echo puts log
    debug info warn warning error exception trace";
const CAPACITY_CALLS: &str = "reserve_exact shrink_to shrink_to_fit ensureCapacity reserve";
/// How many nodes of a block are searched for an effect.
const MAX_NODES: usize = 500;
/// How many of a block's effects are compared.
const MAX_EFFECTS: usize = 4;

/// The test that sees whether a block or a statement has run. Its last statement says most if it
/// leaves the block. Otherwise the first effect counts, even if it depends on a further condition.
pub fn of_block(block: Code<'_>) -> MissingTest<'_> {
    if returns_cached_value(block) {
        return MissingTest::new(Observation::WorkIsNotRepeated);
    }
    let statements = statements_of(block);
    let exit = statements.last().filter(|last| last.kind().is_exit() || is_plain_value(**last));
    let is_known = |test: &MissingTest| test.observation != Observation::Unknown;
    if let Some(test) = exit.and_then(|last| of_statement(*last)).filter(is_known) {
        return test;
    }
    let nested = block.subtree().take(MAX_NODES).filter(|inner| {
        let is_statement =
            inner.kind().is_exit() || inner.outer().is_some_and(|outer| outer.is(Kind::Statement));
        is_statement
            && Function::around(*inner) == Function::around(block)
            && !statements.contains(inner)
    });
    // A declaration does nothing by itself.
    let direct = statements.iter().copied().filter(|statement| !declares(*statement));
    let tests = direct
        .chain(nested)
        .filter_map(|code| Some(of_statement(code).filter(is_known)?.reaching(code)));
    // What a block logs says least about it.
    let best = tests
        .take(MAX_EFFECTS)
        .min_by_key(|test| matches!(test.observation, Observation::Output(Some(_))));
    best.unwrap_or(MissingTest::new(Observation::Unknown))
}

/// Returns `None` for a statement that contains others, or that has no effect of its own.
pub fn of_statement(code: Code<'_>) -> Option<MissingTest<'_>> {
    let seen = |observation| Some(MissingTest::new(observation));
    match code.kind() {
        Kind::Throw => seen(error_of(code)),
        Kind::Return => of_returned(code.children().next()?.unwrapped()),
        Kind::Await => of_statement(code.children().next().filter(|inner| inner.is(Kind::Call))?),
        Kind::Other if code.text().ends_with('?') => of_statement(code.children().next()?),
        Kind::Update => Some(flow::follow_target(code.operands().pop()?, code)),
        Kind::Assignment => Some(flow::follow_target(Assignment::of(code)?.target, code)),
        _ if is_plain_value(code) => of_returned(code),
        Kind::Call => {
            let call = Call::of(code)?;
            match call.receiver {
                Some(receiver) if changes_receiver(call) => Some(of_changed(receiver, code)),
                _ if call.is_macro() && is_one_of(call.name(), "panic unreachable") => {
                    seen(Observation::Throws(None))
                }
                _ if call.is_macro() && call.name().contains("assert") => Some(of_assertion(call)),
                _ if let Some(capacity) = capacity_set_by(call) => seen(capacity),
                _ if writes_text(call) => seen(output_of(call)),
                _ => seen(
                    object_changed_by(call)
                        .map_or_else(|| Observation::Calls(callee_of(call)), Observation::State),
                ),
            }
        }
        _ => None,
    }
}

/// The test that sees which way a branching went, if the original's condition has this value.
pub fn of_branch<'a>(
    branching: Branching<'a>,
    code: Code<'a>,
    condition_holds: bool,
) -> MissingTest<'a> {
    let Some(taken) = branching.branch(condition_holds).filter(|taken| !taken.is(Kind::If)) else {
        if fills_cache(branching) {
            return MissingTest::new(Observation::WorkIsNotRepeated);
        }
        let mut test = of_block(branching.if_true);
        test.observation = match test.observation {
            _ if !test
                .must_reach
                .iter()
                .all(|it| statements_of(branching.if_true).contains(it)) =>
            {
                Observation::Unknown
            }
            // The code after the branch may throw as well.
            Observation::Throws(_)
                if code
                    .parent()
                    .and_then(|block| block.last_child())
                    .is_some_and(|last| last.is(Kind::Throw)) =>
            {
                Observation::Message("error".into())
            }
            Observation::Throws(error) => Observation::DoesNotThrow(error),
            Observation::Calls(callee) | Observation::Output(Some(callee)) => {
                // The function may make the same call elsewhere.
                let function = Function::around(code).map_or(code, |function| function.code);
                let is_only_call = function.text().matches(&format!("{callee}(")).count() == 1;
                if is_only_call { Observation::DoesNotCall(callee) } else { Observation::Unknown }
            }
            Observation::WorkIsNotRepeated => Observation::Unknown,
            Observation::Returns(_) | Observation::ResultIncludes(_) => Observation::Result,
            other => other,
        };
        test.must_reach.clear();
        return test;
    };
    if code.is(Kind::Ternary) { flow::follow(taken) } else { of_block(taken) }
}

/// The mutable parameter that a call in Rust gets, in which its effect must show.
pub fn object_changed_by(call: Call) -> Option<String> {
    let parameter = mutable_parameter(Function::around(call.code)?)?;
    let is_parameter = |code: &Code| root_of(*code).text() == parameter.text();
    match call.receiver.filter(is_parameter) {
        Some(receiver) if !contains_call(receiver) => Some(quote(receiver)),
        _ => call
            .receiver
            .iter()
            .chain(&call.arguments())
            .any(is_parameter)
            .then(|| quote(parameter)),
    }
}

/// Whether a call is a statement of its own.
pub fn is_unused(call: Call) -> bool {
    let mut around =
        call.code.upwards().skip(1).filter(|it| !matches!(it.kind(), Kind::Await | Kind::Group));
    around.next().is_some_and(|outer| outer.is(Kind::Statement))
}

pub fn capacity_set_by(call: Call) -> Option<Observation> {
    let collection = call.receiver.filter(|_| {
        is_one_of(call.name(), CAPACITY_CALLS) && !call.code.source.coerces_conditions()
    })?;
    Some(Observation::Capacity(quote(collection)))
}

/// The test that makes an assertion of the code fail.
fn of_assertion(call: Call<'_>) -> MissingTest<'_> {
    let arguments = call.code.last_child().map_or("", Code::text);
    let inside = arguments.get(1..arguments.len().saturating_sub(1)).unwrap_or_default();
    let code = format!("({})", quote_text(inside.split(", \"").next().unwrap_or(inside)));
    let is_plain = call.name().ends_with("assert");
    MissingTest::new(Observation::Throws(None)).given(is_plain.then_some(Fact::Is {
        code,
        value: false,
        is_coerced: false,
    }))
}

pub fn error_of(throw: Code) -> Observation {
    let error =
        throw.children().next().map(|error| Call::of(error).map_or(error, |call| call.name));
    Observation::Throws(error.filter(|error| error.text().contains(char::is_uppercase)).map(quote))
}

pub fn output_of(call: Call) -> Observation {
    Observation::Output((!call.name().starts_with("write")).then(|| callee_of(call)))
}

pub fn writes_text(call: Call) -> bool {
    is_one_of(call.name(), WRITING_CALLS)
}

/// The function's name, with its receiver if that is a plain name or field.
pub fn callee_of(call: Call) -> String {
    match call.receiver {
        Some(receiver) if !contains_call(receiver) => {
            let is_path =
                call.name.parent().is_some_and(|path| path.parts().any(|it| it.text() == "::"));
            format!("{}{}{}", quote(receiver), if is_path { "::" } else { "." }, quote(call.name))
        }
        _ => quote(call.name),
    }
}

/// A function without a result can only be changing a collection that something else still holds.
fn of_changed<'a>(collection: Code<'a>, call: Code<'a>) -> MissingTest<'a> {
    let test = flow::follow_target(collection, call);
    if test.observation == Observation::Unknown
        && !Function::around(call).is_some_and(Function::returns_value)
    {
        return MissingTest::new(Observation::State(quote(collection)));
    }
    test
}

/// A value is named only if the test can know it, which it cannot for a local variable or a call.
fn of_returned(value: Code<'_>) -> Option<MissingTest<'_>> {
    let mut test = flow::follow(value);
    let function = Function::around(value)?;
    let root = root_of(value);
    let is_parameter = function.parameter(root.text()).is_some();
    let is_computed_here = value.is(Kind::Name)
        && is_local(root)
        && !is_parameter
        && !root.text().starts_with(char::is_uppercase);
    let is_result =
        matches!(test.observation, Observation::Result | Observation::ResultIncludes(_));
    let is_returned_itself = value
        .upwards()
        .skip(1)
        .take_while(|outer| *outer != function.code)
        .all(|outer| !outer.is(Kind::Assignment) && !outer.is(Kind::Call));
    let has_call = value
        .subtree()
        .filter_map(Call::of)
        .any(|call| !call.name().starts_with(char::is_uppercase));
    if is_result
        && is_returned_itself
        && !has_call
        && !is_computed_here
        && !quote(value).contains('…')
    {
        test.observation = Observation::Returns(quote(value));
    }
    Some(test)
}

/// Whether the code gives its block or its arm a value, and is more than a call for its effect.
fn is_plain_value(code: Code) -> bool {
    let is_expression = !matches!(
        code.kind(),
        Kind::If | Kind::Switch | Kind::While | Kind::ForEach | Kind::Assignment
    ) && !code.kind().is_exit();
    let is_write = Call::of(code).is_some_and(|call| writes_text(call) || call.name() == "panic");
    let is_in_place =
        code.parent().is_some_and(|outer| matches!(outer.kind(), Kind::Block | Kind::Arm));
    is_expression
        && !is_write
        && is_in_place
        && is_value_of_block(code)
        && Function::around(code).is_some_and(Function::returns_value)
}

fn contains_call(code: Code) -> bool {
    code.subtree().any(|inner| inner.is(Kind::Call))
}

fn declares(statement: Code) -> bool {
    statement.is(Kind::Assignment) && statement.field(&["name", "pattern"]).is_some()
}
