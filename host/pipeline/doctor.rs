//! Checks a project for `mutjury doctor`. Each check calls the stages as `mutjury check` does, so
//! it finds the same problems and gives the same advice.

use super::{JudgeOptions, analyse, run_engines};
use crate::cache::{Cache, RunEntry};
use crate::diagnostics::{DoctorFinding, Error, Reason};
use crate::model::{ScopeMode, Verdict};
use crate::project::Project;
use crate::records::{self, RemoteAccess};
use crate::run::{self, RunOptions};
use crate::schema::{ChangeRequest, JobOutcome, JobRecord, MutantChoice, MutantListing, Shard};
use crate::select;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

/// How many mutants of a job are tried, unless it has more packages than that.
const SAMPLE_SIZE: usize = 3;

pub struct DoctorOptions<'a> {
    /// The change that `check` would judge.
    pub change: ChangeRequest,
    pub lane: &'a str,
    /// The time limit for the listing, and for each engine's sample.
    pub timeout: Option<Duration>,
    pub cache: Option<&'a Cache>,
}

pub fn examine(project: &Project, options: &DoctorOptions) -> Result<Vec<DoctorFinding>, Error> {
    let mut findings = base_and_history(project, options)?;
    if !project.plugin_failures.is_empty() {
        findings.extend(project.plugin_failures.iter().cloned().map(DoctorFinding::Problem));
        return Ok(findings);
    }

    let everything = select::select(project, &ChangeRequest::NoDiff, &[])?;
    let entry = options.log_entry("listing");
    let listing = RunOptions { is_dry_run: true, ..options.for_run(project, entry.as_ref()) };
    let run = run::run(project, &everything, listing)?;
    run.show_logs(|job| matches!(job.outcome, JobOutcome::Stopped { .. }));
    if let Some(entry) = &entry {
        run.keep(entry, None);
    }

    for job in &run.manifest.jobs {
        if let Some(problem) = run.why_stopped(project, job) {
            findings.push(DoctorFinding::Problem(problem));
        } else if run.pending_jobs.contains(&job.folder) {
            findings.extend(try_sample(project, job, options)?);
        } else {
            findings.push(DoctorFinding::NothingToMutate { job: job.name() });
        }
        if matches!(findings.last(), Some(DoctorFinding::Problem(last)) if last.is_stop_by_user()) {
            return Ok(findings);
        }
    }

    let without_engine = run::files_by_engine(project)?.without_engine;
    if run.manifest.jobs.is_empty() && without_engine.is_empty() {
        findings.push(DoctorFinding::NoSource);
    }
    let mut by_hint: BTreeMap<Option<&str>, Vec<String>> = BTreeMap::new();
    for path in without_engine {
        let hint = project.plugins.iter().find_map(|plugin| plugin.setup_hint(&path));
        by_hint.entry(hint).or_default().push(path);
    }
    for (hint, paths) in by_hint {
        let setup_hint = hint.map(String::from);
        findings.push(DoctorFinding::Problem(Reason::NoRunner { paths, setup_hint }));
    }
    Ok(findings)
}

fn base_and_history(
    project: &Project,
    options: &DoctorOptions,
) -> Result<Vec<DoctorFinding>, Error> {
    let mut findings = Vec::new();
    if project.repository.as_ref().is_ok_and(|repository| repository.default_remote().is_none()) {
        findings.push(DoctorFinding::NoRemote);
    }
    let selection = select::select(project, &options.change, &[])?;
    let Some(base) = selection.base.clone().filter(|_| !selection.is_diff_unavailable()) else {
        findings.push(DoctorFinding::Problem(Reason::DiffUnavailable(selection.reason)));
        return Ok(findings);
    };
    let changed = selection.changed_paths().filter(|path| project.classify().is_production(path));
    findings.push(DoctorFinding::Base { commit: base.clone(), changed_files: changed.count() });
    findings.push(match records::of_base(project, options.lane, &base, RemoteAccess::Fetch) {
        Ok(record) => DoctorFinding::Record { commit: record.commit },
        // `check` gives no verdict if a gate needs a record that it cannot use.
        Err(error) if error.is_fault() && project.config.has_max_new() => {
            DoctorFinding::Problem(Reason::GateNeedsRecord(error))
        }
        Err(error) => DoctorFinding::NoRecord(error),
    });
    Ok(findings)
}

