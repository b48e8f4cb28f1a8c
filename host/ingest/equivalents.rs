//! Applies `[[equivalent]]`: the survivors that the project has accepted count as ignored.

use super::Evidence;
use crate::config::{Equivalent, Pattern};
use crate::diagnostics::Warning;
use crate::model::{FileResults, IdBuilder, Mutant, Status, Strings};
use crate::project::Project;

pub fn accept(evidence: &mut Evidence, project: &Project) {
    let entries = &project.config.equivalent;
    let mut unused: Vec<_> = entries.iter().collect();
    let has_survivors =
        |file: &&mut FileResults| !entries.is_empty() && file.counts().survivors() > 0;
    for file in evidence.files.iter_mut().filter(has_survivors) {
        let source = project.tree.source_of(file).unwrap_or_default();
        let ids = IdBuilder::new(file, &evidence.strings, &Vec::from_iter(source.lines())).ids();
        let path = file.path.as_deref().unwrap_or_default();
        for (mutant, id) in
            file.mutants.iter_mut().zip(ids).filter(|(mutant, _)| mutant.status.is_survivor())
        {
            let id = id.to_string();
            let accepts = |entry: &Equivalent| match (&entry.id, &entry.paths, &entry.pattern) {
                (_, Some(paths), Some(pattern)) => {
                    paths.matches(path) && describes(pattern, mutant, &evidence.strings)
                }
                (accepted, ..) => {
                    accepted.as_ref().is_some_and(|accepted| accepted.eq_ignore_ascii_case(&id))
                }
            };
            if entries.iter().any(accepts) {
                unused.retain(|entry| !accepts(entry));
                mutant.status = Status::Ignored;
            }
        }
    }
    let name = |entry: &Equivalent| {
        entry.id.clone().or_else(|| Some(entry.pattern.as_ref()?.0.to_string()))
    };
    evidence.warnings.extend(
        unused.into_iter().filter_map(name).map(|entry| Warning::UnusedEquivalent { entry }),
    );
}

/// The rest of the source line is left out on purpose: with it, a pattern would excuse the mutant's neighbours too.
fn describes(Pattern(pattern): &Pattern, mutant: &Mutant, strings: &Strings) -> bool {
    let [original, replacement] =
        [mutant.original, mutant.replacement].map(|it| strings.get(it).unwrap_or_default());
    pattern.is_match(&format!("{original} -> {replacement}"))
        || strings.get(mutant.description).is_some_and(|it| pattern.is_match(it))
}
