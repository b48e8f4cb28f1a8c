//! Small reports with whichever outcomes a test needs.

use super::{Project, Value, json};

pub const REPORT: &str = "reports/mutation/mutation.json";

/// Source with one function on each line.
pub fn code(name: &str, lines: usize) -> String {
    (1..=lines).map(|line| format!("export const {name}{line} = (x) => x < {line};\n")).collect()
}

impl Project {
    /// Writes a report on the files as they are now. Each letter is the status of a mutant of the next line's `<`:
    /// Killed, Timeout, Survived, NoCoverage, Unviable, Error, Ignored or Pending; `.` is for no mutant.
    pub fn report(&self, path: &str, files: &[(&str, &str)]) -> &Self {
        let entry = |(file, statuses): &(&str, &str)| {
            let source = self.read(file);
            let lines = source.lines().zip(1..).zip(statuses.chars()).filter(|(_, status)| *status != '.');
            let mutants: Vec<_> =
                lines.map(|((text, line), status)| mutant(line, text.find('<').unwrap() + 1, status)).collect();
            (file.to_string(), json!({"language": "typescript", "source": source, "mutants": mutants}))
        };
        let files: Value = files.iter().map(entry).collect();
        self.write(
            path,
            json!({"schemaVersion": "2", "thresholds": {"high": 80, "low": 60}, "files": files}).to_string(),
        )
    }

    /// Writes a common report, which can say what Stryker's cannot.
    pub fn common(&self, path: &str, files: Value) -> &Self {
        self.write(path, json!({"mutjury_common": 1, "files": files}).to_string())
    }
}

fn mutant(line: usize, column: usize, status: char) -> Value {
    let names = ["Killed", "Timeout", "Survived", "NoCoverage", "CompileError", "RuntimeError", "Ignored", "Pending"];
    json!({
        "id": line.to_string(),
        "mutatorName": "EqualityOperator",
        "replacement": "<=",
        "status": names["KTSNUEIP".find(status).unwrap()],
        "location": {"start": {"line": line, "column": column}, "end": {"line": line, "column": column + 1}},
    })
}
