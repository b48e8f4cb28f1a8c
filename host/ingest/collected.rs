//! Joins the pieces of a `run`: what became of each job, and which pieces are missing or of other source.

use super::Evidence;
use super::parse::ParsedReport;
use crate::diagnostics::{InputError, Reason};
use crate::model::paths;
use crate::model::{CleanTestRun, ExitMeaning, FileResults, StopKind};
use crate::project::Project;
use crate::schema::{ExitCoverage, JobOutcome, JobRecord, RunManifest, Sweep};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;

/// Empty unless some input is a piece.
#[derive(Default)]
pub struct CollectedRuns {
    /// By the labels of their folders.
    pub manifests: BTreeMap<String, RunManifest>,
    /// The labels of the folders of the jobs that went wrong.
    pub failed_jobs: BTreeSet<String>,
    /// They say that it is about another change, so they hold even if this one has nothing to judge.
    pub mismatches: Vec<RunMismatch>,
    /// By path, then by engine.
    standings: HashMap<String, BTreeMap<String, JobCoverage>>,
}

/// What it would mean that an engine has no mutants for one of its files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobCoverage {
    Covered,
    /// Only its report can tell.
    DependsOnReport,
    /// Another reason says why.
    Failed,
}

/// A collected run that was made from another commit, other source or another selection.
#[derive(Clone)]
pub enum RunMismatch {
    OtherCommit { input: String, commit: String, paths: Vec<String> },
    OtherSource { input: String, paths: Vec<String> },
    OtherSelection { input: String, other: String },
}

impl RunMismatch {
    /// The files whose results are about other source, sorted.
    pub fn paths(&self) -> &[String] {
        match self {
            Self::OtherCommit { paths, .. } | Self::OtherSource { paths, .. } => paths,
            Self::OtherSelection { .. } => &[],
        }
    }

    pub fn reason(&self) -> Reason {
        match self.clone() {
            Self::OtherCommit { input, commit, paths } => {
                Reason::OtherCommit { input, commit, paths }
            }
            Self::OtherSource { input, paths } => Reason::Stale { input, paths },
            Self::OtherSelection { input, other } => Reason::OtherSelection { input, other },
        }
    }
}

impl CollectedRuns {
    pub fn first(&self) -> Option<&RunManifest> {
        self.manifests.values().next()
    }

    /// If all pieces have the same.
    pub fn lane(&self) -> Option<&str> {
        Some(&*self.first()?.lane)
            .filter(|lane| self.manifests.values().all(|piece| piece.lane == *lane))
    }

    /// The engines that the file was given to.
    pub fn coverage(&self, path: &str) -> impl Iterator<Item = (&str, JobCoverage)> {
        self.standings
            .get(path)
            .into_iter()
            .flatten()
            .map(|(engine, standing)| (&**engine, *standing))
    }

    /// Whether some run was over only part of the production files.
    pub fn is_partial(&self) -> bool {
        self.manifests.values().any(|manifest| !manifest.is_full)
    }

    /// The selected files for which `run` found no engine.
    pub fn files_without_engine(&self) -> impl Iterator<Item = &str> {
        self.manifests.values().flat_map(|manifest| &manifest.without_engine).map(String::as_str)
    }

    pub fn has_engine(&self, name: &str) -> bool {
        self.manifests.values().flat_map(|piece| &piece.engines).any(|share| share.name == name)
    }

    pub(super) fn job_of(&self, label: &str) -> Option<&JobRecord> {
        paths::ancestors(label).find_map(|(folder, rest)| {
            self.manifests.get(folder)?.jobs.iter().find(|job| paths::contains(&job.folder, rest))
        })
    }

    fn note(&mut self, engine: &str, path: &str, standing: JobCoverage) {
        let known =
            self.standings.entry(path.into()).or_default().entry(engine.into()).or_insert(standing);
        *known = standing.max(*known);
    }
}

