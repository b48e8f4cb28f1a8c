//! Gives each package its own verdict, from its mutants and the problems that concern it.

use super::gates::Gates;
use super::{JudgedFile, judge_files, new_survivors, reports_of};
use crate::diagnostics::Reason;
use crate::ingest::{Evidence, ReportSummary};
use crate::model::{Counts, Verdict, paths};
use crate::scope::Scope;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub struct PackageVerdict {
    pub name: String,
    pub verdict: Verdict,
    pub counts: Counts,
    /// Some of the package's mutants may or may not be in scope, so it has no score.
    pub is_uncertain: bool,
    pub new: Option<u64>,
}

/// For each folder, the names of the packages that have results below it.
type PackagesByFolder<'a> = HashMap<&'a str, BTreeSet<&'a str>>;

/// A package with the reports that its files come from.
struct Package<'a> {
    name: &'a str,
    reports: Vec<&'a ReportSummary>,
}

pub(super) fn judge(
    files: &[JudgedFile],
    problems: &[Reason],
    scope: &Scope,
    evidence: &Evidence,
    gates: &Gates,
) -> Vec<PackageVerdict> {
    let mut files_by_package: BTreeMap<&str, Vec<JudgedFile>> = BTreeMap::new();
    let mut by_folder = PackagesByFolder::new();
    for &file in files {
        let results = file.scoped.file;
        files_by_package.entry(&results.package).or_default().push(file);
        for (folder, _) in results.path.iter().flat_map(|path| paths::ancestors(path)) {
            by_folder.entry(folder).or_default().insert(&results.package);
        }
    }

    let mut verdicts = Vec::new();
    for (name, files) in files_by_package {
        // Files that are only listed as having nothing to mutate do not make a package.
        if !files.iter().any(|file| evidence.is_measured(file.scoped.file)) {
            continue;
        }
        let package = Package { name, reports: reports_of(&files, evidence) };
        let own_problems =
            problems.iter().filter(|problem| package.is_affected(problem, &by_folder));
        let judgement =
            judge_files(&files, own_problems.cloned().collect(), scope, evidence, gates);
        verdicts.push(PackageVerdict {
            name: name.into(),
            verdict: judgement.verdict,
            counts: judgement.counts,
            is_uncertain: files.iter().any(|file| file.scoped.uncertain.valid() > 0),
            new: new_survivors(&files),
        });
    }
    verdicts
}

impl Package<'_> {
    fn is_affected(&self, problem: &Reason, by_folder: &PackagesByFolder) -> bool {
        match problem {
            Reason::DiffUnavailable(_)
            | Reason::BadResult { .. }
            | Reason::OtherSelection { .. } => true,
            Reason::MissingShard { sweep, .. } => self
                .reports
                .iter()
                .any(|report| report.sweep.as_deref().unwrap_or_default() == sweep),
            _ => {
                problem.paths().iter().any(|path| self.owns(path, by_folder))
                    || self.reports.iter().any(|report| problem.input() == Some(&report.label))
            }
        }
    }

    /// A file without mutants belongs to the same packages as the nearest files that have results,
    /// provided that they are within the root of one of this package's reports.
    fn owns(&self, path: &str, by_folder: &PackagesByFolder) -> bool {
        for (folder, _) in paths::ancestors(path) {
            if let Some(packages) = by_folder.get(folder) {
                let mut roots = self.reports.iter().map(|report| report.root.as_deref());
                return packages.contains(self.name)
                    && roots.any(|root| paths::contains(root.unwrap_or_default(), folder));
            }
        }
        false
    }
}
