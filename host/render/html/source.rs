//! A file as rows of highlighted source, each with its mutants.

use super::mutant::MutantEntry;
use crate::model::{Counts, Hunk};
use crate::render::escape;
use crate::schema::PageFile;
use crate::source::{Highlight, highlights};
use std::collections::BTreeMap;

/// A tab would be shown as an escape, like any other control character.
const TAB: &str = "    ";

pub struct FileView<'a> {
    pub file: &'a PageFile<'a>,
    /// The address of the file within the page.
    pub address: String,
    pub rows: Vec<Row<'a>>,
    /// The mutants that have no line, or whose line the source lacks or may no longer have.
    pub without_line: Vec<&'a MutantEntry<'a>>,
    /// All mutants that the page has for the file.
    pub counts: Counts,
}

pub struct Row<'a> {
    pub kind: RowKind,
    /// A removed line has the number of the line below it.
    pub number: u32,
    /// The parts of the text, each with its class in the style sheet.
    pub parts: Vec<(&'static str, String)>,
    /// The mutants that start on the line.
    pub counts: Counts,
    /// Those of them that are listed below it.
    pub mutants: Vec<&'a MutantEntry<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RowKind {
    Unchanged,
    Added,
    Removed,
    /// The row stands for lines that are left out.
    Gap,
}

impl<'a> FileView<'a> {
    pub fn whole(file: &'a PageFile, mutants: &'a [MutantEntry]) -> Self {
        let mut by_line: BTreeMap<u32, Vec<&MutantEntry>> = BTreeMap::new();
        for entry in mutants {
            let line = entry.mutant.line.filter(|_| !file.is_stale);
            by_line.entry(line.unwrap_or(0)).or_default().push(entry);
        }
        let mut rows = source_rows(file);
        for row in &mut rows {
            row.mutants = by_line.remove(&row.number).unwrap_or_default();
            row.counts = row.mutants.iter().map(|entry| entry.mutant.status).collect();
        }
        if let Some(hunks) = file.change.as_ref().and_then(|change| change.hunks.as_ref())
            && file.source.is_some()
        {
            rows = with_hunks(rows, hunks);
        }

        let mut counts: Counts = mutants.iter().map(|entry| entry.mutant.status).collect();
        counts += file.counted_only.iter().map(|(_, counts)| *counts).sum();
        let address = format!("#file={}", escape::url_path(&file.name));
        Self {
            file,
            address,
            rows,
            without_line: by_line.into_values().flatten().collect(),
            counts,
        }
    }
}

impl Row<'_> {
    pub fn new(kind: RowKind, number: u32, parts: Vec<(&'static str, String)>) -> Self {
        Self { kind, number, parts, counts: Counts::default(), mutants: Vec::new() }
    }
}

fn source_rows<'a>(file: &PageFile) -> Vec<Row<'a>> {
    let source = file.source.as_deref().unwrap_or_default();
    let highlights = highlights(&file.name, source);
    let mut rows = Vec::new();
    let mut offset = 0;
    for (line, number) in source.split_terminator('\n').zip(1..) {
        let mut parts = Vec::new();
        for run in highlights[offset..offset + line.len()].chunk_by(|one, next| one == next) {
            let text = source.get(offset..offset + run.len()).unwrap_or_default();
            parts.push((class_of(run[0]), text.replace('\t', TAB)));
            offset += run.len();
        }
        offset += '\n'.len_utf8();
        rows.push(Row::new(RowKind::Unchanged, number, parts));
    }
    rows
}

/// Marks the added lines, and inserts the removed ones.
fn with_hunks<'a>(lines: Vec<Row<'a>>, hunks: &[Hunk]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    let mut lines = lines.into_iter().peekable();
    for hunk in hunks {
        rows.extend(std::iter::from_fn(|| lines.next_if(|row| row.number < hunk.start)));
        for text in &hunk.removed {
            let text = text.trim_end_matches('\r').replace('\t', TAB);
            rows.push(Row::new(RowKind::Removed, hunk.start, vec![("", text)]));
        }
        let added = lines.by_ref().take(hunk.added.len());
        rows.extend(added.map(|row| Row { kind: RowKind::Added, ..row }));
    }
    rows.extend(lines);
    rows
}

fn class_of(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Plain => "",
        Highlight::Keyword => "keyword",
        Highlight::String => "string",
        Highlight::Constant => "constant",
        Highlight::Comment => "comment",
        Highlight::Function => "function",
        Highlight::Type => "type",
    }
}
