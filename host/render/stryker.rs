//! Stryker's mutation-testing report schema. Its viewer and its dashboard compute the same score
//! from this report as mutjury does.

use super::viewer_lines::ViewerLines;
use crate::model::{Status, paths};
use crate::schema::{
    CommonFile, CommonMutant, CommonReport, ResultDocument, StreamedArray, write_json,
};
use indexmap::IndexSet;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// The schema requires a threshold, so this one is given if no gate has one.
const DEFAULT_THRESHOLD: u64 = 80;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Export<'e, 'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<Value>,
    files: &'e ExportedFiles<'e, 'a>,
    framework: Value,
    schema_version: &'static str,
    test_files: Value,
    thresholds: Value,
}

/// The export's files, each of which is made while it is written.
struct ExportedFiles<'e, 'a> {
    report: &'e CommonReport<'a>,
    /// Several engines may have results for one path.
    parts_by_key: BTreeMap<String, Vec<FilePart>>,
    /// A test's id is its index here.
    test_names: IndexSet<&'a str>,
    /// The code of the first reason, if the run is unfinished.
    unfinished: Option<&'e str>,
}

/// One engine's results for a file.
struct FilePart {
    /// The index in the common report's files.
    index: usize,
    /// The number of the part's first unlisted mutant.
    first_unlisted: u64,
}

struct ExportedFile<'e, 'a> {
    files: &'e ExportedFiles<'e, 'a>,
    parts: &'e [FilePart],
}

pub fn write(
    output: &mut dyn Write,
    result: &ResultDocument,
    report: &CommonReport,
) -> io::Result<()> {
    let files = ExportedFiles::new(result, report);
    let threshold = result.threshold.map_or(DEFAULT_THRESHOLD, |threshold| threshold.rounded_up());
    // The schema cannot say which lines were tried, so mutjury's plugin refuses a narrowed report.
    let is_narrowed = report.narrowed == Some(true);
    let export = Export {
        config: is_narrowed.then(|| json!({"mutjury_comment": {"narrowed": true}})),
        files: &files,
        framework: json!({"name": "mutjury", "version": env!("CARGO_PKG_VERSION")}),
        schema_version: "2",
        test_files: test_files(&files.test_names),
        thresholds: json!({"high": threshold, "low": threshold}),
    };
    write_json(output, &export)
}

impl<'e, 'a> ExportedFiles<'e, 'a> {
    /// Reads the report once, to sort its files and to number its tests and unlisted mutants.
    fn new(result: &'e ResultDocument, report: &'e CommonReport<'a>) -> Self {
        let unfinished = report.unfinished.as_ref().map(|_| result.reasons[0].code.as_str());
        let mut parts_by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut test_names = IndexSet::new();
        let mut first_unlisted = 1;
        for (index, file) in report.files.items().enumerate() {
            parts_by_key
                .entry(file_key(&file))
                .or_default()
                .push(FilePart { index, first_unlisted });
            first_unlisted += unlisted_mutants(&file, unfinished).count() as u64;
            for mutant in file.mutants {
                test_names.extend(mutant.covering_tests.into_iter().flatten());
                test_names.extend(mutant.killed_by);
            }
        }
        Self { report, parts_by_key, test_names, unfinished }
    }

    fn mutants(&self, file: &CommonFile, part: &FilePart) -> impl Iterator<Item = Value> {
        let lines = ViewerLines::new(file.source.as_deref().unwrap_or_default());
        let listed =
            file.mutants.iter().map(move |mutant| export_mutant(mutant, &lines, &self.test_names));
        let unlisted = unlisted_mutants(file, self.unfinished).zip(part.first_unlisted..);
        listed.chain(unlisted.map(|((status, reason), number)| placeholder(number, status, reason)))
    }
}

impl Serialize for ExportedFiles<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts_by_key = self.parts_by_key.iter();
        serializer.collect_map(
            parts_by_key.map(|(key, parts)| (key, ExportedFile { files: self, parts })),
        )
    }
}

impl Serialize for ExportedFile<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { files, parts } = self;
        let results: Vec<_> =
            parts.iter().map(|part| files.report.files.item(part.index)).collect();
        let mutants =
            || results.iter().zip(*parts).flat_map(|(file, part)| files.mutants(file, part));
        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry("language", language(&results[0]))?;
        entry.serialize_entry("mutants", &StreamedArray(mutants))?;
        entry.serialize_entry("source", results[0].source.as_deref().unwrap_or_default())?;
        entry.end()
    }
}

