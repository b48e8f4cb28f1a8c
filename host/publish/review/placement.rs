//! Groups the author's survivors by the line on which their comment belongs.

use crate::diagnostics::STALE;
use crate::model::MutantId;
use crate::render::review::own_survivors;
use crate::schema::{ResultDocument, Survivor};
use indexmap::IndexMap;
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// How many of a long mutant's lines are searched for a changed one.
const MAX_SEARCHED_LINES: u32 = 1000;

/// A path and a line.
pub type Place<'a> = (&'a str, u32);

#[derive(Default)]
pub struct SurvivorPlaces<'a> {
    /// The survivors of each line, with the most relevant line first.
    pub lines: IndexMap<Place<'a>, Vec<&'a Survivor<'a>>>,
    /// The survivors that have no line on which a comment could stand.
    pub unplaced: Vec<&'a Survivor<'a>>,
}

impl<'a> SurvivorPlaces<'a> {
    /// `find_line` gets a survivor with its path and its lines, and returns the comment's line.
    pub fn new<E>(
        result: &'a ResultDocument,
        mut find_line: impl FnMut(&Survivor, &str, RangeInclusive<u32>) -> Result<Option<u32>, E>,
    ) -> Result<Self, E> {
        let mut placement = Self::default();
        for survivor in own_survivors(result) {
            let mut place = None;
            // A later run could not recognise the comment of a survivor without a valid id.
            if let Some((path, first)) = survivor.file.as_deref().zip(survivor.line)
                && MutantId::parse(&survivor.id).is_some()
                && !is_stale(result, path)
            {
                let last = survivor.end_line.unwrap_or(first);
                let last = last.clamp(first, first.saturating_add(MAX_SEARCHED_LINES));
                place = find_line(survivor, path, first..=last)?.map(|line| (path, line));
            }
            match place {
                Some(place) => placement.lines.entry(place).or_default().push(survivor),
                None => placement.unplaced.push(survivor),
            }
        }
        Ok(placement)
    }

    /// The line of the first of these survivors that still has one.
    pub fn place_of(&self, ids: &[MutantId]) -> Option<Place<'a>> {
        let found = self.lines.iter().find(|(_, survivors)| {
            let on_line = ids_of(survivors);
            ids.iter().any(|id| on_line.contains(id))
        });
        found.map(|(place, _)| *place)
    }
}

pub fn ids_of(survivors: &[&Survivor]) -> HashSet<MutantId> {
    survivors.iter().filter_map(|survivor| MutantId::parse(&survivor.id)).collect()
}

/// The lines in a stale report are those of another version of the file.
fn is_stale(result: &ResultDocument, path: &str) -> bool {
    let mut reasons = result.reasons.iter().filter(|reason| reason.code == STALE);
    reasons.any(|reason| reason.paths.is_empty() || reason.paths.iter().any(|stale| stale == path))
}
