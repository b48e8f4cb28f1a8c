//! Runs the tests and then the engines in a disposable copy, and leaves a piece: their output and a manifest.

mod copy;
mod environment;
mod process;
mod reaper;
mod recipe;
mod reports;
mod scratch;
mod shares;
mod watch;
mod workshop;

pub use reports::deliver;
pub use scratch::Scratch;

use crate::finding::{Progress, RunFault};
use crate::manifest::{self, Manifest, Outcome, Shard};
use crate::project::Project;
use crate::select::{self, Selection};
use crate::{paths, scope};
use recipe::Recipe;
use std::{path::Path, time::Duration};

pub struct Order<'a> {
    pub request: select::Request,
    /// None for `auto`.
    pub scope: Option<scope::Mode>,
    pub lane: &'a str,
    pub engine: Option<String>,
    pub shard: Shard,
    pub timeout: Option<Duration>,
    pub collect: Option<&'a Path>,
}

/// An engine's work in this piece.
struct Task<'a> {
    job: manifest::Job,
    /// Until the job has its outcome.
    recipe: Option<Recipe<'a>>,
    /// The end of what its last command printed.
    output: Option<Progress>,
}

/// Also returns how each job's output ended, by the job's folder.
pub fn run(
    project: &Project,
    selection: &Selection,
    order: Order,
    scratch: &Scratch,
    tell: &dyn Fn(Progress),
) -> (Manifest, Vec<(String, Progress)>) {
    let division = shares::divide(project, selection, order.scope);
    let own = shares::of_shard(&project.tree, &division.engines, order.shard);
    let mut tasks: Vec<Task> = Vec::new();
    for (engine, targets) in division.engines.iter().zip(own).filter(|(_, targets)| !targets.is_empty()) {
        let name = &engine.share.name;
        if order.engine.as_ref().is_none_or(|only| only == name) {
            let earlier = tasks.iter().filter(|task| task.job.engine == *name).count();
            let folder = if earlier == 0 { name.clone() } else { format!("{name}+{earlier}") };
            tasks.push(Task::new(project, engine, &targets, folder));
        }
    }

    let mut touched = Vec::new();
    if tasks.iter().any(|task| task.recipe.is_some()) {
        let before = watch::Snapshot::take(project);
        if let Err(fault) = workshop::perform(project, &order, scratch, tell, &mut tasks) {
            tasks.iter_mut().filter(|task| task.recipe.is_some()).for_each(|task| task.end(Err(fault.clone())));
        }
        let collected = order.collect.map(|folder| project.tree.label(folder));
        touched = before.changed(project);
        // Other pieces may have arrived meanwhile.
        touched.retain(|path| !collected.as_ref().is_some_and(|it| !it.is_empty() && paths::holds(it, path)));
    }

    let outputs = tasks.iter_mut().filter_map(|task| Some((task.job.folder.clone(), task.output.take()?))).collect();
    let manifest = Manifest {
        mutjury_run: manifest::VERSION,
        commit: selection.head.clone(),
        selection: order.request,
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

impl<'a> Task<'a> {
    fn new(project: &Project, engine: &shares::Engine<'a>, targets: &[String], folder: String) -> Self {
        let job = manifest::Job {
            engine: engine.share.name.clone(),
            root: engine.share.root.clone(),
            folder,
            targets: targets.iter().map(|path| (path.clone(), manifest::hash(&project.tree, path))).collect(),
            outcome: Outcome::Idle,
        };
        let mut task = Self { job, recipe: None, output: None };
        match Recipe::new(project, engine, targets) {
            Ok(recipe) => task.recipe = recipe,
            Err(fault) => task.end(Err(fault)),
        }
        task
    }

    fn end(&mut self, outcome: Result<Outcome, RunFault>) {
        self.recipe = None;
        self.job.outcome =
            outcome.unwrap_or_else(|fault| Outcome::Stopped { stop: fault.stop(), cause: fault.to_string() });
    }
}
