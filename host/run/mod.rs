//! Runs the tests and then the engines in a disposable copy, and leaves a piece: their output and a manifest.

mod assign;
mod commands;
mod copy;
mod environment;
mod execute;
mod process;
mod reaper;
mod reports;
mod scratch;
mod watch;

use crate::diagnostics::{Error, RunError, RunProgress};
use crate::files;
use crate::model::{ScopeMode, paths};
use crate::project::Project;
use crate::schema::{
    ChangeRequest, JobOutcome, JobRecord, MANIFEST_FILE, MANIFEST_VERSION, RunManifest, Shard,
    to_json,
};
use crate::select::{Changes, Selection};
use crate::terminal;
use scratch::Scratch;

use commands::EngineCommands;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

pub struct RunOptions<'a> {
    pub change: ChangeRequest,
    /// None for `auto`.
    pub scope: Option<ScopeMode>,
    pub lane: &'a str,
    pub engine: Option<String>,
    pub shard: Shard,
    pub timeout: Option<Duration>,
    pub collect: Option<&'a Path>,
}

/// An engine's work in this piece.
struct PendingJob<'a> {
    job: JobRecord,
    /// Until the job has its outcome.
    recipe: Option<EngineCommands<'a>>,
    /// The end of what its last command printed.
    output: Option<RunProgress>,
}

/// The engines' output and the manifest, in a temporary folder that lives as long as this value.
pub struct FinishedRun {
    pub manifest: RunManifest,
    scratch: Scratch,
    tails: Vec<(String, RunProgress)>,
}

impl FinishedRun {
    pub fn folder(&self) -> PathBuf {
        self.scratch.piece()
    }

    /// Prints the last lines of output of the jobs with these folders.
    pub fn show_output_of(&self, failed_jobs: &BTreeSet<String>) {
        for (_, tail) in self.tails.iter().filter(|(folder, _)| failed_jobs.contains(folder)) {
            terminal::eprint_message(tail);
        }
    }

    /// Saves the run as a collected run below `parent`, and returns its folder.
    pub fn save_in(&self, parent: &Path) -> Result<PathBuf, Error> {
        let folder = parent.join(self.manifest.folder_name());
        reports::deliver(&self.folder(), &folder)
            .map_err(|error| Error::cannot_write(parent, &error))?;
        Ok(folder)
    }
}

pub fn run(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
) -> Result<FinishedRun, Error> {
    // What can be refused is refused before the engines have run for an hour.
    if !project.configured_engines().any(|(.., plugin)| plugin.patterns.is_language_agnostic()) {
        project.check_rules(&[])?;
    }
    if let Some(folder) = options.collect {
        fs::create_dir_all(folder).map_err(|error| Error::cannot_write(folder, &error))?;
    }
    let scratch = Scratch::claim(&project.tree)?;
    let tell = |progress: RunProgress| terminal::eprint_message(&progress);
    let (manifest, tails) = run_jobs(project, selection, options, &scratch, &tell);
    files::write_atomically(&scratch.piece().join(MANIFEST_FILE), to_json(&manifest).as_bytes())?;
    Ok(FinishedRun { manifest, scratch, tails })
}

/// What gives the same selection later, from another folder, and after branches have moved.
fn pinned(request: ChangeRequest, selection: &Selection) -> ChangeRequest {
    match (request, selection.base.clone()) {
        (ChangeRequest::NightlyBase { lane, .. }, commit) => {
            ChangeRequest::NightlyBase { lane, commit }
        }
        (ChangeRequest::Targets(_), _) => {
            ChangeRequest::Targets(selection.paths.iter().map(Into::into).collect())
        }
        (_, Some(base)) => ChangeRequest::Base(base),
        (ChangeRequest::FromCi, None) if matches!(selection.changes, Changes::NotRequested) => {
            ChangeRequest::NoDiff
        }
        (other, None) => other,
    }
}

/// Also returns how each job's output ended, by the job's folder.
fn run_jobs(
    project: &Project,
    selection: &Selection,
    order: RunOptions,
    scratch: &Scratch,
    tell: &dyn Fn(RunProgress),
) -> (RunManifest, Vec<(String, RunProgress)>) {
    let division = assign::divide(project, selection, order.scope);
    let own = assign::of_shard(&project.tree, &division.engines, order.shard);
    let mut tasks: Vec<PendingJob> = Vec::new();
    for (engine, targets) in
        division.engines.iter().zip(own).filter(|(_, targets)| !targets.is_empty())
    {
        let name = &engine.share.name;
        if order.engine.as_ref().is_none_or(|only| only == name) {
            let earlier = tasks.iter().filter(|task| task.job.engine == *name).count();
            let folder = if earlier == 0 { name.clone() } else { format!("{name}+{earlier}") };
            tasks.push(PendingJob::new(project, engine, &targets, folder));
        }
    }

    let mut touched = Vec::new();
    if tasks.iter().any(|task| task.recipe.is_some()) {
        let before = watch::Snapshot::take(project);
        if let Err(error) = execute::perform(project, &order, scratch, tell, &mut tasks) {
            tasks
                .iter_mut()
                .filter(|task| task.recipe.is_some())
                .for_each(|task| task.end(Err(error.clone())));
        }
        let collected = order.collect.map(|folder| project.tree.label(folder));
        touched = before.changed(project);
        // Other pieces may have arrived meanwhile.
        touched.retain(|path| {
            !collected.as_ref().is_some_and(|it| !it.is_empty() && paths::contains(it, path))
        });
    }

    let outputs = tasks
        .iter_mut()
        .filter_map(|task| Some((task.job.folder.clone(), task.output.take()?)))
        .collect();
    let manifest = RunManifest {
        mutjury_run: MANIFEST_VERSION,
        commit: selection.head.clone(),
        selection: pinned(order.change, selection),
        scope: order.scope,
        lane: order.lane.into(),
        is_full: division.is_full,
        engines: division.engines.into_iter().map(|engine| engine.share).collect(),
        without_engine: division.without_engine,
        engine: order.engine,
        shard: order.shard,
        jobs: tasks.into_iter().map(|task| task.job).collect(),
        touched,
    };
    (manifest, outputs)
}

impl<'a> PendingJob<'a> {
    fn new(
        project: &Project,
        engine: &assign::Engine<'a>,
        targets: &[String],
        folder: String,
    ) -> Self {
        let job = JobRecord {
            engine: engine.share.name.clone(),
            root: engine.share.root.clone(),
            folder,
            targets: targets
                .iter()
                .map(|path| (path.clone(), project.tree.content_hash(path)))
                .collect(),
            outcome: JobOutcome::NothingToMutate,
        };
        let mut task = Self { job, recipe: None, output: None };
        match EngineCommands::new(project, engine, targets) {
            Ok(recipe) => task.recipe = recipe,
            Err(error) => task.end(Err(error)),
        }
        task
    }

    fn end(&mut self, outcome: Result<JobOutcome, RunError>) {
        self.recipe = None;
        self.job.outcome = outcome.unwrap_or_else(|error| JobOutcome::Stopped {
            kind: error.kind(),
            cause: error.to_string(),
        });
    }
}
