//! Finds the text that a mutant replaces in its file.

use crate::model::{Mutant, Strings};
use std::ops::Range;

/// A line of more bytes is minified. Searching it for each of its mutants would take too long.
const MAX_LINE_BYTES: usize = 5000;

/// The text of a file, with the start of each line.
pub struct SourceText<'a> {
    pub text: &'a str,
    line_starts: Vec<usize>,
}

/// The bytes of a file that a mutant replaces, and what it puts there.
pub struct MutatedText<'a> {
    pub bytes: Range<usize>,
    pub replacement: &'a str,
}

impl<'a> SourceText<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_line_feeds = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self { text, line_starts: std::iter::once(0).chain(after_line_feeds).collect() }
    }

    /// Returns `None` unless the engine gave both versions of the code, and the file has the
    /// original at the mutant's position.
    pub fn mutated<'b>(&self, mutant: &Mutant, strings: &'b Strings) -> Option<MutatedText<'b>> {
        let (original, replacement) =
            (strings.get(mutant.original)?, strings.get(mutant.replacement)?);
        let line = self.line(mutant.start.line?.get())?;
        let column = mutant.start.column.map(|column| column.get() as usize - 1);
        let head = original.split('\n').next().filter(|head| !head.is_empty())?;
        let start = line.start + offset_in_line(&self.text[line], head, column)?;
        let bytes = start..start + original.len();
        (self.text.get(bytes.clone())? == original).then_some(MutatedText { bytes, replacement })
    }

    /// The bytes of the mutant's first line, without the white space at its ends.
    pub fn line_of(&self, mutant: &Mutant) -> Option<Range<usize>> {
        let line = self.line(mutant.start.line?.get())?;
        let text = &self.text[line.clone()];
        let start = line.end - text.trim_start().len();
        Some(start..line.start + text.trim_end().len()).filter(|bytes| !bytes.is_empty())
    }

    /// The offset of the mutant's column or, if it has none, of the first word of its line.
    pub fn offset_of(&self, mutant: &Mutant) -> Option<usize> {
        let Some(column) = mutant.start.column else { return Some(self.line_of(mutant)?.start) };
        let line = self.line(mutant.start.line?.get())?;
        let (offset, _) = self.text[line.clone()].char_indices().nth(column.get() as usize - 1)?;
        Some(line.start + offset)
    }

    /// The bytes of all lines that these bytes touch.
    pub fn whole_lines(&self, bytes: &Range<usize>) -> Range<usize> {
        let after_first = self.line_starts.partition_point(|start| *start <= bytes.start);
        let after_last = self.line_starts.partition_point(|start| *start < bytes.end.max(1));
        let end = self.line_starts.get(after_last).map_or(self.text.len(), |next| next - 1);
        self.line_starts[after_first - 1]..end.max(bytes.end)
    }

    /// `number` counts from 1.
    fn line(&self, number: u32) -> Option<Range<usize>> {
        let start = *self.line_starts.get(number as usize - 1)?;
        let end = self.line_starts.get(number as usize).map_or(self.text.len(), |next| next - 1);
        Some(start..end).filter(|line| line.len() <= MAX_LINE_BYTES)
    }
}

/// Where `head`, the first line of the original, starts in a line. `column` counts from 0.
fn offset_in_line(line: &str, head: &str, column: Option<usize>) -> Option<usize> {
    // An engine that quotes whole lines gives the column of their first difference, or none.
    let offset = line.find(head)?;
    if line.trim() == head.trim() {
        return Some(offset);
    }
    match column {
        Some(column) => line.char_indices().nth(column).map(|(offset, _)| offset),
        None => (line.rfind(head) == Some(offset)).then_some(offset),
    }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
