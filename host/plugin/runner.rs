//! The optional interface by which a plugin says how its engine is started.

use super::host_api::CallState;
use super::{Crash, Plugin, validate};
use crate::files::WorkingTree;
use crate::model::ExitMeaning;
use bindings::exports::mutjury::plugin::runner::{Guest, Setup};
use std::sync::Arc;
use wasmtime::{Store, component::InstancePre};

pub use bindings::exports::mutjury::plugin::runner::{Job, Plan};

mod bindings {
    wasmtime::component::bindgen!({
        path: "schemas/plugin.wit",
        world: "running",
        imports: { default: trappable },
        with: {
            "mutjury:plugin/types": crate::plugin::bindings::mutjury::plugin::types,
            "mutjury:plugin/host": crate::plugin::bindings::mutjury::plugin::host,
        },
    });
}

pub type Code = bindings::RunningPre<CallState>;

pub fn link(linked: &InstancePre<CallState>) -> wasmtime::Result<Option<Code>> {
    let types = linked.component().component_type();
    let has_runner =
        types.exports(linked.engine()).any(|(name, _)| name.starts_with("mutjury:plugin/runner@"));
    has_runner.then(|| Code::new(linked.clone())).transpose()
}

impl Plugin {
    pub fn can_be_detected(&self) -> bool {
        self.trusted_runner().is_some()
    }

    pub fn detect(&self, tree: &Arc<WorkingTree>) -> Result<Vec<Setup>, Crash> {
        let Some(code) = self.trusted_runner() else { return Ok(Vec::new()) };
        let files: Vec<_> =
            tree.files().filter(|path| self.patterns.describes(path)).map(String::from).collect();
        let loan =
            CallState::default().with_time_for(files.len()).with_sources(tree, &self.patterns);
        self.call_runner(code, loan, |runner, store| runner.call_detect(store, &files))
    }

    /// None if it has no such interface. The inner error is its account of why the engine cannot be started.
    pub fn prepare(
        &self,
        job: &Job,
        tree: &Arc<WorkingTree>,
    ) -> Result<Option<Result<Plan, String>>, Crash> {
        let Some(code) = &self.runner else { return Ok(None) };
        let loan = CallState::default()
            .with_time_for(job.targets.len())
            .with_sources(tree, &self.patterns);
        let plan = self.call_runner(code, loan, |runner, store| {
            Ok(validate::plan(runner.call_prepare(store, job)?)?)
        })?;
        // A stranger's plugin chooses no program, nor anything that would change which program runs.
        let disarmed =
            |Plan { args, files, reports, .. }| Plan { args, files, reports, ..Plan::default() };
        Ok(Some(if self.is_trusted() { plan } else { plan.map(disarmed) }))
    }

    pub fn conclude(&self, exit: i32, output: &str) -> Result<Option<ExitMeaning>, Crash> {
        let Some(code) = self.trusted_runner() else { return Ok(None) };
        self.call_runner(code, CallState::default(), |runner, store| {
            Ok(runner.call_conclude(store, exit, output)?.map(super::convert::exit_meaning))
        })
    }

    fn trusted_runner(&self) -> Option<&Code> {
        self.runner.as_ref().filter(|_| self.is_trusted())
    }

    fn call_runner<T>(
        &self,
        code: &Code,
        loan: CallState,
        call: impl FnOnce(&Guest, &mut Store<CallState>) -> wasmtime::Result<T>,
    ) -> Result<T, Crash> {
        let call =
            |store: &mut _| call(code.instantiate(&mut *store)?.mutjury_plugin_runner(), store);
        self.unless_hung(|| super::within_limits(code.engine(), loan, call))
    }
}

impl Default for Plan {
    fn default() -> Self {
        let (
            test,
            command,
            args,
            files,
            reports,
            listing,
            probe,
            remedy,
            programs,
            variables,
            extra,
        ) = Default::default();
        Self {
            test,
            command,
            args,
            files,
            reports,
            lists_every_file: false,
            listing,
            probe,
            remedy,
            programs,
            variables,
            extra,
        }
    }
}
