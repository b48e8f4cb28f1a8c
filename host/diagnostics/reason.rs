//! The reasons for a verdict, and their codes.

use super::{
    InputError, JobName, ManifestError, RecordError, SandboxViolation, SavedResultError,
    SelectionReason, filters,
};
use crate::model::{Counts, KillingTest, Percent, Recheck, StopKind};
use askama::Template;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The code of the reason that mutants which were killed at the base now survive.
pub const REGRESSED: &str = "regressed";
/// The code of the reason that a report is about another version of the source.
pub const STALE: &str = "stale";

/// Why the verdict is not `pass`.
///
/// A reason that makes the verdict indeterminate is called a problem. Each `input` is the label of
/// a report, and each `paths` lists source files.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/reason.txt", escape = "none")]
pub enum Reason {
    // The verdict is not-applicable.
    NothingChanged { has_production_files: bool },
    NoCodeChanged,
    NoMutants,

    // An input is missing or cannot be read.
    BadInput { input: String, error: InputError },
    NoReport { engines: Vec<String>, places: Vec<String> },
    EngineWithoutReport { engine: String, root: String },
    BadResult { input: String, error: SavedResultError },
    DiffUnavailable(SelectionReason),
    GateNeedsRecord(RecordError),
    PassWithoutBase(SelectionReason),
    PluginFailed { input: String, plugin: String, violation: SandboxViolation },
    PluginLoadFailed { path: String, violation: SandboxViolation },

    // An engine's run went wrong, or a part of it is missing.
    TestsRed { input: String },
    Incomplete { input: String, counts: Counts, cause: Option<String> },
    NotTried { input: String, counts: Counts, cause: String },
    EmptySample,
    EngineFailed { input: String, code: i32, interrupted: bool },
    ExitWithoutReport { input: String, code: i32 },
    MissingShard { sweep: String, seen: u64, expected: u64, missing: Vec<u64>, copies: Vec<u64> },
    MissingRun { engines: Vec<String>, shards: Vec<String>, paths: Vec<String> },
    JobStopped { kind: StopKind, cause: String, paths: Vec<String> },
    NoRunner { paths: Vec<String>, setup_hint: Option<String> },
    MostlyBroken { subject: GateSubject, counts: Counts },
    OnlyTimeouts { engine: String, timeouts: u64 },
    // A problem of a job that mutjury ran, with the line of the job's log that gives the cause.
    WithLog { problem: Box<Reason>, cause: Option<String>, log: LogPlace },
    // A problem of a job whose plugin knows the fix. Its advice replaces the problem's own words.
    WithAdvice { problem: Box<Reason>, job: JobName, advice: String },

    // The reports are about other code than the code in scope.
    OtherSelection { input: String, other: String },
    OtherCommit { input: String, commit: String, paths: Vec<String> },
    Stale { input: String, paths: Vec<String> },
    CarriedOver { input: String, paths: Vec<String> },
    OutdatedTests { input: String, paths: Vec<String> },
    Gap { engine: String, paths: Vec<String>, report: ReportKind },
    LinesNotMutated { input: String, paths: Vec<String> },
    UncoveredCode { input: String, paths: Vec<String>, cause: String },
    NarrowedExport { input: String, paths: Vec<String> },
    NotChosen { count: u64, paths: Vec<String> },

    // The reports lack the detail that the scope or a gate needs.
    CannotAttribute { input: String, count: u64 },
    CannotCompare { count: u64, paths: Vec<String> },
    Overlap { input: String, other: String },
    CopyDiffers { input: String, other: String },

    // A gate is missed, so the verdict is fail.
    BelowThreshold { subject: GateSubject, counts: Counts, threshold: Percent },
    BelowFileThreshold { subject: GateSubject, files: Vec<(String, Counts)>, threshold: Percent },
    TooManySurvivors { subject: GateSubject, survivors: u64, allowed: u64 },
    TooManyNew { subject: GateSubject, new: u64, allowed: u64 },
    // `id` is that of one of the mutants.
    Regressed { count: u64, by_test: Vec<LostKills>, id: String, paths: Vec<String> },
}

