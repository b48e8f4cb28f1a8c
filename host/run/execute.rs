//! Makes the copy and takes the jobs through their phases. All jobs finish one phase before any
//! starts the next, so no mutant is tried until every engine was looked for and all tests have run.

use super::builds::{BuildPaths, KeptBuilds};
use super::commands::EngineCommands;
use super::copy::WorkingCopy;
use super::job::EngineJob;
use super::job_log::JobLog;
use super::process::{Invocation, ProcessRunner};
use super::progress::CommandProgress;
use super::run_folder::RunFolder;
use super::{RunOptions, mutate, narrow, output, outside, reports};
use crate::diagnostics::{RunError, RunProgress};
use crate::model::paths;
use crate::plugin::{EnginePackage, JobRequest};
use crate::project::{self, Project};
use crate::select::Selection;
use crate::{files, terminal};
use std::collections::HashSet;

#[derive(Clone, Copy)]
enum JobPhase {
    FindEngine,
    Test,
    List,
    Mutate,
}

/// What the phases work with.
pub struct Executor<'a> {
    pub project: &'a Project,
    pub selection: &'a Selection,
    pub options: &'a RunOptions<'a>,
    pub run_folder: &'a RunFolder,
    pub copy: WorkingCopy<'a>,
    pub runner: ProcessRunner<'a>,
    /// The root and the command of each test run so far. Jobs with the same tests run them once.
    tests_run: HashSet<(String, Vec<String>)>,
}

/// Gives every pending job its outcome. After a dry run, the jobs that would mutate stay pending.
pub fn execute(
    project: &Project,
    selection: &Selection,
    options: &RunOptions,
    run_folder: &RunFolder,
    jobs: &mut [EngineJob],
) {
    let executor = Executor::new(project, selection, options, run_folder);
    if let Err(error) = executor.and_then(|mut executor| executor.run_with_builds(jobs)) {
        for job in jobs.iter_mut().filter(|job| job.is_pending()) {
            job.stop(&error);
        }
    }
}

fn stops_all_jobs(error: &RunError) -> bool {
    matches!(error, RunError::TestsRed { .. } | RunError::Interrupted | RunError::TimedOut)
}

impl<'a> Executor<'a> {
    fn new(
        project: &'a Project,
        selection: &'a Selection,
        options: &'a RunOptions<'a>,
        run_folder: &'a RunFolder,
    ) -> Result<Self, RunError> {
        let runner = ProcessRunner::new(run_folder, options.timeout)?;
        terminal::eprint_message(&RunProgress::Copying);
        let outside = outside::find(project);
        let levels = outside.iter().map(|outside| outside.levels).max().unwrap_or(0);
        let root = run_folder.copy_root(&project.tree, levels.saturating_sub(1));
        let copy =
            WorkingCopy::create(project, root, options.collect, || runner.check_not_stopped())?;
        for path in &outside {
            // If a build needs the path, its own error will say what is missing.
            _ = copy.add_outside(path);
        }
        Ok(Self {
            project,
            selection,
            options,
            run_folder,
            copy,
            runner,
            tests_run: HashSet::new(),
        })
    }

    /// Runs the phases with the build folders of the last run, and keeps them for the next.
    fn run_with_builds(&mut self, jobs: &mut [EngineJob]) -> Result<(), RunError> {
        let mut paths = BuildPaths::of_jobs(jobs);
        paths.clear_folders(self.project, &self.copy);
        let Some(cache) = self.options.cache().filter(|_| self.run_folder.is_in_cache) else {
            return self.run_phases(jobs);
        };
        let builds =
            KeptBuilds::restore(self.project, cache, paths, self.run_folder, &mut self.copy);
        let outcome = self.run_phases(jobs);
        // If the cache fails, the run has built from scratch, or the next one will.
        if let Err(error) = builds.and_then(|builds| builds.keep(&self.copy)) {
            log::debug!("the build is not kept: {error}");
        }
        outcome
    }

    /// Returns an error only if it stops the whole run. Any other error stops just its own job.
    fn run_phases(&mut self, jobs: &mut [EngineJob]) -> Result<(), RunError> {
        self.run_phase(JobPhase::FindEngine, jobs)?;
        if !self.options.is_dry_run {
            self.run_phase(JobPhase::Test, jobs)?;
        }
        if self.options.lists_mutants() {
            let listed = self.run_phase(JobPhase::List, jobs);
            narrow::choose(self, jobs);
            listed?;
        }
        if !self.options.is_dry_run {
            self.run_phase(JobPhase::Mutate, jobs)?;
        }
        Ok(())
    }

