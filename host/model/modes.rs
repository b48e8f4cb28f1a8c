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

// Which mutants are judged: all, those of the changed files, those on changed lines, or none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScopeMode {
    All,
    Files,
    Lines,
    Skip,
}
