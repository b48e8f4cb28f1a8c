//! The first screen's part of the source: the diff, with each survivor under its line.

use super::mutant::MutantEntry;
use super::source::{FileView, Row, RowKind};
use crate::model::Verdict;
use crate::schema::{PageFile, ResultDocument};
use std::borrow::Cow;
use std::cmp::Reverse;

/// How many unchanged rows are shown on each side of a changed line or of a survivor.
const CONTEXT_ROWS: usize = 3;
/// The most rows and survivors that are shown. This part of the page is not compressed, and the
/// browser must read all of it before the page is ready.
const MAX_ITEMS_OF_DIFF: usize = 6000;
const MAX_ITEMS_WITHOUT_DIFF: usize = 300;
const MAX_FILES: usize = 500;

pub struct ChangeView<'a> {
    pub has_diff: bool,
    /// The file with the most survivors that must be shown comes first.
    pub files: Vec<ChangedFile<'a>>,
    /// How many further files are left out because the view has reached its size limit.
    pub more_files: usize,
    /// How many old survivors are left out because they are far from the change.
    pub other_survivors: usize,
    pub other_changes: &'a [Cow<'a, str>],
}

pub struct ChangedFile<'a> {
    pub view: FileView<'a>,
    pub is_open: bool,
    /// Whether rows are left out because the view has reached its size limit.
    pub is_cut: bool,
}

impl<'a> ChangeView<'a> {
    /// The survivors of the change must be shown. So must the old survivors if there is no diff, or
    /// if the verdict is a fail and there are no others. The `text` format has the same rule.
    pub fn new(
        result: &ResultDocument,
        files: &'a [(&'a PageFile<'a>, Vec<MutantEntry<'a>>)],
        other_changes: &'a [Cow<'a, str>],
    ) -> Self {
        let has_diff =
            !other_changes.is_empty() || files.iter().any(|(file, _)| file.change.is_some());
        let survivors =
            || files.iter().flat_map(|(_, entries)| entries).filter(|it| it.is_survivor());
        let shows_old =
            !has_diff || (result.verdict == Verdict::Fail && survivors().all(|entry| entry.is_old));
        let must_be_shown =
            |entry: &MutantEntry| entry.is_survivor() && (shows_old || !entry.is_old);

        let mut ranked = Vec::new();
        for (file, entries) in files {
            let counted: u64 = file.counted_only.iter().map(|(_, counts)| counts.survivors()).sum();
            let count =
                entries.iter().filter(|entry| must_be_shown(entry)).count() + counted as usize;
            if count > 0 || file.change.is_some() {
                ranked.push((count, file, entries));
            }
        }
        ranked.sort_by_key(|(count, _, entries)| (Reverse(*count), entries.is_empty()));

        let mut remaining = if has_diff { MAX_ITEMS_OF_DIFF } else { MAX_ITEMS_WITHOUT_DIFF };
        // The diff of one file must not take the items that the survivors of later files need.
        let mut reserved = ranked.iter().map(|(count, ..)| items_for(*count)).sum::<usize>();
        let has_regressed = result.rechecks.as_ref().is_some_and(|rechecks| rechecks.regressed > 0);
        let mut shown = Vec::new();
        for &(count, file, entries) in &ranked {
            if remaining == 0 || shown.len() == MAX_FILES {
                break;
            }
            reserved -= items_for(count);
            let has_survivor = |row: &Row| row.mutants.iter().any(|entry| must_be_shown(entry));
            let is_changed = |row: &Row| matches!(row.kind, RowKind::Added | RowKind::Removed);
            let mut view = FileView::whole(file, entries);
            view.without_line.retain(|entry| entry.is_survivor());
            view.rows = excerpt(view.rows, |row| is_changed(row) || has_survivor(row));
            let whole_size = item_count(&view);
            if whole_size + reserved > remaining {
                view.rows = excerpt(view.rows, has_survivor);
            }
            truncate(&mut view, remaining);
            remaining -= item_count(&view);
            // If mutants regressed, the cause is in the diff of the tests.
            let is_open = count > 0 || shown.is_empty() || has_regressed;
            shown.push(ChangedFile { is_cut: item_count(&view) < whole_size, is_open, view });
        }

        let listed = shown.iter().flat_map(|ChangedFile { view, .. }| {
            view.rows.iter().flat_map(|row| &row.mutants).chain(&view.without_line)
        });
        let other_survivors = survivors().filter(|entry| !must_be_shown(entry)).count()
            - listed.filter(|entry| !must_be_shown(entry)).count();
        let more_files = ranked.len() - shown.len();
        Self { has_diff, files: shown, more_files, other_survivors, other_changes }
    }
}

/// The most items that so many survivors take, each with its line, its context and a gap.
fn items_for(survivors: usize) -> usize {
    survivors.min(MAX_ITEMS_OF_DIFF) * (2 * CONTEXT_ROWS + 3)
}

/// Keeps the rows that are near a chosen one, and of their mutants the survivors.
fn excerpt<'a>(rows: Vec<Row<'a>>, is_chosen: impl Fn(&Row) -> bool) -> Vec<Row<'a>> {
    let mut is_kept = vec![false; rows.len()];
    for (index, _) in rows.iter().enumerate().filter(|(_, row)| is_chosen(row)) {
        let end = rows.len().min(index + CONTEXT_ROWS + 1);
        is_kept[index.saturating_sub(CONTEXT_ROWS)..end].fill(true);
    }
    let mut kept: Vec<Row> = Vec::new();
    for (mut row, is_kept) in rows.into_iter().zip(is_kept) {
        if is_kept && row.kind != RowKind::Gap {
            row.mutants.retain(|entry| entry.is_survivor());
            kept.push(row);
        } else if kept.last().is_some_and(|last| last.kind != RowKind::Gap) {
            kept.push(Row::new(RowKind::Gap, row.number, Vec::new()));
        }
    }
    kept.pop_if(|last| last.kind == RowKind::Gap);
    kept
}

/// The number of a file's rows and mutants.
fn item_count(view: &FileView) -> usize {
    view.without_line.len() + view.rows.iter().map(|row| 1 + row.mutants.len()).sum::<usize>()
}

/// Keeps at most `limit` of a file's rows and mutants.
fn truncate(view: &mut FileView, limit: usize) {
    view.without_line.truncate(limit);
    let mut remaining = limit - view.without_line.len();
    view.rows.retain_mut(|row| {
        if remaining == 0 {
            return false;
        }
        row.mutants.truncate(remaining - 1);
        remaining -= 1 + row.mutants.len();
        true
    });
}
