//! Starts wasmtime, and makes one call of a plugin in a fresh instance with its own limits.

use super::host_api::CallState;
use super::{engine, limits, memory, wit};
use crate::diagnostics::SandboxViolation;
use std::thread;
use wasmtime::component::{HasSelf, InstancePre, Linker};
use wasmtime::{Engine, Store, Trap, UpdateDeadline};

/// A plugin's `parser` interface, ready to be instantiated.
pub struct ParserCode(wit::PluginPre<CallState>);

/// Defines the type for an interface that a plugin need not export. wasmtime generates the same
/// functions for each interface, but no trait that they share.
macro_rules! optional_interface {
    ($code:ident, $export:literal, $linked:ident, $module:ident, $accessor:ident) => {
        pub struct $code(wit::$linked<CallState>);

        impl $code {
            /// Returns `None` if the plugin does not export the interface.
            pub fn new(linked: &InstancePre<CallState>) -> wasmtime::Result<Option<Self>> {
                if !exports(linked, concat!("mutjury:plugin/", $export, "@")) {
                    return Ok(None);
                }
                Ok(Some(Self(wit::$linked::new(linked.clone())?)))
            }

            pub fn call<T>(
                &self,
                state: CallState,
                call: impl FnOnce(&wit::$module::Guest, &mut Store<CallState>) -> wasmtime::Result<T>,
            ) -> Result<T, SandboxViolation> {
                let mut store = limited_store(self.0.engine(), state);
                let instance = self.0.instantiate(&mut store).map_err(as_violation)?;
                call(instance.$accessor(), &mut store).map_err(as_violation)
            }
        }
    };
}

optional_interface!(RunnerCode, "runner", RunningPre, runner, mutjury_plugin_runner);
optional_interface!(AdviserCode, "adviser", AdvisingPre, adviser, mutjury_plugin_adviser);
optional_interface!(NarrowerCode, "narrower", NarrowingPre, narrower, mutjury_plugin_narrower);
optional_interface!(
    SettingsParserCode,
    "settings-parser",
    ParsingSettingsPre,
    settings_parser,
    mutjury_plugin_settings_parser
);

/// Starts wasmtime and the thread that ticks its clock. The linker offers plugins the functions of
/// `host_api` and nothing else.
pub fn start() -> wasmtime::Result<Linker<CallState>> {
    let mut config = engine::config();
    if memory::is_address_space_capped() {
        // wasmtime normally reserves gigabytes that are never used, which spares a plugin a bounds
        // check on each access to its memory. They may not fit under the cap.
        config
            .memory_reservation(0)
            .memory_reservation_for_growth(32 << 20)
            .memory_guard_size(64 << 10);
    }
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    config.with_custom_code_memory(Some(std::sync::Arc::new(memory::CodeInPlace)));
    let engine = Engine::new(&config)?;
    let ticking_engine = engine.clone();
    thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(limits::TICK);
            ticking_engine.increment_epoch();
        }
    })?;
    let mut linker = Linker::new(&engine);
    wit::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
    Ok(linker)
}

impl ParserCode {
    pub fn new(linked: InstancePre<CallState>) -> wasmtime::Result<Self> {
        wit::PluginPre::new(linked).map(Self)
    }

    pub fn call<T>(
        &self,
        state: CallState,
        call: impl FnOnce(&wit::parser::Guest, &mut Store<CallState>) -> wasmtime::Result<T>,
    ) -> Result<T, SandboxViolation> {
        let mut store = limited_store(self.0.engine(), state);
        let instance = self.0.instantiate(&mut store).map_err(as_violation)?;
        call(instance.mutjury_plugin_parser(), &mut store).map_err(as_violation)
    }
}

fn exports(linked: &InstancePre<CallState>, interface: &str) -> bool {
    let component = linked.component().component_type();
    component.exports(linked.engine()).any(|(name, _)| name.starts_with(interface))
}

fn limited_store(engine: &Engine, state: CallState) -> Store<CallState> {
    let mut store = Store::new(engine, state);
    store.limiter(|state| &mut state.limits);
    store.set_hostcall_fuel(limits::MAX_ANSWER_BYTES);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|mut store| {
        store.data_mut().limits.tick()?;
        Ok(UpdateDeadline::Continue(1))
    });
    store
}

fn as_violation(error: wasmtime::Error) -> SandboxViolation {
    if let Some(violation) = error.downcast_ref::<SandboxViolation>() {
        return violation.clone();
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => SandboxViolation::StackOverflow,
        _ => SandboxViolation::Trap(error.root_cause().to_string()),
    }
}
