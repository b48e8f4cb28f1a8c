//! Decides which mutants count: all of them, those of the changed files, or those on changed lines.

use crate::ingest::Evidence;
use crate::model::{
    Counts, FileResults, LineSet, Mutant, Recheck, ScopeMode, SelectionMode, paths,
};
use crate::project::Project;
use crate::select::Selection;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The files and mutants that are judged.
pub struct Scope<'a> {
    pub mode: ScopeMode,
    /// Whether `--scope` chose the mode. Otherwise the mode follows from the selection.
    pub is_requested: bool,
    /// Whether a diff called for a full run. The gates must then also hold for the changed files.
    pub is_widened: bool,
    /// The production files in scope, sorted, whether or not they have mutants.
    pub production: Vec<&'a str>,
    /// The changed files that may be part of the product but are in no language that a plugin
    /// knows. Only a language-agnostic report can have mutants for them.
    pub unknown_language: Vec<&'a str>,
    /// The results in scope, sorted by path and engine.
    pub files: Vec<ScopedFile<'a>>,
}

/// One engine's results for a file that is in scope, completely or with some of its lines.
pub struct ScopedFile<'a> {
    pub file: &'a FileResults,
    /// The mutants that are in scope.
    pub counts: Counts,
    /// Those of `counts` that have no line outside the scope.
    pub wholly_in_scope: Counts,
    /// The mutants that may or may not be in scope, because their location is unknown.
    pub uncertain: Counts,
    /// The file's path. For results without a path, the files in scope that they may belong to.
    pub paths: Vec<&'a str>,
    pub is_changed: bool,
    /// The lines in scope, or `None` if the whole file is in scope.
    pub lines: Option<LineSet>,
    /// The mutants that edited tests had killed and that were tried again, in scope or not.
    pub rechecks: Vec<Recheck>,
    /// How many survivors are listed although they are not in `counts`.
    pub unscored: u64,
}

/// `requested` is `None` for `--scope auto`.
pub fn scope<'a>(
    project: &'a Project,
    selection: &'a Selection,
    evidence: &'a Evidence,
    requested: Option<ScopeMode>,
) -> Scope<'a> {
    let is_full = selection.mode == SelectionMode::Full;
    let mode = requested.unwrap_or(if is_full { ScopeMode::All } else { ScopeMode::Files });
    let mut scope = Scope {
        mode,
        is_requested: requested.is_some(),
        is_widened: requested.is_none() && is_full && selection.changed_files().is_some(),
        production: production_files(project, selection, mode),
        unknown_language: unknown_language_files(project, selection),
        files: Vec::new(),
    };
    if mode == ScopeMode::Change {
        // This parses in parallel, which cannot start from within the parallel loop below.
        selection.changed_code(project);
    }
    let in_scope = |file: &'a FileResults| match &file.path {
        Some(path) if project.config.scope.leaves_out(path) => None,
        Some(path) => {
            let is_changed = selection.is_changed_in(project, mode, path);
            (is_changed || mode == ScopeMode::All).then(|| {
                let lines = selection.lines_in_scope(project, mode, path);
                ScopedFile::with_path(file, path, is_changed, lines)
            })
        }
        None => {
            let candidates = files_it_may_belong_to(project, evidence, &scope, file);
            let is_changed = candidates.iter().any(|path| selection.change_to(path).is_some());
            ScopedFile::without_path(file, candidates, mode, is_changed)
        }
    };
    scope.files = evidence.files.par_iter().filter_map(in_scope).collect();
    scope
}

fn production_files<'a>(
    project: &'a Project,
    selection: &'a Selection,
    mode: ScopeMode,
) -> Vec<&'a str> {
    let classify = project.classify();
    let mut files: BTreeSet<_> = selection
        .changed_paths()
        .filter(|path| classify.is_production(path) && selection.is_changed_in(project, mode, path))
        .collect();
    if mode == ScopeMode::All && selection.mode == SelectionMode::Full {
        // Classifying every file is slow in a large repository, and the selection has done it.
        files.extend(selection.paths.iter().map(String::as_str));
    } else if mode == ScopeMode::All {
        files.extend(classify.production());
    }
    files.into_iter().collect()
}

