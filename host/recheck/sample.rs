//! Takes the sample for `max_rechecks`. The same change and record always give the same one.

use crate::project::Project;
use crate::schema::{RecordedFile, RecordedMutant};
use std::collections::HashSet;

/// A recorded mutant that could be tried. Those of the lowest rank are taken first.
pub struct Candidate<'a, Rank> {
    pub rank: Rank,
    /// The path that the file has now.
    pub path: &'a str,
    pub file: &'a RecordedFile,
    pub mutant: &'a RecordedMutant,
}

/// Ids are hashes, so their order serves as a random one.
pub fn take<'a, Rank: Ord>(
    project: &Project,
    mut candidates: Vec<Candidate<'a, Rank>>,
) -> Vec<Candidate<'a, Rank>> {
    candidates
        .sort_by(|one, other| (&one.rank, &one.mutant.id).cmp(&(&other.rank, &other.mutant.id)));
    let mut room = project.config.max_rechecks();
    let mut whole_files = HashSet::new();
    let mut sample = Vec::new();
    for candidate in candidates {
        let Candidate { path, file, .. } = candidate;
        if !whole_files.contains(&file.key()) {
            if room == 0 {
                continue;
            }
            if project.can_narrow(&file.engine, path) {
                room -= 1;
            } else {
                // The engine is going to try all mutants of the file.
                room = room.saturating_sub(file.mutants.len());
                whole_files.insert(file.key());
            }
        }
        sample.push(candidate);
    }
    sample
}
