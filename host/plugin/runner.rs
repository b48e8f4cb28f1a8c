//! The optional interface by which a plugin says how its engine is started.

use super::host_api::CallState;
use super::{Crash, JobRequest, Plugin, Preparation, RunPlan, validate};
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

    /// Asks the plugin how to run the tests and the engine for a job.
    pub fn prepare(&self, job: &JobRequest, tree: &Arc<WorkingTree>) -> Result<Preparation, Crash> {
        let Some(code) = &self.runner else { return Ok(Preparation::NoRunner) };
        let loan = CallState::default()
            .with_time_for(job.targets.len())
            .with_sources(tree, &self.patterns);
        let job = Job {
            root: job.root.clone(),
            targets: job.targets.clone(),
            surroundings: job.nearby_files.clone(),
            command: job.command.clone(),
            extra: Vec::new(),
        };
        let answer = self.call_runner(code, loan, |runner, store| {
            Ok(validate::plan(runner.call_prepare(store, &job)?)?)
        })?;
        let plan = match answer {
            Ok(plan) if self.is_trusted() => run_plan(plan),
            // A third-party plugin chooses no program, nor anything that would change which runs.
            Ok(Plan { args, files, reports, .. }) => {
                RunPlan { args, files, reports, ..RunPlan::default() }
            }
            Err(cause) => return Ok(Preparation::Refused(cause)),
        };
        Ok(Preparation::Plan(Box::new(plan)))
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

fn run_plan(plan: Plan) -> RunPlan {
    RunPlan {
        test: plan.test,
        command: plan.command,
        args: plan.args,
        files: plan.files,
        reports: plan.reports,
        lists_every_file: plan.lists_every_file,
        listing: plan.listing,
        probe: plan.probe,
        install_hint: plan.remedy,
        program_folders: plan.programs,
        variables: plan.variables,
    }
}
