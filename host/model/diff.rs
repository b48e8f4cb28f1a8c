//! What a diff did to one file.

use super::LineSet;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The change to one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileChange {
    /// The path before the change. `None` if the file was added or copied.
    pub old: Option<String>,
    /// The path after the change. `None` if the file was deleted.
    pub new: Option<String>,
    /// The hunks, from top to bottom. `None` if every line counts as changed.
    pub hunks: Option<Vec<Hunk>>,
}

/// Consecutive changed lines, without context lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hunk {
    /// The line of the new file at which the hunk starts.
    pub start: u32,
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

/// Consecutive lines of a file. Lines count from 1, and `last` is included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineRange {
    pub first: u32,
    pub last: u32,
}

impl FileChange {
    pub fn added(path: &str) -> Self {
        Self { new: Some(path.into()), ..Self::default() }
    }

    /// The new path, then the old path.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.new.iter().chain(&self.old).map(String::as_str)
    }

    /// Whether the change at most renamed the file or changed its mode.
    pub fn has_same_text(&self) -> bool {
        self.old.is_some() && self.new.is_some() && self.hunks.as_ref().is_some_and(Vec::is_empty)
    }

    /// The hunks that add at least one line.
    pub fn hunks_that_add(&self) -> impl Iterator<Item = &Hunk> {
        self.hunks.iter().flatten().filter(|hunk| !hunk.added.is_empty())
    }

    /// The lines that were added or changed. `None` if every line counts as changed.
    pub fn added_lines(&self) -> Option<LineSet> {
        self.hunks.as_ref()?;
        let lines = |hunk: &Hunk| LineRange { first: hunk.start, last: hunk.end() as u32 - 1 };
        Some(self.hunks_that_add().map(lines).collect())
    }

    /// The added lines, except those that the change only moved or indented.
    pub fn new_lines(&self) -> HashSet<u32> {
        let mut removed: HashMap<&str, usize> = HashMap::new();
        for text in self.hunks.iter().flatten().flat_map(|hunk| &hunk.removed) {
            *removed.entry(text.trim()).or_default() += 1;
        }
        let mut new_lines = HashSet::new();
        for (text, line) in
            self.hunks_that_add().flat_map(|hunk| hunk.added.iter().zip(hunk.start..))
        {
            match removed.get_mut(text.trim()) {
                Some(count) if *count > 0 => *count -= 1,
                _ => _ = new_lines.insert(line),
            }
        }
        new_lines
    }

    /// Whether any of these lines of the new file was added or changed.
    pub fn touches(&self, lines: LineRange) -> bool {
        let Some(hunks) = &self.hunks else { return true };
        let not_below = &hunks[..hunks.partition_point(|hunk| hunk.start <= lines.last)];
        let nearest = not_below.iter().rfind(|hunk| !hunk.added.is_empty());
        nearest.is_some_and(|hunk| hunk.end() > lines.first as usize)
    }

    /// The number that a line of the new file had in the old file. `None` if the line was added or
    /// changed.
    pub fn old_line(&self, line: u32) -> Option<u32> {
        if self.touches(LineRange::single(line)) {
            return None;
        }
        let above = self.hunks.iter().flatten().take_while(|hunk| hunk.start <= line);
        let growth: i64 = above.map(Hunk::growth).sum();
        u32::try_from(i64::from(line) - growth).ok()
    }

    /// Whether a line of the old file was removed or changed.
    pub fn removes(&self, old_line: u32) -> bool {
        let Some(hunks) = &self.hunks else { return true };
        let mut growth = 0;
        hunks.iter().any(|hunk| {
            let old_start = i64::from(hunk.start) - growth;
            growth += hunk.growth();
            (old_start..old_start + hunk.removed.len() as i64).contains(&old_line.into())
        })
    }

    /// The change that undoes this one.
    pub fn reversed(&self) -> Self {
        let mut growth = 0;
        let reverse = |hunk: &Hunk| {
            let start = u32::try_from(i64::from(hunk.start) - growth).unwrap_or(1);
            growth += hunk.growth();
            Hunk { start, added: hunk.removed.clone(), removed: hunk.added.clone() }
        };
        let hunks = self.hunks.as_ref().map(|hunks| hunks.iter().map(reverse).collect());
        Self { old: self.new.clone(), new: self.old.clone(), hunks }
    }

    /// Whether `text` has the added lines where the change puts them.
    pub fn matches_new_text(&self, text: &str) -> bool {
        let lines: Vec<_> = text.lines().collect();
        for hunk in self.hunks_that_add() {
            let Some(found) = lines.get(hunk.indices()) else { return false };
            for (found, added) in found.iter().zip(&hunk.added) {
                if found.trim_end() != added.trim_start_matches('\u{feff}').trim_end() {
                    return false;
                }
            }
        }
        true
    }

    /// Undoes the change in `new_text`. Returns an empty string if the old text is unknown.
    pub fn old_text(&self, new_text: &str) -> String {
        let Some(hunks) = &self.hunks else { return String::new() };
        let mut lines: Vec<_> = new_text.lines().collect();
        for hunk in hunks.iter().rev() {
            let Range { start, end } = hunk.indices();
            let added = start.min(lines.len())..end.min(lines.len());
            lines.splice(added, hunk.removed.iter().map(String::as_str));
        }
        lines.join("\n").trim_start_matches('\u{feff}').into()
    }
}

