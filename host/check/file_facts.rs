//! Collects the facts from which `file_status.rs` decides the status of each production file.

use super::CheckInput;
use super::clean_exits::{self, MutatedPackages};
use super::file_status::{
    CleanExit, CoveringExit, EngineStatuses, FileFacts, FileStatus, file_status,
};
use crate::diagnostics::ReportKind;
use crate::ingest::{Evidence, JobCoverage, ReportSummary};
use crate::model::{FileResults, SeenSource, paths};
use crate::plugin::{Crash, Plugin};
use crate::project;
use crate::select::Changes;
use rayon::prelude::*;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::OnceLock;

/// An engine whose files are being checked.
struct CheckedEngine<'a> {
    /// The plugin's index in `Project::plugins`.
    index: usize,
    plugin: &'a Plugin,
    /// The folders in which the project configures the engine.
    configured_folders: HashSet<&'a str>,
    /// The files for which `run` would find the engine. `None` if the plugin cannot tell.
    detected_files: OnceLock<Option<HashSet<String>>>,
    /// Whether the change touches a test in one of the engine's languages.
    has_changed_tests: bool,
}

impl CheckedEngine<'_> {
    fn is_configured_above(&self, path: &str) -> bool {
        paths::folders_above(path).any(|folder| self.configured_folders.contains(folder))
    }
}

/// The status of each production file in scope, for each engine that knows the file's language.
pub fn statuses_by_engine<'a>(input: &CheckInput<'a>) -> Vec<EngineStatuses<'a>> {
    let project = input.project;
    let mut engines = Vec::new();
    for (index, plugin) in project.plugins.iter().enumerate() {
        let has_files = input.scope.production.iter().any(|path| plugin.patterns.is_source(path));
        if project.wants(plugin) && has_files {
            let configured_folders = project.configured_folders(plugin);
            let changes = input.selection.all_changes();
            let has_changed_tests = (changes.iter().flat_map(|change| change.paths()))
                .any(|path| plugin.patterns.is_source(path) && project.classify().is_test(path));
            engines.push(CheckedEngine {
                index,
                plugin,
                configured_folders,
                detected_files: OnceLock::new(),
                has_changed_tests,
            });
        }
    }
    // If two engines miss the same file, the first is named. That should be the configured one.
    engines.sort_by_key(|engine| engine.configured_folders.is_empty());
    engines.iter().map(|engine| statuses(input, engine)).collect()
}

fn statuses<'a>(input: &CheckInput<'a>, engine: &CheckedEngine<'a>) -> EngineStatuses<'a> {
    let production = input.scope.production.par_iter();
    let without_engine: HashSet<_> = input.evidence.runs.files_without_engine().collect();
    let mut files: Vec<(&str, FileFacts)> = production
        .filter(|path| engine.plugin.patterns.is_source(path))
        .map(|&path| (path, facts_from_evidence(input, engine, &without_engine, path)))
        .collect();

    // The remaining facts take calls of the plugin, so they are asked for in batches.
    let mut plugin_failure = None;
    let first_without_mutants = files.iter().find(|(_, facts)| needs_explanation(facts));
    if let Some(&(first_path, _)) = first_without_mutants {
        let asked = ask_mutability(input, engine.plugin, &mut files)
            .and_then(|()| ask_clean_exits(input, engine, &mut files));
        plugin_failure = asked.err().map(|crash| crash.into_reason(first_path.into()));
    }

    let first_without_engine = files.iter().find(|(path, _)| without_engine.contains(path));
    EngineStatuses {
        engine: engine.plugin.name(),
        setup_hint: first_without_engine.and_then(|(path, _)| engine.plugin.setup_hint(path)),
        files: files.into_iter().map(|(path, facts)| (path, file_status(&facts))).collect(),
        plugin_failure,
    }
}

fn needs_explanation(facts: &FileFacts) -> bool {
    !facts.has_mutants && facts.is_responsible
}

/// All facts but `mutability` and `clean_exit`. Most files have mutants or belong to another
/// engine, and no further fact is looked up for them.
fn facts_from_evidence(
    input: &CheckInput,
    engine: &CheckedEngine,
    without_engine: &HashSet<&str>,
    path: &str,
) -> FileFacts {
    let evidence = input.evidence;
    if own_results(evidence, engine, path).any(|file| evidence.is_measured(file)) {
        return FileFacts { has_mutants: true, ..FileFacts::UNEXPLAINED };
    }
    if !is_responsible(input, engine, path) {
        return FileFacts { is_responsible: false, ..FileFacts::UNEXPLAINED };
    }
    FileFacts {
        is_covered_by_run: is_covered_by_run(evidence, engine.plugin.name(), path)
            && input.project.tree.is_checked_out(path),
        is_listed: is_listed(evidence, engine, path),
        has_failed_job: has_failed_job(evidence, path),
        is_required: is_required(input, engine, path),
        // A report that was given beside the collected runs may come from the missing engine.
        has_no_runner: without_engine.contains(path)
            && evidence.reports_over(path).all(|report| report.has_manifest),
        is_allowed: input.allow_unmeasured,
        report: report_kind(evidence, engine, path),
        ..FileFacts::UNEXPLAINED
    }
}

