//! What `mutjury history show` prints. The doc comments on these types are the descriptions in
//! `schemas/history.schema.json`.

use super::{RecordTotals, RunStamp};
use crate::model::Percent;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

pub const HISTORY_VERSION: u32 = 1;

/// The scores of the recorded commits in the history of HEAD.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "History")]
pub struct HistoryDocument {
    #[schemars(extend("const" = 1))]
    pub schema_version: u32,
    pub lane: String,
    /// The value of `--package`. All figures are then those of this package.
    pub package: Option<String>,
    /// From the oldest commit to the newest.
    pub records: Vec<HistoryEntry>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Record")]
pub struct HistoryEntry {
    pub commit: String,
    /// When the commit was made.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub time: Timestamp,
    /// Each engine, with its last run over the whole project.
    pub whole_runs: BTreeMap<String, Option<RunStamp>>,
    #[serde(flatten)]
    pub figures: HistoryFigures,
    pub packages: BTreeMap<String, HistoryFigures>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Figures")]
pub struct HistoryFigures {
    pub score: Option<Percent>,
    pub survivors: u64,
    #[serde(flatten)]
    pub totals: RecordTotals,
}

impl From<RecordTotals> for HistoryFigures {
    fn from(totals: RecordTotals) -> Self {
        Self { score: totals.counts.score(&[]), survivors: totals.counts.survivors(), totals }
    }
}
