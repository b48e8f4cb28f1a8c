//! Applies `[[equivalent]]`: the survivors that the project has accepted count as ignored.

use super::step_findings::StepFindings;
use crate::config::{Equivalent, Pattern};
use crate::diagnostics::Warning;
use crate::model::{FileResults, IdBuilder, Mutant, Status, Strings};
use crate::project::Project;

/// Marks the accepted survivors as ignored, and warns about each entry that accepts no survivor.
pub fn accept(project: &Project, files: &mut [FileResults], strings: &Strings) -> StepFindings {
    let entries = &project.config.equivalent;
    let mut findings = StepFindings::default();
    if entries.is_empty() {
        return findings;
    }

    let mut unused: Vec<_> = entries.iter().collect();
    for file in files.iter_mut().filter(|file| file.counts().survivors() > 0) {
        let source = project.tree.source_of(file).unwrap_or_default();
        let ids = IdBuilder::new(file, strings, &Vec::from_iter(source.lines())).ids();
        let path = file.path.as_deref().unwrap_or_default();
        for (mutant, id) in file.mutants.iter_mut().zip(ids) {
            if !mutant.status.is_survivor() {
                continue;
            }
            let id = id.to_string();
            let is_accepted_by = |entry| accepts(entry, path, &id, mutant, strings);
            if entries.iter().any(is_accepted_by) {
                unused.retain(|entry| !is_accepted_by(entry));
                mutant.status = Status::Ignored;
            }
        }
    }
    for entry in unused.into_iter().filter_map(name_of) {
        findings.warnings.push(Warning::UnusedEquivalent { entry });
    }
    findings
}

fn accepts(entry: &Equivalent, path: &str, id: &str, mutant: &Mutant, strings: &Strings) -> bool {
    if let (Some(paths), Some(pattern)) = (&entry.paths, &entry.pattern) {
        return paths.matches(path) && describes(pattern, mutant, strings);
    }
    entry.id.as_ref().is_some_and(|accepted| accepted.eq_ignore_ascii_case(id))
}

/// The pattern does not see the rest of the source line, because it would then also accept the
/// other mutants on that line.
fn describes(Pattern(pattern): &Pattern, mutant: &Mutant, strings: &Strings) -> bool {
    let original = strings.get(mutant.original).unwrap_or_default();
    let replacement = strings.get(mutant.replacement).unwrap_or_default();
    pattern.is_match(&format!("{original} -> {replacement}"))
        || strings.get(mutant.description).is_some_and(|description| pattern.is_match(description))
}

/// A warning names an entry by its id, or else by its pattern.
fn name_of(entry: &Equivalent) -> Option<String> {
    entry.id.clone().or_else(|| entry.pattern.as_ref().map(|Pattern(regex)| regex.to_string()))
}
