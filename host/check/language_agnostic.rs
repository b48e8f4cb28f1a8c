//! Checks the reports of plugins that have no language, such as the common report.
//!
//! Such a report may be about changed files that no selection lists, because no plugin knows their
//! language. So a change to those files is not simply a change with nothing to judge.

use super::file_facts::{has_failed_job, is_covered_by_run};
use super::file_status::{EngineStatuses, FileFacts, FileStatus, file_status};
use super::{CheckInput, missing_reports};
use crate::diagnostics::{Reason, ReportKind};
use crate::ingest::Evidence;
use crate::model::paths;
use std::collections::BTreeSet;

/// The statuses of the changed files in unknown languages, for each language-agnostic report. A
/// report is responsible for the files below its root whose extension occurs in the report.
pub fn statuses_by_report<'a>(input: &CheckInput<'a>) -> Vec<EngineStatuses<'a>> {
    let CheckInput { project, evidence, scope, .. } = *input;
    let mut statuses = Vec::new();
    for (index, report) in evidence.reports.iter().enumerate() {
        if !project.plugins[report.plugin].patterns.is_language_agnostic() {
            continue;
        }
        let extensions = extensions_in_report(evidence, index);
        let mut files = Vec::new();
        for &path in &scope.unknown_language {
            let facts = FileFacts {
                has_mutants: evidence.has_mutants_for(path),
                is_responsible: extensions.contains(paths::extension(path))
                    && project.classify().is_source(path)
                    && report.root.as_ref().is_none_or(|root| paths::contains(root, path)),
                is_covered_by_run: is_covered_by_run(evidence, &report.engine, path),
                is_listed: scope.has_results_for(path),
                has_failed_job: has_failed_job(evidence, path),
                is_allowed: input.allow_unmeasured,
                ..FileFacts::UNEXPLAINED
            };
            files.push((path, file_status(&facts)));
        }
        let engine = &report.engine;
        statuses.push(EngineStatuses { engine, setup_hint: None, files, plugin_failure: None });
    }
    statuses
}

fn extensions_in_report(evidence: &Evidence, report: usize) -> BTreeSet<&str> {
    let files = evidence.files.iter();
    files
        .filter(|file| file.origins.iter().any(|origin| origin.report == report))
        .filter_map(|file| file.path.as_deref())
        .map(paths::extension)
        .collect()
}

/// Returns a gap for each report that omits files. The same list of files is named only once, and
/// not at all if a collected run that was made from other source already names it.
pub fn gaps(reports: &[EngineStatuses], evidence: &Evidence) -> Vec<Reason> {
    let mut named: Vec<Vec<String>> = Vec::new();
    for mismatch in &evidence.runs.mismatches {
        named.push(mismatch.paths().into());
    }
    let mut gaps = Vec::new();
    for report in reports {
        let paths: Vec<_> = report.paths_with(FileStatus::is_problem).map(String::from).collect();
        if !paths.is_empty() && !named.contains(&paths) {
            named.push(paths.clone());
            let engine = report.engine.into();
            gaps.push(Reason::Gap { engine, paths, report: ReportKind::NoReport });
        }
    }
    gaps
}

/// Whether a language-agnostic engine may have mutants in the change that the scope does not show.
pub fn may_concern_change(input: &CheckInput, reports: &[EngineStatuses]) -> bool {
    let CheckInput { project, selection, evidence, scope, .. } = input;

    // A report omits a changed file of its kind.
    if reports.iter().flat_map(|report| &report.files).any(|(_, status)| status.is_problem()) {
        return true;
    }
    // A report has a problem, so nothing shows which files it is about.
    if evidence.has_language_agnostic_problem && !scope.unknown_language.is_empty() {
        return true;
    }
    // `run` gave a changed file to such an engine.
    for (engine, _) in selection.changed_paths().flat_map(|path| evidence.runs.coverage(path)) {
        if project.plugin_named(engine).is_some_and(|plugin| plugin.patterns.is_language_agnostic())
        {
            return true;
        }
    }
    // Such an engine is configured above a changed source file.
    for (_, engine, plugin) in project.configured_engines() {
        if plugin.patterns.is_language_agnostic()
            && missing_reports::has_files_in_scope(input, engine, plugin)
        {
            return true;
        }
    }
    // A report counts mutants without a path, and they may be in a changed file.
    let without_path = scope.files.iter().filter(|scoped| scoped.file.path.is_none());
    without_path.flat_map(|scoped| &scoped.paths).any(|path| scope.unknown_language.contains(path))
}
