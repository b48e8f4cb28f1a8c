//! Works out what became of one job of a collected run, from its record and its reports.

use crate::diagnostics::{InputError, Reason};
use crate::ingest::parsed_report::ParsedReport;
use crate::ingest::step_findings::{StepFindings, UnreadableInput};
use crate::model::{CleanTestRun, ExitMeaning, StopKind, paths};
use crate::plugin::ParsedFile;
use crate::project::Project;
use crate::schema::{ExitCoverage, JobOutcome, JobRecord, MutantListing};
use std::collections::HashSet;

/// What it would mean if a job had no mutants for one of its targets. Later values are worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobCoverage {
    /// The file has nothing that the engine would mutate.
    Covered,
    /// Only the job's report can tell whether the engine looked at the file.
    DependsOnReport,
    /// The job failed or is missing, and a problem says why.
    Failed,
}

pub struct CheckedJob {
    /// The coverage of each target, in the order of `JobRecord::targets`.
    pub coverage: Vec<JobCoverage>,
    pub has_failed: bool,
}

/// What went wrong with the jobs that have been checked so far.
pub struct JobProblems<'a> {
    /// The labels of the inputs that were already known to be unreadable, and the folders above.
    with_unreadable_input: HashSet<&'a str>,
    /// The folders of the jobs that left no report.
    without_report: HashSet<String>,
    problems: Vec<JobProblem>,
}

enum JobProblem {
    /// One cause, such as an interruption, stopped the jobs that had these targets.
    Stopped { kind: StopKind, cause: String, paths: Vec<String> },
    /// The engine ran, and its folder contains nothing that a plugin recognises.
    NoReport { folder: String, engine: String },
}

/// Checks a job whose output is in `folder`, and records its outcome in the reports from there.
pub fn check(
    project: &Project,
    job: &JobRecord,
    folder: &str,
    reports: &mut [ParsedReport],
    problems: &mut JobProblems,
) -> CheckedJob {
    let for_all_targets = |coverage| vec![coverage; job.targets.len()];
    let failed = || CheckedJob { coverage: for_all_targets(JobCoverage::Failed), has_failed: true };

    let coverage = match &job.outcome {
        JobOutcome::NothingToMutate => match &job.listing {
            Some(listing) => coverage_by_listing(job, listing),
            None => for_all_targets(JobCoverage::Covered),
        },
        JobOutcome::Stopped { kind, cause } => {
            for report in reports {
                report.summary.is_stopped = true;
                drop_files_outside_targets(project, job, report);
            }
            problems.add_stop(job, *kind, cause);
            return failed();
        }
        &JobOutcome::Ran { exit, is_clean, skipped_tests, exit_coverage, ref passed_over } => {
            for report in reports.iter_mut() {
                let meaning = if is_clean { ExitMeaning::Clean } else { report.meaning_of(exit) };
                report.summary.note_exits([(exit, meaning)]);
                report.summary.has_manifest = exit_coverage != ExitCoverage::AsEngineExit;
                if skipped_tests && report.summary.clean_test_run == CleanTestRun::Unknown {
                    report.summary.clean_test_run = CleanTestRun::Skipped;
                }
                drop_files_outside_targets(project, job, report);
            }
            if problems.has_unreadable_input_in(folder) {
                return failed();
            }
            if reports.is_empty() {
                problems.add_missing_report(job, folder);
                return failed();
            }
            if reports.iter().any(|report| !report.summary.ended_well()) {
                return failed();
            }
            if let Some(listing) = &job.listing {
                coverage_by_listing(job, listing)
            } else if exit_coverage == ExitCoverage::Targets {
                coverage_of_targets(project, job, passed_over, reports)
            } else {
                for_all_targets(JobCoverage::DependsOnReport)
            }
        }
    };
    CheckedJob { coverage, has_failed: reports.iter().any(|report| !report.summary.is_complete()) }
}