/// The results for a file that carry the engine's name or that its plugin read.
fn own_results<'a>(
    evidence: &'a Evidence,
    engine: &CheckedEngine,
    path: &str,
) -> impl Iterator<Item = &'a FileResults> {
    evidence.results_for(path).iter().filter(move |file| {
        file.engine == engine.plugin.name()
            || evidence.reports_of(file).any(|report| report.plugin == engine.index)
    })
}

/// Decides which of the engines that know a file's language must have results for the file.
fn is_responsible(input: &CheckInput, engine: &CheckedEngine, path: &str) -> bool {
    let CheckInput { project, evidence, .. } = input;
    let knows_language = |plugin: &Plugin| plugin.patterns.is_source(path);

    // First, the engines that `run` gave the file to.
    let mut assigned: Vec<_> = evidence.runs.coverage(path).map(|(name, _)| name).collect();
    assigned.retain(|name| project.plugin_named(name).is_some_and(knows_language));
    if !assigned.is_empty() {
        return assigned.contains(&engine.plugin.name());
    }

    // Otherwise, the engines whose reports have the nearest root above the file.
    let mut reports: Vec<_> = evidence.distinct_reports_over(path).collect();
    reports.retain(|report| knows_language(&project.plugins[report.plugin]));
    let depth = |report: &ReportSummary| report.root.as_ref().map(String::len);
    if let Some(nearest) = reports.iter().map(|report| depth(report)).max() {
        return reports
            .iter()
            .any(|report| report.plugin == engine.index && depth(report) == nearest);
    }

    // With no such report, the engines that are configured above the file, and the usual engine for
    // the language. A language-agnostic report with mutants for the file relieves them.
    let usual = project.wanted_plugins().find(|plugin| knows_language(plugin));
    let is_usual = usual.is_some_and(|usual| usual.name() == engine.plugin.name());
    (is_usual || engine.is_configured_above(path)) && !evidence.has_mutants_for(path)
}

/// Whether a job of `run` took the file in and ended cleanly. If the file was not given to
/// `engine`, another engine's job counts, provided that its report is about the file's language.
pub fn is_covered_by_run(evidence: &Evidence, engine: &str, path: &str) -> bool {
    let jobs: Vec<_> = evidence.runs.coverage(path).collect();
    if let Some((_, coverage)) = jobs.iter().find(|(name, _)| *name == engine) {
        return *coverage == JobCoverage::Covered;
    }
    jobs.iter().any(|(name, coverage)| {
        *coverage == JobCoverage::Covered
            && evidence.reports_over(path).any(|report| report.engine == *name)
    })
}

pub fn has_failed_job(evidence: &Evidence, path: &str) -> bool {
    evidence.runs.coverage(path).any(|(_, coverage)| coverage == JobCoverage::Failed)
}

/// Some engines list a file in which they found nothing, together with its source. If that source
/// is out of date, `stale.rs` says so. Where the engine has no report over the file, any engine's
/// listing counts.
fn is_listed(evidence: &Evidence, engine: &CheckedEngine, path: &str) -> bool {
    let has_source =
        |file: &FileResults| file.origins.iter().any(|origin| origin.source != SeenSource::Unknown);
    if evidence.reports_over(path).any(|report| report.plugin == engine.index) {
        own_results(evidence, engine, path).any(has_source)
    } else {
        evidence.results_for(path).iter().any(has_source)
    }
}

