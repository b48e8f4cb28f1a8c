//! The record of a commit: what became of each mutant of the project. It is a git tree with one
//! header, and one JSON file for each source file and engine. The doc comments on these types are
//! the descriptions in `schemas/record.schema.json`.

use crate::model::{Counts, FileResults, KillingTest, Mutant, Status, Strings};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const RECORD_VERSION: u32 = 1;

#[derive(Clone)]
pub struct Record {
    pub header: RecordHeader,
    /// Sorted by path and then by engine.
    pub files: Vec<RecordedFile>,
}

/// One file of a record's git tree: `record.json` is the header, and each file below `files/` has
/// the mutants of one source file.
#[derive(JsonSchema)]
#[schemars(rename = "Record", untagged)]
#[expect(dead_code, reason = "this type exists only for its schema")]
pub enum RecordPart {
    Header(RecordHeader),
    File(RecordedFile),
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Header")]
pub struct RecordHeader {
    /// The version of the format, which applies to all files of the record.
    #[schemars(extend("const" = 1))]
    pub mutjury_record: u32,
    pub recorded: RunStamp,
    /// Each engine, with its last run over the whole project.
    pub engines: BTreeMap<String, Option<RunStamp>>,
    /// False if `--engine` left out some of the project's engines.
    pub has_all_engines: bool,
    pub project: RecordTotals,
    pub packages: BTreeMap<String, RecordTotals>,
}

/// When a run took place, and at which commit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Run")]
pub struct RunStamp {
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub time: Timestamp,
    pub commit: String,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Totals")]
pub struct RecordTotals {
    pub counts: Counts,
    /// How many of the mutants were tried at an earlier commit.
    pub carried_over: u64,
    /// The earliest run that one of those comes from.
    pub oldest: Option<RunStamp>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "File")]
pub struct RecordedFile {
    /// The path, relative to the repository root.
    pub path: String,
    pub engine: String,
    pub package: String,
    /// Whether the file changed after an engine listed its mutants, so that some may be missing.
    pub needs_listing: bool,
    /// Sorted by position.
    pub mutants: Vec<RecordedMutant>,
}

/// A key that is also in a result's survivors has the same meaning as there.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Mutant")]
pub struct RecordedMutant {
    #[schemars(pattern("^[0-9a-f]{12}$"))]
    pub id: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replacement: Option<String>,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub killed_by: Option<KillingTest>,
    /// The run that found the status. A mutant that is pending or ignored has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tried: Option<RunStamp>,
}

impl Record {
    /// Sorts the files, and works out their totals.
    pub fn new(
        recorded: RunStamp,
        engines: BTreeMap<String, Option<RunStamp>>,
        has_all_engines: bool,
        mut files: Vec<RecordedFile>,
    ) -> Self {
        files.sort_by(|one, other| one.key().cmp(&other.key()));
        let mut project = RecordTotals::default();
        let mut packages: BTreeMap<String, RecordTotals> = BTreeMap::new();
        for file in &files {
            project.add(file, &recorded.commit);
            packages.entry(file.package.clone()).or_default().add(file, &recorded.commit);
        }
        let mutjury_record = RECORD_VERSION;
        let header =
            RecordHeader { mutjury_record, recorded, engines, has_all_engines, project, packages };
        Self { header, files }
    }
}

impl RecordTotals {
    /// `commit` is the record's own.
    fn add(&mut self, file: &RecordedFile, commit: &str) {
        self.counts += file.counts();
        let runs = file.mutants.iter().filter_map(|mutant| mutant.tried.as_ref());
        for run in runs.filter(|run| run.commit != commit) {
            self.carried_over += 1;
            if self.oldest.as_ref().is_none_or(|oldest| run < oldest) {
                self.oldest = Some(run.clone());
            }
        }
    }
}

impl RecordedFile {
    pub fn without_mutants(results: &FileResults) -> Self {
        Self {
            path: results.path.clone().unwrap_or_default(),
            engine: results.engine.clone(),
            package: results.package.clone(),
            needs_listing: false,
            mutants: Vec::new(),
        }
    }

    pub fn key(&self) -> (&str, &str) {
        (&self.path, &self.engine)
    }

    pub fn counts(&self) -> Counts {
        self.mutants.iter().map(|mutant| mutant.status).collect()
    }

    /// Whether the file may have mutants for which the record has no outcome.
    pub fn is_incomplete(&self) -> bool {
        self.needs_listing || self.mutants.iter().any(|mutant| mutant.status == Status::Pending)
    }
}

impl RecordedMutant {
    pub fn new(mutant: &Mutant, id: String, tried: Option<RunStamp>, strings: &Strings) -> Self {
        Self {
            id,
            line: mutant.start.line.map(Into::into),
            column: mutant.start.column.map(Into::into),
            symbol: strings.get(mutant.symbol).map(String::from),
            replacement: strings.get(mutant.replacement).map(String::from),
            status: mutant.status,
            killed_by: mutant.killer(strings),
            tried,
        }
    }

    /// Takes over what another run found for the same mutant.
    pub fn copy_outcome(&mut self, other: &Self) {
        self.status = other.status;
        self.killed_by = other.killed_by.clone();
        self.tried = other.tried.clone();
    }
}