    fn run_phase(&mut self, phase: JobPhase, jobs: &mut [EngineJob]) -> Result<(), RunError> {
        for job in jobs {
            let Some(commands) = &job.commands else { continue };
            let outcome = match phase {
                JobPhase::FindEngine => self.find_engine(commands, &mut job.log),
                JobPhase::Test => self.test(commands, &mut job.log),
                JobPhase::List => narrow::list(self, job),
                JobPhase::Mutate => mutate::mutate(self, job),
            };
            match outcome {
                // The output of a phase that went well would not explain a later failure.
                Ok(()) if job.is_pending() => _ = job.log.take_last_output(),
                Ok(()) => {}
                Err(error) => {
                    job.stop(&error);
                    if stops_all_jobs(&error) {
                        return Err(error);
                    }
                }
            }
        }
        Ok(())
    }

    fn find_engine(&self, commands: &EngineCommands, log: &mut JobLog) -> Result<(), RunError> {
        let plan = &commands.plan;
        let not_installed = |program: &str| RunError::NotInstalled {
            job: commands.name.clone(),
            program: program.into(),
            install_hint: plan.install_hint.clone(),
            commands: self.install_commands(commands),
        };
        // A program that is given by its path may not exist until the tests have built it.
        let command = commands.engine(&plan.args);
        if !command[0].contains('/') && self.invocation(commands, &command).program().is_none() {
            return Err(not_installed(&command[0]));
        }
        if !plan.probe.is_empty() {
            let probe = self.invocation(commands, &plan.probe);
            let (exit, _) = self.run_command(&probe, CommandProgress::new(), log)?;
            if exit != 0 {
                return Err(not_installed(&commands.name.engine));
            }
        }
        Ok(())
    }

    /// The commands that install the job's engine, if mutjury chose the engine's own command.
    fn install_commands(&self, commands: &EngineCommands) -> Vec<String> {
        let JobRequest { root, targets, command, .. } = &commands.request;
        if !command.is_empty() {
            return Vec::new();
        }
        let files = targets.iter().map(|target| paths::join(root, target)).collect();
        let package = EnginePackage { root: root.clone(), files, has_command: false };
        match project::propose(self.project, commands.plugin, vec![package], Vec::new()) {
            Ok(Some(proposal)) => proposal.installations.into_iter().map(|it| it.command).collect(),
            _ => Vec::new(),
        }
    }

    fn test(&mut self, commands: &EngineCommands, log: &mut JobLog) -> Result<(), RunError> {
        let (job, test) = (&commands.name, commands.test());
        if test.is_empty() {
            log::debug!("{job} has no command for the ordinary tests");
            return Ok(());
        }
        if !self.tests_run.insert((job.root.clone(), test.clone())) {
            log::debug!("the tests of {job} have already run for another job");
            return Ok(());
        }
        self.run_tests(commands, &test, log)
    }

    /// Red tests are an error.
    pub fn run_tests(
        &self,
        commands: &EngineCommands,
        test: &[String],
        log: &mut JobLog,
    ) -> Result<(), RunError> {
        let (job, command) = (&commands.name, test.join(" "));
        let progress = RunProgress::Testing { job: job.clone(), command: command.clone() };
        terminal::eprint_message(&progress);

        // A test runner would also find the copies of the tests in an engine's old output.
        reports::remove_old(self.project, &self.copy.root, commands)?;
        let invocation = self.invocation(commands, test);
        let (exit, _) = self.run_command(&invocation, CommandProgress::new(), log)?;
        if exit != 0 {
            return Err(RunError::TestsRed {
                job: job.clone(),
                command,
                exit,
                is_run_by_engine: false,
            });
        }
        Ok(())
    }

    /// Adds the command to the log, and returns its exit code and the last lines of its output.
    pub fn run_command(
        &self,
        invocation: &Invocation,
        progress: CommandProgress,
        log: &mut JobLog,
    ) -> Result<(i32, String), RunError> {
        let exit = self.runner.run(invocation, progress);
        let output = self.runner.output();
        let copy = files::slashed(&self.copy.root);
        log.add(invocation.words, exit.as_ref().ok().copied(), &output, &copy);
        // A command that did not start, or that the user interrupted, explains nothing.
        if !matches!(exit, Ok(_) | Err(RunError::TimedOut)) {
            log.take_last_output();
        }
        Ok((exit?, output::last_lines(&output)))
    }

    pub fn invocation<'b>(
        &'b self,
        commands: &'b EngineCommands,
        words: &'b [String],
    ) -> Invocation<'b> {
        let (job, plan) = (&commands.name, &commands.plan);
        Invocation { copy: &self.copy, job, plan, words, step: None }
    }
}
