//! What the mutants' diffs show of a source file, which is all that is kept of it.

use mutjury_sdk::diff::{self, Side};
use mutjury_sdk::source::Lines;
use std::collections::BTreeMap;

/// cargo-mutants' diffs have this many lines of context, unless the file ends first.
const CONTEXT: usize = 8;

/// By path.
pub type Excerpts = BTreeMap<String, Excerpt>;

#[derive(Default)]
pub struct Excerpt {
    lines: BTreeMap<usize, String>,
    last_line: Option<usize>,
}

impl Excerpt {
    pub fn add(&mut self, diff: &str) {
        let rows = diff::rows(diff);
        for row in diff::old_side(&rows) {
            self.lines.entry(row.line).or_insert_with(|| row.text.into());
        }
        if rows.iter().rev().take_while(|row| row.side == Side::Both).count() < CONTEXT {
            self.last_line = self.last_line.max(diff::old_side(&rows).next_back().map(|row| row.line));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn fits(&self, source: &Lines) -> bool {
        let same = |(&number, text): (_, &String)| source.line(number) == Some(text.trim_start_matches('\u{feff}'));
        self.lines.iter().all(same) && self.last_line.is_none_or(|last| source.line(last.saturating_add(1)).is_none())
    }

    pub fn has_byte_order_mark(&self) -> bool {
        self.lines.get(&1).is_some_and(|line| line.starts_with('\u{feff}'))
    }
}
