//! Finds a mutant in its source, and the statement around it.

use crate::model::Mutant;
use crate::source::fragment::{ELLIPSIS, SourceLines, words};
use std::ops::Range;

/// An original or a replacement of more bytes is not tokenized.
pub const MAX_TEXT_LENGTH: usize = 2000;
/// How many lines are searched for the word that follows a mutant.
const MAX_LINES_BELOW: usize = 8;

/// The statement that contains a mutant.
pub struct Site {
    pub text: String,
    /// The bytes of `text` that were mutated.
    pub mutated: Range<usize>,
    /// The index of the statement's first line. `None` if the source is missing or has changed.
    pub line: Option<usize>,
    /// Whether a block ends with the mutated text.
    pub ends_block: bool,
}

impl Site {
    /// A site that has only the mutated text, for a mutant that is not found in the source.
    pub fn without_source(original: &str) -> Self {
        let text = abridged(original);
        Self { mutated: 0..text.len(), text, line: None, ends_block: false }
    }

    /// Takes the mutant's whole line as mutated. If the original is known, it must be on that line.
    pub fn of_line(source: SourceLines, mutant: &Mutant, original: Option<&str>) -> Option<Self> {
        let line = source.get(mutant.start.line?.get() as usize - 1)?.trim();
        if let Some(original) = original
            && !line.contains(original.lines().next()?.trim())
        {
            return None;
        }
        Self::find(source, mutant, line)
    }

    /// Returns `None` unless the source has the original at the mutant's position.
    pub fn find(source: SourceLines, mutant: &Mutant, original: &str) -> Option<Self> {
        let first = mutant.start.line?.get() as usize - 1;
        let last = first + original.matches('\n').count();
        let first_line = source.get(first)?;
        let head = original.split('\n').next()?;
        let column = mutant.start.column.map(|column| column.get() as usize - 1);
        let offset = offset_in_line(first_line, head, column)?;
        let rest_of_line = if last == first {
            &first_line[offset + head.len()..]
        } else {
            source.get(last)?.strip_prefix(original.rsplit('\n').next()?)?
        };

        let start = source.statement_start(first);
        let mut text = String::new();
        for line in &source.lines[start..first] {
            text.extend([line, "\n"]);
        }
        text.push_str(&first_line[..offset]);
        let mutated_start = text.len();
        text.push_str(&abridged(original));
        let mutated = mutated_start..text.len();
        text.push_str(rest_of_line);
        for line in &source.lines[last + 1..=source.statement_end(last)] {
            text.extend(["\n", line]);
        }

        let ends_block = next_word(source, rest_of_line, last) == Some("}");
        Some(Self { text, mutated, line: Some(start), ends_block })
    }

    /// The part of the statement that comes before the mutant, and so may open a block around it.
    /// If the mutant is itself a block, this includes the opening brace.
    pub fn header(&self) -> &str {
        let start = self.mutated.start;
        if self.text[start..].starts_with('{') { &self.text[..=start] } else { &self.text[..start] }
    }
}

/// Replaces text that is too long with an ellipsis. A block or a list keeps its brackets, which are
/// all that the rules need of it.
pub fn abridged(text: &str) -> String {
    if text.len() <= MAX_TEXT_LENGTH {
        return text.into();
    }
    match (text.chars().next(), text.chars().next_back()) {
        (Some(opener @ ('{' | '[')), Some(closer @ ('}' | ']'))) => {
            format!("{opener}{ELLIPSIS}{closer}")
        }
        _ => ELLIPSIS.into(),
    }
}

/// Where `head`, the first line of the original, starts in a line. `column` counts from 0.
fn offset_in_line(line: &str, head: &str, column: Option<usize>) -> Option<usize> {
    if head.is_empty() {
        return None;
    }
    if let Some(column) = column
        && let Some((offset, _)) = line.char_indices().nth(column)
        && line[offset..].starts_with(head)
    {
        return Some(offset);
    }
    // An engine that quotes whole lines gives the column of their first difference, or none.
    let offset = line.find(head)?;
    let is_whole_line = line.trim() == head.trim();
    let is_only_match = column.is_none() && line.rfind(head) == Some(offset);
    (is_whole_line || is_only_match).then_some(offset)
}

/// The first word in the rest of a line or, failing that, in the lines below it.
fn next_word<'a>(source: SourceLines<'a>, rest_of_line: &'a str, line: usize) -> Option<&'a str> {
    let below = (line + 1..).map_while(|index| source.get(index)).take(MAX_LINES_BELOW);
    let mut texts = std::iter::once(rest_of_line).chain(below);
    let (_, word) = texts.find_map(|text| words(text, source.language).next())?;
    Some(word)
}
