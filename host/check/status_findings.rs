//! Derives from the statuses of the production files everything that follows from them: problems,
//! warnings, exemptions, and whether there is anything to mutate.

use super::Findings;
use super::file_status::{CoveringExit, EngineStatuses, FileStatus};
use crate::diagnostics::{Reason, ReportKind, Warning};
use crate::ingest::Evidence;
use crate::select::Selection;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// A file for which an engine has no mutants and needs none. The common report lists such a file
/// without mutants, so that it is no gap when that report is judged again.
#[derive(Debug, PartialEq)]
pub struct ExemptFile {
    pub path: String,
    pub engine: String,
}

pub fn check(engines: &[EngineStatuses], selection: &Selection, evidence: &Evidence) -> Findings {
    let mut warnings = whole_root_warnings(engines, evidence);
    warnings.extend(unchanged_unmeasured_warning(engines, evidence));
    Findings { problems: problems(engines, |path| selection.change_to(path).is_some()), warnings }
}

fn problems(engines: &[EngineStatuses], is_changed: impl Fn(&str) -> bool) -> Vec<Reason> {
    // A file that has no runner or no report at all is named once, with the first engine.
    let (mut named_without_runner, mut named_without_report) = (HashSet::new(), HashSet::new());
    let mut problems = Vec::new();
    for engine in engines {
        let mut without_runner: Vec<String> = Vec::new();
        let mut gaps: BTreeMap<ReportKind, Vec<String>> = BTreeMap::new();
        for &(path, status) in &engine.files {
            if status == FileStatus::NoRunner && named_without_runner.insert(path) {
                without_runner.push(path.into());
            }
            if let FileStatus::Gap(report) = status
                && (report != ReportKind::NoReport || named_without_report.insert(path))
            {
                gaps.entry(report).or_default().push(path.into());
            }
        }

        if !without_runner.is_empty() {
            // A message names only the first few files, and the changed ones matter most.
            without_runner.sort_by_key(|path| !is_changed(path));
            let setup_hint = engine.setup_hint.map(String::from);
            problems.push(Reason::NoRunner { paths: without_runner, setup_hint });
        }
        for (report, paths) in gaps {
            problems.push(Reason::Gap { engine: engine.engine.into(), paths, report });
        }
        problems.extend(engine.plugin_failure.clone());
    }
    problems
}

/// A clean exit is weak evidence for a file if the report does not say what the run was to mutate.
fn whole_root_warnings(engines: &[EngineStatuses], evidence: &Evidence) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for engine in engines {
        for (exit, paths) in files_by_covering_exit(engine) {
            if exit.is_whole_root {
                let input = evidence.reports[exit.report].label.clone();
                warnings.push(Warning::ExitCoversRoot { input, paths });
            }
        }
    }
    warnings
}

fn unchanged_unmeasured_warning(
    engines: &[EngineStatuses],
    evidence: &Evidence,
) -> Option<Warning> {
    let mut paths = BTreeSet::new();
    for engine in engines {
        for path in engine.paths_with(|status| status == FileStatus::NotRequired) {
            if !evidence.has_mutants_for(path) && !evidence.may_be_in_tally(path) {
                paths.insert(path.to_owned());
            }
        }
    }
    // With no report at all, `missing_reports.rs` has said so already.
    if paths.is_empty() || evidence.reports.is_empty() {
        return None;
    }
    Some(Warning::UnchangedUnmeasured { paths: paths.into_iter().collect() })
}

pub fn exempt_files(engines: &[EngineStatuses]) -> Vec<ExemptFile> {
    use FileStatus::{CoveredByRun, ExcludedByEngine, NothingToMutate, OnlyForOtherEngine};
    let mut exempt = Vec::new();
    for engine in engines {
        let mut paths: Vec<String> = engine
            .paths_with(|status| {
                matches!(
                    status,
                    NothingToMutate | OnlyForOtherEngine | ExcludedByEngine | CoveredByRun
                )
            })
            .map(String::from)
            .collect();
        paths.extend(files_by_covering_exit(engine).into_values().flatten());
        for path in paths {
            exempt.push(ExemptFile { path, engine: engine.engine.into() });
        }
    }
    exempt
}

