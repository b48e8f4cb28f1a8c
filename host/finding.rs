//! What the stages find, as data. The words for each are in `templates/messages/`.

use crate::model::{Counts, Percent};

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
    /// The result to compare with.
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
            Self::NoChange(_) => "no-base",
            Self::PluginFailed { .. } | Self::PluginStillborn { .. } => "plugin-failed",
            Self::TestsRed { .. } => "tests-red",
            Self::Incomplete { .. } => "incomplete",
            Self::EngineFailed { .. } | Self::ExitWithoutReport { .. } => "engine-failed",
            Self::MissingShard { .. } => "missing-shard",
            Self::MostlyBroken { .. } => "mostly-broken",
            Self::Stale { .. } | Self::CarriedOver { .. } => "stale",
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
    },
    Unreadable(String),
    /// A third-party plugin's usual place leads elsewhere.
    Link,
    /// In the plugin's words.
    Rejected(String),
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
    Invalid { what: &'static str, value: String },
    Trap(String),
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

/// Why a selection or a scope is what it is.
#[derive(Clone)]
pub enum Why {
    Changed { files: usize },
    ChangedLines { files: usize },
    Unclaimed { files: usize },
    Targets { files: usize },
    NoProductionChanged,
    Triggered { path: String, trigger: Trigger, others: usize },
    NoDiffAsked,
    AllAsked,
    NoBase { base: String, fault: BaseFault },
    BadDiff { file: String, fault: DiffFault },
}

/// A kind of file whose change can alter the fate of any mutant.
#[derive(Clone, Copy)]
pub enum Trigger {
    Test,
    Configuration,
    Script,
    Manifest,
    Configured,
}

#[derive(Clone)]
pub enum BaseFault {
    NoRepository,
    NoRemote,
    /// The CI system knows of a pull request but does not say where it goes.
    NoTarget,
    FetchFailed(String),
    NoMergeBase,
    /// The target holds the pull request already, as a fork's branch of that name does.
    HeadInTarget,
    /// The checkout is not of the pull request.
    HeadAbsent(String),
    GitFailed(String),
}

#[derive(Clone)]
pub enum DiffFault {
    Unreadable(String),
    NotADiff,
    Broken {
        line: usize,
    },
    /// The working tree is not the diff's new side.
    Disagrees {
        path: String,
    },
}

#[derive(Clone)]
pub enum Warning {
    FromPlugin { input: String, code: String, message: String },
    NoSources { input: String },
    Unchecked { input: String, paths: Vec<String> },
    CarriedOver { input: String, paths: Vec<String> },
    BaselineSkipped { inputs: Vec<String> },
    DependsOnTimeouts { timeouts: u64 },
    Disagreement { mutants: u64 },
    NoShardZero { sweep: String },
    VouchedRoot { input: String, paths: Vec<String> },
    UnusedExit { input: String },
    UnchangedUnmeasured { paths: Vec<String> },
    UnknownLanguage { paths: Vec<String> },
    UnusedEquivalent { entry: String },
    UnusedGlob { glob: String },
    PartlyMutated { input: String, paths: Vec<String> },
    OutsidePackages { paths: Vec<String> },
    NoBase(Why),
    EmptyDiff { file: String },
    UnusedMaxNew,
    NotOfBase { input: String, commit: String, base: String },
}

impl Warning {
    pub fn code(&self) -> &str {
        match self {
            Self::FromPlugin { code, .. } => code,
            Self::NoSources { .. } => "no-sources",
            Self::Unchecked { .. } => "unchecked-source",
            Self::CarriedOver { .. } => "carried-over",
            Self::BaselineSkipped { .. } => "baseline-skipped",
            Self::DependsOnTimeouts { .. } => "depends-on-timeouts",
            Self::Disagreement { .. } => "inputs-disagree",
            Self::NoShardZero { .. } => "no-shard-zero",
            Self::VouchedRoot { .. } => "vouched-root",
            Self::UnusedExit { .. } => "unused-engine-exit",
            Self::UnchangedUnmeasured { .. } => "unchanged-unmeasured",
            Self::UnknownLanguage { .. } => "unknown-language",
            Self::UnusedEquivalent { .. } => "unused-equivalent",
            Self::UnusedGlob { .. } => "unused-glob",
            Self::PartlyMutated { .. } => "partly-mutated",
            Self::OutsidePackages { .. } => "outside-packages",
            Self::NoBase(_) => "no-base",
            Self::EmptyDiff { .. } => "empty-diff",
            Self::UnusedMaxNew => "unused-max-new",
            Self::NotOfBase { .. } => "not-of-base",
        }
    }
}

/// Why there is no verdict at all.
pub enum Misuse {
    Folder { path: String, cause: String },
    Config { file: String, fault: ConfigFault },
    UnknownEngine { name: String, known: Vec<String> },
    Target { given: String, fault: TargetFault },
    BadRoot { given: String },
    AmbiguousRoot { input: String, roots: Vec<String> },
    Output { path: String, cause: String },
    Plugins { cause: String },
    Plugin { path: String, fault: PluginFault },
    UnknownSurvivor { id: String },
}

/// Why a file cannot be loaded as a plugin.
pub enum PluginFault {
    Unreadable(String),
    Pin { path: String, pinned: Option<String>, sha256: String },
    NotWasm { is_lfs_pointer: bool },
    Module { uses_wasi: bool },
    Damaged(String),
    Wasi { import: String },
    NoParser,
    Version { version: String, is_newer: bool },
    Mismatch(String),
    Description(Breach),
    Crashed(Breach),
    SameName { name: String, other: String },
}

pub enum ConfigFault {
    Unreadable(String),
    Invalid(String),
    RuleWithoutGate,
    EquivalentWithoutReason,
    EquivalentShape,
    NoProduction,
}

pub enum TargetFault {
    Missing,
    Outside,
    Ambiguous(Vec<String>),
    NotProduction(String),
}
