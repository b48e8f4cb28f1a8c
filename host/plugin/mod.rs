//! The plugins, and the only place that knows wasmtime. Each call runs in a fresh instance with its own limits.

mod engine;
mod kinds;
mod lend;

mod bindings {
    wasmtime::component::bindgen!({ path: "schemas/plugin.wit" });
}

pub use bindings::mutjury::plugin::types as wit;
pub use kinds::Kinds;
pub use lend::{Input, Receiver};

use crate::finding::Reason;
use crate::tree::Tree;
use bindings::exports::mutjury::plugin::parser::Guest;
use lend::Loan;
use std::{cell::RefCell, rc::Rc, sync::Arc, thread, time::Duration};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Engine, Store, UpdateDeadline};

/// Each built-in plugin as machine code and as WebAssembly.
const BUILT_IN: &[(&[u8], &[u8])] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));
/// How often a running plugin is checked against its deadline.
const TICK: Duration = Duration::from_millis(200);

pub struct Plugin {
    pub about: wit::Description,
    pub kinds: Arc<Kinds>,
    code: bindings::PluginPre<Loan>,
}

/// A plugin trapped, ran out of time or memory, or broke the interface.
pub struct Crash {
    /// Its name and version.
    plugin: String,
    cause: String,
}

impl Crash {
    /// As a reason, with what the plugin was working on.
    pub fn over(self, input: String) -> Reason {
        Reason::PluginFailed { input, plugin: self.plugin, cause: self.cause }
    }
}

pub fn built_in() -> Result<Vec<Plugin>, String> {
    let load = || {
        let engine = Engine::new(&engine::config())?;
        let ticked = engine.clone();
        thread::Builder::new().spawn(move || {
            loop {
                thread::sleep(TICK);
                ticked.increment_epoch();
            }
        })?;
        let mut linker = Linker::new(&engine);
        bindings::Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |loan| loan)?;
        let load = |(compiled, portable): &(&[u8], &[u8])| {
            // SAFETY: these bytes are wasmtime's own output, made by `build.rs`.
            let precompiled = unsafe { Component::deserialize(&engine, compiled) };
            Plugin::new(&linker, &precompiled.or_else(|_| Component::new(&engine, portable))?)
        };
        BUILT_IN.iter().map(load).collect::<wasmtime::Result<_>>()
    };
    load().map_err(|error| format!("{error:#}"))
}

impl Plugin {
    fn new(linker: &Linker<Loan>, component: &Component) -> wasmtime::Result<Self> {
        let code = bindings::PluginPre::new(linker.instantiate_pre(component)?)?;
        let about = run(&code, Loan::default(), |parser, store| parser.call_describe(store))?;
        Ok(Self { kinds: Arc::new(Kinds::new(&about).map_err(wasmtime::Error::msg)?), about, code })
    }

    pub fn name(&self) -> &str {
        &self.about.name
    }

    pub fn find(&self, input: Input) -> Result<Vec<wit::Report>, Crash> {
        self.call(Loan::default().with_input(input), |parser, store| parser.call_find(store))
    }

    /// The inner error is the plugin's account of what is wrong with the report.
    pub fn parse(
        &self,
        input: Input,
        form: &str,
        tree: &Arc<Tree>,
        receiver: Rc<RefCell<dyn Receiver>>,
    ) -> Result<Result<wit::Run, String>, Crash> {
        let loan = Loan::default().with_input(input).with_sources(tree, &self.kinds).with_receiver(receiver);
        self.call(loan, |parser, store| parser.call_parse(store, form))
    }

    pub fn assess(&self, paths: &[String], tree: &Arc<Tree>) -> Result<Vec<wit::Prospect>, Crash> {
        let loan = Loan::default().with_sources(tree, &self.kinds);
        self.call(loan, |parser, store| one_each(paths, parser.call_assess(store, paths)?))
    }

    pub fn targeted(&self, targets: &[String], paths: &[String]) -> Result<Vec<bool>, Crash> {
        self.call(Loan::default(), |parser, store| one_each(paths, parser.call_targeted(store, targets, paths)?))
    }

    pub fn settings(&self, path: &str, text: &str) -> Result<String, Crash> {
        self.call(Loan::default(), |parser, store| parser.call_settings(store, path, text))
    }

    fn call<T>(
        &self,
        loan: Loan,
        call: impl FnOnce(&Guest, &mut Store<Loan>) -> wasmtime::Result<T>,
    ) -> Result<T, Crash> {
        run(&self.code, loan, call).map_err(|error| Crash {
            plugin: format!("{} {}", self.about.name, self.about.version),
            cause: error.root_cause().to_string(),
        })
    }
}

fn run<T>(
    code: &bindings::PluginPre<Loan>,
    loan: Loan,
    call: impl FnOnce(&Guest, &mut Store<Loan>) -> wasmtime::Result<T>,
) -> wasmtime::Result<T> {
    let mut store = Store::new(code.engine(), loan);
    store.limiter(|loan| &mut loan.limits);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|store| {
        Ok(if store.data().is_overdue() { UpdateDeadline::Interrupt } else { UpdateDeadline::Continue(1) })
    });
    let instance = code.instantiate(&mut store)?;
    call(instance.mutjury_plugin_parser(), &mut store)
}

fn one_each<T>(paths: &[String], answers: Vec<T>) -> wasmtime::Result<Vec<T>> {
    wasmtime::ensure!(answers.len() == paths.len(), "{} answers for {} paths", answers.len(), paths.len());
    Ok(answers)
}
