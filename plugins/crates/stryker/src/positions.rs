//! Converts Stryker's positions to byte offsets.
//!
//! Stryker counts as JavaScript does. Columns are UTF-16 units, and a byte-order mark takes one. A
//! lone carriage return, U+2028 and U+2029 also end a line.

use mutjury_sdk::source::{LineIndex, OffsetMap};
use serde::Deserialize;
use std::ops::Range;

/// The first byte of U+2028 and U+2029 in UTF-8.
const SEPARATOR_START: u8 = 0xe2;

/// A position as Stryker counts it, from 1.
#[derive(Deserialize, Clone, Copy)]
pub struct JsPosition {
    pub line: usize,
    pub column: usize,
}

/// A source file, indexed both as JavaScript and as mutjury count its lines and columns.
pub struct JsLineIndex<'a> {
    /// The index for mutjury's positions.
    pub lines: LineIndex<'a>,
    /// The bytes of each line as JavaScript counts them, without its line ending.
    js_lines: Vec<Range<usize>>,
    utf16_units: OffsetMap,
}

impl<'a> JsLineIndex<'a> {
    pub fn new(source: &'a str) -> Self {
        let bytes = source.as_bytes();
        let mut js_lines = Vec::new();
        let mut start = 0;
        for end in memchr::memchr3_iter(b'\n', b'\r', SEPARATOR_START, bytes) {
            if end < start {
                // This is the `\n` of a `\r\n`.
                continue;
            }
            let ending_length = match bytes[end..] {
                [b'\r', b'\n', ..] => 2,
                [b'\n' | b'\r', ..] => 1,
                [SEPARATOR_START, 0x80, 0xa8 | 0xa9, ..] => 3,
                _ => continue,
            };
            js_lines.push(start..end);
            start = end + ending_length;
        }
        js_lines.push(start..source.len());
        Self {
            lines: LineIndex::new(source),
            js_lines,
            utf16_units: OffsetMap::new(source, char::len_utf16),
        }
    }

    /// Returns the byte offset of a position, or `None` if the source has no such line. Some
    /// engines write a column past the end of the line, which counts as the end of the line.
    pub fn offset(&self, position: JsPosition) -> Option<usize> {
        let line = self.js_lines.get(position.line.checked_sub(1)?)?;
        let offset = self.utf16_units.advance(line.start, position.column.saturating_sub(1));
        Some(self.lines.text.floor_char_boundary(offset.min(line.end)))
    }
}