/// The status and the reason of each mutant that the export adds to a file. The schema has no
/// tallies, so each counted mutant is listed. It has no verdict either, and a pending mutant is its
/// only sign of an unfinished run.
fn unlisted_mutants<'e>(
    file: &CommonFile,
    unfinished: Option<&'e str>,
) -> impl Iterator<Item = (Status, &'e str)> {
    let tally = file.tally.iter().flatten();
    let counted = tally.flat_map(|(&status, &count)| (0..count).map(move |_| (status, "")));
    counted.chain(unfinished.map(|code| (Status::Pending, code)))
}

fn export_mutant(mutant: &CommonMutant, lines: &ViewerLines, test_names: &IndexSet<&str>) -> Value {
    let line = mutant.line.unwrap_or(1);
    let start = lines.position(line, mutant.column.unwrap_or(1));
    let (end, replacement) = match lines.exact_edit(mutant) {
        Some((end_column, replacement)) => (lines.position(line, end_column), Some(replacement)),
        None => (reported_end(mutant, lines), mutant.replacement),
    };
    let covered_by = match mutant.covering_tests.as_deref() {
        None | Some([]) => None,
        Some(names) => Some(test_ids(names, test_names)),
    };
    let killed_by = mutant.killed_by.map(|name| test_ids(&[name], test_names));

    let mut exported = json!({
        "id": mutant.id,
        "mutatorName": mutant.mutator.unwrap_or("Unnamed"),
        "status": status_name(mutant.status),
        "location": {"start": start, "end": end},
        "replacement": replacement,
        "description": mutant.description,
        "coveredBy": covered_by,
        "killedBy": killed_by,
    });
    if let Value::Object(fields) = &mut exported {
        fields.retain(|_, value| !value.is_null());
    }
    exported
}

/// The schema requires an end. Where the engine gave none, a mutant with a column is one character
/// long, and any other reaches to the end of its last line.
fn reported_end(mutant: &CommonMutant, lines: &ViewerLines) -> Value {
    let line = mutant.line.unwrap_or(1);
    match (mutant.end_line, mutant.end_column, mutant.column) {
        (Some(end_line), Some(end_column), _) => lines.position(end_line, end_column),
        (Some(end_line), None, _) => lines.end_of(end_line),
        (None, _, Some(column)) => lines.position(line, column.saturating_add(1)),
        (None, _, None) => lines.end_of(line),
    }
}

/// A mutant that no report lists. `number` makes its id unique.
fn placeholder(number: u64, status: Status, reason: &str) -> Value {
    let position = json!({"line": 1, "column": 1});
    json!({
        "id": format!("unlisted-{number}"),
        "mutatorName": "Unlisted",
        "status": status_name(status),
        "statusReason": reason,
        "location": {"start": position, "end": position},
    })
}

fn test_ids(names: &[&str], all_names: &IndexSet<&str>) -> Vec<String> {
    let indices = names.iter().filter_map(|name| all_names.get_index_of(*name));
    indices.map(|index| index.to_string()).collect()
}

/// The files of the tests are unknown, so all tests are put into one file without a name.
fn test_files(names: &IndexSet<&str>) -> Value {
    if names.is_empty() {
        return json!({});
    }
    let tests =
        names.iter().enumerate().map(|(id, name)| json!({"id": id.to_string(), "name": name}));
    json!({"": {"tests": Vec::from_iter(tests)}})
}

/// The file's path or, for mutants of no known file, the engine's name in parentheses.
fn file_key(file: &CommonFile) -> String {
    match file.path {
        Some(path) => path.into(),
        None => format!("({})", file.engine.unwrap_or_default()),
    }
}

/// The language by which the viewer colours the source.
fn language<'a>(file: &CommonFile<'a>) -> &'a str {
    match paths::extension(file.path.unwrap_or_default()) {
        "js" | "jsx" | "mjs" | "cjs" => "javascript",
        "ts" | "tsx" | "mts" | "cts" => "typescript",
        "py" => "python",
        "rs" => "rust",
        "" => "text",
        other => other,
    }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Killed => "Killed",
        Status::Timeout => "Timeout",
        Status::Survived => "Survived",
        Status::NoCoverage => "NoCoverage",
        Status::Unviable => "CompileError",
        Status::Error => "RuntimeError",
        Status::Ignored => "Ignored",
        Status::Pending => "Pending",
    }
}
