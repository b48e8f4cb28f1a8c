//! Decides which mutants count: all of them, those of the changed files, or those on changed lines.

use crate::ingest::Evidence;
use crate::model::{
    Counts, FileChange, FileResults, LineRange, Mutant, ScopeMode, SelectionMode, paths,
};
use crate::project::Project;
use crate::select::Selection;
use std::collections::BTreeSet;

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
    /// The mutants that may or may not be in scope, because their location is unknown.
    pub uncertain: Counts,
    /// The file's path. For results without a path, the files in scope that they may belong to.
    pub paths: Vec<&'a str>,
    pub is_changed: bool,
    /// The change to the file, if only its changed lines are in scope.
    pub changed_lines: Option<&'a FileChange>,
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
        files: Vec::with_capacity(evidence.files.len()),
    };
    for file in &evidence.files {
        let scoped = match &file.path {
            Some(path) if project.config.scope.leaves_out(path) => None,
            Some(path) => ScopedFile::with_path(file, path, mode, selection.change_to(path)),
            None => {
                let candidates = files_it_may_belong_to(project, evidence, &scope, file);
                let is_changed = candidates.iter().any(|path| selection.change_to(path).is_some());
                ScopedFile::without_path(file, candidates, mode, is_changed)
            }
        };
        scope.files.extend(scoped);
    }
    scope
}

fn production_files<'a>(
    project: &'a Project,
    selection: &'a Selection,
    mode: ScopeMode,
) -> Vec<&'a str> {
    let classify = project.classify();
    let mut files: BTreeSet<_> =
        selection.changed_paths().filter(|path| classify.is_production(path)).collect();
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

impl Scope<'_> {
    /// Whether any engine's results for this file are in scope.
    pub fn has_results_for(&self, path: &str) -> bool {
        self.files.binary_search_by_key(&Some(path), |scoped| scoped.file.path.as_deref()).is_ok()
    }
}

impl<'a> ScopedFile<'a> {
    /// Returns `None` if the file is not in scope.
    pub fn with_path(
        file: &'a FileResults,
        path: &'a str,
        mode: ScopeMode,
        change: Option<&'a FileChange>,
    ) -> Option<Self> {
        if mode != ScopeMode::All && change.is_none() {
            return None;
        }
        let mut scoped = Self {
            file,
            counts: file.counts(),
            uncertain: Counts::default(),
            paths: vec![path],
            is_changed: change.is_some(),
            changed_lines: None,
        };
        if mode == ScopeMode::Lines && change.is_some_and(|change| change.hunks.is_some()) {
            scoped.changed_lines = change;
            scoped.counts = Counts::default();
            scoped.uncertain = file.tally;
            for mutant in &file.mutants {
                if mutant.lines().is_none() {
                    scoped.uncertain.add(mutant.status, 1);
                } else if scoped.includes(mutant) {
                    scoped.counts.add(mutant.status, 1);
                }
            }
        }
        Some(scoped)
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
        Some(Self { file, counts, uncertain, paths: candidates, is_changed, changed_lines: None })
    }

    /// Whether this mutant of the file is in scope.
    pub fn includes(&self, mutant: &Mutant) -> bool {
        match self.changed_lines {
            Some(change) => mutant.lines().is_some_and(|lines| change.touches(lines)),
            None => true,
        }
    }

    /// The lines in scope, or `None` if the whole file is in scope.
    pub fn line_ranges(&self) -> Option<Vec<LineRange>> {
        let hunks = self.changed_lines?.hunks_that_add();
        Some(
            hunks
                .map(|hunk| LineRange { first: hunk.start, last: hunk.end() as u32 - 1 })
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Hunk, Status};

    /// A kill on line 1, a survivor on line 2, a timeout without a line and two tallied kills.
    fn results() -> FileResults {
        let mutants = [(1, Status::Killed), (2, Status::Survived), (0, Status::Timeout)];
        FileResults {
            mutants: mutants.map(|(line, status)| Mutant::on_line(line, status)).into(),
            tally: Counts { killed: 2, ..Counts::default() },
            ..FileResults::default()
        }
    }

    fn change_of_line_2() -> FileChange {
        let hunk = Hunk { added: vec!["new".into()], ..Hunk::at(2) };
        FileChange { hunks: Some(vec![hunk]), ..FileChange::default() }
    }

    #[test]
    fn an_unchanged_file_is_in_scope_only_when_all_files_are() {
        let file = results();
        assert!(ScopedFile::with_path(&file, "a", ScopeMode::All, None).is_some());
        assert!(ScopedFile::with_path(&file, "a", ScopeMode::Files, None).is_none());
        assert!(ScopedFile::with_path(&file, "a", ScopeMode::Lines, None).is_none());
    }

    #[test]
    fn the_scope_files_counts_every_mutant_of_a_changed_file() {
        let (file, change) = (results(), change_of_line_2());
        let scoped = ScopedFile::with_path(&file, "a", ScopeMode::Files, Some(&change)).unwrap();
        assert_eq!((scoped.counts.total(), scoped.uncertain.total()), (5, 0));
    }

    #[test]
    fn the_scope_lines_counts_changed_lines_and_is_uncertain_of_mutants_without_a_line() {
        let (file, change) = (results(), change_of_line_2());
        let scoped = ScopedFile::with_path(&file, "a", ScopeMode::Lines, Some(&change)).unwrap();
        assert_eq!(scoped.counts, Counts { survived: 1, ..Counts::default() });
        assert_eq!(scoped.uncertain, Counts { killed: 2, timeout: 1, ..Counts::default() });
        assert_eq!(scoped.line_ranges(), Some(vec![LineRange::single(2)]));
    }

    #[test]
    fn the_scope_lines_counts_every_mutant_of_an_added_file() {
        let (file, change) = (results(), FileChange::added("a"));
        let scoped = ScopedFile::with_path(&file, "a", ScopeMode::Lines, Some(&change)).unwrap();
        assert_eq!((scoped.counts.total(), scoped.uncertain.total()), (5, 0));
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