impl Reason {
    /// The code in JSON. A released code never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NothingChanged { .. } | Self::NoCodeChanged => "nothing-changed",
            Self::NoMutants => "no-mutants",
            Self::BadInput { .. }
            | Self::NoReport { .. }
            | Self::EngineWithoutReport { .. }
            | Self::BadResult { .. }
            | Self::DiffUnavailable(SelectionReason::BadDiff { .. }) => "bad-input",
            Self::DiffUnavailable(SelectionReason::NoBaseline { .. }) => "no-baseline",
            Self::DiffUnavailable(SelectionReason::NoRecord(_)) | Self::GateNeedsRecord(_) => {
                "no-record"
            }
            Self::DiffUnavailable(_) | Self::PassWithoutBase(_) => "no-base",
            Self::PluginFailed { .. } | Self::PluginLoadFailed { .. } => "plugin-failed",
            Self::TestsRed { .. } => "tests-red",
            Self::Incomplete { .. } | Self::NotTried { .. } | Self::EmptySample => "incomplete",
            Self::EngineFailed { .. } | Self::ExitWithoutReport { .. } => "engine-failed",
            Self::MissingShard { .. } | Self::MissingRun { .. } | Self::OtherSelection { .. } => {
                "missing-shard"
            }
            Self::JobStopped { kind, .. } => match kind {
                StopKind::NoRunner => "no-runner",
                StopKind::TestsRed => "tests-red",
                StopKind::EngineFailed => "engine-failed",
                StopKind::Incomplete => "incomplete",
                StopKind::PluginFailed => "plugin-failed",
            },
            Self::NoRunner { .. } => "no-runner",
            Self::WithLog { problem, .. } | Self::WithAdvice { problem, .. } => problem.code(),
            Self::MostlyBroken { .. } | Self::OnlyTimeouts { .. } => "mostly-broken",
            Self::Stale { .. }
            | Self::CarriedOver { .. }
            | Self::OutdatedTests { .. }
            | Self::OtherCommit { .. } => STALE,
            Self::Gap { .. }
            | Self::LinesNotMutated { .. }
            | Self::UncoveredCode { .. }
            | Self::NarrowedExport { .. }
            | Self::NotChosen { .. } => "gap",
            Self::CannotAttribute { .. }
            | Self::CannotCompare { .. }
            | Self::Overlap { .. }
            | Self::CopyDiffers { .. } => "cannot-attribute",
            Self::BelowThreshold { .. } => "below-threshold",
            Self::BelowFileThreshold { .. } => "below-file-threshold",
            Self::TooManySurvivors { .. } => "too-many-survivors",
            Self::TooManyNew { .. } => "too-many-new",
            Self::Regressed { .. } => REGRESSED,
        }
    }

    /// Whether the reason is that Ctrl-C or `--timeout` stopped a run.
    pub fn is_stop_by_user(&self) -> bool {
        match self {
            Self::WithLog { problem, .. } | Self::WithAdvice { problem, .. } => {
                problem.is_stop_by_user()
            }
            _ => matches!(self, Self::JobStopped { kind: StopKind::Incomplete, .. }),
        }
    }

    /// The label of the input, if the reason is about an input as a whole.
    pub fn input(&self) -> Option<&String> {
        match self {
            Self::BadInput { input, .. }
            | Self::PluginFailed { input, .. }
            | Self::TestsRed { input }
            | Self::Incomplete { input, .. }
            | Self::EngineFailed { input, .. }
            | Self::CannotAttribute { input, .. }
            | Self::NotTried { input, .. }
            | Self::OutdatedTests { input, .. }
            | Self::CopyDiffers { input, .. }
            | Self::Overlap { input, .. } => Some(input),
            Self::WithLog { problem, .. } | Self::WithAdvice { problem, .. } => problem.input(),
            _ => None,
        }
    }

    /// The source files that the reason is about.
    pub fn paths(&self) -> &[String] {
        match self {
            Self::Stale { paths, .. }
            | Self::CarriedOver { paths, .. }
            | Self::Gap { paths, .. }
            | Self::MissingRun { paths, .. }
            | Self::OtherCommit { paths, .. }
            | Self::JobStopped { paths, .. }
            | Self::NoRunner { paths, .. }
            | Self::UncoveredCode { paths, .. }
            | Self::NarrowedExport { paths, .. }
            | Self::NotChosen { paths, .. }
            | Self::Regressed { paths, .. }
            | Self::LinesNotMutated { paths, .. } => paths,
            Self::WithLog { problem, .. } | Self::WithAdvice { problem, .. } => problem.paths(),
            _ => &[],
        }
    }
}

/// How many of the mutants that one test used to kill now survive.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/lost-kills.txt", escape = "none")]
pub struct LostKills {
    pub test: KillingTest,
    pub count: u64,
}

impl LostKills {
    /// Groups the mutants by their killers, from the one that killed the most.
    pub fn by_test(lost: Vec<&Recheck>) -> Vec<Self> {
        let mut counts: BTreeMap<_, u64> = BTreeMap::new();
        for recheck in lost {
            *counts.entry(recheck.killer.clone()).or_default() += 1;
        }
        let mut by_test =
            Vec::from_iter(counts.into_iter().map(|(test, count)| Self { test, count }));
        by_test.sort_by_key(|kills| Reverse(kills.count));
        by_test
    }
}

/// Where the user finds a job's log.
#[derive(Clone, Debug)]
pub enum LogPlace {
    File(String),
    CiOutput,
    NotKept,
}

/// The kind of report that should have listed a file and did not. It decides which remedy the
/// message for a gap gives. Of several reports, the kind that comes last here is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReportKind {
    NoReport,
    Report,
    /// The engine exited cleanly, but the file was not among its targets.
    ReportWithCleanExit,
    /// A console log, which names only the files that have survivors.
    Log,
}

/// Describes the mutants that a gate was applied to.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/gate-subject.txt", escape = "none")]
pub struct GateSubject {
    pub paths: Vec<String>,
    pub engine: Option<String>,
    pub part: ScopePart,
}

/// A part of the scope that must pass the gates by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScopePart {
    Whole,
    ChangedFiles,
    /// The mutants that have no line outside the change.
    ChangedLines,
}
