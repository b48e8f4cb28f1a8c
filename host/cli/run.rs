//! `mutjury run` and `mutjury check`: run the engines, and then judge their reports or collect them
//! for later. The two commands differ only in their defaults.

use super::options::JudgeArgs;
use super::output::Format;
use super::repeated_options::RepeatedOptions;
use super::run_and_keep::run_and_keep;
use super::{Exit, GlobalArgs, exit, values};
use crate::cache::{Cache, RunEntry};
use crate::diagnostics::{Error, Reason, RunProgress};
use crate::model::{ScopeChoice, ScopeMode};
use crate::pipeline::{RecordOptions, Recording};
use crate::project::Project;
use crate::records::RemoteAccess;
use crate::run::{self, RunOptions};
use crate::schema::{self, ChangeRequest, JobOutcome, Shard};
use crate::select::{self, Selection};
use crate::{pipeline, render, summary, terminal};
use clap::{ArgGroup, Args};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const EXAMPLES: &str = "Examples:
  mutjury run --base main                        # what this branch changed
  mutjury run --target cart.ts --format agent    # one file
  mutjury run --target cart.ts:8-20              # some lines of one file
  mutjury run --collect ../runs --shard 0/4      # one job of a CI matrix";

pub const CHECK_EXAMPLES: &str = "Examples:
  mutjury check                                    # what this branch changed
  mutjury check --dry-run                          # list the mutants, and try none
  mutjury check --max-mutants 50 --jobs 2          # a sample, two mutants at a time
  mutjury check --collect ../runs --shard 0/4      # one job of a CI matrix";

/// The command whose defaults apply. `run` and `check` differ in nothing else.
#[derive(Clone, Copy, PartialEq)]
pub enum Defaults {
    Run,
    Check,
}

#[derive(Args)]
#[command(group = ArgGroup::new("no_verdict").args(["collect", "dry_run"]).conflicts_with("record"))]
pub struct RunArgs {
    #[command(flatten)]
    judge: JudgeArgs,
    #[command(flatten)]
    running: RunningArgs,
    /// Save the engines' output in DIR and give no verdict; `mutjury report DIR` judges it later
    #[arg(long, value_name = "DIR", help_heading = "Running")]
    collect: Option<PathBuf>,
    /// Divide the work into N shards and do only shard K, where K is from 0 to N-1
    #[arg(long, value_name = "K/N", requires = "no_verdict", help_heading = "Running")]
    #[arg(value_parser = values::shard)]
    shard: Option<Shard>,
    /// Try at most N mutants, as a repeatable sample of those on the changed lines
    #[arg(long, value_name = "N", help_heading = "Running")]
    max_mutants: Option<NonZeroUsize>,
    /// List the mutants that would be tried, as text or JSON, and try none
    #[arg(long, conflicts_with = "out", help_heading = "Running")]
    dry_run: bool,
}

/// The options for running that `retry` has too.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunningArgs {
    /// Stop the run after this time, such as 20m or 1h30m; the verdict is then indeterminate
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub timeout: Option<Duration>,
    /// Have each engine try N mutants at once [default: the engine's own; 1 for cargo-mutants]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Build from scratch, and do not keep the build for the next run
    #[arg(long)]
    pub no_cache: bool,
}

