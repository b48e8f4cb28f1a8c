//! `mutjury schema`: prints a JSON Schema, generated from the types, or the plugin interface.

use super::Exit;
use crate::config::Config;
use crate::diagnostics::Error;
use crate::schema::{
    CommonReport, DryRunDocument, HistoryDocument, RecordPart, ResultDocument, SelectionDocument,
    to_json,
};
use crate::{plugin, terminal};
use clap::ValueEnum;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};

pub const EXAMPLES: &str = "Example:
  mutjury schema config > mutjury.schema.json";

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaName {
    /// The JSON that `check`, `run` and `report` print
    Result,
    /// The JSON that `select` prints
    Selection,
    /// The JSON that --dry-run prints
    DryRun,
    /// mutjury.toml
    Config,
    /// The common report, which any script can write
    Common,
    /// The files of a record
    Record,
    /// The JSON that `history show` prints
    History,
    /// The plugin interface, in WIT
    Plugin,
}

pub fn execute(name: SchemaName) -> Result<Exit, Error> {
    let text = match name {
        SchemaName::Result => output_schema::<ResultDocument>(),
        SchemaName::Selection => output_schema::<SelectionDocument>(),
        SchemaName::DryRun => output_schema::<DryRunDocument>(),
        SchemaName::Config => to_json(&schema_for!(Config)),
        SchemaName::Common => to_json(&schema_for!(CommonReport)),
        SchemaName::Record => to_json(&schema_for!(RecordPart)),
        SchemaName::History => output_schema::<HistoryDocument>(),
        SchemaName::Plugin => plugin::INTERFACE.into(),
    };
    terminal::print(&text)?;
    Ok(Exit::Success)
}

/// The schema of what mutjury writes, in which a key that may be null is still required.
fn output_schema<T: JsonSchema>() -> String {
    to_json(&SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<T>())
}
