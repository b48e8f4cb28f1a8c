//! Follows a value to the place where a test can see it: a result, an error, a field or a call.

use super::advice::{MissingTest, Observation};
use super::effects;
use super::facts::{self, Fact};
use super::quote::{quote, quote_text};
use super::reach::{StepKind, steps_to};
use super::relation::Relation;
use super::variables::{
    changes_receiver, is_local, is_own_object, is_shared, later_reads, root_of,
};
use crate::source::parsed::{
    Assignment, Branching, Call, Code, Function, Kind, error_with_message, is_one_of, makes_error,
};

/// How many variables a value is followed through.
const MAX_VARIABLES: usize = 5;
/// These calls only wrap or convert their one argument, so that it still shows in their value.
const WRAPPERS: &str =
    "Ok Some Err str repr list tuple set resolve freeze from into to_string to_owned";
/// All arguments of these calls show in their value.
const COMBINERS: &str = "dict format join concat assign";
const HELP_ARGUMENTS: &str = "help description epilog usage metavar";

/// A value on its way from the mutated code.
#[derive(Clone)]
struct Flow<'a> {
    origin: Code<'a>,
    /// Whether the value has only been put into other values, so that it can still be recognised.
    is_intact: bool,
    /// The outermost field that the value has been put into.
    field: Option<Code<'a>>,
    /// How many variables the value has been followed through.
    variables: usize,
    /// Whether the value also goes to other places than the one that is followed.
    has_other_uses: bool,
    /// What must be true for the value to get this far.
    case: Vec<Fact>,
}

