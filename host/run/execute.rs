//! Makes the copy and takes the jobs through their phases. All jobs finish one phase before any
//! starts the next, so no mutant is tried until every engine was looked for and all tests have run.

use super::commands::{EngineCommands, plugin_crashed};
use super::copy::WorkingCopy;
use super::job::EngineJob;
use super::process::{Invocation, ProcessRunner};
use super::run_folder::RunFolder;
use super::{RunOptions, reports};
use crate::diagnostics::{RunError, RunProgress};
use crate::model::{ExitMeaning, paths};
use crate::project::Project;
use crate::schema::{JobOutcome, JobRecord};
use crate::terminal;
use std::collections::HashSet;

#[derive(Clone, Copy)]
enum JobPhase {
    FindEngine,
    Test,
    Mutate,
}

struct Executor<'a> {
    project: &'a Project,
    run_folder: &'a RunFolder,
    copy: WorkingCopy<'a>,
    runner: ProcessRunner<'a>,
    /// The root and the command of each test run so far. Jobs with the same tests run them once.
    tests_run: HashSet<(String, Vec<String>)>,
}

/// Gives every pending job its outcome.
pub fn execute(
    project: &Project,
    options: &RunOptions,
    run_folder: &RunFolder,
    jobs: &mut [EngineJob],
) {
    if let Err(error) = run_phases(project, options, run_folder, jobs) {
        for job in jobs.iter_mut().filter(|job| job.is_pending()) {
            job.stop(&error);
        }
    }
}

/// Returns an error only if it stops the whole run. Any other error stops just its own job.
fn run_phases(
    project: &Project,
    options: &RunOptions,
    run_folder: &RunFolder,
    jobs: &mut [EngineJob],
) -> Result<(), RunError> {
    let runner = ProcessRunner::new(run_folder, options.timeout)?;
    terminal::eprint_message(&RunProgress::Copying);
    let copy_root = run_folder.copy_root(&project.tree);
    let copy =
        WorkingCopy::create(project, copy_root, options.collect, || runner.check_not_stopped())?;
    let mut executor = Executor { project, run_folder, copy, runner, tests_run: HashSet::new() };

    for phase in [JobPhase::FindEngine, JobPhase::Test, JobPhase::Mutate] {
        for job in jobs.iter_mut() {
            if let Err(error) = executor.run_phase(phase, job) {
                job.stop(&error);
                if stops_all_jobs(&error) {
                    return Err(error);
                }
            }
        }
    }
    Ok(())
}

fn stops_all_jobs(error: &RunError) -> bool {
    matches!(error, RunError::TestsRed { .. } | RunError::Interrupted | RunError::TimedOut)
}

impl Executor<'_> {
    fn run_phase(&mut self, phase: JobPhase, job: &mut EngineJob) -> Result<(), RunError> {
        let Some(commands) = &job.commands else { return Ok(()) };
        match phase {
            JobPhase::FindEngine => self.find_engine(commands, &mut job.output)?,
            JobPhase::Test => self.test(commands, &mut job.output)?,
            JobPhase::Mutate => {
                let outcome = self.mutate(commands, &job.record, &mut job.output)?;
                job.finish(outcome);
                return Ok(());
            }
        }
        // The output of a phase that went well would not explain a later failure.
        job.output = None;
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
        let program = &plan.command[0];
        if !program.contains('/') && self.invocation(commands, &plan.command).program().is_none() {
            return Err(not_installed(program));
        }
        if !plan.probe.is_empty() {
            let (exit, _) = self.run_command(commands, &plan.probe, output)?;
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
        let (job, test) = (&commands.name, &commands.plan.test);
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
        let (exit, _) = self.run_command(commands, test, output)?;
        if exit != 0 {
            return Err(RunError::TestsRed { job: job.clone(), command, exit });
        }
        Ok(())
    }

    fn mutate(
        &self,
        commands: &EngineCommands,
        record: &JobRecord,
        output: &mut Option<RunProgress>,
    ) -> Result<JobOutcome, RunError> {
        let EngineCommands { name: job, plugin, plan, .. } = commands;
        let progress = RunProgress::Mutating { job: job.clone(), files: record.targets.len() };
        terminal::eprint_message(&progress);

        self.copy.restore()?;
        let passed_over = self.passed_over_targets(commands, record)?;
        reports::remove_old(self.project, &self.copy.root, commands)?;
        for (file, text) in &plan.files {
            self.copy.write(&job.root, file, text)?;
        }

        let (exit, tail) = self.run_command(commands, &plan.command, output)?;
        let meaning = plugin.conclude(exit, &tail).map_err(|crash| plugin_crashed(job, crash))?;
        if meaning == Some(ExitMeaning::TestsRed) {
            let command = plugin.name().into();
            return Err(RunError::TestsRed { job: job.clone(), command, exit });
        }
        let job_folder = self.run_folder.results().join(&record.folder);
        let missing = reports::collect(&self.copy.root, commands, &job_folder)?;
        if !missing.is_empty() {
            return Err(RunError::NoReport { job: job.clone(), exit, places: missing });
        }
        Ok(JobOutcome::Ran {
            exit,
            is_clean: meaning == Some(ExitMeaning::Clean),
            skipped_tests: commands.skips_tests,
            exit_coverage: commands.exit_coverage,
            passed_over,
        })
    }

    /// The targets in packages of which the engine lists no file at all. Single files are not
    /// compared, because an engine rightly skips some, such as those that only tests use.
    fn passed_over_targets(
        &self,
        commands: &EngineCommands,
        record: &JobRecord,
    ) -> Result<Vec<String>, RunError> {
        if commands.plan.listing.is_empty() {
            return Ok(Vec::new());
        }
        self.runner.run(&self.invocation(commands, &commands.plan.listing))?;

        let classify = self.project.classify();
        let mut listed_packages = HashSet::new();
        for line in self.runner.output()?.lines() {
            let path = paths::join(&record.root, line);
            if self.project.tree.has_file(&path) {
                listed_packages.insert(classify.package_of(&path).to_string());
            }
        }
        let targets = record.targets.keys();
        let passed_over =
            targets.filter(|path| !listed_packages.contains(classify.package_of(path)));
        Ok(passed_over.cloned().collect())
    }

    /// Returns the exit code and the last lines of output. Those lines also go into `output`, to be
    /// shown if the job fails, unless the user interrupted the command.
    fn run_command(
        &self,
        commands: &EngineCommands,
        words: &[String],
        output: &mut Option<RunProgress>,
    ) -> Result<(i32, String), RunError> {
        let exit = self.runner.run(&self.invocation(commands, words));
        let tail = self.runner.output_tail();
        *output = if tail.is_empty() || matches!(exit, Err(RunError::Interrupted)) {
            None
        } else {
            Some(RunProgress::Output { job: commands.name.clone(), tail: tail.clone() })
        };
        Ok((exit?, tail))
    }

    fn invocation<'a>(
        &'a self,
        commands: &'a EngineCommands,
        words: &'a [String],
    ) -> Invocation<'a> {
        Invocation { copy: &self.copy, job: &commands.name, plan: &commands.plan, words }
    }
}
