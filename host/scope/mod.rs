//! Keeps the evidence that a change answers for, and checks it against the working tree.

mod absent;
mod open_ended;
mod run;
mod stale;
mod stretches;
mod unmeasured;

use crate::evidence::{Evidence, File, Mutant};
use crate::finding::{DiffFault, Reason, Warning, Why};
use crate::git::Change;
use crate::model::Counts;
use crate::paths;
use crate::project::Project;
use crate::select::{self, Selection};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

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

impl Scope<'_> {
    fn has(&self, path: &str) -> bool {
        self.files.binary_search_by_key(&Some(path), |judged| judged.file.path.as_deref()).is_ok()
    }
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

/// What the parts of this stage share.
struct Setting<'a> {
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
    let setting =
        Setting { project, selection, evidence, mode, production: production.into_iter().collect(), unclaimed };

    let mut files = Vec::with_capacity(evidence.files.len());
    files.extend(evidence.files.iter().filter_map(|file| setting.judged(file)));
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
    setting.check_diff(&mut scope);
    open_ended::check(&setting, &mut scope, allows_unmeasured);
    let can_see = scope.doubts.is_empty() && !open_ended::may_be_judged(&setting, &scope);
    stale::check(&setting, &mut scope);
    stretches::check(&setting, &mut scope, allows_unmeasured);
    let inert = unmeasured::check(&setting, &mut scope, allows_unmeasured);

    let with_mutants =
        scope.files.iter().filter(|it| it.file.counts().total() > 0).filter_map(|it| it.file.path.as_deref());
    let held: BTreeSet<_> = with_mutants.chain(setting.production.iter().copied()).collect();
    scope.is_empty = mode != Mode::All && can_see && held.iter().all(|path| inert.contains(*path));
    match (mode, &selection.why) {
        (Mode::All, _) if asked.is_some() => scope.why = Why::AllAsked,
        (Mode::All, _) | (_, Why::Targets { .. }) => {}
        _ if selection.changes.is_none() => {}
        _ if held.is_empty() && !can_see && !setting.unclaimed.is_empty() => {
            scope.why = Why::Unclaimed { files: setting.unclaimed.len() }
        }
        _ if held.is_empty() => (scope.mode, scope.why) = (asked.unwrap_or(Mode::Skip), Why::NoProductionChanged),
        (Mode::Lines, _) => scope.why = Why::ChangedLines { files: held.len() },
        _ => scope.why = Why::Changed { files: held.len() },
    }
    setting.warn(&mut scope);
    scope
}

impl<'a> Setting<'a> {
    fn change(&self, path: &str) -> Option<&'a Change> {
        self.selection.changes.as_ref()?.get(path)
    }

    fn judged(&self, file: &'a File) -> Option<Judged<'a>> {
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
