//! What can be known about an engine and its run, whichever engine it is.

use serde::{Deserialize, Serialize};

/// What an engine's exit code says about its run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitMeaning {
    /// The engine ran to its end. Mutants may have survived.
    Clean,
    /// The tests fail without any mutation.
    TestsRed,
    Interrupted,
    Broken,
}

/// The outcome of running the tests on unmutated code. Engines call this run their baseline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CleanTestRun {
    #[default]
    Unknown,
    Passed,
    Failed,
    Skipped,
}

/// Whether an engine would make mutants of a source file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mutability {
    /// The engine would make mutants, or mutjury cannot tell.
    Mutable,
    /// The file contains no code of a kind that the engine mutates.
    NothingToMutate,
    /// The file has nothing for this engine, but the usual engine of its language would mutate it.
    OnlyForOtherEngine,
    /// The engine's own configuration leaves the file out.
    Excluded,
}

/// Why `run` has no results from an engine. Collected runs store these names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopKind {
    NoRunner,
    TestsRed,
    EngineFailed,
    Incomplete,
    PluginFailed,
}
