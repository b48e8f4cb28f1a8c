//! Gives each package its own verdict, from its mutants and the problems that concern it.

use super::gates::Gates;
use super::{JudgedFile, judge_files, new_survivors, reports_of};
use crate::diagnostics::Reason;
use crate::ingest::{Evidence, ReportSummary};
use crate::model::{Counts, Verdict, paths};
use crate::scope::Scope;
use std::collections::{BTreeMap, HashSet};

pub struct PackageVerdict {
    pub name: String,
    pub verdict: Verdict,
    pub counts: Counts,
    /// Some of the package's mutants may or may not be in scope, so it has no score.
    pub is_uncertain: bool,
    pub new: Option<u64>,
}

/// What the problems concern.
#[derive(Default)]
struct ProblemSubjects<'a> {
    has_all_packages: bool,
    sweeps: HashSet<&'a str>,
    inputs: HashSet<&'a str>,
    /// For each file that a problem names, the nearest folder that has results below it.
    folders: HashSet<&'a str>,
}

pub(super) fn judge(
    files: &[JudgedFile],
    problems: &[Reason],
    scope: &Scope,
    evidence: &Evidence,
    gates: &Gates,
) -> Vec<PackageVerdict> {
    let mut files_by_package: BTreeMap<&str, Vec<JudgedFile>> = BTreeMap::new();
    for &file in files {
        files_by_package.entry(&file.scoped.file.package).or_default().push(file);
    }
    let subjects = ProblemSubjects::new(problems, files);

    let mut verdicts = Vec::new();
    for (name, files) in files_by_package {
        // Files that are only listed as having nothing to mutate do not make a package.
        if !files.iter().any(|file| evidence.is_measured(file.scoped.file)) {
            continue;
        }
        let judgement = judge_files(&files, Vec::new(), scope, evidence, gates);
        let has_problem = subjects.include_package(&files, &reports_of(&files, evidence));
        verdicts.push(PackageVerdict {
            name: name.into(),
            verdict: if has_problem { Verdict::Indeterminate } else { judgement.verdict },
            counts: judgement.counts,
            is_uncertain: files.iter().any(|file| file.scoped.uncertain.valid() > 0),
            new: new_survivors(&files),
        });
    }
    verdicts
}

impl<'a> ProblemSubjects<'a> {
    fn new(problems: &'a [Reason], files: &[JudgedFile]) -> Self {
        let mut subjects = Self::default();
        if problems.is_empty() {
            return subjects;
        }
        let with_results = folders_with(files);
        for problem in problems {
            match problem {
                Reason::DiffUnavailable(_)
                | Reason::BadResult { .. }
                | Reason::OtherSelection { .. } => subjects.has_all_packages = true,
                Reason::MissingShard { sweep, .. } => {
                    subjects.sweeps.insert(sweep);
                }
                _ => {
                    subjects.inputs.extend(problem.input().map(String::as_str));
                    for path in problem.paths() {
                        let mut above = paths::folders_above(path);
                        subjects.folders.extend(above.find(|folder| with_results.contains(folder)));
                    }
                }
            }
        }
        subjects
    }

    /// Whether a problem concerns the package that has these files and reports.
    fn include_package(&self, files: &[JudgedFile], reports: &[&ReportSummary]) -> bool {
        let has_problem = |report: &&ReportSummary| {
            self.inputs.contains(report.label.as_str())
                || self.sweeps.contains(report.sweep.as_deref().unwrap_or_default())
        };
        if self.has_all_packages || reports.iter().any(has_problem) {
            return true;
        }
        if self.folders.is_empty() {
            return false;
        }
        // A file without mutants belongs to the same packages as the nearest files that have
        // results, provided that they are within the root of one of the package's reports.
        let roots: HashSet<_> =
            reports.iter().map(|report| report.root.as_deref().unwrap_or_default()).collect();
        folders_with(files).into_iter().any(|folder| {
            self.folders.contains(folder) && roots.iter().any(|root| paths::contains(root, folder))
        })
    }
}

/// Every folder that has one of these files below it.
fn folders_with<'a>(files: &[JudgedFile<'a>]) -> HashSet<&'a str> {
    let file_paths = files.iter().filter_map(|file| file.scoped.file.path.as_deref());
    file_paths.flat_map(paths::folders_above).collect()
}
