//! Turns the inputs into one body of mutants with paths from the repository root, and notes what is wrong with it.

mod collected;
mod discover;
mod equivalents;
mod evidence;
mod exit_codes;
mod found;
mod locate;
mod logs;
mod merge;
mod parse;
mod partitions;
mod receiver;
mod report;
mod shard_names;
mod shards;
mod store;
mod suffixes;

pub use collected::{CollectedRuns, JobCoverage, RunMismatch};
pub use evidence::Evidence;
pub use report::ReportSummary;

use crate::diagnostics::{Activity, Error, InputError, Reason, Warning};
use crate::model::{CleanTestRun, paths};
use crate::project::Project;
use crate::terminal::ProgressIndicator;
use found::FoundReport;
use parse::ParsedReport;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::{mem, sync::Arc};
use store::Store;

/// What the user says that the reports do not.
#[derive(Default)]
pub struct IngestOptions<'a> {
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

pub fn ingest(project: &Project, request: &IngestOptions) -> Result<Evidence, Error> {
    let roots =
        request.roots.iter().map(|root| folder_of(project, root)).collect::<Result<Vec<_>, _>>()?;
    let found = discover::discover(project, request);
    let mut evidence = Evidence {
        problems: found.faults,
        missing_configured_reports: found.absent,
        ..Evidence::default()
    };
    evidence.runs.manifests = found.manifests;

    let open_ended = found
        .sources
        .iter()
        .filter(|source| project.plugins[source.plugin].patterns.is_language_agnostic());
    // A script that fails before it writes leaves its pipe empty.
    let open_ended: Vec<_> = open_ended.map(|source| source.label.as_str()).chain(["-"]).collect();

    let (mut reports, mut named, mut fruitless) = (Vec::new(), Vec::new(), found.barren);
    let (store, stage) =
        (Arc::<Store>::default(), ProgressIndicator::new(Activity::Reading, found.sources.len()));
    let read = |source: &FoundReport| {
        let engine = project.plugins[source.plugin].name();
        let given = Keyed::fitting(&roots, |key| names(project, key, &source.label, engine)).pop();
        let of_job = evidence.runs.job_of(&source.label).map(|job| &job.root);
        let root = of_job.or(given.map(|root| &root.value)).or(source.root.as_ref());
        parse::read(project, source, root.map(String::as_str), &store, stage.item())
    };
    let outcomes: Vec<_> = found.sources.par_iter().with_max_len(1).map(read).collect();
    evidence.strings = mem::take(&mut store.strings());
    if let (Err(limit), Some(first)) = (store.admit(0), found.sources.first()) {
        // Which of them met the limit is a matter of chance, so none is kept.
        evidence.problems.push(Reason::BadInput {
            input: first.label.clone(),
            error: InputError::TooLarge(limit),
        });
        return Ok(Evidence {
            has_language_agnostic_problem: true,
            has_unreadable_input: true,
            ..evidence
        });
    }
    for (source, read) in found.sources.iter().zip(outcomes) {
        fruitless.extend(read.is_err().then(|| source.label.clone()));
        named.extend(read.iter().flat_map(|report| report.engines.iter().cloned()));
        match read {
            Ok(report)
                if report.files.is_empty() && !project.wants(&project.plugins[source.plugin]) => {}
            Ok(report) => reports.push(report),
            Err(parse::Failure::Doubt(reason)) => evidence.problems.push(*reason),
            Err(parse::Failure::Error(misuse)) => _ = evidence.usage_error.get_or_insert(misuse),
        }
    }
    exit_codes::apply(&mut evidence, project, request.exits, &mut reports);
    logs::drop_own_logs(project, &mut reports);
    let mut of_run: Vec<_> =
        reports.extract_if(.., |it| evidence.runs.job_of(&it.input.label).is_some()).collect();
    collected::apply(&mut evidence, project, &mut of_run);
    shards::count(&mut evidence, &mut reports, &fruitless, request.shards);
    reports.append(&mut of_run);
    reports.sort_by(|one, other| one.input.label.cmp(&other.input.label));
    evidence.note_runs(&mut reports);
    logs::drop_copies(&mut reports);
    evidence.problems.extend(logs::overlaps(&reports));
    merge::merge(&mut evidence, reports);
    equivalents::accept(&mut evidence, project);
    evidence.has_unreadable_input = evidence
        .problems
        .iter()
        .any(|it| matches!(it, Reason::BadInput { .. } | Reason::PluginFailed { .. }));
    evidence.has_language_agnostic_problem =
        evidence.problems.iter().filter_map(Reason::input).any(|it| open_ended.contains(&&**it));
    evidence.usage_error =
        evidence.usage_error.take().or_else(|| project.check_rules(&named).err());
    Ok(evidence)
}

impl Evidence {
    fn note_runs(&mut self, reports: &mut [ParsedReport]) {
        let mut skipped = Vec::new();
        for ParsedReport { input, warnings, .. } in reports {
            self.problems.extend(input.problem());
            self.warnings.append(warnings);
            skipped.extend(
                (input.clean_test_run == CleanTestRun::Skipped).then(|| input.label.clone()),
            );
        }
        self.warnings
            .extend((!skipped.is_empty()).then_some(Warning::BaselineSkipped { inputs: skipped }));
    }
}

impl<T> Keyed<T> {
    /// The entries whose key fits, the longest key last; or else those without a key.
    fn fitting(entries: &[Self], fits: impl Fn(&str) -> bool) -> Vec<&Self> {
        let mut keyed: Vec<_> =
            entries.iter().filter(|entry| entry.key.as_deref().is_some_and(&fits)).collect();
        keyed.sort_by_key(|entry| entry.key.as_ref().map(String::len));
        if keyed.is_empty() {
            entries.iter().filter(|entry| entry.key.is_none()).collect()
        } else {
            keyed
        }
    }
}

/// Whether a key names an input: by its engine, its path, a folder above it or a file of it.
fn names(project: &Project, key: &str, label: &str, engine: &str) -> bool {
    let path = project.tree.label(Path::new(key));
    key == engine || paths::contains(&path, label) || paths::parent(&path) == label
}

fn folder_of(project: &Project, root: &Keyed<PathBuf>) -> Result<Keyed<String>, Error> {
    let tree = &project.tree;
    let given = [root.value.clone(), tree.root.join(&root.value)]
        .into_iter()
        .filter(|folder| folder.is_dir());
    let folder = given.filter_map(|folder| tree.relative(&folder)).next();
    let value = folder.ok_or_else(|| Error::BadRoot { given: root.value.display().to_string() })?;
    Ok(Keyed { key: root.key.clone(), value })
}
