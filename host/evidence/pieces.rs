//! Joins the pieces of a `run`: what became of each job, and which pieces are missing or of other source.

use super::report::Report;
use super::{Evidence, File, Sweep};
use crate::finding::{Fault, Reason, Stop};
use crate::manifest::{self, Job, Manifest, Outcome, Vouching};
use crate::paths;
use crate::plugin::wit::{Baseline, ExitMeaning};
use crate::project::Project;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;

/// Empty unless some input is a piece.
#[derive(Default)]
pub struct Run {
    /// By the labels of their folders.
    pub pieces: BTreeMap<String, Manifest>,
    /// The labels of the folders of the jobs that went wrong.
    pub failed: BTreeSet<String>,
    /// They say that it is about another change, so they hold even if this one has nothing to judge.
    pub elsewhere: Vec<Reason>,
    /// By path, then by engine.
    standings: HashMap<String, BTreeMap<String, Standing>>,
}

/// What it would mean that an engine has no mutants for one of its files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Vouched,
    /// Only its report can tell.
    Open,
    /// Another reason says why.
    Doubted,
}

impl Run {
    pub fn first(&self) -> Option<&Manifest> {
        self.pieces.values().next()
    }

    /// If all pieces have the same.
    pub fn lane(&self) -> Option<&str> {
        Some(&*self.first()?.lane).filter(|lane| self.pieces.values().all(|piece| piece.lane == *lane))
    }

    /// The engines that the file was given to.
    pub fn standings(&self, path: &str) -> impl Iterator<Item = (&str, Standing)> {
        self.standings.get(path).into_iter().flatten().map(|(engine, standing)| (&**engine, *standing))
    }

    pub fn has_engine(&self, name: &str) -> bool {
        self.pieces.values().flat_map(|piece| &piece.engines).any(|share| share.name == name)
    }

    pub(super) fn job_of(&self, label: &str) -> Option<&Job> {
        paths::splits(label)
            .find_map(|(folder, rest)| self.pieces.get(folder)?.jobs.iter().find(|job| paths::holds(&job.folder, rest)))
    }

    fn note(&mut self, engine: &str, path: &str, standing: Standing) {
        let known = self.standings.entry(path.into()).or_default().entry(engine.into()).or_insert(standing);
        *known = standing.max(*known);
    }
}

pub fn apply(evidence: &mut Evidence, project: &Project, reports: &mut [Report]) {
    let pieces = mem::take(&mut evidence.run.pieces);
    let is_wanted = |name: &str| project.plugin_named(name).is_none_or(|plugin| project.may_want(plugin));
    for (label, piece) in &pieces {
        evidence.run.elsewhere.extend(other_source(project, label, piece));
        evidence.warnings.extend(piece.warning());
        for job in piece.jobs.iter().filter(|job| is_wanted(&job.engine)) {
            let folder = paths::join(label, &job.folder);
            let own = reports.iter_mut().filter(|report| paths::holds(&folder, &report.input.label)).collect();
            evidence.note_job(project, job, folder, own);
        }
    }
    let mut selections = pieces.iter().map(|(label, piece)| (label, (&piece.selection, piece.scope)));
    if let Some((first, selection)) = selections.next()
        && let Some((other, _)) = selections.find(|(_, other)| *other != selection)
    {
        evidence.run.elsewhere.push(Reason::OtherSelection { input: other.clone(), other: first.clone() });
    }
    evidence.note_missing(&pieces, is_wanted);
    evidence.run.pieces = pieces;
}

fn other_source(project: &Project, label: &str, piece: &Manifest) -> Option<Reason> {
    let head = project.repository.as_ref().ok().and_then(|repository| repository.commit("HEAD"));
    let targets: BTreeMap<_, _> = piece.jobs.iter().flat_map(|job| &job.targets).collect();
    if let Some(commit) = piece.commit.clone().filter(|commit| head.is_some_and(|head| head != *commit)) {
        return Some(Reason::OtherCommit {
            input: label.into(),
            commit,
            paths: targets.into_keys().cloned().collect(),
        });
    }
    let changed = targets.into_iter().filter(|(path, hash)| manifest::hash(&project.tree, path) != **hash);
    let paths: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
    (!paths.is_empty()).then(|| Reason::Stale { input: label.into(), paths })
}

impl Evidence {
    fn note_job(&mut self, project: &Project, job: &Job, folder: String, mut reports: Vec<&mut Report>) {
        let targets: Vec<_> = job.targets.keys().cloned().collect();
        let vouched = match &job.outcome {
            Outcome::Idle => Some(vec![true; targets.len()]),
            Outcome::Stopped { stop, cause } => {
                self.note_stop(*stop, cause, &targets);
                None
            }
            &Outcome::Ran { exit, is_clean, skipped_tests, vouching, ref passed_over } => {
                for report in &mut reports {
                    let meaning = if is_clean { ExitMeaning::Clean } else { report.meaning_of(exit) };
                    report.input.note_exits([(exit, meaning)]);
                    report.input.has_manifest = vouching != Vouching::Exit;
                    if skipped_tests && report.input.baseline == Baseline::Unknown {
                        report.input.baseline = Baseline::Skipped;
                    }
                    keep_targets(project, job, report);
                }
                self.check_output(job, &folder, &reports).then(|| match vouching {
                    Vouching::Targets => {
                        let taken = targets.iter().zip(taken_in(project, &job.root, &targets, &reports));
                        taken.map(|(path, is_taken)| is_taken && passed_over.binary_search(path).is_err()).collect()
                    }
                    _ => vec![false; targets.len()],
                })
            }
        };
        for (at, path) in targets.iter().enumerate() {
            let sound = |vouched: &Vec<bool>| if vouched[at] { Standing::Vouched } else { Standing::Open };
            self.run.note(&job.engine, path, vouched.as_ref().map_or(Standing::Doubted, sound));
        }
        if vouched.is_none() || reports.iter().any(|report| !report.input.is_complete()) {
            self.run.failed.insert(folder);
        }
    }

