//! The Rust code that wasmtime generates from `schemas/plugin.wit`.

mod plugin_world {
    wasmtime::component::bindgen!({
        path: "schemas/plugin.wit",
        world: "plugin",
        imports: { default: trappable },
    });
}

mod running_world {
    wasmtime::component::bindgen!({
        path: "schemas/plugin.wit",
        world: "running",
        imports: { default: trappable },
        with: {
            "mutjury:plugin/types": crate::plugin::wit::types,
            "mutjury:plugin/host": crate::plugin::wit::host,
        },
    });
}

mod narrowing_world {
    wasmtime::component::bindgen!({
        path: "schemas/plugin.wit",
        world: "narrowing",
        imports: { default: trappable },
        with: {
            "mutjury:plugin/types": crate::plugin::wit::types,
            "mutjury:plugin/host": crate::plugin::wit::host,
        },
    });
}

mod parsing_settings_world {
    wasmtime::component::bindgen!({
        path: "schemas/plugin.wit",
        world: "parsing-settings",
        imports: { default: trappable },
        with: {
            "mutjury:plugin/types": crate::plugin::wit::types,
            "mutjury:plugin/host": crate::plugin::wit::host,
        },
    });
}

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
