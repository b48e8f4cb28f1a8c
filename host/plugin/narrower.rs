//! The calls of a plugin's `narrower` interface, and their types. `schemas/plugin.wit` describes
//! each field in full.

use super::host_api::CallState;
use super::sandbox::NarrowerCode;
use super::wit::narrower as wit;
use super::{Crash, JobRequest, Plugin, convert, extras, validate};
use crate::diagnostics::SandboxViolation;
use crate::files::WorkingTree;
use std::sync::Arc;

/// A plugin that can make its engine list its mutants and try only some.
#[derive(Clone, Copy)]
pub struct Narrower<'a> {
    pub(super) plugin: &'a Plugin,
    pub(super) code: &'a NarrowerCode,
}

/// Commands that run in order and leave reports. Paths are relative to the job's root.
#[derive(Default)]
pub struct Procedure {
    /// The path and text of each file to write first.
    pub files: Vec<(String, String)>,
    pub steps: Vec<Step>,
    pub reports: Vec<String>,
    /// Whether a listing's reports are folders of generated files that a retry can use again.
    pub generates_files: bool,
}

#[derive(Default)]
pub struct Step {
    /// Empty if the step runs the job's own command.
    pub command: Vec<String>,
    pub args: Vec<String>,
    /// The file for the command's standard output.
    pub output: Option<String>,
    pub variables: Vec<(String, String)>,
    /// Texts in the output that show success, whatever the exit code.
    pub success_messages: Vec<String>,
    /// The step is skipped if this file exists.
    pub creates: Option<String>,
}

/// The listed mutants of one target, by the names that the plugin gave them.
pub struct FileChoice {
    pub path: String,
    pub chosen: Vec<String>,
    pub others: Vec<String>,
}

/// How many mutants have a result, and how many the engine is going to try.
#[derive(Clone, Copy, Default)]
pub struct EngineProgress {
    pub done: u32,
    pub total: Option<u32>,
}

/// A procedure, or the plugin's message on why there is none.
type Planned = Result<Procedure, String>;

impl Narrower<'_> {
    pub fn plan_listing(self, job: &JobRequest, tree: &Arc<WorkingTree>) -> Result<Planned, Crash> {
        let state = self.plugin.state_with_sources(job.targets.len(), tree);
        let job = to_wit(job);
        self.plugin.unless_hung(|| {
            self.checked(self.code.call(state, |code, store| code.call_plan_listing(store, &job))?)
        })
    }

    pub fn plan_trial(
        self,
        job: &JobRequest,
        choices: Vec<FileChoice>,
        tree: &Arc<WorkingTree>,
    ) -> Result<Planned, Crash> {
        let mutants = choices.iter().map(|file| file.chosen.len() + file.others.len()).sum();
        let state = self.plugin.state_with_sources(mutants, tree);
        let job = to_wit(job);
        let choices =
            Vec::from_iter(choices.into_iter().map(|FileChoice { path, chosen, others }| {
                wit::Choice { path, chosen, others, extra: Vec::new() }
            }));
        self.plugin.unless_hung(|| {
            let answer =
                self.code.call(state, |code, store| code.call_plan_trial(store, &job, &choices));
            self.checked(answer?)
        })
    }

    /// Returns `None` if the command of the job's plan tries all mutants by itself.
    pub fn plan_whole_run(
        self,
        job: &JobRequest,
        tree: &Arc<WorkingTree>,
    ) -> Result<Option<Planned>, Crash> {
        let state = self.plugin.state_with_sources(job.targets.len(), tree);
        let job = to_wit(job);
        self.plugin.unless_hung(|| {
            let answer = self.code.call(state, |code, store| code.call_plan_whole_run(store, &job));
            answer?.transpose().map(|answer| self.checked(answer)).transpose()
        })
    }

    /// Progress decides nothing, so a plugin that crashes here only leaves it as it was.
    pub fn read_progress(self, earlier: EngineProgress, lines: &[String]) -> EngineProgress {
        let EngineProgress { done, total } = earlier;
        let answer = self.plugin.unless_hung(|| {
            self.code.call(CallState::default(), |code, store| {
                code.call_read_progress(store, wit::Progress { done, total }, lines)
            })
        });
        answer.map_or(earlier, |wit::Progress { done, total }| EngineProgress { done, total })
    }

    fn checked(self, answer: Result<wit::Procedure, String>) -> Result<Planned, SandboxViolation> {
        let procedure = match answer {
            Ok(procedure) => procedure,
            Err(cause) => return Ok(Err(validate::shortened(&cause))),
        };
        validate::procedure(&procedure, self.plugin.trust())?;
        let wit::Procedure { files, steps, reports, extra } = procedure;
        let generates_files = extras::is_true(&extra, "generates-files");
        let steps = steps.into_iter().map(|step| {
            let wit::Step { command, args, output, variables, success_messages, extra } = step;
            let creates = extras::value_of(&extra, "creates").map(String::from);
            Step { command, args, output, variables, success_messages, creates }
        });
        Ok(Ok(Procedure { files, steps: steps.collect(), reports, generates_files }))
    }
}

fn to_wit(job: &JobRequest) -> wit::Job {
    let super::wit::Job { root, targets, surroundings, command, extra } = convert::job(job);
    wit::Job { root, targets, surroundings, command, extra }
}
