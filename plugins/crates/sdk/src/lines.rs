//! Positions in a text. None costs more than a search, since a minified file has one line and many mutants.

use crate::Position;

/// Converts between byte offsets and the interface's positions.
pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
    letters: Ruler,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self { text, starts: [first].into_iter().chain(breaks).collect(), letters: Ruler::new(text, |_| 1) }
    }

    /// The text of a line, without its end.
    pub fn line(&self, number: usize) -> Option<&'a str> {
        let start = *self.starts.get(number.checked_sub(1)?)?;
        let line = &self.text[start..self.starts.get(number).copied().unwrap_or(self.text.len())];
        (!line.is_empty()).then(|| line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line))
    }

    /// None if the position lies outside the text.
    pub fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let (length, start) = (self.line(line)?.len(), self.starts[line - 1]);
        Some(self.letters.advance(start, column.checked_sub(1)?)).filter(|offset| *offset <= start + length)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset).max(1);
        Position::new(line, self.letters.before(offset).saturating_sub(self.letters.before(self.starts[line - 1])) + 1)
    }
}

/// Measures a text in other units than bytes.
pub struct Ruler {
    /// For each character outside ASCII, the bytes and the units up to its end.
    marks: Vec<(usize, usize)>,
}

impl Ruler {
    pub fn new(text: &str, units_of: fn(char) -> usize) -> Self {
        let (mut marks, mut spared) = (Vec::new(), 0);
        let beyond_ascii = (!text.is_ascii()).then(|| text.char_indices().filter(|(_, letter)| !letter.is_ascii()));
        for (at, letter) in beyond_ascii.into_iter().flatten() {
            spared += letter.len_utf8() - units_of(letter);
            marks.push((at + letter.len_utf8(), at + letter.len_utf8() - spared));
        }
        Self { marks }
    }

    /// The offset that lies so many units after another. It may be past the text, or within a character of two units.
    pub fn advance(&self, offset: usize, units: usize) -> usize {
        let wanted = self.before(offset).saturating_add(units);
        let (bytes, units) = self.last(|(_, units)| *units <= wanted);
        bytes.saturating_add(wanted - units)
    }

    fn before(&self, offset: usize) -> usize {
        let (bytes, units) = self.last(|(bytes, _)| *bytes <= offset);
        units + (offset - bytes)
    }

    fn last(&self, is_passed: impl Fn(&(usize, usize)) -> bool) -> (usize, usize) {
        self.marks[..self.marks.partition_point(is_passed)].last().copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_code_points_after_the_byte_order_mark() {
        let lines = Lines::new("\u{feff}é😀x\r\ny");
        assert_eq!(lines.offset(1, 3), Some(9));
        assert_eq!((lines.position(9).line, lines.position(9).column), (1, Some(3)));
        assert_eq!(lines.line(2), Some("y"));
        assert_eq!(lines.offset(2, 3), None);
    }
}