    /// One cause, such as an interruption, can stop many jobs.
    fn note_stop(&mut self, stop: Stop, cause: &str, targets: &[String]) {
        let is_same = |it: &&mut Reason| matches!(it, Reason::Stopped { cause: known, .. } if known == cause);
        match self.doubts.iter_mut().find(is_same) {
            Some(Reason::Stopped { paths, .. }) => paths.extend_from_slice(targets),
            _ => self.doubts.push(Reason::Stopped { stop, cause: cause.into(), paths: targets.into() }),
        }
    }

    /// Whether a job's reports are there and sound. If not, some doubt says why.
    fn check_output(&mut self, job: &Job, folder: &str, reports: &[&mut Report]) -> bool {
        let is_unreadable = self.doubts.iter().filter_map(Reason::input).any(|it| paths::holds(folder, it));
        if reports.is_empty() && !is_unreadable {
            let fault = Fault::Unknown { engines: vec![job.engine.clone()], disguise: None };
            self.doubts.push(Reason::BadInput { input: folder.into(), fault });
        }
        !reports.is_empty() && !is_unreadable && reports.iter().all(|it| it.input.doubt().is_none())
    }

    /// Each file has to have been tried by each of its engines, which also shows shards that selected differently.
    fn note_missing(&mut self, pieces: &BTreeMap<String, Manifest>, is_wanted: impl Fn(&str) -> bool) {
        let jobs = pieces.values().flat_map(|piece| &piece.jobs);
        let tried: HashSet<_> =
            jobs.flat_map(|job| job.targets.keys().map(move |it| (&job.engine, &job.root, it))).collect();
        let mut untried: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for share in pieces.values().flat_map(|piece| &piece.engines).filter(|share| is_wanted(&share.name)) {
            let left = share.files.iter().filter(|path| !tried.contains(&(&share.name, &share.root, *path)));
            untried.entry(&share.name).or_default().extend(left);
        }

        let (mut missing, mut sweeps) = (BTreeMap::<_, (Vec<_>, BTreeSet<_>)>::new(), BTreeSet::new());
        for (engine, left) in untried {
            let own = pieces.values().filter(|piece| piece.covers(engine));
            let seen: BTreeSet<_> = own.map(|piece| (piece.shard.count, piece.shard.index)).collect();
            let mut lost = Vec::new();
            for count in BTreeSet::from_iter(seen.iter().map(|(count, _)| *count)) {
                let absent: Vec<_> = (0..count).filter(|index| !seen.contains(&(count, *index))).collect();
                sweeps.extend((count > 1).then_some((count - absent.len(), count)));
                lost.extend(absent.iter().map(|index| format!("{index}/{count}")));
            }
            left.iter().for_each(|path| self.run.note(engine, path, Standing::Doubted));
            if !lost.is_empty() || !left.is_empty() {
                let (engines, paths) = missing.entry(lost).or_default();
                engines.push(engine.clone());
                paths.extend(left.into_iter().cloned());
            }
        }
        let sweep = |(seen, count)| Sweep { name: "run".into(), seen: seen as u64, expected: count as u64 };
        self.sweeps.extend(sweeps.into_iter().map(sweep));
        for (shards, (engines, paths)) in missing {
            self.doubts.push(Reason::MissingPiece { engines, shards, paths: Vec::from_iter(paths) });
        }
    }
}

/// An engine may list other source as untried, or mutate more than it was asked to. That is another shard's, or nobody's.
fn keep_targets(project: &Project, job: &Job, report: &mut Report) {
    let is_others = |path: &String| {
        !job.targets.contains_key(path) && project.is_source(path) && project.tree.root.join(path).exists()
    };
    report.files.retain(|file| !file.path.as_ref().is_some_and(is_others));
    report.input.counts = report.files.iter().map(File::counts).sum();
}

/// A report may know better than the command: Mutasaurus passes over a file that no test imports.
fn taken_in(project: &Project, root: &str, targets: &[String], reports: &[&mut Report]) -> Vec<bool> {
    let from_root: Vec<_> = targets.iter().map(|path| paths::below(root, path).unwrap_or(path).to_owned()).collect();
    let mut taken = vec![false; targets.len()];
    for input in reports.iter().map(|report| &report.input) {
        let answers = match &input.targets {
            Some(recorded) => project.plugins[input.plugin].targeted(recorded, &from_root).unwrap_or_default(),
            None => vec![true; targets.len()],
        };
        taken.iter_mut().zip(answers).for_each(|(taken, answer)| *taken |= answer);
    }
    taken
}
