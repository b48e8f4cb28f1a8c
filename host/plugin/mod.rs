//! The plugins, and the only place that knows wasmtime. Each call runs in a fresh instance with its own limits, and
//! each answer is checked.

mod answers;
mod cache;
mod engine;
mod kinds;
mod lend;
mod limits;
mod load;
mod memory;
mod runner;

mod bindings {
    wasmtime::component::bindgen!({ path: "schemas/plugin.wit", world: "plugin", imports: { default: trappable } });
}

pub use bindings::mutjury::plugin::types as wit;
pub use kinds::{Kinds, Language};
pub use lend::{Input, Receiver};
pub use load::{Origin, load};
pub use runner::{Job, Plan};

use crate::finding::{Breach, Fault, Reason};
use crate::tree::Tree;
use bindings::exports::mutjury::plugin::parser::Guest;
use lend::Loan;
use std::sync::{Arc, OnceLock};
use wasmtime::{Store, Trap, UpdateDeadline};

pub const INTERFACE: &str = include_str!("../../schemas/plugin.wit");

pub struct Plugin {
    pub about: wit::Description,
    pub kinds: Arc<Kinds>,
    /// None for one that is built in.
    pub origin: Option<Origin>,
    code: bindings::PluginPre<Loan>,
    runner: Option<runner::Code>,
    /// Set once a call has run out of time, so that a run does not wait as long again for each further one.
    is_hung: OnceLock<()>,
}

/// A plugin trapped, ran out of time or memory, or broke the interface.
pub struct Crash {
    /// Its name and version.
    plugin: String,
    breach: Breach,
}

impl Crash {
    /// As a reason, with what the plugin was working on.
    pub fn over(self, input: String) -> Reason {
        match self.breach {
            Breach::Over(limit) => Reason::BadInput { input, fault: Fault::Over(limit) },
            breach => Reason::PluginFailed { input, plugin: self.plugin, breach },
        }
    }
}

impl Plugin {
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// A stranger's code gets less than mutjury's own: no hidden file, and none through a link, unless the user names it.
    pub fn is_trusted(&self) -> bool {
        self.origin.is_none()
    }

    /// Whether it is lent this file of a folder that is searched.
    pub fn may_read(&self, path: &str) -> bool {
        self.kinds.report_files.matches(path) && (self.is_trusted() || !crate::paths::is_hidden(path))
    }

    pub fn find(&self, input: Input) -> Result<Vec<wit::Report>, Crash> {
        self.call(self.loan(input.clone()), |parser, store| Ok(answers::reports(parser.call_find(store)?, &input)?))
    }

    /// The inner error is the plugin's account of what is wrong with the report.
    pub fn parse(
        &self,
        input: Input,
        form: &str,
        tree: &Arc<Tree>,
        receiver: Arc<dyn Receiver>,
        share: (u32, u32),
    ) -> Result<Result<wit::Run, String>, Crash> {
        let loan = self.loan(input).with_sources(tree, &self.kinds).with_receiver(receiver, share);
        self.call(loan, |parser, store| Ok(answers::outcome(parser.call_parse(store, form)?)?))
    }

    pub fn assess(&self, paths: &[String], tree: &Arc<Tree>) -> Result<Vec<wit::Prospect>, Crash> {
        let loan = Loan::default().with_time_for(paths.len()).with_sources(tree, &self.kinds);
        self.call(loan, |parser, store| Ok(answers::one_each(paths, parser.call_assess(store, paths)?)?))
    }

    pub fn targeted(&self, targets: &[String], paths: &[String]) -> Result<Vec<bool>, Crash> {
        self.call(Loan::default().with_time_for(targets.len() + paths.len()), |parser, store| {
            Ok(answers::one_each(paths, parser.call_targeted(store, targets, paths)?)?)
        })
    }

    pub fn settings(&self, path: &str, text: &str) -> Result<String, Crash> {
        self.call(Loan::default(), |parser, store| parser.call_settings(store, path, text))
    }

    pub fn crash(&self, breach: Breach) -> Crash {
        Crash { plugin: format!("{} {}", self.about.name, self.about.version), breach }
    }

    fn loan(&self, input: Input) -> Loan {
        Loan::default().with_input(if self.is_trusted() { input.through_links() } else { input })
    }

    fn call<T>(
        &self,
        loan: Loan,
        call: impl FnOnce(&Guest, &mut Store<Loan>) -> wasmtime::Result<T>,
    ) -> Result<T, Crash> {
        self.unless_hung(|| call_parser(&self.code, loan, call))
    }

    fn unless_hung<T>(&self, call: impl FnOnce() -> Result<T, Breach>) -> Result<T, Crash> {
        let answer = if self.is_hung.get().is_some() { Err(Breach::Time) } else { call() };
        if let Err(Breach::Time) = answer {
            self.is_hung.get_or_init(|| ());
        }
        answer.map_err(|breach| self.crash(breach))
    }
}

fn call_parser<T>(
    code: &bindings::PluginPre<Loan>,
    loan: Loan,
    call: impl FnOnce(&Guest, &mut Store<Loan>) -> wasmtime::Result<T>,
) -> Result<T, Breach> {
    within_limits(code.engine(), loan, |store| call(code.instantiate(&mut *store)?.mutjury_plugin_parser(), store))
}

fn within_limits<T>(
    engine: &wasmtime::Engine,
    loan: Loan,
    call: impl FnOnce(&mut Store<Loan>) -> wasmtime::Result<T>,
) -> Result<T, Breach> {
    let mut store = Store::new(engine, loan);
    store.limiter(|loan| &mut loan.limits);
    store.set_hostcall_fuel(limits::LARGEST_ANSWER);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|mut store| {
        Ok(store.data_mut().limits.tick().map(|()| UpdateDeadline::Continue(1))?)
    });
    call(&mut store).map_err(|error| match (error.downcast_ref::<Breach>(), error.downcast_ref::<Trap>()) {
        (Some(breach), _) => breach.clone(),
        (_, Some(Trap::StackOverflow)) => Breach::Stack,
        _ => Breach::Trap(error.root_cause().to_string()),
    })
}
