//! Tries the mutants that seem to have regressed once more, with the base's own tests. A record can
//! be wrong, and the change must not be blamed for that.

use super::run_engines;
use crate::diagnostics::{RunProgress, Warning};
use crate::git::Repository;
use crate::ingest::Evidence;
use crate::model::{FileChange, RecheckOutcome};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::regression::{Rechecks, base};
use crate::run::RunOptions;
use crate::schema::ChangeRequest;
use crate::select::{self, Selection};
use crate::terminal;

/// `evidence` is that of the change, and `options` are those that it ran with. An error is the
/// warning that says why no engine could be started at the base.
pub fn try_at_base(
    project: &Project,
    selection: &Selection,
    evidence: &Evidence,
    options: RunOptions,
    rechecks: &mut Rechecks,
) -> Result<(), Warning> {
    let (Some(base), Ok(repository)) = (&selection.base, &project.repository) else {
        return Ok(());
    };
    let count = rechecks.count(RecheckOutcome::Regressed);
    let not_tried = |cause: String| Warning::NotTriedAtBase { count, cause: Some(cause) };
    let is_production = |path: &str| project.classify().is_production(path);
    let changes = repository.changes(base, is_production).map_err(not_tried)?;
    let paths = links_and_submodules(project, repository, &changes);
    if !paths.is_empty() {
        return Err(Warning::BaseNotRestored { count, paths });
    }

    terminal::eprint_message(&RunProgress::TryingAtBase { count, base: base.clone() });
    let config = selection.old_config(project).and_then(Result::ok);
    let at_base = project
        .at_commit(base, &changes, config.unwrap_or_else(|| project.config.clone()))
        .map_err(|error| not_tried(error.to_string()))?;
    let mutants = base::mutants_to_try(rechecks, evidence, &changes);
    let plan = RecheckPlan::of_all(&at_base, &mutants);
    let options = RunOptions {
        change: ChangeRequest::NoDiff,
        max_mutants: None,
        retry: None,
        rechecks: Some(&plan),
        ..options
    };
    let (evidence, _) = run_engines(&at_base, &select::nothing(&at_base), options)
        .map_err(|error| not_tried(error.to_string()))?;
    base::confirm(rechecks, &at_base, &mutants, &evidence);
    Ok(())
}

/// Only files can be put back as they were at the base. A run with a newer submodule of test data
/// would make a regressed mutant look old.
fn links_and_submodules(
    project: &Project,
    repository: &Repository,
    changes: &[FileChange],
) -> Vec<String> {
    let is_link_or_folder = |path: &String| {
        project.tree.root.join(path).symlink_metadata().is_ok_and(|found| !found.is_file())
            && !repository.status.untracked.contains(path)
    };
    changes.iter().filter_map(|change| change.new.clone()).filter(is_link_or_folder).collect()
}
