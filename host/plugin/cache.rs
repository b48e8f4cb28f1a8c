//! Keeps machine code between runs, for the plugins that did not come with any that fits this
//! machine. If the cache fails in any way, the plugin is simply compiled again.

use crate::cache::{self, Section};
use sha2::{Digest, Sha256};
use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::Path;
use wasmtime::{Engine, component::Component};
use xxhash_rust::xxh3::Xxh3Builder;

/// Compiles a plugin, or loads it from the cache. `sha256` is the hash of `wasm`.
pub fn compile(
    engine: &Engine,
    wasm: &[u8],
    sha256: &str,
    checkout: &Path,
) -> wasmtime::Result<Component> {
    let Ok(folder) = cache::find_folder(checkout) else {
        return Component::new(engine, wasm);
    };
    let folder = Section::Plugins.path_in(&folder);
    let settings_hash = Xxh3Builder::new().hash_one(engine.precompile_compatibility_hash());
    let key = format!("{sha256}-{settings_hash:016x}");
    if let Some(component) = load(engine, &folder, &key) {
        return Ok(component);
    }
    let component = Component::new(engine, wasm)?;
    _ = store(&folder, &key, &component.serialize()?);
    Ok(component)
}

fn load(engine: &Engine, folder: &Path, key: &str) -> Option<Component> {
    let stored = fs::read(folder.join(key)).ok()?;
    let (stored_checksum, compiled) = stored.split_at_checked(Sha256::output_size())?;
    if stored_checksum != checksum(key, compiled) {
        return None;
    }
    // SAFETY: the checksum shows that these are the complete bytes that were stored for this key,
    // and the folder is the user's own.
    unsafe { Component::deserialize(engine, compiled) }.ok()
}

/// Writes the checksum and then the code. A parallel job sees the complete file or no file.
fn store(folder: &Path, key: &str, compiled: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&checksum(key, compiled))?;
    draft.write_all(compiled)?;
    draft.persist(folder.join(key))?;
    Ok(())
}

fn checksum(key: &str, compiled: &[u8]) -> Vec<u8> {
    Sha256::new().chain_update(key).chain_update(compiled).finalize().to_vec()
}
