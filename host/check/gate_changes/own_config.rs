//! Compares `mutjury.toml` with the version from before the change. Only what makes a pass easier
//! is reported.

use crate::check::CheckInput;
use crate::config::{Config, Equivalent};
use crate::diagnostics::{GateChange, Warning};
use crate::model::{Gate, ScopeChoice};
use crate::project::Project;
use std::collections::HashSet;
use std::fmt::Display;

pub fn check(input: &CheckInput) -> Option<Warning> {
    let CheckInput { project, selection, .. } = input;
    let path = &project.config.path;
    let old = selection.old_config(project)?;
    // Under `--config-from-base`, the project's configuration is the old one.
    let new = Config::parse(&project.tree.read(path).unwrap_or_default());
    let changes = match (old, new) {
        (Ok(old), Ok(new)) => loosenings(project, &old, &new),
        _ => vec![GateChange::Unknown],
    };
    (!changes.is_empty()).then(|| Warning::ConfigLoosened { path: path.clone(), changes })
}

fn loosenings(project: &Project, old: &Config, new: &Config) -> Vec<GateChange> {
    let mut changes = loosened_gates(old, new);

    let (before, after) = (project.classify_by(old), project.classify_by(new));
    let is_dropped =
        |path: &&str| !after.would_be_production(path) && before.would_be_production(path);
    let paths: Vec<_> = project.tree.files().filter(is_dropped).map(String::from).collect();
    if !paths.is_empty() {
        changes.push(GateChange::Excluded { paths });
    }

    changes.extend(new_equivalents(old, new));
    changes.extend(loosened_limit("max_mutants", old.max_mutants, new.max_mutants, |old, new| {
        new.is_some() && (old.is_none() || new < old)
    }));
    let mode = |config: &Config| config.scope.mode.map(|mode| format!("{mode:?}").to_lowercase());
    if new.scope.mode != Some(ScopeChoice::All) {
        changes.extend(loosened_limit("mode", mode(old), mode(new), |old, new| old != new));
    }
    for glob in &old.scope.full_run.patterns {
        if !new.scope.full_run.patterns.contains(glob) {
            changes.push(GateChange::NoFullRun { glob: glob.clone() });
        }
    }

    // These entries decide which programs run and which reports are believed.
    let removed = old.engine.iter().filter(|entry| !new.engine.contains(entry));
    let added = new.engine.iter().filter(|entry| !old.engine.contains(entry));
    let mut names: Vec<_> = removed.chain(added).map(|entry| entry.name.clone()).collect();
    names.sort();
    names.dedup();
    changes.extend(names.into_iter().map(|name| GateChange::EngineEntry { name }));
    if old.plugin != new.plugin {
        changes.push(GateChange::Plugins);
    }
    changes
}

/// Each limit of an old gate must be kept by some new gate that applies to at least the same mutants.
fn loosened_gates(old: &Config, new: &Config) -> Vec<GateChange> {
    let new_gates = new.gates(&Gate::default(), true);
    let mut changes = Vec::new();
    for gate in old.gates(&Gate::default(), true) {
        let kept: Vec<_> =
            new_gates.iter().filter(|other| applies_to_all_of(other, &gate)).collect();
        let thresholds = |limit: fn(&Gate) -> Option<_>| {
            (limit(&gate), kept.iter().filter_map(|gate| limit(gate)).max())
        };
        let maximums = |limit: fn(&Gate) -> Option<u64>| {
            (limit(&gate), kept.iter().filter_map(|gate| limit(gate)).min())
        };

        let mut loosened = Vec::new();
        for (key, (old, new)) in [
            ("threshold", thresholds(|gate| gate.threshold)),
            ("file_threshold", thresholds(|gate| gate.file_threshold)),
        ] {
            loosened.extend(loosened_limit(key, old, new, |old, new| new < old));
        }
        for (key, (old, new)) in [
            ("max_survivors", maximums(|gate| gate.max_survivors)),
            ("max_new", maximums(|gate| gate.max_new)),
        ] {
            loosened.extend(loosened_limit(key, old, new, |old, new| {
                old.is_some() && (new.is_none() || new > old)
            }));
        }

        let globs = gate.paths.iter().flat_map(|globs| &globs.patterns);
        let rule: Vec<_> = gate.engine.iter().chain(globs).cloned().collect();
        if rule.is_empty() {
            changes.append(&mut loosened);
        } else if !loosened.is_empty() {
            changes.push(GateChange::Rule { rule, changes: loosened });
        }
    }
    changes
}

/// A rule for some paths is not kept by a gate over all files, whose score other files can raise.
fn applies_to_all_of(gate: &Gate, old: &Gate) -> bool {
    let has_same_paths = match (&gate.paths, &old.paths) {
        (Some(own), Some(old)) => old.patterns.iter().all(|glob| own.patterns.contains(glob)),
        (own, old) => own.is_none() && old.is_none(),
    };
    has_same_paths && gate.engine == old.engine
}

fn loosened_limit<T: Display>(
    key: &'static str,
    old: Option<T>,
    new: Option<T>,
    is_looser: impl Fn(&Option<T>, &Option<T>) -> bool,
) -> Option<GateChange> {
    if !is_looser(&old, &new) {
        return None;
    }
    let text = |value: Option<T>| value.map(|value| value.to_string());
    Some(GateChange::Limit { key, old: text(old), new: text(new) })
}

fn new_equivalents(old: &Config, new: &Config) -> Vec<GateChange> {
    let target = |entry: &Equivalent| {
        let paths = entry.paths.as_ref().map(|globs| globs.patterns.clone());
        (entry.id.clone(), paths.zip(entry.pattern.as_ref().map(|pattern| pattern.0.to_string())))
    };
    let old_targets: HashSet<_> = old.equivalent.iter().map(target).collect();
    let mut changes = Vec::new();
    let mut survivors = 0;
    for added in new.equivalent.iter().map(target).filter(|own| !old_targets.contains(own)) {
        match added {
            (_, Some((paths, pattern))) => {
                changes.push(GateChange::AcceptedPattern { pattern, paths })
            }
            (_, None) => survivors += 1,
        }
    }
    if survivors > 0 {
        changes.insert(0, GateChange::Accepted { survivors });
    }
    changes
}
