//! Checks the reports of engines that make no mutants in code that no test reaches. Such code would
//! otherwise be left out of the score, although it is the least tested of all.

use super::CheckInput;
use super::file_status::{EngineStatuses, FileStatus};
use crate::diagnostics::Reason;
use crate::model::{LineRange, LineSet};
use std::collections::BTreeMap;

/// Returns a gap for each such report that lacks mutants for code in scope.
pub fn check(input: &CheckInput, statuses: &[EngineStatuses]) -> Vec<Reason> {
    let evidence = input.evidence;
    if input.allow_unmeasured
        || evidence.reports.iter().all(|report| report.omits_uncovered.is_none())
    {
        return Vec::new();
    }
    let mut gaps: BTreeMap<(&String, &String), Vec<String>> = BTreeMap::new();
    for engine in statuses {
        for &(path, status) in &engine.files {
            let mut reports =
                evidence.reports_over(path).filter(|report| report.engine == engine.engine);
            let omission =
                reports.find_map(|report| Some((&report.label, report.omits_uncovered.as_ref()?)));
            if let Some(omission) = omission
                && lacks_mutants(input, engine.engine, path, status)
            {
                gaps.entry(omission).or_default().push(path.into());
            }
        }
    }
    let gap = |((input, cause), paths): ((&String, &String), _)| Reason::UncoveredCode {
        input: input.clone(),
        paths,
        cause: cause.clone(),
    };
    gaps.into_iter().map(gap).collect()
}

fn lacks_mutants(input: &CheckInput, engine: &str, path: &str, status: FileStatus) -> bool {
    use FileStatus::{CoveredByExitCode, CoveredByRun, ListedWithoutMutants, Mutated};
    match status {
        CoveredByRun | ListedWithoutMutants | CoveredByExitCode(_) => true,
        Mutated => has_changed_logic_without_mutants(input, engine, path),
        _ => false,
    }
}

/// Whether a changed function with logic has no mutant, or a changed calculation or comparison has
/// none. Code that the engine always skips does not count.
fn has_changed_logic_without_mutants(input: &CheckInput, engine: &str, path: &str) -> bool {
    let Some(change) = input.selection.changed_code(input.project).get(path) else { return false };
    let rules = input.project.mutation_rules(engine, path);

    let mutants = input.evidence.results_for(path).iter().flat_map(|file| &file.mutants);
    // A mutant without a line may be anywhere.
    let Some(mutated) = mutants.map(|mutant| mutant.lines()).collect::<Option<LineSet>>() else {
        return false;
    };
    let is_changed =
        |lines: &&LineRange| change.lines.range(lines.first..=lines.last).next().is_some();
    change.functions.iter().any(|function| {
        let mut changed_operations = function.operations.iter().filter(is_changed);
        rules.expects_mutants_in(function)
            && rules.reason_to_skip(function).is_none()
            && (!mutated.touches(function.lines)
                || changed_operations.any(|lines| !mutated.touches(*lines)))
    })
}
