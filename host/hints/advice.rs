//! What the rules find out about a mutant. Every string is a quote of the code.

use super::facts::Fact;
use crate::source::parsed::Code;

pub enum Advice<'a> {
    Test(MissingTest<'a>),
    /// The code suggests that no test can kill the mutant.
    Equivalent(Equivalence),
}

/// A case that tells the mutant from the original, and what to look at in that case.
pub struct MissingTest<'a> {
    /// What must be true, beyond what it takes to reach the code.
    pub case: Vec<Fact>,
    /// Whether the versions differ in no other case, so that the mutant is equivalent if this case
    /// cannot happen.
    pub is_only_case: bool,
    pub observation: Observation,
    /// Further code that the test must reach, such as the one use of a variable.
    pub must_reach: Vec<Code<'a>>,
    /// The branch that the original takes in this case and the mutant does not, if every run of that
    /// branch is such a case.
    pub skipped_branch: Option<Code<'a>>,
    pub doubt: Option<Doubt>,
}

/// What a test must assert.
#[derive(Clone, PartialEq)]
pub enum Observation {
    /// It is not known where the change shows.
    Unknown,
    /// The mutated value is the function's result, or part of it.
    Result,
    Returns(String),
    ResultIs(bool),
    ReturnsOtherThan(String),
    ResultField(String),
    ResultIncludes(String),
    /// The type of the error is given if the code names it.
    Throws(Option<String>),
    DoesNotThrow(Option<String>),
    /// The message of this error.
    Message(String),
    ErrorArgument {
        error: String,
        value: String,
    },
    /// A field or a global variable, after the call.
    State(String),
    /// The memory that this collection has reserved.
    Capacity(String),
    /// The code is a cache, so the result is the same without it.
    WorkIsNotRepeated,
    /// A constant that only other files use.
    Constant(String),
    Argument {
        callee: String,
        value: String,
    },
    Calls(String),
    DoesNotCall(String),
    /// The text that is written, with the function that prints or logs it if that is worth naming.
    Output(Option<String>),
    /// The help of a command line, which must have this text.
    Help(String),
}

/// Why the mutant may be equivalent after all.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    CaseMayBeImpossible,
    ArgumentMayBeDefault,
}

pub enum Equivalence {
    /// The versions differ only in a case that cannot happen.
    ImpossibleCase(Vec<Fact>),
    /// Both branches give the same value if these two are equal.
    SameAtBoundary(String, String),
    /// This variable is only ever used as a condition, and both values are falsy.
    BothFalsy(String),
    /// This variable is not read before it is set again.
    NeverRead(String),
    /// This argument has the value that it has by default.
    SameAsDefault(String),
    /// Upper and lower case mean the same in this text.
    CaseIsIgnored(String),
    /// A string serves as a set of characters, and that set has not changed.
    SameCharacters,
    /// The argument is only for the type checker.
    OnlyAType,
    /// Nothing follows the loop, so to leave it is to return.
    NothingAfterLoop,
    /// Without a limit, splitting from either end gives the same parts.
    SplitWithoutLimit,
}

impl<'a> MissingTest<'a> {
    pub fn new(observation: Observation) -> Self {
        Self {
            case: Vec::new(),
            is_only_case: false,
            observation,
            must_reach: Vec::new(),
            skipped_branch: None,
            doubt: None,
        }
    }

    pub fn given(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.case.splice(0..0, facts);
        self
    }

    pub fn reaching(mut self, code: Code<'a>) -> Self {
        self.must_reach.insert(0, code);
        self
    }

    pub fn with_doubt(self, doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..self }
    }
}

impl<'a> From<MissingTest<'a>> for Advice<'a> {
    fn from(test: MissingTest<'a>) -> Self {
        Self::Test(test)
    }
}

impl From<Equivalence> for Advice<'_> {
    fn from(why: Equivalence) -> Self {
        Self::Equivalent(why)
    }
}
