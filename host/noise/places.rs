//! Decides whether a piece of code is noise, from the code around it.

use super::NoiseRules;
use super::calls::{has_logger, names_time_to_wait, noise_of_argument, noise_of_call};
use super::effects::has_side_effect;
use crate::model::{Noise, NoiseRule};
use crate::source::parsed::{
    Assignment, Branching, Call, Code, Function, Kind, error_with_message, is_name_character,
    is_one_of,
};

const FORMATTING_FUNCTIONS: &str = "toString ToString __toString __debugInfo __repr__ GoString";
/// Statements that are nested more deeply are not taken for noise.
const MAX_DEPTH: usize = 20;

pub fn noise_at(rules: NoiseRules, code: Code) -> Option<Noise> {
    if let Some(noise) = rules.enabled(NoiseRule::Formatting)
        && Function::named_around(code).is_some_and(formats_for_debugging)
    {
        return Some(noise);
    }
    // Without its `?.`, a call fails where there is no logger.
    if code.text() == "?." {
        return None;
    }
    // A closure that is replaced as a whole loses its body.
    let code = if code.is(Kind::Function) { Function { code }.body()? } else { code };
    // What a closure does is not decided by the call that it is passed to.
    let mut around = code.upwards().take_while(|outer| !outer.is(Kind::Function));
    around
        .find_map(|outer| noise_of_value(rules, outer).or_else(|| noise_of_statement(rules, outer)))
}

fn formats_for_debugging(function: Function) -> bool {
    function.name().is_some_and(|name| is_one_of(name, FORMATTING_FUNCTIONS))
        || [" Debug>::fmt", "::Debug>::fmt"].iter().any(|end| function.full_name().ends_with(end))
}

/// Why a value is noise because of what it is used for.
fn noise_of_value(rules: NoiseRules, value: Code) -> Option<Noise> {
    let is_time = || {
        let assignment =
            Assignment::with_value(value).map(|(found, _)| found).or_else(|| Assignment::of(value));
        assignment.is_some_and(|assignment| names_time_to_wait(assignment.target.text()))
    };
    let noise = (rules
        .enabled(NoiseRule::Messages)
        .filter(|_| error_with_message(value).is_some()))
    .or_else(|| rules.enabled(NoiseRule::Waiting).filter(|_| is_time()))
    .or_else(|| {
        let (call, index) = Call::with_argument(value)?;
        // The call may also be an earlier step of a chain that ends in noise.
        let mut chain = std::iter::successors(Some(call), |step| Call::with_receiver(step.code));
        noise_of_argument(rules, call, index, value).or_else(|| {
            chain.find_map(|step| noise_of_call(rules, step).filter(|_| is_unused(step.code)))
        })
    })?;
    let changes_something = match Assignment::of(value) {
        Some(assignment) => has_side_effect(assignment.value),
        None => has_side_effect(value),
    };
    (!changes_something).then_some(noise)
}

/// Why all of a statement, a block or an unused expression is noise.
fn noise_of_statement(rules: NoiseRules, code: Code) -> Option<Noise> {
    let is_statement =
        matches!(code.kind(), Kind::Block | Kind::Statement | Kind::If) || code.kind().is_loop();
    if is_statement || is_unused(code) { noise_of_unused(rules, code, 0) } else { None }
}

