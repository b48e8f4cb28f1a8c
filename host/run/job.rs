//! The jobs of a run. A job is one engine mutating its part of this shard from one root folder.

use super::assign::AssignedEngine;
use super::commands::EngineCommands;
use super::job_log::JobLog;
use super::{RunOptions, shards};
use crate::diagnostics::{NarrowingError, RetryNote, RunError, RunProgress};
use crate::project::Project;
use crate::schema::{JobOutcome, JobRecord};
use crate::{cache, terminal};
use std::collections::BTreeMap;

/// A job, from its creation until the manifest records it.
pub struct EngineJob<'a> {
    pub record: JobRecord,
    /// `None` once the job has its outcome.
    pub commands: Option<EngineCommands<'a>>,
    pub log: JobLog,
    /// Why a retry tries other mutants than survivors.
    pub retry_notes: Vec<RetryNote>,
    /// Where the engine's listing is in the copy.
    pub listing_places: Vec<String>,
    /// The engine's place among all engines of the whole run.
    pub engine_index: usize,
    pub engine: &'a AssignedEngine<'a>,
    /// The targets if the engine has to be given whole files.
    files_in_shard: Vec<String>,
}

/// Creates a job for each engine that has work in this shard and that `--engine` allows.
pub fn create_jobs<'a>(
    project: &Project,
    engines: &'a [AssignedEngine<'a>],
    options: &RunOptions,
) -> Vec<EngineJob<'a>> {
    let assignments: Vec<_> = engines.iter().map(|engine| &engine.assignment).collect();
    let files_by_engine = shards::files_in_shard(&project.tree, &assignments, options.shard);

    let mut jobs: Vec<EngineJob> = Vec::new();
    for (engine_index, (engine, files_in_shard)) in engines.iter().zip(files_by_engine).enumerate()
    {
        let name = &engine.assignment.name;
        let all_files =
            [&engine.assignment.files[..], &engine.extra_files, &engine.files_to_list].concat();
        if all_files.is_empty() {
            continue;
        }
        if options.engine.as_ref().is_some_and(|only| only != name) {
            log::debug!("{} is not started, because --engine names another", engine.job_name());
            continue;
        }
        // One engine can run from several roots, and each job needs its own folder for its output.
        let earlier = jobs.iter().filter(|job| job.record.engine == *name).count();
        let record = JobRecord {
            engine: name.clone(),
            root: engine.assignment.root.clone(),
            folder: if earlier == 0 { name.clone() } else { format!("{name}+{earlier}") },
            targets: BTreeMap::new(),
            listing: None,
            not_narrowed: None,
            outcome: JobOutcome::NothingToMutate,
        };
        let log_file = options.entry.map(|entry| cache::log_file(&entry.path, &record.folder));
        let mut job = EngineJob {
            record,
            commands: None,
            log: JobLog::new(engine.job_name(), log_file),
            retry_notes: Vec::new(),
            listing_places: Vec::new(),
            engine_index,
            engine,
            files_in_shard: [files_in_shard, engine.extra_files.clone()].concat(),
        };
        if options.lists_mutants() && engine.narrower().is_some() {
            // Every shard lists all files, and then tries its own part of their mutants.
            job.set_targets(project, &all_files, options);
        } else {
            job.use_whole_files(project, options, &NarrowingError::Unsupported);
        }
        if !job.record.targets.is_empty() {
            jobs.push(job);
        }
    }
    jobs
}

impl EngineJob<'_> {
    /// Makes the job run the engine on this shard's files, without choosing among their mutants.
    pub fn use_whole_files(
        &mut self,
        project: &Project,
        options: &RunOptions,
        why: &NarrowingError,
    ) {
        self.set_targets(project, &self.files_in_shard.clone(), options);
        // Some engines can never be narrowed. The user is warned of that only with `--max-mutants`,
        // which then does not limit the engine.
        let is_unexpected = match why {
            NarrowingError::Unsupported => options.max_mutants.is_some(),
            _ => options.is_by_line() || options.is_dry_run,
        };
        if is_unexpected && self.is_pending() {
            self.record.not_narrowed = Some(why.to_string());
        }
        if options.retry.is_some() && self.is_pending() {
            let note = RetryNote::WholeFiles { job: self.engine.job_name() };
            terminal::eprint_message(&RunProgress::Retrying(note.clone()));
            self.retry_notes = vec![note];
        }
    }

    fn set_targets(&mut self, project: &Project, targets: &[String], options: &RunOptions) {
        let hash = |path: &String| (path.clone(), project.tree.content_hash(path));
        self.record.targets = targets.iter().map(hash).collect();
        self.commands = None;
        if targets.is_empty() {
            return;
        }
        match EngineCommands::new(project, self.engine, targets, options) {
            Ok(Some(commands)) => self.commands = Some(commands),
            Ok(None) => log::debug!(
                "{} is not started, because it would find nothing to mutate in its files",
                self.engine.job_name()
            ),
            Err(error) => self.stop(&error),
        }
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
