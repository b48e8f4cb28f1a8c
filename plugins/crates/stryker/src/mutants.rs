//! Reads one entry of a report's `files`: a source file and its mutants.

use crate::covering_tests::{CoveringTests, TestId};
use crate::engine::Engine;
use crate::positions::{JsLineIndex, JsPosition};
use crate::status::{self, Untried};
use crate::test_files::FilesByTest;
use mutjury_sdk::json::{LossyStr, RawValue, Stream};
use mutjury_sdk::{File, Mutant, Position, Result, Run, Seen, Status, short_list};
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MutantResult<'a> {
    #[serde(borrow)]
    status: LossyStr<'a>,
    #[serde(borrow)]
    status_reason: Option<RawValue<'a>>,
    #[serde(borrow)]
    tests_completed: Option<RawValue<'a>>,
    #[serde(borrow, rename = "static")]
    is_static: Option<RawValue<'a>>,
    location: Location,
    #[serde(borrow)]
    mutator_name: Option<LossyStr<'a>>,
    #[serde(borrow)]
    replacement: Option<LossyStr<'a>>,
    #[serde(borrow)]
    description: Option<LossyStr<'a>>,
    /// These lists make up most of a large report, so they are parsed only for survivors.
    #[serde(borrow)]
    covered_by: Option<RawValue<'a>>,
    #[serde(borrow)]
    killed_by: Option<RawValue<'a>>,
}

#[derive(Deserialize)]
struct Location {
    start: JsPosition,
    end: Option<JsPosition>,
}

/// Reads the files of one report, and collects what the user must be told about their mutants.
#[derive(Default)]
pub struct FileReader {
    unknown_statuses: BTreeSet<String>,
    untried: BTreeSet<Untried>,
    /// The files with a survivor that no test covers, and against which no test ran.
    files_with_untested_survivors: BTreeSet<String>,
    is_listing: bool,
    covering_tests: CoveringTests,
}

impl FileReader {
    pub fn with_test_files(files_by_test: FilesByTest) -> Self {
        Self { covering_tests: CoveringTests::new(files_by_test), ..Self::default() }
    }

    pub fn for_listing() -> Self {
        Self { is_listing: true, ..Self::default() }
    }

    /// Reads the entry that is next in the stream. Returns `None` for a file that the report lists
    /// although the run left it out.
    pub fn read(&mut self, path: &str, stream: &mut Stream) -> Result<Option<File>> {
        let mut language = String::new();
        let mut source = String::new();
        let mut mutants = None;
        let mut untried = Vec::new();
        stream.begin_object()?;
        while let Some(key) = stream.next_key()? {
            match key.as_str() {
                "language" => language = read_nullable_string(stream)?,
                "source" => source = read_nullable_string(stream)?,
                "mutants" => {
                    self.read_mutants(path, stream, mutants.get_or_insert_default(), &mut untried)?;
                }
                _ => stream.skip()?,
            }
        }
        let Some(mut mutants) = mutants else {
            return Err(format!(
                "the entry for {path} has no `mutants`; pass the file as the engine wrote it"
            ));
        };

        if is_filtered_out(&mutants, &untried) {
            return Ok(None);
        }
        self.untried.extend(untried);

        // For a file that it filtered out, Stryker.NET writes a placeholder in the language `none`.
        // Mull writes an empty source.
        let has_source = language != "none" && !source.is_empty();
        if has_source {
            let index = JsLineIndex::new(&source);
            for mutant in &mut mutants {
                locate_in_source(mutant, &index);
            }
        } else if mutants.is_empty() {
            return Ok(None);
        }
        Ok(Some(File {
            mutants,
            seen: if has_source { Seen::Text(source) } else { Seen::Unknown },
            // In a report from PIT, a path starts at whichever source folder contains the class.
            path_is_suffix: matches!(&*language, "java" | "kotlin") && !path.starts_with('/'),
            ..File::new(path)
        }))
    }

    /// Reads one mutant at a time, because the tests that the mutants of one file list can add up
    /// to hundreds of megabytes.
    fn read_mutants(
        &mut self,
        path: &str,
        stream: &mut Stream,
        mutants: &mut Vec<Mutant>,
        untried: &mut Vec<Untried>,
    ) -> Result<()> {
        let engine = Engine::of_file(path);
        stream.begin_array()?;
        while stream.next_item()? {
            let result: MutantResult = stream.value()?;
            let mut status = status::parse(&result.status).unwrap_or_else(|| {
                self.unknown_statuses.insert(result.status.to_string());
                Status::Pending
            });
            let mut ran_no_test = false;
            if let Some(cause) = result.why_untried(status, engine) {
                untried.push(cause);
                status = Status::Pending;
            } else if result.survived_no_test(status, engine) {
                self.files_with_untested_survivors.insert(path.into());
                ran_no_test = true;
            }
            let covered_by = result.covered_by.filter(|_| status.is_survivor());
            let killed_by = result.killed_by.filter(|_| status == Status::Killed);
            let mut mutant = result.into_mutant(status);
            if let Some(test) = killed_by.and_then(TestId::first_of) {
                mutant.set_killer(test.key(), None);
            }
            if let Some(list) = covered_by {
                self.covering_tests.add_to(&mut mutant, list);
            }
            if ran_no_test {
                mutant.extra.push(("ran-no-test".into(), "true".into()));
            }
            if self.is_listing {
                mutant.set_name(mutants.len().to_string());
            }
            mutants.push(mutant);
        }
        Ok(())
    }

