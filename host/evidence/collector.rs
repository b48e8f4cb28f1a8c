//! Takes what a plugin parses from one report, with its paths as the engine wrote them.

use super::roots::{Context, Placement};
use super::store::Store;
use super::{File, Mutant};
use crate::limits::Limit;
use crate::plugin::{Receiver, wit};
use crate::progress::Item;
use crate::tree::Tree;
use std::collections::BTreeMap;
use std::sync::Arc;

/// By path and engine, each with whether its path is only a suffix.
pub type Files = BTreeMap<(Option<String>, String), (File, bool)>;

pub struct Collector {
    pub store: Arc<Store>,
    pub tree: Arc<Tree>,
    pub engine: String,
    pub context: Context,
    pub progress: Item,
    pub collected: Collected,
}

/// What one reading of the report gave.
#[derive(Default)]
pub struct Collected {
    pub files: Files,
    pub declared: Vec<String>,
    /// Where the plugin's requests for source are answered from.
    pub placement: Option<Placement>,
    pub has_lent: bool,
}

impl Receiver for Collector {
    fn declare(&mut self, paths: &[String]) {
        self.collected.declared.extend_from_slice(paths);
        if self.collected.placement.is_none() {
            self.collected.placement = self.context.candidates(&self.tree, paths, None).into_iter().next();
        }
    }

    fn locate(&mut self, path: &str) -> Option<String> {
        self.collected.has_lent = true;
        Some(self.collected.placement.as_ref()?.place(path))
    }

    fn receive(&mut self, files: Vec<wit::File>) -> Result<(), Limit> {
        self.store.admit(files.iter().map(|file| file.mutants.len()).sum())?;
        for file in files {
            let engine = file.engine.unwrap_or_else(|| self.engine.clone());
            let (stored, _) = self.collected.files.entry((file.path.clone(), engine.clone())).or_insert_with(|| {
                let package = file.package.unwrap_or_default();
                let (origins, mutants, tally) = (Vec::with_capacity(1), Vec::new(), Default::default());
                (File { path: file.path, engine, package, origins, mutants, tally }, file.path_is_suffix)
            });
            stored.origins.push((0, file.seen.into()));
            file.tally.into_iter().for_each(|(status, count)| stored.tally.add(status.into(), count.into()));
            let strings = &mut self.store.strings();
            stored.mutants.extend(file.mutants.iter().map(|mutant| Mutant::new(mutant, strings)));
        }
        Ok(())
    }

    fn follow(&mut self, read: u64, size: u64) {
        self.progress.reach(read, size);
    }
}
