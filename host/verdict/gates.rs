//! Applies the gates: the thresholds for scores and the maximums for survivors.

use super::{JudgedFile, new_survivors};
use crate::diagnostics::{GateSubject, Reason, ScopePart};
use crate::model::{Counts, Gate, Percent, ScopeMode};
use crate::scope::{Scope, ScopedFile};
use std::collections::BTreeMap;
use std::ptr;

/// Every gate in force.
pub struct Gates<'a> {
    applied: Vec<AppliedGate<'a>>,
}

/// A gate together with the mutants that it is applied to.
struct AppliedGate<'a> {
    gate: &'a Gate,
    part: ScopePart,
}

/// How timeouts are counted. They are kills, and are counted as survivors only to find out whether
/// a pass depends on them.
#[derive(Clone, Copy)]
pub enum Timeouts {
    AreKills,
    AreSurvivors,
}

impl<'a> Gates<'a> {
    /// In a widened scope each gate is also applied to the changed files alone. Otherwise an author
    /// could hide untested code among the project's old kills by touching a test. Under the scope
    /// `change`, each gate is also applied to the changed lines alone. Otherwise killed mutants of
    /// a function's whole body could make up for an untested new line in that function.
    pub fn new(gates: &'a [Gate], scope: &Scope) -> Self {
        let mut parts = vec![ScopePart::Whole];
        if scope.is_widened {
            parts.push(ScopePart::ChangedFiles);
        }
        if scope.mode == ScopeMode::Change {
            parts.push(ScopePart::ChangedLines);
        }
        let mut applied = Vec::new();
        for part in parts {
            applied.extend(gates.iter().map(|gate| AppliedGate { gate, part }));
        }
        Self { applied }
    }

    /// A reason for each threshold or maximum that these files miss.
    pub fn misses(&self, files: &[JudgedFile], timeouts: Timeouts) -> Vec<Reason> {
        let mut misses: Vec<(&Gate, Reason)> = Vec::new();
        for applied in &self.applied {
            for miss in applied.misses(files, timeouts) {
                // If the whole scope and a part of it miss one limit, only the miss that needs more
                // kills is given.
                let same_limit = misses.iter_mut().find(|(gate, other)| {
                    ptr::eq(*gate, applied.gate) && other.code() == miss.code()
                });
                match same_limit {
                    Some((_, other)) if kills_needed(&miss) > kills_needed(other) => *other = miss,
                    Some(_) => {}
                    None => misses.push((applied.gate, miss)),
                }
            }
        }
        misses.into_iter().map(|(_, miss)| miss).collect()
    }

    /// For each report, by index, how many mutants have no location although a gate needs one.
    pub fn mutants_without_needed_location(&self, files: &[JudgedFile]) -> BTreeMap<usize, u64> {
        let mut by_report = BTreeMap::new();
        for JudgedFile { scoped, .. } in files {
            let gates = self.applied.iter().filter(|gate| gate.may_match(scoped));
            let count = gates.map(|gate| gate.locations_needed(scoped)).max().unwrap_or(0);
            if count > 0
                && let Some(origin) = scoped.file.origins.first()
            {
                *by_report.entry(origin.report).or_default() += count;
            }
        }
        by_report
    }

    /// A problem if `max_new` applies to survivors that are known to be neither new nor old.
    pub fn survivors_of_unknown_age(&self, files: &[JudgedFile]) -> Option<Reason> {
        let mut count = 0;
        let mut paths = Vec::new();
        for JudgedFile { scoped, history } in files {
            let mut gates = self.applied.iter().filter(|applied| applied.gate.max_new.is_some());
            if !gates.any(|gate| gate.may_match(scoped)) {
                continue;
            }
            let of_known_age = history.map_or(0, |history| history.new + history.known);
            let unknown = scoped.survivor_count() - of_known_age;
            if unknown > 0 {
                count += unknown;
                paths.extend(scoped.file.path.clone());
            }
        }
        paths.dedup();
        (count > 0).then_some(Reason::CannotCompare { count, paths })
    }
}

