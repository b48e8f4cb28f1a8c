//! `mutjury report`: judges the reports of engines that have already run.

use super::options::JudgeArgs;
use super::{Exit, GlobalArgs, values};
use crate::diagnostics::Error;
use crate::ingest::{IngestOptions, Keyed};
use crate::pipeline::{self, RecordOptions, Recording};
use crate::records::RemoteAccess;
use crate::regression::Rechecks;
use clap::Args;
use std::path::PathBuf;

pub const EXAMPLES: &str = "Examples:
  mutjury report                                       # every report in the engines' usual places
  mutjury report --base main --scope lines             # only the lines that this branch changed
  mutjury report pricing/mutants.out --threshold 90
  mutjury report --out json=result.json                # keep the result, to publish it
  mutjury report --compare main.json --max-new 0       # allow the survivors that main has";

#[derive(Args)]
pub struct ReportArgs {
    /// Report files, engines' output folders, folders of CI artifacts, globs, or - for standard
    /// input [default: the configured reports, or else those in the engines' usual places]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    judge: JudgeArgs,
    /// How many shards (reports of parallel jobs) to expect, in every sweep or in the named one
    /// (repeatable)
    #[arg(long, value_name = "[SWEEP=]N", help_heading = "Evidence")]
    #[arg(value_parser = values::keyed::<u64>)]
    shards: Vec<Keyed<u64>>,
    /// The engine's exit code, for every report or for those that INPUT names by path or by engine
    /// (repeatable)
    #[arg(long, value_name = "[INPUT=]CODE", help_heading = "Evidence")]
    #[arg(value_parser = values::keyed::<i32>, allow_negative_numbers = true)]
    engine_exit: Vec<Keyed<i32>>,
    /// The folder that a report's paths start from (repeatable)
    #[arg(long, value_name = "[INPUT=]DIR", help_heading = "Evidence")]
    #[arg(value_parser = values::keyed::<PathBuf>)]
    root: Vec<Keyed<PathBuf>>,
}

pub fn execute(global: &GlobalArgs, args: &ReportArgs) -> Result<Exit, Error> {
    let change = args.judge.change.request();
    let project = global.open_project_for(&args.judge.change, &change)?;
    let options = IngestOptions {
        inputs: &args.inputs,
        roots: &args.root,
        exits: &args.engine_exit,
        shards: &args.shards,
        own_output: &args.judge.output.own_output(&project.tree),
        labels_from: None,
    };
    let mut judge = args.judge.options();
    let (selection, evidence) = pipeline::read_reports(project, change, judge.scope, &options)?;
    // Freeing a million mutants would only delay the exit.
    let evidence = Box::leak(Box::new(evidence));
    let record_options = RecordOptions {
        lane: pipeline::lane(evidence, judge.lane),
        scope: pipeline::requested_scope(project, evidence, judge.scope),
        compare_base: judge.compare_base,
        stores: args.judge.record,
        access: RemoteAccess::Fetch,
        own_output: options.own_output,
    };
    args.judge.gates.check_max_new(record_options.scope)?;
    let recording = Recording::start(project, &selection, record_options);
    let rechecks = recording
        .plan(project, &selection)
        .map(|plan| Rechecks::find(project, &selection, &plan, evidence).without_trying(evidence));
    (judge.recording, judge.rechecks) = (Some(&recording), rechecks.as_ref());

    let mut analysis = pipeline::analyse(project, &selection, evidence, &judge)?;
    recording.finish(&mut analysis);
    args.judge.output.write(&analysis)?;
    Ok(Exit::of_verdict(analysis.judgement.verdict, args.judge.gates.advisory))
}
