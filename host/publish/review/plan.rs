//! Decides which comments to post, to edit and to delete. It sends nothing.

use super::placement::{Place, SurvivorPlaces, ids_of};
use crate::diagnostics::{LeftOut, ReviewChanges};
use crate::forge::Thread;
use crate::publish::post::is_same_text;
use crate::render::review::{self, CommentMarker};
use std::collections::{HashMap, HashSet};

/// One file gets only so many open comments, so that it does not crowd out the others.
const MAX_PER_FILE: usize = 7;

/// A thread that mutjury started for this lane.
pub struct OwnThread<'a> {
    pub thread: Thread,
    pub marker: CommentMarker,
    /// The line with survivors that the thread is about, if there still is one.
    pub place: Option<Place<'a>>,
    pub has_reply: bool,
    /// Whether the run tried every mutant of the thread's file.
    pub was_tried: bool,
}

#[derive(Default)]
pub struct Plan<'a> {
    pub new: Vec<(Place<'a>, String)>,
    pub edits: Vec<(&'a Thread, String)>,
    pub deletions: Vec<&'a Thread>,
    pub left_out: LeftOut,
}

impl<'a> Plan<'a> {
    /// At most `limit` comments are open afterwards, unless more are open already.
    pub fn new(
        lane: &str,
        placement: &SurvivorPlaces<'a>,
        threads: &'a [OwnThread<'a>],
        limit: usize,
    ) -> Self {
        let mut plan = Self::default();
        let mut commented = HashSet::new();
        let mut open_in_file: HashMap<&str, usize> = HashMap::new();

        // Two jobs that ran at once can each have commented on a line. The thread that a person
        // has used comes first, and so is the one that stays.
        let mut threads = Vec::from_iter(threads);
        threads.sort_by_key(|own| !own.has_reply && !own.thread.is_resolved);
        for own in threads {
            let is_duplicate = own.place.is_some_and(|place| commented.contains(&place));
            let is_gone = own.place.is_none() && is_each_survivor_here_or_gone(own, placement);
            if own.thread.is_draft || (own.may_be_deleted() && (is_duplicate || is_gone)) {
                plan.deletions.push(&own.thread);
                continue;
            }
            commented.extend(own.place);
            if !own.thread.is_resolved {
                *open_in_file.entry(&own.thread.path).or_default() += 1;
                plan.edits.extend(new_body(lane, own, placement).map(|body| (&own.thread, body)));
            }
        }

        let mut open: usize = open_in_file.values().sum();
        let mut over_limit = 0;
        for (place, survivors) in &placement.lines {
            if commented.contains(place) {
                continue;
            }
            let in_file = open_in_file.entry(place.0).or_default();
            if open < limit && *in_file < MAX_PER_FILE {
                open += 1;
                *in_file += 1;
                plan.new.push((*place, review::comment(lane, survivors)));
            } else {
                over_limit += 1;
            }
        }
        plan.new.sort();
        let unplaced = placement.unplaced.len();
        plan.left_out = LeftOut { over_limit, per_file: MAX_PER_FILE, in_all: limit, unplaced };
        plan
    }

    pub fn changes(&self) -> ReviewChanges {
        let deleted = self.deletions.iter().filter(|thread| !thread.is_draft).count();
        ReviewChanges { posted: self.new.len(), edited: self.edits.len(), deleted }
    }
}

impl OwnThread<'_> {
    fn may_be_deleted(&self) -> bool {
        !self.has_reply && !self.thread.is_resolved
    }
}

/// Whether each survivor of a thread is either still on the thread's line, or known to be gone.
fn is_each_survivor_here_or_gone(own: &OwnThread, placement: &SurvivorPlaces) -> bool {
    let on_line = own.place.map(|place| ids_of(&placement.lines[&place])).unwrap_or_default();
    let unplaced = ids_of(&placement.unplaced);
    let is_gone = |id| own.marker.is_gone || (own.was_tried && !unplaced.contains(id));
    own.marker.ids.iter().all(|id| on_line.contains(id) || is_gone(id))
}

/// Returns `None` if the comment is to stay as it is.
fn new_body(lane: &str, own: &OwnThread, placement: &SurvivorPlaces) -> Option<String> {
    if !is_each_survivor_here_or_gone(own, placement) {
        return None;
    }
    let old_body = &own.thread.first.body;
    let body = match own.place {
        Some(place) => review::comment(lane, &placement.lines[&place]),
        None if own.marker.is_gone => return None,
        None => review::comment_on_gone(&own.marker, old_body),
    };
    if is_same_text(old_body, &body) { None } else { Some(body) }
}
