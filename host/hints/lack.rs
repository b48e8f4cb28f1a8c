//! What a rule finds.

use super::facts::{Fact, Relation};

/// The observation that the tests lack. Every string is a quote of the code.
pub enum Lack {
    /// Nothing could be told.
    Unknown,
    /// The case that the hint's facts describe.
    Case,
    /// Any case may show the change, and this one does.
    Outcome,
    /// A comparison whose operands are not known.
    Sides(Relation),
    /// The same for an `and` or an `or`.
    OneSide,
    /// Likewise, a condition that was turned round.
    BothWays,
    Returned {
        other_than: Option<String>,
    },
    /// What a function does, where its body was emptied.
    Body,
    Block,
    Arm(String),
    Effect(String),
    /// A call that was dropped from a chain.
    Step(String),
    /// Two functions, of which one stood in for the other.
    Rivals(String, String),
    LaterItems(String),
    Carried {
        error: String,
        value: String,
    },
    Passed {
        callee: String,
        value: String,
    },
    Contents(String),
    Setting {
        name: String,
        value: String,
    },
    Accumulated {
        name: String,
        value: String,
    },
    Updated {
        name: String,
        statement: String,
    },
    Text(String),
    Value(String),
}

pub struct Need {
    pub lack: Lack,
    pub facts: Vec<Fact>,
    /// Those of the other parts of the same condition.
    pub other_parts: Vec<Fact>,
}

impl Lack {
    pub fn given(self, facts: impl Into<Vec<Fact>>) -> Need {
        Need { lack: self, facts: facts.into(), other_parts: Vec::new() }
    }
}

impl From<Lack> for Need {
    fn from(lack: Lack) -> Self {
        lack.given([])
    }
}
