//! The text of `explain`: one survivor with its source and its tests.

use super::{filters, finish};
use crate::schema::Survivor;
use askama::Template;

/// How many lines of source are shown above and below the mutant.
const CONTEXT_LINES: usize = 5;
/// A mutant of more lines is shown only in part.
const MAX_LINES: usize = 20;

#[derive(Template)]
#[template(path = "explanation.txt")]
struct ExplanationText<'a> {
    survivor: &'a Survivor<'a>,
    source: Vec<NumberedLine>,
}

struct NumberedLine {
    number: usize,
    is_mutated: bool,
    text: String,
}

/// `source` is the current text of the survivor's file. It is not shown if the mutated text is no
/// longer on its line.
pub fn render(survivor: &Survivor, source: Option<&str>) -> String {
    let source = source.and_then(|source| lines_around(survivor, source)).unwrap_or_default();
    finish(&ExplanationText { survivor, source })
}

fn lines_around(survivor: &Survivor, source: &str) -> Option<Vec<NumberedLine>> {
    let first = survivor.line? as usize;
    let original = survivor.original.as_deref().unwrap_or_default();
    let start_of_original = original.lines().next().unwrap_or_default().trim();
    if !source.lines().nth(first.checked_sub(1)?)?.contains(start_of_original) {
        return None;
    }

    let last = survivor.end_line.map_or(first, |last| last as usize);
    let last = last.clamp(first, first + MAX_LINES - 1);
    let mut lines = Vec::new();
    for (number, text) in (1..=last + CONTEXT_LINES).zip(source.lines()) {
        if number + CONTEXT_LINES >= first {
            let is_mutated = (first..=last).contains(&number);
            lines.push(NumberedLine { number, is_mutated, text: expand_tabs(text) });
        }
    }
    Some(lines)
}

fn expand_tabs(line: &str) -> String {
    line.replace('\t', "    ")
}

impl ExplanationText<'_> {
    /// The first lines of an original or a replacement, and an ellipsis if it has more.
    fn code_lines(&self, code: &str) -> Vec<String> {
        let mut lines: Vec<_> = code.lines().take(MAX_LINES).map(expand_tabs).collect();
        if code.lines().nth(MAX_LINES).is_some() {
            lines.push("…".into());
        }
        lines
    }
}
