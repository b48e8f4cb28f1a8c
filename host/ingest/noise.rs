//! Applies the noise rules: the mutants that they match count as ignored, whatever became of them.
//! So a run that did not try those mutants is judged like one that did.

use super::Evidence;
use crate::model::{FileResults, ScopeMode, SelectionMode, Status};
use crate::noise::NoiseRules;
use crate::project::Project;
use crate::select::Selection;
use rayon::prelude::*;

/// `scope` is `None` for `--scope auto`.
pub fn ignore(
    project: &Project,
    selection: &Selection,
    scope: Option<ScopeMode>,
    mut evidence: Evidence,
) -> Evidence {
    let rules = NoiseRules::new(&project.config.noise, scope);
    if rules.is_empty() {
        return evidence;
    }
    let Evidence { files, reports, strings, .. } = &mut evidence;
    let judges_all =
        scope.map_or(selection.mode == SelectionMode::Full, |mode| mode == ScopeMode::All);
    // A report may have far more files than are judged, and each would have to be parsed. A run
    // has other files than the changed ones only for its rechecks.
    let may_be_judged = |file: &&mut FileResults| {
        judges_all
            || file.path.as_ref().is_none_or(|path| selection.change_to(path).is_some())
            || file.origins.iter().any(|origin| reports[origin.report].has_manifest)
    };
    files.par_iter_mut().filter(may_be_judged).for_each(|file| {
        let answers = rules.of_file(&project.tree, file, strings);
        for (mutant, noise) in file.mutants.iter_mut().zip(answers) {
            if noise.is_some() {
                (mutant.status, mutant.noise) = (Status::Ignored, noise);
            }
        }
    });
    evidence
}