pub fn apply(evidence: &mut Evidence, project: &Project, reports: &mut [ParsedReport]) {
    let pieces = mem::take(&mut evidence.runs.manifests);
    let is_wanted =
        |name: &str| project.plugin_named(name).is_none_or(|plugin| project.may_want(plugin));
    for (label, piece) in &pieces {
        evidence.runs.mismatches.extend(other_source(project, label, piece));
        evidence.warnings.extend(piece.warning());
        for job in piece.jobs.iter().filter(|job| is_wanted(&job.engine)) {
            let folder = paths::join(label, &job.folder);
            let own = reports
                .iter_mut()
                .filter(|report| paths::contains(&folder, &report.input.label))
                .collect();
            evidence.note_job(project, job, folder, own);
        }
    }
    let mut selections =
        pieces.iter().map(|(label, piece)| (label, (&piece.selection, piece.scope)));
    if let Some((first, selection)) = selections.next()
        && let Some((other, _)) = selections.find(|(_, other)| *other != selection)
    {
        evidence
            .runs
            .mismatches
            .push(RunMismatch::OtherSelection { input: other.clone(), other: first.clone() });
    }
    evidence.note_missing(&pieces, is_wanted);
    evidence.runs.manifests = pieces;
}

fn other_source(project: &Project, label: &str, piece: &RunManifest) -> Option<RunMismatch> {
    let head = project.repository.as_ref().ok().and_then(|repository| repository.commit("HEAD"));
    let targets: BTreeMap<_, _> = piece.jobs.iter().flat_map(|job| &job.targets).collect();
    if let Some(commit) =
        piece.commit.clone().filter(|commit| head.is_some_and(|head| head != *commit))
    {
        return Some(RunMismatch::OtherCommit {
            input: label.into(),
            commit,
            paths: targets.into_keys().cloned().collect(),
        });
    }
    let changed =
        targets.into_iter().filter(|(path, hash)| project.tree.content_hash(path) != **hash);
    let paths: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
    (!paths.is_empty()).then(|| RunMismatch::OtherSource { input: label.into(), paths })
}

impl Evidence {
    fn note_job(
        &mut self,
        project: &Project,
        job: &JobRecord,
        folder: String,
        mut reports: Vec<&mut ParsedReport>,
    ) {
        let targets: Vec<_> = job.targets.keys().cloned().collect();
        let vouched = match &job.outcome {
            JobOutcome::NothingToMutate => Some(vec![true; targets.len()]),
            JobOutcome::Stopped { kind: stop, cause } => {
                self.note_stop(*stop, cause, &targets);
                None
            }
            &JobOutcome::Ran { exit, is_clean, skipped_tests, exit_coverage, ref passed_over } => {
                for report in &mut reports {
                    let meaning =
                        if is_clean { ExitMeaning::Clean } else { report.meaning_of(exit) };
                    report.input.note_exits([(exit, meaning)]);
                    report.input.has_manifest = exit_coverage != ExitCoverage::AsEngineExit;
                    if skipped_tests && report.input.clean_test_run == CleanTestRun::Unknown {
                        report.input.clean_test_run = CleanTestRun::Skipped;
                    }
                    keep_targets(project, job, report);
                }
                self.check_output(job, &folder, &reports).then(|| match exit_coverage {
                    ExitCoverage::Targets => {
                        let taken =
                            targets.iter().zip(taken_in(project, &job.root, &targets, &reports));
                        taken
                            .map(|(path, is_taken)| {
                                is_taken && passed_over.binary_search(path).is_err()
                            })
                            .collect()
                    }
                    _ => vec![false; targets.len()],
                })
            }
        };
        for (at, path) in targets.iter().enumerate() {
            let sound = |vouched: &Vec<bool>| {
                if vouched[at] { JobCoverage::Covered } else { JobCoverage::DependsOnReport }
            };
            self.runs.note(&job.engine, path, vouched.as_ref().map_or(JobCoverage::Failed, sound));
        }
        if vouched.is_none() || reports.iter().any(|report| !report.input.is_complete()) {
            self.runs.failed_jobs.insert(folder);
        }
    }

    /// One cause, such as an interruption, can stop many jobs.
    fn note_stop(&mut self, stop: StopKind, cause: &str, targets: &[String]) {
        let is_same = |it: &&mut Reason| matches!(it, Reason::JobStopped { cause: known, .. } if known == cause);
        match self.problems.iter_mut().find(is_same) {
            Some(Reason::JobStopped { paths, .. }) => paths.extend_from_slice(targets),
            _ => self.problems.push(Reason::JobStopped {
                kind: stop,
                cause: cause.into(),
                paths: targets.into(),
            }),
        }
    }

