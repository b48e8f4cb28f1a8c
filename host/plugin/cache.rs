//! Machine code for the plugins that came without any that fits, kept between runs. Whatever goes wrong here costs
//! only a compilation.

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

/// `sha256` is that of `portable`.
pub fn compile(
    engine: &Engine,
    portable: &[u8],
    sha256: &str,
    checkout: &Path,
) -> wasmtime::Result<Component> {
    let key = format!(
        "{sha256}-{:016x}",
        Xxh3Builder::new().hash_one(engine.precompile_compatibility_hash())
    );
    let Some(file) = folder(checkout).map(|folder| folder.join(&key)) else {
        return Component::new(engine, portable);
    };
    let seal = |compiled: &[u8]| Sha256::new().chain_update(&key).chain_update(compiled).finalize();

    let stored = fs::read(&file).unwrap_or_default();
    if let Some((stored_seal, compiled)) = stored.split_at_checked(Sha256::output_size())
        && *stored_seal == *seal(compiled)
        // SAFETY: the seal shows that these are the whole bytes stored for this key, in a folder of the user's own.
        && let Ok(component) = unsafe { Component::deserialize(engine, compiled) }
    {
        return Ok(component);
    }
    let component = Component::new(engine, portable)?;
    let compiled = component.serialize()?;
    _ = store(&file, &[&seal(&compiled)[..], &compiled].concat());
    Ok(component)
}

/// None if it would lie in the checkout, where a pull request could plant machine code, even by way of a link.
fn folder(checkout: &Path) -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("mutjury"));
    let folder =
        std::path::absolute(ci::variable("MUTJURY_CACHE_DIR").map(PathBuf::from).or_else(usual)?)
            .ok()?;
    let folder = PathBuf::from(paths::join("", &files::slashed(&folder)));
    let is_inside =
        |above: &Path| dunce::canonicalize(above).is_ok_and(|real| real.starts_with(checkout));
    (!folder.ancestors().any(is_inside)).then(|| folder.join("plugins"))
}

/// A parallel job sees the whole file or none.
fn store(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    draft.persist(file).map(drop).map_err(|error| error.error)
}