/// An engine may list other source files as untried, or mutate more than it was asked to. Those
/// files belong to another shard, or to none.
fn drop_files_outside_targets(project: &Project, job: &JobRecord, report: &mut ParsedReport) {
    // A narrowed report has only targets already, and it counts only the chosen mutants.
    if job.listing.is_some() {
        return;
    }
    let is_other_source = |path: &String| {
        !job.targets.contains_key(path)
            && project.classify().is_source(path)
            && project.tree.root.join(path).exists()
    };
    report.files.retain(|file| !file.path.as_ref().is_some_and(is_other_source));
    report.summary.counts = report.files.iter().map(ParsedFile::counts).sum();
}

fn coverage_by_listing(job: &JobRecord, listing: &MutantListing) -> Vec<JobCoverage> {
    let coverage = |path| match listing.passed_over.binary_search(path) {
        Ok(_) => JobCoverage::DependsOnReport,
        Err(_) => JobCoverage::Covered,
    };
    job.targets.keys().map(coverage).collect()
}

/// A clean exit covers the targets that the engine did not skip. A report may know that better than
/// the command does: Mutasaurus, for example, skips a file that no test imports.
fn coverage_of_targets(
    project: &Project,
    job: &JobRecord,
    passed_over: &[String],
    reports: &[ParsedReport],
) -> Vec<JobCoverage> {
    let from_root = |path: &String| paths::relative(&job.root, path).unwrap_or(path).to_owned();
    let targets: Vec<_> = job.targets.keys().map(from_root).collect();
    let mut coverage = vec![JobCoverage::DependsOnReport; targets.len()];
    for summary in reports.iter().map(|report| &report.summary) {
        let plugin = &project.plugins[summary.plugin];
        // If the plugin crashes, its report covers no target.
        let answers = match &summary.targets {
            Some(recorded) => plugin.targeted(recorded, &targets).unwrap_or_default(),
            None => vec![true; targets.len()],
        };
        for (index, (path, is_included)) in job.targets.keys().zip(answers).enumerate() {
            if is_included && passed_over.binary_search(path).is_err() {
                coverage[index] = JobCoverage::Covered;
            }
        }
    }
    coverage
}

impl<'a> JobProblems<'a> {
    pub fn new(unreadable_inputs: &'a [String]) -> Self {
        let with_unreadable_input = unreadable_inputs
            .iter()
            .flat_map(|label| paths::self_and_folders_above(label))
            .collect();
        Self { with_unreadable_input, without_report: HashSet::new(), problems: Vec::new() }
    }

    pub fn into_findings(self) -> StepFindings {
        let mut findings = StepFindings::default();
        for problem in self.problems {
            match problem {
                JobProblem::Stopped { kind, cause, paths } => {
                    findings.problems.push(Reason::JobStopped { kind, cause, paths });
                }
                JobProblem::NoReport { folder, engine } => {
                    let error = InputError::Unrecognised { engines: vec![engine], format: None };
                    findings.add_unreadable(UnreadableInput::new(folder, error));
                }
            }
        }
        findings
    }

    /// Jobs that were stopped by the same cause share one problem.
    fn add_stop(&mut self, job: &JobRecord, kind: StopKind, cause: &str) {
        let targets = job.targets.keys().cloned();
        for problem in &mut self.problems {
            if let JobProblem::Stopped { cause: known, paths, .. } = problem
                && known == cause
            {
                paths.extend(targets);
                return;
            }
        }
        let paths = targets.collect();
        self.problems.push(JobProblem::Stopped { kind, cause: cause.into(), paths });
    }

    fn add_missing_report(&mut self, job: &JobRecord, folder: &str) {
        let engine = job.engine.clone();
        self.without_report.insert(folder.into());
        self.problems.push(JobProblem::NoReport { folder: folder.into(), engine });
    }

    fn has_unreadable_input_in(&self, folder: &str) -> bool {
        self.with_unreadable_input.contains(folder) || self.without_report.contains(folder)
    }
}
