//! Collects the source lines that appear in the diffs of a file's mutants. cargo-mutants keeps
//! nothing else of the source, so these lines are what shows that a report is stale.

use mutjury_sdk::diff::{self, RowKind};
use mutjury_sdk::source::LineIndex;
use std::collections::BTreeMap;

/// The diffs of cargo-mutants have this many lines of context, unless the file ends first.
const CONTEXT_LINES: usize = 8;

pub type ExcerptsByPath = BTreeMap<String, Excerpt>;

/// The known lines of one source file, as it was during the run.
#[derive(Default)]
pub struct Excerpt {
    lines: BTreeMap<usize, String>,
    /// The number of the file's last line, if a diff reaches the end of the file.
    last_line: Option<usize>,
}

impl Excerpt {
    pub fn add_diff(&mut self, diff: &str) {
        let rows = diff::rows(diff);
        for row in diff::old_rows(&rows) {
            self.lines.entry(row.line).or_insert_with(|| row.text.into());
        }
        let trailing_context = rows.iter().rev().take_while(|row| row.kind == RowKind::Context);
        if trailing_context.count() < CONTEXT_LINES {
            let last_line = diff::old_rows(&rows).next_back().map(|row| row.line);
            self.last_line = self.last_line.max(last_line);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether the source still has all the known lines, and ends where it ended.
    pub fn matches(&self, source: &LineIndex) -> bool {
        let has_same_lines = self.lines.iter().all(|(&number, text)| {
            source.line(number) == Some(text.trim_start_matches('\u{feff}'))
        });
        let has_grown =
            self.last_line.is_some_and(|last| source.line(last.saturating_add(1)).is_some());
        has_same_lines && !has_grown
    }

    pub fn has_byte_order_mark(&self) -> bool {
        self.lines.get(&1).is_some_and(|line| line.starts_with('\u{feff}'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_or_appended_line_does_not_match() {
        let mut excerpt = Excerpt::default();
        excerpt.add_diff("@@ -2,2 +2,2 @@\n-b\n+x\n c\n");
        assert!(excerpt.matches(&LineIndex::new("a\nb\nc\n")));
        assert!(!excerpt.matches(&LineIndex::new("a\nB\nc\n")));
        assert!(!excerpt.matches(&LineIndex::new("a\nb\nc\nd\n")));
    }
}
