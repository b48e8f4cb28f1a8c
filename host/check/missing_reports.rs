//! Finds the reports that should exist and do not.

use super::CheckInput;
use super::file_status::EngineStatuses;
use crate::config::EngineConfig;
use crate::diagnostics::Reason;
use crate::ingest::Evidence;
use crate::model::{ScopeMode, paths};
use crate::plugin::Plugin;

/// Gives only the most specific explanation, since the broader ones follow from it.
pub fn check(
    input: &CheckInput,
    statuses: &[EngineStatuses],
    is_change_known: bool,
) -> Vec<Reason> {
    let missing = of_configured_engines(input);
    // An input that could not be read is probably the missing report, and has a problem of its own.
    if !missing.is_empty() || input.evidence.has_unreadable_input {
        return missing;
    }
    let reason = of_rules(input).or_else(|| of_all_engines(input, statuses, is_change_known));
    Vec::from_iter(reason)
}

/// Each `[[engine]]` with files in scope must have a report.
fn of_configured_engines(input: &CheckInput) -> Vec<Reason> {
    let evidence = input.evidence;
    let mut missing = Vec::new();
    for (index, engine, plugin) in input.project.configured_engines() {
        // The manifests of `run` already show which of its jobs are missing.
        if !has_files_in_scope(input, engine, plugin) || evidence.runs.has_engine(&engine.name) {
            continue;
        }
        if let Some(not_found) = evidence.missing_configured_reports.get(&index) {
            missing.extend(not_found.iter().cloned());
        } else if !evidence.has_unreadable_input && !has_report(evidence, engine) {
            let root = paths::display(&engine.root).into();
            missing.push(Reason::EngineWithoutReport { engine: engine.name.clone(), root });
        }
    }
    missing
}

/// A language-agnostic engine may mutate source in any language.
pub fn has_files_in_scope(input: &CheckInput, engine: &EngineConfig, plugin: &Plugin) -> bool {
    let CheckInput { project, scope, .. } = input;
    let files = scope.production.iter().chain(&scope.unknown_language);
    files.filter(|path| paths::contains(&engine.root, path)).any(|path| {
        if plugin.patterns.is_language_agnostic() {
            project.classify().is_source(path)
        } else {
            plugin.patterns.is_source(path)
        }
    })
}

fn has_report(evidence: &Evidence, engine: &EngineConfig) -> bool {
    let has_own_report = evidence.reports.iter().any(|report| {
        report.engine == engine.name && report.root.as_ref().is_none_or(|root| *root == engine.root)
    });
    // The engine's mutants may also arrive in another plugin's report, such as a common report.
    has_own_report
        || evidence.files.iter().any(|file| {
            file.engine == engine.name
                && file.path.as_deref().is_none_or(|path| paths::contains(&engine.root, path))
                && evidence.reports_of(file).any(|report| report.engine != engine.name)
        })
}

/// A `[[rule]]` for one engine would pass over no mutants if that engine had no report.
fn of_rules(input: &CheckInput) -> Option<Reason> {
    let CheckInput { project, evidence, scope, .. } = input;
    if evidence.reports.is_empty() && evidence.runs.first().is_none() {
        return None;
    }
    for rule in &project.config.rule {
        let Some(engine) = rule.engine.as_deref() else { continue };
        let Some(plugin) = project.wanted_plugins().find(|plugin| plugin.name() == engine) else {
            continue;
        };
        if evidence.runs.has_engine(engine)
            || evidence.reports.iter().any(|report| report.engine == engine)
            || evidence.files.iter().any(|file| file.engine == engine)
        {
            continue;
        }
        for path in scope.production.iter().filter(|path| plugin.patterns.is_source(path)) {
            if rule.paths.as_ref().is_none_or(|globs| globs.matches(path)) {
                let root = paths::display(project.classify().package_of(path)).into();
                return Some(Reason::EngineWithoutReport { engine: engine.into(), root });
            }
        }
    }
    None
}

/// There is no report at all, although something in scope could be mutated.
fn of_all_engines(
    input: &CheckInput,
    statuses: &[EngineStatuses],
    is_change_known: bool,
) -> Option<Reason> {
    let CheckInput { project, evidence, scope, .. } = input;
    let all_statuses =
        || statuses.iter().flat_map(|engine| &engine.files).map(|(_, status)| status);
    let needs_report =
        scope.mode == ScopeMode::All || all_statuses().any(|status| status.awaits_report());
    if !needs_report || !evidence.reports.is_empty() {
        return None;
    }

    let Some(run) = evidence.runs.first() else {
        let mut engines = Vec::new();
        let mut places = Vec::new();
        for plugin in project.wanted_plugins() {
            engines.push(plugin.name().into());
            places.extend(plugin.about.places.first().cloned());
        }
        return Some(Reason::NoReport { engines, places });
    };

    // `run` started no engine. That is the cause only if no status or unknown change explains it.
    let started_nothing = run.engines.iter().all(|engine| engine.files.is_empty());
    if started_nothing && is_change_known && !all_statuses().any(|status| status.is_problem()) {
        return Some(Reason::NoRunner { paths: run.without_engine.clone(), setup_hint: None });
    }
    None
}
