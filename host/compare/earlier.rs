//! What an earlier result lists, and where its silence means that there was no survivor.

use crate::model::{ScopeMode, Verdict, paths};
use crate::schema::{FileScore, ResultDocument, Survivor};
use std::collections::BTreeMap;

pub struct Earlier<'a> {
    document: &'a ResultDocument<'a>,
    files: BTreeMap<&'a str, &'a FileScore<'a>>,
    /// By path, then engine.
    survivors: BTreeMap<Option<&'a str>, BTreeMap<&'a str, Vec<&'a Survivor<'a>>>>,
    /// It counts mutants of no known file, as a log does for the files without survivors.
    has_mutants_without_file: bool,
}

/// How much the earlier result saw of one file.
#[derive(Clone, Copy)]
pub enum Completeness {
    /// It lists every survivor that the file had.
    Whole,
    /// It has nothing on the file although the engine ran there, so the file may not have existed.
    Silent,
    /// The file was in its scope, but its survivors may not all be listed.
    Partial,
    Outside,
}

impl<'a> Earlier<'a> {
    pub fn new(document: &'a ResultDocument<'a>) -> Self {
        let mut survivors: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
        for survivor in &document.survivors {
            survivors
                .entry(survivor.file.as_deref())
                .or_default()
                .entry(&*survivor.engine)
                .or_default()
                .push(survivor);
        }
        let placed =
            document.files.iter().fold(0, |sum: u64, file| sum.saturating_add(file.counts.killed));
        let files = document.files.iter().map(|file| (&*file.path, file)).collect();
        Self {
            document,
            files,
            survivors,
            has_mutants_without_file: placed < document.counts.killed,
        }
    }

    pub fn knows(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn mutants_in(&self, path: &str) -> u64 {
        self.files
            .get(path)
            .map_or(0, |file| file.counts.by_status().fold(0, |sum, it| it.1.saturating_add(sum)))
    }

    pub fn paths_of_survivors(&self) -> impl Iterator<Item = &'a str> {
        self.survivors.keys().flatten().copied()
    }

    pub fn survivors<'s>(&'s self, path: Option<&'s str>, engine: &str) -> &'s [&'s Survivor<'s>] {
        let by_path: &'s BTreeMap<Option<&'s str>, BTreeMap<&'s str, Vec<&'s Survivor<'s>>>> =
            &self.survivors;
        by_path.get(&path).and_then(|by_engine| by_engine.get(engine)).map_or(&[], Vec::as_slice)
    }

    pub fn coverage(&self, path: Option<&str>, engine: &str) -> Completeness {
        let ResultDocument { scope, verdict, unmeasured, inputs, .. } = self.document;
        let file = path.and_then(|path| self.files.get(path));
        let had_no_mutants = unmeasured.iter().any(|other| Some(&**other) == path);
        let holds = |root: &str| root == "." || path.is_none_or(|path| paths::contains(root, path));
        let engine_ran =
            || inputs.iter().any(|it| it.engine == engine && it.root.as_deref().is_none_or(holds));
        let listed = || {
            self.survivors
                .get(&path)
                .into_iter()
                .flatten()
                .map(|(_, it)| it.len() as u64)
                .sum::<u64>()
        };
        match file.filter(|file| file.engines.iter().any(|known| known == engine)) {
            _ if scope.mode != ScopeMode::All && file.is_none() && !had_no_mutants => {
                Completeness::Outside
            }
            _ if scope.mode == ScopeMode::Lines || *verdict == Verdict::Indeterminate => {
                Completeness::Partial
            }
            Some(file)
                if listed() >= file.counts.survived.saturating_add(file.counts.no_coverage) =>
            {
                Completeness::Whole
            }
            None if engine_ran() && (self.has_mutants_without_file || path.is_none()) => {
                Completeness::Whole
            }
            None if engine_ran() => Completeness::Silent,
            _ => Completeness::Partial,
        }
    }
}

impl Completeness {
    /// Whether a survivor that is not listed must be new, given whether its line was written since.
    pub fn shows_new(self, was_written: Option<bool>) -> bool {
        match self {
            Self::Whole => true,
            Self::Silent => was_written != Some(false),
            Self::Partial => was_written == Some(true),
            Self::Outside => false,
        }
    }
}
