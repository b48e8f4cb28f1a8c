//! `summary.json`, n8n's digest of a Stryker report. It lists the survivors of each file and only counts the rest.

use crate::locator::{Locator, Point};
use crate::mutants;
use crate::patterns::{Patterns, Reach};
use mutjury_sdk::code::{self, Dialect};
use mutjury_sdk::json::{self, Head, Stream, Text};
use mutjury_sdk::*;
use serde::Deserialize;
use std::collections::BTreeMap;

const COUNTS: [(&str, Status); 7] = [
    ("killed", Status::Killed),
    ("timeout", Status::Timeout),
    ("survived", Status::Survived),
    ("noCoverage", Status::NoCoverage),
    ("compileError", Status::Unviable),
    ("runtimeError", Status::Error),
    ("ignored", Status::Ignored),
];

type Counts = BTreeMap<String, u32>;

#[derive(Deserialize)]
struct Summary<'a> {
    /// What Stryker was given as `--mutate`.
    target: Option<String>,
    /// Stryker did not exit with 0.
    #[serde(default)]
    partial: bool,
    overall: Overall,
    #[serde(borrow)]
    files: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
struct Overall {
    counts: Counts,
}

#[derive(Deserialize)]
struct Entry<'a> {
    file: String,
    counts: Counts,
    #[serde(borrow)]
    survivors: Vec<Survivor<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Survivor<'a> {
    mutator: Option<String>,
    status: String,
    /// `file:line:column`.
    location: String,
    line: usize,
    /// Cut from the source one character too far to the right, which can split a surrogate pair.
    #[serde(borrow, default)]
    original: Text<'a>,
    #[serde(borrow)]
    replacement: Option<Text<'a>>,
    #[serde(default)]
    covering_tests: Vec<String>,
}

pub fn is_report(file: &str) -> bool {
    let head = Head::of(file);
    (head.has("thresholdMet") && head.has("noCoverage"))
        || (path::name(file) == "summary.json" && head.breaks_off_near("{\"generatedAt\":"))
}

pub fn read(file: &str) -> Result<Run> {
    let mut stream = Stream::open(file)?;
    let run = stream.value::<Summary>()?.emit()?;
    stream.end().map(|()| run)
}

impl Summary<'_> {
    fn emit(self) -> Result<Run> {
        for (key, _) in COUNTS {
            let in_files = self.files.iter().map(|entry| u64::from(count(&entry.counts, key))).sum();
            json::check_total(key, count(&self.overall.counts, key).into(), in_files)?;
        }
        let paths: Vec<_> = self.files.iter().map(|entry| path::slashed(&entry.file)).collect();
        declare(&paths);
        for (path, entry) in paths.iter().zip(&self.files) {
            emit([entry.convert(path)?]);
        }

        let targets: Vec<String> = self.target.iter().flat_map(|list| list.split(',')).map(Into::into).collect();
        let patterns = Patterns::new(&targets);
        let stretches = |path: String| match patterns.reach(&path) {
            Reach::Lines(lines) => Some((path, lines)),
            _ => None,
        };
        Ok(Run {
            unfinished: self.partial.then(|| "the summary is marked `partial`".into()),
            partly_mutated: paths.into_iter().filter_map(stretches).collect(),
            targets: Some(targets),
            ..Run::default()
        })
    }
}

impl Entry<'_> {
    /// Stryker then writes no report, and all that is known is how many mutants there were.
    fn had_no_tests(&self) -> bool {
        self.survivors.is_empty() && count(&self.counts, "noCoverage") > 0
    }

    fn convert(&self, path: &str) -> Result<File> {
        let text = source::read(path);
        let source = text.as_deref().map(Locator::new);
        let mutants: Vec<_> = self.survivors.iter().map(|survivor| survivor.convert(source.as_ref())).collect();
        let mut tally = Vec::new();
        for (key, status) in COUNTS {
            let stated = count(&self.counts, key);
            if status.is_survivor() && !self.had_no_tests() {
                let listed = mutants.iter().filter(|mutant| mutant.status == status).count();
                json::check_total(key, stated.into(), listed as u64)?;
            } else {
                tally.push((status, stated));
            }
        }
        let can_compare = source.is_some() && !mutants.is_empty();
        let seen = Seen::compared(can_compare.then(|| mutants.iter().all(|mutant| mutant.original.is_some())));
        Ok(File { mutants, tally, seen, ..File::new(path) })
    }
}

impl Survivor<'_> {
    /// It has an `original` only if the source still holds it.
    fn convert(&self, source: Option<&Locator>) -> Mutant {
        let column = self.location.rsplit(':').next().and_then(|column| column.parse().ok()).unwrap_or(1);
        let mut mutant = Mutant {
            start: Some(Position::new(self.line, column)),
            mutator: self.mutator.clone(),
            replacement: self.replacement.as_ref().map(|text| text.0.to_string()),
            ..Mutant::new(mutants::status(&self.status).filter(|it| it.is_survivor()).unwrap_or(Status::Pending))
        };
        mutant.cover(&self.covering_tests);
        if let Some(source) = source
            && let Some(start) = source.offset(Point { line: self.line, column })
            && let Some(original) = unshift(&source.lines.text[start..], &self.original.0.replace('\r', ""))
        {
            mutant.start = Some(source.lines.position(start));
            mutant.end = Some(source.lines.position(start + original.len()));
            mutant.original = Some(original.into());
        }
        mutant
    }
}

/// The mutated text at the start of `source`, given that it lost its first character and gained the next of its line.
fn unshift<'a>(source: &'a str, shifted: &str) -> Option<&'a str> {
    let first = source.chars().next()?.len_utf8();
    let shifted = shifted.trim_matches('\u{fffd}');
    let after = source[first..].strip_prefix(shifted)?;
    let whole = &source[..first + shifted.len()];
    // At the end of a line there was nothing to gain, and only the syntax tells whether it did.
    let is_balanced = || code::tokens(whole, Dialect::Script).iter().map(|token| token.nesting()).sum::<i32>() == 0;
    let ends_like_code = whole.ends_with(|last: char| last.is_alphanumeric() || "_$)]}'\"`/".contains(last));
    let gained_nothing = after.lines().next().is_none_or(str::is_empty) && ends_like_code && is_balanced();
    if gained_nothing || shifted.is_empty() { Some(whole) } else { whole.strip_suffix(|_| true) }
}

fn count(counts: &Counts, key: &str) -> u32 {
    counts.get(key).copied().unwrap_or(0)
}
