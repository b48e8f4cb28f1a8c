//! The result, which `--format json` prints and from which every other format is made. The doc
//! comments on these types are the descriptions in `schemas/result.schema.json`.

use super::Survivor;
use crate::diagnostics::{self, Reason, RetryNote, Warning};
use crate::model::{Counts, Percent, ScopeMode, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub const RESULT_VERSION: u32 = 1;

/// The result of `mutjury report`. Counts, files and survivors cover only the scope. Unknown values
/// are null.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Result")]
pub struct ResultDocument<'a, Survivors = Vec<Survivor<'a>>> {
    #[schemars(extend("const" = 1))]
    pub schema_version: u32,
    pub verdict: Verdict,
    pub lane: String,
    /// Why the verdict is not `pass`.
    pub reasons: Vec<Message>,
    pub warnings: Vec<Message>,
    pub scope: ResultScope,
    /// 100 × detected / valid, to two decimals. The score is never rounded up to a threshold that
    /// it misses.
    pub score: Option<Percent>,
    pub threshold: Option<Percent>,
    pub detected: u64,
    pub valid: u64,
    /// How many more mutants must be killed to meet the gate that is missed by the most.
    pub kills_needed: u64,
    /// How many survivors are new since the earlier result or the record. Null without either.
    pub new: Option<u64>,
    /// How many survivors of the earlier result or the record are now killed. Null without either.
    pub fixed: Option<u64>,
    pub counts: Counts,
    pub files: Vec<FileScore<'a>>,
    pub packages: Vec<PackageScore>,
    /// The changed production files that have no mutants.
    pub unmeasured: Vec<String>,
    /// The survivors in scope, sorted by file, line and column.
    pub survivors: Survivors,
    pub inputs: Vec<ResultInput<'a>>,
    pub sweeps: Vec<Sweep>,
    /// Only the result of `mutjury retry` has this key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry: Option<RetrySummary>,
    /// Only a result that was compared with a record has this key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub record: Option<RecordSummary>,
    /// The result has this key only if the change edits tests, and those were rechecked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rechecks: Option<RecheckSummary>,
    /// How many of `survivors` are not in `counts` or the score, because a record shows that they
    /// are old or because only a recheck found them. The key is left out if there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unscored: Option<u64>,
    /// The mutants on the lines that the change touches. The key is left out without a diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_lines: Option<ChangedLines>,
    /// How many of the ignored mutants each noise rule left out. The configured `calls` and
    /// `mutators` count under those names. The key is left out if there are none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub noise: BTreeMap<String, u64>,
}

/// The mutants on the changed lines, without the survivors that are known to be old.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct ChangedLines {
    /// How many were detected or survived. Null if a report does not say where its kills are.
    pub valid: Option<u64>,
    pub survivors: u64,
}

/// The record that the change was compared with.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Record")]
pub struct RecordSummary {
    /// The base, or its nearest recorded ancestor.
    pub commit: String,
    /// The score of the whole project in that record.
    pub score_before: Option<Percent>,
    /// The score of the whole project with the outcomes of this run. Null if those are unusable.
    pub score_after: Option<Percent>,
}

/// What became of the mutants that the edited tests may have killed.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Rechecks")]
pub struct RecheckSummary {
    /// How many of the record's kills the edited tests may have made.
    pub affected: u64,
    /// How many of those were tried again.
    pub tried: u64,
    /// How many are still killed, or now time out.
    pub held: u64,
    /// How many survive now, and did not at the base.
    pub regressed: u64,
    /// How many survive now and at the base too, so that the record was wrong.
    pub old: u64,
}

/// How a retry's result differs from that of the run before it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Retry")]
pub struct RetrySummary {
    /// How many mutants the retry tried.
    pub tried: u64,
    /// How many mutants have their outcome from an earlier run.
    pub kept: u64,
    /// The earlier survivors that are now killed or time out.
    pub killed: Vec<Survivor<'static>>,
    /// The ids of the earlier survivors that were accepted, were edited, or left the scope.
    pub gone: Vec<String>,
    /// Why other mutants than survivors were tried, or were not.
    pub notes: Vec<Message>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Message {
    /// The code stays the same in every release. The words of `message` may change.
    pub code: String,
    pub message: String,
    /// Every source file that the message is about. The message itself names only the first few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Scope")]
pub struct ResultScope {
    pub mode: ScopeMode,
    pub reason: String,
    /// The commit that the change is measured from.
    pub base: Option<String>,
    pub head: Option<String>,
    /// Whether the change is a nightly delta, in which case `base` is the lane's baseline.
    pub since_baseline: bool,
    /// The value of `--engine`, if that option left out production files or an `[[engine]]`.
    pub only_engine: Option<String>,
    /// The URL of the judged commit's files on the forge. Append a path to link to a file. Null if
    /// the files with survivors are not committed.
    pub source_url: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "File")]
pub struct FileScore<'a> {
    pub path: Cow<'a, str>,
    /// The engines that have mutants for the file.
    pub engines: Vec<Cow<'a, str>>,
    pub score: Option<Percent>,
    pub counts: Counts,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Package")]
pub struct PackageScore {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Percent>,
    pub counts: Counts,
    pub new: Option<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Input")]
pub struct ResultInput<'a> {
    pub path: Cow<'a, str>,
    pub engine: Cow<'a, str>,
    /// The folder that the report's paths start from. Null if its source files were not found.
    pub root: Option<Cow<'a, str>>,
    /// Whether the engine's run ended and tried every mutant.
    pub complete: bool,
}

/// The reports of parallel jobs, whose names differ only in a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sweep {
    pub name: String,
    /// How many shards were read.
    pub seen: u64,
    /// How many shards there should be, according to `--shards` or to their numbers.
    pub expected: u64,
}

impl From<&Reason> for Message {
    fn from(reason: &Reason) -> Self {
        Self {
            code: reason.code().into(),
            message: reason.to_string(),
            paths: reason.paths().into(),
        }
    }
}

impl From<&Warning> for Message {
    fn from(warning: &Warning) -> Self {
        Self {
            code: warning.code().into(),
            message: warning.to_string(),
            paths: warning.paths().into(),
        }
    }
}

impl From<&RetryNote> for Message {
    fn from(note: &RetryNote) -> Self {
        Self { code: note.code().into(), message: note.to_string(), paths: note.paths().into() }
    }
}

impl ResultDocument<'_> {
    /// How many survivors there are, whether or not they count.
    pub fn survivor_count(&self) -> u64 {
        self.counts.survivors().saturating_add(self.unscored.unwrap_or(0))
    }
}

impl Message {
    /// Whether this warning says that part of the change was not judged.
    pub fn is_about_unjudged_change(&self) -> bool {
        diagnostics::is_about_unjudged_change(&self.code)
    }
}
