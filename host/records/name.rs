//! The name under which a record is filed.

use crate::diagnostics::RecordError;

/// A record's lane, and the id of the tree of its commit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordName {
    pub lane: String,
    pub tree: String,
}

impl RecordName {
    pub fn new(lane: &str, tree: &str) -> Self {
        Self { lane: lane.into(), tree: tree.into() }
    }

    /// Returns `None` for a ref that mutjury did not make.
    pub fn from_ref(end_of_ref: &str) -> Option<Self> {
        let (lane, tree) = end_of_ref.rsplit_once('/')?;
        tree.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| Self::new(lane, tree))
    }

    pub fn to_ref(&self) -> String {
        format!("{}/{}", self.lane, self.tree)
    }

    pub fn damaged(&self, cause: impl ToString) -> RecordError {
        let Self { lane, tree } = self.clone();
        RecordError::Damaged { lane, tree, cause: cause.to_string() }
    }
}
