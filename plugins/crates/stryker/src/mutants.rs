//! One entry of `files`.

use mutjury_sdk::{json::Text, source::Lines, *};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeSet;

#[derive(Deserialize)]
pub struct Entry<'a> {
    #[serde(borrow)]
    language: Option<Text<'a>>,
    #[serde(borrow)]
    source: Option<Text<'a>>,
    #[serde(borrow)]
    mutants: Vec<Reported<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reported<'a> {
    #[serde(borrow)]
    status: Text<'a>,
    location: Location,
    #[serde(borrow)]
    mutator_name: Option<Text<'a>>,
    #[serde(borrow)]
    replacement: Option<Text<'a>>,
    #[serde(borrow)]
    description: Option<Text<'a>>,
    /// Most of a large report, and wanted only for survivors.
    #[serde(borrow)]
    covered_by: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Location {
    start: Point,
    end: Option<Point>,
}

#[derive(Deserialize, Clone, Copy)]
pub struct Point {
    pub line: usize,
    pub column: usize,
}

/// A test's id, which is a string or a number.
#[derive(Deserialize)]
pub struct Id<'a>(#[serde(borrow)] &'a RawValue);

impl<'a> Id<'a> {
    pub fn key(&self) -> &'a str {
        self.0.get().trim_matches('"')
    }
}

/// None for a file that is listed although the run left it out.
pub fn convert(path: &str, entry: Entry, unknown_statuses: &mut BTreeSet<String>) -> Option<File> {
    let language = entry.language.unwrap_or_default().0;
    // Stryker.NET puts a placeholder for the source of a file that it filtered out, and Mull an empty one.
    let source = entry.source.filter(|source| language != "none" && !source.0.is_empty());
    if source.is_none() && entry.mutants.is_empty() {
        return None;
    }
    let locator = source.as_ref().map(|source| Locator::new(&source.0));
    let convert = |reported: Reported| {
        let status = status(&reported.status.0).unwrap_or_else(|| {
            unknown_statuses.insert(reported.status.0.to_string());
            Status::Pending
        });
        mutant(status, reported, locator.as_ref())
    };
    Some(File {
        mutants: entry.mutants.into_iter().map(convert).collect(),
        seen: source.map_or(Seen::Unknown, |source| Seen::Text(source.into())),
        // PIT's keys start at whichever source folder holds the class.
        path_is_suffix: matches!(&*language, "java" | "kotlin") && !path.starts_with('/'),
        ..File::new(path)
    })
}

pub fn status(name: &str) -> Option<Status> {
    Some(match name {
        "Killed" => Status::Killed,
        "Timeout" => Status::Timeout,
        "Survived" => Status::Survived,
        "NoCoverage" => Status::NoCoverage,
        "CompileError" | "BuildError" => Status::Unviable,
        "RuntimeError" => Status::Error,
        "Ignored" | "Skipped" => Status::Ignored,
        "Pending" => Status::Pending,
        _ => return None,
    })
}

fn mutant(status: Status, reported: Reported, locator: Option<&Locator>) -> Mutant {
    let Location { start, end } = reported.location;
    let place = |point: Point| {
        let found = locator.and_then(|locator| Some(locator.lines.position(locator.offset(point)?)));
        found.unwrap_or(Position::new(point.line, point.column))
    };
    let cut = |locator: &Locator| locator.lines.text.get(locator.offset(start)?..locator.offset(end?)?).map(Into::into);
    let mut mutant = Mutant {
        start: Some(place(start)),
        end: end.map(place),
        mutator: reported.mutator_name.map(Into::into),
        original: locator.and_then(cut),
        replacement: reported.replacement.map(Into::into),
        description: reported.description.map(Into::into),
        ..Mutant::new(status)
    };
    if let Some(ids) = reported.covered_by.filter(|_| status.is_survivor()) {
        let ids: Vec<Id> = serde_json::from_str(ids.get()).unwrap_or_default();
        let mut seen = BTreeSet::new();
        mutant.cover(&ids.iter().map(Id::key).filter(|key| seen.insert(*key)).collect::<Vec<_>>());
    }
    mutant
}

/// Stryker counts as JavaScript does: columns are UTF-16 units, a byte-order mark takes one, and a lone carriage
/// return, U+2028 and U+2029 end a line too.
pub struct Locator<'a> {
    pub lines: Lines<'a>,
    starts: Vec<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a str) -> Self {
        let bytes = source.as_bytes();
        let breaks = memchr::memchr3_iter(b'\n', b'\r', 0xe2, bytes).filter_map(|at| match bytes[at..] {
            [b'\r', b'\n', ..] => None,
            [b'\n' | b'\r', ..] => Some(at + 1),
            [_, 0x80, 0xa8 | 0xa9, ..] => Some(at + 3),
            _ => None,
        });
        Self { lines: Lines::new(source), starts: [0].into_iter().chain(breaks).collect() }
    }

    /// A column past the end of its line, which some producers write, stops there.
    pub fn offset(&self, point: Point) -> Option<usize> {
        let start = *self.starts.get(point.line.checked_sub(1)?)?;
        let end = self.starts.get(point.line).copied().unwrap_or(self.lines.text.len());
        let line = self.lines.text[start..end].trim_end_matches(['\n', '\r', '\u{2028}', '\u{2029}']);
        let mut column = 1;
        let reached = line.char_indices().find(|(_, letter)| {
            column += letter.len_utf16();
            column > point.column
        });
        Some(start + reached.map_or(line.len(), |(at, _)| at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only_mutant(source: &str, line: usize, columns: (usize, usize)) -> Mutant {
        let location = serde_json::json!({
            "start": {"line": line, "column": columns.0}, "end": {"line": line, "column": columns.1}
        });
        let mutant = serde_json::json!({"status": "Survived", "location": location, "coveredBy": ["7", 7, "8"]});
        let entry = serde_json::json!({"source": source, "mutants": [mutant]}).to_string();
        convert("a.js", serde_json::from_str(&entry).unwrap(), &mut BTreeSet::new()).unwrap().mutants.remove(0)
    }

    #[test]
    fn javascripts_lines_and_columns_become_gits() {
        let mutant = only_mutant("\u{feff}//\u{2028}'😀' + b\r\n", 2, (8, 9));
        let start = mutant.start.unwrap();
        assert_eq!((start.line, start.column, mutant.original.as_deref()), (1, Some(10), Some("b")));
    }

    #[test]
    fn a_span_past_the_end_of_its_line_stops_there() {
        assert_eq!(only_mutant("a + b\r\nc", 1, (5, 99)).original.as_deref(), Some("b"));
    }

    #[test]
    fn a_test_that_is_listed_twice_counts_once() {
        assert_eq!(only_mutant("a", 1, (1, 2)).covered_by, ["7", "8"]);
    }
}
