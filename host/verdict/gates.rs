//! Applies the gates.

use crate::config::Gate;
use crate::finding::{Reason, Subject};
use crate::model::Counts;
use crate::scope::{self, Judged};
use std::collections::BTreeMap;

pub struct Gates<'a> {
    pub gates: &'a [Gate],
    /// They must also hold over the changed files alone, or touching a test would dilute them.
    pub is_widened: bool,
}

impl Gates<'_> {
    /// The gates that are missed when each file's counts are read through `view`.
    pub fn misses(&self, files: &[&Judged], view: impl Fn(Counts) -> Counts) -> Vec<Reason> {
        let mut misses = Vec::new();
        for (gate, changed_only) in self.applications() {
            let matched = || files.iter().filter(|judged| may_match(gate, judged, changed_only));
            let is_certain = |judged: &&&Judged| judged.file.path.is_some() || (gate.paths.is_none() && !changed_only);
            let counts = view(matched().filter(is_certain).map(|judged| judged.counts).sum());
            let paths = gate.paths.as_ref().map_or(Vec::new(), |globs| globs.patterns.clone());
            let over = || Subject { paths: paths.clone(), engine: gate.engine.clone(), changed_only };

            if let Some(bar) = gate.threshold.filter(|bar| counts.kills_to_reach(*bar) > 0) {
                misses.push(Reason::BelowThreshold { over: over(), counts, bar });
            }
            // The others cannot be missed over some of the files unless they are missed over all.
            if changed_only {
                continue;
            }
            if let Some(bar) = gate.file_threshold {
                let by_path = scope::counts_by_path(matched().copied()).into_iter();
                let short =
                    by_path.map(|(path, counts)| (path, view(counts))).filter(|(_, it)| it.kills_to_reach(bar) > 0);
                let files: Vec<_> = short.map(|(path, counts)| (path.into(), counts)).collect();
                misses.extend((!files.is_empty()).then(|| Reason::BelowFileThreshold { over: over(), files, bar }));
            }
            if let Some(allowed) = gate.max_survivors.filter(|allowed| counts.survivors() > *allowed) {
                misses.push(Reason::TooManySurvivors { over: over(), survivors: counts.survivors(), allowed });
            }
            let new = scope::total(matched().copied(), |history| history.new).unwrap_or(0);
            if let Some(allowed) = gate.max_new.filter(|allowed| new > *allowed) {
                misses.push(Reason::TooManyNew { over: over(), new, allowed });
            }
        }
        misses
    }

    /// For each input, how many of its mutants a gate would need the location of.
    pub fn unattributable(&self, files: &[&Judged]) -> BTreeMap<usize, u64> {
        let mut by_input = BTreeMap::new();
        for judged in files {
            let needed_by = |(gate, changed_only): (&Gate, bool)| {
                let unplaced = if judged.file.path.is_none() { judged.file.counts() } else { judged.uncertain };
                let unsure = if gate.paths.is_some() || changed_only { unplaced } else { judged.uncertain };
                let survivors = if changed_only { 0 } else { unsure.survivors() };
                let needs = [
                    gate.threshold.map(|_| unsure.valid()),
                    gate.file_threshold.map(|_| unplaced.valid()),
                    gate.max_survivors.or(gate.max_new).map(|_| survivors),
                ];
                needs.into_iter().flatten().max().filter(|_| may_match(gate, judged, changed_only))
            };
            let needed = self.applications().filter_map(needed_by).max().filter(|count| *count > 0);
            if let (Some(count), Some((input, _))) = (needed, judged.file.origins.first()) {
                *by_input.entry(*input).or_default() += count;
            }
        }
        by_input
    }

    /// The survivors that a gate counts if they are new, and that are not known to be new or old.
    pub fn uncomparable(&self, files: &[&Judged]) -> Option<Reason> {
        let is_gated = |judged| self.gates.iter().any(|gate| gate.max_new.is_some() && may_match(gate, judged, false));
        let (mut count, mut paths) = (0, Vec::new());
        for judged in files.iter().filter(|judged| is_gated(judged)) {
            let unknown = judged.counts.survivors() - judged.history.as_ref().map_or(0, |it| it.new + it.known);
            count += unknown;
            paths.extend(judged.file.path.clone().filter(|_| unknown > 0));
        }
        paths.dedup();
        (count > 0).then_some(Reason::CannotCompare { count, paths })
    }

    /// Each gate, and whether it is applied to the changed files alone.
    fn applications(&self) -> impl Iterator<Item = (&Gate, bool)> {
        let passes = [false, true].into_iter().filter(|changed_only| !changed_only || self.is_widened);
        passes.flat_map(|changed_only| self.gates.iter().map(move |gate| (gate, changed_only)))
    }
}

fn may_match(gate: &Gate, judged: &Judged, changed_only: bool) -> bool {
    let in_paths =
        |globs: &crate::paths::Globs| judged.paths.is_empty() || judged.paths.iter().any(|path| globs.matches(path));
    (judged.is_changed || !changed_only)
        && gate.engine.as_ref().is_none_or(|engine| *engine == judged.file.engine)
        && gate.paths.as_ref().is_none_or(in_paths)
}

/// How many more kills would meet a gate that was missed.
pub fn shortfall(miss: &Reason) -> u64 {
    match miss {
        Reason::BelowThreshold { counts, bar, .. } => counts.kills_to_reach(*bar),
        Reason::BelowFileThreshold { files, bar, .. } => {
            files.iter().map(|(_, counts)| counts.kills_to_reach(*bar)).sum()
        }
        Reason::TooManySurvivors { survivors, allowed, .. } => survivors - allowed,
        Reason::TooManyNew { new, allowed, .. } => new - allowed,
        _ => 0,
    }
}
