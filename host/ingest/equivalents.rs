//! Applies `[[equivalent]]`: the survivors that the project has accepted count as ignored.

use super::CollectedRuns;
use super::merge::MergedReports;
use super::step_findings::StepFindings;
use crate::config::{Equivalent, Pattern};
use crate::diagnostics::Warning;
use crate::model::{IdBuilder, Mutant, Status, Strings};
use crate::project::Project;

/// Marks the accepted survivors as ignored, and warns about each entry that accepts no survivor.
pub fn accept(
    project: &Project,
    runs: &CollectedRuns,
    merged: &mut MergedReports,
    strings: &Strings,
) -> StepFindings {
    let entries = &project.config.equivalent;
    let mut findings = StepFindings::default();
    if entries.is_empty() {
        return findings;
    }

    let is_by_line = runs.is_by_line();
    let mut unused: Vec<_> = entries.iter().collect();
    for file in &mut merged.files {
        // A run of changed lines does not try the accepted mutants, so they are pending.
        let skips_accepted = is_by_line
            && file.origins.iter().any(|origin| merged.reports[origin.report].is_narrowed);
        let is_acceptable = |mutant: &Mutant| {
            mutant.status.is_survivor() || (skips_accepted && mutant.status == Status::Pending)
        };
        if !file.mutants.iter().any(is_acceptable) {
            continue;
        }
        let source = project.tree.source_of(file).unwrap_or_default();
        let ids = IdBuilder::new(file, strings, &Vec::from_iter(source.lines())).ids();
        let path = file.path.as_deref().unwrap_or_default();
        for (mutant, id) in file.mutants.iter_mut().zip(ids) {
            let is_accepted_by = |entry: &Equivalent| entry.accepts(path, id, mutant, strings);
            if is_acceptable(mutant) && entries.iter().any(is_accepted_by) {
                unused.retain(|entry| !is_accepted_by(entry));
                mutant.status = Status::Ignored;
            }
        }
    }
    // A run of changed lines cannot tell whether an entry is needed elsewhere.
    if !is_by_line {
        let names = unused.into_iter().filter_map(name_of);
        findings.warnings.extend(names.map(|entry| Warning::UnusedEquivalent { entry }));
    }
    findings
}

/// A warning names an entry by its id, or else by its pattern.
fn name_of(entry: &Equivalent) -> Option<String> {
    entry.id.clone().or_else(|| entry.pattern.as_ref().map(|Pattern(regex)| regex.to_string()))
}
