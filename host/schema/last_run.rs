//! What the cache keeps of a run for `explain`, `accept` and `retry`. Unlike the other formats,
//! this one is read only by the release that wrote it.

use super::{JobRecord, MutantOutcome, Survivor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct LastRun {
    pub release: String,
    pub lane: String,
    /// The options that a retry repeats. Only `cli` reads them.
    pub options: serde_json::Value,
    pub is_indeterminate: bool,
    /// After an indeterminate retry, these include the survivors that it could not try.
    pub survivors: Vec<Survivor<'static>>,
    pub jobs: Vec<JobRecord>,
    /// The runs from which the outcomes come, from the oldest. The last is this run itself.
    pub runs: Vec<RunOutcomes>,
}

/// The outcomes that one run found, with the working tree that it found them in.
#[derive(Clone, Serialize, Deserialize)]
pub struct RunOutcomes {
    pub snapshot: Snapshot,
    /// By engine, and then by path.
    pub files: BTreeMap<String, BTreeMap<String, TriedFile>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TriedFile {
    /// A hash of the ids of all mutants of the file, in their order.
    pub all_ids: u64,
    /// By id.
    pub outcomes: BTreeMap<String, MutantOutcome>,
}

/// A working tree, as a commit and the files that differ from it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    /// Without a commit, `files` has every file.
    pub commit: Option<String>,
    pub files: BTreeMap<String, FileState>,
    /// A hash of the parts of mutjury's configuration that decide how mutants are tried.
    pub commands: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum FileState {
    Absent,
    Text(String),
    /// A hash, or the size and the time, of a file whose text is not needed.
    Fingerprint(String),
    /// The contents that the run saw cannot be told, as when they changed during it. This state
    /// differs from any later one.
    Unknown,
}

impl LastRun {
    pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

    /// The id and the outcome of each mutant that has one.
    pub fn outcomes(&self) -> impl Iterator<Item = (&String, &MutantOutcome)> {
        let files = self.runs.iter().flat_map(|run| run.files.values()).flat_map(BTreeMap::values);
        files.flat_map(|file| &file.outcomes)
    }
}

impl TriedFile {
    /// Identical mutants are told apart by their order, so an id means the same mutant in two runs
    /// only if this hash is the same.
    pub fn hash_ids<'a>(ids: impl IntoIterator<Item = &'a String>) -> u64 {
        let joined: String = ids.into_iter().map(String::as_str).collect();
        xxhash_rust::xxh3::xxh3_64(joined.as_bytes())
    }
}
