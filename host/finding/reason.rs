use super::{Stop, Why};
use crate::disguise::Disguise;
use crate::limits::Limit;
use crate::model::{Counts, Percent};
use std::io;

/// Why the verdict is not `pass`.
#[derive(Clone)]
pub enum Reason {
    NothingChanged {
        inert: Vec<String>,
    },
    NoMutants,

    BadInput {
        input: String,
        fault: Fault,
    },
    NoInput {
        engines: Vec<String>,
        places: Vec<String>,
    },
    EngineWithoutInput {
        engine: String,
        root: String,
    },
    /// A saved result, to compare with or to pass on.
    BadResult {
        input: String,
        fault: ResultFault,
    },
    /// The diff or its base is not to be had.
    NoChange(Why),
    PluginFailed {
        input: String,
        plugin: String,
        breach: Breach,
    },
    /// It crashed before it had said which files are its engine's.
    PluginStillborn {
        path: String,
        breach: Breach,
    },
    TestsRed {
        input: String,
    },
    Incomplete {
        input: String,
        counts: Counts,
        cause: Option<String>,
    },
    EngineFailed {
        input: String,
        code: i32,
        interrupted: bool,
    },
    ExitWithoutReport {
        input: String,
        code: i32,
    },
    MissingShard {
        sweep: String,
        seen: u64,
        expected: u64,
        missing: Vec<String>,
        copies: Vec<String>,
    },
    /// The files of a run that no piece has tried.
    MissingPiece {
        engines: Vec<String>,
        shards: Vec<String>,
        paths: Vec<String>,
    },
    OtherSelection {
        input: String,
        other: String,
    },
    OtherCommit {
        input: String,
        commit: String,
        paths: Vec<String>,
    },
    /// In the words of the run, with the files that have no results for it.
    Stopped {
        stop: Stop,
        cause: String,
        paths: Vec<String>,
    },
    NoRunner {
        paths: Vec<String>,
        /// The one that is usual for their language.
        engine: Option<String>,
    },
    MostlyBroken {
        over: Subject,
        counts: Counts,
    },
    Stale {
        input: String,
        paths: Vec<String>,
    },
    CarriedOver {
        input: String,
        paths: Vec<String>,
    },
    Gap {
        engine: String,
        paths: Vec<String>,
        cover: Cover,
    },
    /// Changed lines that lie outside the stretches that were mutated.
    LinesLeftOut {
        input: String,
        paths: Vec<String>,
    },
    CannotAttribute {
        input: String,
        count: u64,
    },
    /// Survivors of which the earlier result cannot tell whether they are new.
    CannotCompare {
        count: u64,
        paths: Vec<String>,
    },
    Overlap {
        input: String,
        other: String,
    },

    BelowThreshold {
        over: Subject,
        counts: Counts,
        bar: Percent,
    },
    BelowFileThreshold {
        over: Subject,
        files: Vec<(String, Counts)>,
        bar: Percent,
    },
    TooManySurvivors {
        over: Subject,
        survivors: u64,
        allowed: u64,
    },
    TooManyNew {
        over: Subject,
        new: u64,
        allowed: u64,
    },
}

impl Reason {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NothingChanged { .. } => "nothing-changed",
            Self::NoMutants => "no-mutants",
            Self::BadInput { .. } | Self::NoInput { .. } | Self::EngineWithoutInput { .. } => "bad-input",
            Self::BadResult { .. } | Self::NoChange(Why::BadDiff { .. }) => "bad-input",
            Self::NoChange(Why::NoBaseline { .. }) => "no-baseline",
            Self::NoChange(_) => "no-base",
            Self::PluginFailed { .. }
            | Self::PluginStillborn { .. }
            | Self::Stopped { stop: Stop::PluginFailed, .. } => "plugin-failed",
            Self::TestsRed { .. } | Self::Stopped { stop: Stop::TestsRed, .. } => "tests-red",
            Self::Incomplete { .. } | Self::Stopped { stop: Stop::Incomplete, .. } => "incomplete",
            Self::EngineFailed { .. }
            | Self::ExitWithoutReport { .. }
            | Self::Stopped { stop: Stop::EngineFailed, .. } => "engine-failed",
            Self::MissingShard { .. } | Self::MissingPiece { .. } | Self::OtherSelection { .. } => "missing-shard",
            Self::NoRunner { .. } | Self::Stopped { stop: Stop::NoRunner, .. } => "no-runner",
            Self::MostlyBroken { .. } => "mostly-broken",
            Self::Stale { .. } | Self::CarriedOver { .. } | Self::OtherCommit { .. } => "stale",
            Self::Gap { .. } | Self::LinesLeftOut { .. } => "gap",
            Self::CannotAttribute { .. } | Self::CannotCompare { .. } | Self::Overlap { .. } => "cannot-attribute",
            Self::BelowThreshold { .. } => "below-threshold",
            Self::BelowFileThreshold { .. } => "below-file-threshold",
            Self::TooManySurvivors { .. } => "too-many-survivors",
            Self::TooManyNew { .. } => "too-many-new",
        }
    }

    /// The input that it is about, if it is about one as a whole.
    pub fn input(&self) -> Option<&String> {
        match self {
            Self::BadInput { input, .. }
            | Self::PluginFailed { input, .. }
            | Self::TestsRed { input }
            | Self::Incomplete { input, .. }
            | Self::EngineFailed { input, .. }
            | Self::CannotAttribute { input, .. }
            | Self::Overlap { input, .. } => Some(input),
            _ => None,
        }
    }

    /// The source files that it is about.
    pub fn paths(&self) -> &[String] {
        match self {
            Self::Stale { paths, .. }
            | Self::CarriedOver { paths, .. }
            | Self::Gap { paths, .. }
            | Self::MissingPiece { paths, .. }
            | Self::OtherCommit { paths, .. }
            | Self::Stopped { paths, .. }
            | Self::NoRunner { paths, .. }
            | Self::LinesLeftOut { paths, .. } => paths,
            _ => &[],
        }
    }
}

/// What there is of an engine's output for a file that has no mutants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Nothing,
    Report,
    /// Its run ended cleanly, and that does not speak for the file.
    CleanRun,
    /// It names only the files that have survivors.
    Log,
}

/// What is wrong with an input.
#[derive(Clone)]
pub enum Fault {
    Missing,
    NoMatch,
    Empty,
    Unknown {
        engines: Vec<String>,
        disguise: Option<Disguise>,
    },
    Unreadable(String),
    Over(Limit),
    /// A third-party plugin's usual place leads elsewhere.
    Link,
    /// None if a later release wrote it.
    Manifest(Option<String>),
    /// In the plugin's words.
    Rejected(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.downcast() {
            Ok(limit) => Self::Over(limit),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::Missing,
            Err(error) => Self::Unreadable(error.to_string()),
        }
    }
}

/// Why a call of a plugin was ended, or its answer refused.
#[derive(Clone, Debug)]
pub enum Breach {
    Time,
    Memory,
    Stack,
    Flood,
    OpenFiles,
    NotLent(String),
    Link(String),
    Invalid {
        what: &'static str,
        value: String,
    },
    Trap(String),
    /// Through no fault of the plugin's.
    Over(Limit),
}

impl std::error::Error for Breach {}

#[derive(Clone)]
pub enum ResultFault {
    Missing,
    Invalid(String),
    Version(u32),
}

/// The mutants that a gate was missed over.
#[derive(Clone)]
pub struct Subject {
    pub paths: Vec<String>,
    pub engine: Option<String>,
    pub changed_only: bool,
}
