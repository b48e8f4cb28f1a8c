//! Compares `mutjury.toml` with the version from before the change. Only what makes a pass easier
//! is reported.

use crate::check::CheckInput;
use crate::config::{Config, Equivalent, NoiseConfig};
use crate::diagnostics::{GateChange, Warning};
use crate::model::{Gate, Percent, ScopeMode};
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

    let paths = project.production_only_under(old, new);
    if !paths.is_empty() {
        changes.push(GateChange::Excluded { paths });
    }

    // A new glob counts even if it matches no file, because a later change could add one.
    let mut unused = new.scope.exclude.unmatched(project.tree.files());
    unused.retain(|glob| !old.scope.exclude.patterns.contains(glob));
    if !unused.is_empty() {
        changes.push(GateChange::Excluded { paths: unused });
    }

    changes.extend(new_equivalents(old, new));
    changes.extend(new_noise(&old.noise, &new.noise));
    changes.extend(loosened_limit("max_mutants", old.max_mutants, new.max_mutants, |old, new| {
        new.is_some() && (old.is_none() || new < old)
    }));
    let [old_rechecks, new_rechecks] = [old, new].map(|config| Some(config.max_rechecks()));
    changes
        .extend(loosened_limit("max_rechecks", old_rechecks, new_rechecks, |old, new| new < old));
    let mode = |config: &Config| config.scope.mode.map(|mode| format!("{mode:?}").to_lowercase());
    // A wider scope is no stricter, because old kills can then outweigh the change's survivors.
    changes.extend(loosened_limit("mode", mode(old), mode(new), |old, new| old != new));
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

/// Each limit of an old gate must be kept by some new gate.
fn loosened_gates(old: &Config, new: &Config) -> Vec<GateChange> {
    let new_gates = new.gates(&Gate::default(), true);
    let mut changes = Vec::new();
    for gate in old.gates(&Gate::default(), true) {
        let wider = || new_gates.iter().filter(|other| applies_to_all_of(other, &gate));
        // Further files can raise a score, so only a gate over the same files keeps a threshold.
        let same = wider().filter(|other| applies_to_all_of(&gate, other));
        let threshold = same.filter_map(|other| other.threshold).max();
        let file_threshold = wider().filter_map(|other| other.file_threshold).max();
        let max_survivors = wider().filter_map(|other| other.max_survivors).min();
        let max_new = wider().filter_map(|other| other.max_new).min();

        let is_lower = |old: &Option<Percent>, new: &Option<Percent>| new < old;
        let is_higher =
            |old: &Option<u64>, new: &Option<u64>| old.is_some() && (new.is_none() || new > old);
        let mut loosened = Vec::new();
        loosened.extend(loosened_limit("threshold", gate.threshold, threshold, is_lower));
        loosened.extend(loosened_limit(
            "file_threshold",
            gate.file_threshold,
            file_threshold,
            is_lower,
        ));
        loosened.extend(loosened_limit(
            "max_survivors",
            gate.max_survivors,
            max_survivors,
            is_higher,
        ));
        loosened.extend(loosened_limit("max_new", gate.max_new, max_new, is_higher));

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

fn applies_to_all_of(gate: &Gate, other: &Gate) -> bool {
    let has_all_paths = match (&gate.paths, &other.paths) {
        (Some(own), Some(others)) => others.patterns.iter().all(|glob| own.patterns.contains(glob)),
        (own, _) => own.is_none(),
    };
    has_all_paths && (gate.engine.is_none() || gate.engine == other.engine)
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

/// A rule is new if it now applies under a scope under which it did not.
fn new_noise(old: &NoiseConfig, new: &NoiseConfig) -> Option<GateChange> {
    let mut names = Vec::new();
    for scope in [Some(ScopeMode::Change), None] {
        let added =
            new.rules_under(scope).iter().filter(|rule| !old.rules_under(scope).contains(rule));
        names.extend(added.map(|rule| rule.name().to_owned()));
    }
    names.extend(
        new.calls.iter().filter(|call| !old.calls.contains(call)).map(|call| call.0.clone()),
    );
    names.extend(new.mutators.iter().filter(|name| !old.mutators.contains(name)).cloned());
    names.sort();
    names.dedup();
    (!names.is_empty()).then_some(GateChange::Noise { names })
}
