//! Calls the stages in order. This is the diagram in `docs/architecture.md` as code.
//!
//! A command first gets a selection and evidence, with [`read_reports`] or with [`select::select`]
//! and [`run_engines`], and then hands both to [`analyse`]. `doctor` runs them on a sample, and
//! the other files here add the steps that need a record.

mod at_base;
mod doctor;
mod recording;

pub use at_base::try_at_base;
pub use doctor::{DoctorOptions, examine};
pub use recording::{RecordOptions, Recording};

use crate::compare::Comparison;
use crate::config::Config;
use crate::diagnostics::{Error, Reason, RecordError, Warning};
use crate::ingest::{self, Evidence, IngestOptions};
use crate::model::{DEFAULT_LANE, Gate, ScopeChoice, ScopeMode};
use crate::project::Project;
use crate::regression::Rechecks;
use crate::run::{self, FinishedRun, RunOptions};
use crate::schema::ChangeRequest;
use crate::select::{self, Selection};
use crate::summary::{self, Analysis};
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
    pub compare_base: bool,
    pub allow_unmeasured: bool,
    pub recording: Option<&'a Recording>,
    pub rechecks: Option<&'a Rechecks>,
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
    scope: Option<ScopeChoice>,
    options: &IngestOptions,
) -> Result<(Selection, Evidence), Error> {
    let evidence = ingest::ingest(project, options)?;
    // Collected runs remember their change, so the job that joins them need not repeat it.
    let change = match (&change, evidence.runs.first()) {
        (ChangeRequest::FromCi, Some(manifest)) => &manifest.selection,
        _ => &change,
    };
    let selection = select::select(project, change, options.own_output)?;
    let evidence = apply_exclusions(project, &selection, scope, evidence);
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
        apply_exclusions(project, selection, None, ingest::ingest(project, &output)?);
    run.show_logs(|job| evidence.runs.failed_jobs.contains(&job.folder));
    evidence.problems =
        evidence.problems.into_iter().map(|found| run.with_log(project, found)).collect();
    Ok((evidence, run))
}

/// Marks the accepted survivors and the noise as ignored. `scope` is the value of `--scope`.
fn apply_exclusions(
    project: &Project,
    selection: &Selection,
    scope: Option<ScopeChoice>,
    evidence: Evidence,
) -> Evidence {
    let scope = requested_scope(project, &evidence, scope);
    let evidence = ingest::accept_equivalents(project, selection, evidence);
    ingest::ignore_noise(project, selection, scope, evidence)
}

/// Judges the evidence. `summary` turns the analysis into the documents that `render` prints.
pub fn analyse<'a>(
    project: &'a Project,
    selection: &'a Selection,
    evidence: &'a Evidence,
    options: &JudgeOptions<'a>,
) -> Result<Analysis<'a>, Error> {
    let no_rechecks = Rechecks::default();
    let rechecks = options.rechecks.unwrap_or(&no_rechecks);
    let requested = requested_scope(project, evidence, options.scope);
    let scope = scope::scope(project, selection, evidence, requested);
    let (allow_unmeasured, is_rechecked) = (options.allow_unmeasured, rechecks.are_done());
    let checks = check::check(project, selection, evidence, &scope, allow_unmeasured, is_rechecked);
    if let Some(error) = &evidence.usage_error
        && !checks.has_nothing_to_judge
    {
        return Err(error.clone());
    }

    let mut scope = scope.with_rechecks(evidence, &rechecks.by_file);
    let wants_record = options.compare_base || scope.mode == ScopeMode::Change;
    let recording = options.recording.filter(|_| wants_record);
    let record = recording.and_then(Recording::base_record);
    let mut comparison = match (options.compare, record) {
        (Some(result), _) => compare::with_result(project, selection, evidence, &scope, result),
        (None, Some(record)) => compare::with_record(project, selection, evidence, &scope, record),
        (None, None) => Comparison::default(),
    };
    if record.is_none() {
        let error = recording.and_then(Recording::error);
        explain_missing_record(project, error, options, &mut comparison);
    } else if options.compare.is_none() && scope.mode == ScopeMode::Change {
        scope = scope.without_old_survivors(|file, index| comparison.is_old(file, index));
    }

    let gates = if options.skip_gates {
        Vec::new()
    } else {
        project.config.gates(&options.gate, options.compare.is_some() || record.is_some())
    };
    let judgement = verdict::judge(evidence, &scope, &checks, &comparison, rechecks, &gates);
    let mut analysis = Analysis {
        project,
        selection,
        evidence,
        scope,
        checks,
        comparison,
        gates,
        judgement,
        lane: lane(evidence, options.lane),
        retry: None,
        record: None,
        rechecks: rechecks.summary(),
    };
    if let Some((record, recording)) = record.zip(recording) {
        analysis.record = Some(summary::record_summary(&analysis, record, &recording.run));
    }
    Ok(analysis)
}

/// `--scope` comes first, then the scope that the engines ran with, and then the configuration.
pub fn requested_scope(
    project: &Project,
    evidence: &Evidence,
    given: Option<ScopeChoice>,
) -> Option<ScopeMode> {
    match (given, evidence.runs.first()) {
        (Some(choice), _) => choice.mode(),
        (None, Some(manifest)) => manifest.scope,
        (None, None) => project.config.scope.mode?.mode(),
    }
}

pub fn lane<'a>(evidence: &'a Evidence, given: Option<&'a str>) -> &'a str {
    given.or(evidence.runs.lane()).unwrap_or(DEFAULT_LANE)
}

/// A project need not keep records, so a missing one is mentioned only if the user asked for it. It
/// is a problem only if a gate needs it.
fn explain_missing_record(
    project: &Project,
    error: Option<&RecordError>,
    options: &JudgeOptions,
    comparison: &mut Comparison,
) {
    let is_expected = options.compare_base || error.is_some_and(|error| error.is_fault());
    let has_max_new = project.config.has_max_new();
    let is_needed = options.compare.is_none()
        && (options.gate.max_new.is_some() || (has_max_new && is_expected));
    match error.cloned() {
        Some(error) if is_needed => comparison.problems.push(Reason::GateNeedsRecord(error)),
        Some(error) if is_expected => comparison.warnings.push(Warning::NoRecord(error)),
        _ if has_max_new && options.compare.is_none() => {
            comparison.warnings.push(Warning::UnusedMaxNew)
        }
        _ => {}
    }
}
