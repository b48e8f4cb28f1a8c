//! One survivor in full.

use crate::render::{filters, finish};
use crate::schema::Survivor;
use askama::Template;

/// Lines of source above and below.
const AROUND: usize = 5;
/// Of a longer mutant, only the start is shown.
const MAX_LINES: usize = 20;

#[derive(Template)]
#[template(path = "explanation.txt")]
struct Explanation<'a> {
    survivor: &'a Survivor<'a>,
    rows: Vec<Row>,
}

struct Row {
    number: usize,
    is_mutated: bool,
    text: String,
}

/// `source` is that of the survivor's file now. It is left out if the mutated text is no longer on its line.
pub fn render(survivor: &Survivor, source: Option<&str>) -> String {
    let rows =
        source.zip(survivor.line).and_then(|(source, line)| rows(survivor, source, line as usize));
    finish(&Explanation { survivor, rows: rows.unwrap_or_default() })
}

fn rows(survivor: &Survivor, source: &str, first: usize) -> Option<Vec<Row>> {
    let line = source.lines().nth(first.checked_sub(1)?)?;
    let start =
        survivor.original.as_deref().and_then(|code| code.lines().next()).unwrap_or_default();
    let last =
        survivor.end_line.map_or(first, |last| last as usize).clamp(first, first + MAX_LINES - 1);
    let row = |(text, number): (&str, usize)| Row {
        number,
        is_mutated: (first..=last).contains(&number),
        text: text.replace('\t', "    "),
    };
    let rows = source.lines().zip(1..).take(last + AROUND).skip(first.saturating_sub(AROUND + 1));
    line.contains(start.trim()).then(|| rows.map(row).collect())
}

impl Explanation<'_> {
    fn code(&self, code: &str) -> Vec<String> {
        let mut lines: Vec<_> =
            code.lines().take(MAX_LINES + 1).map(|line| line.replace('\t', "    ")).collect();
        lines.iter_mut().skip(MAX_LINES).for_each(|line| *line = "…".into());
        lines
    }
}