fn unknown_language_files<'a>(project: &Project, selection: &'a Selection) -> Vec<&'a str> {
    let classify = project.classify();
    selection
        .changed_paths()
        .filter(|path| !classify.is_known_source(path) && !paths::is_prose(path))
        .filter(|path| classify.has_production_path(path))
        .collect()
}

/// The files in scope that mutants without a path may be in: those in the engine's languages and
/// below the root of the report.
fn files_it_may_belong_to<'a>(
    project: &Project,
    evidence: &Evidence,
    scope: &Scope<'a>,
    file: &FileResults,
) -> Vec<&'a str> {
    let Some(report) = evidence.reports_of(file).next() else { return Vec::new() };
    let plugin = project.plugin_named(&file.engine).unwrap_or(&project.plugins[report.plugin]);
    let mut candidates = scope.production.clone();
    if scope.mode != ScopeMode::All {
        candidates.extend(&scope.unknown_language);
    }
    candidates.retain(|path| {
        (plugin.patterns.is_language_agnostic() || plugin.patterns.is_source(path))
            && report.root.as_ref().is_none_or(|root| paths::contains(root, path))
    });
    candidates
}

impl<'a> Scope<'a> {
    /// Adds the rechecks, which are given by the index of their file in the evidence. No count
    /// changes, so a mutant that is killed again cannot raise the score.
    pub fn with_rechecks(
        mut self,
        evidence: &'a Evidence,
        by_file: &BTreeMap<usize, Vec<Recheck>>,
    ) -> Self {
        for (&index, rechecks) in by_file {
            let file = &evidence.files[index];
            let place = self.files.partition_point(|scoped| scoped.file.key() < file.key());
            if self.files.get(place).is_none_or(|scoped| scoped.file.key() != file.key()) {
                let path = file.path.as_deref().unwrap_or_default();
                self.files.insert(place, ScopedFile::empty(file, vec![path]));
            }
            let scoped = &mut self.files[place];
            let survivors = rechecks.iter().filter(|one| one.outcome.is_new_survivor().is_some());
            scoped.unscored =
                survivors.filter(|one| !scoped.includes(&file.mutants[one.index])).count() as u64;
            scoped.rechecks = rechecks.clone();
        }
        self
    }

    /// Takes the old survivors out of the counts. `is_old` gets the index of a file in `files`, and
    /// that of a mutant in the file.
    pub fn without_old_survivors(mut self, is_old: impl Fn(usize, usize) -> bool) -> Self {
        for (file_index, scoped) in self.files.iter_mut().enumerate() {
            for (index, mutant) in scoped.file.mutants.iter().enumerate() {
                if mutant.status.is_survivor()
                    && scoped.includes(mutant)
                    && is_old(file_index, index)
                {
                    scoped.unscored += 1;
                    scoped.counts.remove_survivor(mutant.status);
                    let own_lines = scoped.lines.as_ref().zip(mutant.lines());
                    if own_lines.is_none_or(|(in_scope, lines)| in_scope.covers(lines)) {
                        scoped.wholly_in_scope.remove_survivor(mutant.status);
                    }
                }
            }
        }
        self
    }

    /// Whether any engine's results for this file are in scope.
    pub fn has_results_for(&self, path: &str) -> bool {
        self.files.binary_search_by_key(&Some(path), |scoped| scoped.file.path.as_deref()).is_ok()
    }
}

impl<'a> ScopedFile<'a> {
    pub fn with_path(
        file: &'a FileResults,
        path: &'a str,
        is_changed: bool,
        lines: Option<LineSet>,
    ) -> Self {
        let mut counts = Counts::default();
        let mut wholly_in_scope = Counts::default();
        let mut uncertain = Counts::default();
        if let Some(lines) = &lines {
            uncertain = file.tally;
            for mutant in &file.mutants {
                match mutant.lines() {
                    None => uncertain.add(mutant.status, 1),
                    Some(own_lines) if lines.touches(own_lines) => {
                        counts.add(mutant.status, 1);
                        if lines.covers(own_lines) {
                            wholly_in_scope.add(mutant.status, 1);
                        }
                    }
                    Some(_) => {}
                }
            }
        } else {
            counts = file.counts();
            wholly_in_scope = counts;
        }
        let empty = Self::empty(file, vec![path]);
        Self { counts, wholly_in_scope, uncertain, is_changed, lines, ..empty }
    }

