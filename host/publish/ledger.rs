//! A table, within a file of the user's, of when each package last passed as a whole.

use crate::diagnostics::LedgerError;
use crate::model::{ScopeMode, Verdict};
use crate::render::{escape, filters};
use crate::schema::ResultDocument;
use askama::Template;
use jiff::civil::Date;
use regex::bytes::Regex;
use std::collections::BTreeMap;
use std::{ops::Range, sync::LazyLock};

const START: &str = "<!-- mutjury:ledger -->";
const END: &str = "<!-- /mutjury:ledger -->";

/// A marker or the remains of one, unless prose quotes it as code.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)`?(<!-*\s*)/?\s*mutjury:\s*ledger(\s*-*>)?").expect("valid")
});

pub enum Row<'a> {
    Kept(&'a str),
    Never { package: String },
    Green { package: String, day: Date, commit: Option<&'a str> },
}

pub struct Update {
    pub file: Vec<u8>,
    pub table: String,
}

/// `file` is bytes, since all that lies outside the markers is kept exactly.
pub fn update(file: &[u8], result: &ResultDocument, day: Date) -> Result<Update, LedgerError> {
    let line_end = if file.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let Some(inside) = between_markers(file)? else {
        let gap = if file.is_empty() { 0 } else { 2 - usize::from(file.ends_with(b"\n")) };
        let markers = [&line_end.repeat(gap), START, END, line_end].concat();
        return update(&[file, markers.as_bytes()].concat(), result, day);
    };
    let old = str::from_utf8(&file[inside.clone()]).map_err(|_| LedgerError::NotUtf8)?;
    let table = table(&rows(old, result, day)?);
    // Without the blank lines, a renderer may take a marker for part of the table.
    let new = format!("\n\n{table}\n").replace('\n', line_end);
    Ok(Update {
        file: [&file[..inside.start], new.as_bytes(), &file[inside.end..]].concat(),
        table,
    })
}

fn between_markers(file: &[u8]) -> Result<Option<Range<usize>>, LedgerError> {
    let markers: Vec<_> =
        MARKER.find_iter(file).filter(|found| !found.as_bytes().starts_with(b"`")).collect();
    match markers[..] {
        _ if file.contains(&0) => Err(LedgerError::NotUtf8),
        [] => Ok(None),
        [start, end]
            if start.as_bytes() == START.as_bytes() && end.as_bytes() == END.as_bytes() =>
        {
            Ok(Some(start.end()..end.start()))
        }
        _ => Err(LedgerError::Markers),
    }
}

fn rows<'a>(
    old: &'a str,
    result: &'a ResultDocument,
    day: Date,
) -> Result<Vec<Row<'a>>, LedgerError> {
    let lines = || old.split(['\n', '\r']);
    if lines().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        return Err(LedgerError::Conflict);
    }
    let lines: Vec<_> = lines().map(str::trim).filter(|line| line.starts_with('|')).collect();
    let is_rule = |line: &&str| line.chars().all(|letter| "|-: ".contains(letter));
    let body = &lines[lines.iter().position(is_rule).map_or(0, |rule| rule + 1)..];
    let mut rows: BTreeMap<_, _> =
        body.iter().map(|line| (name_in(&line[1..]), Row::Kept(line))).collect();

    // An input that could not be read may be part of any package.
    let has_lost_input =
        result.reasons.iter().any(|reason| matches!(&*reason.code, "bad-input" | "plugin-failed"));
    let is_whole = result.scope.mode == ScopeMode::All && !has_lost_input;
    for judged in &result.packages {
        let package = package_cell(&judged.name);
        if is_whole && judged.verdict == Verdict::Pass {
            rows.insert(
                name_in(&package),
                Row::Green { package, day, commit: result.scope.head.as_deref() },
            );
        } else {
            rows.entry(name_in(&package)).or_insert(Row::Never { package });
        }
    }
    Ok(rows.into_values().collect())
}

/// The first cell, however a formatter has padded it.
fn name_in(cells: &str) -> String {
    let end = cells.match_indices('|').map(|(at, _)| at).find(|&at| !cells[..at].ends_with('\\'));
    cells[..end.unwrap_or(cells.len())].trim_matches([' ', '\t', '`']).into()
}

#[derive(Template)]
#[template(path = "ledger.md")]
struct Table<'a> {
    rows: &'a [Row<'a>],
}

fn table(rows: &[Row]) -> String {
    Table { rows }.to_string() + "\n"
}

/// A package's name as its row starts. It cannot pass for one of the markers.
fn package_cell(name: &str) -> String {
    escape::cell(&name.replace("<!--", "<! --"))
}
