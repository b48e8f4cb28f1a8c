//! Converts Stryker's positions to byte offsets.
//!
//! Stryker counts as JavaScript does. Columns are UTF-16 units, and a byte-order mark takes one. A
//! lone carriage return, U+2028 and U+2029 also end a line.

use mutjury_sdk::Position;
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
    pub text: &'a str,
    /// The bytes of each line as JavaScript counts them, without its line ending.
    js_lines: Vec<Range<usize>>,
    /// `None` if JavaScript and mutjury count alike, because the source is ASCII and has no lone
    /// carriage return.
    conversion: Option<Conversion<'a>>,
}

struct Conversion<'a> {
    /// The index for mutjury's positions.
    lines: LineIndex<'a>,
    utf16_units: OffsetMap,
}

impl<'a> JsLineIndex<'a> {
    pub fn new(source: &'a str) -> Self {
        let bytes = source.as_bytes();
        let mut js_lines = Vec::new();
        let mut start = 0;
        let mut counts_alike = source.is_ascii();
        for end in memchr::memchr3_iter(b'\n', b'\r', SEPARATOR_START, bytes) {
            if end < start {
                // This is the `\n` of a `\r\n`.
                continue;
            }
            let ending_length = match bytes[end..] {
                [b'\r', b'\n', ..] => 2,
                [b'\n', ..] => 1,
                [b'\r', ..] => {
                    counts_alike = false;
                    1
                }
                [SEPARATOR_START, 0x80, 0xa8 | 0xa9, ..] => 3,
                _ => continue,
            };
            js_lines.push(start..end);
            start = end + ending_length;
        }
        js_lines.push(start..source.len());
        let conversion = (!counts_alike).then(|| Conversion {
            lines: LineIndex::new(source),
            utf16_units: OffsetMap::new(source, char::len_utf16),
        });
        Self { text: source, js_lines, conversion }
    }

    /// Returns the byte offset of a position and the position as mutjury counts it, or `None` if
    /// the source has no such line. Some engines write a column past the end of the line, which
    /// counts as the end of the line.
    #[inline(always)]
    pub fn locate(&self, position: Position) -> Option<(usize, Position)> {
        let line = self.js_lines.get((position.line as usize).checked_sub(1)?)?;
        let units = (position.column? as usize).saturating_sub(1);
        let Some(Conversion { utf16_units, .. }) = &self.conversion else {
            let before = units.min(line.len());
            return Some((line.start + before, Position::new(position.line as usize, before + 1)));
        };
        let offset = utf16_units.advance(line.start, units);
        let offset = self.text.floor_char_boundary(offset.min(line.end));
        Some((offset, self.position(offset)))
    }

    /// Returns the position of a byte offset, as mutjury counts it.
    pub fn position(&self, offset: usize) -> Position {
        if let Some(Conversion { lines, .. }) = &self.conversion {
            return lines.position(offset);
        }
        // The first line starts at 0, so at least one line is found.
        let line = self.js_lines.partition_point(|line| line.start <= offset);
        Position::new(line, offset - self.js_lines[line - 1].start + 1)
    }
}
