//! One item of `files`.

use mutjury_sdk::*;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    path: Option<String>,
    engine: Option<String>,
    package: Option<String>,
    source: Option<String>,
    lines: Option<Vec<(u32, u32)>>,
    carried_over: Option<bool>,
    mutants: Vec<Listed>,
    tally: Option<BTreeMap<Fate, u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    id: Option<String>,
    status: Fate,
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
    covering_tests: Option<Vec<String>>,
    covering_tests_overflow: Option<u32>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
enum Fate {
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    Unviable,
    Error,
    Ignored,
    Pending,
}

impl Entry {
    /// What it says of the run goes into `run`.
    pub fn into_file(self, run: &mut Run) -> Result<File> {
        let path = self.path.as_deref().map(path::slashed);
        if let Some(path) = &path {
            if path.is_empty() {
                return Err("a file's `path` is empty; give one, or leave the key out".into());
            }
            run.partly_mutated.extend(self.lines.map(|lines| (path.clone(), lines)));
            run.carried_over.extend((self.carried_over == Some(true)).then(|| path.clone()));
        }
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
        if let Some(engine) = self.engine.as_ref().filter(|name| !name.split(['-', '_', '.']).all(is_word)) {
            return Err(format!("its engine `{engine}` is no name; use lower-case letters, digits and hyphens"));
        }
        Ok(File {
            path,
            engine: self.engine,
            package: self.package,
            seen: self.source.map_or(Seen::Unknown, Seen::Text),
            mutants: self.mutants.into_iter().map(Into::into).collect(),
            tally: self.tally.into_iter().flatten().map(|(fate, count)| (fate.into(), count)).collect(),
            ..File::unknown()
        })
    }
}

impl From<Listed> for Mutant {
    fn from(listed: Listed) -> Self {
        let at = |line: Option<NonZeroU32>, column: Option<NonZeroU32>| {
            line.map(|line| Position { line: line.get(), column: column.map(Into::into) })
        };
        let mut mutant = Self {
            id: listed.id,
            start: at(listed.line, listed.column),
            end: at(listed.end_line.or(listed.end_column.and(listed.line)), listed.end_column),
            mutator: listed.mutator,
            symbol: listed.symbol,
            original: listed.original,
            replacement: listed.replacement,
            description: listed.description,
            killed_by: listed.killed_by,
            ..Self::new(listed.status.into())
        };
        mutant.cover(listed.covering_tests.unwrap_or_default());
        mutant.covered_by_count = mutant.covered_by_count.saturating_add(listed.covering_tests_overflow.unwrap_or(0));
        mutant
    }
}

impl From<Fate> for Status {
    fn from(fate: Fate) -> Self {
        match fate {
            Fate::Killed => Self::Killed,
            Fate::Timeout => Self::Timeout,
            Fate::Survived => Self::Survived,
            Fate::NoCoverage => Self::NoCoverage,
            Fate::Unviable => Self::Unviable,
            Fate::Error => Self::Error,
            Fate::Ignored => Self::Ignored,
            Fate::Pending => Self::Pending,
        }
    }
}
