//! Takes what a plugin parses from one report, with the paths as the engine wrote them.

use super::mutant_store::MutantStore;
use crate::diagnostics::SizeLimit;
use crate::files::WorkingTree;
use crate::ingest::roots::RootClues;
use crate::ingest::roots::path_mapping::PathMapping;
use crate::model::Strings;
use crate::plugin::{ParsedFile, Receiver};
use crate::terminal::ProgressItem;
use rayon::prelude::*;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Receives one report. It is used again if the report has to be parsed more than once.
pub struct ReportReceiver {
    pub store: Arc<MutantStore>,
    pub clues: RootClues,
    tree: Arc<WorkingTree>,
    progress: ProgressItem,
    received: Mutex<Received>,
}

/// What a plugin handed over while it parsed a report once.
#[derive(Default)]
pub struct Received {
    pub files: Vec<ParsedFile>,
    /// The path and the text of each test file that the report contains.
    pub tests: Vec<(String, String)>,
    /// The paths that the plugin says the report is about.
    declared: Vec<String>,
    /// The mapping by which the plugin's requests for source are answered.
    source_mapping: Option<PathMapping>,
    has_asked_for_source: bool,
}

impl ReportReceiver {
    pub fn new(
        store: &Arc<MutantStore>,
        tree: &Arc<WorkingTree>,
        clues: RootClues,
        progress: ProgressItem,
    ) -> Self {
        let received = Mutex::default();
        Self { store: store.clone(), clues, tree: tree.clone(), progress, received }
    }

    /// Sets the mapping for the next parse. Without one, it is guessed from the declared paths.
    pub fn set_source_mapping(&self, mapping: Option<&PathMapping>) {
        self.received().source_mapping = mapping.cloned();
    }

    /// Takes all that was received. It has one file for each path and engine, sorted by those.
    pub fn take(&self) -> Received {
        let mut received = mem::take(&mut *self.received());
        received.files.par_sort_by(|one, other| one.key().cmp(&other.key()));
        received.files.dedup_by(|later, first| first.absorb(later));
        received
    }

    fn received(&self) -> MutexGuard<'_, Received> {
        self.received.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Receiver for ReportReceiver {
    fn declare(&self, paths: &[String]) {
        let mut received = self.received();
        received.declared.extend_from_slice(paths);
        if received.source_mapping.is_none() {
            let candidates = self.clues.candidates(&self.tree, paths, None);
            received.source_mapping = candidates.mappings.into_iter().next();
        }
    }

    fn locate(&self, path: &str) -> Option<String> {
        let mut received = self.received();
        received.has_asked_for_source = true;
        Some(received.source_mapping.as_ref()?.apply(path))
    }

    fn admit(&self, mutants: usize) -> Result<(), SizeLimit> {
        self.store.admit(mutants)
    }

    fn strings(&self) -> MutexGuard<'_, Strings> {
        self.store.strings()
    }

    fn receive(&self, mut file: ParsedFile) {
        let Received { files, tests, .. } = &mut *self.received();
        if let Some(text) = file.test_text {
            tests.extend(file.path.map(|path| (path, text)));
            return;
        }
        // A plugin may emit each mutant in a file of its own.
        let is_absorbed = files.last_mut().is_some_and(|last| last.absorb(&mut file));
        if !is_absorbed {
            files.push(file);
        }
    }

    fn on_progress(&self, bytes_read: u64, size: u64) {
        self.progress.advance_to(bytes_read, size);
    }
}

impl Received {
    /// The paths that all start at one root: the declared ones, or else those of the files.
    pub fn rooted_paths(&self) -> Vec<String> {
        if !self.declared.is_empty() {
            return self.declared.clone();
        }
        let rooted = self.files.iter().filter(|file| !file.path_is_suffix);
        rooted.filter_map(|file| file.path.clone()).collect()
    }

    /// The paths that are only the end of the real ones, each with a start of its own.
    pub fn suffixes(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|file| file.path_is_suffix).filter_map(|file| file.path.as_deref())
    }

    /// Whether the plugin could have given other results under this mapping, because it asked for
    /// source and was answered under another mapping or none.
    pub fn could_differ_under(&self, mapping: &PathMapping) -> bool {
        self.has_asked_for_source && self.source_mapping.as_ref() != Some(mapping)
    }

    /// How many files contain the source that the engine saw, under this mapping. `None` if that
    /// cannot be told for any file.
    pub fn count_matching(&self, tree: &WorkingTree, mapping: &PathMapping) -> Option<usize> {
        let mut count = None;
        for file in &self.files {
            let (Some(path), Some(source)) = (&file.path, file.sources.first()) else { continue };
            if let Some(matches) = source.matches(|| tree.read(&mapping.apply(path))) {
                count = Some(count.unwrap_or(0) + usize::from(matches));
            }
        }
        count
    }
}
