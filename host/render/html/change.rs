//! The first screen's part of the source: the diff, with each survivor under its line.

use super::mutant::MutantEntry;
use super::source::{FileView, Row, RowKind};
use crate::schema::PageFile;
use std::borrow::Cow;
use std::cmp::Reverse;

/// How many unchanged rows are shown on each side of a changed line or of a survivor.
const CONTEXT_ROWS: usize = 3;
/// The most rows and survivors that are shown. This part of the page is not compressed, and the
/// browser must read all of it before the page is ready.
const MAX_ITEMS_OF_DIFF: usize = 6000;
const MAX_ITEMS_WITHOUT_DIFF: usize = 300;

pub struct ChangeView<'a> {
    pub has_diff: bool,
    /// The files with the author's survivors come first.
    pub files: Vec<FileView<'a>>,
    /// Whether the last of `files` lacks some of its rows.
    pub is_cut: bool,
    /// How many further files there was no room for.
    pub more_files: usize,
    pub other_changes: &'a [Cow<'a, str>],
}

impl<'a> ChangeView<'a> {
    /// Without a diff, the view has the files with the most survivors.
    pub fn new(
        files: &'a [(&'a PageFile<'a>, Vec<MutantEntry<'a>>)],
        other_changes: &'a [Cow<'a, str>],
    ) -> Self {
        let has_diff =
            !other_changes.is_empty() || files.iter().any(|(file, _)| file.hunks.is_some());
        let is_wanted = |mutant: &MutantEntry| mutant.is_survivor() && !(has_diff && mutant.is_old);
        let mut wanted = Vec::new();
        for (file, mutants) in files {
            let survivors = mutants.iter().filter(|mutant| is_wanted(mutant)).count();
            if survivors > 0 || file.hunks.is_some() {
                wanted.push((survivors, file, mutants));
            }
        }
        wanted.sort_by_key(|(survivors, _, mutants)| (Reverse(*survivors), mutants.is_empty()));

        let mut room = if has_diff { MAX_ITEMS_OF_DIFF } else { MAX_ITEMS_WITHOUT_DIFF };
        let mut view = Self {
            has_diff,
            files: Vec::new(),
            is_cut: false,
            more_files: wanted.len(),
            other_changes,
        };
        for (_, file, mutants) in wanted {
            let mut file = FileView::whole(file, mutants);
            file.unplaced.retain(|mutant| mutant.is_survivor());
            file.rows = excerpt(file.rows, is_wanted);
            view.is_cut = !fit_into(&mut room, &mut file);
            view.files.push(file);
            view.more_files -= 1;
            if room == 0 {
                break;
            }
        }
        view
    }
}

/// Keeps the rows that are near a change or near a wanted mutant, and of their mutants the
/// survivors.
fn excerpt<'a>(rows: Vec<Row<'a>>, is_wanted: impl Fn(&MutantEntry) -> bool) -> Vec<Row<'a>> {
    let mut is_kept = vec![false; rows.len()];
    for (index, row) in rows.iter().enumerate() {
        if row.kind != RowKind::Unchanged || row.mutants.iter().any(|mutant| is_wanted(mutant)) {
            is_kept[index.saturating_sub(CONTEXT_ROWS)..rows.len().min(index + CONTEXT_ROWS + 1)]
                .fill(true);
        }
    }
    let mut kept: Vec<Row> = Vec::new();
    for (mut row, is_kept) in rows.into_iter().zip(is_kept) {
        if is_kept {
            row.mutants.retain(|mutant| mutant.is_survivor());
            kept.push(row);
        } else if kept.last().is_some_and(|last| last.kind != RowKind::Gap) {
            kept.push(Row::new(RowKind::Gap, row.number, Vec::new()));
        }
    }
    kept.pop_if(|last| last.kind == RowKind::Gap);
    kept
}

/// Takes the file's rows and mutants from `room`, and drops those for which none is left. Returns
/// whether all were kept.
fn fit_into(room: &mut usize, file: &mut FileView) -> bool {
    let size = |file: &FileView| {
        file.unplaced.len() + file.rows.iter().map(|row| 1 + row.mutants.len()).sum::<usize>()
    };
    let whole_size = size(file);
    file.unplaced.truncate(*room);
    *room -= file.unplaced.len();
    file.rows.retain_mut(|row| {
        let has_room = *room > 0;
        *room = room.saturating_sub(1);
        row.mutants.truncate(*room);
        *room -= row.mutants.len();
        has_room
    });
    size(file) == whole_size
}
