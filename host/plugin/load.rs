//! Loads the built-in plugins, then those that the configuration pins, then those that flags name.

use super::host_api::CallState;
use super::memory::PageAligned;
use super::sandbox::{self, AdviserCode, NarrowerCode, ParserCode, RunnerCode, SettingsParserCode};
use super::{FilePatterns, Plugin, cache, convert, limits, memory, validate};
use crate::config::PluginConfig;
use crate::diagnostics::{Error, PluginLoadError, Reason, SandboxViolation, UnreadableFormat};
use crate::files::{self, WorkingTree};
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use wasmtime::Engine;
use wasmtime::component::{Component, Linker};

/// The name of the interface that every plugin exports, up to its version.
const PARSER_EXPORT: &str = "mutjury:plugin/parser@";
/// The major version of the interface that this release runs.
const MAJOR_VERSION: u32 = 1;

/// The file of a third-party plugin.
#[derive(Clone)]
pub struct ThirdPartyFile {
    pub path: String,
    pub sha256: String,
    /// Whether the configuration names the file, and not a flag.
    is_pinned: bool,
}

/// A built-in plugin, as `build.rs` embeds it in the executable.
struct EmbeddedPlugin {
    machine_code: &'static PageAligned<[u8]>,
    wasm: &'static [u8],
}

/// The built-in plugins, and the sandbox into which further plugins can be loaded.
pub struct BuiltInPlugins {
    linker: Linker<CallState>,
    plugins: Vec<Plugin>,
}

/// `root` is the project's root. A cache of compiled plugins inside it is not trusted.
pub fn load_built_in_plugins(root: &Path) -> Result<BuiltInPlugins, Error> {
    let linker = sandbox::start().map_err(runtime_error)?;
    // wasmtime refuses to have the code at one address loaded twice.
    static IS_FIRST_LOAD: AtomicBool = AtomicBool::new(true);
    let in_place = memory::CAN_RUN_IN_PLACE && IS_FIRST_LOAD.swap(false, Ordering::Relaxed);
    let plugins = embedded_plugins()
        .par_iter()
        .map(|embedded| load_built_in(&linker, root, embedded, in_place))
        .collect::<Result<_, _>>()?;
    Ok(BuiltInPlugins { linker, plugins })
}

/// Returns all plugins, and a problem for each plugin that crashed before it had described itself.
pub fn load(
    BuiltInPlugins { linker, mut plugins }: BuiltInPlugins,
    tree: &WorkingTree,
    pinned: &[PluginConfig],
    from_flags: &[PathBuf],
) -> Result<(Vec<Plugin>, Vec<Reason>), Error> {
    let pinned = pinned.iter().map(|entry| (tree.root.join(&entry.path), Some(entry)));
    let from_flags = from_flags.iter().map(|file| (file.clone(), None));
    let mut problems = Vec::new();
    for (file, entry) in pinned.chain(from_flags) {
        let path = tree.label(&file);
        let loaded = load_third_party(&linker, tree, &file, entry);
        match loaded.and_then(|plugin| add(&mut plugins, plugin)) {
            Ok(()) => {}
            Err(PluginLoadError::Crashed(violation)) => {
                problems.push(Reason::PluginLoadFailed { path, violation });
            }
            Err(error) => return Err(Error::Plugin { path, error }),
        }
    }
    Ok((plugins, problems))
}

/// A plugin from a flag replaces a pinned plugin of the same name, and either replaces a built-in
/// plugin. Two different files that are both pinned, or both from flags, may not share a name.
fn add(plugins: &mut Vec<Plugin>, plugin: Plugin) -> Result<(), PluginLoadError> {
    let Some(earlier) = plugins.iter_mut().find(|earlier| earlier.name() == plugin.name()) else {
        plugins.push(plugin);
        return Ok(());
    };
    if let (Some(old), Some(new)) = (&earlier.origin, &plugin.origin)
        && old.is_pinned == new.is_pinned
        && old.sha256 != new.sha256
    {
        let name = plugin.name().into();
        return Err(PluginLoadError::SameName { name, other: old.path.clone() });
    }
    *earlier = plugin;
    Ok(())
}

/// This is a function because a constant would be copied into the library's metadata, which slows
/// every build.
#[inline(never)]
fn embedded_plugins() -> &'static [EmbeddedPlugin] {
    static PLUGINS: &[EmbeddedPlugin] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));
    PLUGINS
}

fn load_built_in(
    linker: &Linker<CallState>,
    root: &Path,
    &EmbeddedPlugin { machine_code: PageAligned(machine_code), wasm }: &EmbeddedPlugin,
    in_place: bool,
) -> Result<Plugin, Error> {
    // SAFETY: these bytes are wasmtime's own output, made by `build.rs`, and they never change.
    let precompiled = unsafe {
        if in_place {
            Component::deserialize_raw(linker.engine(), machine_code.into())
        } else {
            Component::deserialize(linker.engine(), machine_code)
        }
    };
    let component = precompiled
        .or_else(|_| cache::compile(linker.engine(), wasm, &sha256_of(wasm), root))
        .map_err(runtime_error)?;
    describe(linker, &component, None)
        .map_err(|error| Error::PluginRuntime { cause: error.to_string() })
}

fn runtime_error(error: wasmtime::Error) -> Error {
    Error::PluginRuntime { cause: format!("{error:#}") }
}

