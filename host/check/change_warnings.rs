//! Warns about the parts of a change that the score does not show: mutation that is switched off,
//! tests that may now kill less, and logic that has no mutants.

use super::CheckInput;
use super::file_status::{EngineStatuses, FileStatus};
use crate::diagnostics::{FunctionPlace, UnmutatedCause, Warning};
use crate::ingest::ReportSummary;
use crate::model::{FileResults, LineRange, Mutant, ScopeMode, SeenSource};
use crate::select::{self, ChangedCode, EditedTests};
use crate::source::{FunctionOutline, MutationRules};
use std::cell::LazyCell;
use std::collections::HashMap;

pub fn check(
    input: &CheckInput,
    changed_code: &ChangedCode,
    statuses: &[EngineStatuses],
) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, code) in changed_code {
        if !code.switched_off.is_empty() {
            let lines = code.switched_off.iter().copied().collect();
            warnings.push(Warning::GateChanged { path: path.to_string(), lines });
        }
    }
    warnings.extend(tests_not_rechecked(input));

    let engines = engines_that_looked(statuses);
    for (path, code) in changed_code {
        // An engine without a plugin of its own has no statuses, but may have mutants.
        let with_mutants = input.evidence.results_for(path).iter().find(|file| file.has_mutants());
        let engine =
            engines.get(&**path).copied().or(with_mutants.map(|file| file.engine.as_str()));
        if let Some(engine) = engine {
            warnings.extend(unmutated_code(input, path, &code.functions, engine));
        }
    }
    warnings
}

/// A test may have killed a mutant in any file, so only the scope `all` or a recheck judges what
/// it killed.
fn tests_not_rechecked(input: &CheckInput) -> Option<Warning> {
    if input.scope.mode == ScopeMode::All || input.is_rechecked {
        return None;
    }
    let edited = select::edited_tests(input.project, input.selection);
    if edited.is_empty() {
        return None;
    }
    let (paths, names) =
        edited.into_iter().map(|EditedTests { path, names, .. }| (path, names)).unzip();
    Some(Warning::TestsNotRechecked { paths, names })
}

/// For each file, the first engine whose results for it are taken to be complete. Any other file is
/// either a problem already, or one that the user chose to leave without mutants.
fn engines_that_looked<'a>(statuses: &[EngineStatuses<'a>]) -> HashMap<&'a str, &'a str> {
    use FileStatus::*;
    let mut engines = HashMap::new();
    for engine in statuses {
        for &(path, status) in &engine.files {
            if matches!(
                status,
                Mutated
                    | NothingToMutate
                    | CoveredByRun
                    | ListedWithoutMutants
                    | CoveredByExitCode(_)
            ) {
                engines.entry(path).or_insert(engine.engine);
            }
        }
    }
    engines
}

/// Returns one warning for each cause.
fn unmutated_code(
    input: &CheckInput,
    path: &str,
    changed_functions: &[FunctionOutline],
    engine: &str,
) -> Vec<Warning> {
    let rules = input.project.mutation_rules(engine, path);
    let results = input.evidence.results_for(path);
    let mut unmutated = unmutated_functions(input, changed_functions, rules, results);
    let text = LazyCell::new(|| input.project.tree.read(path));
    if unmutated.is_empty() || !shows_every_mutant(input, path, results, || text.as_ref()) {
        return Vec::new();
    }

    let mut warnings = Vec::new();
    let cause_of = |function: &FunctionOutline| match rules.reason_to_skip(function) {
        Some(context) => UnmutatedCause::SkippedByEngine(context),
        None if is_known_to_be_current(input, path, results) => UnmutatedCause::Filtered,
        None => UnmutatedCause::OldOrFiltered,
    };
    while let Some(cause) = unmutated.first().map(|function| cause_of(function)) {
        let functions =
            Vec::from_iter(unmutated.extract_if(.., |function| cause_of(function) == cause));
        let other_engine = match cause {
            UnmutatedCause::SkippedByEngine(_) => engine_that_mutates(input, path, &functions),
            _ => None,
        };
        let place = |function: &FunctionOutline| FunctionPlace {
            name: function.name.clone(),
            line: function.line,
        };
        warnings.push(Warning::UnmutatedCode {
            path: path.into(),
            functions: functions.into_iter().map(place).collect(),
            engine: engine.into(),
            cause,
            other_engine,
        });
    }
    warnings
}

