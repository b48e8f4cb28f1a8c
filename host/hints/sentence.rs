//! Puts a rule's advice together with the way to reach the code and with what the report knows.
//! `templates/messages/hint.txt` has the words.

use super::advice::{Advice, Doubt, Equivalence, MissingTest, Observation};
use super::consistency;
use super::doubts::{doubt_about, impossible_facts};
use super::facts::{Fact, Property, RegexCase};
use super::neighbours::Neighbours;
use super::outcome::Outcome;
use super::quote::{name_of, quote_change};
use super::reach::{PathStep, StepKind, steps_to};
use super::relation::Relation;
use crate::model::{Mutant, Status};
use crate::schema::{Cause, CauseKind};
use crate::source::parsed::{Code, Edit, Function, Kind, is_null};

/// A hint of more characters leaves out the outermost conditions.
const MAX_LENGTH: usize = 300;
/// How many conditions for reaching the code a hint names at most.
const MAX_STEPS: usize = 3;

/// A hint. `to_string` gives its words.
#[derive(askama::Template)]
#[template(path = "messages/hint.txt", escape = "none")]
pub struct Sentence {
    function: Option<String>,
    /// Whether the code is in a closure that `function` returns.
    is_in_returned_closure: bool,
    /// What to assert if the observation is unknown.
    outcome: Outcome,
    /// The original and the replacement.
    change: Option<(String, String)>,
    description: Option<String>,
    coverage: Coverage,
    ran_no_test: bool,
    /// The attribute without which the code is not compiled, if nothing shows that it was.
    build_condition: Option<String>,
    facts: Vec<Fact>,
    /// A further fact that the case needs, and that may be impossible together with the others.
    condition: Option<Fact>,
    observation: Observation,
    doubt: Option<Doubt>,
    equivalence: Option<Equivalence>,
}

/// What the report shows of the case that the hint is about.
#[derive(Clone, Copy, PartialEq)]
enum Coverage {
    Unknown,
    FunctionNotCalled,
    NotReached,
    /// A test has the case already.
    Tested,
    /// The tests pass whether or not the branch for the case is taken.
    BranchMakesNoDifference,
}

impl Sentence {
    /// A hint that says only what changed.
    pub fn bare(
        function: Option<String>,
        change: Option<(String, String)>,
        description: Option<String>,
        mutant: &Mutant,
    ) -> Self {
        Self {
            function,
            is_in_returned_closure: false,
            outcome: Outcome::UNKNOWN,
            change,
            description,
            coverage: if mutant.status == Status::NoCoverage {
                Coverage::NotReached
            } else {
                Coverage::Unknown
            },
            ran_no_test: mutant.ran_no_test,
            build_condition: None,
            facts: Vec::new(),
            condition: None,
            observation: Observation::Unknown,
            doubt: None,
            equivalence: None,
        }
    }

    /// Names the change by the code that it is about, however much the engine quotes.
    pub fn about(self, edit: &Edit) -> Self {
        let is_too_small = edit.code.is(Kind::Token) || edit.code.is(Kind::Number);
        let whole = edit.code.parent().filter(|_| is_too_small).unwrap_or(edit.code);
        Self { change: Some(quote_change(whole.text(), &edit.applied_to(whole))), ..self }
    }

    pub fn with_build_condition(self, build_condition: Option<String>) -> Self {
        Self { build_condition, ..self }
    }

    pub fn with_case(self, facts: Vec<Fact>) -> Self {
        Self { facts, ..self }
    }

    pub fn with_returned_value(self, value: Option<String>) -> Self {
        Self {
            observation: value.map_or(Observation::Unknown, Observation::ReturnsOtherThan),
            ..self
        }
    }

