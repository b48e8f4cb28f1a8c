//! Joins the collected runs that `mutjury run` wrote, and checks that they are about this source.

pub mod jobs;
mod missing;
mod narrowed;

use crate::diagnostics::Reason;
use crate::ingest::parsed_report::ParsedReport;
use crate::ingest::step_findings::StepFindings;
use crate::model::{ScopeMode, Strings, paths};
use crate::project::Project;
use crate::schema::{self, JobRecord, RunManifest};
use jobs::{JobCoverage, JobProblems};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;

/// The manifests of collected runs, by the labels of their folders.
pub type Manifests = BTreeMap<String, RunManifest>;

/// What is known from the manifests. It is empty unless some input is a collected run.
#[derive(Default)]
pub struct CollectedRuns {
    pub manifests: Manifests,
    /// The labels of the folders of the jobs that went wrong.
    pub failed_jobs: BTreeSet<String>,
    /// These show that a run was about another change, so they are problems even if the current
    /// change has nothing to judge.
    pub mismatches: Vec<RunMismatch>,
    /// The coverage of each file that was assigned to an engine, by path and then by engine.
    coverage: HashMap<String, BTreeMap<String, JobCoverage>>,
}

/// A collected run that was made from another commit, other source or another selection.
#[derive(Clone)]
pub enum RunMismatch {
    Commit { input: String, commit: String, paths: Vec<String> },
    Source { input: String, paths: Vec<String> },
    Selection { input: String, other: String },
}

impl RunMismatch {
    /// The files whose results are about other source, sorted.
    pub fn paths(&self) -> &[String] {
        match self {
            Self::Commit { paths, .. } | Self::Source { paths, .. } => paths,
            Self::Selection { .. } => &[],
        }
    }

    pub fn reason(&self) -> Reason {
        match self.clone() {
            Self::Commit { input, commit, paths } => Reason::OtherCommit { input, commit, paths },
            Self::Source { input, paths } => Reason::Stale { input, paths },
            Self::Selection { input, other } => Reason::OtherSelection { input, other },
        }
    }
}

impl CollectedRuns {
    /// Runs whose jobs have not been checked.
    pub(in crate::ingest) fn new(manifests: Manifests) -> Self {
        Self { manifests, ..Self::default() }
    }

    pub fn first(&self) -> Option<&RunManifest> {
        self.manifests.values().next()
    }

    /// The lane of the runs, if they all have the same one.
    pub fn lane(&self) -> Option<&str> {
        let lane = &self.first()?.lane;
        self.manifests.values().all(|manifest| manifest.lane == *lane).then_some(lane)
    }

    /// Each engine that the file was assigned to, with what its jobs show about the file.
    pub fn coverage(&self, path: &str) -> impl Iterator<Item = (&str, JobCoverage)> {
        let by_engine = self.coverage.get(path).into_iter().flatten();
        by_engine.map(|(engine, coverage)| (engine.as_str(), *coverage))
    }

    /// Whether some run was over only part of the production files.
    pub fn is_partial(&self) -> bool {
        self.manifests.values().any(|manifest| !manifest.is_full)
    }

    /// Whether some run was only to try the mutants on changed lines.
    pub fn is_by_line(&self) -> bool {
        self.manifests.values().any(|manifest| manifest.scope.is_some_and(ScopeMode::is_by_line))
    }

    /// The selected files for which `run` found no engine.
    pub fn files_without_engine(&self) -> impl Iterator<Item = &str> {
        self.manifests.values().flat_map(|manifest| &manifest.without_engine).map(String::as_str)
    }

    pub fn has_engine(&self, name: &str) -> bool {
        let mut assignments = self.manifests.values().flat_map(|manifest| &manifest.engines);
        assignments.any(|assignment| assignment.name == name)
    }

    /// If several jobs of one engine had the file, the worst coverage counts.
    fn note_coverage(&mut self, engine: &str, path: &str, coverage: JobCoverage) {
        let by_engine = self.coverage.entry(path.into()).or_default();
        let known = by_engine.entry(engine.into()).or_insert(coverage);
        *known = coverage.max(*known);
    }
}

/// The job whose folder contains the report with this label.
pub fn job_of<'a>(manifests: &'a Manifests, label: &str) -> Option<&'a JobRecord> {
    paths::ancestors(label).find_map(|(folder, rest)| {
        manifests.get(folder)?.jobs.iter().find(|job| paths::contains(&job.folder, rest))
    })
}

