//! The WebAssembly settings. `build.rs` includes this file: compiled code loads only under the settings that made it.

pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(true).wasm_backtrace_max_frames(None).generate_address_map(false);
    // The image of a plugin's memory would be a file, which `ulimit -f` can refuse.
    config.memory_init_cow(false);
    config
}
