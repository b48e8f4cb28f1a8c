use super::{Exit, output};
use crate::cli::Schema;
use crate::config::Config;
use crate::finding::Misuse;
use crate::{plugin, render, result};
use schemars::generate::SchemaSettings;

pub fn run(of: Schema) -> Result<Exit, Misuse> {
    let written = || SchemaSettings::default().for_serialize().into_generator();
    let schema = match of {
        Schema::Result => written().into_root_schema_for::<result::Document>(),
        Schema::Selection => written().into_root_schema_for::<result::Selection>(),
        Schema::Common => schemars::schema_for!(result::common::Report),
        Schema::Plugin => return output::print(plugin::INTERFACE).map(|()| Exit::Success),
        Schema::Config => schemars::schema_for!(Config),
    };
    output::print(&render::json(&schema)).map(|()| Exit::Success)
}
