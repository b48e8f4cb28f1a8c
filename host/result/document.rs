//! The JSON that mutjury prints. The comments on these types are the descriptions in `schemas/`.

use crate::evidence::Sweep;
use crate::model::{Counts, Percent, Status};
use crate::verdict::Verdict;
use crate::{scope, select};
use schemars::JsonSchema;
use serde::Serialize;

/// The result of `mutjury report`. Counts, files and survivors cover the scope only. Unknown values are null.
#[derive(Serialize, JsonSchema)]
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

#[derive(Serialize, JsonSchema)]
pub struct Message {
    /// Stable; the words of `message` are not.
    pub code: String,
    pub message: String,
    /// Every source file that it is about, where the message names only the first few.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Scope {
    pub mode: scope::Mode,
    pub reason: String,
    /// The commit that the change is measured from.
    pub base: Option<String>,
    pub head: Option<String>,
    pub since_baseline: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct File<'a> {
    pub path: &'a str,
    pub score: Option<Percent>,
    pub counts: Counts,
}

#[derive(Serialize, JsonSchema)]
pub struct Package {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Percent>,
    pub counts: Counts,
}

#[derive(Serialize, JsonSchema)]
pub struct Survivor<'a> {
    /// Made from content, so that it stays the same when lines move.
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: String,
    pub engine: &'a str,
    /// From the repository root.
    pub file: Option<&'a str>,
    /// From 1, as git counts.
    pub line: Option<u32>,
    /// From 1, in Unicode code points.
    pub column: Option<u32>,
    pub status: Status,
    pub mutator: Option<&'a str>,
    /// The function or method that holds it.
    pub symbol: Option<&'a str>,
    pub original: Option<&'a str>,
    /// Empty for a deletion.
    pub replacement: Option<&'a str>,
    /// The engine's own words for the change.
    pub description: Option<&'a str>,
    pub hint: String,
    /// At most three of the tests that reach it.
    pub covering_tests: Vec<&'a str>,
    pub covering_tests_overflow: u32,
    /// Whether an earlier result lacks it. Null without one.
    pub new: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Input<'a> {
    pub path: &'a str,
    pub engine: &'a str,
    /// The folder that its paths start from. Null if its sources are not at hand.
    pub root: Option<&'a str>,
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