impl AppliedGate<'_> {
    fn misses(&self, files: &[JudgedFile], timeouts: Timeouts) -> Vec<Reason> {
        let matched: Vec<_> = files.iter().filter(|file| self.may_match(file.scoped)).collect();
        let mut counts = Counts::default();
        for file @ JudgedFile { scoped, .. } in &matched {
            if scoped.file.path.is_some() || !self.depends_on_paths() {
                counts += timeouts.apply(self.counts(file));
            }
        }

        let mut misses = Vec::new();
        if let Some(threshold) = self.gate.threshold
            && counts.kills_to_reach(threshold) > 0
        {
            misses.push(Reason::BelowThreshold { subject: self.subject(), counts, threshold });
        }
        if let Some(threshold) = self.gate.file_threshold
            && self.part != ScopePart::ChangedFiles
        {
            let files = self.files_below(threshold, &matched, timeouts);
            if !files.is_empty() {
                misses.push(Reason::BelowFileThreshold {
                    subject: self.subject(),
                    files,
                    threshold,
                });
            }
        }
        // A part of the scope cannot have too many survivors unless the whole has too many.
        if self.part != ScopePart::Whole {
            return misses;
        }
        let survivors = counts.survivors();
        if let Some(allowed) = self.gate.max_survivors
            && survivors > allowed
        {
            misses.push(Reason::TooManySurvivors { subject: self.subject(), survivors, allowed });
        }
        let new = new_survivors(matched).unwrap_or(0);
        if let Some(allowed) = self.gate.max_new
            && new > allowed
        {
            misses.push(Reason::TooManyNew { subject: self.subject(), new, allowed });
        }
        misses
    }

    fn counts(&self, file: &JudgedFile) -> Counts {
        match self.part {
            ScopePart::ChangedLines => file.scoped.wholly_in_scope,
            ScopePart::Whole | ScopePart::ChangedFiles => file.scoped.counts,
        }
    }

    /// The files whose score, over all engines together, is below the threshold.
    fn files_below(
        &self,
        threshold: Percent,
        files: &[&JudgedFile],
        timeouts: Timeouts,
    ) -> Vec<(String, Counts)> {
        let mut by_path: BTreeMap<&str, Counts> = BTreeMap::new();
        for file in files {
            if let Some(path) = &file.scoped.file.path {
                *by_path.entry(path).or_default() += timeouts.apply(self.counts(file));
            }
        }
        by_path.retain(|_, counts| counts.kills_to_reach(threshold) > 0);
        by_path.into_iter().map(|(path, counts)| (path.into(), counts)).collect()
    }

    /// Whether the gate applies to the file. For mutants without a path, whether the gate applies
    /// to any file that they may be in.
    fn may_match(&self, scoped: &ScopedFile) -> bool {
        if self.part == ScopePart::ChangedFiles && !scoped.is_changed {
            return false;
        }
        if self.gate.engine.as_ref().is_some_and(|engine| *engine != scoped.file.engine) {
            return false;
        }
        let Some(globs) = &self.gate.paths else { return true };
        scoped.paths.is_empty() || scoped.paths.iter().any(|path| globs.matches(path))
    }

    /// Whether a mutant's path decides if the gate applies to it.
    fn depends_on_paths(&self) -> bool {
        self.gate.paths.is_some() || self.part == ScopePart::ChangedFiles
    }

    /// How many of a file's mutants this gate cannot count, because their location is unknown.
    fn locations_needed(&self, scoped: &ScopedFile) -> u64 {
        let without_location =
            if scoped.file.path.is_none() { scoped.file.counts() } else { scoped.uncertain };
        let may_count = if self.depends_on_paths() { without_location } else { scoped.uncertain };

        let mut needed = 0;
        if self.gate.threshold.is_some() {
            needed = may_count.valid();
        }
        if self.gate.file_threshold.is_some() {
            needed = needed.max(without_location.valid());
        }
        let limits_survivors = self.gate.max_survivors.is_some() || self.gate.max_new.is_some();
        if limits_survivors && self.part == ScopePart::Whole {
            needed = needed.max(may_count.survivors());
        }
        needed
    }

    fn subject(&self) -> GateSubject {
        GateSubject {
            paths: self.gate.paths.as_ref().map_or(Vec::new(), |globs| globs.patterns.clone()),
            engine: self.gate.engine.clone(),
            part: self.part,
        }
    }
}

impl Timeouts {
    fn apply(self, counts: Counts) -> Counts {
        match self {
            Self::AreKills => counts,
            Self::AreSurvivors => {
                Counts { timeout: 0, survived: counts.survived + counts.timeout, ..counts }
            }
        }
    }
}

/// How many more kills would meet a gate that was missed.
pub fn kills_needed(miss: &Reason) -> u64 {
    match miss {
        Reason::BelowThreshold { counts, threshold, .. } => counts.kills_to_reach(*threshold),
        Reason::BelowFileThreshold { files, threshold, .. } => {
            files.iter().map(|(_, counts)| counts.kills_to_reach(*threshold)).sum()
        }
        Reason::TooManySurvivors { survivors, allowed, .. } => survivors - allowed,
        Reason::TooManyNew { new, allowed, .. } => new - allowed,
        Reason::Regressed { count, .. } => *count,
        _ => 0,
    }
}
