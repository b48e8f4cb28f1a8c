//! The order of the work: every engine is looked for, then all tests run, and only then is any mutant tried.

use super::commands::{EngineCommands, crashed_in};
use super::copy::WorkingCopy;
use super::process::{Processes, Step};
use super::{PendingJob, RunOptions, Scratch, reports};
use crate::diagnostics::{RunError, RunProgress};
use crate::model::{ExitMeaning, paths};
use crate::project::Project;
use crate::schema::JobOutcome;
use crate::schema::JobRecord;
use std::collections::HashSet;
use std::path::Path;

struct Executor<'a> {
    project: &'a Project,
    copy: WorkingCopy<'a>,
    processes: Processes<'a>,
    tell: &'a dyn Fn(RunProgress),
}

/// An error stops all the tasks that have no outcome yet.
pub fn perform(
    project: &Project,
    order: &RunOptions,
    scratch: &Scratch,
    tell: &dyn Fn(RunProgress),
    tasks: &mut [PendingJob],
) -> Result<(), RunError> {
    let processes = Processes::new(scratch, order.timeout, tell)?;
    tell(RunProgress::Copying);
    let copy = WorkingCopy::make(project, scratch.copy(&project.tree), order.collect, || {
        processes.may_go_on()
    })?;
    let workshop = Executor { project, copy, processes, tell };

    each(tasks, |task, recipe| workshop.look_for(recipe, &mut task.output).map(|()| None))?;
    let mut tested = HashSet::new();
    each(tasks, |task, recipe| match &recipe.plan.test {
        test if test.is_empty() || !tested.insert((task.job.root.clone(), test.clone())) => {
            Ok(None)
        }
        _ => workshop.test(recipe, &mut task.output).map(|()| None),
    })?;
    each(tasks, |task, recipe| {
        tell(RunProgress::Mutating { job: recipe.name.clone(), files: task.job.targets.len() });
        workshop
            .mutate(recipe, &task.job, &scratch.piece().join(&task.job.folder), &mut task.output)
            .map(Some)
    })
}

/// Takes one step of each task that is still going. A error ends that task, and some end all.
fn each(
    tasks: &mut [PendingJob],
    mut step: impl FnMut(&mut PendingJob, &EngineCommands) -> Result<Option<JobOutcome>, RunError>,
) -> Result<(), RunError> {
    for task in tasks {
        let Some(recipe) = task.recipe.take() else { continue };
        match step(task, &recipe) {
            Ok(None) => (task.recipe, task.output) = (Some(recipe), None),
            Ok(Some(outcome)) => task.end(Ok(outcome)),
            Err(error) => {
                task.end(Err(error.clone()));
                if matches!(
                    error,
                    RunError::TestsRed { .. } | RunError::Interrupted | RunError::TimedOut
                ) {
                    return Err(error);
                }
            }
        }
    }
    Ok(())
}

impl Executor<'_> {
    fn look_for(
        &self,
        recipe: &EngineCommands,
        output: &mut Option<RunProgress>,
    ) -> Result<(), RunError> {
        let plan = &recipe.plan;
        let lacks = |program, remedy| RunError::NotInstalled {
            job: recipe.name.clone(),
            program,
            install_hint: remedy,
        };
        // A path may be that of a program which the tests build.
        if !plan.command[0].contains('/') && self.step(recipe, &plan.command).program().is_none() {
            return Err(lacks(plan.command[0].clone(), plan.install_hint.clone()));
        }
        if !plan.probe.is_empty() && self.execute(recipe, &plan.probe, output)?.0 != 0 {
            return Err(lacks(recipe.name.engine.clone(), plan.install_hint.clone()));
        }
        Ok(())
    }

    fn test(
        &self,
        recipe: &EngineCommands,
        output: &mut Option<RunProgress>,
    ) -> Result<(), RunError> {
        let (job, command) = (recipe.name.clone(), recipe.plan.test.join(" "));
        (self.tell)(RunProgress::Testing { job: job.clone(), command: command.clone() });
        // A test runner would find tests in an engine's old output, too.
        reports::clear(self.project, &self.copy.root, recipe)?;
        match self.execute(recipe, &recipe.plan.test, output)? {
            (0, _) => Ok(()),
            (exit, _) => Err(RunError::TestsRed { job, command, exit }),
        }
    }

    fn mutate(
        &self,
        recipe: &EngineCommands,
        job: &JobRecord,
        folder: &Path,
        output: &mut Option<RunProgress>,
    ) -> Result<JobOutcome, RunError> {
        let EngineCommands { name, plugin, plan, .. } = recipe;
        self.copy.restore()?;
        let passed_over = self.passed_over(recipe, job)?;
        reports::clear(self.project, &self.copy.root, recipe)?;
        plan.files.iter().try_for_each(|(file, text)| self.copy.write(&name.root, file, text))?;
        let (exit, tail) = self.execute(recipe, &plan.command, output)?;
        let meaning =
            plugin.conclude(exit, &tail).map_err(|crash| crashed_in(&name.root, crash))?;
        if meaning == Some(ExitMeaning::TestsRed) {
            return Err(RunError::TestsRed {
                job: name.clone(),
                command: plugin.name().into(),
                exit,
            });
        }
        match reports::collect(&self.copy.root, recipe, folder)? {
            places if places.is_empty() => Ok(JobOutcome::Ran {
                exit,
                is_clean: meaning == Some(ExitMeaning::Clean),
                skipped_tests: recipe.skips_tests,
                exit_coverage: recipe.exit_coverage,
                passed_over,
            }),
            places => Err(RunError::NoReport { job: name.clone(), exit, places }),
        }
    }

    /// By package, since an engine rightly skips single files, such as those that only tests use.
    fn passed_over(
        &self,
        recipe: &EngineCommands,
        job: &JobRecord,
    ) -> Result<Vec<String>, RunError> {
        if recipe.plan.listing.is_empty() {
            return Ok(Vec::new());
        }
        self.execute(recipe, &recipe.plan.listing, &mut None)?;
        let listed: Vec<_> =
            self.processes.output()?.lines().map(|line| paths::join(&job.root, line)).collect();
        let files = listed.iter().filter(|path| self.project.tree.has_file(path));
        let seen: HashSet<_> = files.map(|path| self.project.classify().package_of(path)).collect();
        Ok(job
            .targets
            .keys()
            .filter(|path| !seen.contains(self.project.classify().package_of(path)))
            .cloned()
            .collect())
    }

    /// The exit code, and the end of the output.
    fn execute(
        &self,
        recipe: &EngineCommands,
        command: &[String],
        output: &mut Option<RunProgress>,
    ) -> Result<(i32, String), RunError> {
        let (exit, tail) = self.processes.run(&self.step(recipe, command));
        let is_wanted = !tail.is_empty() && !matches!(exit, Err(RunError::Interrupted));
        *output =
            is_wanted.then(|| RunProgress::Output { job: recipe.name.clone(), tail: tail.clone() });
        Ok((exit?, tail))
    }

    fn step<'a>(&'a self, recipe: &'a EngineCommands, command: &'a [String]) -> Step<'a> {
        Step { copy: &self.copy, recipe, command }
    }
}
