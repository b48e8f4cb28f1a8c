//! Calls the stages in order. This is the diagram in `docs/architecture.md` as code.
//!
//! A command first gets a selection and evidence, with [`read_reports`] or with [`select::select`]
//! and [`run_engines`], and then hands both to [`analyse`].

use crate::config::Config;
use crate::diagnostics::Error;
use crate::ingest::{self, Evidence, IngestOptions};
use crate::model::{DEFAULT_LANE, Gate, ScopeChoice, ScopeMode};
use crate::project::Project;
use crate::run::{self, FinishedRun, RunOptions};
use crate::schema::ChangeRequest;
use crate::select::{self, Selection};
use crate::summary::Analysis;
use crate::{check, compare, scope, verdict};
use std::path::Path;

/// How the evidence is to be judged.
#[derive(Default)]
pub struct JudgeOptions<'a> {
    /// The value of `--scope`.
    pub scope: Option<ScopeChoice>,
    pub lane: Option<&'a str>,
    /// The limits that were given as flags. They override those of the configuration.
    pub gate: Gate,
    /// Apply no gate at all, for a command that wants the survivors and not a verdict.
    pub skip_gates: bool,
    /// An earlier result to compare with.
    pub compare: Option<&'a Path>,
    pub allow_unmeasured: bool,
}

/// The configuration from before a change, for `--config-from-base`. `file` is the value of
/// `--config`. Returns `None` if the change does not touch the file.
pub fn config_of_base(
    file: Option<&Path>,
    change: &ChangeRequest,
) -> Result<Option<Config>, Error> {
    let project = Project::open(|tree| Ok(Config::defaults_for(file, tree)), &[], None)?;
    let selection = select::select(&project, change, &[])?;
    if selection.diff().is_none() {
        return Err(Error::NoBaseForConfig(selection.reason));
    }
    let in_base = |error| {
        Error::BaseConfig(Box::new(Error::Config { file: project.config.path.clone(), error }))
    };
    selection.old_config(&project).transpose().map_err(in_base)
}

/// Reads the reports of engines that have already run, and finds out what changed.
pub fn read_reports(
    project: &Project,
    change: ChangeRequest,
    options: &IngestOptions,
) -> Result<(Selection, Evidence), Error> {
    let evidence = ingest::ingest(project, options)?;
    // Collected runs remember their change, so the job that joins them need not repeat it.
    let change = match (&change, evidence.runs.first()) {
        (ChangeRequest::FromCi, Some(manifest)) => &manifest.selection,
        _ => &change,
    };
    let selection = select::select(project, change, options.own_output)?;
    let evidence = ingest::accept_equivalents(project, &selection, evidence);
    Ok((selection, evidence))
}

/// Runs the engines on a selection, and reads their reports like any others. So a direct run and a
/// CI matrix are judged by the same code.
pub fn run_engines(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
) -> Result<(Evidence, FinishedRun), Error> {
    let run = run::run(project, selection, options)?;
    let folder = [run.folder()];
    let output =
        IngestOptions { inputs: &folder, labels_from: Some(&folder[0]), ..Default::default() };
    let mut evidence =
        ingest::accept_equivalents(project, selection, ingest::ingest(project, &output)?);
    run.show_logs(|job| evidence.runs.failed_jobs.contains(&job.folder));
    evidence.problems = evidence.problems.into_iter().map(|found| run.with_log(found)).collect();
    Ok((evidence, run))
}

/// Judges the evidence. `summary` turns the analysis into the documents that `render` prints.
pub fn analyse<'a>(
    project: &'a Project,
    selection: &'a Selection,
    evidence: &'a Evidence,
    options: &JudgeOptions<'a>,
) -> Result<Analysis<'a>, Error> {
    let requested = requested_scope(project, evidence, options);
    let scope = scope::scope(project, selection, evidence, requested);
    let checks = check::check(project, selection, evidence, &scope, options.allow_unmeasured);
    if let Some(error) = &evidence.usage_error
        && !checks.has_nothing_to_judge
    {
        return Err(error.clone());
    }
    let comparison = compare::compare(project, selection, evidence, &scope, options.compare);
    let gates = if options.skip_gates {
        Vec::new()
    } else {
        project.config.gates(&options.gate, options.compare.is_some())
    };
    let judgement = verdict::judge(evidence, &scope, &checks, &comparison, &gates);

    let lane = options.lane.or(evidence.runs.lane()).unwrap_or(DEFAULT_LANE);
    Ok(Analysis {
        project,
        selection,
        evidence,
        scope,
        checks,
        comparison,
        gates,
        judgement,
        lane,
        retry: None,
    })
}

/// `--scope` comes first, then the scope that the engines ran with, and then the configuration.
fn requested_scope(
    project: &Project,
    evidence: &Evidence,
    options: &JudgeOptions,
) -> Option<ScopeMode> {
    match (options.scope, evidence.runs.first()) {
        (Some(choice), _) => choice.mode(),
        (None, Some(manifest)) => manifest.scope,
        (None, None) => project.config.scope.mode?.mode(),
    }
}