/// Whether none of these files has anything to mutate. For each file, some engine must say so, and
/// no engine may have mutants for it or be able to make any.
pub fn have_nothing_to_mutate(
    files: &BTreeSet<&str>,
    engines: &[EngineStatuses],
    evidence: &Evidence,
) -> bool {
    let mut without_logic = HashSet::new();
    for engine in engines {
        if engine.files.iter().any(|(_, status)| status.may_be_mutable()) {
            return false;
        }
        without_logic.extend(engine.paths_with(|status| status == FileStatus::NothingToMutate));
    }
    files.iter().all(|path| without_logic.contains(path) && !evidence.has_mutants_for(path))
}

fn files_by_covering_exit(engine: &EngineStatuses) -> BTreeMap<CoveringExit, Vec<String>> {
    let mut by_exit: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(path, status) in &engine.files {
        if let FileStatus::CoveredByExitCode(exit) = status {
            by_exit.entry(exit).or_default().push(path.into());
        }
    }
    by_exit
}

#[cfg(test)]
mod tests {
    use super::*;
    use FileStatus::*;

    fn engine<'a>(engine: &'a str, files: &[(&'a str, FileStatus)]) -> EngineStatuses<'a> {
        EngineStatuses { engine, setup_hint: None, files: files.into(), plugin_failure: None }
    }

    /// Each problem as its code and its files.
    fn summary(engines: &[EngineStatuses]) -> Vec<String> {
        let line = |problem: &Reason| format!("{} {}", problem.code(), problem.paths().join(" "));
        problems(engines, |_| true).iter().map(line).collect()
    }

    #[test]
    fn gaps_are_grouped_by_the_kind_of_report_and_explained_files_are_no_problem() {
        let files = [
            ("a", Gap(ReportKind::Log)),
            ("b", Gap(ReportKind::Report)),
            ("c", Gap(ReportKind::Log)),
            ("d", NoRunner),
            ("e", Allowed),
            ("f", NotRequired),
            ("g", ListedWithoutMutants),
        ];
        assert_eq!(summary(&[engine("x", &files)]), ["no-runner d", "gap b", "gap a c"]);
    }

    #[test]
    fn a_file_without_any_report_is_named_once_but_each_report_that_omits_it_is_named() {
        let files = [("a", Gap(ReportKind::NoReport)), ("b", Gap(ReportKind::Report))];
        assert_eq!(
            summary(&[engine("x", &files), engine("y", &files)]),
            ["gap a", "gap b", "gap b"]
        );
    }

    #[test]
    fn only_files_that_an_engine_is_known_to_have_no_mutants_for_are_exempt() {
        let exit = CoveringExit { report: 0, is_whole_root: false };
        let files = [
            ("a", NothingToMutate),
            ("b", ExcludedByEngine),
            ("c", CoveredByRun),
            ("d", CoveredByExitCode(exit)),
            ("e", Allowed),
            ("f", NotRequired),
            ("g", JobFailed),
        ];
        let exempt = exempt_files(&[engine("x", &files)]);
        assert_eq!(Vec::from_iter(exempt.iter().map(|file| &*file.path)), ["a", "b", "c", "d"]);
    }

    #[test]
    fn one_engine_having_nothing_to_mutate_does_not_excuse_another() {
        let has_nothing = |first, second| {
            let engines = [engine("x", &[("a", first)]), engine("y", &[("a", second)])];
            have_nothing_to_mutate(&BTreeSet::from(["a"]), &engines, &Evidence::default())
        };
        assert!(has_nothing(NothingToMutate, OtherEngine));
        assert!(has_nothing(NothingToMutate, ExcludedByEngine));
        assert!(!has_nothing(NothingToMutate, Gap(ReportKind::NoReport)));
        assert!(!has_nothing(NothingToMutate, PluginFailed));
        assert!(!has_nothing(ExcludedByEngine, OtherEngine));
    }
}
