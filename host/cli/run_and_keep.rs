//! The part that `check`, `run` and `retry` share: run the engines, judge their reports, keep the
//! run as the last run, and write the result.

use super::Exit;
use super::options::GateArgs;
use super::output::OutputArgs;
use super::repeated_options::RepeatedOptions;
use crate::diagnostics::{Error, RunProgress};
use crate::model::{RecheckOutcome, Verdict};
use crate::pipeline::{JudgeOptions, Recording};
use crate::project::Project;
use crate::regression::Rechecks;
use crate::run::RunOptions;
use crate::select::{Selection, snapshot};
use crate::summary::{self, SurvivorList};
use crate::{ci, pipeline, terminal};
use std::time::Instant;

pub fn run_and_keep(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
    recording: &Recording,
    repeated: &RepeatedOptions,
    gates: &GateArgs,
    output: &OutputArgs,
) -> Result<Exit, Error> {
    let (entry, earlier) = (options.entry, options.retry.map(|retry| retry.last));
    let snapshot = entry.map(|_| snapshot::take(project));
    let start = Instant::now();
    let (evidence, mut run) = pipeline::run_engines(project, selection, options.clone())?;
    let find = |plan| Rechecks::find(project, selection, plan, &evidence);
    let mut rechecks = options.rechecks.map(find).unwrap_or_default();
    if rechecks.count(RecheckOutcome::Regressed) > 0 && evidence.problems.is_empty() {
        run.release_cached_folder(project);
        let timeout = options.timeout.map(|timeout| timeout.saturating_sub(start.elapsed()));
        let options = RunOptions { timeout, ..options };
        let tried = pipeline::try_at_base(project, selection, &evidence, options, &mut rechecks);
        rechecks.warnings.extend(tried.err());
    }
    let judge =
        JudgeOptions { recording: Some(recording), rechecks: Some(&rechecks), ..gates.options() };
    let mut analysis = pipeline::analyse(project, selection, &evidence, &judge)?;
    recording.finish(&mut analysis);
    analysis.retry = earlier.map(|earlier| summary::retry(&analysis, &run, earlier));

    // A mistake such as a misspelt base must not replace the last run.
    let is_indeterminate = analysis.judgement.verdict == Verdict::Indeterminate;
    let is_worth_keeping = !is_indeterminate || !run.manifest.jobs.is_empty();
    if let Some((entry, snapshot)) = entry.zip(snapshot).filter(|_| is_worth_keeping) {
        let result = summary::result(&analysis, SurvivorList::All);
        let last_run = summary::last_run(
            &analysis,
            &result.survivors,
            &run.manifest,
            snapshot,
            earlier,
            repeated.to_json(),
        );
        run.keep(entry, Some((&result, &summary::page(&analysis), &last_run)));
        if is_indeterminate && run.has_logs() && !ci::is_ci() {
            let folder = entry.path.display().to_string();
            terminal::eprint_message(&RunProgress::KeptIn { folder });
        }
    }
    output.write(&analysis)?;
    Ok(Exit::of_verdict(analysis.judgement.verdict, gates.advisory))
}