/// Removes the reports that belong to a job of a collected run, and returns them.
pub fn take_job_reports(
    manifests: &Manifests,
    reports: &mut Vec<ParsedReport>,
) -> Vec<ParsedReport> {
    reports.extract_if(.., |report| job_of(manifests, &report.summary.label).is_some()).collect()
}

/// Works out what became of each job and which runs are missing, and records each job's outcome in
/// its reports. `unreadable_inputs` are the labels of the inputs that could not be read.
pub fn join(
    project: &Project,
    manifests: Manifests,
    reports: &mut Vec<ParsedReport>,
    strings: &mut Strings,
    unreadable_inputs: &[String],
) -> (CollectedRuns, StepFindings) {
    let is_wanted =
        |engine: &str| project.plugin_named(engine).is_none_or(|plugin| project.may_want(plugin));
    let mut runs = CollectedRuns::default();
    let mut job_problems = JobProblems::new(unreadable_inputs);
    let mut reports_by_job = group_by_job(&manifests, reports);
    for (label, manifest) in &manifests {
        runs.mismatches.extend(source_mismatch(project, label, manifest));
        for job in manifest.jobs.iter().filter(|job| is_wanted(&job.engine)) {
            let folder = paths::join(label, &job.folder);
            let own_reports = reports_by_job.entry(folder.clone()).or_default();
            if let Some(listing) = &job.listing {
                narrowed::apply_listing(project, job, listing, &folder, own_reports, strings);
            }
            let checked = jobs::check(project, job, &folder, own_reports, &mut job_problems);
            for (path, coverage) in job.targets.keys().zip(checked.coverage) {
                runs.note_coverage(&job.engine, path, coverage);
            }
            if checked.has_failed {
                runs.failed_jobs.insert(folder);
            }
        }
    }
    reports.extend(reports_by_job.into_values().flatten());
    runs.mismatches.extend(selection_mismatch(&manifests));

    let untried = missing::untried_files(&manifests, is_wanted);
    for (engine, files) in &untried {
        for path in files {
            runs.note_coverage(engine, path, JobCoverage::Failed);
        }
    }

    let mut findings = job_problems.into_findings();
    findings.warnings.extend(schema::run_warnings(manifests.values()));
    findings.append(missing::check(&manifests, untried));
    (CollectedRuns { manifests, ..runs }, findings)
}

/// Moves each report to the label of the nearest job's folder that contains it.
fn group_by_job(
    manifests: &Manifests,
    reports: &mut Vec<ParsedReport>,
) -> BTreeMap<String, Vec<ParsedReport>> {
    let mut by_job = BTreeMap::new();
    for (label, manifest) in manifests {
        by_job
            .extend(manifest.jobs.iter().map(|job| (paths::join(label, &job.folder), Vec::new())));
    }
    for report in mem::take(reports) {
        let folder = paths::self_and_folders_above(&report.summary.label)
            .find(|folder| by_job.contains_key(*folder))
            .map(String::from);
        match folder {
            Some(folder) => by_job.entry(folder).or_default().push(report),
            None => reports.push(report),
        }
    }
    by_job
}

fn source_mismatch(project: &Project, label: &str, manifest: &RunManifest) -> Option<RunMismatch> {
    let head = project.repository.as_ref().ok().and_then(|repository| repository.commit("HEAD"));
    let targets: BTreeMap<_, _> = manifest.jobs.iter().flat_map(|job| &job.targets).collect();
    let input = label.into();
    if let (Some(commit), Some(head)) = (&manifest.commit, &head)
        && commit != head
    {
        let paths = targets.into_keys().cloned().collect();
        return Some(RunMismatch::Commit { input, commit: commit.clone(), paths });
    }
    let changed =
        targets.into_iter().filter(|(path, hash)| project.tree.content_hash(path) != **hash);
    let paths: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
    if paths.is_empty() { None } else { Some(RunMismatch::Source { input, paths }) }
}

/// Finds the first run that was given another change, scope or sample size than the first run of
/// all.
fn selection_mismatch(manifests: &Manifests) -> Option<RunMismatch> {
    let (first_label, first) = manifests.first_key_value()?;
    let (label, _) = manifests.iter().find(|(_, other)| {
        other.selection != first.selection
            || other.scope != first.scope
            || other.max_mutants != first.max_mutants
    })?;
    Some(RunMismatch::Selection { input: label.clone(), other: first_label.clone() })
}
