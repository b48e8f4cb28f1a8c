//! The modes of a selection and of a scope.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// Which production files the engines should mutate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Mode")]
pub enum SelectionMode {
    Selected,
    Full,
    Skip,
}

// Which mutants are judged: all, those of the changed files, those on changed lines, those on lines
// that changed as code, or none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScopeMode {
    All,
    Files,
    Lines,
    Change,
    Skip,
}

// The scope as the user asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScopeChoice {
    Auto,
    Change,
    Lines,
    Files,
    All,
}

impl ScopeMode {
    /// Whether a mutant's lines decide if it is in scope.
    pub fn is_by_line(self) -> bool {
        matches!(self, Self::Lines | Self::Change)
    }
}

impl ScopeChoice {
    /// `None` for `auto`, where the mode follows from the selection.
    pub fn mode(self) -> Option<ScopeMode> {
        match self {
            Self::Auto => None,
            Self::Change => Some(ScopeMode::Change),
            Self::Lines => Some(ScopeMode::Lines),
            Self::Files => Some(ScopeMode::Files),
            Self::All => Some(ScopeMode::All),
        }
    }
}
