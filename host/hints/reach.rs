//! Finds the conditions under which a piece of code runs, within its function.

use super::consistency::mentions;
use super::facts::{self, Fact, Property};
use super::quote::quote;
use super::relation::Relation;
use super::variables::is_written;
use crate::source::parsed::{
    Arm, Assignment, Branching, Code, Function, Kind, is_one_of, statements_of,
};

/// How many statements before a piece of code are searched for early exits.
const MAX_EARLIER_STATEMENTS: usize = 30;
/// A condition that is further from the code is not known to hold there.
const MAX_BYTES_BETWEEN: usize = 2000;

/// One condition for reaching a piece of code.
#[derive(Clone)]
pub struct PathStep<'a> {
    pub kind: StepKind,
    pub facts: Vec<Fact>,
    /// The code that decides.
    pub decision: Code<'a>,
    /// The code that runs if the facts hold. For an early exit, it is the statement after the exit.
    pub region: Code<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StepKind {
    Branch,
    /// The code is in a loop or a callback, which need not run.
    Repetition,
    /// An earlier `if` must not leave the block, or an earlier branch of a chain must not be taken.
    NoEarlyExit,
}

/// The steps from the nearest to the one at the top of the function.
pub fn steps_to(code: Code<'_>) -> Vec<PathStep<'_>> {
    let mut steps = Vec::new();
    for (inner, outer) in code.upwards().zip(code.upwards().skip(1)) {
        let step = |kind, facts, decision| PathStep { kind, facts, decision, region: inner };
        if outer.is(Kind::Function) {
            if (Function { code: outer }).name().is_some() {
                break;
            }
            steps.push(step(StepKind::Repetition, Vec::new(), outer));
        } else if let Some(branching) = Branching::of(outer) {
            steps.extend(steps_into_branch(branching, outer, inner));
        } else if outer.is(Kind::Block) {
            steps.extend(early_exits(inner));
        } else if outer.kind().is_loop() && inner.is_in_field(&["body"]) {
            steps.push(step(StepKind::Repetition, facts_for_loop(outer), outer));
        } else if let Some(facts) = facts_to_enter(outer, inner) {
            steps.push(step(StepKind::Branch, facts, outer));
        }
    }
    steps
}

impl PathStep<'_> {
    /// Whether the facts are certain to be still true at this code. That is so only if the way there
    /// is short and straight, makes no call, and neither writes nor binds what the facts name.
    pub fn holds_at(&self, code: Code) -> bool {
        // The branch of an early exit is not on the way.
        let exit = self.decision.outer().filter(|exit| !exit.contains(code));
        let end = code.bytes().start;
        let start = exit.unwrap_or(self.decision).bytes().end.min(end);
        let may_change_it = |other: Code| match other.kind() {
            Kind::Call => !other.contains(code),
            Kind::Await | Kind::Yield | Kind::PatternTest => true,
            Kind::Name => mentions(self.decision.text(), other.text()) && is_written(other),
            _ => false,
        };
        let may_bind_names = |outer: Code| {
            outer.kind().is_loop()
                || matches!(outer.kind(), Kind::Function | Kind::Arm | Kind::Catch | Kind::Other)
        };
        // JavaScript's `==` and `===` cannot be compared with each other.
        let statement =
            code.upwards().take_while(|outer| !outer.is(Kind::Block)).last().unwrap_or(code);
        let uses = |operators| {
            let mut tokens = self.decision.subtree().chain(statement.subtree());
            tokens.any(|token| token.is(Kind::Token) && is_one_of(token.text(), operators))
        };

        let mixes_equalities = uses("=== !==") && uses("== !=");
        if end - start > MAX_BYTES_BETWEEN || mixes_equalities {
            return false;
        }
        let may_have_effect = |inner: Code| matches!(inner.kind(), Kind::Call | Kind::Assignment);
        let mut enclosing = code.upwards().take_while(|outer| !outer.contains(self.decision));
        if self.decision.subtree().any(may_have_effect) || enclosing.any(may_bind_names) {
            return false;
        }
        !code.source.code_starting_in(&(start..end)).any(may_change_it)
    }
}

