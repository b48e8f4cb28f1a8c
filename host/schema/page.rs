//! What the HTML page shows apart from the result. Like the last run, with which the cache keeps
//! it, this is read only by the release that wrote it.

use super::SurvivorDiff;
use crate::model::{Counts, Hunk, KillingTest, Status};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Serialize, Deserialize)]
pub struct PageDocument<'a> {
    /// The files with mutants in scope, and the changed source files and tests.
    pub files: Vec<PageFile<'a>>,
    /// The paths of all other files that the change touches, such as lock files.
    pub other_changes: Vec<Cow<'a, str>>,
}

/// The mutants of all engines in one file, or one engine's mutants that are in no known file.
#[derive(Default, Serialize, Deserialize)]
pub struct PageFile<'a> {
    /// The path or, for mutants in no known file, the engine's name in parentheses.
    pub name: String,
    pub has_path: bool,
    pub package: Cow<'a, str>,
    /// `None` if the file is missing, or if git ignores it. It is empty if the change deletes it.
    pub source: Option<String>,
    pub is_ignored: bool,
    /// Whether the file has changed since an engine ran, so that its mutants' lines may be wrong.
    pub is_stale: bool,
    /// `None` unless a diff has the file.
    pub change: Option<PageChange>,
    /// Sorted by position.
    pub mutants: Vec<PageMutant<'a>>,
    /// For each engine, the mutants in scope that its report counts and does not list.
    pub counted_only: Vec<(Cow<'a, str>, Counts)>,
}

#[derive(Serialize, Deserialize)]
pub struct PageChange {
    /// The path before the change, if the file was renamed.
    pub old_path: Option<String>,
    pub is_deletion: bool,
    /// `None` if the diff is of another version of the file.
    pub hunks: Option<Vec<Hunk>>,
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