/// Whether a file must have results. Many projects mutate only part of their code, so an unchanged
/// file must only if something shows that it was meant to be mutated.
fn is_required(input: &CheckInput, engine: &CheckedEngine, path: &str) -> bool {
    let CheckInput { project, selection, evidence, scope, .. } = input;
    if selection.change_to(path).is_some() {
        return true;
    }
    // `run` gave the file to an engine.
    if evidence.runs.coverage(path).next().is_some() {
        return true;
    }
    // `run` mutated only some files, and its results must not pass for those of the whole scope.
    let is_partial = evidence.runs.is_partial() || evidence.is_narrowed_to_lines();
    if is_partial && !selection.is_diff_unavailable() {
        return true;
    }
    // The configuration names the file as production, and no log can have counted its mutants.
    if project.config.scope.production.is_some() && !evidence.may_be_in_tally(path) {
        return true;
    }
    // The reports over the file have no mutants at all, so the engine most likely found no file.
    let mut reports = evidence.reports_over(path).peekable();
    if reports.peek().is_some() {
        return reports.all(|report| report.counts.total() == 0 && !report.has_manifest);
    }
    // The change may affect any file, and there is no report at all for this file's language.
    let may_be_affected = scope.is_widened || matches!(selection.changes, Changes::BaseNotFound);
    if may_be_affected && !evidence.reports.iter().any(|report| report.covers_language_of(path)) {
        return is_set_up(input, engine, path);
    }
    // A test of the file's package changed, and no report covers the file.
    scope.is_widened
        && selection.packages_with_changed_tests.contains(project.classify().package_of(path))
}

/// Whether the project seems to run the engine on a file. A stray script in another language, such
/// as a page's JavaScript in a Python project, has no engine.
fn is_set_up(input: &CheckInput, engine: &CheckedEngine, path: &str) -> bool {
    if engine.has_changed_tests || engine.is_configured_above(path) {
        return true;
    }
    let detected = engine.detected_files.get_or_init(|| {
        let setups = engine.plugin.detect(&input.project.tree).ok()?;
        let files = setups.into_iter().flat_map(|setup| setup.files);
        engine.plugin.can_be_detected().then(|| files.collect())
    });
    match detected {
        Some(files) => files.contains(path),
        None => input.project.classify().own_package_of(path).is_some(),
    }
}

fn report_kind(evidence: &Evidence, engine: &CheckedEngine, path: &str) -> ReportKind {
    let mut named = ReportKind::NoReport;
    for report in evidence.reports_over(path).filter(|report| report.plugin == engine.index) {
        let kind = if report.has_mutants_without_file {
            ReportKind::Log
        } else if report.exited_cleanly() {
            ReportKind::ReportWithCleanExit
        } else {
            ReportKind::Report
        };
        named = named.max(kind);
    }
    named
}

/// Sets `mutability` for the files that have no mutants.
fn ask_mutability(
    input: &CheckInput,
    plugin: &Plugin,
    files: &mut [(&str, FileFacts)],
) -> Result<(), Crash> {
    let mut asked: Vec<_> =
        files.iter_mut().filter(|(_, facts)| needs_explanation(facts)).collect();
    let mut paths = Vec::new();
    for (path, facts) in &mut asked {
        paths.push(path.to_string());
        facts.mutability = None;
    }
    let answers = project::mutability(input.project, plugin, &paths)?;
    for ((_, facts), answer) in asked.into_iter().zip(answers) {
        facts.mutability = Some(answer);
    }
    Ok(())
}

/// Sets `clean_exit` for the files that would otherwise be gaps. If a clean exit covers such a file,
/// the engine looked at it and found nothing.
fn ask_clean_exits(
    input: &CheckInput,
    engine: &CheckedEngine,
    files: &mut [(&str, FileFacts)],
) -> Result<(), Crash> {
    let packages = LazyCell::new(|| MutatedPackages::new(input));
    let mut gaps: Vec<_> = files.iter_mut().filter(|(_, facts)| is_gap(facts)).collect();
    for (index, report) in input.evidence.reports.iter().enumerate() {
        // For a collected run, the manifest decides what the exit covers.
        if report.plugin != engine.index || !report.exited_cleanly() || report.has_manifest {
            continue;
        }
        let Some(root) = &report.root else { continue };
        let below_root = paths::range_below(root, &gaps, |(path, _)| path);
        let mut open: Vec<_> =
            gaps[below_root].iter_mut().filter(|(_, facts)| is_gap(facts)).collect();
        if open.is_empty() {
            continue;
        }
        let paths: Vec<_> = open.iter().map(|(path, _)| *path).collect();
        let answers = clean_exits::covers(input, engine.plugin, index, &paths, &packages);
        let exit = CoveringExit { report: index, is_whole_root: report.targets.is_none() };
        for (position, (_, facts)) in open.iter_mut().enumerate() {
            facts.clean_exit = match &answers {
                Ok(covered) if covered[position] => CleanExit::Covers(exit),
                Ok(_) => CleanExit::DoesNotCover,
                Err(_) => CleanExit::PluginFailed,
            };
        }
        answers?;
    }
    Ok(())
}

fn is_gap(facts: &FileFacts) -> bool {
    matches!(file_status(facts), FileStatus::Gap(_))
}
