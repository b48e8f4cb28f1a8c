//! What the HTML page shows apart from the result. Like the last run, with which the cache keeps
//! it, this is read only by the release that wrote it.

use super::SurvivorDiff;
use crate::model::{Counts, Hunk, KillingTest, Status};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Serialize, Deserialize)]
pub struct PageDocument<'a> {
    /// The files with mutants in scope, and the changed source files and tests, sorted by path.
    pub files: Vec<PageFile<'a>>,
    /// The paths of all other files that the change touches, such as lock files and deleted files.
    pub other_changes: Vec<Cow<'a, str>>,
}

/// The mutants of all engines in one file, or one engine's mutants that are in no known file.
#[derive(Default, Serialize, Deserialize)]
pub struct PageFile<'a> {
    /// The path or, for mutants in no known file, the engine's name in parentheses.
    pub name: String,
    pub has_path: bool,
    pub package: Cow<'a, str>,
    /// `None` if the file is missing, or if git ignores it.
    pub source: Option<String>,
    /// `None` unless a diff has the file.
    pub hunks: Option<Vec<Hunk>>,
    /// Sorted by position.
    pub mutants: Vec<PageMutant<'a>>,
    /// For each engine, the mutants in scope that its report counts and does not list.
    pub unlisted: Vec<(Cow<'a, str>, Counts)>,
}

/// A mutant with any status. The result has more about a survivor.
#[derive(Serialize, Deserialize)]
pub struct PageMutant<'a> {
    pub id: String,
    pub engine: Cow<'a, str>,
    pub status: Status,
    pub line: Option<u32>,
    pub mutator: Option<Cow<'a, str>>,
    pub description: Option<Cow<'a, str>>,
    /// Without the source, this has only the code that the engine quotes.
    pub diff: Option<SurvivorDiff>,
    pub killer: Option<KillingTest>,
    /// The rule by which the mutant is noise.
    pub noise: Option<Cow<'a, str>>,
}
