//! The phase in which each engine tries its chosen mutants, or all mutants of its files.

use super::commands::{EngineCommands, plugin_crashed};
use super::execute::Executor;
use super::job::EngineJob;
use super::narrow::prepare_trial;
use super::procedure::{ProcedureEnd, reset_copy, run_procedure};
use super::progress::CommandProgress;
use super::reports;
use crate::diagnostics::{RunError, RunProgress};
use crate::plugin::{Narrower, Procedure, Step};
use crate::schema::{JobOutcome, MutantChoice};
use crate::terminal;

pub fn mutate(executor: &Executor, job: &mut EngineJob) -> Result<(), RunError> {
    let Some(commands) = &job.commands else { return Ok(()) };
    let (name, narrower) = (&commands.name, commands.plugin.narrower());
    if commands.ignores_jobs() {
        terminal::eprint_message(&RunProgress::JobsIgnored { job: name.clone() });
    }

    let (mut chosen_count, mut passed_over) = (None, Vec::new());
    let procedure = if let (Some(listing), Some(narrower)) = (&job.record.listing, narrower) {
        let (chosen, listed) = (listing.count(MutantChoice::Chosen), listing.mutants().count());
        terminal::eprint_message(&RunProgress::Trying { job: name.clone(), chosen, listed });
        chosen_count = u32::try_from(chosen).ok();
        prepare_trial(executor, commands, narrower, listing, &job.listing_places)?
    } else {
        let files = job.record.targets.len();
        terminal::eprint_message(&RunProgress::Mutating { job: name.clone(), files });
        passed_over = reset_copy(executor, commands, &job.record)?;
        prepare_whole_run(executor, commands, job.engine.narrower())?
    };

    let progress = || CommandProgress::of_mutants(name, narrower, chosen_count);
    let end = run_procedure(executor, commands, &procedure, progress, &mut job.log);
    let folder = executor.run_folder.results().join(&job.record.folder);
    let collect = || reports::collect(&executor.copy.root, commands, &procedure.reports, &folder);
    if let Err(RunError::Interrupted | RunError::TimedOut) = end {
        // The survivors so far are worth showing, but the stop is the error that counts.
        _ = collect();
    }
    let ProcedureEnd { exit, is_clean } = end?;
    let missing = collect()?;
    if !missing.is_empty() {
        return Err(RunError::NoReport { job: name.clone(), exit, places: missing });
    }
    let (skipped_tests, exit_coverage) = (commands.skips_tests, commands.exit_coverage);
    job.finish(JobOutcome::Ran { exit, is_clean, skipped_tests, exit_coverage, passed_over });
    Ok(())
}

/// Returns the plugin's steps for whole files, or else the one command of the job's plan.
fn prepare_whole_run(
    executor: &Executor,
    commands: &EngineCommands,
    narrower: Option<Narrower>,
) -> Result<Procedure, RunError> {
    let EngineCommands { name: job, plan, .. } = commands;
    if let Some(narrower) = narrower
        && let Some(planned) = narrower
            .plan_whole_run(&commands.request, &executor.project.tree)
            .map_err(|crash| plugin_crashed(job, crash))?
    {
        let mut procedure =
            planned.map_err(|cause| RunError::Refused { job: job.clone(), cause })?;
        procedure.reports.extend(commands.configured_reports.iter().cloned());
        reports::remove_at(executor.project, &executor.copy.root, &job.root, &procedure.reports)?;
        return Ok(procedure);
    }
    let steps = vec![Step { args: plan.args.clone(), ..Step::default() }];
    let (files, reports) = (plan.files.clone(), plan.reports.clone());
    Ok(Procedure { files, steps, reports, ..Procedure::default() })
}
