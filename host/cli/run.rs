//! `mutjury run`: runs the engines, and then judges their reports or collects them for later.

use super::options::JudgeArgs;
use super::{Exit, GlobalArgs, exit, report, values};
use crate::diagnostics::{Error, Reason, RunProgress};
use crate::ingest::Evidence;
use crate::project::Project;
use crate::run::{FinishedRun, RunOptions};
use crate::schema::Shard;
use crate::select::Selection;
use crate::{pipeline, terminal};
use clap::Args;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const EXAMPLES: &str = "Examples:
  mutjury run --base main                        # what this branch changed
  mutjury run --target cart.ts --format agent    # one file, as after editing its test
  mutjury run --collect ../runs --shard 0/4      # one job of a CI matrix";

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    judge: JudgeArgs,
    /// Stop the run after this time, such as 20m or 1h30m; the verdict is then indeterminate
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "Running")]
    timeout: Option<Duration>,
    /// Save the engines' output in DIR and give no verdict; `mutjury report DIR` judges it later
    #[arg(long, value_name = "DIR", help_heading = "Running")]
    collect: Option<PathBuf>,
    /// Divide the files into N shards and mutate only shard K, where K is from 0 to N-1
    #[arg(long, value_name = "K/N", requires = "collect", help_heading = "Running")]
    #[arg(value_parser = values::shard)]
    shard: Option<Shard>,
}

pub fn execute(global: &GlobalArgs, args: &RunArgs) -> Result<Exit, Error> {
    let change = &args.judge.change;
    let project = global.open_project(change.engine.as_deref())?;
    if args.collect.is_some() {
        // A manifest describes every engine's files, so that it can show which job is missing.
        // `--engine` then limits only which engine is started.
        project.only_engine = None;
    }

    let options = RunOptions {
        change: change.request(),
        scope: args.judge.scope_mode(),
        lane: change.lane.name(),
        engine: change.engine.clone(),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        timeout: args.timeout,
        collect: args.collect.as_deref(),
    };
    let own_output = args.judge.output.own_output(&project.tree);
    let (selection, evidence, run) = pipeline::run_engines(project, options, &own_output)?;
    match &args.collect {
        Some(folder) => collect(project, &selection, &evidence, &run, folder),
        None => report::judge(project, &selection, &evidence, &args.judge),
    }
}

/// Saves the run for a later `report`, which applies the gates. The exit code says only whether
/// this job's own part went well.
fn collect(
    project: &Project,
    selection: &Selection,
    evidence: &Evidence,
    run: &FinishedRun,
    folder: &Path,
) -> Result<Exit, Error> {
    let saved = run.save_in(folder)?;
    for warning in selection.warnings().iter().chain(&run.manifest.warning()) {
        terminal::eprint_warning(warning);
    }
    terminal::print_message(&RunProgress::Collected { folder: saved.display().to_string() })?;

    let mut problems = project.plugin_failures.clone();
    if selection.is_diff_unavailable() {
        problems.push(Reason::DiffUnavailable(selection.reason.clone()));
    }
    problems.extend_from_slice(&evidence.problems);
    // The other jobs' runs are expected to be missing here.
    problems.retain(|problem| !matches!(problem, Reason::MissingRun { .. }));
    Ok(exit::show_problems(&problems))
}
