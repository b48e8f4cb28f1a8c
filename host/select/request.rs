//! How the user says what changed.

use super::Selection;
use crate::tree;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A run's manifest holds it, so its shape is a stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Base(String),
    Baseline {
        lane: String,
        /// Where it stood when the engines ran.
        commit: Option<String>,
    },
    Diff {
        file: String,
        text: Result<String, String>,
    },
    Targets(Vec<PathBuf>),
    /// The CI system's pull request, if there is one.
    Unsaid,
    /// Not even that.
    Nothing,
}

impl Request {
    pub fn diff(file: &Path) -> Self {
        let text = if file == "-" { tree::decode_all(std::io::stdin()) } else { tree::read_text(file) };
        Self::Diff { file: file.display().to_string(), text: text.map_err(|error| error.to_string()) }
    }

    /// What gives the same selection later, from another folder, and after branches have moved.
    pub fn pinned(self, selection: &Selection) -> Self {
        match (self, selection.base.clone()) {
            (Self::Baseline { lane, .. }, commit) => Self::Baseline { lane, commit },
            (Self::Targets(_), _) => Self::Targets(selection.paths.iter().map(Into::into).collect()),
            (_, Some(base)) => Self::Base(base),
            (Self::Unsaid, None) if !selection.has_lost_base() && !selection.is_blind => Self::Nothing,
            (other, None) => other,
        }
    }
}
