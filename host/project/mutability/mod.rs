//! Decides whether an engine would make mutants of a file, from what its plugin says and from the
//! file's source.

#[cfg(test)]
mod tests;

use super::Project;
use crate::model::Mutability;
use crate::plugin::{Crash, Plugin};
use crate::source::{Detail, Outline};
use rayon::prelude::*;

/// Returns one answer for each path.
pub fn mutability(
    project: &Project,
    plugin: &Plugin,
    paths: &[String],
) -> Result<Vec<Mutability>, Crash> {
    let assessed = plugin.assess(paths, &project.tree)?;
    let answer = |(path, assessed): (&String, Mutability)| match assessed {
        Mutability::NothingToMutate => assessed,
        _ => why_nothing_to_mutate(project, plugin, path).unwrap_or(assessed),
    };
    Ok(paths.par_iter().zip(assessed).map(answer).collect())
}

/// Returns `None` unless the source shows that the engine has nothing to mutate in the file.
fn why_nothing_to_mutate(project: &Project, plugin: &Plugin, path: &str) -> Option<Mutability> {
    let rules = plugin.mutation_rules(path)?;
    let text = project.tree.read(path)?;
    let outline = Outline::new(path, &text, &plugin.language_of(path)?.markers, Detail::Code)?;
    if rules.may_mutate(&outline) {
        return None;
    }
    // A change with nothing to mutate needs no report, and its reports may even be damaged. An
    // engine that mutates less than the usual one must not excuse that one's report.
    let usual_rules = project.plugins.iter().find_map(|plugin| plugin.mutation_rules(path))?;
    if usual_rules.may_mutate(&outline) {
        Some(Mutability::OnlyForOtherEngine)
    } else {
        Some(Mutability::NothingToMutate)
    }
}
