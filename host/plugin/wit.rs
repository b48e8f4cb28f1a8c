//! The Rust code that wasmtime generates from `schemas/plugin.wit`.

mod plugin_world {
    wasmtime::component::bindgen!({
        path: "schemas/plugin.wit",
        world: "plugin",
        imports: { default: trappable },
    });
}

/// Generates the module for a world that a plugin may implement in addition to `plugin`.
macro_rules! optional_world {
    ($module:ident, $world:literal) => {
        mod $module {
            wasmtime::component::bindgen!({
                path: "schemas/plugin.wit",
                world: $world,
                imports: { default: trappable },
                with: {
                    "mutjury:plugin/types": crate::plugin::wit::types,
                    "mutjury:plugin/host": crate::plugin::wit::host,
                },
            });
        }
    };
}

optional_world!(running_world, "running");
optional_world!(narrowing_world, "narrowing");
optional_world!(parsing_settings_world, "parsing-settings");
optional_world!(advising_world, "advising");

pub use advising_world::AdvisingPre;
pub use advising_world::exports::mutjury::plugin::adviser;
pub use narrowing_world::NarrowingPre;
pub use narrowing_world::exports::mutjury::plugin::narrower;
pub use parsing_settings_world::ParsingSettingsPre;
pub use parsing_settings_world::exports::mutjury::plugin::settings_parser;
pub use plugin_world::exports::mutjury::plugin::parser;
pub use plugin_world::mutjury::plugin::{host, types};
pub use plugin_world::{Plugin, PluginPre};
pub use running_world::RunningPre;
pub use running_world::exports::mutjury::plugin::runner;

pub use runner::{Job, Plan, Setup};
pub use types::{
    Baseline, Description, ExitMeaning, File, Language, Mutant, Position, Prospect, Report, Run,
    Seen, Status, Warning,
};
