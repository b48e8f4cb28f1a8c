//! The four verdicts, and the gates that decide between a pass and a fail.
//!
//! A doc comment here becomes a description in `schemas/`, so notes for developers are plain
//! comments.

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
