//! `mutjury retry`: tries the last run's survivors again, and brings its verdict up to date.

use super::last_run::{self, RepeatedOptions};
use super::options::{GateArgs, LaneArg};
use super::output::OutputArgs;
use super::run::RunningArgs;
use super::survivor_name::{self, SurvivorName};
use super::{Exit, GlobalArgs};
use crate::cache::{self, Cache, RunEntry};
use crate::diagnostics::Error;
use crate::project::{self, Project};
use crate::retry::Retry;
use crate::run::RunOptions;
use crate::schema::{ChangeRequest, LastRun, Shard};
use crate::select::{self, Selection};
use clap::Args;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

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
    let (folder, last, repeated) = read_last_run(&cache, lane)?;

    let global = GlobalArgs {
        config: global.config.clone().or(repeated.config.clone()),
        plugins: if global.plugins.is_empty() { &repeated.plugins } else { &global.plugins }
            .clone(),
        ..GlobalArgs::default()
    };
    let mut change = match &repeated.change {
        ChangeRequest::Diff { file, .. } if file != "-" => select::read_diff_file(Path::new(file)),
        change => change.clone(),
    };
    let from_base = repeated.config_from_base.then_some(&change);
    let project = global.open_with(from_base, repeated.engine.clone())?;
    let gates = args.gates.clone().or(repeated.gates.clone());
    let output = args.output.clone().or(repeated.output.clone());
    let own_output = output.own_output(&project.tree);
    let mut selection = select::select(project, &change, &own_output)?;
    if let Some(base) = base_to_keep(project, &selection, &repeated) {
        change = ChangeRequest::Base(base);
        selection = select::select(project, &change, &own_output)?;
    }

    let retry = Retry::new(project, folder, &last, named_ids(project, &last, &args.survivors)?);
    let entry = RunEntry::new(&cache, lane);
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
        leaves_tests_to_engine: true,
        is_dry_run: false,
        entry: Some(&entry),
        keeps_builds: repeated.keeps_builds && !args.running.no_cache,
        retry: Some(&retry),
    };
    last_run::run_and_keep(project, &selection, options, repeated, &gates, &output)
}

fn read_last_run(cache: &Cache, lane: &str) -> Result<(PathBuf, LastRun, RepeatedOptions), Error> {
    if let Some((folder, last)) = cache::last_runs(cache, Some(lane)).pop()
        && let Ok(repeated) = serde_json::from_value(last.options.clone())
    {
        return Ok((folder, last, repeated));
    }
    let lanes = cache::last_runs(cache, None).into_iter().map(|(_, run)| run.lane);
    let other_lanes = lanes.filter(|other| other != lane).collect();
    Err(Error::NoLastRun { lane: lane.into(), other_lanes })
}

/// A base such as HEAD moves past the change once that is committed, and the survivors would then
/// vanish. Returns the first run's base if the current base contains the first run's head.
fn base_to_keep(
    project: &Project,
    selection: &Selection,
    repeated: &RepeatedOptions,
) -> Option<String> {
    let ((first_base, first_head), base) =
        repeated.commits.as_ref().zip(selection.base.as_ref())?;
    let repository = project.repository.as_ref().ok()?;
    (base != first_base && repository.is_ancestor(first_head, base)).then(|| first_base.clone())
}

/// An id may also be that of a kill, so that the same command can be run twice.
fn named_ids(
    project: &Project,
    last: &LastRun,
    names: &[SurvivorName],
) -> Result<Option<HashSet<String>>, Error> {
    let files =
        last.rounds.iter().flat_map(|round| round.files.values()).flat_map(|of| of.values());
    let all_ids: BTreeSet<_> = files.flat_map(|file| file.outcomes.keys()).collect();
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
