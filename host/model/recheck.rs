//! What became of a recorded kill that was tried again because its test was edited.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Recheck {
    /// The mutant's index in its file.
    pub index: usize,
    pub id: String,
    pub killer: KillingTest,
    pub outcome: RecheckOutcome,
}

/// The test that killed a mutant, as far as the engine tells.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct KillingTest {
    pub name: Option<String>,
    /// The path of the test's file, relative to the repository root.
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecheckOutcome {
    /// The mutant is still detected.
    Held,
    Regressed,
    /// The mutant survives, and does so at the base too. The record was wrong.
    Old,
    /// The mutant did not build, or testing it broke.
    Untestable,
    /// The engine was to try the mutant, and did not.
    Pending,
}

impl RecheckOutcome {
    /// For a mutant that survives, whether it is a new survivor.
    pub fn is_new_survivor(self) -> Option<bool> {
        match self {
            Self::Regressed => Some(true),
            Self::Old => Some(false),
            Self::Held | Self::Untestable | Self::Pending => None,
        }
    }
}
