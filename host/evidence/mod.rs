//! Turns the inputs into one body of mutants with paths from the repository root, and notes what is wrong with it.

mod collector;
mod discover;
mod equivalents;
mod exits;
mod file;
mod found;
mod ids;
mod input;
mod merge;
mod numbering;
mod pieces;
mod report;
mod roots;
mod shards;
mod shares;
mod store;
mod suffixes;
mod tallies;

pub use file::{File, Seen};
pub use ids::Namer;
pub use input::Input;
pub use pieces::{Run, Standing};
pub use shards::Sweep;
pub use store::{Mutant, Strings};

use crate::finding::{Fault, Misuse, Reason, Warning};
use crate::paths;
use crate::plugin::wit::Baseline;
use crate::progress::{Stage, Task};
use crate::project::Project;
use found::Source;
use rayon::prelude::*;
use report::Report;
use std::path::{Path, PathBuf};
use std::{mem, sync::Arc};
use store::Store;

/// What the user says that the reports do not.
#[derive(Default)]
pub struct Request<'a> {
    pub inputs: &'a [PathBuf],
    pub roots: &'a [Keyed<PathBuf>],
    pub exits: &'a [Keyed<i32>],
    pub shards: &'a [Keyed<u64>],
    pub own_output: &'a [String],
    /// A temporary folder, whose name is kept out of the result.
    pub labels_from: Option<&'a Path>,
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
    pub run: Run,
    pub doubts: Vec<Reason>,
    /// One of them is about a report that could be about any file, whatever its language.
    pub has_open_doubt: bool,
    /// The reports of an `[[engine]]` that are not there, by its index. They matter only if it has files in scope.
    pub absent: Vec<(usize, Reason)>,
    /// Matters only if there turns out to be something to judge.
    pub misuse: Option<Misuse>,
    pub warnings: Vec<Warning>,
}

pub fn gather(project: &Project, request: &Request) -> Result<Evidence, Misuse> {
    let roots = request.roots.iter().map(|root| folder_of(project, root)).collect::<Result<Vec<_>, _>>()?;
    let found = discover::discover(project, request);
    let mut evidence = Evidence { doubts: found.faults, absent: found.absent, ..Evidence::default() };
    evidence.run.pieces = found.pieces;

    let open_ended = found.sources.iter().filter(|source| project.plugins[source.plugin].kinds.is_open_ended());
    // A script that fails before it writes leaves its pipe empty.
    let open_ended: Vec<_> = open_ended.map(|source| source.label.as_str()).chain(["-"]).collect();

    let (mut reports, mut named, mut fruitless) = (Vec::new(), Vec::new(), found.barren);
    let (store, stage) = (Arc::<Store>::default(), Stage::new(Task::Reading, found.sources.len()));
    let read = |source: &Source| {
        let engine = project.plugins[source.plugin].name();
        let given = Keyed::fitting(&roots, |key| names(project, key, &source.label, engine)).pop();
        let of_job = evidence.run.job_of(&source.label).map(|job| &job.root);
        let root = of_job.or(given.map(|root| &root.value)).or(source.root.as_ref());
        report::read(project, source, root.map(String::as_str), &store, stage.item())
    };
    let outcomes: Vec<_> = found.sources.par_iter().with_max_len(1).map(read).collect();
    evidence.strings = mem::take(&mut store.strings());
    if let (Err(limit), Some(first)) = (store.admit(0), found.sources.first()) {
        // Which of them met the limit is a matter of chance, so none is kept.
        evidence.doubts.push(Reason::BadInput { input: first.label.clone(), fault: Fault::Over(limit) });
        return Ok(Evidence { has_open_doubt: true, ..evidence });
    }
    for (source, read) in found.sources.iter().zip(outcomes) {
        fruitless.extend(read.is_err().then(|| source.label.clone()));
        named.extend(read.iter().flat_map(|report| report.engines.iter().cloned()));
        match read {
            Ok(report) if report.files.is_empty() && !project.wants(&project.plugins[source.plugin]) => {}
            Ok(report) => reports.push(report),
            Err(report::Failure::Doubt(reason)) => evidence.doubts.push(*reason),
            Err(report::Failure::Misuse(misuse)) => _ = evidence.misuse.get_or_insert(misuse),
        }
    }
    exits::apply(&mut evidence, project, request.exits, &mut reports);
    tallies::drop_own_logs(project, &mut reports);
    let mut of_run: Vec<_> = reports.extract_if(.., |it| evidence.run.job_of(&it.input.label).is_some()).collect();
    pieces::apply(&mut evidence, project, &mut of_run);
    shards::count(&mut evidence, &mut reports, &fruitless, request.shards);
    reports.append(&mut of_run);
    reports.sort_by(|one, other| one.input.label.cmp(&other.input.label));
    evidence.note_runs(&mut reports);
    tallies::drop_copies(&mut reports);
    evidence.doubts.extend(tallies::overlaps(&reports));
    merge::merge(&mut evidence, reports);
    equivalents::accept(&mut evidence, project);
    evidence.has_open_doubt = evidence.doubts.iter().filter_map(Reason::input).any(|it| open_ended.contains(&&**it));
    evidence.misuse = evidence.misuse.take().or_else(|| project.check_rules(&named).err());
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
}

impl<T> Keyed<T> {
    /// The entries whose key fits, the longest key last; or else those without a key.
    fn fitting(entries: &[Self], fits: impl Fn(&str) -> bool) -> Vec<&Self> {
        let mut keyed: Vec<_> = entries.iter().filter(|entry| entry.key.as_deref().is_some_and(&fits)).collect();
        keyed.sort_by_key(|entry| entry.key.as_ref().map(String::len));
        if keyed.is_empty() { entries.iter().filter(|entry| entry.key.is_none()).collect() } else { keyed }
    }
}

/// Whether a key names an input: by its engine, its path, a folder above it or a file of it.
fn names(project: &Project, key: &str, label: &str, engine: &str) -> bool {
    let path = project.tree.label(Path::new(key));
    key == engine || paths::holds(&path, label) || paths::parent(&path) == label
}

fn folder_of(project: &Project, root: &Keyed<PathBuf>) -> Result<Keyed<String>, Misuse> {
    let tree = &project.tree;
    let given = [root.value.clone(), tree.root.join(&root.value)].into_iter().filter(|folder| folder.is_dir());
    let folder = given.filter_map(|folder| tree.relative(&folder)).next();
    let value = folder.ok_or_else(|| Misuse::BadRoot { given: root.value.display().to_string() })?;
    Ok(Keyed { key: root.key.clone(), value })
}
