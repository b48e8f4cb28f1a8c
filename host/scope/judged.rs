//! Which of a file's mutants are in scope.

use super::{Context, Mode};
use crate::evidence::{File, Mutant};
use crate::git::Change;
use crate::model::Counts;
use crate::paths;
use std::collections::BTreeMap;

/// A file of the evidence that is in scope, wholly or in part.
pub struct Judged<'a> {
    pub file: &'a File,
    pub counts: Counts,
    /// Mutants without the location that would say whether they are in scope.
    pub uncertain: Counts,
    /// Its path or, if it has none, those of the files in scope that its mutants may be in.
    pub paths: Vec<&'a str>,
    pub is_changed: bool,
    /// Set if only some lines count.
    lines: Option<&'a Change>,
    /// Set by `--compare`.
    pub history: Option<History>,
}

/// How the mutants of a file stand to an earlier result. The counts are of those in scope.
#[derive(Default)]
pub struct History {
    /// For each mutant of the file, whether it would be a new survivor. None if that result cannot tell.
    pub is_new: Vec<Option<bool>>,
    pub new: u64,
    pub known: u64,
    pub fixed: u64,
}

/// The counts of each file, over all engines.
pub fn counts_by_path<'a: 'j, 'j>(files: impl IntoIterator<Item = &'j Judged<'a>>) -> BTreeMap<&'a str, Counts> {
    let mut by_path: BTreeMap<_, Counts> = BTreeMap::new();
    for judged in files {
        if let Some(path) = judged.file.path.as_deref() {
            *by_path.entry(path).or_default() += judged.counts;
        }
    }
    by_path
}

/// The sum of one figure of the files' histories. None without an earlier result.
pub fn total<'a: 'j, 'j>(files: impl IntoIterator<Item = &'j Judged<'a>>, figure: fn(&History) -> u64) -> Option<u64> {
    files.into_iter().map(|judged| judged.history.as_ref().map(figure)).sum()
}

impl Judged<'_> {
    /// The first and last line of each changed stretch, if only those count.
    pub fn lines(&self) -> Option<Vec<(u32, u32)>> {
        let hunks = self.lines?.hunks.iter().flatten().filter(|hunk| !hunk.added.is_empty());
        Some(hunks.map(|hunk| (hunk.start, hunk.end() as u32 - 1)).collect())
    }

    pub fn includes(&self, mutant: &Mutant) -> bool {
        self.lines.is_none_or(|change| mutant.lines().is_some_and(|(first, last)| change.touches(first, last)))
    }
}

impl<'a> Context<'a> {
    pub fn judged(&self, file: &'a File) -> Option<Judged<'a>> {
        let Some(path) = file.path.as_deref() else { return self.judged_without_path(file) };
        let change = self.change(path);
        if self.project.config.scope.leaves_out(path) || (self.mode != Mode::All && change.is_none()) {
            return None;
        }
        let lines = change.filter(|change| self.mode == Mode::Lines && change.hunks.is_some());
        let (counts, uncertain) = (file.counts(), Counts::default());
        let (paths, is_changed) = (vec![path], change.is_some());
        let mut judged = Judged { file, counts, uncertain, paths, is_changed, lines, history: None };
        if lines.is_some() {
            judged.counts = file.mutants.iter().filter(|it| judged.includes(it)).map(|it| it.status).collect();
            judged.uncertain = file.mutants.iter().filter(|it| it.lines().is_none()).map(|it| it.status).collect();
            judged.uncertain += file.tally;
        }
        Some(judged)
    }

    fn judged_without_path(&self, file: &'a File) -> Option<Judged<'a>> {
        let input = &self.evidence.inputs[file.origins.first()?.0];
        let kinds = &self.project.plugin_named(&file.engine).unwrap_or(&self.project.plugins[input.plugin]).kinds;
        let may_hold = |path: &&str| {
            (kinds.is_open_ended() || kinds.is_source(path))
                && input.root.as_ref().is_none_or(|root| paths::holds(root, path))
        };
        let unclaimed = self.unclaimed.iter().filter(|_| self.mode != Mode::All);
        let paths: Vec<_> = self.production.iter().chain(unclaimed).copied().filter(may_hold).collect();
        let is_changed = paths.iter().any(|path| self.change(path).is_some());
        let (all, none) = (file.counts(), Counts::default());
        let (counts, uncertain) = if self.mode == Mode::All { (all, none) } else { (none, all) };
        (self.mode == Mode::All || is_changed).then_some(Judged {
            file,
            counts,
            uncertain,
            paths,
            is_changed,
            lines: None,
            history: None,
        })
    }
}
