//! Compiles the built-in plugins to machine code, so that a run does not have to.

use std::{env, fmt::Write, fs, path::PathBuf};

#[path = "host/plugin/engine.rs"]
mod engine;

fn main() -> wasmtime::Result<()> {
    println!("cargo::rerun-if-changed=plugins/dist");
    let (output, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);

    // Naming the target keeps out whatever else the building machine's processor can do.
    let mut config = engine::config();
    config.target(&target)?;
    if target.starts_with("x86_64") {
        for flag in ["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt"] {
            // SAFETY: wasmtime refuses the compiled code on a processor that lacks one of these.
            unsafe { config.cranelift_flag_enable(flag) };
        }
    }
    let engine = wasmtime::Engine::new(&config)?;

    let mut table = String::new();
    for name in [
        "stryker",
        "cargo-mutants",
        "mutmut",
        "gremlins",
        "mutasaurus",
        "pit",
        "infection",
        "cosmic-ray",
        "common",
    ] {
        let portable = env::current_dir()?.join(format!("plugins/dist/{name}.wasm"));
        let compiled = output.join(format!("{name}.cwasm"));
        fs::write(&compiled, engine.precompile_component(&fs::read(&portable)?)?)?;
        writeln!(table, "(include_bytes!({compiled:?}), include_bytes!({portable:?})),")?;
    }
    Ok(fs::write(output.join("builtin.rs"), format!("&[{table}]"))?)
}
