//! Shortens a result's lists for people to read. `order.rs` does the same for its survivors.

use crate::model::Verdict;
use crate::schema::{ChangedLines, FileScore, Message, PackageScore, ResultDocument};
use std::cmp::Reverse;

/// The table of packages is meant to be read at a glance.
const MAX_PACKAGES: usize = 10;
/// The list of reasons may be so many times as long as the other lists. All bad inputs are then
/// named at once, and can be fixed in one go.
const REASONS_FACTOR: usize = 10;

/// A result with its lists shortened.
pub struct ResultView<'a> {
    pub result: &'a ResultDocument<'a>,
    pub reasons: ShortList<&'a Message>,
    /// The warnings that part of the change was not judged. They are never folded away.
    pub change_warnings: ShortList<&'a Message>,
    /// All other warnings.
    pub warnings: ShortList<&'a Message>,
    /// If the table cannot have all packages, those with the result's own verdict come first, and
    /// among them those with the most survivors.
    pub packages: ShortList<&'a PackageScore>,
    /// The files that have survivors, from the most survivors to the fewest.
    pub files: ShortList<&'a FileScore<'a>>,
}

/// The first items of a list.
pub struct ShortList<T> {
    pub shown: Vec<T>,
    /// How many items are left out.
    pub more: usize,
}

impl<'a> ResultView<'a> {
    pub fn new(result: &'a ResultDocument<'a>, limit: usize) -> Self {
        let mut files: Vec<_> =
            result.files.iter().filter(|file| file.counts.survivors() > 0).collect();
        files.sort_by_key(|file| Reverse(file.counts.survivors()));
        let mut packages: Vec<_> = result.packages.iter().collect();
        if packages.len() > MAX_PACKAGES {
            packages.sort_by_key(|package| {
                (package.verdict != result.verdict, Reverse(package.counts.survivors()))
            });
        }
        let (change_warnings, warnings): (Vec<_>, Vec<_>) =
            result.warnings.iter().partition(|warning| warning.is_about_unjudged_change());
        Self {
            result,
            reasons: ShortList::new(result.reasons.iter(), limit.saturating_mul(REASONS_FACTOR)),
            change_warnings: ShortList::new(change_warnings.into_iter(), limit),
            warnings: ShortList::new(warnings.into_iter(), limit),
            packages: ShortList::new(packages.into_iter(), limit.min(MAX_PACKAGES)),
            files: ShortList::new(files.into_iter(), limit),
        }
    }

    /// The figures for a headline about the change, if the verdict rests on any mutant.
    pub fn changed_lines(&self) -> Option<ChangedLines> {
        let result = self.result;
        result
            .changed_lines
            .filter(|_| result.verdict != Verdict::Indeterminate && result.valid > 0)
    }
}

impl<T> ShortList<T> {
    pub fn total(&self) -> usize {
        self.shown.len() + self.more
    }

    pub fn new(items: impl ExactSizeIterator<Item = T>, limit: usize) -> Self {
        Self { more: items.len().saturating_sub(limit), shown: items.take(limit).collect() }
    }
}
