//! The options of a `check` or a `run` that are kept with the last run, so that `retry` repeats
//! them.

use super::GlobalArgs;
use super::options::{GateArgs, JudgeArgs};
use super::output::OutputArgs;
use crate::model::{ScopeMode, SelectionMode};
use crate::project::Project;
use crate::retry::FirstChange;
use crate::run::RunOptions;
use crate::schema::LastRun;
use crate::select::Selection;
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// All paths are absolute, because a retry may start in another folder.
#[derive(Serialize, Deserialize)]
pub struct RepeatedOptions {
    pub config: Option<PathBuf>,
    pub plugins: Vec<PathBuf>,
    pub config_from_base: bool,
    pub engine: Option<String>,
    pub change: FirstChange,
    pub scope: Option<ScopeMode>,
    pub max_mutants: Option<NonZeroUsize>,
    pub jobs: Option<NonZeroUsize>,
    pub leaves_tests_to_engine: bool,
    pub keeps_builds: bool,
    pub gates: GateArgs,
    pub output: OutputArgs,
}

impl RepeatedOptions {
    pub fn new(
        global: &GlobalArgs,
        judge: &JudgeArgs,
        options: &RunOptions,
        project: &Project,
        selection: &Selection,
    ) -> Self {
        // Under `--scope auto`, the test that is written for a survivor would call for a full run.
        let auto_scope = (selection.mode != SelectionMode::Full).then_some(ScopeMode::Files);
        let mut repeated = Self {
            config: global.config.clone(),
            plugins: global.plugins.clone(),
            config_from_base: judge.change.config_from_base,
            engine: options.engine.clone(),
            change: FirstChange::new(project, options.change.clone(), selection),
            scope: options.scope.or(auto_scope),
            max_mutants: options.max_mutants,
            jobs: options.jobs,
            leaves_tests_to_engine: options.leaves_tests_to_engine,
            keeps_builds: options.keeps_builds,
            gates: judge.gates.clone(),
            output: judge.output.clone(),
        };
        let Self { config, plugins, gates, output, .. } = &mut repeated;
        let outputs = output.out.iter_mut().map(|(_, path)| path);
        for path in config.iter_mut().chain(plugins).chain(&mut gates.compare).chain(outputs) {
            *path = std::path::absolute(&path).unwrap_or(path.clone());
        }
        repeated
    }

    pub fn of(run: &LastRun) -> Option<Self> {
        serde_json::from_value(run.options.clone()).ok()
    }

    /// A path that is not Unicode cannot be stored. `retry` then finds no run to repeat.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}
