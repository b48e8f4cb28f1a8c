//! What `retry` says about the mutants that are not survivors.

use super::{JobName, filters};
use askama::Template;

#[derive(Clone, Debug, Template)]
#[template(path = "messages/retry-note.txt", escape = "none")]
pub enum RetryNote {
    /// `paths` are the files that the cause is about.
    Tried { job: JobName, mutants: u64, cause: RetryCause, paths: Vec<String> },
    /// The engine cannot be limited to single mutants.
    WholeFiles { job: JobName },
    /// Kills stand although production code changed in `paths`, which are not their own files.
    KillsStand { job: JobName, kills: u64, paths: Vec<String> },
}

/// Why a retry tries a mutant that the user did not ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RetryCause {
    NoOutcome,
    SourceChanged,
    /// The code is the same, but the engine lists other mutants for it.
    OtherMutants,
    TestsEdited,
    /// A file that the engine does not mutate was edited, and the tests may use it.
    OtherFilesEdited,
    SettingsChanged,
    /// Git cannot compare the working tree with the commit of the earlier run.
    ChangesUnknown,
    /// The engine is started to show that the tests pass.
    RunsTests,
}

impl RetryNote {
    /// The code in JSON. A released code never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Tried { cause, .. } => match cause {
                RetryCause::NoOutcome => "new-mutants",
                RetryCause::SourceChanged => "source-changed",
                RetryCause::OtherMutants => "mutants-changed",
                RetryCause::ChangesUnknown => "changes-unknown",
                RetryCause::TestsEdited => "tests-edited",
                RetryCause::OtherFilesEdited => "other-files-edited",
                RetryCause::SettingsChanged => "settings-changed",
                RetryCause::RunsTests => "tests-run",
            },
            Self::WholeFiles { .. } => "whole-files",
            Self::KillsStand { .. } => "other-source-changed",
        }
    }

    pub fn paths(&self) -> &[String] {
        match self {
            Self::Tried { paths, .. } | Self::KillsStand { paths, .. } => paths,
            Self::WholeFiles { .. } => &[],
        }
    }
}
