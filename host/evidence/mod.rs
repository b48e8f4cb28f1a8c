//! Turns the inputs into one body of mutants with paths from the repository root, and notes what is wrong with it.

mod discover;
mod equivalents;
mod found;
mod ids;
mod merge;
mod report;
mod roots;
mod shards;
mod store;

pub use ids::{Id, ids};
pub use shards::Sweep;
pub use store::{File, Mutant, Seen, Strings};

use crate::finding::{Misuse, Reason, Warning};
use crate::model::Counts;
use crate::paths;
use crate::plugin::wit::{Baseline, ExitMeaning};
use crate::project::Project;
use report::Report;
use std::path::{Path, PathBuf};

/// What the user says that the reports do not.
pub struct Request<'a> {
    pub inputs: &'a [PathBuf],
    pub roots: &'a [Keyed<PathBuf>],
    pub exits: &'a [Keyed<i32>],
    pub shards: &'a [Keyed<u64>],
    pub own_output: &'a [String],
}

/// `[KEY=]VALUE`. Without a key, it is for all that no other names.
#[derive(Clone)]
pub struct Keyed<T> {
    pub key: Option<String>,
    pub value: T,
}

#[derive(Default)]
pub struct Evidence {
    /// Sorted by label, so that the order in which they were given changes nothing.
    pub inputs: Vec<Input>,
    /// One for each path and engine, in that order.
    pub files: Vec<File>,
    pub strings: Strings,
    pub sweeps: Vec<Sweep>,
    pub doubts: Vec<Reason>,
    /// The reports of an `[[engine]]` that are not there, by its index. They matter only if it has files in scope.
    pub absent: Vec<(usize, Reason)>,
    /// Matters only if there turns out to be something to judge.
    pub misuse: Option<Misuse>,
    pub warnings: Vec<Warning>,
}

/// One report.
pub struct Input {
    pub label: String,
    /// Its index among the project's.
    pub plugin: usize,
    pub engine: String,
    /// None if its sources are not at hand.
    pub root: Option<String>,
    pub sweep: Option<String>,
    pub counts: Counts,
    /// It counts mutants that belong to no known file.
    pub has_unplaced: bool,
    pub unfinished: Option<String>,
    pub baseline: Baseline,
    pub exit: Option<(i32, ExitMeaning)>,
    pub targets: Option<Vec<String>>,
    pub carried_over: Vec<String>,
}

impl Input {
    pub fn is_complete(&self) -> bool {
        self.doubt().is_none() && self.counts.pending == 0
    }

    pub fn exited_cleanly(&self) -> bool {
        self.doubt().is_none() && self.exit.is_some()
    }

    /// The first thing that went wrong with its run; the rest follow from it.
    pub fn doubt(&self) -> Option<Reason> {
        let input = self.label.clone();
        match (self.baseline, self.exit, &self.unfinished) {
            (Baseline::Failed, ..) | (_, Some((_, ExitMeaning::TestsRed)), _) => Some(Reason::TestsRed { input }),
            (_, Some((code, meaning)), _) if meaning != ExitMeaning::Clean => {
                Some(Reason::EngineFailed { input, code, interrupted: meaning == ExitMeaning::Interrupted })
            }
            (.., cause) => {
                cause.is_some().then(|| Reason::Incomplete { input, counts: self.counts, cause: cause.clone() })
            }
        }
    }
}

pub fn gather(project: &Project, request: &Request) -> Result<Evidence, Misuse> {
    let roots = request.roots.iter().map(|root| folder_of(project, root)).collect::<Result<Vec<_>, _>>()?;
    let found = discover::discover(project, request);
    let mut evidence = Evidence { doubts: found.faults, absent: found.absent, ..Evidence::default() };

    let mut reports = Vec::new();
    for source in &found.sources {
        let engine = project.plugins[source.plugin].name();
        let root = pick(&roots, |key| names(project, key, &source.label, engine)).or(source.root.as_ref());
        match report::read(project, source, root.map(String::as_str), &mut evidence.strings) {
            Ok(mut report) => {
                let code = pick(request.exits, |key| names(project, key, &source.label, engine));
                report.input.exit = code.map(|&code| (code, report.meaning_of(code)));
                reports.push(report);
            }
            Err(report::Failure::Doubt(reason)) => evidence.doubts.push(reason),
            Err(report::Failure::Misuse(misuse)) => _ = evidence.misuse.get_or_insert(misuse),
        }
    }
    evidence.note_unused_exits(project, request, &reports);
    let unread = found.sources.iter().filter(|source| reports.iter().all(|it| it.input.label != source.label));
    let unread: Vec<_> = unread.map(|source| source.label.as_str()).collect();
    shards::count(&mut evidence, &mut reports, &unread, &found.barren, request.shards);
    evidence.note_runs(&mut reports);
    merge::merge(&mut evidence, reports);
    equivalents::accept(&mut evidence, project);
    Ok(evidence)
}

impl Evidence {
    fn note_runs(&mut self, reports: &mut [Report]) {
        let mut skipped = Vec::new();
        for Report { input, warnings, .. } in reports {
            self.doubts.extend(input.doubt());
            self.warnings.append(warnings);
            skipped.extend((input.baseline == Baseline::Skipped).then(|| input.label.clone()));
        }
        self.warnings.extend((!skipped.is_empty()).then_some(Warning::BaselineSkipped { inputs: skipped }));
    }

    /// An engine that fails often leaves no report for its exit code to belong to.
    fn note_unused_exits(&mut self, project: &Project, request: &Request, reports: &[Report]) {
        for Keyed { key, value: code } in request.exits {
            let is_about =
                |input: &Input| key.as_ref().is_none_or(|key| names(project, key, &input.label, &input.engine));
            if !reports.iter().any(|report| is_about(&report.input)) {
                let input = key.clone().unwrap_or_default();
                match *code {
                    0 => self.warnings.push(Warning::UnusedExit { input }),
                    code => self.doubts.push(Reason::EngineFailed { input, code, interrupted: false }),
                }
            }
        }
    }
}

/// The value of the longest key that fits, or else the one without a key.
fn pick<T>(entries: &[Keyed<T>], fits: impl Fn(&str) -> bool) -> Option<&T> {
    let fitting = entries.iter().filter(|entry| entry.key.as_deref().is_none_or(&fits));
    fitting.max_by_key(|entry| entry.key.as_ref().map(String::len)).map(|entry| &entry.value)
}

/// Whether a key names an input: by its engine, its path, a folder above it or a file of it.
fn names(project: &Project, key: &str, label: &str, engine: &str) -> bool {
    let path = project.tree.label(Path::new(key));
    key == engine || paths::below(&path, label).is_some() || paths::parent(&path) == label
}

fn folder_of(project: &Project, root: &Keyed<PathBuf>) -> Result<Keyed<String>, Misuse> {
    let tree = &project.tree;
    let given = [root.value.clone(), tree.root.join(&root.value)].into_iter().filter(|folder| folder.is_dir());
    let folder = given.filter_map(|folder| tree.relative(&folder)).next();
    let value = folder.ok_or_else(|| Misuse::BadRoot { given: root.value.display().to_string() })?;
    Ok(Keyed { key: root.key.clone(), value })
}
