//! `mutjury retry`: tries the last run's survivors again, and brings its verdict up to date.

use super::options::{GateArgs, LaneArg};
use super::output::OutputArgs;
use super::repeated_options::RepeatedOptions;
use super::run::RunningArgs;
use super::run_and_keep::run_and_keep;
use super::survivor_name::{self, SurvivorName};
use super::{Exit, GlobalArgs};
use crate::cache::{self, Cache, RunEntry};
use crate::diagnostics::Error;
use crate::pipeline::{RecordOptions, Recording};
use crate::project::{self, Project};
use crate::records::RemoteAccess;
use crate::retry::Retry;
use crate::run::RunOptions;
use crate::schema::{LastRun, Shard};
use clap::Args;
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

pub const EXAMPLES: &str =
    "An option that you leave out has the value that the last check or run had, except --timeout.

Examples:
  mutjury retry                       # all survivors, after you wrote tests for them
  mutjury retry 0e1dabf9314d          # one survivor
  mutjury retry cart.ts:8             # the survivors of one line
  mutjury retry --max-survivors 0     # with a stricter gate";

#[derive(Args)]
pub struct RetryArgs {
    /// The survivors to try, each as an id, the start of an id, or FILE:LINE [default: all]
    #[arg(value_name = "ID")]
    survivors: Vec<SurvivorName>,
    #[command(flatten)]
    lane: LaneArg,
    #[command(flatten)]
    gates: GateArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    running: RunningArgs,
}

pub fn execute(global: &GlobalArgs, args: &RetryArgs) -> Result<Exit, Error> {
    let lane = args.lane.name();
    let cache = Cache::open(&project::find_root()?)?;
    let (folder, last, mut repeated) = read_last_run(&cache, lane)?;

    let global = GlobalArgs {
        config: global.config.clone().or(repeated.config.clone()),
        plugins: if global.plugins.is_empty() { &repeated.plugins } else { &global.plugins }
            .clone(),
        ..GlobalArgs::default()
    };
    let from_base = repeated.config_from_base.then(|| repeated.change.request());
    let project = global.open_with(from_base.as_ref(), repeated.engine.clone())?;
    let gates = gates(&args.gates, &repeated)?;
    let output = args.output.clone().or(repeated.output.clone());
    let own_output =
        [&output, &repeated.output].map(|output| output.own_output(&project.tree)).concat();
    let (change, selection) = repeated.change.select_again(project, &last, &own_output)?;

    let named = named_ids(project, &last, &args.survivors)?;
    let retry = Retry::new(project, folder, &last, named, &own_output);
    let entry = RunEntry::new(&cache, lane);
    let record_options = RecordOptions {
        lane,
        scope: repeated.scope,
        compare_base: gates.compare_base,
        stores: false,
        // The last run has fetched the record, and a retry should start at once.
        access: RemoteAccess::Offline,
        own_output: &own_output,
    };
    let recording = Recording::start(project, &selection, record_options);
    let plan = recording.plan(project, &selection);
    let options = RunOptions {
        change,
        scope: repeated.scope,
        lane,
        engine: repeated.engine.clone(),
        shard: Shard::WHOLE,
        timeout: args.running.timeout,
        collect: None,
        max_mutants: repeated.max_mutants,
        jobs: args.running.jobs.or(repeated.jobs),
        leaves_tests_to_engine: repeated.leaves_tests_to_engine,
        is_dry_run: false,
        entry: Some(&entry),
        keeps_builds: repeated.keeps_builds && !args.running.no_cache,
        retry: Some(&retry),
        rechecks: plan.as_ref(),
    };
    run_and_keep(project, &selection, options, &recording, &repeated, &gates, &output)
}

fn read_last_run(cache: &Cache, lane: &str) -> Result<(PathBuf, LastRun, RepeatedOptions), Error> {
    if let Some((folder, last)) = cache::last_runs(cache, Some(lane)).pop()
        && let Some(repeated) = RepeatedOptions::of(&last)
    {
        return Ok((folder, last, repeated));
    }
    let lanes = cache::last_runs(cache, None).into_iter().map(|(_, run)| run.lane);
    let other_lanes = lanes.filter(|other| other != lane).collect();
    Err(Error::NoLastRun { lane: lane.into(), other_lanes })
}

/// The gates that were given, and for the rest those of the last run.
fn gates(given: &GateArgs, repeated: &RepeatedOptions) -> Result<GateArgs, Error> {
    // A result that was compared with itself would have no new survivor.
    if let (None, Some(compared)) = (&given.compare, &repeated.gates.compare)
        && repeated.output.out.iter().any(|(_, written)| written == compared)
    {
        return Err(Error::ComparedResultReplaced { path: compared.display().to_string() });
    }
    let gates = given.clone().or(repeated.gates.clone());
    gates.check_max_new(repeated.scope)?;
    Ok(gates)
}

/// An id may also be that of a kill, so that the same command can be run twice.
fn named_ids(
    project: &Project,
    last: &LastRun,
    names: &[SurvivorName],
) -> Result<Option<HashSet<String>>, Error> {
    let all_ids: BTreeSet<_> = last.outcomes().map(|(id, _)| id).collect();
    let mut ids = HashSet::new();
    for name in names {
        let survivors = name.find(&project.tree, last.survivors.iter().cloned())?;
        let mut found = Vec::from_iter(survivors.into_iter().map(|survivor| survivor.id));
        if found.is_empty() {
            found.extend(all_ids.iter().filter(|id| name.is_start_of(id)).map(|id| id.to_string()));
            if found.len() != 1 {
                return Err(survivor_name::unknown(name));
            }
        }
        ids.extend(found);
    }
    Ok((!names.is_empty()).then_some(ids))
}
