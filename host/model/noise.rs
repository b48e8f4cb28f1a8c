//! The kinds of code whose mutants are not worth a test.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A named set of noise rules.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum NoiseRule {
    /// Calls that log or trace, and branches that do nothing else.
    Logging,
    /// Calls that count or measure, and branches that do nothing else.
    Metrics,
    /// Sleeps, timeouts and back-off.
    Waiting,
    /// The sizes for which collections reserve memory.
    Capacity,
    /// The text of errors and of assertions.
    Messages,
    /// Functions such as `toString` and `__repr__`.
    Formatting,
}

/// Why a mutant is noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Noise {
    Rule(NoiseRule),
    /// The mutant is in one of the configured `calls`.
    Call,
    /// The mutant is of one of the configured `mutators`.
    Mutator,
}

impl NoiseRule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Logging => "logging",
            Self::Metrics => "metrics",
            Self::Waiting => "waiting",
            Self::Capacity => "capacity",
            Self::Messages => "messages",
            Self::Formatting => "formatting",
        }
    }
}

impl Noise {
    /// The name of the rule, or of the key in the configuration.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rule(rule) => rule.name(),
            Self::Call => "calls",
            Self::Mutator => "mutators",
        }
    }
}