impl Hunk {
    /// An empty hunk that starts at this line.
    pub fn at(start: u32) -> Self {
        Self { start: start.max(1), added: Vec::new(), removed: Vec::new() }
    }

    /// The line of the new file that follows the hunk.
    pub fn end(&self) -> usize {
        self.start as usize + self.added.len()
    }

    /// How many lines longer the hunk makes the file.
    fn growth(&self) -> i64 {
        self.added.len() as i64 - self.removed.len() as i64
    }

    /// The indices of the added lines in the new file, counted from 0.
    fn indices(&self) -> Range<usize> {
        self.start as usize - 1..self.end() - 1
    }
}

impl LineRange {
    pub fn single(line: u32) -> Self {
        Self { first: line, last: line }
    }

    pub fn contains(self, line: u32) -> bool {
        self.first <= line && line <= self.last
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "a\nb\nc\nd\ne";
    const NEW: &str = "a\nB1\nB2\nc\ne";

    /// The change from `OLD` to `NEW`: one line became two, and a later line was deleted.
    fn change() -> FileChange {
        let replaced =
            Hunk { start: 2, added: vec!["B1".into(), "B2".into()], removed: vec!["b".into()] };
        let deleted = Hunk { start: 5, added: vec![], removed: vec!["d".into()] };
        FileChange { hunks: Some(vec![replaced, deleted]), ..FileChange::default() }
    }

    #[test]
    fn only_added_lines_are_touched() {
        let touched: Vec<_> =
            (1..=5).filter(|&line| change().touches(LineRange::single(line))).collect();
        assert_eq!(touched, [2, 3]);
    }

    #[test]
    fn a_range_is_touched_if_any_of_its_lines_is() {
        assert!(change().touches(LineRange { first: 1, last: 5 }));
        assert!(change().touches(LineRange { first: 3, last: 4 }));
        assert!(!change().touches(LineRange { first: 4, last: 5 }));
    }

    #[test]
    fn every_line_of_an_added_file_is_touched_and_has_no_old_number() {
        let change = FileChange::added("a.rs");
        assert!(change.touches(LineRange::single(900)));
        assert_eq!(change.old_line(900), None);
    }

    #[test]
    fn unchanged_lines_map_to_their_old_numbers() {
        let old: Vec<_> = (1..=5).map(|line| change().old_line(line)).collect();
        assert_eq!(old, [Some(1), None, None, Some(3), Some(5)]);
    }

    #[test]
    fn undoing_a_change_gives_the_old_text() {
        assert_eq!(change().old_text(NEW), OLD);
    }

    #[test]
    fn only_the_old_lines_of_a_hunk_are_removed() {
        assert_eq!(Vec::from_iter((1..=5).filter(|&line| change().removes(line))), [2, 4]);
    }

    #[test]
    fn a_reversed_change_leads_from_the_new_text_to_the_old() {
        let reversed = change().reversed();
        let new: Vec<_> = (1..=5).map(|line| reversed.old_line(line)).collect();
        assert_eq!(new, [Some(1), None, Some(4), None, Some(5)]);
        assert_eq!((reversed.old_text(OLD).as_str(), reversed.reversed()), (NEW, change()));
    }

    #[test]
    fn a_change_matches_only_text_that_has_its_added_lines() {
        assert!(change().matches_new_text(NEW));
        assert!(!change().matches_new_text(OLD));
        assert!(!change().matches_new_text("a\nB1"));
    }
}
