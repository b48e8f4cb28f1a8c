//! The two lists of survivors that people read: those that the change is answerable for, and the
//! old ones.

use super::order;
use super::survivor_entry::SurvivorEntry;
use crate::model::Verdict;
use crate::schema::{ResultDocument, Survivor};
use std::collections::{HashMap, HashSet};

pub struct SurvivorLists<'a> {
    /// The survivors that are new or on changed lines, or all of them if nothing tells.
    pub own: ShownSurvivors<'a>,
    pub old: ShownSurvivors<'a>,
}

pub struct ShownSurvivors<'a> {
    pub entries: Vec<SurvivorEntry<'a>>,
    /// How many of the list's survivors have no entry that stands for them.
    pub unshown: u64,
}

impl<'a> SurvivorLists<'a> {
    /// The lists have at most `limit` entries between them, and each has at most `max_per_file` for
    /// one file. The result need not have the survivors that would not be shown.
    pub fn new(result: &'a ResultDocument<'a>, limit: usize, max_per_file: usize) -> Self {
        let ranked = order::ranked(&result.survivors);
        let (old, own): (Vec<_>, Vec<_>) =
            ranked.into_iter().partition(|survivor| is_old(result, survivor));
        let mut own = ShownSurvivors::new(&own, limit, max_per_file);
        let mut old = ShownSurvivors::new(&old, limit - own.entries.len(), max_per_file);

        // The counts include the survivors that a report does not list, and those left out here.
        let missing = result.survivor_count().saturating_sub(result.survivors.len() as u64);
        let least_own =
            result.new.into_iter().chain(result.changed_lines.map(|lines| lines.survivors)).max();
        let missing_own =
            least_own.map_or(missing, |count| count.saturating_sub(own.total()).min(missing));
        own.unshown += missing_own;
        old.unshown += missing - missing_own;
        Self { own, old }
    }

    /// Old survivors are shortened or folded, unless the verdict is a fail and there are no others.
    pub fn shows_old_in_full(&self, result: &ResultDocument) -> bool {
        result.verdict == Verdict::Fail && self.own.total() == 0
    }
}

/// A comparison says best whether a survivor is old. Without one, a survivor is taken to be old if
/// the change did not touch its lines.
pub fn is_old(result: &ResultDocument, survivor: &Survivor) -> bool {
    match survivor.new {
        Some(is_new) => !is_new,
        None => survivor.changed == Some(false) && !result.scope.mode.is_by_line(),
    }
}

impl<'a> ShownSurvivors<'a> {
    /// No source line gets a second entry while another has none.
    fn new(ranked: &[&'a Survivor<'a>], limit: usize, max_per_file: usize) -> Self {
        let groups = by_cause(ranked);
        let line_of = |survivor: &'a Survivor| survivor.file.as_deref().zip(survivor.line);
        let mut seen_lines = HashSet::new();
        let mut by_preference =
            Vec::from_iter(groups.iter().enumerate().map(|(rank, &(first, more))| {
                let repeats_line =
                    more == 0 && line_of(first).is_some_and(|line| !seen_lines.insert(line));
                (!first.is_new(), repeats_line, rank)
            }));
        by_preference.sort();

        let mut entries_by_file: HashMap<_, usize> = HashMap::new();
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for (.., rank) in by_preference {
            let file = &groups[rank].0.file;
            let count = entries_by_file.entry(file).or_default();
            if chosen.len() < limit && (*count < max_per_file || file.is_none()) {
                *count += 1;
                chosen.push(rank);
            } else {
                others.push(groups[rank]);
            }
        }
        chosen.sort();

        let entry_for = |(first, more)| SurvivorEntry::new(first, 0).with_same_cause(more);
        let mut list = Self {
            entries: chosen.into_iter().map(|rank| entry_for(groups[rank])).collect(),
            unshown: 0,
        };
        let mut entry_of_line = HashMap::new();
        for (index, entry) in
            list.entries.iter().enumerate().filter(|(_, entry)| entry.same_cause == 0)
        {
            entry_of_line.extend(line_of(entry.survivor).map(|line| (line, index)));
        }
        for (first, more) in others {
            match line_of(first).and_then(|line| entry_of_line.get(&line)).filter(|_| more == 0) {
                Some(&index) => list.entries[index].more_on_line += 1,
                None => list.unshown += 1 + more as u64,
            }
        }
        list
    }

    pub fn total(&self) -> u64 {
        self.unshown + self.entries.iter().map(SurvivorEntry::survivors).sum::<u64>()
    }
}

/// The first survivor of each cause with the number of further ones, and each survivor without a
/// cause. A survivor that regressed has a cause of its own, which is the edited test.
fn by_cause<'a>(ranked: &[&'a Survivor<'a>]) -> Vec<(&'a Survivor<'a>, usize)> {
    let mut groups: Vec<(&Survivor, usize)> = Vec::new();
    let mut index_of_cause = HashMap::new();
    for &survivor in ranked {
        let cause = survivor.cause.as_ref().filter(|_| survivor.regressed.is_none());
        let key = cause.map(|cause| (&survivor.file, &survivor.engine, cause));
        match key.map(|key| *index_of_cause.entry(key).or_insert(groups.len())) {
            Some(index) if index < groups.len() => groups[index].1 += 1,
            _ => groups.push((survivor, 0)),
        }
    }
    groups
}
