//! The common report: every mutant in scope, in a form that mutjury can read again. The doc
//! comments on these types are the descriptions in `schemas/common.schema.json`.

use super::LazyList;
use crate::model::Status;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

pub const COMMON_VERSION: u32 = 1;

/// The mutants of any engine. A key that is not required may be left out or null.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Common report")]
pub struct CommonReport<'a> {
    /// This key identifies the format, and its value is the version.
    #[schemars(extend("const" = 1))]
    pub mutjury_common: u32,
    /// Why the run cannot be taken as finished, which makes the verdict indeterminate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<String>,
    /// What became of the tests on the unmutated code.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = ["passed", "failed", "skipped", null]))]
    pub baseline: Option<&'static str>,
    /// Whether the engine tried only the mutants of a change. No wider scope can then be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub narrowed: Option<bool>,
    /// Whether the engine tried only a sample of the mutants, which gives the warning `sampled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampled: Option<bool>,
    pub files: LazyList<'a, CommonFile<'a>>,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[schemars(rename = "File")]
pub struct CommonFile<'a> {
    /// The path, relative to a folder of the repository that is the same for all files. Without a
    /// path, the mutants belong to no known file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<&'a str>,
    /// The engine's name. The default is `common`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<&'a str>,
    /// The text that the engine saw. Without this text, mutjury cannot tell whether the report is
    /// stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The first and last line of each range that was mutated, if not all lines were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<(u32, u32)>>,
    /// Whether the file's results were copied from an earlier run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carried_over: Option<bool>,
    /// An empty list together with `source` means that the engine found nothing to mutate.
    pub mutants: Vec<CommonMutant<'a>>,
    /// How many further mutants of each status are counted and not listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tally: Option<BTreeMap<Status, u64>>,
}

/// Lines and columns count from 1. Columns are Unicode code points.
#[derive(Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[schemars(rename = "Mutant")]
pub struct CommonMutant<'a> {
    /// The id that mutjury gave the mutant when it exported the report. Other tools leave it out.
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: Option<String>,
    pub status: Status,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub end_line: Option<u32>,
    /// The column just past the mutated text.
    pub end_column: Option<u32>,
    pub mutator: Option<&'a str>,
    /// The function or method that contains the mutant.
    pub symbol: Option<&'a str>,
    pub original: Option<&'a str>,
    /// The text that replaces `original`, which is empty for a deletion.
    pub replacement: Option<&'a str>,
    /// The engine's own words for the change.
    pub description: Option<&'a str>,
    pub killed_by: Option<&'a str>,
    /// The file in which the test `killed_by` is written. Its path is like a file's `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub killer_file: Option<&'a str>,
    pub covering_tests: Option<Vec<&'a str>>,
    /// How many more tests reach the mutant than `covering_tests` lists.
    pub covering_tests_overflow: Option<u32>,
    /// The files of all tests that reach the mutant, with paths like that of the mutant's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_files: Option<Vec<&'a str>>,
}
