//! What `select --format json` prints. The doc comments on this type are the descriptions in
//! `schemas/selection.schema.json`.

use crate::model::SelectionMode;
use schemars::JsonSchema;
use serde::Serialize;

/// The result of `mutjury select`.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Selection")]
pub struct SelectionDocument {
    pub mode: SelectionMode,
    pub reason: String,
    /// The commit that the change is measured from.
    pub base: Option<String>,
    pub head: Option<String>,
    /// The production files to mutate, sorted, relative to the repository root.
    pub paths: Vec<String>,
}
