//! The terms of a judgement: what is selected, what is in scope, the gates and the verdict.
//!
//! Doc comments on these types would become descriptions in `schemas/`, so notes for developers
//! are plain comments.

use super::{Globs, Percent};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    // The evidence supports neither a pass nor a fail.
    Indeterminate,
    // There was nothing to judge.
    NotApplicable,
}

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

/// Thresholds and maximums that the mutants matched by `paths` and `engine` must all meet.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Rule")]
pub struct Gate {
    pub paths: Option<Globs>,
    pub engine: Option<String>,
    pub threshold: Option<Percent>,
    pub file_threshold: Option<Percent>,
    pub max_survivors: Option<u64>,
    pub max_new: Option<u64>,
}

impl Gate {
    /// Whether the gate sets no threshold and no maximum, so that nothing could miss it.
    pub fn is_empty(&self) -> bool {
        self.threshold.is_none()
            && self.file_threshold.is_none()
            && self.max_survivors.is_none()
            && self.max_new.is_none()
    }
}
