//! Runs the commands with which an engine lists or tries mutants.

use super::commands::{EngineCommands, plugin_crashed};
use super::execute::Executor;
use super::job_log::JobLog;
use super::process::Invocation;
use super::progress::CommandProgress;
use super::reports;
use crate::diagnostics::RunError;
use crate::files::WorkingTree;
use crate::model::{ExitMeaning, paths};
use crate::plugin::Procedure;
use crate::schema::JobRecord;
use std::collections::HashSet;
use std::io::Write;

/// How the last step of a procedure ended.
#[derive(Default)]
pub struct ProcedureEnd {
    pub exit: i32,
    /// Whether the engine's output showed a clean end, whatever its exit code was.
    pub is_clean: bool,
}

impl ProcedureEnd {
    pub fn has_succeeded(&self) -> bool {
        self.exit == 0 || self.is_clean
    }
}

/// Writes the procedure's files and runs its steps. Red tests and a failed step are errors.
pub fn run_procedure<'p>(
    executor: &Executor,
    commands: &EngineCommands,
    procedure: &Procedure,
    progress: impl Fn() -> CommandProgress<'p>,
    log: &mut JobLog,
) -> Result<ProcedureEnd, RunError> {
    let EngineCommands { name: job, plugin, .. } = commands;
    for (path, text) in &procedure.files {
        executor.copy.create_file(&job.root, path)?.write_all(text.as_bytes())?;
    }
    let mut end = ProcedureEnd::default();
    for (step, number) in procedure.steps.iter().zip(1..) {
        let root = executor.copy.root.join(&job.root);
        if step.creates.as_ref().is_some_and(|file| root.join(file).exists()) {
            continue;
        }
        let words = commands.step(step);
        let invocation = Invocation { step: Some(step), ..executor.invocation(commands, &words) };
        let (exit, tail) = executor.run_command(&invocation, progress(), log)?;
        let meaning = if step.success_messages.iter().any(|message| tail.contains(message)) {
            Some(ExitMeaning::Clean)
        } else {
            plugin.conclude(exit, &tail).map_err(|crash| plugin_crashed(job, crash))?
        };
        if meaning == Some(ExitMeaning::TestsRed) {
            let command = plugin.name().into();
            return Err(RunError::TestsRed {
                job: job.clone(),
                command,
                exit,
                is_run_by_engine: true,
            });
        }
        if meaning == Some(ExitMeaning::Broken) && !commands.test_left_to_engine.is_empty() {
            // If the tests pass, the engine's own output is still the one to show.
            let engines_output = log.take_last_output();
            executor.run_tests(commands, &commands.test_left_to_engine, log)?;
            log.set_last_output(engines_output);
            return Err(RunError::StepFailed { job: job.clone(), command: words.join(" "), exit });
        }
        end = ProcedureEnd { exit, is_clean: meaning == Some(ExitMeaning::Clean) };
        if !end.has_succeeded() && number < procedure.steps.len() {
            let command = words.join(" ");
            return Err(RunError::StepFailed { job: job.clone(), command, exit });
        }
    }
    if commands.plan.does_not_edit_source {
        check_targets_are_unchanged(executor, commands, log)?;
    }
    Ok(end)
}

/// A build may run a formatter. The engine's line numbers are then those of another text.
fn check_targets_are_unchanged(
    executor: &Executor,
    commands: &EngineCommands,
    log: &mut JobLog,
) -> Result<(), RunError> {
    let copy = WorkingTree::new(executor.copy.root.clone(), []);
    for target in &commands.request.targets {
        let path = paths::join(&commands.name.root, target);
        if copy.read(&path) != executor.project.tree.read(&path) {
            // The build has succeeded, so its output has no cause to quote.
            log.take_last_output();
            return Err(RunError::SourceRewritten { job: commands.name.clone(), path });
        }
    }
    Ok(())
}

/// Gives the engine the source as the user has it, and no old reports. Returns the targets that
/// the engine does not see.
pub fn reset_copy(
    executor: &Executor,
    commands: &EngineCommands,
    record: &JobRecord,
) -> Result<Vec<String>, RunError> {
    executor.copy.restore()?;
    let passed_over = passed_over_targets(executor, commands, record)?;
    reports::remove_old(executor.project, &executor.copy.root, commands)?;
    Ok(passed_over)
}

/// The targets in packages of which the engine lists no file at all. Single files are not
/// compared, because an engine rightly skips some, such as those that only tests use.
fn passed_over_targets(
    executor: &Executor,
    commands: &EngineCommands,
    record: &JobRecord,
) -> Result<Vec<String>, RunError> {
    if commands.plan.listing.is_empty() {
        return Ok(Vec::new());
    }
    let words = commands.engine(&commands.plan.listing);
    executor.runner.run(&executor.invocation(commands, &words), CommandProgress::new())?;

    let classify = executor.project.classify();
    let mut listed_packages = HashSet::new();
    for line in executor.runner.output().lines() {
        let path = paths::join(&record.root, line);
        if executor.project.tree.has_file(&path) {
            listed_packages.insert(classify.package_of(&path).to_string());
        }
    }
    let targets = record.targets.keys();
    let passed_over = targets.filter(|path| !listed_packages.contains(classify.package_of(path)));
    Ok(passed_over.cloned().collect())
}
