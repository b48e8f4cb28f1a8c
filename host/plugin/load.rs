//! Loads the built-in plugins, then those that the configuration pins, then those that flags name.

use super::host_api::CallState;
use super::{FilePatterns, Plugin, bindings, cache, engine, limits, memory, runner, validate};
use crate::config::PluginConfig;
use crate::diagnostics::{Error, PluginLoadError, Reason, SandboxViolation, UnreadableFormat};
use crate::files::{self, WorkingTree};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, thread};
use wasmtime::Engine;
use wasmtime::component::{Component, HasSelf, Linker};

/// What a plugin exports, less its version, and the major version that this release runs.
const PARSER: (&str, u32) = ("mutjury:plugin/parser@", 1);

/// The file of a third-party plugin.
#[derive(Clone)]
pub struct ThirdPartyFile {
    pub path: String,
    pub sha256: String,
    is_pinned: bool,
}

/// The plugins, and a reason for each that crashed before it had described itself.
pub fn load(
    tree: &WorkingTree,
    pinned: &[PluginConfig],
    named: &[PathBuf],
) -> Result<(Vec<Plugin>, Vec<Reason>), Error> {
    let linker = start().map_err(|error| Error::PluginRuntime { cause: format!("{error:#}") })?;
    let built_in = embedded()
        .par_iter()
        .map(|(compiled, portable)| built_in(&linker, tree, compiled, portable));
    let mut plugins: Vec<_> =
        built_in.collect::<Result<_, _>>().map_err(|cause| Error::PluginRuntime { cause })?;

    let mut plugin_failures = Vec::new();
    let pinned = pinned.iter().map(|entry| (tree.root.join(&entry.path), Some(entry)));
    for (file, entry) in pinned.chain(named.iter().map(|file| (file.clone(), None))) {
        let path = tree.label(&file);
        match third_party(&linker, tree, &file, entry).and_then(|plugin| add(&mut plugins, plugin))
        {
            Ok(()) => {}
            Err(PluginLoadError::Crashed(violation)) => {
                plugin_failures.push(Reason::PluginLoadFailed { path, violation })
            }
            Err(error) => return Err(Error::Plugin { path, error }),
        }
    }
    Ok((plugins, plugin_failures))
}

/// A flag's plugin stands in for a pinned one of its name, and either for a built-in one.
fn add(plugins: &mut Vec<Plugin>, plugin: Plugin) -> Result<(), PluginLoadError> {
    let Some(other) = plugins.iter_mut().find(|other| other.name() == plugin.name()) else {
        plugins.push(plugin);
        return Ok(());
    };
    match other.origin.as_ref().zip(plugin.origin.as_ref()) {
        Some((old, new)) if old.is_pinned == new.is_pinned && old.sha256 != new.sha256 => {
            Err(PluginLoadError::SameName {
                name: plugin.about.name.clone(),
                other: old.path.clone(),
            })
        }
        _ => {
            *other = plugin;
            Ok(())
        }
    }
}

fn start() -> wasmtime::Result<Linker<CallState>> {
    let mut config = engine::config();
    if memory::is_address_space_capped() {
        // Gigabytes that are reserved and never used are what spares a plugin a check on each access to its memory.
        config
            .memory_reservation(0)
            .memory_reservation_for_growth(32 << 20)
            .memory_guard_size(64 << 10);
    }
    let engine = Engine::new(&config)?;
    let ticked = engine.clone();
    thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(limits::TICK);
            ticked.increment_epoch();
        }
    })?;
    let mut linker = Linker::new(&engine);
    bindings::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |loan| loan)?;
    Ok(linker)
}

fn built_in(
    linker: &Linker<CallState>,
    tree: &WorkingTree,
    compiled: &'static [u8],
    portable: &[u8],
) -> Result<Plugin, String> {
    // SAFETY: these bytes are wasmtime's own output, made by `build.rs`.
    let precompiled = unsafe { Component::deserialize(linker.engine(), compiled) };
    memory::release(compiled);
    let component = precompiled
        .or_else(|_| cache::compile(linker.engine(), portable, &sha256_of(portable), &tree.root));
    describe(linker, &component.map_err(|error| format!("{error:#}"))?, None)
        .map_err(|error| error.to_string())
}

