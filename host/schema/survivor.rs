//! One survivor of a result. The doc comments on these types are the descriptions in
//! `schemas/result.schema.json`.

use crate::model::{KillingTest, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Survivor<'a> {
    /// The id is computed from content, so it stays the same when lines move.
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: String,
    pub engine: Cow<'a, str>,
    /// The path, relative to the repository root.
    pub file: Option<Cow<'a, str>>,
    /// Lines count from 1 and end at a line feed, as in git.
    pub line: Option<u32>,
    /// Columns count Unicode code points from 1.
    pub column: Option<u32>,
    pub end_line: Option<u32>,
    /// The column just past the mutated text.
    pub end_column: Option<u32>,
    pub status: Status,
    pub mutator: Option<Cow<'a, str>>,
    /// The function or method that contains the mutant.
    pub symbol: Option<Cow<'a, str>>,
    /// The `symbol` or, if the engine gives none, the full name that mutjury found in the source.
    // The first release did not write this key or `test_files`, so the schema does not require
    // them.
    #[serde(default)]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub function: Option<Cow<'a, str>>,
    pub original: Option<Cow<'a, str>>,
    /// The text that replaces `original`, which is empty for a deletion.
    pub replacement: Option<Cow<'a, str>>,
    /// The engine's own words for the change.
    pub description: Option<Cow<'a, str>>,
    /// The mutant's source before and after the mutation. The key is left out if the source is
    /// unknown or has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<SurvivorDiff>,
    pub hint: String,
    /// What the survivor has in common with the others around it, if all of those survived too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// At most three of the tests that reach the mutant.
    pub covering_tests: Vec<Cow<'a, str>>,
    pub covering_tests_overflow: u32,
    /// The files of all tests that reach the mutant. The list is empty if the engine names none.
    #[serde(default)]
    #[schemars(skip_serializing_if = "Vec::is_empty")]
    pub test_files: Vec<Cow<'a, str>>,
    /// The file in which a test for the mutant most likely belongs. The key is left out if mutjury
    /// finds none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_file: Option<Cow<'a, str>>,
    /// Whether the mutant touches an added or changed line. Null without a diff.
    pub changed: Option<bool>,
    /// Whether the survivor is new since the earlier result or the record. Null without either, or
    /// if that cannot tell.
    pub new: Option<bool>,
    /// The test that killed the mutant at the base. Only a regressed survivor has this key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regressed: Option<KillingTest>,
}

/// The lines that a mutant touches, joined into one, without comments, and cut around the change.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Diff")]
pub struct SurvivorDiff {
    pub before: String,
    pub after: String,
}

/// A function or a branch whose mutants all survived. Survivors of one file and engine that have
/// equal causes belong together.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub kind: CauseKind,
    /// The full name of the function.
    pub function: Option<String>,
    /// The line on which the function or the branch starts.
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    /// No test calls the function.
    UncalledFunction,
    /// Tests may call the function, but none kills a mutant of it.
    UncheckedFunction,
    /// No test reaches the branch.
    UnreachedBranch,
    /// Tests may reach the branch, but none kills a mutant of it.
    UncheckedBranch,
}

impl Survivor<'_> {
    pub fn into_owned(self) -> Survivor<'static> {
        let owned = |text: Cow<str>| Cow::Owned(text.into_owned());
        Survivor {
            id: self.id,
            engine: owned(self.engine),
            file: self.file.map(owned),
            line: self.line,
            column: self.column,
            end_line: self.end_line,
            end_column: self.end_column,
            status: self.status,
            mutator: self.mutator.map(owned),
            symbol: self.symbol.map(owned),
            function: self.function.map(owned),
            original: self.original.map(owned),
            replacement: self.replacement.map(owned),
            description: self.description.map(owned),
            diff: self.diff,
            hint: self.hint,
            cause: self.cause,
            test_file: self.test_file.map(owned),
            covering_tests: self.covering_tests.into_iter().map(owned).collect(),
            covering_tests_overflow: self.covering_tests_overflow,
            test_files: self.test_files.into_iter().map(owned).collect(),
            changed: self.changed,
            new: self.new,
            regressed: self.regressed,
        }
    }

    pub fn is_new(&self) -> bool {
        self.new == Some(true)
    }

    pub fn is_uncovered(&self) -> bool {
        self.status == Status::NoCoverage
    }

    /// `file:line`, as far as it is known. The engine's name is used if the file is unknown.
    pub fn line_place(&self) -> String {
        let file = self.file.as_ref().unwrap_or(&self.engine);
        match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.to_string(),
        }
    }

    /// `file:line:column`, as far as it is known.
    pub fn place(&self) -> String {
        match self.column {
            Some(column) => format!("{}:{column}", self.line_place()),
            None => self.line_place(),
        }
    }
}
