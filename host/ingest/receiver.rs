//! Takes what a plugin parses from one report, with its paths as the engine wrote them.

use super::locate::{Context, PathMapping};
use super::store::Store;
use crate::diagnostics::SizeLimit;
use crate::files::WorkingTree;
use crate::model::{FileResults, Origin};
use crate::plugin::{Receiver, convert, wit};
use crate::terminal::ProgressItem;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Each with whether its path is only a suffix.
pub type Files = Vec<(FileResults, bool)>;

pub struct Collector {
    pub store: Arc<Store>,
    pub tree: Arc<WorkingTree>,
    pub engine: String,
    pub context: Context,
    pub progress: ProgressItem,
    pub collected: Mutex<Collected>,
}

/// What one reading of the report gave.
#[derive(Default)]
pub struct Collected {
    pub files: Files,
    pub declared: Vec<String>,
    /// Where the plugin's requests for source are answered from.
    pub placement: Option<PathMapping>,
    pub has_lent: bool,
}

impl Collector {
    pub fn collected(&self) -> MutexGuard<'_, Collected> {
        self.collected.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With one file for each path and engine, in that order.
    pub fn take(&self) -> Collected {
        let mut collected = mem::take(&mut *self.collected());
        collected.files.sort_by(|(one, _), (other, _)| one.key().cmp(&other.key()));
        collected.files.dedup_by(|(later, _), (first, _)| first.absorb(later));
        collected
    }
}

impl Receiver for Collector {
    fn declare(&self, paths: &[String]) {
        let mut collected = self.collected();
        collected.declared.extend_from_slice(paths);
        if collected.placement.is_none() {
            collected.placement =
                self.context.candidates(&self.tree, paths, None).into_iter().next();
        }
    }

    fn locate(&self, path: &str) -> Option<String> {
        let mut collected = self.collected();
        collected.has_lent = true;
        Some(collected.placement.as_ref()?.place(path))
    }

    fn receive(&self, files: Vec<wit::File>) -> Result<(), SizeLimit> {
        self.store.admit(files.iter().map(|file| file.mutants.len()).sum())?;
        for file in files {
            let mutants = {
                let strings = &mut self.store.strings();
                file.mutants.iter().map(|mutant| convert::mutant(mutant, strings)).collect()
            };
            let mut stored = FileResults {
                path: file.path,
                engine: file.engine.unwrap_or_else(|| self.engine.clone()),
                package: file.package.unwrap_or_default(),
                origins: vec![Origin { report: 0, source: convert::seen_source(file.seen) }],
                mutants,
                tally: Default::default(),
            };
            file.tally.into_iter().for_each(|(status, count)| {
                stored.tally.add(convert::status(status), count.into())
            });
            // A plugin may hand over each mutant in a file of its own.
            let files = &mut self.collected().files;
            if !files.last_mut().is_some_and(|(last, _)| last.absorb(&mut stored)) {
                files.push((stored, file.path_is_suffix));
            }
        }
        Ok(())
    }

    fn follow(&self, read: u64, size: u64) {
        self.progress.advance_to(read, size);
    }
}
