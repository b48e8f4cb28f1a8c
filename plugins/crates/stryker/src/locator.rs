//! Stryker counts as JavaScript does: columns are UTF-16 units, a byte-order mark takes one, and a lone carriage
//! return, U+2028 and U+2029 end a line too.

use mutjury_sdk::source::{Lines, Ruler};
use serde::Deserialize;

#[derive(Deserialize, Clone, Copy)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

pub struct Locator<'a> {
    pub lines: Lines<'a>,
    /// Where each line starts, and where its text ends.
    spans: Vec<(usize, usize)>,
    units: Ruler,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a str) -> Self {
        let (bytes, mut spans, mut start) = (source.as_bytes(), Vec::new(), 0);
        for end in memchr::memchr3_iter(b'\n', b'\r', 0xe2, bytes) {
            let length = match bytes[end..] {
                _ if end < start => continue,
                [b'\r', b'\n', ..] => 2,
                [b'\n' | b'\r', ..] => 1,
                [_, 0x80, 0xa8 | 0xa9, ..] => 3,
                _ => continue,
            };
            spans.push((start, end));
            start = end + length;
        }
        spans.push((start, source.len()));
        Self { lines: Lines::new(source), spans, units: Ruler::new(source, char::len_utf16) }
    }

    /// A column past the end of its line, which some producers write, stops there.
    pub fn offset(&self, point: Point) -> Option<usize> {
        let (start, end) = *self.spans.get(point.line.checked_sub(1)?)?;
        Some(self.lines.text.floor_char_boundary(self.units.advance(start, point.column.saturating_sub(1)).min(end)))
    }
}
