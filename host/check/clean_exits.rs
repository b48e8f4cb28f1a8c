//! Decides which files an engine's clean exit vouches for: only those that the engine could have
//! seen.

use super::CheckInput;
use crate::ingest::ReportSummary;
use crate::model::paths;
use crate::plugin::{Crash, Plugin};
use std::collections::HashSet;

/// For each report, by index, the packages in which it has mutants.
pub struct MutatedPackages<'a>(HashSet<(usize, &'a str)>);

impl<'a> MutatedPackages<'a> {
    pub fn new(input: &CheckInput<'a>) -> Self {
        let mut packages = HashSet::new();
        for file in input.evidence.files.iter().filter(|file| file.has_mutants()) {
            let package = file.path.as_ref().map(|path| package_of(input, path));
            for origin in &file.origins {
                packages.insert((origin.report, package.unwrap_or_default()));
            }
        }
        Self(packages)
    }
}

/// Says for each of these files whether the run of the report with this index looked at it. The
/// files must be below the report's root.
pub fn covers(
    input: &CheckInput,
    plugin: &Plugin,
    index: usize,
    files: &[&str],
    packages: &MutatedPackages,
) -> Result<Vec<bool>, Crash> {
    let report = &input.evidence.reports[index];
    let mut answers = match &report.targets {
        Some(targets) if !files.is_empty() => {
            let root = report.root.as_deref().unwrap_or_default();
            let from_root = |path: &&str| paths::relative(root, path).unwrap_or(path).to_owned();
            plugin.targeted(targets, &Vec::from_iter(files.iter().map(from_root)))?
        }
        _ => {
            files.iter().map(|path| is_likely_seen(input, index, report, path, packages)).collect()
        }
    };
    for (path, is_covered) in files.iter().zip(&mut answers) {
        *is_covered &= input.project.tree.is_checked_out(path);
    }
    Ok(answers)
}

/// A report that records no targets shows that the engine looked at a package by having mutants in
/// it. Without those, the engine may have passed over the package, or found no file at all.
fn is_likely_seen(
    input: &CheckInput,
    index: usize,
    report: &ReportSummary,
    path: &str,
    MutatedPackages(packages): &MutatedPackages,
) -> bool {
    let package = package_of(input, path);
    // A log does not say where its killed mutants are.
    if report.has_mutants_without_file || packages.contains(&(index, package)) {
        return true;
    }
    // An engine that is limited to the diff rightly has no mutants if no function changed.
    let change = input.selection.changed_code(input.project).get(path);
    change.is_some_and(|change| change.ranges.is_some() && change.functions.is_empty())
}

/// A folder with a `src` of its own counts too, because a Gradle module needs no manifest.
fn package_of<'a>(input: &CheckInput, path: &'a str) -> &'a str {
    let package = input.project.classify().own_package_of(path).unwrap_or_default();
    let mut inside = paths::ancestors(path).take_while(|(folder, _)| folder.len() > package.len());
    inside.find(|(_, rest)| rest.starts_with("src/")).map_or(package, |(folder, _)| folder)
}
