//! The JSON that mutjury prints. The comments on these types are the descriptions in `schemas/`.

use crate::evidence::Sweep;
use crate::model::{Counts, Percent, Status};
use crate::verdict::Verdict;
use crate::{scope, select};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

pub const SCHEMA_VERSION: u32 = 1;

/// The result of `mutjury report`. Counts, files and survivors cover the scope only. Unknown values are null.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Result")]
pub struct Document<'a> {
    #[schemars(extend("const" = 1))]
    pub schema_version: u32,
    pub verdict: Verdict,
    pub lane: String,
    /// Why the verdict is not `pass`.
    pub reasons: Vec<Message>,
    pub warnings: Vec<Message>,
    pub scope: Scope,
    /// 100 × detected / valid to two decimals, never rounded up to a bar that it misses.
    pub score: Option<Percent>,
    pub threshold: Option<Percent>,
    pub detected: u64,
    pub valid: u64,
    /// The largest shortfall of any gate.
    pub kills_needed: u64,
    /// How many survivors an earlier result lacks. Null without one.
    pub new: Option<u64>,
    /// How many survivors of an earlier result are now killed. Null without one.
    pub fixed: Option<u64>,
    pub counts: Counts,
    pub files: Vec<File<'a>>,
    pub packages: Vec<Package>,
    /// Changed production files that have no mutants.
    pub unmeasured: Vec<String>,
    /// Sorted by file, line and column.
    pub survivors: Vec<Survivor<'a>>,
    pub inputs: Vec<Input<'a>>,
    pub sweeps: Vec<Sweep>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Message {
    /// Stable; the words of `message` are not.
    pub code: String,
    pub message: String,
    /// Every source file that it is about, where the message names only the first few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    pub mode: scope::Mode,
    pub reason: String,
    /// The commit that the change is measured from.
    pub base: Option<String>,
    pub head: Option<String>,
    /// It is a nightly delta, and `base` is the baseline.
    pub since_baseline: bool,
    /// `--engine`, if that left out production files or an `[[engine]]`.
    pub only_engine: Option<String>,
    /// The address of the judged files on their forge, to which a path is added. Null if they are not committed.
    pub source_url: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct File<'a> {
    pub path: Cow<'a, str>,
    /// Those that have mutants for it.
    pub engines: Vec<Cow<'a, str>>,
    pub score: Option<Percent>,
    pub counts: Counts,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Package {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Percent>,
    pub counts: Counts,
    pub new: Option<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Survivor<'a> {
    /// Made from content, so that it stays the same when lines move.
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: String,
    pub engine: Cow<'a, str>,
    /// From the repository root.
    pub file: Option<Cow<'a, str>>,
    /// From 1, as git counts.
    pub line: Option<u32>,
    /// From 1, in Unicode code points.
    pub column: Option<u32>,
    pub end_line: Option<u32>,
    /// Just past the mutated text.
    pub end_column: Option<u32>,
    pub status: Status,
    pub mutator: Option<Cow<'a, str>>,
    /// The function or method that holds it.
    pub symbol: Option<Cow<'a, str>>,
    pub original: Option<Cow<'a, str>>,
    /// Empty for a deletion.
    pub replacement: Option<Cow<'a, str>>,
    /// The engine's own words for the change.
    pub description: Option<Cow<'a, str>>,
    pub hint: String,
    /// At most three of the tests that reach it.
    pub covering_tests: Vec<Cow<'a, str>>,
    pub covering_tests_overflow: u32,
    /// Whether it touches an added or changed line. Null without a diff.
    pub changed: Option<bool>,
    /// Whether an earlier result lacks it. Null without one, or if that one cannot tell.
    pub new: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Input<'a> {
    pub path: Cow<'a, str>,
    pub engine: Cow<'a, str>,
    /// The folder that its paths start from. Null if its sources are not at hand.
    pub root: Option<Cow<'a, str>>,
    /// Its run ended, with every mutant judged.
    pub complete: bool,
}

/// The result of `mutjury select`.
#[derive(Serialize, JsonSchema)]
pub struct Selection {
    pub mode: select::Mode,
    pub reason: String,
    /// The commit that the change is measured from.
    pub base: Option<String>,
    pub head: Option<String>,
    /// Sorted, from the repository root.
    pub paths: Vec<String>,
}

/// One entry of `mutjury plugin list`: who it is, and all that it can be lent.
#[derive(Serialize)]
pub struct Plugin<'a> {
    pub name: &'a str,
    pub version: &'a str,
    /// Both are null for one that is built in.
    pub path: Option<&'a str>,
    pub sha256: Option<&'a str>,
    pub extensions: Vec<&'a String>,
    /// Manifests and configuration.
    pub settings_files: Vec<&'a String>,
    pub report_files: &'a [String],
    pub places: &'a [String],
}