    /// `steps` lead to `code`, which is the mutated code.
    pub fn with_advice<'a>(
        mut self,
        advice: Advice<'a>,
        code: Code<'a>,
        steps: &[PathStep<'a>],
        neighbours: &Neighbours,
        cause: Option<&Cause>,
    ) -> Self {
        let mut test = match advice {
            Advice::Test(test) => test,
            Advice::Equivalent(why) => return Self { equivalence: Some(why), ..self },
        };
        if let Some(facts) = impossible_facts(&test, code, steps) {
            return Self { equivalence: Some(Equivalence::ImpossibleCase(facts)), ..self };
        }

        consistency::drop_impossible_alternatives(
            &mut test.case,
            &Vec::from_iter(steps.iter().flat_map(|step| step.facts.clone())),
        );

        let mut places = std::iter::once(code).chain(test.must_reach.iter().copied());
        let own_function =
            Some(Function { code }).filter(|it| code.is(Kind::Function) && it.name().is_some());
        if let Some(function) = own_function.or_else(|| places.find_map(Function::named_around)) {
            (self.function, self.outcome) = (Some(name_of(function)), Outcome::of(function));
        }
        let closure = code.upwards().find(|outer| outer.is(Kind::Function));
        self.is_in_returned_closure =
            closure.and_then(Code::outer).is_some_and(|it| it.is(Kind::Return));
        let needs_spy = matches!(
            test.observation,
            Observation::Argument { .. } | Observation::Calls(_) | Observation::DoesNotCall(_)
        );
        if needs_spy && !self.outcome.allows_spies {
            test.observation = Observation::Unknown;
        }
        self.coverage = self.coverage_of(&test, code, steps, neighbours, cause);
        let to_reach = self.steps_to_name(&test, steps);
        // The words for a branch that makes no difference have a doubt of their own.
        if self.coverage != Coverage::BranchMakesNoDifference {
            self.doubt = doubt_about(&test, code, steps, !self.is_uncovered());
        }
        self.observation = test.observation;

        for count in (0..=to_reach.len()).rev() {
            let mut in_order = Vec::from_iter(&to_reach[..count]);
            in_order.sort_by_key(|step| step.decision.bytes().start);
            let mut facts =
                Vec::from_iter(in_order.into_iter().flat_map(|step| step.facts.clone()));
            // Either a variable is written on the way, or the case cannot happen.
            let count_before = facts.len();
            facts.retain(|fact| {
                consistency::contradiction(&[&test.case[..], std::slice::from_ref(fact)].concat())
                    .is_none()
            });
            if facts.len() < count_before {
                self.doubt = Some(Doubt::CaseMayBeImpossible);
            }
            facts.extend(test.case.iter().cloned());
            self.facts = consistency::without_repeats(facts);
            self.condition =
                consistency::undecided(&self.facts).map(|index| self.facts.remove(index));
            let is_only_fact = count == 1 && test.case.is_empty();
            if is_only_fact || self.to_string().chars().count() <= MAX_LENGTH {
                break;
            }
        }
        self
    }

    fn coverage_of(
        &self,
        test: &MissingTest,
        code: Code,
        steps: &[PathStep],
        neighbours: &Neighbours,
        cause: Option<&Cause>,
    ) -> Coverage {
        if self.coverage == Coverage::NotReached {
            let is_uncalled = cause.is_some_and(|cause| cause.kind == CauseKind::UncalledFunction);
            let is_at_start = steps.is_empty()
                && Function::around(code)
                    .is_some_and(|function| !neighbours.may_be_reached(function.code));
            return if is_uncalled || is_at_start {
                Coverage::FunctionNotCalled
            } else {
                Coverage::NotReached
            };
        }
        let has_further_steps = test
            .must_reach
            .iter()
            .any(|later| steps_to(*later).iter().any(|step| !step.region.contains(code)));
        match test.skipped_branch {
            Some(branch) if neighbours.is_run_or_removable(branch) => {
                Coverage::BranchMakesNoDifference
            }
            _ if test.case.is_empty() && !has_further_steps && neighbours.is_run(code, steps) => {
                Coverage::Tested
            }
            _ => Coverage::Unknown,
        }
    }

    /// The steps that are worth naming, with the most important first.
    fn steps_to_name<'a>(
        &self,
        test: &MissingTest<'a>,
        steps: &[PathStep<'a>],
    ) -> Vec<PathStep<'a>> {
        let mut all = steps.to_vec();
        all.extend(test.must_reach.iter().flat_map(|code| steps_to(*code)));
        all.retain(|step| !step.facts.is_empty());

        let is_branch = |step: &PathStep| {
            step.kind == StepKind::Branch || step.decision.text().starts_with("while")
        };
        // If the tests do not get to the code, the nearest loops and early exits may be why.
        let may_be_unreached =
            self.is_uncovered() || (test.case.is_empty() && self.coverage != Coverage::Tested);
        let mut chosen: Vec<PathStep> = Vec::new();
        for (index, step) in all.iter().enumerate() {
            let is_near = index == 0 || (index == 1 && !all.iter().any(is_branch));
            if (is_branch(step) || (may_be_unreached && is_near))
                && !chosen.iter().any(|it| it.facts == step.facts)
            {
                chosen.push(step.clone());
            }
        }
        chosen.sort_by_key(|step| !is_branch(step));
        chosen.truncate(MAX_STEPS);
        chosen
    }

    fn is_uncovered(&self) -> bool {
        matches!(self.coverage, Coverage::NotReached | Coverage::FunctionNotCalled)
    }

    fn says_only_what_changed(&self) -> bool {
        self.knows_no_test() && matches!(self.coverage, Coverage::Unknown | Coverage::Tested)
    }

    fn knows_no_test(&self) -> bool {
        self.facts.is_empty() && self.observation == Observation::Unknown
    }
}
