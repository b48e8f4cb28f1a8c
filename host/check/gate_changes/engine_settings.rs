//! Says what a change did to an engine's settings. Only the plugin knows what they mean, so the
//! warning names the files that are now excluded, and otherwise quotes the changed lines.

use crate::check::CheckInput;
use crate::diagnostics::{GateChange, Warning};
use crate::model::{Mutability, paths};
use crate::plugin::Plugin;
use crate::select::{ChangedSettings, SettingsOwner};
use regex::Regex;
use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, LazyLock};

const BRACKETS: [char; 7] = ['[', ']', '{', '}', '(', ')', ';'];
static VERSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(\.[0-9]+)+").expect("valid"));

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
            changes.extend(changed_lines(plugin, settings));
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

/// The lines that the settings gained and lost. Formatting, comments and a new version of the
/// engine do not count.
fn changed_lines(plugin: &Plugin, settings: &ChangedSettings) -> Vec<GateChange> {
    let [old, new] = [&settings.old, &settings.new].map(|text| lines_with_settings(text));
    let is_manifest = plugin.patterns.is_manifest(&settings.path);
    let comparable = |line: &str| {
        let names_engine =
            plugin.about.keywords.iter().any(|word| line.to_lowercase().contains(word.trim()));
        let line =
            if is_manifest && names_engine { VERSION.replace_all(line, "") } else { line.into() };
        // In YAML, the indentation says which setting a line belongs to.
        let is_yaml = !is_manifest && matches!(paths::extension(&settings.path), "yml" | "yaml");
        if is_yaml {
            line.into_owned()
        } else {
            line.replace([' ', '\t', ','], "").replace('\'', "\"")
        }
    };
    let whole = |lines: &[&str]| String::from_iter(lines.iter().map(|line| comparable(line)));
    if whole(&old) == whole(&new) {
        return Vec::new();
    }

    let only_in = |lines: &[&str], others: &[&str]| -> Vec<String> {
        let others: HashSet<_> = others.iter().map(|line| comparable(line)).collect();
        let own = lines.iter().filter(|line| !others.contains(&comparable(line)));
        let texts = own.map(|line| line.trim().trim_end_matches(','));
        texts.filter(|text| !text.trim_matches(BRACKETS).is_empty()).map(String::from).collect()
    };
    let (added, removed) = (only_in(&new, &old), only_in(&old, &new));
    if added.is_empty() && removed.is_empty() {
        return vec![GateChange::MovedLines];
    }
    let mut changes = Vec::new();
    if !added.is_empty() {
        changes.push(GateChange::AddedLines(added));
    }
    if !removed.is_empty() {
        changes.push(GateChange::RemovedLines(removed));
    }
    changes
}

fn lines_with_settings(text: &str) -> Vec<&str> {
    let is_comment = |line: &str| line.starts_with('#') || line.starts_with("//");
    text.lines().filter(|line| !line.trim().is_empty() && !is_comment(line.trim())).collect()
}
