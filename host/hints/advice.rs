//! What a rule finds out about a mutant.

use super::facts::{Fact, Relation};

/// What the tests do not check. Every string is a quote of the code.
pub enum MissingCheck {
    /// No rule applies.
    Unknown,
    /// The case that the hint's facts describe. No other case shows the change.
    Case,
    /// The outcome in the case that the hint's facts describe. Other cases may show the change too.
    Outcome,
    /// The case in which the two sides of a comparison are so related. The operands are unknown.
    ComparisonCase(Relation),
    /// The case in which only one side of an `and` or an `or` is true. The operands are unknown or
    /// too long to quote.
    OneSideTrue,
    /// Both outcomes of a condition that was negated. The condition is unknown.
    BothOutcomes,
    ReturnValue {
        other_than: Option<String>,
    },
    /// What a function does, because its body was emptied.
    FunctionBody,
    /// What a block does, because it was emptied.
    Block,
    /// The arm of a `match` or a `switch` that has this pattern.
    MatchArm(String),
    /// The effect of a statement that was removed.
    Effect(String),
    /// A call that was removed from a chain of calls.
    ChainedCall(String),
    /// The difference between two functions, one of which was called in place of the other.
    SwappedCall {
        old: String,
        new: String,
    },
    /// The items of a loop that come after this `break` or `continue`.
    LaterItems(String),
    /// An argument of an error that is thrown.
    ErrorArgument {
        error: String,
        value: String,
    },
    Argument {
        callee: String,
        value: String,
    },
    /// The contents of the collection that is assigned to this name.
    Contents(String),
    /// The value that is given to a variable, a field or a named argument.
    Assignment {
        name: String,
        value: String,
    },
    /// That `value` is added to what `name` already contains, because `+=` became `=`.
    Accumulation {
        name: String,
        value: String,
    },
    /// The value of `name` after a statement such as `name += 1`.
    Update {
        name: String,
        statement: String,
    },
    /// A string literal.
    Text(String),
    /// The value of any other expression.
    Value(String),
}

/// A missing check, and the case in which to make it.
pub struct Advice {
    pub check: MissingCheck,
    /// What must be true for a test to notice the change.
    pub facts: Vec<Fact>,
    /// What must be true of the rest of the condition, for the mutated part to decide it.
    pub rest_of_condition: Vec<Fact>,
}

impl MissingCheck {
    pub fn given(self, facts: impl Into<Vec<Fact>>) -> Advice {
        Advice { check: self, facts: facts.into(), rest_of_condition: Vec::new() }
    }
}

impl From<MissingCheck> for Advice {
    fn from(check: MissingCheck) -> Self {
        check.given([])
    }
}
