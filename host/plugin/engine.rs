//! wasmtime's settings. `build.rs` includes this file too, because compiled code loads only under
//! the settings that it was compiled with.

pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(true).wasm_backtrace_max_frames(None).generate_address_map(false);
    // Copy-on-write keeps the image of a plugin's memory in a file, which `ulimit -f` can refuse.
    config.memory_init_cow(false);
    config
}
