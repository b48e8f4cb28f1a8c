//! Stryker's mutation-testing report schema. Its viewer and its dashboard compute the same score
//! from this report as mutjury does.

use crate::model::{Status, paths};
use crate::schema::{CommonFile, CommonMutant, CommonReport, ResultDocument, to_json};
use indexmap::IndexSet;
use serde_json::{Map, Value, json};

/// The schema requires a threshold, so this one is given if no gate has one.
const DEFAULT_THRESHOLD: u64 = 80;
/// JavaScript ends a line at these characters too, and git does not.
const OTHER_LINE_BREAKS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

pub fn render(result: &ResultDocument, report: &CommonReport) -> String {
    let mut files = Map::new();
    let mut test_names = IndexSet::new();
    let mut placeholders = 0;
    for file in &report.files {
        let source = file.source.as_deref().unwrap_or_default();
        let lines = ViewerLines::new(source);
        // Several engines may have results for one path.
        let entry = files.entry(file_key(file)).or_insert_with(
            || json!({"language": language(file), "source": source, "mutants": []}),
        );
        let mutants = entry["mutants"].as_array_mut().expect("the mutants are an array");

        for mutant in &file.mutants {
            mutants.push(export_mutant(mutant, &lines, &mut test_names));
        }
        // The schema has no tallies, so each counted mutant is listed.
        for (&status, &count) in file.tally.iter().flatten() {
            for _ in 0..count {
                placeholders += 1;
                mutants.push(placeholder(placeholders, status, ""));
            }
        }
        // The schema has no verdict either. A pending mutant is its only sign of an unfinished run.
        if report.unfinished.is_some() {
            placeholders += 1;
            mutants.push(placeholder(placeholders, Status::Pending, &result.reasons[0].code));
        }
    }

    let threshold = result.threshold.map_or(DEFAULT_THRESHOLD, |threshold| threshold.rounded_up());
    let mut export = json!({
        "schemaVersion": "2",
        "thresholds": {"high": threshold, "low": threshold},
        "framework": {"name": "mutjury", "version": env!("CARGO_PKG_VERSION")},
        "files": files,
        "testFiles": test_files(&test_names),
    });
    if report.narrowed == Some(true) {
        // The schema cannot say which lines were tried, so mutjury's plugin refuses this report.
        export["config"] = json!({"mutjury_comment": {"narrowed": true}});
    }
    to_json(&export)
}

fn export_mutant<'a>(
    mutant: &CommonMutant<'a>,
    lines: &ViewerLines,
    test_names: &mut IndexSet<&'a str>,
) -> Value {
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

/// A test's id is its index in `all_names`, to which a new name is added.
fn test_ids<'a>(names: &[&'a str], all_names: &mut IndexSet<&'a str>) -> Vec<String> {
    let mut ids = Vec::with_capacity(names.len());
    for name in names {
        let (index, _) = all_names.insert_full(name);
        ids.push(index.to_string());
    }
    ids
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

/// Converts mutjury's positions, which are git's lines and code points, to the viewer's, which are
/// JavaScript's lines and UTF-16 units.
struct ViewerLines<'a>(Vec<ViewerLine<'a>>);

/// A line as git counts them.
struct ViewerLine<'a> {
    /// The number that the viewer gives to the start of this line.
    number: usize,
    text: &'a str,
}

impl<'a> ViewerLines<'a> {
    fn new(source: &'a str) -> Self {
        let mut lines = Vec::new();
        let mut number = 1;
        for text in source.split('\n') {
            lines.push(ViewerLine { number, text });
            number += text.split(OTHER_LINE_BREAKS).count();
        }
        Self(lines)
    }

    fn get(&self, line: u32) -> Option<&ViewerLine<'a>> {
        self.0.get(line as usize - 1)
    }

    /// Without text to count in, the column is left as it is.
    fn position(&self, line: u32, column: u32) -> Value {
        let Some(&ViewerLine { mut number, text }) = self.get(line) else {
            return json!({"line": line, "column": column});
        };
        if text.is_empty() {
            return json!({"line": number, "column": column});
        }
        let mut viewer_column = 1;
        for character in text.chars().take(column as usize - 1) {
            if OTHER_LINE_BREAKS.contains(&character) {
                number += 1;
                viewer_column = 1;
            } else {
                viewer_column += character.len_utf16();
            }
        }
        json!({"line": number, "column": viewer_column})
    }

    fn end_of(&self, line: u32) -> Value {
        let length = self.get(line).map_or(0, |line| line.text.chars().count() as u32);
        self.position(line, length + 1)
    }

    /// The viewer puts the replacement in place of the mutant's range, but some engines quote more
    /// code than their range covers. Returns the column at which the quoted original ends, and the
    /// replacement without the code that comes before the range.
    fn exact_edit<'m>(&self, mutant: &CommonMutant<'m>) -> Option<(u32, &'m str)> {
        let text = self.get(mutant.line?)?.text;
        let original = mutant.original?;
        let (range_start, _) = text.char_indices().nth(mutant.column? as usize - 1)?;
        let occurrences = text.match_indices(original).map(|(offset, _)| offset);
        let original_start = occurrences.take_while(|offset| *offset <= range_start).last()?;
        let original_end = original_start + original.len();
        if original_end <= range_start {
            return None;
        }
        let replacement = mutant.replacement?.strip_prefix(&text[original_start..range_start])?;
        Some((text[..original_end].chars().count() as u32 + 1, replacement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_javascript_lines_and_utf16_units() {
        let lines = ViewerLines::new("a\u{2028}b\n😀c");
        assert_eq!(lines.position(1, 3), json!({"line": 2, "column": 1}));
        assert_eq!(lines.position(2, 2), json!({"line": 3, "column": 3}));
        assert_eq!(lines.end_of(2), json!({"line": 3, "column": 4}));
    }
}
