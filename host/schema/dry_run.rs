//! What `--dry-run --format json` prints. The doc comments on these types are the descriptions in
//! `schemas/dry-run.schema.json`.

use super::{Message, MutantDescription};
use schemars::JsonSchema;
use serde::Serialize;

/// What `mutjury check` or `mutjury run` would try.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DryRun")]
pub struct DryRunDocument<'a> {
    /// The commit that the change is measured from.
    pub base: Option<&'a str>,
    pub head: Option<&'a str>,
    /// Why the lists are incomplete. If there is any reason, the exit code is 3.
    pub reasons: Vec<Message>,
    pub warnings: Vec<Message>,
    /// The mutants that would be tried, sorted by file, line and column.
    pub mutants: Vec<PlannedMutant<'a>>,
    /// The files that would go to an engine whose mutants cannot be listed.
    pub whole_files: Vec<PlannedFile<'a>>,
    /// The selected files for which there is no engine.
    pub without_engine: &'a [String],
}

#[derive(Serialize, JsonSchema)]
pub struct PlannedMutant<'a> {
    pub engine: &'a str,
    /// The path, relative to the repository root.
    pub file: &'a str,
    #[serde(flatten)]
    pub about: &'a MutantDescription,
}

#[derive(Serialize, JsonSchema)]
pub struct PlannedFile<'a> {
    pub engine: &'a str,
    pub file: &'a str,
}
