//! Runs the tests and then the engines in a disposable copy of the working tree. The result is a
//! collected run: the engines' output and a manifest, which `ingest` reads like any other input.
//!
//! `assign` and `shards` decide which engine gets which files, `commands` decides how each engine
//! is started, and `execute` does the work. Where an engine can list its mutants, `narrow` chooses
//! those that it is to try.

mod assign;
mod commands;
mod copy;
mod copy_rules;
mod environment;
mod execute;
mod job;
mod listing;
mod mutate;
mod narrow;
mod node;
mod procedure;
mod process;
mod process_tree;
mod progress;
mod python;
mod reports;
mod run_folder;
mod sample;
mod shards;
mod tail;
mod watch;

use crate::diagnostics::{Error, Reason, RunProgress};
use crate::model::{ScopeMode, SelectionMode, paths};
use crate::project::Project;
use crate::schema::{ChangeRequest, MANIFEST_FILE, RunManifest, Shard, to_json};
use crate::select::{Changes, Selection};
use crate::{files, terminal};
use job::EngineJob;
use run_folder::RunFolder;
use std::collections::BTreeSet;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;
use watch::TreeSnapshot;

/// The options of `mutjury run` that affect the run itself, and not how it is judged.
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
}

impl RunOptions<'_> {
    fn is_by_line(&self) -> bool {
        self.scope.is_some_and(ScopeMode::is_by_line)
    }

    /// Whether an engine that can list its mutants has to do so.
    fn lists_mutants(&self) -> bool {
        self.is_by_line() || self.shard.count > 1 || self.is_dry_run
    }
}

/// The engines' output and the manifest, in a temporary folder that lives as long as this value.
pub struct FinishedRun {
    pub manifest: RunManifest,
    /// After a dry run, the folders of the jobs whose engines would have been started.
    pub pending_jobs: BTreeSet<String>,
    run_folder: RunFolder,
    /// The name of each job's folder, with the last lines that the job printed.
    outputs: Vec<(String, RunProgress)>,
}

impl FinishedRun {
    pub fn folder(&self) -> PathBuf {
        self.run_folder.results()
    }

    /// Prints the last lines of output of the jobs with these folders.
    pub fn show_output_of(&self, failed_jobs: &BTreeSet<String>) {
        for (folder, output) in &self.outputs {
            if failed_jobs.contains(folder) {
                terminal::eprint_message(output);
            }
        }
    }

    /// The problems that kept every engine from getting files.
    pub fn problems_before_start(&self, project: &Project, selection: &Selection) -> Vec<Reason> {
        let mut problems = project.plugin_failures.clone();
        // Without a change, `--scope auto` judges everything.
        if selection.lacks_change_for(self.manifest.scope.unwrap_or(ScopeMode::All)) {
            problems.push(Reason::DiffUnavailable(selection.reason.clone()));
        }
        problems
    }

    /// Saves the run as a collected run below `parent`, and returns its folder.
    pub fn save_in(&self, parent: &Path) -> Result<PathBuf, Error> {
        let folder = parent.join(self.manifest.folder_name());
        reports::save_run(&self.folder(), &folder)
            .map_err(|error| Error::cannot_write(parent, &error))?;
        Ok(folder)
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
    let run_folder = RunFolder::create(&project.tree)?;
    if options.scope.is_none()
        && selection.mode == SelectionMode::Full
        && selection.diff().is_some()
    {
        terminal::eprint_message(&RunProgress::Widened(selection.reason.clone()));
    }
    let assignments = assign::assign(project, selection, options.scope);
    let mut jobs = job::create_jobs(project, &assignments.engines, &options);
    let touched = execute_and_watch(project, selection, &options, &run_folder, &mut jobs);

    let mut records = Vec::new();
    let mut outputs = Vec::new();
    let mut pending_jobs = BTreeSet::new();
    for job in jobs {
        if job.is_pending() {
            pending_jobs.insert(job.record.folder.clone());
        }
        if let Some(output) = job.output {
            outputs.push((job.record.folder.clone(), output));
        }
        records.push(job.record);
    }
    let mut manifest = RunManifest {
        // The version depends on the other fields, and is set below.
        mutjury_run: 0,
        commit: selection.head.clone(),
        selection: repeatable_request(options.change, selection),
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
    Ok(FinishedRun { manifest, pending_jobs, run_folder, outputs })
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

/// A request that gives the same selection later, from another folder, and after branches have
/// moved.
fn repeatable_request(request: ChangeRequest, selection: &Selection) -> ChangeRequest {
    match (request, selection.base.clone()) {
        (ChangeRequest::NightlyBase { lane, .. }, commit) => {
            ChangeRequest::NightlyBase { lane, commit }
        }
        (ChangeRequest::Targets(_), _) => {
            ChangeRequest::Targets(selection.paths.iter().map(PathBuf::from).collect())
        }
        (_, Some(base)) => ChangeRequest::Base(base),
        (ChangeRequest::FromCi, None) if matches!(selection.changes, Changes::NotRequested) => {
            ChangeRequest::NoDiff
        }
        (request, None) => request,
    }
}