    /// Whether a job's reports are there and sound. If not, some doubt says why.
    fn check_output(
        &mut self,
        job: &JobRecord,
        folder: &str,
        reports: &[&mut ParsedReport],
    ) -> bool {
        let is_unreadable =
            self.problems.iter().filter_map(Reason::input).any(|it| paths::contains(folder, it));
        if reports.is_empty() && !is_unreadable {
            let error =
                InputError::Unrecognised { engines: vec![job.engine.clone()], format: None };
            self.problems.push(Reason::BadInput { input: folder.into(), error });
        }
        !reports.is_empty()
            && !is_unreadable
            && reports.iter().all(|it| it.input.problem().is_none())
    }

    /// Each file has to have been tried by each of its engines, which also shows shards that selected differently.
    fn note_missing(
        &mut self,
        pieces: &BTreeMap<String, RunManifest>,
        is_wanted: impl Fn(&str) -> bool,
    ) {
        let jobs = pieces.values().flat_map(|piece| &piece.jobs);
        let tried: HashSet<_> = jobs
            .flat_map(|job| job.targets.keys().map(move |it| (&job.engine, &job.root, it)))
            .collect();
        let mut untried: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for share in
            pieces.values().flat_map(|piece| &piece.engines).filter(|share| is_wanted(&share.name))
        {
            let left = share
                .files
                .iter()
                .filter(|path| !tried.contains(&(&share.name, &share.root, *path)));
            untried.entry(&share.name).or_default().extend(left);
        }

        let (mut missing, mut sweeps) =
            (BTreeMap::<_, (Vec<_>, BTreeSet<_>)>::new(), BTreeSet::new());
        for (engine, left) in untried {
            let own = pieces.values().filter(|piece| piece.includes_engine(engine));
            let seen: BTreeSet<_> =
                own.map(|piece| (piece.shard.count, piece.shard.index)).collect();
            let mut lost = Vec::new();
            for count in BTreeSet::from_iter(seen.iter().map(|(count, _)| *count)) {
                let absent: Vec<_> =
                    (0..count).filter(|index| !seen.contains(&(count, *index))).collect();
                sweeps.extend((count > 1).then_some((count - absent.len(), count)));
                lost.extend(absent.iter().map(|index| format!("{index}/{count}")));
            }
            left.iter().for_each(|path| self.runs.note(engine, path, JobCoverage::Failed));
            if !lost.is_empty() || !left.is_empty() {
                let (engines, paths) = missing.entry(lost).or_default();
                engines.push(engine.clone());
                paths.extend(left.into_iter().cloned());
            }
        }
        let sweep =
            |(seen, count)| Sweep { name: "run".into(), seen: seen as u64, expected: count as u64 };
        self.sweeps.extend(sweeps.into_iter().map(sweep));
        for (shards, (engines, paths)) in missing {
            self.problems.push(Reason::MissingRun {
                engines,
                shards,
                paths: Vec::from_iter(paths),
            });
        }
    }
}

/// An engine may list other source as untried, or mutate more than it was asked to. That is another shard's, or nobody's.
fn keep_targets(project: &Project, job: &JobRecord, report: &mut ParsedReport) {
    let is_others = |path: &String| {
        !job.targets.contains_key(path)
            && project.classify().is_source(path)
            && project.tree.root.join(path).exists()
    };
    report.files.retain(|file| !file.path.as_ref().is_some_and(is_others));
    report.input.counts = report.files.iter().map(FileResults::counts).sum();
}

/// A report may know better than the command: Mutasaurus passes over a file that no test imports.
fn taken_in(
    project: &Project,
    root: &str,
    targets: &[String],
    reports: &[&mut ParsedReport],
) -> Vec<bool> {
    let from_root: Vec<_> =
        targets.iter().map(|path| paths::relative(root, path).unwrap_or(path).to_owned()).collect();
    let mut taken = vec![false; targets.len()];
    for input in reports.iter().map(|report| &report.input) {
        let answers = match &input.targets {
            Some(recorded) => {
                project.plugins[input.plugin].targeted(recorded, &from_root).unwrap_or_default()
            }
            None => vec![true; targets.len()],
        };
        taken.iter_mut().zip(answers).for_each(|(taken, answer)| *taken |= answer);
    }
    taken
}
