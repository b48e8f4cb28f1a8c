//! What is known of one report as a whole, and of the run that wrote it.

use crate::finding::Reason;
use crate::model::Counts;
use crate::paths;
use crate::plugin::wit::{Baseline, ExitMeaning};
use std::collections::{BTreeMap, BTreeSet};

pub struct Input {
    pub label: String,
    /// Its index among the project's.
    pub plugin: usize,
    pub engine: String,
    /// Those of the languages that it speaks for.
    pub extensions: BTreeSet<String>,
    /// None if its sources are not at hand.
    pub root: Option<String>,
    pub sweep: Option<String>,
    pub counts: Counts,
    /// It counts mutants that belong to no known file.
    pub has_unplaced: bool,
    pub unfinished: Option<String>,
    pub baseline: Baseline,
    pub exit: Option<(i32, ExitMeaning)>,
    pub targets: Option<Vec<String>>,
    /// A run's manifest says which files its exit vouches for.
    pub has_manifest: bool,
    pub carried_over: BTreeSet<String>,
    /// Files of which only these stretches of lines were mutated.
    pub partly_mutated: BTreeMap<String, Vec<(u32, u32)>>,
}

impl Input {
    pub fn speaks_for(&self, path: &str) -> bool {
        self.extensions.contains(paths::extension(path))
    }

    pub fn is_complete(&self) -> bool {
        self.doubt().is_none() && self.counts.pending == 0
    }

    /// The lines that were mutated, if only some of the file's were.
    pub fn stretches(&self, path: &str) -> Option<&[(u32, u32)]> {
        self.partly_mutated.get(path).map(Vec::as_slice)
    }

    /// Of several codes for one input, a clean one does not undo another.
    pub(super) fn note_exits(&mut self, exits: impl IntoIterator<Item = (i32, ExitMeaning)>) {
        self.exit = self.exit.into_iter().chain(exits).max_by_key(|(_, meaning)| *meaning != ExitMeaning::Clean);
    }

    pub fn exited_cleanly(&self) -> bool {
        self.doubt().is_none() && self.exit.is_some()
    }

    /// The first thing that went wrong with its run; the rest follow from it.
    pub fn doubt(&self) -> Option<Reason> {
        let input = self.label.clone();
        match (self.baseline, self.exit, &self.unfinished) {
            (Baseline::Failed, ..) | (_, Some((_, ExitMeaning::TestsRed)), _) => Some(Reason::TestsRed { input }),
            (_, Some((code, meaning)), _) if meaning != ExitMeaning::Clean => {
                Some(Reason::EngineFailed { input, code, interrupted: meaning == ExitMeaning::Interrupted })
            }
            (.., cause) => {
                cause.is_some().then(|| Reason::Incomplete { input, counts: self.counts, cause: cause.clone() })
            }
        }
    }
}