fn noise_of_unused(rules: NoiseRules, code: Code, depth: usize) -> Option<Noise> {
    if depth > MAX_DEPTH {
        return None;
    }
    let noise_of = |inner| noise_of_unused(rules, inner, depth + 1);
    match code.kind() {
        Kind::Block | Kind::Statement | Kind::Group | Kind::Await => {
            let mut each = code.children().map(noise_of);
            let first = each.next()??;
            each.all(|noise| noise.is_some()).then_some(first)
        }
        Kind::If | Kind::Ternary => {
            let Branching { condition, if_true, if_false } = Branching::of(code)?;
            let noise = noise_of(if_true)?;
            let has_other_work = if_false.is_some_and(|branch| noise_of(branch).is_none())
                || code.field(&["initializer"]).is_some_and(has_side_effect);
            (!has_other_work && only_decides(condition, if_true, noise)).then_some(noise)
        }
        // A loop with a condition could be waiting for something.
        Kind::ForEach => {
            let noise = noise_of(code.field(&["body"])?)?;
            let items = code.field(&["right", "value"])?;
            (!has_side_effect(items) && code.field(&["alternative"]).is_none()).then_some(noise)
        }
        Kind::Binary => {
            let (condition, operator, action) = code.binary()?;
            let noise = noise_of(action).filter(|_| is_one_of(operator, "&& || and or"))?;
            only_decides(condition, action, noise).then_some(noise)
        }
        Kind::Call => {
            let call = Call::of(code)?;
            let noise = noise_of_call(rules, call).filter(|_| is_unused(code))?;
            let chain = std::iter::successors(Some(call), |step| Call::of(step.receiver?));
            let mut lists =
                chain.flat_map(|step| step.code.children().filter(|it| it.is(Kind::Arguments)));
            (!lists.any(has_side_effect)).then_some(noise)
        }
        _ => None,
    }
}

/// Whether a condition does no more than decide if some noise runs. It does more if it makes that
/// safe, by checking that a value exists, is no zero divisor, or is a size that can be reserved.
fn only_decides(condition: Code, action: Code, noise: Noise) -> bool {
    let mut values =
        condition.subtree().filter(|code| matches!(code.kind(), Kind::Name | Kind::Member));
    noise != Noise::Rule(NoiseRule::Capacity)
        && !has_side_effect(condition)
        && !values.any(|value| protects_use(value, action.text()))
}

/// Whether the action uses a value of its condition in a way that could fail without that condition.
/// This goes by the action's text, because the arguments of a macro are not parsed.
fn protects_use(value: Code, action: &str) -> bool {
    let Some(outer) = value.outer() else { return false };
    let is_ordered = outer.binary().is_some_and(|(_, it, _)| is_one_of(it, "< <= > >="));
    let must_exist = !is_ordered && !outer.is(Kind::Member) && Call::of(outer).is_none();
    action.match_indices(value.text()).any(|(offset, text)| {
        let (before, after) = (&action[..offset], &action[offset + text.len()..]);
        let is_whole =
            !before.ends_with(is_name_character) && !after.starts_with(is_name_character);
        let is_index_or_divisor = before.ends_with('[') || before.ends_with("/ ");
        let is_taken_apart = after.starts_with('[') || after.starts_with(".unwrap");
        let has_member = after.starts_with('.') || after.starts_with("->");
        is_whole && (is_index_or_divisor || is_taken_apart || (must_exist && has_member))
    })
}

/// Whether the value of an expression is thrown away.
fn is_unused(code: Code) -> bool {
    let mut inner = code;
    while let Some(outer) = inner.outer() {
        let is_condition = || Branching::with_condition(inner).is_some();
        match outer.kind() {
            // In Rust, an `if` that ends a block is a statement, and still gives the block its value.
            Kind::Statement if !inner.is(Kind::If) && !inner.is(Kind::Switch) => return true,
            Kind::Statement | Kind::Else | Kind::Switch | Kind::Arm => {}
            Kind::If if !is_condition() => {}
            Kind::Await => {}
            Kind::Binary
                if outer.binary().is_some_and(|(_, it, right)| {
                    right == inner && is_one_of(it, "&& || and or")
                }) => {}
            Kind::Ternary if !is_condition() => {}
            Kind::Block if outer.last_child() != Some(inner.wrapped()) => return true,
            Kind::Block => {}
            // The last expression of a function is its result, and `log(x)` may be a logarithm there.
            Kind::Function => {
                let Some(call) = Call::of(code) else { return false };
                if inner == code {
                    return has_logger(call);
                }
                return (call.is_macro() || has_logger(call))
                    && !Function { code: outer }.returns_value();
            }
            Kind::While | Kind::ForEach => return inner.is(Kind::Block),
            _ if inner.is(Kind::Arm) => {}
            _ => return inner.is(Kind::Statement),
        }
        inner = outer;
    }
    false
}
