//! The plugins, and the only place that knows wasmtime. Each call runs in a fresh instance with its own limits, and
//! each answer is checked.

mod cache;
pub mod convert;
mod engine;
mod host_api;
mod limits;
mod load;
mod memory;
mod patterns;
mod runner;
mod types;
mod validate;

mod bindings {
    wasmtime::component::bindgen!({ path: "schemas/plugin.wit", world: "plugin", imports: { default: trappable } });
}

pub use bindings::mutjury::plugin::types as wit;
pub use host_api::{Receiver, ReportFiles};
pub use load::{ThirdPartyFile, load};
pub use patterns::{FilePatterns, LanguagePatterns};
pub use types::{JobRequest, Preparation, RunPlan};

use crate::diagnostics::{InputError, Reason, SandboxViolation};
use crate::files::WorkingTree;
use crate::model::{Mutability, paths};
use bindings::exports::mutjury::plugin::parser::Guest;
use host_api::CallState;
use std::sync::{Arc, OnceLock};
use wasmtime::{Store, Trap, UpdateDeadline};

pub const INTERFACE: &str = include_str!("../../schemas/plugin.wit");

pub struct Plugin {
    pub about: wit::Description,
    pub patterns: Arc<FilePatterns>,
    /// None for one that is built in.
    pub origin: Option<ThirdPartyFile>,
    code: bindings::PluginPre<CallState>,
    runner: Option<runner::Code>,
    /// Set once a call has run out of time, so that a run does not wait as long again for each further one.
    is_hung: OnceLock<()>,
}

/// A plugin trapped, ran out of time or memory, or broke the interface.
pub struct Crash {
    /// Its name and version.
    plugin: String,
    violation: SandboxViolation,
}

impl Crash {
    /// As a reason, with what the plugin was working on.
    pub fn into_reason(self, input: String) -> Reason {
        match self.violation {
            SandboxViolation::TooLarge(limit) => {
                Reason::BadInput { input, error: InputError::TooLarge(limit) }
            }
            violation => Reason::PluginFailed { input, plugin: self.plugin, violation },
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
        self.patterns.report_files.matches(path) && (self.is_trusted() || !paths::is_hidden(path))
    }

    pub fn find(&self, input: ReportFiles) -> Result<Vec<wit::Report>, Crash> {
        self.call(self.loan(input.clone()), |parser, store| {
            Ok(validate::reports(parser.call_find(store)?, &input)?)
        })
    }

    /// The inner error is the plugin's account of what is wrong with the report.
    pub fn parse(
        &self,
        input: ReportFiles,
        form: &str,
        tree: &Arc<WorkingTree>,
        receiver: Arc<dyn Receiver>,
        share: (u32, u32),
    ) -> Result<Result<wit::Run, String>, Crash> {
        let loan =
            self.loan(input).with_sources(tree, &self.patterns).with_receiver(receiver, share);
        self.call(loan, |parser, store| Ok(validate::outcome(parser.call_parse(store, form)?)?))
    }

    pub fn mutability(
        &self,
        paths: &[String],
        tree: &Arc<WorkingTree>,
    ) -> Result<Vec<Mutability>, Crash> {
        let loan =
            CallState::default().with_time_for(paths.len()).with_sources(tree, &self.patterns);
        self.call(loan, |parser, store| {
            Ok(validate::one_each(paths, parser.call_assess(store, paths)?)?
                .into_iter()
                .map(convert::mutability)
                .collect())
        })
    }

    pub fn targeted(&self, targets: &[String], paths: &[String]) -> Result<Vec<bool>, Crash> {
        self.call(
            CallState::default().with_time_for(targets.len() + paths.len()),
            |parser, store| {
                Ok(validate::one_each(paths, parser.call_targeted(store, targets, paths)?)?)
            },
        )
    }

    pub fn settings(&self, path: &str, text: &str) -> Result<String, Crash> {
        self.call(CallState::default(), |parser, store| parser.call_settings(store, path, text))
    }

    pub fn crash(&self, violation: SandboxViolation) -> Crash {
        Crash { plugin: format!("{} {}", self.about.name, self.about.version), violation }
    }

    fn loan(&self, input: ReportFiles) -> CallState {
        CallState::default().with_input(if self.is_trusted() {
            input.through_links()
        } else {
            input
        })
    }

    fn call<T>(
        &self,
        loan: CallState,
        call: impl FnOnce(&Guest, &mut Store<CallState>) -> wasmtime::Result<T>,
    ) -> Result<T, Crash> {
        self.unless_hung(|| call_parser(&self.code, loan, call))
    }

    fn unless_hung<T>(
        &self,
        call: impl FnOnce() -> Result<T, SandboxViolation>,
    ) -> Result<T, Crash> {
        let answer =
            if self.is_hung.get().is_some() { Err(SandboxViolation::OutOfTime) } else { call() };
        if let Err(SandboxViolation::OutOfTime) = answer {
            self.is_hung.get_or_init(|| ());
        }
        answer.map_err(|violation| self.crash(violation))
    }
}

fn call_parser<T>(
    code: &bindings::PluginPre<CallState>,
    loan: CallState,
    call: impl FnOnce(&Guest, &mut Store<CallState>) -> wasmtime::Result<T>,
) -> Result<T, SandboxViolation> {
    within_limits(code.engine(), loan, |store| {
        call(code.instantiate(&mut *store)?.mutjury_plugin_parser(), store)
    })
}

fn within_limits<T>(
    engine: &wasmtime::Engine,
    loan: CallState,
    call: impl FnOnce(&mut Store<CallState>) -> wasmtime::Result<T>,
) -> Result<T, SandboxViolation> {
    let mut store = Store::new(engine, loan);
    store.limiter(|loan| &mut loan.limits);
    store.set_hostcall_fuel(limits::LARGEST_ANSWER);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|mut store| {
        Ok(store.data_mut().limits.tick().map(|()| UpdateDeadline::Continue(1))?)
    });
    call(&mut store).map_err(|error| {
        match (error.downcast_ref::<SandboxViolation>(), error.downcast_ref::<Trap>()) {
            (Some(violation), _) => violation.clone(),
            (_, Some(Trap::StackOverflow)) => SandboxViolation::StackOverflow,
            _ => SandboxViolation::Trap(error.root_cause().to_string()),
        }
    })
}
