//! Keeps machine code between runs, for the plugins that did not come with any that fits this
//! machine. If the cache fails in any way, the plugin is simply compiled again.

use crate::ci;
use crate::files;
use crate::model::paths;
use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};
use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use wasmtime::{Engine, component::Component};
use xxhash_rust::xxh3::Xxh3Builder;

/// Compiles a plugin, or loads it from the cache. `sha256` is the hash of `wasm`.
pub fn compile(
    engine: &Engine,
    wasm: &[u8],
    sha256: &str,
    checkout: &Path,
) -> wasmtime::Result<Component> {
    let Some(folder) = cache_folder(checkout) else { return Component::new(engine, wasm) };
    let settings_hash = Xxh3Builder::new().hash_one(engine.precompile_compatibility_hash());
    let key = format!("{sha256}-{settings_hash:016x}");
    if let Some(component) = load(engine, &folder, &key) {
        return Ok(component);
    }
    let component = Component::new(engine, wasm)?;
    _ = store(&folder, &key, &component.serialize()?);
    Ok(component)
}

/// Returns `None` if the folder would be in the checkout, even by way of a link, because a pull
/// request could plant machine code there.
fn cache_folder(checkout: &Path) -> Option<PathBuf> {
    let folder = match ci::variable("MUTJURY_CACHE_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => etcetera::choose_base_strategy().ok()?.cache_dir().join("mutjury"),
    };
    let folder = std::path::absolute(folder).ok()?;
    let folder = PathBuf::from(paths::normalise(&files::slashed(&folder)));
    for ancestor in folder.ancestors() {
        if dunce::canonicalize(ancestor).is_ok_and(|real| real.starts_with(checkout)) {
            return None;
        }
    }
    Some(folder.join("plugins"))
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
