//! Reads `summary.json`, n8n's digest of a Stryker report. The summary lists the survivors of each
//! file, and only counts the other mutants.

use crate::patterns::{MutatePatterns, Selection};
use crate::positions::JsLineIndex;
use crate::status;
use mutjury_sdk::code::{self, Dialect, Token};
use mutjury_sdk::json::{self, Head, LossyStr, Stream};
use mutjury_sdk::{File, Mutant, Position, Result, Run, Seen, Status, declare, emit, path, source};
use serde::Deserialize;
use std::collections::BTreeMap;

const COUNT_KEYS: [(&str, Status); 7] = [
    ("killed", Status::Killed),
    ("timeout", Status::Timeout),
    ("survived", Status::Survived),
    ("noCoverage", Status::NoCoverage),
    ("compileError", Status::Unviable),
    ("runtimeError", Status::Error),
    ("ignored", Status::Ignored),
];

type CountsByKey = BTreeMap<String, u32>;

#[derive(Deserialize)]
struct Summary<'a> {
    /// The value of Stryker's `--mutate` option.
    target: Option<String>,
    /// True if Stryker did not exit with 0.
    #[serde(default)]
    partial: bool,
    overall: Overall,
    #[serde(borrow)]
    files: Vec<FileSummary<'a>>,
}

#[derive(Deserialize)]
struct Overall {
    counts: CountsByKey,
}

#[derive(Deserialize)]
struct FileSummary<'a> {
    file: String,
    counts: CountsByKey,
    #[serde(borrow)]
    survivors: Vec<Survivor<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Survivor<'a> {
    mutator: Option<String>,
    status: String,
    /// The location has the form `file:line:column`.
    location: String,
    line: usize,
    /// The summary cuts this text from the source one character too far to the right, which can
    /// split a surrogate pair.
    #[serde(borrow, default)]
    original: LossyStr<'a>,
    #[serde(borrow)]
    replacement: Option<LossyStr<'a>>,
    #[serde(default)]
    covering_tests: Vec<String>,
}

pub fn is_report(file: &str) -> bool {
    let head = Head::read(file);
    if head.has_key("thresholdMet") && head.has_key("noCoverage") {
        return true;
    }
    path::file_name(file) == "summary.json"
        && head.is_truncated_and_starts_like("{\"generatedAt\":")
}

/// Reads a summary and emits its mutants.
pub fn read(file: &str) -> Result<Run> {
    let mut stream = Stream::open(file)?;
    let run = stream.value::<Summary>()?.emit()?;
    stream.expect_end()?;
    Ok(run)
}

impl Summary<'_> {
    fn emit(self) -> Result<Run> {
        for (key, _) in COUNT_KEYS {
            let in_files = self.files.iter().map(|file| u64::from(count(&file.counts, key))).sum();
            json::check_total(key, count(&self.overall.counts, key).into(), in_files)?;
        }
        let paths: Vec<_> =
            self.files.iter().map(|file| path::with_forward_slashes(&file.file)).collect();
        declare(&paths);
        for (path, file) in paths.iter().zip(&self.files) {
            emit([file.to_file(path)?]);
        }

        let mut run = Run::default();
        if self.partial {
            run.unfinished = Some("the summary is marked `partial`".into());
        }
        let targets: Vec<String> = match &self.target {
            Some(list) => list.split(',').map(Into::into).collect(),
            None => Vec::new(),
        };
        let patterns = MutatePatterns::new(&targets);
        for path in paths {
            if let Selection::Lines(lines) = patterns.selection(&path) {
                run.partly_mutated.push((path, lines));
            }
        }
        run.targets = Some(targets);
        Ok(run)
    }
}

impl FileSummary<'_> {
    /// Without tests Stryker writes no report, so the summary has only the number of mutants.
    fn had_no_tests(&self) -> bool {
        self.survivors.is_empty() && count(&self.counts, "noCoverage") > 0
    }

    fn to_file(&self, path: &str) -> Result<File> {
        let text = source::read(path);
        let source = text.as_deref().map(JsLineIndex::new);
        let mutants: Vec<_> =
            self.survivors.iter().map(|survivor| survivor.to_mutant(source.as_ref())).collect();
        let mut tally = Vec::new();
        for (key, status) in COUNT_KEYS {
            let stated = count(&self.counts, key);
            if status.is_survivor() && !self.had_no_tests() {
                let listed = mutants.iter().filter(|mutant| mutant.status == status).count();
                json::check_total(key, stated.into(), listed as u64)?;
            } else {
                tally.push((status, stated));
            }
        }
        let seen = if source.is_none() || mutants.is_empty() {
            Seen::Unknown
        } else if mutants.iter().all(|mutant| mutant.original.is_some()) {
            Seen::Matches
        } else {
            Seen::Differs
        };
        Ok(File { mutants, tally, seen, ..File::new(path) })
    }
}

impl Survivor<'_> {
    /// The mutant gets an `original` only if the source still has that text at its position.
    fn to_mutant(&self, source: Option<&JsLineIndex>) -> Mutant {
        let last_field = self.location.rsplit(':').next().unwrap_or_default();
        let column = last_field.parse().unwrap_or(1);
        let status = match status::parse(&self.status) {
            Some(status) if status.is_survivor() => status,
            _ => Status::Pending,
        };
        let mut mutant = Mutant {
            start: Some(Position::new(self.line, column)),
            mutator: self.mutator.clone(),
            replacement: self.replacement.as_deref().map(Into::into),
            ..Mutant::new(status)
        };
        mutant.set_covering_tests(&self.covering_tests);
        let shifted = self.original.replace('\r', "");
        if let Some(source) = source
            && let Some((start, _)) = source.locate(Position::new(self.line, column))
            && let Some(original) = recover_original(&source.text[start..], &shifted)
        {
            mutant.start = Some(source.position(start));
            mutant.end = Some(source.position(start + original.len()));
            mutant.original = Some(original.into());
        }
        mutant
    }
}

/// Returns the mutated text, with which `source` starts. `shifted` is that text without its first
/// character, and with the next character of its last line, if there is one. Returns `None` if the
/// source does not match.
fn recover_original<'a>(source: &'a str, shifted: &str) -> Option<&'a str> {
    let first_length = source.chars().next()?.len_utf8();
    let shifted = shifted.trim_matches('\u{fffd}');
    let after = source[first_length..].strip_prefix(shifted)?;
    let candidate = &source[..first_length + shifted.len()];
    // If the candidate ends its line, only the syntax shows whether its last character is extra.
    let ends_line = after.lines().next().is_none_or(str::is_empty);
    if shifted.is_empty() || (ends_line && looks_like_complete_expression(candidate)) {
        return Some(candidate);
    }
    let (last_character, _) = candidate.char_indices().next_back()?;
    Some(&candidate[..last_character])
}

fn looks_like_complete_expression(text: &str) -> bool {
    text.ends_with(|last: char| last.is_alphanumeric() || "_$)]}'\"`/".contains(last))
        && code::tokens(text, Dialect::Script).iter().map(Token::depth_change).sum::<i32>() == 0
}

fn count(counts: &CountsByKey, key: &str) -> u32 {
    counts.get(key).copied().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_original_is_recovered_from_its_shifted_text() {
        assert_eq!(recover_original("a > b) {\n", " > b)"), Some("a > b"));
        assert_eq!(recover_original("a > b)\n", " > b)"), Some("a > b"));
        assert_eq!(recover_original("f(b)\n", "(b)"), Some("f(b)"));
        assert_eq!(recover_original("a < b) {\n", " > b)"), None);
    }
}