fn load_third_party(
    linker: &Linker<CallState>,
    tree: &WorkingTree,
    file: &Path,
    entry: Option<&PluginConfig>,
) -> Result<Plugin, PluginLoadError> {
    // The file is read only once, so the bytes that are hashed are the bytes that run.
    let wasm = fs::read(file).map_err(|error| PluginLoadError::Unreadable(error.to_string()))?;
    check_is_component(&wasm)?;
    let sha256 = sha256_of(&wasm);
    if let Some(entry) = entry {
        check_pin(entry, &sha256)?;
    }
    let component =
        compile_in_time(linker.engine().clone(), wasm, sha256.clone(), tree.root.clone())?;
    check_interface(linker.engine(), &component)?;
    let origin = ThirdPartyFile { path: tree.label(file), sha256, is_pinned: entry.is_some() };
    describe(linker, &component, Some(origin))
}

/// A small file can be made to take hours to compile.
fn compile_in_time(
    engine: Engine,
    wasm: Vec<u8>,
    sha256: String,
    root: PathBuf,
) -> Result<Component, PluginLoadError> {
    let limit = limits::time_to_compile(wasm.len());
    let compile = move || cache::compile(&engine, &wasm, &sha256, &root);
    match limits::finish_within(limit, compile) {
        Some(Ok(component)) => Ok(component),
        Some(Err(error)) => Err(PluginLoadError::Damaged(error.root_cause().to_string())),
        None => Err(PluginLoadError::Crashed(SandboxViolation::OutOfTime)),
    }
}

fn sha256_of(wasm: &[u8]) -> String {
    format!("{:x}", Sha256::digest(wasm))
}

/// A WebAssembly file starts with four magic bytes, two for its version, and two that tell a
/// component from a core module.
fn check_is_component(wasm: &[u8]) -> Result<(), PluginLoadError> {
    match wasm.get(..8) {
        Some([0, b'a', b's', b'm', _, _, 1, 0]) => Ok(()),
        Some([0, b'a', b's', b'm', ..]) => {
            let uses_wasi = wasm.windows(5).any(|bytes| bytes == b"wasi_");
            Err(PluginLoadError::CoreModule { uses_wasi })
        }
        _ => {
            let format = files::sniff_text(&String::from_utf8_lossy(wasm));
            let is_lfs_pointer = format == Some(UnreadableFormat::LfsPointer);
            Err(PluginLoadError::NotWasm { is_lfs_pointer })
        }
    }
}

fn check_pin(entry: &PluginConfig, sha256: &str) -> Result<(), PluginLoadError> {
    if entry.sha256.as_ref().is_some_and(|pin| pin.eq_ignore_ascii_case(sha256)) {
        return Ok(());
    }
    Err(PluginLoadError::Pin {
        path: entry.path.clone(),
        pinned: entry.sha256.clone(),
        sha256: sha256.into(),
    })
}

/// Gives a clearer error than the linker would, before any of the plugin's code has run.
fn check_interface(engine: &Engine, component: &Component) -> Result<(), PluginLoadError> {
    let types = component.component_type();
    if let Some((import, _)) = types.imports(engine).find(|(name, _)| name.starts_with("wasi:")) {
        return Err(PluginLoadError::Wasi { import: import.into() });
    }
    let version = types.exports(engine).find_map(|(name, _)| name.strip_prefix(PARSER_EXPORT));
    let version = version.ok_or(PluginLoadError::NoParser)?;
    let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    if major == Some(MAJOR_VERSION) {
        return Ok(());
    }
    let is_newer = major.is_some_and(|major| major > MAJOR_VERSION);
    Err(PluginLoadError::Version { version: version.into(), is_newer })
}

/// Links a component and asks it to describe itself.
fn describe(
    linker: &Linker<CallState>,
    component: &Component,
    origin: Option<ThirdPartyFile>,
) -> Result<Plugin, PluginLoadError> {
    let mismatch = |error: wasmtime::Error| PluginLoadError::Mismatch(format!("{error:#}"));
    let linked = linker.instantiate_pre(component).map_err(mismatch)?;
    let runner = RunnerCode::new(&linked).map_err(mismatch)?;
    let narrower = NarrowerCode::new(&linked).map_err(mismatch)?;
    let settings_parser = SettingsParserCode::new(&linked).map_err(mismatch)?;
    let adviser = AdviserCode::new(&linked).map_err(mismatch)?;
    let parser = ParserCode::new(linked).map_err(mismatch)?;

    let about = parser
        .call(CallState::default(), |parser, store| parser.call_describe(store))
        .map_err(PluginLoadError::Crashed)?;
    validate::description(&about).map_err(PluginLoadError::Description)?;
    let about = convert::description(about);
    // Compiling the markers takes time, and tests have compiled those of the built-in plugins.
    if origin.is_some() {
        validate::markers(&about).map_err(PluginLoadError::Description)?;
    }
    let patterns = FilePatterns::new(&about).map_err(|value| {
        PluginLoadError::Description(SandboxViolation::Invalid { what: "glob", value })
    })?;
    Ok(Plugin {
        about,
        patterns: Arc::new(patterns),
        origin,
        parser,
        runner,
        narrower,
        settings_parser,
        adviser,
        is_hung: AtomicBool::new(false),
    })
}
