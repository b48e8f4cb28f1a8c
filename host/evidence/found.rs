//! The reports that a search found, of which each run keeps one.

use crate::finding::{Fault, Reason};
use crate::paths;
use crate::plugin::Input;
use std::{collections::BTreeSet, rc::Rc};
use tempfile::TempDir;

/// A report that a plugin recognised.
pub struct Source {
    pub label: String,
    pub plugin: usize,
    pub input: Input,
    pub form: String,
    /// As configured.
    pub root: Option<String>,
    /// The label of the folder that holds its files.
    pub folder: String,
    pub richness: u8,
    pub richer_in: Vec<String>,
    /// The copy of a pipe, which can be read only once.
    pub _spool: Option<Rc<TempDir>>,
}

#[derive(Default)]
pub struct Found {
    /// Sorted by label.
    pub sources: Vec<Source>,
    pub faults: Vec<Reason>,
    pub absent: Vec<(usize, Reason)>,
    /// Folders that were searched and hold no report.
    pub barren: BTreeSet<String>,
}

impl Found {
    /// Leaves one report for each run.
    pub fn settle(&mut self) {
        let sources = &mut self.sources;
        sources.sort_by_key(|source| (source.label.clone(), source.plugin, u8::MAX - source.richness));
        sources.dedup_by(|later, first| (&later.label, later.plugin) == (&first.label, first.plugin));

        // A glob such as `mutants.out/*` names files that are no report by themselves.
        let is_part = |input: &str| sources.iter().any(|it| it.label == it.folder && it.label == paths::parent(input));
        self.faults.retain(|it| !matches!(it, Reason::BadInput { input, fault: Fault::Unknown { .. } | Fault::Empty } if is_part(input)));
        self.barren.retain(|folder| !sources.iter().any(|source| paths::below(folder, &source.label).is_some()));

        // Several logs side by side are several runs, and cannot all be the one richer report's.
        let gives_way = |source: &Source| {
            let kin = || sources.iter().filter(|other| other.plugin == source.plugin);
            kin().any(|other| other.richness > source.richness && source.richer_in.contains(&other.folder))
                && kin().filter(|other| (other.richness, &other.folder) == (source.richness, &source.folder)).count()
                    == 1
        };
        let mut poorer = sources.iter().map(gives_way).collect::<Vec<_>>().into_iter();
        sources.retain(|_| poorer.next() == Some(false));
    }
}
