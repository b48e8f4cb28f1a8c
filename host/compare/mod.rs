//! Compares the mutants in scope with an earlier result: which survivors are new, and which are gone.

mod earlier;
mod pairing;

use crate::diagnostics::{Reason, Warning};
use crate::ingest::Evidence;
use crate::model::{FileChange, FileResults, IdBuilder, Status, Strings, paths};
use crate::project::Project;
use crate::schema::{Survivor, read_result};
use crate::scope::{Scope, ScopedFile};
use crate::select::Selection;
use earlier::Earlier;
use pairing::{Edits, Present};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// How many vanished files are tried as the former self of one that git does not show as renamed.
const FORMER_NAMES_TRIED: usize = 50;
/// So many shared lines with survivors show a rename, as do so many mutants if no count has changed.
const ENOUGH: usize = 3;

struct Comparer<'a> {
    earlier: Earlier<'a>,
    strings: &'a Strings,
    /// Since the earlier result, by present path. None if git cannot tell.
    changes: Option<HashMap<&'a str, &'a FileChange>>,
    /// The files of earlier survivors that no longer exist, or hold no mutants.
    vanished: Vec<&'a str>,
    /// What each of those has become. A second copy of one is new.
    claimed: HashMap<&'a str, String>,
}

/// How the survivors in scope relate to those of an earlier result.
#[derive(Default)]
pub struct Comparison {
    /// One for each of `Scope::files`, in the same order. `None` without a readable earlier result.
    pub histories: Option<Vec<History>>,
    pub problems: Vec<Reason>,
    pub warnings: Vec<Warning>,
}

/// How the mutants of one file relate to an earlier result. The counts cover the mutants in scope.
#[derive(Default)]
pub struct History {
    /// For each mutant of the file, whether it would be a new survivor. `None` if the earlier
    /// result cannot tell.
    pub is_new: Vec<Option<bool>>,
    pub new: u64,
    pub known: u64,
    pub fixed: u64,
}

impl Comparison {
    /// The history of the file at this index of `Scope::files`.
    pub fn history(&self, index: usize) -> Option<&History> {
        self.histories.as_ref()?.get(index)
    }
}

pub fn compare(
    project: &Project,
    selection: &Selection,
    evidence: &Evidence,
    scope: &Scope,
    result: Option<&Path>,
) -> Comparison {
    let mut warnings = Vec::new();
    let Some(result) = result else {
        warnings.extend(project.config.has_max_new().then_some(Warning::UnusedMaxNew));
        return Comparison { warnings, ..Comparison::default() };
    };
    let (input, strings) = (project.tree.label(result), &evidence.strings);
    let document = match read_result(result) {
        Ok(document) => document,
        Err(error) => {
            return Comparison {
                problems: vec![Reason::BadResult { input, error }],
                ..Comparison::default()
            };
        }
    };
    let other_commit =
        document.scope.head.as_ref().filter(|commit| selection.base.as_ref() != Some(commit));
    if let Some((base, commit)) = selection.base.clone().zip(other_commit.cloned()) {
        warnings.push(Warning::ResultOfOtherCommit { input, commit, base });
    }

    let since_earlier = other_commit.and_then(|head| {
        let repository = project.repository.as_ref().ok()?;
        repository
            .changes(&repository.commit(head)?, |path| project.classify().is_production(path))
            .ok()
    });
    let changes: Option<HashMap<_, _>> = match &since_earlier {
        Some(changes) => Some(
            changes.iter().filter_map(|change| Some((change.new.as_deref()?, change))).collect(),
        ),
        // The earlier result is of the change's base or, if a shallow clone lacks its commit, is taken to be.
        None => selection
            .diff()
            .map(|changes| changes.iter().map(|(path, change)| (path.as_str(), change)).collect()),
    };

    let earlier = Earlier::new(&document);
    let renames = changes.iter().flatten().filter(|(_, change)| change.old != change.new);
    let renamed: HashSet<_> = renames.filter_map(|(_, change)| change.old.as_deref()).collect();
    let with_mutants = scope.files.iter().filter(|judged| !judged.file.mutants.is_empty());
    let with_mutants: HashSet<_> =
        with_mutants.filter_map(|judged| judged.file.path.as_deref()).collect();
    // A file that has moved may leave a re-export in its place.
    let is_emptied = |path| changes.as_ref().is_some_and(|changes| changes.contains_key(path));
    let is_gone =
        |path| !with_mutants.contains(path) && (!project.tree.has_file(path) || is_emptied(path));
    let vanished = earlier
        .paths_of_survivors()
        .filter(|path| is_gone(*path) && !renamed.contains(path))
        .collect();
    let mut comparison = Comparer { earlier, strings, changes, vanished, claimed: HashMap::new() };
    let mut histories = Vec::new();
    for judged in &scope.files {
        let source = project.tree.source_of(judged.file).unwrap_or_default();
        histories.push(comparison.history(judged, &Vec::from_iter(source.lines())));
    }
    Comparison { histories: Some(histories), problems: Vec::new(), warnings }
}