    /// Adds what was collected to the run, as warnings and as causes of pending mutants.
    pub fn finish(self, run: &mut Run) {
        for message in self.untried.into_iter().filter_map(Untried::message) {
            run.explain_pending(message);
        }
        if !self.unknown_statuses.is_empty() {
            let message = format!(
                "mutants with an unknown status ({}) count as pending; upgrade mutjury",
                short_list(&Vec::from_iter(self.unknown_statuses))
            );
            run.warn("unknown-status", message);
        }
        if !self.files_with_untested_survivors.is_empty() {
            let message = format!(
                "no test ran for some survivors in {}; check that a test imports that code, and \
                 whether the mutant makes the import throw",
                short_list(&Vec::from_iter(self.files_with_untested_survivors))
            );
            run.warn("no-test-ran", message);
        }
    }
}

/// Whether Stryker.NET's `mutate` option removed every mutant that could have been tried. It lists
/// those for a file at the top of its project, and older versions do so for any file.
fn is_filtered_out(mutants: &[Mutant], untried: &[Untried]) -> bool {
    let filtered = untried.iter().filter(|cause| **cause == Untried::MutateFilter).count();
    let could_be_tried =
        |mutant: &&Mutant| !matches!(mutant.status, Status::Unviable | Status::Ignored);
    filtered > 0 && filtered == mutants.iter().filter(could_be_tried).count()
}

fn read_nullable_string(stream: &mut Stream) -> Result<String> {
    Ok(stream.value::<Option<LossyStr>>()?.unwrap_or_default().into())
}

impl MutantResult<'_> {
    /// Finds the mutants that nobody tried, although their status says ignored or survived.
    fn why_untried(&self, status: Status, engine: Engine) -> Option<Untried> {
        if !matches!(status, Status::Ignored | Status::Survived) {
            return None;
        }
        // mutjury's export of the same mutant has no `testsCompleted`.
        if engine == Engine::Infection && self.tests_completed.is_some() {
            return (status == Status::Ignored).then_some(Untried::IgnoredOrSkipped);
        }
        if self.survived_no_test(status, engine) && self.is_covered_by_tests() {
            return Some(Untried::NoCompletedTest);
        }
        Untried::from_reason(status, &self.status_reason?.parse::<LossyStr>()?)
    }

    /// Other engines write 0 where they do not know the number of tests.
    fn survived_no_test(&self, status: Status, engine: Engine) -> bool {
        status == Status::Survived
            && matches!(engine, Engine::StrykerJs | Engine::Stryker4s)
            && matches!(self.tests_completed, Some(RawValue(b"0")))
    }

    /// A static mutant runs when its module is loaded. If it throws there, Vitest completes no test
    /// in a healthy run, so such a mutant stays a survivor.
    fn is_covered_by_tests(&self) -> bool {
        let tests = self.covered_by.and_then(RawValue::parse::<Vec<TestId>>);
        !matches!(self.is_static, Some(RawValue(b"true")))
            && tests.is_some_and(|tests| !tests.is_empty())
    }

    /// The positions stay as Stryker counts them, because the source may come later in the report.
    fn into_mutant(self, status: Status) -> Mutant {
        let Location { start, end } = self.location;
        Mutant {
            start: Some(Position::new(start.line, start.column)),
            end: end.map(|end| Position::new(end.line, end.column)),
            mutator: self.mutator_name.map(Into::into),
            replacement: self.replacement.map(Into::into),
            description: self.description.map(Into::into),
            ..Mutant::new(status)
        }
    }
}

/// Converts a mutant's positions from Stryker's counting to mutjury's, and sets its original text.
fn locate_in_source(mutant: &mut Mutant, index: &JsLineIndex) {
    let start = mutant.start.and_then(|start| index.locate(start));
    let end = mutant.end.and_then(|end| index.locate(end));
    if let Some((_, position)) = start {
        mutant.start = Some(position);
    }
    if let Some((_, position)) = end {
        mutant.end = Some(position);
    }
    if let (Some((start, _)), Some((end, _))) = (start, end) {
        mutant.original = index.text.get(start..end).map(Into::into);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn only_mutant(source: &str, line: usize, columns: (usize, usize)) -> Mutant {
        let location = json!({
            "start": {"line": line, "column": columns.0},
            "end": {"line": line, "column": columns.1},
        });
        let tests = json!(["7", 7, "8"]);
        let mutant = json!({"status": "Survived", "location": location, "coveredBy": tests});
        let entry = json!({"source": source, "mutants": [mutant]}).to_string();
        let mut stream = Stream::new([Ok(entry.into_bytes())].into_iter());
        FileReader::default().read("a.js", &mut stream).unwrap().unwrap().mutants.remove(0)
    }

    #[test]
    fn javascripts_lines_and_columns_are_converted() {
        let mutant = only_mutant("\u{feff}//\u{2028}'😀' + b\r\n", 2, (8, 9));
        let start = mutant.start.unwrap();
        assert_eq!((start.line, start.column), (1, Some(10)));
        assert_eq!(mutant.original.as_deref(), Some("b"));
    }

    #[test]
    fn a_span_past_the_end_of_its_line_stops_there() {
        assert_eq!(only_mutant("a + b\r\nc", 1, (5, 99)).original.as_deref(), Some("b"));
    }

    #[test]
    fn a_test_that_is_listed_twice_counts_once() {
        let mutant = only_mutant("a", 1, (1, 2));
        assert_eq!(mutant.covered_by, [["7", "8"].join("\0")]);
        assert_eq!(mutant.covered_by_count, 2);
    }
}
