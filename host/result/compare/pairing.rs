//! Finds the earlier survivors of one file among its present mutants.
//!
//! Ids alone would do but for identical lines, which they tell apart by order: a copy put above a line takes over its
//! id. So lines are first followed through the diff.

use crate::evidence::{Id, Mutant, Namer};
use crate::git::Change;
use crate::result::Survivor;
use std::collections::HashMap;

/// What was done to a file since the earlier result.
#[derive(Clone, Copy)]
pub enum Edits<'a> {
    Unknown,
    None,
    These(&'a Change),
}

impl Edits<'_> {
    /// Whether a mutant's lines were added or changed.
    pub fn wrote(self, mutant: &Mutant) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::None => Some(false),
            Self::These(change) if change.old.is_none() => Some(true),
            Self::These(change) => mutant.lines().map(|(first, last)| change.touches(first, last)),
        }
    }

    /// The number that a mutant's line had, unless the line is new.
    fn former_line(self, mutant: &Mutant) -> Option<u32> {
        let line = mutant.start.line?.get();
        match self {
            Self::Unknown => None,
            Self::None => Some(line),
            Self::These(change) => change.former_line(line),
        }
    }

    /// Whether the mutant stands on an old line and the survivor stood on an identical one that is gone.
    fn removed_twin(self, mutant: &Mutant, survivor: &Survivor, lines: &[&str]) -> bool {
        let Self::These(change) = self else { return false };
        let text = mutant.start.line.and_then(|line| lines.get(line.get() as usize - 1));
        let removed = survivor.line.and_then(|line| change.removed_line(line));
        self.former_line(mutant).is_some() && text.zip(removed).is_some_and(|(text, old)| text.trim() == old.trim())
    }
}

/// For each mutant, whether it is one of `former`. Each of those is used once.
pub fn pair(mutants: &[Mutant], lines: &[&str], namer: Namer, former: &[&Survivor], edits: Edits) -> Vec<bool> {
    let mut is_listed = vec![false; mutants.len()];
    if former.is_empty() {
        return is_listed;
    }
    let by_id: HashMap<_, _> = namer.ids().into_iter().zip(0..).collect();
    let mut by_place: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, mutant) in mutants.iter().enumerate() {
        if let Some(line) = edits.former_line(mutant) {
            by_place.entry((Some(line), mutant.start.column.map(u32::from))).or_default().push(at);
        }
    }
    let in_place = |survivor: &Survivor| by_place.get(&(survivor.line, survivor.column)).map_or(&[][..], Vec::as_slice);

    let mut left: Vec<_> = former.iter().filter_map(|survivor| Some((*survivor, Id::parse(&survivor.id)?))).collect();
    let mut take = |find: &dyn Fn(&Survivor, Id, &[bool]) -> Option<usize>| {
        left.retain(|(survivor, id)| find(survivor, *id, &is_listed).map(|at| is_listed[at] = true).is_none());
    };
    take(&|survivor, id, taken| by_id.get(&id).copied().filter(|at| !taken[*at] && in_place(survivor).contains(at)));
    take(&|survivor, id, taken| {
        let fits = |at: &usize| !taken[*at] && namer.could_be(&mutants[*at], survivor.symbol.as_deref(), id);
        in_place(survivor).iter().copied().filter(fits).min_by_key(|at| !mutants[*at].status.is_survivor())
    });
    take(&|survivor, id, taken| {
        by_id.get(&id).copied().filter(|at| !taken[*at] && !edits.removed_twin(&mutants[*at], survivor, lines))
    });
    is_listed
}