fn third_party(
    linker: &Linker<CallState>,
    tree: &WorkingTree,
    file: &Path,
    entry: Option<&PluginConfig>,
) -> Result<Plugin, PluginLoadError> {
    // The bytes that are hashed are the bytes that run.
    let portable =
        fs::read(file).map_err(|error| PluginLoadError::Unreadable(error.to_string()))?;
    match portable.get(..8) {
        Some([0, b'a', b's', b'm', _, _, 1, 0]) => {}
        Some([0, b'a', b's', b'm', ..]) if portable.windows(5).any(|bytes| bytes == b"wasi_") => {
            return Err(PluginLoadError::CoreModule { uses_wasi: true });
        }
        Some([0, b'a', b's', b'm', ..]) => {
            return Err(PluginLoadError::CoreModule { uses_wasi: false });
        }
        _ => {
            let format = files::sniff_text(&String::from_utf8_lossy(&portable));
            return Err(PluginLoadError::NotWasm {
                is_lfs_pointer: matches!(format, Some(UnreadableFormat::LfsPointer)),
            });
        }
    }
    let sha256 = sha256_of(&portable);
    if let Some(entry) =
        entry.filter(|it| !it.sha256.as_ref().is_some_and(|pin| pin.eq_ignore_ascii_case(&sha256)))
    {
        return Err(PluginLoadError::Pin {
            path: entry.path.clone(),
            pinned: entry.sha256.clone(),
            sha256,
        });
    }
    let component = cache::compile(linker.engine(), &portable, &sha256, &tree.root)
        .map_err(|error| PluginLoadError::Damaged(error.root_cause().to_string()))?;
    check_interface(linker.engine(), &component)?;
    describe(
        linker,
        &component,
        Some(ThirdPartyFile { path: tree.label(file), sha256, is_pinned: entry.is_some() }),
    )
}

fn sha256_of(portable: &[u8]) -> String {
    format!("{:x}", Sha256::digest(portable))
}

/// Says more than the linker's error would, and before any of the plugin's code has run.
fn check_interface(engine: &Engine, component: &Component) -> Result<(), PluginLoadError> {
    let types = component.component_type();
    if let Some((import, _)) = types.imports(engine).find(|(name, _)| name.starts_with("wasi:")) {
        return Err(PluginLoadError::Wasi { import: import.into() });
    }
    let version = types.exports(engine).find_map(|(name, _)| name.strip_prefix(PARSER.0));
    let version = version.ok_or(PluginLoadError::NoParser)?;
    match version.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(major) if major == PARSER.1 => Ok(()),
        major => Err(PluginLoadError::Version {
            version: version.into(),
            is_newer: major > Some(PARSER.1),
        }),
    }
}

fn describe(
    linker: &Linker<CallState>,
    component: &Component,
    origin: Option<ThirdPartyFile>,
) -> Result<Plugin, PluginLoadError> {
    let link = || {
        let linked = linker.instantiate_pre(component)?;
        Ok((runner::link(&linked)?, bindings::PluginPre::new(linked)?))
    };
    let (runner, code) =
        link().map_err(|error: wasmtime::Error| PluginLoadError::Mismatch(format!("{error:#}")))?;
    let about = super::call_parser(&code, CallState::default(), |parser, store| {
        parser.call_describe(store)
    });
    let about = about.map_err(PluginLoadError::Crashed)?;
    validate::description(&about).map_err(PluginLoadError::Description)?;
    let patterns = FilePatterns::new(&about).map_err(|value| {
        PluginLoadError::Description(SandboxViolation::Invalid { what: "glob", value })
    })?;
    Ok(Plugin {
        about,
        patterns: Arc::new(patterns),
        origin,
        code,
        runner,
        is_hung: OnceLock::new(),
    })
}

/// Each built-in plugin as machine code and as WebAssembly. A constant would be copied into the library's metadata,
/// which slows every build.
#[inline(never)]
fn embedded() -> &'static [(&'static [u8], &'static [u8])] {
    include!(concat!(env!("OUT_DIR"), "/builtin.rs"))
}
