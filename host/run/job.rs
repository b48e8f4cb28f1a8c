//! The jobs of a run. A job is one engine mutating its files of this shard from one root folder.

use super::assign::AssignedEngine;
use super::commands::EngineCommands;
use super::{RunOptions, shards};
use crate::diagnostics::{RunError, RunProgress};
use crate::project::Project;
use crate::schema::{JobOutcome, JobRecord};
use std::collections::BTreeMap;

/// A job, from its creation until the manifest records it.
pub struct EngineJob<'a> {
    pub record: JobRecord,
    /// `None` once the job has its outcome.
    pub commands: Option<EngineCommands<'a>>,
    /// The last lines that the job's latest command printed.
    pub output: Option<RunProgress>,
}

/// Creates a job for each engine that has files in this shard and that `--engine` allows.
pub fn create_jobs<'a>(
    project: &Project,
    engines: &[AssignedEngine<'a>],
    options: &RunOptions,
) -> Vec<EngineJob<'a>> {
    let assignments: Vec<_> = engines.iter().map(|engine| &engine.assignment).collect();
    let files_by_engine = shards::files_in_shard(&project.tree, &assignments, options.shard);

    let mut jobs: Vec<EngineJob> = Vec::new();
    for (engine, targets) in engines.iter().zip(files_by_engine) {
        let name = &engine.assignment.name;
        if targets.is_empty() {
            continue;
        }
        if options.engine.as_ref().is_some_and(|only| only != name) {
            log::debug!("{} is not started, because --engine names another", engine.job_name());
            continue;
        }
        // One engine can run from several roots, and each job needs its own folder for its output.
        let earlier = jobs.iter().filter(|job| job.record.engine == *name).count();
        let folder = if earlier == 0 { name.clone() } else { format!("{name}+{earlier}") };
        jobs.push(EngineJob::new(project, engine, &targets, folder));
    }
    jobs
}

impl<'a> EngineJob<'a> {
    fn new(
        project: &Project,
        engine: &AssignedEngine<'a>,
        targets: &[String],
        folder: String,
    ) -> Self {
        let mut hashes = BTreeMap::new();
        for path in targets {
            hashes.insert(path.clone(), project.tree.content_hash(path));
        }
        let record = JobRecord {
            engine: engine.assignment.name.clone(),
            root: engine.assignment.root.clone(),
            folder,
            targets: hashes,
            outcome: JobOutcome::NothingToMutate,
        };
        let mut job = Self { record, commands: None, output: None };
        match EngineCommands::new(project, engine, targets) {
            Ok(Some(commands)) => job.commands = Some(commands),
            Ok(None) => log::debug!(
                "{} is not started, because it would find nothing to mutate in its files",
                engine.job_name()
            ),
            Err(error) => job.stop(&error),
        }
        job
    }

    /// Whether the job still has commands to run.
    pub fn is_pending(&self) -> bool {
        self.commands.is_some()
    }

    pub fn finish(&mut self, outcome: JobOutcome) {
        self.commands = None;
        self.record.outcome = outcome;
    }

    pub fn stop(&mut self, error: &RunError) {
        self.finish(JobOutcome::Stopped { kind: error.kind(), cause: error.to_string() });
    }
}
