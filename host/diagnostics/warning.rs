//! Warnings and their codes.

use super::{
    JobName, LostKills, NotRecorded, PartialRecheckCause, RecordError, SelectionReason, filters,
};
use crate::model::{Context, Counts};
use askama::Template;

/// The code of the warning that marks a result as that of a sample.
pub const SAMPLED: &str = "sampled";
/// The code of the warning that an engine mutated only some lines of a file.
pub const PARTLY_MUTATED: &str = "partly-mutated";
/// The code of the warnings that a change loosens its own gate.
pub const GATE_CHANGED: &str = "gate-changed";

/// Something that people should know and that does not alter the verdict.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/warning.txt", escape = "none")]
pub enum Warning {
    FromPlugin {
        input: String,
        code: String,
        message: String,
    },
    NoSources {
        input: String,
    },
    UncheckedSource {
        input: String,
        paths: Vec<String>,
    },
    CarriedOver {
        input: String,
        paths: Vec<String>,
    },
    BaselineSkipped {
        inputs: Vec<String>,
    },
    DependsOnTimeouts {
        timeouts: u64,
    },
    Disagreement {
        mutants: u64,
    },
    NoShardZero {
        sweep: String,
    },
    ExitCoversRoot {
        input: String,
        paths: Vec<String>,
    },
    UnusedExit {
        input: String,
    },
    UnchangedUnmeasured {
        paths: Vec<String>,
    },
    UnknownLanguage {
        paths: Vec<String>,
    },
    UnusedEquivalent {
        entry: String,
    },
    UnusedGlob {
        glob: String,
    },
    PartlyMutated {
        input: String,
        paths: Vec<String>,
    },
    OutsidePackages {
        paths: Vec<String>,
    },
    NoBase(SelectionReason),
    LocalBaseline {
        cause: String,
    },
    EmptyDiff {
        file: String,
    },
    UnusedMaxNew,
    TreeChanged {
        paths: Vec<String>,
    },
    NoComment {
        cause: Option<String>,
    },
    NoSummary {
        cause: String,
    },
    ResultOfOtherCommit {
        input: String,
        commit: String,
        base: String,
    },
    UnmutatedCode {
        path: String,
        functions: Vec<FunctionPlace>,
        engine: String,
        cause: UnmutatedCause,
        /// An engine for the same language that does not skip these functions.
        other_engine: Option<String>,
    },
    GateChanged {
        path: String,
        lines: Vec<u32>,
    },
    /// `path` is mutjury's own configuration.
    ConfigLoosened {
        path: String,
        changes: Vec<GateChange>,
    },
    EngineSettingsChanged {
        path: String,
        engine: String,
        changes: Vec<GateChange>,
    },
    BehindLink {
        paths: Vec<String>,
    },
    ChangedSubmodule {
        paths: Vec<String>,
    },
    OlderRuns {
        input: String,
    },
    OnlyErrors {
        paths: Vec<String>,
    },
    /// `names` has, for each path, the names of the edited tests as far as they are known.
    TestsNotRechecked {
        paths: Vec<String>,
        names: Vec<Vec<String>>,
    },
    PartlyRechecked {
        paths: Vec<String>,
        cause: PartialRecheckCause,
    },
    SampledRechecks {
        sample: u64,
        affected: u64,
    },
    /// The reports have survivors that the record has as kills, and `report` cannot try them.
    MaybeRegressed {
        count: u64,
        by_test: Vec<LostKills>,
        paths: Vec<String>,
    },
    /// `cause` is the first problem of the run at the base, if that run had one.
    NotTriedAtBase {
        count: u64,
        cause: Option<String>,
    },
    /// `paths` are the links and submodules that the change edits.
    BaseNotRestored {
        count: u64,
        paths: Vec<String>,
    },
    NoRecord(RecordError),
    SkippedRecords(RecordError),
    RecordOfOlderCommit {
        commit: String,
        base: String,
    },
    NotRecorded(NotRecorded),
    MostlyUntested {
        engine: String,
        counts: Counts,
    },
    NoMutantOnChangedLines,
    Sampled {
        sample: usize,
        in_scope: usize,
    },
    /// `cause` says why the engine could not be limited to single mutants.
    NotNarrowed {
        job: JobName,
        cause: String,
    },
}

/// A function of a file that a message names.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/function-place.txt", escape = "none")]
pub struct FunctionPlace {
    pub name: Option<String>,
    pub line: u32,
}

