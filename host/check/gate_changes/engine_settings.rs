//! Says what a change did to an engine's settings. Only the plugin knows what they mean, so the
//! warning names the files that are now excluded, and otherwise quotes the changed lines.

use crate::check::CheckInput;
use crate::diagnostics::{GateChange, Warning};
use crate::model::{Mutability, paths};
use crate::plugin::Plugin;
use crate::select::{ChangedSettings, SettingsOwner};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub fn check(input: &CheckInput) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (index, plugin) in input.project.plugins.iter().enumerate() {
        let mut changed: Vec<_> = input.selection.changed_settings.iter().collect();
        changed.retain(|settings| settings.owner == SettingsOwner::Engine(index));
        if changed.is_empty() || !input.project.wants(plugin) {
            continue;
        }
        let mut excluded = newly_excluded(input, plugin, &changed).unwrap_or_default();
        for settings in changed {
            let package = input.project.classify().package_of(&settings.path);
            let paths: Vec<_> =
                excluded.extract_if(.., |path| paths::contains(package, path)).collect();
            let mut changes = Vec::new();
            if !paths.is_empty() {
                changes.push(GateChange::Excluded { paths });
            }
            changes.extend(changed_lines(settings));
            if !changes.is_empty() {
                let (path, engine) = (settings.path.clone(), plugin.name().into());
                warnings.push(Warning::EngineSettingsChanged { path, engine, changes });
            }
        }
    }
    warnings
}

/// The production files that the engine's settings exclude now and did not before. Returns `None`
/// if the plugin crashes.
fn newly_excluded(
    input: &CheckInput,
    plugin: &Plugin,
    changed: &[&ChangedSettings],
) -> Option<Vec<String>> {
    let CheckInput { project, selection, .. } = input;
    let classify = project.classify();
    let packages: BTreeSet<_> =
        changed.iter().map(|settings| classify.package_of(&settings.path)).collect();
    let files: BTreeSet<_> =
        packages.iter().flat_map(|package| project.tree.files_in(package)).collect();
    let is_mutated = |path: &&str| plugin.patterns.is_source(path) && classify.is_production(path);
    let files: Vec<_> = files.into_iter().filter(is_mutated).map(String::from).collect();

    let now = plugin.assess(&files, &project.tree).ok()?;
    let excluded: Vec<_> = (files.into_iter().zip(now))
        .filter_map(|(path, now)| (now == Mutability::Excluded).then_some(path))
        .collect();

    let old_text = |path: &String| (path.clone(), selection.old_text(project, path));
    let old_texts = changed.iter().map(|settings| old_text(&settings.path)).collect();
    let before = plugin.assess(&excluded, &Arc::new(project.tree.with_texts(old_texts))).ok()?;
    let answers = excluded.into_iter().zip(before);
    Some(
        answers
            .filter_map(|(path, before)| (before != Mutability::Excluded).then_some(path))
            .collect(),
    )
}

/// The lines that the settings gained and lost. Their order, indentation and comments do not count.
fn changed_lines(settings: &ChangedSettings) -> Vec<GateChange> {
    let only_in = |text: &str, other: &str| -> Vec<String> {
        let others: HashSet<_> = lines_with_settings(other).collect();
        lines_with_settings(text).filter(|line| !others.contains(line)).map(String::from).collect()
    };
    let (added, removed) =
        (only_in(&settings.new, &settings.old), only_in(&settings.old, &settings.new));
    let mut changes = Vec::new();
    if !added.is_empty() {
        changes.push(GateChange::AddedLines(added));
    }
    if !removed.is_empty() {
        changes.push(GateChange::RemovedLines(removed));
    }
    changes
}

fn lines_with_settings(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(|line| line.trim().trim_end_matches(','));
    lines.filter(|line| {
        line.contains(char::is_alphanumeric) && !line.starts_with('#') && !line.starts_with("//")
    })
}
