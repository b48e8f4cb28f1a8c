//! Small reports with whichever mutant statuses a test needs.

use super::{Project, Value, json};

/// Where Stryker writes its report, and so where mutjury looks for one.
pub const REPORT: &str = "reports/mutation/mutation.json";

/// Returns source with one function on each line, each with one `<` to mutate.
pub fn typescript(name: &str, lines: usize) -> String {
    (1..=lines).map(|line| format!("export const {name}{line} = (x) => x < {line};\n")).collect()
}

impl Project {
    /// Writes a Stryker report on the current content of the files. Each file comes with one
    /// character for each of its lines, which is the status of a mutant of that line's `<`:
    /// `K`illed, `T`imeout, `S`urvived, `N`oCoverage, `U`nviable, `E`rror, `I`gnored or `P`ending.
    /// A `.` is a line without a mutant.
    pub fn write_report(&self, path: &str, files: &[(&str, &str)]) -> &Self {
        let mut report =
            json!({"schemaVersion": "2", "thresholds": {"high": 80, "low": 60}, "files": {}});
        for (file, statuses) in files {
            let source = self.read(file);
            let mut mutants = Vec::new();
            for (index, (text, status)) in source.lines().zip(statuses.chars()).enumerate() {
                if status != '.' {
                    mutants.push(mutant(index + 1, text.find('<').unwrap() + 1, status));
                }
            }
            report["files"][file] =
                json!({"language": "typescript", "source": source, "mutants": mutants});
        }
        self.write(path, report.to_string())
    }

    /// Writes a common report, which can express things that Stryker's format cannot.
    pub fn write_common_report(&self, path: &str, files: Value) -> &Self {
        self.write(path, json!({"mutjury_common": 1, "files": files}).to_string())
    }
}

fn mutant(line: usize, column: usize, status: char) -> Value {
    let status = match status {
        'K' => "Killed",
        'T' => "Timeout",
        'S' => "Survived",
        'N' => "NoCoverage",
        'U' => "CompileError",
        'E' => "RuntimeError",
        'I' => "Ignored",
        'P' => "Pending",
        other => panic!("{other} is not a status"),
    };
    json!({
        "id": line.to_string(),
        "mutatorName": "EqualityOperator",
        "replacement": "<=",
        "status": status,
        "location": {
            "start": {"line": line, "column": column},
            "end": {"line": line, "column": column + 1},
        },
    })
}
