//! Positions as Stryker's viewer counts them.

use crate::schema::CommonMutant;
use serde_json::{Value, json};

/// JavaScript ends a line at these characters too, and git does not.
const OTHER_LINE_BREAKS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

/// Converts mutjury's positions, which are git's lines and code points, to the viewer's, which are
/// JavaScript's lines and UTF-16 units.
pub struct ViewerLines<'a>(Vec<ViewerLine<'a>>);

/// A line as git counts them.
struct ViewerLine<'a> {
    /// The number that the viewer gives to the start of this line.
    number: usize,
    text: &'a str,
}

impl<'a> ViewerLines<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut lines = Vec::new();
        let mut number = 1;
        for text in source.split('\n') {
            lines.push(ViewerLine { number, text });
            number += text.split(OTHER_LINE_BREAKS).count();
        }
        Self(lines)
    }

    fn get(&self, line: u32) -> Option<&ViewerLine<'a>> {
        self.0.get(line as usize - 1)
    }

    /// Without text to count in, the column is left as it is.
    pub fn position(&self, line: u32, column: u32) -> Value {
        let Some(&ViewerLine { mut number, text }) = self.get(line) else {
            return json!({"line": line, "column": column});
        };
        if text.is_empty() {
            return json!({"line": number, "column": column});
        }
        let mut viewer_column = 1;
        for character in text.chars().take(column as usize - 1) {
            if OTHER_LINE_BREAKS.contains(&character) {
                number += 1;
                viewer_column = 1;
            } else {
                viewer_column += character.len_utf16();
            }
        }
        json!({"line": number, "column": viewer_column})
    }

    pub fn end_of(&self, line: u32) -> Value {
        let length = self.get(line).map_or(0, |line| line.text.chars().count() as u32);
        self.position(line, length + 1)
    }

    /// The viewer puts the replacement in place of the mutant's range, but some engines quote more
    /// code than their range covers. Returns the column at which the quoted original ends, and the
    /// replacement without the code that comes before the range.
    pub fn exact_edit<'m>(&self, mutant: &CommonMutant<'m>) -> Option<(u32, &'m str)> {
        let text = self.get(mutant.line?)?.text;
        let original = mutant.original?;
        let (range_start, _) = text.char_indices().nth(mutant.column? as usize - 1)?;
        let occurrences = text.match_indices(original).map(|(offset, _)| offset);
        let original_start = occurrences.take_while(|offset| *offset <= range_start).last()?;
        let original_end = original_start + original.len();
        if original_end <= range_start {
            return None;
        }
        let replacement = mutant.replacement?.strip_prefix(&text[original_start..range_start])?;
        Some((text[..original_end].chars().count() as u32 + 1, replacement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_javascript_lines_and_utf16_units() {
        let lines = ViewerLines::new("a\u{2028}b\n😀c");
        assert_eq!(lines.position(1, 3), json!({"line": 2, "column": 1}));
        assert_eq!(lines.position(2, 2), json!({"line": 3, "column": 3}));
        assert_eq!(lines.end_of(2), json!({"line": 3, "column": 4}));
    }
}