impl<'a> Comparer<'a> {
    fn history(&mut self, judged: &ScopedFile, lines: &[&str]) -> History {
        let file = judged.file;
        let namer = IdBuilder::new(file, self.strings, lines);
        let (former_path, edits) = self.former_self(file, namer);
        let former_path = former_path.or(file.path.as_deref());
        let former: &[&Survivor] = self.earlier.survivors(former_path, &file.engine);
        let is_listed = pairing::pair(
            &Present { path: former_path, mutants: &file.mutants, lines, edits },
            namer.at(former_path),
            former,
        );
        let coverage = self.earlier.coverage(former_path, &file.engine);

        let mut history = History::default();
        for (mutant, is_listed) in file.mutants.iter().zip(is_listed) {
            let is_new = if is_listed {
                Some(false)
            } else {
                coverage.shows_new(edits.wrote(mutant)).then_some(true)
            };
            history.is_new.push(is_new);
            if judged.includes(mutant) {
                history.fixed += u64::from(is_listed && mutant.status == Status::Killed);
                history.new += u64::from(mutant.status.is_survivor() && is_new == Some(true));
                history.known += u64::from(mutant.status.is_survivor() && is_listed);
            }
        }
        history
    }

    /// The path that a file had in the earlier result if that was another, and what was done to it since.
    fn former_self(
        &mut self,
        file: &FileResults,
        namer: IdBuilder,
    ) -> (Option<&'a str>, Edits<'a>) {
        let Some(path) = file.path.as_deref() else { return (None, Edits::Unknown) };
        let change = self.changes.as_ref().map(|changes| changes.get(path).copied());
        let edits =
            change.map_or(Edits::Unknown, |change| change.map_or(Edits::None, Edits::These));
        match change.flatten().map(|change| change.old.as_deref()) {
            // The earlier result saw work that was not committed yet.
            Some(old) if old != Some(path) && self.earlier.knows(path) => (None, Edits::Unknown),
            Some(Some(old)) => (Some(old), edits),
            _ if self.earlier.knows(path) => (None, edits),
            _ => self
                .claim_vanished(path, file, namer)
                .map_or((None, edits), |old| (Some(old), Edits::Unknown)),
        }
    }

    /// The vanished file with the most of this one's mutants. git misses the rename of a file that was much edited.
    fn claim_vanished(
        &mut self,
        path: &str,
        file: &FileResults,
        namer: IdBuilder,
    ) -> Option<&'a str> {
        self.vanished.sort_by_key(|old| paths::file_name(old) != paths::file_name(path));
        let present =
            Present { path: Some(path), mutants: &file.mutants, lines: &[], edits: Edits::Unknown };
        let shared = |old: &str| {
            let former = self.earlier.survivors(Some(old), &file.engine);
            let paired =
                file.mutants.iter().zip(pairing::pair(&present, namer.at(Some(old)), former));
            let lines: Vec<_> =
                paired.filter(|(_, is_listed)| *is_listed).map(|(it, _)| it.start.line).collect();
            // Any two files may share a line such as `return true;`.
            let total = file.counts().total();
            let is_same_file = paths::file_name(old) == paths::file_name(path)
                || (lines.len() == former.len()
                    && self.earlier.mutants_in(old) == total
                    && total >= ENOUGH as u64)
                || (2 * lines.len() >= former.len()
                    && HashSet::<_>::from_iter(&lines).len() >= ENOUGH);
            if is_same_file { lines.len() } else { 0 }
        };
        let is_free = |old: &&&str| self.claimed.get(*old).is_none_or(|by| by == path);
        let tried = self
            .vanished
            .iter()
            .filter(is_free)
            .take(FORMER_NAMES_TRIED)
            .map(|old| (shared(old), *old));
        let (_, best) = tried.filter(|(shared, _)| *shared > 0).max()?;
        self.claimed.insert(best, path.into());
        Some(best)
    }
}