pub fn execute(global: &GlobalArgs, args: &RunArgs, defaults: Defaults) -> Result<Exit, Error> {
    let change = match args.judge.change.request() {
        ChangeRequest::FromCi if defaults == Defaults::Check => ChangeRequest::CurrentBranch,
        request => request,
    };
    let project = global.open_project_for(&args.judge.change, &change)?;
    if args.collect.is_some() || args.shard.is_some() {
        // A manifest describes every engine's files, so that it can show which job is missing.
        // `--engine` then limits only which engine is started.
        project.only_engine = None;
    }

    let cache = Cache::open_if_available(&project.tree.root)?;
    let entry = cache.as_ref().map(|cache| RunEntry::new(cache, args.judge.change.lane.name()));
    let options = run_options(project, args, change, defaults, entry.as_ref())?;
    let JudgeArgs { gates, output, .. } = &args.judge;
    if args.dry_run && !matches!(output.format(), Format::Text | Format::Json) {
        return Err(Error::DryRunFormat);
    }
    gates.check_max_new(options.scope)?;
    let own_output = &output.own_output(&project.tree);
    let selection = select::select(project, &options.change, own_output)?;
    let record_options = RecordOptions {
        lane: options.lane,
        scope: options.scope,
        compare_base: gates.compare_base,
        stores: args.judge.record,
        access: RemoteAccess::Fetch,
        own_output,
    };
    let recording = Recording::start(project, &selection, record_options);
    // Two shards could find different records, so the first does all rechecks.
    let plan = recording.plan(project, &selection).filter(|_| options.shard.index == 0);
    let options = RunOptions { rechecks: plan.as_ref(), ..options };
    if args.dry_run {
        return dry_run(project, &selection, options, output.format());
    }
    if let Some(folder) = &args.collect {
        return collect(project, &selection, options, folder);
    }
    // A whole run can take hours, so the user is told now.
    if let Some(warning) = recording.early_warning().filter(|_| !selection.is_diff_unavailable()) {
        terminal::eprint_warning(&warning);
    }
    let repeated = RepeatedOptions::new(global, &args.judge, &options, project, &selection);
    run_and_keep(project, &selection, options, &recording, &repeated, gates, output)
}

fn run_options<'a>(
    project: &Project,
    args: &'a RunArgs,
    change: ChangeRequest,
    defaults: Defaults,
    entry: Option<&'a RunEntry>,
) -> Result<RunOptions<'a>, Error> {
    let is_check = defaults == Defaults::Check;
    let default_scope = if is_check { ScopeChoice::Change } else { ScopeChoice::Auto };
    let scope = args.judge.scope().or(project.config.scope.mode).unwrap_or(default_scope).mode();

    // The configured limit is for pull requests, and must not turn a nightly run into a sample.
    let max_mutants = if scope.is_some_and(ScopeMode::is_by_line) {
        args.max_mutants.or(project.config.max_mutants)
    } else if args.max_mutants.is_some() {
        return Err(Error::SampleOfWholeFiles);
    } else {
        None
    };
    Ok(RunOptions {
        change,
        scope,
        lane: args.judge.change.lane.name(),
        engine: args.judge.change.engine.clone(),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        timeout: args.running.timeout,
        collect: args.collect.as_deref(),
        max_mutants,
        jobs: args.running.jobs,
        leaves_tests_to_engine: is_check,
        is_dry_run: args.dry_run,
        entry,
        // A dry run builds nothing.
        keeps_builds: !args.running.no_cache && !args.dry_run,
        retry: None,
        rechecks: None,
    })
}

fn dry_run(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
    format: Format,
) -> Result<Exit, Error> {
    let entry = options.entry;
    let run = run::run(project, selection, options)?;
    run.show_logs(|job| matches!(job.outcome, JobOutcome::Stopped { .. }));
    if let Some(entry) = entry {
        run.keep(entry, None);
    }
    let document = summary::dry_run(project, selection, &run);
    terminal::print(&match format {
        Format::Json => schema::to_json(&document),
        _ => render::dry_run::render(&document),
    })?;
    Ok(if document.reasons.is_empty() { Exit::Success } else { Exit::Indeterminate })
}

/// Saves the run for a later `report`, which applies the gates. The exit code says only whether
/// this job's own part went well.
fn collect(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
    folder: &Path,
) -> Result<Exit, Error> {
    let entry = options.entry;
    let (evidence, run) = pipeline::run_engines(project, selection, options)?;
    if let Some(entry) = entry {
        run.keep(entry, None);
    }
    let saved = run.save_in(folder)?;
    for warning in selection.warnings().iter().chain(&schema::run_warnings([&run.manifest])) {
        terminal::eprint_warning(warning);
    }
    terminal::print_message(&RunProgress::Collected { folder: saved.display().to_string() })?;

    let mut problems = run.problems_before_start(project, selection);
    problems.extend_from_slice(&evidence.problems);
    // The other jobs' runs are expected to be missing here.
    problems.retain(|problem| !matches!(problem, Reason::MissingRun { .. }));
    Ok(exit::show_problems(&problems))
}