fn steps_into_branch<'a>(
    branching: Branching<'a>,
    outer: Code<'a>,
    inner: Code<'a>,
) -> Vec<PathStep<'a>> {
    let Branching { condition, if_true, .. } = branching;
    if inner.contains(condition) || inner.is_in_field(&["initializer"]) {
        return Vec::new();
    }
    let step = |kind, condition, value| PathStep {
        kind,
        facts: facts::for_condition(condition, value),
        decision: condition,
        region: inner,
    };
    if inner.contains(if_true) {
        return vec![step(StepKind::Branch, condition, true)];
    }
    // A later `if` of a chain has a condition of its own, which says more than the earlier ones.
    let is_chained =
        inner.is(Kind::If) || inner.is(Kind::Else) && inner.children().any(|it| it.is(Kind::If));
    let kind = if is_chained { StepKind::NoEarlyExit } else { StepKind::Branch };
    let clauses =
        outer.children().take_while(|clause| *clause != inner).filter(|clause| *clause != if_true);
    let mut conditions = vec![condition];
    conditions.extend(clauses.filter_map(Branching::of).map(|earlier| earlier.condition));
    conditions.into_iter().rev().map(|condition| step(kind, condition, false)).collect()
}

fn early_exits(statement: Code<'_>) -> Vec<PathStep<'_>> {
    let nearest_first = statement.earlier_siblings().take(MAX_EARLIER_STATEMENTS);
    let branchings = nearest_first.flat_map(statements_of).filter_map(Branching::of);
    let exits =
        |branch: Code| statements_of(branch).last().is_some_and(|last| last.kind().is_exit());
    let steps = branchings.filter_map(|Branching { condition, if_true, if_false }| {
        let value =
            if exits(if_true) { false } else { if_false.filter(|it| exits(*it)).map(|_| true)? };
        let facts = facts::for_condition(condition, value);
        Some(PathStep {
            kind: StepKind::NoEarlyExit,
            facts,
            decision: condition,
            region: statement,
        })
    });
    steps.collect()
}

pub fn facts_for_loop(code: Code) -> Vec<Fact> {
    if let Some(condition) = code.field(&["condition"]) {
        return facts::for_condition(condition, true);
    }
    let items = code.field(&["right", "value"]).filter(|items| !items.is(Kind::List));
    Vec::from_iter(items.map(|items| Property::NotEmpty.of(items)))
}

/// Returns `None` if `inner` runs whenever `outer` does.
fn facts_to_enter(outer: Code, inner: Code) -> Option<Vec<Fact>> {
    match outer.kind() {
        Kind::Binary => {
            let (left, operator, _) =
                outer.binary().filter(|(.., right)| inner.contains(*right))?;
            if matches!(operator, "??" | "?:") {
                return Some(vec![Property::Missing.of(left)]);
            }
            Some(facts::for_condition(left, facts::is_conjunction(outer)?))
        }
        Kind::Arm => {
            let arm = Arm::of(outer)?;
            if arm.pattern.is_some_and(|pattern| pattern.contains(inner)) {
                return None;
            }
            let mut facts = Vec::from_iter(fact_for_pattern(arm));
            if let Some(guard) = arm.guard.filter(|_| !arm.is_in_header(inner)) {
                facts.extend(facts::for_condition(guard, true));
            }
            Some(facts)
        }
        Kind::Assert => {
            let condition = outer.children().next().filter(|condition| *condition != inner)?;
            Some(facts::for_condition(condition, false))
        }
        Kind::Catch => Some(vec![Fact::TryFails(outer.field(&["value"]).map(|error| {
            quote(if error.text().contains(" as ") {
                error.children().next().unwrap_or(error)
            } else {
                error
            })
        }))]),
        Kind::Parameter => {
            let default = Assignment::of(outer).filter(|default| inner.contains(default.value))?;
            let is_in_signature = outer.upwards().any(|code| code.is_in_field(&["parameters"]));
            Some(vec![
                if is_in_signature { Property::Omitted } else { Property::Missing }
                    .of(default.target),
            ])
        }
        _ => None,
    }
}

pub fn fact_for_pattern(arm: Arm) -> Option<Fact> {
    let subject = arm.subject?;
    Some(match arm.pattern {
        Some(pattern) if pattern.is_literal() => facts::related(subject, Relation::Equal, pattern),
        Some(pattern) => Property::Matches(quote(pattern)).of(subject),
        None if arm.guard.is_some() => return None,
        None => Property::MatchesNoOtherArm.of(subject),
    })
}