/// The test that sees the value of this code.
pub fn follow(value: Code<'_>) -> MissingTest<'_> {
    Flow::starting_at(value).onwards_from(value)
}

/// The test that sees the value which a variable or a field gets in `assignment`.
pub fn follow_target<'a>(target: Code<'a>, assignment: Code<'a>) -> MissingTest<'a> {
    Flow { is_intact: false, ..Flow::starting_at(assignment) }.through_target(target, assignment)
}

impl<'a> Flow<'a> {
    fn starting_at(origin: Code<'a>) -> Self {
        Self {
            origin,
            is_intact: true,
            field: None,
            variables: 0,
            has_other_uses: false,
            case: Vec::new(),
        }
    }

    fn onwards_from(mut self, start: Code<'a>) -> MissingTest<'a> {
        let mut inner = start;
        while let Some(outer) = inner.parent() {
            if let Some(error) = error_with_message(inner) {
                return MissingTest::new(Observation::Message(quote_text(error)));
            }
            if let Some((call, _)) =
                Call::with_argument(inner).filter(|_| outer.is(Kind::Arguments))
                && let Some(test) = self.through_call(call, inner)
            {
                return test;
            }
            match outer.kind() {
                Kind::Return | Kind::Yield | Kind::Function
                    if !inner.is_in_field(&["parameters"]) =>
                {
                    match Function::around(inner) {
                        Some(function) if function.name().is_none() => {
                            // The result of a callback goes to the call that gets it.
                            self.is_intact = false;
                            inner = Call::with_argument(function.code)
                                .map_or(function.code, |(call, _)| call.code);
                            continue;
                        }
                        _ => return MissingTest::new(self.as_result()).given(self.case),
                    }
                }
                Kind::Assignment | Kind::Parameter => {
                    let Some(assignment) = Assignment::of(outer) else { break };
                    self.is_intact &= inner.contains(assignment.value);
                    return self.through_target(assignment.target, outer);
                }
                Kind::If if Branching::with_condition(inner).is_some() => break,
                Kind::Ternary => self.is_intact &= Branching::with_condition(inner).is_none(),
                Kind::NamedValue if !self.has_other_uses => self.field = outer.children().next(),
                Kind::Statement if !is_value_of_block(outer) => break,
                Kind::Block if !is_value_of_block(inner) && !inner.is(Kind::Arm) => break,
                Kind::While | Kind::ForEach
                    if !outer.parent().is_some_and(|it| it.is(Kind::Other)) =>
                {
                    break;
                }
                Kind::Throw => return MissingTest::new(effects::error_of(outer)),
                Kind::Member | Kind::Index | Kind::Unary | Kind::Filter | Kind::ForEach => {
                    (self.is_intact, self.field) = (false, None);
                }
                Kind::Binary => {
                    self.is_intact &=
                        outer.binary().is_some_and(|(_, it, _)| is_one_of(it, "+ % || or ??"))
                }
                _ => {}
            }
            inner = outer;
        }
        MissingTest::new(Observation::Unknown)
    }

    /// Returns `None` if the argument goes on into the value of the call.
    fn through_call(&mut self, call: Call<'a>, argument: Code<'a>) -> Option<MissingTest<'a>> {
        let value = match Assignment::of(argument) {
            // A variable that only passes a literal on says less than that literal.
            Some(named)
                if self.is_intact && self.origin.is_literal() && named.value.is(Kind::Name) =>
            {
                format!("{}={}", quote(named.target), quote(self.origin))
            }
            _ => quote(argument),
        };
        if makes_error(call) {
            return Some(MissingTest::new(Observation::ErrorArgument {
                error: quote(call.name),
                value,
            }));
        }
        if let Some(receiver) =
            call.receiver.filter(|_| changes_receiver(call) && !call.name().starts_with("pop"))
        {
            return Some(self.clone().through_target(receiver, call.code));
        }
        let is_named = argument.is(Kind::NamedValue) && !is_one_of(call.name(), "dict format");
        if effects::writes_text(call) && !is_named {
            return Some(MissingTest::new(effects::output_of(call)));
        }
        // "rgument" matches both `add_argument` and `ArgumentParser`.
        if let Some(named) = Assignment::of(argument)
            && is_one_of(named.target.text(), HELP_ARGUMENTS)
            && ["rgument", "option", "parser"].iter().any(|word| call.name().contains(word))
        {
            return Some(MissingTest::new(Observation::Help(quote(named.value))));
        }
        let is_unused = effects::is_unused(call);
        if let Some(capacity) = effects::capacity_set_by(call) {
            return Some(MissingTest::new(capacity));
        }
        if is_unused && let Some(object) = effects::object_changed_by(call) {
            return Some(MissingTest::new(Observation::State(object)));
        }
        // Nothing is known of what the function does with the argument, but a spy can see it.
        if is_unused || is_named {
            return Some(MissingTest::new(Observation::Argument {
                callee: effects::callee_of(call),
                value,
            }));
        }
        if let ("min" | "max", &[one, other]) = (call.name(), &call.arguments()[..])
            && !(argument.unwrapped() == self.origin && self.origin.is_literal())
        {
            let (own, other) =
                if argument.unwrapped() == one { (one, other) } else { (other, one) };
            let relation = if call.name() == "min" { Relation::Less } else { Relation::Greater };
            self.case.push(facts::related(own, relation, other));
        }
        let is_wrapper = is_one_of(call.name(), WRAPPERS) && call.arguments().len() == 1;
        self.is_intact &= is_wrapper || is_one_of(call.name(), COMBINERS);
        self.field = self.field.filter(|_| self.is_intact && call.name() != "format");
        None
    }

    fn through_target(mut self, target: Code<'a>, assignment: Code<'a>) -> MissingTest<'a> {
        let variable = root_of(target);
        let is_constant = Function::around(assignment).is_none() && target.is(Kind::Name);
        let is_parameter = assignment.is(Kind::Parameter);
        let is_part = !is_parameter && (target != variable || assignment.is(Kind::Call));
        if !variable.is(Kind::Name) {
            return MissingTest::new(Observation::Unknown);
        }
        if is_own_object(variable)
            || (is_part && is_shared(variable))
            || !(is_constant || is_parameter || is_local(variable))
        {
            return MissingTest::new(Observation::State(quote(target)));
        }
        if target.is(Kind::Member) {
            self.field = target.last_child();
        }
        self.variables += 1;

        let mut reads = later_reads(variable, assignment);
        reads.retain(|read| {
            !Call::with_receiver(*read).is_some_and(changes_receiver) && !is_part_of_target(*read)
        });
        if self.variables > MAX_VARIABLES {
            return MissingTest::new(Observation::Unknown);
        }
        self.has_other_uses |= reads.len() > 1;
        // Of several reads, one that is sure to happen says most, and then the last of those.
        let is_sure = |read: &&Code<'a>| {
            steps_to(**read)
                .iter()
                .all(|step| step.kind != StepKind::Branch || step.region.contains(assignment))
        };
        let sure = reads.iter().rfind(is_sure).filter(|_| !is_constant);
        match (sure, &reads[..]) {
            (Some(read), _) => self.onwards_from(*read),
            (None, [read]) => self.onwards_from(*read).reaching(*read),
            // Any function that shows a constant will do.
            (None, [read, ..]) if is_constant && self.is_intact => {
                self.onwards_from(*read).reaching(*read)
            }
            (None, []) if is_constant => MissingTest::new(Observation::Constant(quote(target))),
            (None, _) => MissingTest::new(Observation::Unknown),
        }
    }

    fn as_result(&self) -> Observation {
        let is_returned_itself = self.origin.outer().is_some_and(|outer| {
            matches!(outer.kind(), Kind::Return | Kind::Function | Kind::Block)
        });
        let is_short_literal = self.origin.is_literal() && !quote(self.origin).ends_with('…');
        let has_placeholder = self.origin.text().contains(['%', '{']);
        let is_plain_text =
            self.origin.is(Kind::Text) && self.origin.text().len() > 2 && !has_placeholder;
        match self.field {
            Some(field) => Observation::ResultField(quote(field)),
            None if is_returned_itself && is_short_literal => {
                Observation::Returns(quote(self.origin))
            }
            None if !self.is_intact => Observation::Unknown,
            None if is_plain_text => Observation::ResultIncludes(quote(self.origin)),
            None => Observation::Result,
        }
    }
}

/// Whether the code is the last expression of a block, in a language that makes that the value of
/// the block.
pub fn is_value_of_block(code: Code) -> bool {
    let is_last = code.parent().is_some_and(|block| block.last_child() == Some(code));
    is_last
        && !code.source.coerces_conditions()
        && !code.text().ends_with(';')
        && (!code.is(Kind::Statement) || code.text().ends_with('}'))
}

/// Whether a variable is mentioned only to assign to one of its fields or items.
fn is_part_of_target(read: Code) -> bool {
    let place = read.upwards().take_while(|outer| root_of(*outer) == read).last().unwrap_or(read);
    place.outer().and_then(Assignment::of).is_some_and(|assignment| assignment.target == place)
}
