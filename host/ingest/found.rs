//! The reports that a search found, of which each run keeps one.

use crate::diagnostics::{InputError, Reason};
use crate::model::paths;
use crate::plugin::ReportFiles;
use crate::schema::RunManifest;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

/// An engine writes the forms of one report within so long.
const ONE_RUN: Duration = Duration::from_secs(5);

/// A report that a plugin recognised.
pub struct FoundReport {
    pub label: String,
    pub plugin: usize,
    pub input: ReportFiles,
    pub form: String,
    pub is_divisible: bool,
    /// As configured.
    pub root: Option<String>,
    /// The label of the folder that holds its files.
    pub folder: String,
    /// The labels that a richer form of the same run would have.
    pub richer_at: Vec<String>,
    pub written: Option<SystemTime>,
    /// The copy of a pipe, which can be read only once.
    pub _spool: Option<Arc<TempDir>>,
}

#[derive(Default)]
pub struct Found {
    /// Sorted by label.
    pub sources: Vec<FoundReport>,
    /// By the labels of their folders.
    pub manifests: BTreeMap<String, RunManifest>,
    pub faults: Vec<Reason>,
    pub absent: BTreeMap<usize, Vec<Reason>>,
    /// Folders that were searched and hold no report.
    pub barren: BTreeSet<String>,
}

impl Found {
    pub fn settle(&mut self) {
        let sources = &mut self.sources;
        sources.sort_by_key(|source| (source.label.clone(), source.plugin));
        sources.dedup_by_key(|source| (source.label.clone(), source.plugin));

        // A glob such as `mutants.out/*` names files that are no report by themselves.
        let is_part = |input: &str| {
            sources.iter().any(|it| it.label == it.folder && it.label == paths::parent(input))
        };
        self.faults.retain(|error| match error {
            Reason::BadInput {
                input,
                error: InputError::Unrecognised { .. } | InputError::Empty,
            } => !is_part(input),
            _ => true,
        });
        self.barren
            .retain(|folder| !sources.iter().any(|source| paths::contains(folder, &source.label)));

        let all: BTreeMap<_, _> =
            sources.iter().map(|source| ((&source.label, source.plugin), source)).collect();
        let mut replaced = BTreeSet::new();
        for poorer in sources.iter() {
            for richer in
                poorer.richer_at.iter().filter_map(|label| all.get(&(label, poorer.plugin)))
            {
                let loser = if poorer.outdates(richer) { richer } else { poorer };
                replaced.insert((loser.label.clone(), loser.plugin));
            }
        }
        sources.retain(|source| !replaced.contains(&(source.label.clone(), source.plugin)));
    }
}

impl FoundReport {
    /// Whether it is the same report in another form, from a later run that left the other as it was.
    fn outdates(&self, other: &Self) -> bool {
        let [stem, other_stem] =
            [self, other].map(|it| it.label.rsplit_once('.').map(|(stem, _)| stem));
        stem == other_stem
            && self.written.zip(other.written).is_some_and(|(this, that)| this > that + ONE_RUN)
    }
}
