//! Runs the tests and then the engines in a disposable copy of the working tree. The result is a
//! collected run: the engines' output and a manifest, which `ingest` reads like any other input.
//!
//! `assign` and `shards` decide which engine gets which files, `commands` decides how each engine
//! is started, and `execute` does the work. Where an engine can list its mutants, `narrow` chooses
//! those that it is to try.

mod assign;
mod builds;
mod cause;
mod commands;
mod copy;
mod copy_rules;
mod environment;
mod execute;
mod files_by_engine;
mod finished;
mod generated;
mod job;
mod job_log;
mod linked_files;
mod listing;
mod mutate;
mod narrow;
mod node;
mod output;
mod outside;
mod procedure;
mod process;
mod process_tree;
mod progress;
mod python;
mod reports;
mod run_folder;
mod sample;
mod shards;
mod source_times;
mod watch;

pub use files_by_engine::files_by_engine;
pub use finished::FinishedRun;
pub use run_folder::clean_up_cache;

use crate::cache::{Cache, RunEntry};
use crate::diagnostics::{Error, RunProgress};
use crate::model::{ScopeMode, SelectionMode, paths};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::retry::Retry;
use crate::schema::{ChangeRequest, MANIFEST_FILE, RunManifest, Shard, to_json};
use crate::select::Selection;
use crate::{files, terminal};
use builds::BuildPaths;
use job::EngineJob;
use run_folder::RunFolder;
use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;
use watch::TreeSnapshot;

/// The options of `mutjury run` that affect the run itself, and not how it is judged.
#[derive(Clone)]
pub struct RunOptions<'a> {
    pub change: ChangeRequest,
    /// `None` for `--scope auto`.
    pub scope: Option<ScopeMode>,
    pub lane: &'a str,
    /// The only engine to start, if `--engine` names one.
    pub engine: Option<String>,
    pub shard: Shard,
    pub timeout: Option<Duration>,
    /// The folder given with `--collect`.
    pub collect: Option<&'a Path>,
    /// The size of the sample. It is set only for a scope of lines.
    pub max_mutants: Option<NonZeroUsize>,
    /// How many mutants each engine is to try at once.
    pub jobs: Option<NonZeroUsize>,
    /// Whether to rely on an engine's own run of the unmutated tests, unless `test` is configured.
    pub leaves_tests_to_engine: bool,
    /// Whether to stop once the mutants are chosen.
    pub is_dry_run: bool,
    /// Where the run is going to be kept, if there is a cache.
    pub entry: Option<&'a RunEntry<'a>>,
    /// Whether to use the builds of earlier runs, and to keep this run's.
    pub keeps_builds: bool,
    pub retry: Option<&'a Retry<'a>>,
    /// What to try outside the scope, because of the base's record.
    pub rechecks: Option<&'a RecheckPlan<'a>>,
}

impl RunOptions<'_> {
    fn is_by_line(&self) -> bool {
        self.scope.is_some_and(ScopeMode::is_by_line)
    }

    /// Whether an engine that can list its mutants has to do so.
    fn lists_mutants(&self) -> bool {
        self.is_by_line() || self.shard.count > 1 || self.is_dry_run || self.retry.is_some()
    }

    /// Whether the run is going to be the last run.
    fn may_be_retried(&self) -> bool {
        self.entry.is_some() && self.collect.is_none() && !self.is_dry_run
    }

    fn cache(&self) -> Option<&Cache> {
        Some(self.entry?.cache)
    }
}

/// Runs the engines on the selected files. A job that fails is not an error here: the manifest
/// records why it stopped.
pub fn run(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
) -> Result<FinishedRun, Error> {
    check_before_starting(project, &options)?;
    if options.scope.is_none()
        && selection.mode == SelectionMode::Full
        && selection.diff().is_some()
    {
        terminal::eprint_message(&RunProgress::Widened(selection.reason.clone()));
    }
    let assignments = assign::assign(project, selection, options.scope, options.rechecks);
    let mut jobs = job::create_jobs(project, &assignments.engines, &options);
    let keeps_build = options.keeps_builds && BuildPaths::of_jobs(&jobs).has_folder();
    let run_folder = RunFolder::create(&project.tree, options.cache(), keeps_build)?;
    let touched = execute_and_watch(project, selection, &options, &run_folder, &mut jobs);

    let mut records = Vec::new();
    let mut logs = Vec::new();
    let mut retry_notes = Vec::new();
    let mut pending_jobs = BTreeSet::new();
    for job in jobs {
        if job.is_pending() {
            pending_jobs.insert(job.record.folder.clone());
        }
        logs.push(job.log);
        retry_notes.extend(job.retry_notes);
        records.push(job.record);
    }
    let mut manifest = RunManifest {
        // The version depends on the other fields, and is set below.
        mutjury_run: 0,
        commit: selection.head.clone(),
        selection: selection.repeatable_request(options.change),
        scope: options.scope,
        max_mutants: options.max_mutants,
        lane: options.lane.into(),
        is_full: assignments.is_full,
        engines: assignments.engines.into_iter().map(|engine| engine.assignment).collect(),
        without_engine: assignments.without_engine,
        engine: options.engine,
        shard: options.shard,
        jobs: records,
        touched,
    };
    manifest.mutjury_run = manifest.needed_version();
    let manifest_file = run_folder.results().join(MANIFEST_FILE);
    files::write_atomically(&manifest_file, to_json(&manifest).as_bytes())?;
    Ok(FinishedRun { manifest, pending_jobs, retry_notes, run_folder, logs })
}

/// Finds the errors that would otherwise show only after the engines have run for an hour.
fn check_before_starting(project: &Project, options: &RunOptions) -> Result<(), Error> {
    // A language-agnostic report names its own engine, so a rule for that engine can be checked
    // only once the report has been read.
    let mut plugins = project.configured_engines().map(|(_, _, plugin)| plugin);
    if !plugins.any(|plugin| plugin.patterns.is_language_agnostic()) {
        project.check_rules(&[])?;
    }
    if let Some(folder) = options.collect {
        fs::create_dir_all(folder).map_err(|error| Error::cannot_write(folder, &error))?;
    }
    Ok(())
}

/// Executes the jobs, and returns the files of the user's working tree that changed meanwhile.
fn execute_and_watch(
    project: &Project,
    selection: &Selection,
    options: &RunOptions,
    run_folder: &RunFolder,
    jobs: &mut [EngineJob],
) -> Vec<String> {
    if !jobs.iter().any(EngineJob::is_pending) {
        log::debug!("no engine is started, so the working tree is not copied");
        return Vec::new();
    }
    let before = TreeSnapshot::take(project);
    execute::execute(project, selection, options, run_folder, jobs);
    let mut changed = before.changed_files(&TreeSnapshot::take(project));

    // Other collected runs may have arrived in the `--collect` folder meanwhile.
    if let Some(folder) = options.collect {
        let folder = project.tree.label(folder);
        if !folder.is_empty() {
            changed.retain(|path| !paths::contains(&folder, path));
        }
    }
    changed
}
