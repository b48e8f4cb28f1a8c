//! One report between parsing and merging.

use super::ReportSummary;
use crate::diagnostics::Warning;
use crate::model::{ExitMeaning, Mutant};
use crate::plugin::ParsedFile;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use xxhash_rust::xxh3::Xxh3Builder;

/// A report with its mutants. Its paths start at the repository root, if its root was found.
#[derive(Default)]
pub struct ParsedReport {
    pub summary: ReportSummary,
    pub files: Vec<ParsedFile>,
    /// Every engine that the report names, even one that `--engine` leaves out.
    pub engines: BTreeSet<String>,
    pub warnings: Vec<Warning>,
    /// What each exit code would mean for the run that wrote the report.
    pub exits: Vec<(i32, ExitMeaning)>,
}

impl ParsedReport {
    /// Each mutant that has a file, with a key that is the same for that mutant in any report.
    pub fn listed_mutants(&self) -> impl Iterator<Item = (u64, &Mutant)> {
        self.files.iter().filter(|file| file.path.is_some()).flat_map(|file| {
            file.mutants.iter().map(|mutant| {
                let identity = (&file.path, mutant.start, mutant.replacement);
                (Xxh3Builder::new().hash_one(identity), mutant)
            })
        })
    }

    /// A hash that is equal for reports that list the same mutants with the same statuses, in any
    /// order. `None` if the report lists no mutant.
    pub fn content_hash(&self) -> Option<u64> {
        self.listed_mutants()
            .map(|(key, mutant)| Xxh3Builder::new().hash_one((key, mutant.status)))
            .reduce(u64::wrapping_add)
    }

    /// Whether the report has mutants that it only counts, or that belong to no known file.
    pub fn has_tally(&self) -> bool {
        self.files.iter().any(|file| file.path.is_none() || file.tally.total() > 0)
    }

    /// An exit code that the plugin does not know means that the engine broke.
    pub fn meaning_of(&self, code: i32) -> ExitMeaning {
        match self.exits.iter().find(|(known, _)| *known == code) {
            Some((_, meaning)) => *meaning,
            None => ExitMeaning::Broken,
        }
    }
}

#[cfg(test)]
impl ParsedReport {
    /// A report that lists one mutant on each of these lines of `a.rs`.
    pub fn listing(label: &str, mutants: &[(u32, crate::model::Status)]) -> Self {
        let file = ParsedFile {
            path: Some("a.rs".into()),
            sources: vec![crate::model::SeenSource::Unknown],
            mutants: mutants.iter().map(|&(line, status)| Mutant::on_line(line, status)).collect(),
            ..ParsedFile::default()
        };
        let summary =
            ReportSummary { label: label.into(), counts: file.counts(), ..Default::default() };
        Self { summary, files: vec![file], ..Self::default() }
    }

    /// Makes the report a log, which counts its killed mutants and does not name their files.
    pub fn with_unlisted_kills(mut self, killed: u64) -> Self {
        let tally = crate::model::Counts { killed, ..Default::default() };
        self.files.push(ParsedFile { tally, ..ParsedFile::default() });
        self.summary.counts += tally;
        self.summary.has_mutants_without_file = true;
        self
    }
}
