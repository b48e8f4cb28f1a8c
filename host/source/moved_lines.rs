//! Follows some lines of a file through an edit.

use super::token_diff::differences;
use crate::model::LineRange;

/// Where these lines of `old` are in `new`. An edited line stands for all the lines that replace
/// it, and lines that were only deleted stand for the line that is now in their place.
pub fn moved_lines(lines: LineRange, old: &str, new: &str) -> LineRange {
    let (old_start, old_end) = (lines.first as usize - 1, lines.last as usize);
    let (mut start, mut end) = (old_start, old_end);
    for (removed, added) in differences(old.lines(), new.lines()) {
        if removed.end <= old_start {
            start = added.end + (old_start - removed.end);
        } else if removed.start <= old_start {
            start = added.start;
        }
        if removed.start < old_end {
            end = added.end + old_end.saturating_sub(removed.end);
        }
    }
    let first = (start + 1).min(new.lines().count().max(1));
    LineRange { first: first as u32, last: end.max(first) as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_insertions_edits_and_deletions() {
        let text = |letters: &str| Vec::from_iter(letters.chars().map(String::from)).join("\n");
        for (new, expected) in [
            ("abcd", (2, 3)),
            ("xaybcyd", (4, 5)),
            ("bcd", (1, 2)),
            ("abxcd", (2, 4)),
            ("axycd", (2, 4)),
            ("abxyd", (2, 4)),
            ("ad", (2, 2)),
            ("a", (1, 1)),
        ] {
            let moved = moved_lines(LineRange { first: 2, last: 3 }, &text("abcd"), &text(new));
            assert_eq!((moved.first, moved.last), expected, "{new}");
        }
    }
}
