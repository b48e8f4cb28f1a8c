//! Applies `[[equivalent]]`: the survivors that the project has accepted count as ignored.

use super::Evidence;
use crate::config::{Equivalent, Pattern};
use crate::diagnostics::Warning;
use crate::model::{Mutant, Status};
use crate::project::Project;
use crate::select::{Acceptance, Equivalents, Selection};

/// Marks the accepted survivors as ignored, and warns about each entry that accepts no survivor.
pub fn accept(project: &Project, selection: &Selection, mut evidence: Evidence) -> Evidence {
    let entries = &project.config.equivalent;
    if entries.is_empty() {
        return evidence;
    }
    let equivalents = Equivalents::new(project, selection);
    let Evidence { files, reports, strings, runs, warnings, .. } = &mut evidence;
    let is_by_line = runs.is_by_line();
    let mut is_used = vec![false; entries.len()];
    for file in files {
        // A run of changed lines does not try the accepted mutants, so they are pending.
        let skips_accepted =
            is_by_line && file.origins.iter().any(|origin| reports[origin.report].is_narrowed);
        let is_acceptable = |mutant: &Mutant| {
            mutant.status.is_survivor() || (skips_accepted && mutant.status == Status::Pending)
        };
        if !file.mutants.iter().any(is_acceptable) {
            continue;
        }
        let answers = equivalents.of_file(file, strings, is_acceptable);
        let may_be_renumbered = equivalents.may_renumber(file);
        for (mutant, Acceptance { id, entries }) in file.mutants.iter_mut().zip(answers) {
            if may_be_renumbered {
                mutant.id = Some(strings.intern(&id.to_string()));
            }
            for entry in entries {
                is_used[entry] = true;
                mutant.status = Status::Ignored;
            }
        }
    }
    // A run of changed lines cannot tell whether an entry is needed elsewhere.
    if !is_by_line {
        let unused = entries.iter().zip(is_used).filter(|(_, is_used)| !is_used);
        let names = unused.filter_map(|(entry, _)| name_of(entry));
        warnings.extend(names.map(|entry| Warning::UnusedEquivalent { entry }));
    }
    evidence
}

/// A warning names an entry by its id, or else by its pattern.
fn name_of(entry: &Equivalent) -> Option<String> {
    entry.id.clone().or_else(|| entry.pattern.as_ref().map(|Pattern(regex)| regex.to_string()))
}
