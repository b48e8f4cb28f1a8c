//! Converts one item of the report's `files`.

use mutjury_sdk::{File, Mutant, Position, Result, Run, Seen, Status, path};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileEntry {
    path: Option<String>,
    engine: Option<String>,
    package: Option<String>,
    source: Option<String>,
    lines: Option<Vec<(u32, u32)>>,
    carried_over: Option<bool>,
    mutants: Vec<MutantEntry>,
    tally: Option<BTreeMap<StatusName, u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MutantEntry {
    id: Option<String>,
    status: StatusName,
    line: Option<NonZeroU32>,
    column: Option<NonZeroU32>,
    end_line: Option<NonZeroU32>,
    end_column: Option<NonZeroU32>,
    mutator: Option<String>,
    symbol: Option<String>,
    original: Option<String>,
    replacement: Option<String>,
    description: Option<String>,
    killed_by: Option<String>,
    killer_file: Option<String>,
    covering_tests: Option<Vec<String>>,
    covering_tests_overflow: Option<u32>,
    test_files: Option<Vec<String>>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
enum StatusName {
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    Unviable,
    Error,
    Ignored,
    Pending,
}

impl FileEntry {
    /// Converts the entry. If the file was partly mutated or carried over, records that in `run`.
    pub fn into_file(self, run: &mut Run) -> Result<File> {
        let path = self.path.as_deref().map(path::with_forward_slashes);
        if let Some(path) = &path {
            if path.is_empty() {
                return Err("a file's `path` is empty; give a path, or leave the key out".into());
            }
            if let Some(lines) = self.lines {
                run.partly_mutated.push((path.clone(), lines));
            }
            if self.carried_over == Some(true) {
                run.carried_over.push(path.clone());
            }
        }
        if let Some(engine) = &self.engine
            && !is_valid_engine_name(engine)
        {
            return Err(format!(
                "`{engine}` is not a valid engine name; use lower-case letters, digits and hyphens"
            ));
        }
        let tally = self.tally.unwrap_or_default();
        Ok(File {
            path,
            engine: self.engine,
            package: self.package,
            seen: self.source.map_or(Seen::Unknown, Seen::Text),
            mutants: self.mutants.into_iter().map(Into::into).collect(),
            tally: tally.into_iter().map(|(status, count)| (status.into(), count)).collect(),
            ..File::without_path()
        })
    }
}

fn is_valid_engine_name(name: &str) -> bool {
    name.split(['-', '_', '.']).all(|word| {
        !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    })
}

impl From<MutantEntry> for Mutant {
    fn from(entry: MutantEntry) -> Self {
        let end_line = match (entry.end_line, entry.end_column) {
            // An end column without an end line is on the mutant's first line.
            (None, Some(_)) => entry.line,
            (end_line, _) => end_line,
        };
        let mut mutant = Self {
            id: entry.id,
            start: position(entry.line, entry.column),
            end: position(end_line, entry.end_column),
            mutator: entry.mutator,
            symbol: entry.symbol,
            original: entry.original,
            replacement: entry.replacement,
            description: entry.description,
            ..Self::new(entry.status.into())
        };
        if let Some(test) = entry.killed_by {
            mutant.set_killer(test, entry.killer_file.as_deref());
        }
        mutant.set_covering_tests(entry.covering_tests.unwrap_or_default());
        let unlisted_tests = entry.covering_tests_overflow.unwrap_or(0);
        mutant.covered_by_count = mutant.covered_by_count.saturating_add(unlisted_tests);
        mutant.set_test_files(entry.test_files.iter().flatten().map(String::as_str));
        mutant
    }
}

fn position(line: Option<NonZeroU32>, column: Option<NonZeroU32>) -> Option<Position> {
    Some(Position { line: line?.get(), column: column.map(NonZeroU32::get) })
}

impl From<StatusName> for Status {
    fn from(name: StatusName) -> Self {
        match name {
            StatusName::Killed => Self::Killed,
            StatusName::Timeout => Self::Timeout,
            StatusName::Survived => Self::Survived,
            StatusName::NoCoverage => Self::NoCoverage,
            StatusName::Unviable => Self::Unviable,
            StatusName::Error => Self::Error,
            StatusName::Ignored => Self::Ignored,
            StatusName::Pending => Self::Pending,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_engine_name_is_lower_case_words_with_separators() {
        assert!(is_valid_engine_name("my-engine_2.x"));
        for name in ["", "My", "a b", "a--b", "-a"] {
            assert!(!is_valid_engine_name(name), "{name}");
        }
    }
}
