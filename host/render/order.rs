//! The order in which people see survivors.

use crate::schema::{ResultDocument, Survivor};
use std::collections::{HashMap, HashSet};

/// New survivors first, then those on changed lines, and otherwise from top to bottom.
pub fn ranked<'a>(result: &'a ResultDocument<'a>) -> Vec<&'a Survivor<'a>> {
    let mut survivors: Vec<_> = result.survivors.iter().collect();
    survivors.sort_by_key(|survivor| {
        (!survivor.is_new(), survivor.new == Some(false), survivor.changed != Some(true))
    });
    survivors
}

/// The first survivor of each source line, with how many more the line has.
pub fn by_line<'a>(result: &'a ResultDocument<'a>) -> Vec<(&'a Survivor<'a>, usize)> {
    let (mut lines, mut places) = (Vec::new(), HashMap::new());
    for survivor in ranked(result) {
        let place = survivor.file.as_deref().zip(survivor.line);
        match place
            .map(|place| *places.entry(place).or_insert(lines.len()))
            .and_then(|at| lines.get_mut(at))
        {
            Some((_, more)) => *more += 1,
            None => lines.push((survivor, 0)),
        }
    }
    lines
}

/// The first `limit` survivors in that order, less those that would show one source line twice while another is unseen.
pub fn varied<'a>(result: &'a ResultDocument<'a>, limit: usize) -> Vec<&'a Survivor<'a>> {
    let mut seen = HashSet::new();
    let survivors = ranked(result);
    let order = |(rank, it): (usize, &&'a Survivor)| {
        (!it.is_new(), !seen.insert((&it.file, it.line)), rank)
    };
    let mut chosen: Vec<_> = survivors.iter().enumerate().map(order).collect();
    chosen.sort();
    chosen.truncate(limit);
    chosen.sort_by_key(|(.., rank)| *rank);
    chosen.into_iter().map(|(.., rank)| survivors[rank]).collect()
}
