//! The end that `check`, `run` and `retry` share: judge a run, and keep it as the last run together
//! with the options that a retry repeats.

use super::options::{GateArgs, JudgeArgs};
use super::output::OutputArgs;
use super::{Exit, GlobalArgs};
use crate::diagnostics::{Error, RunProgress};
use crate::model::{ScopeMode, Verdict};
use crate::project::Project;
use crate::run::RunOptions;
use crate::schema::ChangeRequest;
use crate::select::{Selection, snapshot};
use crate::summary::{self, Analysis, SurvivorList};
use crate::{ci, pipeline, terminal};
use serde::{Deserialize, Serialize};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// The options of a `check` or a `run`. All paths are absolute, since a retry may start elsewhere.
#[derive(Serialize, Deserialize)]
pub struct RepeatedOptions {
    pub config: Option<PathBuf>,
    pub plugins: Vec<PathBuf>,
    pub config_from_base: bool,
    pub engine: Option<String>,
    pub change: ChangeRequest,
    /// The base and the head that `change` first gave.
    pub commits: Option<(String, String)>,
    pub scope: Option<ScopeMode>,
    pub max_mutants: Option<NonZeroUsize>,
    pub jobs: Option<NonZeroUsize>,
    pub keeps_builds: bool,
    pub gates: GateArgs,
    pub output: OutputArgs,
}

impl RepeatedOptions {
    pub fn new(global: &GlobalArgs, judge: &JudgeArgs, options: &RunOptions) -> Self {
        let mut repeated = Self {
            config: global.config.clone(),
            plugins: global.plugins.clone(),
            config_from_base: judge.change.config_from_base,
            engine: options.engine.clone(),
            change: options.change.clone(),
            commits: None,
            scope: options.scope,
            max_mutants: options.max_mutants,
            jobs: options.jobs,
            keeps_builds: options.keeps_builds,
            gates: judge.gates.clone(),
            output: judge.output.clone(),
        };
        let Self { config, plugins, change, gates, output, .. } = &mut repeated;
        let outputs = output.out.iter_mut().map(|(_, path)| path);
        for path in config.iter_mut().chain(plugins).chain(&mut gates.compare).chain(outputs) {
            *path = std::path::absolute(&path).unwrap_or(path.clone());
        }
        if let ChangeRequest::Diff { file, .. } = change
            && file != "-"
            && let Ok(absolute) = std::path::absolute(&file)
        {
            *file = absolute.display().to_string();
        }
        repeated
    }

    /// Fills in what only the run could find out.
    fn complete(&mut self, Analysis { project, selection, scope, .. }: &Analysis) {
        // Under `--scope auto`, the test that was written for a survivor would call for a full run.
        if selection.changed_files().is_some() && !scope.is_widened {
            self.scope = Some(scope.mode);
        }
        if self.commits.is_none() {
            self.commits = selection.base.clone().zip(selection.head.clone());
        }
        if let ChangeRequest::Targets(_) = self.change
            && let ChangeRequest::Targets(targets) =
                selection.repeatable_request(self.change.clone())
        {
            let absolute = targets.iter().map(|target| project.tree.root.join(target));
            self.change = ChangeRequest::Targets(absolute.collect());
        }
    }
}

/// Runs the engines, judges their reports, and writes the result.
pub fn run_and_keep(
    project: &Project,
    selection: &Selection,
    options: RunOptions,
    mut repeated: RepeatedOptions,
    gates: &GateArgs,
    output: &OutputArgs,
) -> Result<Exit, Error> {
    let (entry, earlier) = (options.entry, options.retry.map(|retry| retry.last));
    let snapshot = entry.map(|_| snapshot::take(project));
    let (evidence, run) = pipeline::run_engines(project, selection, options)?;
    let mut analysis = pipeline::analyse(project, selection, &evidence, &gates.options())?;
    analysis.retry = earlier.map(|earlier| summary::retry(&analysis, &run, earlier));

    if let Some((entry, snapshot)) = entry.zip(snapshot) {
        repeated.complete(&analysis);
        // A path that is not Unicode cannot be stored. `retry` then finds no run to repeat.
        let options = serde_json::to_value(repeated).unwrap_or_default();
        let result = summary::result(&analysis, SurvivorList::All);
        let last_run = summary::last_run(
            &analysis,
            &result.survivors,
            &run.manifest,
            snapshot,
            earlier,
            options,
        );
        run.keep(entry, Some((&result, &last_run)));
        if result.verdict == Verdict::Indeterminate && run.has_logs() && !ci::is_ci() {
            let folder = entry.path.display().to_string();
            terminal::eprint_message(&RunProgress::KeptIn { folder });
        }
    }
    output.write(&analysis)?;
    Ok(Exit::of_verdict(analysis.judgement.verdict, gates.advisory))
}