/// One way in which a change to settings may make a pass easier.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/gate-change.txt", escape = "none")]
pub enum GateChange {
    /// A value is `None` if the key is not set.
    Limit {
        key: &'static str,
        old: Option<String>,
        new: Option<String>,
    },
    /// `rule` has the engine and the paths that the rule applies to.
    Rule {
        rule: Vec<String>,
        changes: Vec<GateChange>,
    },
    Excluded {
        paths: Vec<String>,
    },
    Accepted {
        survivors: usize,
    },
    AcceptedPattern {
        pattern: String,
        paths: Vec<String>,
    },
    /// `names` are those of the rules, the calls and the mutators that were added.
    Noise {
        names: Vec<String>,
    },
    NoFullRun {
        glob: String,
    },
    EngineEntry {
        name: String,
    },
    Plugins,
    AddedLines(Vec<String>),
    RemovedLines(Vec<String>),
    MovedLines,
    /// One of the two versions cannot be parsed.
    Unknown,
}

/// The likely reason why a function with logic has no mutants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnmutatedCause {
    SkippedByEngine(Context),
    /// The engine saw the function, so a filter or a setting has most likely left it out.
    Filtered,
    /// Nothing shows that the engine saw the function.
    OldOrFiltered,
}

/// Whether a warning says that part of the change was not judged. People must see such a warning
/// even if the verdict is green.
pub fn is_about_unjudged_change(code: &str) -> bool {
    matches!(
        code,
        "unmutated-code"
            | GATE_CHANGED
            | "tests-not-rechecked"
            | "sampled-rechecks"
            | "maybe-regressed"
            | "mostly-untested"
            | "behind-link"
            | "changed-submodule"
            | "no-mutant-on-changed-lines"
            | SAMPLED
    )
}

impl Warning {
    /// The code in JSON. A released code never changes.
    pub fn code(&self) -> &str {
        match self {
            Self::FromPlugin { code, .. } => code,
            Self::NoSources { .. } => "no-sources",
            Self::UncheckedSource { .. } => "unchecked-source",
            Self::CarriedOver { .. } => "carried-over",
            Self::BaselineSkipped { .. } => "baseline-skipped",
            Self::DependsOnTimeouts { .. } => "depends-on-timeouts",
            Self::Disagreement { .. } => "inputs-disagree",
            Self::NoShardZero { .. } => "no-shard-zero",
            Self::ExitCoversRoot { .. } => "vouched-root",
            Self::UnusedExit { .. } => "unused-engine-exit",
            Self::UnchangedUnmeasured { .. } => "unchanged-unmeasured",
            Self::UnknownLanguage { .. } => "unknown-language",
            Self::UnusedEquivalent { .. } => "unused-equivalent",
            Self::UnusedGlob { .. } => "unused-glob",
            Self::PartlyMutated { .. } => PARTLY_MUTATED,
            Self::OutsidePackages { .. } => "outside-packages",
            Self::NoBase(_) => "no-base",
            Self::LocalBaseline { .. } => "local-baseline",
            Self::EmptyDiff { .. } => "empty-diff",
            Self::UnusedMaxNew => "unused-max-new",
            Self::TreeChanged { .. } => "tree-changed",
            Self::NoComment { .. } => "no-comment",
            Self::NoSummary { .. } => "no-summary",
            Self::ResultOfOtherCommit { .. } | Self::RecordOfOlderCommit { .. } => "not-of-base",
            Self::UnmutatedCode { .. } => "unmutated-code",
            Self::GateChanged { .. }
            | Self::ConfigLoosened { .. }
            | Self::EngineSettingsChanged { .. } => GATE_CHANGED,
            Self::BehindLink { .. } => "behind-link",
            Self::ChangedSubmodule { .. } => "changed-submodule",
            Self::OlderRuns { .. } => "older-runs",
            Self::TestsNotRechecked { .. } | Self::PartlyRechecked { .. } => "tests-not-rechecked",
            Self::SampledRechecks { .. } => "sampled-rechecks",
            Self::MaybeRegressed { .. } => "maybe-regressed",
            Self::NotTriedAtBase { .. } | Self::BaseNotRestored { .. } => "not-tried-at-base",
            Self::NoRecord(_) | Self::SkippedRecords(_) => "no-record",
            Self::NotRecorded(_) => "not-recorded",
            Self::MostlyUntested { .. } | Self::OnlyErrors { .. } => "mostly-untested",
            Self::Sampled { .. } => SAMPLED,
            Self::NoMutantOnChangedLines => "no-mutant-on-changed-lines",
            Self::NotNarrowed { .. } => "not-narrowed",
        }
    }

    /// The changed files that a warning about an unjudged change is about.
    pub fn paths(&self) -> &[String] {
        match self {
            Self::UnmutatedCode { path, .. }
            | Self::GateChanged { path, .. }
            | Self::ConfigLoosened { path, .. }
            | Self::EngineSettingsChanged { path, .. } => std::slice::from_ref(path),
            Self::TestsNotRechecked { paths, .. }
            | Self::PartlyRechecked { paths, .. }
            | Self::MaybeRegressed { paths, .. }
            | Self::BehindLink { paths }
            | Self::ChangedSubmodule { paths }
            | Self::OnlyErrors { paths } => paths,
            _ => &[],
        }
    }
}