    /// Mutants without a path count under `--scope all`. In any other scope they are uncertain if
    /// one of their `candidates` changed, and out of scope if none did.
    pub fn without_path(
        file: &'a FileResults,
        candidates: Vec<&'a str>,
        mode: ScopeMode,
        is_changed: bool,
    ) -> Option<Self> {
        let (counts, uncertain) = if mode == ScopeMode::All {
            (file.counts(), Counts::default())
        } else if is_changed {
            (Counts::default(), file.counts())
        } else {
            return None;
        };
        let empty = Self::empty(file, candidates);
        Some(Self { counts, wholly_in_scope: counts, uncertain, is_changed, lines: None, ..empty })
    }

    /// An unchanged file of which no line is in scope.
    fn empty(file: &'a FileResults, paths: Vec<&'a str>) -> Self {
        Self {
            file,
            counts: Counts::default(),
            wholly_in_scope: Counts::default(),
            uncertain: Counts::default(),
            paths,
            is_changed: false,
            lines: Some(LineSet::default()),
            rechecks: Vec::new(),
            unscored: 0,
        }
    }

    /// Whether this mutant of the file is in scope.
    pub fn includes(&self, mutant: &Mutant) -> bool {
        match &self.lines {
            Some(lines) => mutant.lines().is_some_and(|own_lines| lines.touches(own_lines)),
            None => true,
        }
    }

    pub fn recheck_of(&self, index: usize) -> Option<&Recheck> {
        let place = self.rechecks.binary_search_by_key(&index, |recheck| recheck.index).ok()?;
        Some(&self.rechecks[place])
    }

    /// Whether the mutant at this index is a survivor that the result lists.
    pub fn lists(&self, index: usize) -> bool {
        let mutant = &self.file.mutants[index];
        mutant.status.is_survivor() && (self.includes(mutant) || self.recheck_of(index).is_some())
    }

    /// How many survivors there are, whether or not they count.
    pub fn survivor_count(&self) -> u64 {
        self.counts.survivors() + self.unscored
    }

    /// Whether the file is in scope only because of its rechecks.
    pub fn is_only_rechecked(&self) -> bool {
        !self.is_changed && !self.rechecks.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{LineRange, Position, Status};

    /// A kill on line 1, a survivor on line 2, a timeout without a line and two tallied kills.
    fn results() -> FileResults {
        let mutants = [(1, Status::Killed), (2, Status::Survived), (0, Status::Timeout)];
        FileResults {
            mutants: mutants.map(|(line, status)| Mutant::on_line(line, status)).into(),
            tally: Counts { killed: 2, ..Counts::default() },
            ..FileResults::default()
        }
    }

    fn line_2() -> Option<LineSet> {
        Some(LineSet::from_iter([LineRange::single(2)]))
    }

    #[test]
    fn every_mutant_counts_if_the_whole_file_is_in_scope() {
        let file = results();
        let scoped = ScopedFile::with_path(&file, "a", true, None);
        assert_eq!((scoped.counts.total(), scoped.uncertain.total()), (5, 0));
    }

    #[test]
    fn a_scope_of_lines_counts_those_lines_and_is_uncertain_of_mutants_without_a_line() {
        let file = results();
        let scoped = ScopedFile::with_path(&file, "a", true, line_2());
        assert_eq!(scoped.counts, Counts { survived: 1, ..Counts::default() });
        assert_eq!(scoped.uncertain, Counts { killed: 2, timeout: 1, ..Counts::default() });
    }

    #[test]
    fn a_mutant_that_reaches_into_the_lines_is_in_scope_but_not_wholly() {
        let mut file = results();
        file.mutants[0].end = Position::at(3, 2);
        let scoped = ScopedFile::with_path(&file, "a", true, line_2());
        assert_eq!((scoped.counts.total(), scoped.wholly_in_scope.total()), (2, 1));
    }

    #[test]
    fn mutants_without_a_path_are_uncertain_if_a_file_that_they_may_be_in_changed() {
        let file = results();
        let totals = |mode, is_changed| {
            let scoped = ScopedFile::without_path(&file, vec!["a"], mode, is_changed)?;
            Some((scoped.counts.total(), scoped.uncertain.total()))
        };
        assert_eq!(totals(ScopeMode::All, false), Some((5, 0)));
        assert_eq!(totals(ScopeMode::Files, true), Some((0, 5)));
        assert_eq!(totals(ScopeMode::Files, false), None);
    }
}
