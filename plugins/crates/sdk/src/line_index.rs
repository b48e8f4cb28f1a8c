//! Converts between byte offsets and positions in a text. Each conversion is a binary search and
//! never scans a line, because a minified file has one long line with many mutants.

use crate::Position;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A text with an index of its lines. Lines and columns count from 1, as in a [`Position`].
pub struct LineIndex<'a> {
    pub text: &'a str,
    line_starts: Vec<usize>,
    characters: OffsetMap,
}

impl<'a> LineIndex<'a> {
    /// Indexes a text. A byte-order mark is not part of the first line.
    pub fn new(text: &'a str) -> Self {
        let first = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
        let mut line_starts = vec![first];
        line_starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1));
        Self { text, line_starts, characters: OffsetMap::new(text, |_| 1) }
    }

    /// Returns a line without its line ending, or `None` if the text has no such line.
    pub fn line(&self, number: usize) -> Option<&'a str> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        let end = self.line_starts.get(number).copied().unwrap_or(self.text.len());
        let line = &self.text[start..end];
        if line.is_empty() {
            return None;
        }
        Some(line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line))
    }

    /// Returns the byte offset of a position, or `None` if the position is outside the text.
    pub fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let length = self.line(line)?.len();
        let start = self.line_starts[line - 1];
        let offset = self.characters.advance(start, column.checked_sub(1)?);
        (offset <= start + length).then_some(offset)
    }

    /// Returns the position of a byte offset.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset).max(1);
        let before_line = self.characters.units_before(self.line_starts[line - 1]);
        let before_offset = self.characters.units_before(offset);
        Position::new(line, before_offset.saturating_sub(before_line) + 1)
    }
}

/// Converts between byte offsets in a text and another unit, such as characters or UTF-16 units.
pub struct OffsetMap {
    /// There is a checkpoint after each non-ASCII character. Any other byte is one unit.
    checkpoints: Vec<Checkpoint>,
}

/// The length of the text up to some point, in both units.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    bytes: usize,
    units: usize,
}

impl OffsetMap {
    /// Indexes a text. `units_of` gives the length of a non-ASCII character in the other unit.
    pub fn new(text: &str, units_of: fn(char) -> usize) -> Self {
        let mut checkpoints = Vec::new();
        if !text.is_ascii() {
            let mut extra_bytes = 0;
            for (offset, character) in text.char_indices() {
                if !character.is_ascii() {
                    let bytes = offset + character.len_utf8();
                    extra_bytes += character.len_utf8() - units_of(character);
                    checkpoints.push(Checkpoint { bytes, units: bytes - extra_bytes });
                }
            }
        }
        Self { checkpoints }
    }

    /// Returns the byte offset that is `units` after `offset`. The result may be past the end of
    /// the text, or inside a character that takes two units.
    pub fn advance(&self, offset: usize, units: usize) -> usize {
        let target = self.units_before(offset).saturating_add(units);
        let checkpoint = self.last_checkpoint(|checkpoint| checkpoint.units <= target);
        checkpoint.bytes.saturating_add(target - checkpoint.units)
    }

    fn units_before(&self, offset: usize) -> usize {
        let checkpoint = self.last_checkpoint(|checkpoint| checkpoint.bytes <= offset);
        checkpoint.units + (offset - checkpoint.bytes)
    }

    /// Returns the last checkpoint that meets the condition, or else the start of the text.
    fn last_checkpoint(&self, condition: impl Fn(&Checkpoint) -> bool) -> Checkpoint {
        let count = self.checkpoints.partition_point(condition);
        self.checkpoints[..count].last().copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_code_points_after_the_byte_order_mark() {
        let lines = LineIndex::new("\u{feff}é😀x\r\ny");
        assert_eq!(lines.offset(1, 3), Some(9));
        assert_eq!((lines.position(9).line, lines.position(9).column), (1, Some(3)));
        assert_eq!(lines.line(2), Some("y"));
        assert_eq!(lines.offset(2, 3), None);
    }

    #[test]
    fn an_empty_line_exists_but_the_final_line_feed_starts_none() {
        let lines = LineIndex::new("a\n\n");
        assert_eq!(
            [0, 1, 2, 3].map(|number| lines.line(number)),
            [None, Some("a"), Some(""), None]
        );
    }

    #[test]
    fn an_emoji_takes_two_utf16_units() {
        assert_eq!(OffsetMap::new("a😀b", char::len_utf16).advance(0, 3), 5);
    }
}
