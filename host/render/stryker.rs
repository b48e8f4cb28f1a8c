//! The mutation-testing report schema, from which its viewer and dashboard compute the same score as mutjury.

use crate::model::{Status, paths};
use crate::schema::{CommonFile, CommonMutant, CommonReport, ResultDocument, to_json};
use indexmap::IndexSet;
use serde_json::{Map, Value, json};

pub fn render(result: &ResultDocument, report: &CommonReport) -> String {
    let (mut files, mut tests) = (Map::new(), IndexSet::new());
    let mut unlisted = 0;
    let mut stand_in = |status, reason: &str| {
        unlisted += 1;
        let point = json!({"line": 1, "column": 1});
        json!({
            "id": format!("unlisted-{unlisted}"), "mutatorName": "Unlisted", "status": name(status),
            "statusReason": reason, "location": {"start": point, "end": point},
        })
    };
    for file in &report.files {
        let source = file.source.as_deref().unwrap_or_default();
        let lines = Lines::new(source);
        let mut mutants: Vec<_> =
            file.mutants.iter().map(|it| mutant(it, &lines, &mut tests)).collect();
        // The schema has no tallies and no verdict. A pending mutant is its only sign of an unfinished run.
        for (status, count) in file.tally.iter().flatten() {
            mutants.extend((0..*count).map(|_| stand_in(*status, "")));
        }
        mutants.extend(
            report.unfinished.as_ref().map(|_| stand_in(Status::Pending, &result.reasons[0].code)),
        );

        let entry = files
            .entry(key(file))
            .or_insert(json!({"language": language(file), "source": source, "mutants": []}));
        entry["mutants"].as_array_mut().into_iter().for_each(|all| all.append(&mut mutants));
    }

    let high = result.threshold.map_or(80, |bar| bar.rounded_up());
    let tests: Vec<_> = tests
        .iter()
        .enumerate()
        .map(|(id, name)| json!({"id": id.to_string(), "name": name}))
        .collect();
    to_json(&json!({
        "schemaVersion": "2",
        "thresholds": {"high": high, "low": high},
        "framework": {"name": "mutjury", "version": env!("CARGO_PKG_VERSION")},
        "files": files,
        "testFiles": if tests.is_empty() { json!({}) } else { json!({"": {"tests": tests}}) },
    }))
}

fn mutant<'a>(mutant: &CommonMutant<'a>, lines: &Lines, tests: &mut IndexSet<&'a str>) -> Value {
    let line = mutant.line.unwrap_or(1);
    let start = lines.point(line, mutant.column.unwrap_or(1));
    let exact = lines.exact_edit(mutant);
    let end = match (mutant.end_line, mutant.end_column, mutant.column) {
        _ if let Some((end_column, _)) = exact => lines.point(line, end_column),
        (Some(line), Some(column), _) => lines.point(line, column),
        (None, _, Some(column)) => lines.point(line, column.saturating_add(1)),
        (last, ..) => lines.end_of(last.unwrap_or(line)),
    };
    let mut ids = |names: &[&'a str]| {
        Vec::from_iter(names.iter().map(|name| tests.insert_full(name).0.to_string()))
    };
    let mut exported = json!({
        "id": mutant.id,
        "mutatorName": mutant.mutator.unwrap_or("Unnamed"),
        "status": name(mutant.status),
        "location": {"start": start, "end": end},
        "replacement": exact.map(|(_, text)| text).or(mutant.replacement),
        "description": mutant.description,
        "coveredBy": mutant.covering_tests.as_deref().filter(|names| !names.is_empty()).map(&mut ids),
        "killedBy": mutant.killed_by.map(|name| ids(&[name])),
    });
    exported.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    exported
}

fn key(file: &CommonFile) -> String {
    file.path.map_or_else(|| format!("({})", file.engine.unwrap_or_default()), Into::into)
}

/// The viewer colours the source by this.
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

fn name(status: Status) -> &'static str {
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

/// git's lines, each with the number that JavaScript gives it, which ends a line at three more characters.
struct Lines<'a>(Vec<(usize, &'a str)>);

const ALSO_BREAKS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

impl<'a> Lines<'a> {
    fn new(source: &'a str) -> Self {
        let number = |next: &mut usize, line: &'a str| {
            Some((std::mem::replace(next, *next + line.split(ALSO_BREAKS).count()), line))
        };
        Self(source.split('\n').scan(1, number).collect())
    }

    /// Columns are UTF-16 units here.
    fn point(&self, line: u32, column: u32) -> Value {
        let Some(&(number, text)) =
            self.0.get(line as usize - 1).filter(|(_, text)| !text.is_empty())
        else {
            return json!({"line": self.0.get(line as usize - 1).map_or(line as usize, |it| it.0), "column": column});
        };
        let step = |(line, column), letter: char| match ALSO_BREAKS.contains(&letter) {
            true => (line + 1, 1),
            false => (line, column + letter.len_utf16()),
        };
        let (line, column) = text.chars().take(column as usize - 1).fold((number, 1), step);
        json!({"line": line, "column": column})
    }

    /// The viewer puts the replacement in place of the span, and some engines quote more than their span. This gives
    /// where the quotation ends, and the replacement less what stands before the span.
    fn exact_edit<'m>(&self, mutant: &CommonMutant<'m>) -> Option<(u32, &'m str)> {
        let (text, original) = (self.0.get(mutant.line? as usize - 1)?.1, mutant.original?);
        let start = text.char_indices().nth(mutant.column? as usize - 1)?.0;
        let (at, _) = text.match_indices(original).take_while(|(at, _)| *at <= start).last()?;
        let end = Some(at + original.len()).filter(|end| *end > start)?;
        Some((
            text[..end].chars().count() as u32 + 1,
            mutant.replacement?.strip_prefix(&text[at..start])?,
        ))
    }

    fn end_of(&self, line: u32) -> Value {
        self.point(
            line,
            self.0.get(line as usize - 1).map_or(0, |(_, text)| text.chars().count() as u32) + 1,
        )
    }
}
