//! Why a record cannot be used or made, and what `mutjury history` did.

use super::filters;
use askama::Template;

/// Why there is no record to work with.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/record-error.txt", escape = "none")]
pub enum RecordError {
    NoRepository,
    // The change does not start at a commit.
    NoBase,
    Missing { lane: String },
    Unreachable { cause: String },
    // `tree` is the id of the tree of the recorded commit.
    Damaged { lane: String, tree: String, cause: String },
    TooNew { tree: String },
}

/// Why `--record` stored nothing.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/not-recorded.txt", escape = "none")]
pub enum NotRecorded {
    NoCommit,
    Uncommitted { paths: Vec<String> },
    Indeterminate,
    // A report only counts some of its mutants.
    MutantsNotListed,
    NoEarlierRecord(RecordError),
    // The nearest record is that of `commit`, which is older than the base.
    OnlyOlderRecord { base: String, commit: String },
    Failed { cause: String },
}

/// Why the rechecks may have missed a kill of the edited tests.
#[derive(Clone, Copy, Debug, Template)]
#[template(path = "messages/partial-recheck-cause.txt", escape = "none")]
pub enum PartialRecheckCause {
    OlderRecord,
    UntriedMutants,
    ReformattedCode,
    Untestable,
    NoEngine,
}

/// What `--record`, `history push` or `history prune` did.
#[derive(Debug, Template)]
#[template(path = "messages/history-update.txt", escape = "none")]
pub enum HistoryUpdate {
    Recorded { commit: String, mutants: u64, carried_over: u64 },
    Pushed { records: usize, remote: String },
    Pruned { deleted: usize, kept: usize, is_dry_run: bool },
}

/// Why a command of `mutjury history` failed.
#[derive(Debug, Template)]
#[template(path = "messages/history-error.txt", escape = "none")]
pub enum HistoryError {
    Record(RecordError),
    NoRemote,
    NotPushed { remote: String, cause: String },
    NoSuchRecord { revision: String },
    NotPruned { cause: String },
}

impl RecordError {
    /// Whether a record exists, or may exist, and cannot be used.
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::Damaged { .. } | Self::TooNew { .. })
    }
}

impl From<RecordError> for HistoryError {
    fn from(error: RecordError) -> Self {
        Self::Record(error)
    }
}
