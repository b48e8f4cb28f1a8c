//! Makes the copy and takes the jobs through their phases. All jobs finish one phase before any
//! starts the next, so no mutant is tried until every engine was looked for and all tests have run.

use super::commands::EngineCommands;
use super::copy::WorkingCopy;
use super::job::EngineJob;
use super::process::{Invocation, ProcessRunner};
use super::progress::CommandProgress;
use super::run_folder::RunFolder;
use super::{RunOptions, mutate, narrow, reports};
use crate::diagnostics::{RunError, RunProgress};
use crate::project::Project;
use crate::select::Selection;
use crate::terminal;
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
    if let Err(error) = executor.and_then(|mut executor| executor.run_phases(jobs)) {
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
        let root = run_folder.copy_root(&project.tree);
        let copy =
            WorkingCopy::create(project, root, options.collect, || runner.check_not_stopped())?;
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
                JobPhase::FindEngine => self.find_engine(commands, &mut job.output),
                JobPhase::Test => self.test(commands, &mut job.output),
                JobPhase::List => narrow::list(self, job),
                JobPhase::Mutate => mutate::mutate(self, job),
            };
            match outcome {
                // The output of a phase that went well would not explain a later failure.
                Ok(()) if job.is_pending() => job.output = None,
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

    fn find_engine(
        &self,
        commands: &EngineCommands,
        output: &mut Option<RunProgress>,
    ) -> Result<(), RunError> {
        let plan = &commands.plan;
        let not_installed = |program: &str| RunError::NotInstalled {
            job: commands.name.clone(),
            program: program.into(),
            install_hint: plan.install_hint.clone(),
        };
        // A program that is given by its path may not exist until the tests have built it.
        let command = commands.engine(&plan.args);
        if !command[0].contains('/') && self.invocation(commands, &command).program().is_none() {
            return Err(not_installed(&command[0]));
        }
        if !plan.probe.is_empty() {
            let probe = self.invocation(commands, &plan.probe);
            let (exit, _) = self.run_command(&probe, CommandProgress::new(), output)?;
            if exit != 0 {
                return Err(not_installed(&commands.name.engine));
            }
        }
        Ok(())
    }

    fn test(
        &mut self,
        commands: &EngineCommands,
        output: &mut Option<RunProgress>,
    ) -> Result<(), RunError> {
        let (job, test) = (&commands.name, commands.test());
        if test.is_empty() {
            log::debug!("{job} has no command for the ordinary tests");
            return Ok(());
        }
        if !self.tests_run.insert((job.root.clone(), test.clone())) {
            log::debug!("the tests of {job} have already run for another job");
            return Ok(());
        }
        let command = test.join(" ");
        let progress = RunProgress::Testing { job: job.clone(), command: command.clone() };
        terminal::eprint_message(&progress);

        // A test runner would also find the copies of the tests in an engine's old output.
        reports::remove_old(self.project, &self.copy.root, commands)?;
        let invocation = self.invocation(commands, &test);
        let (exit, _) = self.run_command(&invocation, CommandProgress::new(), output)?;
        if exit != 0 {
            return Err(RunError::TestsRed { job: job.clone(), command, exit });
        }
        Ok(())
    }

    /// Returns the exit code and the last lines of output. Those lines also go into `output`, to be
    /// shown if the job fails, unless the user interrupted the command.
    pub fn run_command(
        &self,
        invocation: &Invocation,
        progress: CommandProgress,
        output: &mut Option<RunProgress>,
    ) -> Result<(i32, String), RunError> {
        let exit = self.runner.run(invocation, progress);
        let tail = self.runner.output_tail();
        *output = if tail.is_empty() || matches!(exit, Err(RunError::Interrupted)) {
            None
        } else {
            Some(RunProgress::Output { job: invocation.job.clone(), tail: tail.clone() })
        };
        Ok((exit?, tail))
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