/// Has the job's engine try a few mutants, as for a change to their lines. Each job gets a run of
/// its own, because red tests stop all jobs of a run.
fn try_sample(
    project: &Project,
    job: &JobRecord,
    options: &DoctorOptions,
) -> Result<Vec<DoctorFinding>, Error> {
    let mut findings = Vec::new();
    let mut targets = Vec::new();
    if let Some(listing) = &job.listing {
        let is_chosen = |choice| choice == MutantChoice::Chosen;
        let files =
            listing.files.iter().filter(|file| file.mutants.iter().any(|it| is_chosen(it.choice)));
        let mutants = listing.count(MutantChoice::Chosen);
        findings.push(DoctorFinding::Mutants { job: job.name(), mutants, files: files.count() });
        targets = sample_lines(project, listing);
    }
    let max_mutants = NonZeroUsize::new(targets.len());
    if targets.is_empty() {
        targets.extend(smallest_mutable_file(project, job));
    }

    let in_root = |target: &String| project.tree.root.join(target);
    let change = ChangeRequest::Targets(targets.iter().map(in_root).collect());
    let selection = select::select(project, &change, &[])?;
    let entry = options.log_entry(&job.folder);
    let run_options = RunOptions {
        change,
        scope: Some(ScopeMode::Lines),
        engine: Some(job.engine.clone()),
        max_mutants,
        ..options.for_run(project, entry.as_ref())
    };
    let (evidence, run) = run_engines(project, &selection, run_options)?;
    if let Some(entry) = &entry {
        run.keep(entry, None);
    }
    let judge = JudgeOptions { skip_gates: true, ..JudgeOptions::default() };
    let judgement = analyse(project, &selection, &evidence, &judge)?.judgement;

    let mut problems = judgement.reasons;
    // A few mutants may all be unviable, and another engine for the same files has its own run.
    problems.retain(|problem| !matches!(problem, Reason::EmptySample | Reason::MissingRun { .. }));
    if judgement.verdict == Verdict::Indeterminate && !problems.is_empty() {
        findings.extend(problems.into_iter().map(DoctorFinding::Problem));
        return Ok(findings);
    }
    let (counts, name) = (judgement.counts, job.name());
    findings.push(DoctorFinding::EngineWorks { job: name.clone(), counts });
    if job.listing.is_none() {
        findings.push(DoctorFinding::NotListed { job: name, cause: job.not_narrowed.clone() });
    } else if counts.valid() > 1 && counts.detected() == 0 {
        findings.push(DoctorFinding::NoneKilled { job: name, tried: counts.valid() });
    }
    Ok(findings)
}

/// Lines with mutants, spread evenly over each package, as `PATH:LINE`. Every package gets one,
/// because an engine may run only the tests of the packages that it mutates.
fn sample_lines(project: &Project, listing: &MutantListing) -> Vec<String> {
    let mut by_package: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for file in &listing.files {
        let chosen = file.mutants.iter().filter(|mutant| mutant.choice == MutantChoice::Chosen);
        for line in chosen.filter_map(|mutant| mutant.about.line) {
            let package = project.classify().package_of(&file.path);
            by_package.entry(package).or_default().push(format!("{}:{line}", file.path));
        }
    }
    let each = SAMPLE_SIZE.div_ceil(by_package.len().max(1));
    let mut sample = Vec::new();
    for lines in by_package.values() {
        sample.extend((1..=each).map(|part| lines[lines.len() * part / (each + 1)].clone()));
    }
    sample.dedup();
    sample
}

/// The file that an engine which takes only whole files is likely to finish soonest.
fn smallest_mutable_file(project: &Project, job: &JobRecord) -> Option<String> {
    let files = Vec::from_iter(job.targets.keys().cloned());
    let mutable =
        project.plugin_named(&job.engine).map(|plugin| project.mutable_files(plugin, &files));
    let size = |path: &String| project.tree.read(path).map_or(usize::MAX, |text| text.len());
    mutable.unwrap_or_default().into_iter().min_by_key(size).or(files.first().cloned())
}

impl DoctorOptions<'_> {
    /// A place for the logs of one run, under a name that no lane can have.
    fn log_entry(&self, name: &str) -> Option<RunEntry<'_>> {
        Some(RunEntry::new(self.cache?, &format!("doctor {name}")))
    }

    /// The options of `mutjury check --scope all`.
    fn for_run<'a>(&'a self, project: &Project, entry: Option<&'a RunEntry>) -> RunOptions<'a> {
        RunOptions {
            change: ChangeRequest::NoDiff,
            scope: Some(ScopeMode::All),
            lane: self.lane,
            engine: project.only_engine.clone(),
            shard: Shard::WHOLE,
            timeout: self.timeout,
            collect: None,
            max_mutants: None,
            jobs: None,
            leaves_tests_to_engine: true,
            is_dry_run: false,
            entry,
            keeps_builds: true,
            retry: None,
            rechecks: None,
        }
    }
}
