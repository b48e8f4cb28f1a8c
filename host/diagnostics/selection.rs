//! Why certain files were selected, or why the change could not be found.

use super::{RecordError, UnreadableFormat, filters};
use askama::Template;

/// Why a selection or a scope contains the files that it does.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/selection-reason.txt", escape = "none")]
pub enum SelectionReason {
    Changed { files: usize },
    ChangedLines { files: usize },
    ChangedCode { files: usize },
    UnknownLanguage { files: usize },
    Targets { files: usize, has_lines: bool },
    NoProductionChanged,
    NoCodeChanged,
    Triggered { path: String, trigger: Trigger, others: usize },
    NoDiffRequested,
    AllRequested,
    NoBase { base: String, error: BaseError },
    NoBaseline { lane: String, error: NightlyBaseError },
    NoRecord(RecordError),
    BadDiff { file: String, error: DiffError },
}

/// A kind of file whose change calls for a full run, because it can affect any mutant.
#[derive(Clone, Copy, Debug)]
pub enum Trigger {
    Test,
    /// A production file whose own tests or doctests were edited.
    InlineTest,
    TestSettings,
    Configuration,
    Script,
    Manifest,
    FullRunGlob,
}

/// Why the commit that a change is measured from was not found.
#[derive(Clone, Debug)]
pub enum BaseError {
    NoRepository,
    NoRemote,
    /// The CI system is building a pull request but does not name its target branch.
    NoTarget,
    NoDefaultBranch,
    NoCommit,
    /// The CI system is building the default branch, and names no commit from before a push.
    NoPush,
    FetchFailed(String),
    NoMergeBase,
    /// The target branch already contains the pull request, as a fork's branch of that name would.
    HeadInTarget,
    /// The checkout does not contain the pull request's head, which is this commit if it is known.
    HeadNotCheckedOut(String),
    GitFailed(String),
}

/// A checkout that git refuses to read, because it belongs to another user.
#[derive(Debug, Template)]
#[template(path = "messages/other-owner.txt", escape = "none")]
pub struct OtherOwner {
    pub root: String,
}

impl OtherOwner {
    /// The path as one argument of a shell command.
    fn root_for_shell(&self) -> String {
        format!("'{}'", self.root.replace('\'', r"'\''"))
    }
}

/// Why a lane's baseline, the commit of its last good nightly run, was not found.
#[derive(Clone, Debug)]
pub enum NightlyBaseError {
    NoRepository,
    Unset,
    NoAncestor(String),
    FetchFailed(String),
}

/// Why the file given with `--diff` cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub enum DiffError {
    Unreadable(String),
    NotADiff,
    WrongFormat(UnreadableFormat),
    Malformed { line: usize },
    DoesNotMatchTree { path: String },
}