/// An engine that `run` can find and start, and that would make mutants in all of these functions.
fn engine_that_mutates(
    input: &CheckInput,
    path: &str,
    functions: &[&FunctionOutline],
) -> Option<String> {
    for plugin in input.project.plugins.iter().filter(|plugin| plugin.can_be_detected()) {
        if let Some(rules) = plugin.mutation_rules(path)
            && functions.iter().all(|function| rules.expects_mutants_in(function))
            && functions.iter().all(|function| rules.reason_to_skip(function).is_none())
        {
            return Some(plugin.name().into());
        }
    }
    None
}

/// A function inside one that is returned is left out, since it has the same cause.
fn unmutated_functions<'a>(
    input: &CheckInput,
    functions: &'a [FunctionOutline],
    rules: &MutationRules,
    results: &[FileResults],
) -> Vec<&'a FunctionOutline> {
    let mutants = || results.iter().flat_map(|file| &file.mutants);
    let mut lines: Vec<_> = mutants().filter_map(|mutant| Some(mutant.lines()?.first)).collect();
    lines.sort_unstable();
    let without_line: Vec<_> = mutants().filter(|mutant| mutant.lines().is_none()).collect();

    let mut unmutated: Vec<&FunctionOutline> = Vec::new();
    for function in functions {
        let LineRange { first, last } = function.lines;
        let next_mutant = lines.get(lines.partition_point(|line| *line < first));
        let has_mutant = next_mutant.is_some_and(|line| *line <= last)
            || without_line.iter().any(|mutant| may_be_in(input, mutant, function));
        let is_inside_last = unmutated.last().is_some_and(|outer| last < outer.lines.last);
        if !has_mutant && !is_inside_last && rules.expects_mutants_in(function) {
            unmutated.push(function);
        }
    }
    unmutated
}

/// A mutant without a line may be in any function, unless its symbol names another one.
fn may_be_in(input: &CheckInput, mutant: &Mutant, function: &FunctionOutline) -> bool {
    let (Some(symbol), Some(name)) = (input.evidence.strings.get(mutant.symbol), &function.name)
    else {
        return true;
    };
    // A mutant of a nested function may carry the name of the function around it.
    let own_name = symbol.rsplit(['.', ':']).next().unwrap_or(symbol);
    name.split(['.', ':']).any(|part| part == own_name)
}

/// Whether the results list every mutant of the file, at the lines that the file has now. Where
/// they do not, another check says so.
fn shows_every_mutant<'a>(
    input: &CheckInput,
    path: &str,
    results: &[FileResults],
    text: impl Fn() -> Option<&'a String>,
) -> bool {
    let evidence = input.evidence;
    let is_complete = |file: &FileResults| {
        file.tally.total() == 0
            && file.origins.iter().all(|origin| origin.source.matches(&text) != Some(false))
            && evidence.reports_of(file).all(|report| report.mutated_lines(path).is_none())
    };
    let is_partial =
        |report: &ReportSummary| report.has_mutants_without_file || !report.ended_well();
    results.iter().all(is_complete) && !evidence.reports_over(path).any(is_partial)
}

/// Whether the engine saw the whole file as it is now, so that its report cannot be too old.
fn is_known_to_be_current(input: &CheckInput, path: &str, results: &[FileResults]) -> bool {
    let mut origins = results.iter().flat_map(|file| &file.origins);
    input.evidence.runs.coverage(path).next().is_some()
        || origins.any(|origin| matches!(origin.source, SeenSource::Hash(_)))
}
