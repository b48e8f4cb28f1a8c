//! One entry of `files`.

use crate::locator::{Locator, Point};
use mutjury_sdk::json::{Raw, Stream, Text};
use mutjury_sdk::*;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeSet;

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
    covered_by: Option<Raw<'a>>,
}

#[derive(Deserialize)]
struct Location {
    start: Point,
    end: Option<Point>,
}

/// A test's id, which is a string or a number.
#[derive(Deserialize)]
pub struct Id<'a>(#[serde(borrow)] Raw<'a>);

impl<'a> Id<'a> {
    fn bytes(&self) -> &'a [u8] {
        if let [b'"', contents @ .., b'"'] = self.0.0 { contents } else { self.0.0 }
    }

    pub fn key(&self) -> Cow<'a, str> {
        input::lossy(self.bytes())
    }
}

#[derive(Default)]
pub struct Reader {
    pub unknown_statuses: BTreeSet<String>,
}

impl Reader {
    /// None for a file that is listed although the run left it out.
    pub fn file(&mut self, path: &str, stream: &mut Stream) -> Result<Option<File>> {
        let (mut language, mut source, mut mutants) = (String::new(), String::new(), None);
        stream.object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                "language" => language = stream.value::<Option<Text>>()?.unwrap_or_default().into(),
                "source" => source = stream.value::<Option<Text>>()?.unwrap_or_default().into(),
                "mutants" => self.add_mutants(mutants.get_or_insert_default(), stream)?,
                _ => stream.skip()?,
            }
        }
        let mut mutants =
            mutants.ok_or_else(|| format!("{path} has no `mutants` in it; pass the file as the engine wrote it"))?;
        // Stryker.NET puts a placeholder for the source of a file that it filtered out, and Mull an empty one.
        let source = Some(source).filter(|source| language != "none" && !source.is_empty());
        match source.as_deref().map(Locator::new) {
            Some(locator) => mutants.iter_mut().for_each(|mutant| locate(mutant, &locator)),
            None if mutants.is_empty() => return Ok(None),
            None => {}
        }
        Ok(Some(File {
            mutants,
            seen: source.map_or(Seen::Unknown, Seen::Text),
            // PIT's keys start at whichever source folder holds the class.
            path_is_suffix: matches!(&*language, "java" | "kotlin") && !path.starts_with('/'),
            ..File::new(path)
        }))
    }

    /// One at a time, since the tests that one file's mutants list can come to hundreds of megabytes.
    fn add_mutants(&mut self, mutants: &mut Vec<Mutant>, stream: &mut Stream) -> Result<()> {
        stream.array()?;
        while stream.next_item()? {
            let reported: Reported = stream.value()?;
            let status = status(&reported.status.0).unwrap_or_else(|| {
                self.unknown_statuses.insert(reported.status.0.to_string());
                Status::Pending
            });
            mutants.push(mutant(status, reported));
        }
        Ok(())
    }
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

/// With its positions as Stryker counts them.
fn mutant(status: Status, reported: Reported) -> Mutant {
    let place = |point: Point| Position::new(point.line, point.column);
    let mut mutant = Mutant {
        start: Some(place(reported.location.start)),
        end: reported.location.end.map(place),
        mutator: reported.mutator_name.map(Into::into),
        replacement: reported.replacement.map(Into::into),
        description: reported.description.map(Into::into),
        ..Mutant::new(status)
    };
    if let Some(mut ids) = reported.covered_by.filter(|_| status.is_survivor()).and_then(Raw::parse::<Vec<Id>>) {
        let mut seen = FxHashSet::with_capacity_and_hasher(ids.len(), Default::default());
        ids.retain(|id| seen.insert(id.bytes()));
        mutant.cover(ids.iter().map(Id::key));
    }
    mutant
}

fn locate(mutant: &mut Mutant, locator: &Locator) {
    let [start, end] = [&mut mutant.start, &mut mutant.end].map(|position| {
        let Position { line, column } = (*position)?;
        let offset = locator.offset(Point { line: line as usize, column: column? as usize })?;
        *position = Some(locator.lines.position(offset));
        Some(offset)
    });
    mutant.original = start.zip(end).and_then(|(start, end)| locator.lines.text.get(start..end)).map(Into::into);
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
        let mut stream = Stream::new([Ok(entry.into_bytes())].into_iter());
        Reader::default().file("a.js", &mut stream).unwrap().unwrap().mutants.remove(0)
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
