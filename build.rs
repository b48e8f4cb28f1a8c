//! Compiles the built-in plugins to machine code, so that a run does not have to.

use std::{env, fmt::Write, fs, path::PathBuf};

#[path = "host/plugin/engine.rs"]
mod engine;

/// The files in `plugins/dist/`, in the order in which mutjury lists and asks the plugins.
const PLUGINS: [&str; 9] = [
    "stryker",
    "cargo-mutants",
    "mutmut",
    "gremlins",
    "mutasaurus",
    "pit",
    "infection",
    "cosmic-ray",
    "common",
];

fn main() -> wasmtime::Result<()> {
    println!("cargo::rerun-if-changed=plugins/dist");
    let output_folder = PathBuf::from(env::var("OUT_DIR")?);
    let engine = engine_for(&env::var("TARGET")?)?;

    // `host/plugin/load.rs` includes this list.
    let mut list = String::new();
    for name in PLUGINS {
        let wasm = env::current_dir()?.join(format!("plugins/dist/{name}.wasm"));
        let compiled = output_folder.join(format!("{name}.cwasm"));
        fs::write(&compiled, engine.precompile_component(&fs::read(&wasm)?)?)?;
        let fields = format!(
            "machine_code: &PageAligned(*include_bytes!({compiled:?})), wasm: include_bytes!({wasm:?})"
        );
        writeln!(list, "EmbeddedPlugin {{ {fields} }},")?;
    }
    fs::write(output_folder.join("builtin.rs"), format!("&[{list}]"))?;
    Ok(())
}

fn engine_for(target: &str) -> wasmtime::Result<wasmtime::Engine> {
    let mut config = engine::config();
    // Naming the target keeps wasmtime from using every feature of the build machine's processor.
    config.target(target)?;
    if target.starts_with("x86_64") {
        for flag in ["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt"] {
            // SAFETY: wasmtime refuses the compiled code on a processor that lacks one of these.
            unsafe { config.cranelift_flag_enable(flag) };
        }
    }
    wasmtime::Engine::new(&config)
}
