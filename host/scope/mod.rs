//! Keeps the evidence that a change answers for, and checks it against the working tree.

mod absent;
mod accounts;
mod judged;
mod open_ended;
mod pieces;
mod stale;
mod stretches;
mod unmeasured;

pub use judged::{History, Judged, counts_by_path, total};

use crate::evidence::Evidence;
use crate::finding::{DiffFault, Reason, Warning, Why};
use crate::git::Change;
use crate::paths;
use crate::project::Project;
use crate::select::{self, Selection};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ScopeMode")]
pub enum Mode {
    All,
    Files,
    Lines,
    Skip,
}

pub struct Scope<'a> {
    pub mode: Mode,
    pub why: Why,
    /// A diff became a full run, and the gates must also hold over its changed files.
    pub is_widened: bool,
    /// Sorted by path, as the evidence is.
    pub files: Vec<Judged<'a>>,
    /// Changed production files without mutants.
    pub unmeasured: Vec<String>,
    /// The files for which an engine has no mutants and needs none, each with that engine.
    pub excused: Vec<(String, String)>,
    /// There is nothing to judge, whatever state the inputs are in.
    pub is_empty: bool,
    /// Its files have a history.
    pub is_compared: bool,
    pub doubts: Vec<Reason>,
    pub warnings: Vec<Warning>,
}

impl Scope<'_> {
    fn has(&self, path: &str) -> bool {
        self.files.binary_search_by_key(&Some(path), |judged| judged.file.path.as_deref()).is_ok()
    }
}

/// What the parts of this stage share.
struct Context<'a> {
    project: &'a Project,
    selection: &'a Selection,
    evidence: &'a Evidence,
    mode: Mode,
    /// The production files in scope.
    production: Vec<&'a str>,
    /// Changed files that may be the product's, in no language that a plugin knows.
    unclaimed: Vec<&'a str>,
}

/// `asked` is None for `--scope auto`.
pub fn scope<'a>(
    project: &'a Project,
    selection: &'a Selection,
    evidence: &'a Evidence,
    asked: Option<Mode>,
    allows_unmeasured: bool,
) -> Scope<'a> {
    let is_full = selection.mode == select::Mode::Full;
    let mode = asked.unwrap_or(if is_full { Mode::All } else { Mode::Files });
    let changed = selection.changes.iter().flatten().map(|(path, _)| path.as_str());
    let mut production: BTreeSet<_> = changed.clone().filter(|path| project.is_production(path)).collect();
    let is_unclaimed = |path: &&str| !project.is_known_source(path) && !paths::is_prose(path);
    let unclaimed = changed.filter(is_unclaimed).filter(|path| project.lies_like_production(path)).collect();
    match mode {
        // A full selection has listed them all already.
        Mode::All if is_full => production.extend(selection.paths.iter().map(String::as_str)),
        Mode::All => production.extend(project.production()),
        _ => {}
    }
    let context =
        Context { project, selection, evidence, mode, production: production.into_iter().collect(), unclaimed };

    let mut files = Vec::with_capacity(evidence.files.len());
    files.extend(evidence.files.iter().filter_map(|file| context.judged(file)));
    let mut scope = Scope {
        mode,
        why: selection.why.clone(),
        is_widened: asked.is_none() && is_full && selection.changes.is_some(),
        files,
        unmeasured: Vec::new(),
        excused: Vec::new(),
        is_empty: false,
        is_compared: false,
        doubts: [&project.crashes[..], &evidence.run.elsewhere].concat(),
        warnings: Vec::new(),
    };
    context.check_diff(&mut scope);
    open_ended::check(&context, &mut scope, allows_unmeasured);
    let can_see = scope.doubts.is_empty() && !open_ended::may_be_judged(&context, &scope);
    stale::check(&context, &mut scope);
    stretches::check(&context, &mut scope, allows_unmeasured);
    let inert = unmeasured::check(&context, &mut scope, allows_unmeasured);

    let with_mutants =
        scope.files.iter().filter(|it| it.file.counts().total() > 0).filter_map(|it| it.file.path.as_deref());
    let held: BTreeSet<_> = with_mutants.chain(context.production.iter().copied()).collect();
    scope.is_empty = mode != Mode::All && can_see && held.iter().all(|path| inert.contains(*path));
    let files = held.len();
    context.explain(&mut scope, asked, files, can_see);
    context.warn(&mut scope);
    scope
}

impl<'a> Context<'a> {
    fn change(&self, path: &str) -> Option<&'a Change> {
        self.selection.changes.as_ref()?.get(path)
    }

    fn check_diff(&self, scope: &mut Scope) {
        let Selection { changes, is_blind, why, .. } = self.selection;
        if *is_blind || (changes.is_none() && self.mode != Mode::All) {
            return scope.doubts.push(Reason::NoChange(why.clone()));
        }
        // git's own diff is of the working tree. A file's may be of another commit, with other line numbers.
        let fits = |path: &&str| {
            self.change(path).zip(self.project.tree.read(path)).is_none_or(|(it, text)| it.leads_to(&text))
        };
        if let Some(file) = self.selection.diff_file.clone().filter(|_| self.mode == Mode::Lines)
            && let Some(path) = self.production.iter().find(|path| !fits(path))
        {
            scope
                .doubts
                .push(Reason::NoChange(Why::BadDiff { file, fault: DiffFault::Disagrees { path: path.to_string() } }));
        }
    }

    /// Says why the scope is what it is, where the selection's reason would be wrong. `files` are those in scope.
    fn explain(&self, scope: &mut Scope, asked: Option<Mode>, files: usize, can_see: bool) {
        match (self.mode, &self.selection.why) {
            (Mode::All, _) if asked.is_some() => scope.why = Why::AllAsked,
            (Mode::All, _) | (_, Why::Targets { .. }) => {}
            _ if self.selection.changes.is_none() => {}
            _ if files == 0 && !can_see && !self.unclaimed.is_empty() => {
                scope.why = Why::Unclaimed { files: self.unclaimed.len() }
            }
            _ if files == 0 => (scope.mode, scope.why) = (asked.unwrap_or(Mode::Skip), Why::NoProductionChanged),
            (Mode::Lines, _) => scope.why = Why::ChangedLines { files },
            _ => scope.why = Why::Changed { files },
        }
    }

    fn warn(&self, scope: &mut Scope) {
        for mut warning in self.selection.warnings.iter().cloned() {
            if let Warning::UnknownLanguage { paths } | Warning::OutsidePackages { paths } = &mut warning {
                paths.retain(|path| !scope.has(path));
                if paths.is_empty() {
                    continue;
                }
            }
            scope.warnings.push(warning);
        }
        if self.mode == Mode::All && self.selection.has_lost_base() {
            scope.warnings.push(Warning::NoBase(self.selection.why.clone()));
        }
    }
}
