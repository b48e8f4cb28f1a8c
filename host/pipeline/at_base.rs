//! Tries the mutants that seem to have regressed once more, with the base's own tests. A record can
//! be wrong, and the change must not be blamed for that.

use super::run_engines;
use crate::diagnostics::{RunProgress, Warning};
use crate::ingest::Evidence;
use crate::model::RecheckOutcome;
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::regression::Rechecks;
use crate::run::{FinishedRun, RunOptions};
use crate::schema::ChangeRequest;
use crate::select::{self, Selection};
use crate::terminal;

/// `evidence` and `run` are those of the change, and `options` are those that it ran with.
pub fn try_at_base(
    project: &Project,
    selection: &Selection,
    (evidence, run): (&Evidence, &mut FinishedRun),
    options: RunOptions,
    rechecks: &mut Rechecks,
) {
    let count = rechecks.count(RecheckOutcome::Regressed);
    let Some(base) = selection.base.clone().filter(|_| count > 0 && evidence.problems.is_empty())
    else {
        return;
    };
    terminal::eprint_message(&RunProgress::TryingAtBase { count, base: base.clone() });
    run.release_cached_folder(project);

    let attempt = || -> Result<(), String> {
        let repository = project.repository.as_ref().map_err(|_| String::new())?;
        let changes = repository.changes(&base, |path| project.classify().is_production(path))?;
        let config = selection.old_config(project).and_then(Result::ok);
        let at_base = project
            .at_commit(&base, &changes, config.unwrap_or_else(|| project.config.clone()))
            .map_err(|error| error.to_string())?;
        let mutants = rechecks.seen_from_base(evidence, &changes);
        let options = RunOptions {
            change: ChangeRequest::NoDiff,
            max_mutants: None,
            retry: None,
            rechecks: Some(&RecheckPlan::of_all(&at_base, &mutants)),
            ..options
        };
        let (evidence, _) = run_engines(&at_base, &select::nothing(&at_base), options)
            .map_err(|error| error.to_string())?;
        rechecks.confirm(&at_base, &mutants, &evidence);
        Ok(())
    };
    if let Err(cause) = attempt() {
        rechecks.warnings.push(Warning::NotTriedAtBase { count, cause: Some(cause) });
    }
}
