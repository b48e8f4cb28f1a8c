//! Loads plugins, runs them in the sandbox, and checks their answers.
//!
//! This is the only module that knows wasmtime and the types of the plugin interface. Each call of
//! a plugin runs in a fresh instance with its own limits.

mod adviser;
mod cache;
mod convert;
mod engine;
mod extras;
mod host_api;
mod limits;
mod load;
mod memory;
mod narrower;
mod patterns;
mod report_files;
mod sandbox;
mod trust;
mod types;
mod validate;
mod wit;

pub use adviser::{
    Addition, Adviser, CiSetup, EnginePackage, Installation, PlannedPackage, ProjectFacts, Proposal,
};
pub use load::{ThirdPartyFile, load, load_built_in_plugins};
pub use narrower::{EngineProgress, FileChoice, Narrower, Procedure, Step};
pub use patterns::{FilePatterns, LanguagePatterns};
pub use report_files::ReportFiles;
pub use trust::Trust;
pub use types::{
    DetectedSetup, JobRequest, LanguageDescription, ParsedFile, ParsedRun, ParsedSettings,
    Partition, PluginDescription, Preparation, Receiver, RecognisedReport, RunPlan,
};
pub use validate::OWN_FILE_PREFIX;

use crate::diagnostics::{InputError, Reason, SandboxViolation};
use crate::files::WorkingTree;
use crate::model::{ExitMeaning, Mutability, paths};
use crate::source::MutationRules;
use host_api::CallState;
use sandbox::{AdviserCode, NarrowerCode, ParserCode, RunnerCode, SettingsParserCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The text of the plugin interface.
pub const INTERFACE: &str = include_str!("../../schemas/plugin.wit");

/// A plugin that is loaded and has described itself.
pub struct Plugin {
    pub about: PluginDescription,
    pub patterns: Arc<FilePatterns>,
    /// The file that the plugin was loaded from, or `None` for a built-in plugin.
    pub origin: Option<ThirdPartyFile>,
    parser: ParserCode,
    runner: Option<RunnerCode>,
    narrower: Option<NarrowerCode>,
    settings_parser: Option<SettingsParserCode>,
    adviser: Option<AdviserCode>,
    /// Whether a call has run out of time. Later calls then fail at once, so that a run does not
    /// wait as long again for each of them.
    is_hung: AtomicBool,
}

/// A plugin trapped, ran out of time or memory, or broke the rules of the interface.
pub struct Crash {
    /// The plugin's name and version.
    plugin: String,
    violation: SandboxViolation,
}

/// Why a plugin gave no results for a report.
pub enum ParseError {
    /// Something is wrong with the report. The plugin says what, and what to do.
    Rejected(String),
    Crashed(Crash),
}

impl Crash {
    /// `input` is the label of what the plugin was working on.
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

    pub fn trust(&self) -> Trust {
        if self.origin.is_none() { Trust::BuiltIn } else { Trust::ThirdParty }
    }

    pub fn is_trusted(&self) -> bool {
        self.trust() == Trust::BuiltIn
    }

    /// Whether the plugin may read this file of a folder that is searched for reports.
    pub fn may_read(&self, path: &str) -> bool {
        self.patterns.report_files.matches(path) && self.trust().may_read_from_folder(path)
    }

    /// What the plugin says about the language of this file.
    pub fn language_of(&self, path: &str) -> Option<&LanguageDescription> {
        let extension = paths::extension(path);
        let mut languages = self.about.languages.iter();
        languages.find(|language| language.extensions.iter().any(|own| own == extension))
    }

    /// What the engine mutates in the language of this file, if the plugin says so.
    pub fn mutation_rules(&self, path: &str) -> Option<&MutationRules> {
        self.language_of(path)?.mutation_rules.as_ref()
    }

    /// Asks which reports are among these files.
    pub fn find(&self, input: ReportFiles) -> Result<Vec<RecognisedReport>, Crash> {
        let state = self.state_with_input(input.clone());
        self.unless_hung(|| {
            let reports = self.parser.call(state, |parser, store| parser.call_find(store))?;
            validate::reports(&reports, &input)?;
            Ok(reports.into_iter().map(convert::report).collect())
        })
    }

    /// Parses one partition of a report. The mutants go to `receiver` as the plugin finds them.
    pub fn parse(
        &self,
        input: ReportFiles,
        form: &str,
        tree: &Arc<WorkingTree>,
        receiver: Arc<dyn Receiver>,
        partition: Partition,
    ) -> Result<ParsedRun, ParseError> {
        let state = self.state_with_input(input).with_sources(tree, &self.patterns);
        let state = state.with_receiver(receiver, partition, self.name());
        let answer = self
            .unless_hung(|| self.parser.call(state, |parser, store| parser.call_parse(store, form)))
            .map_err(ParseError::Crashed)?;
        let run = answer.map_err(|cause| ParseError::Rejected(validate::shortened(&cause)))?;
        validate::run(&run).map_err(|violation| ParseError::Crashed(self.crash(violation)))?;
        Ok(convert::run(run))
    }

    /// Checks the path, from the repository root, of a file that the plugin gave results for.
    pub fn check_reported_path(&self, path: &str) -> Result<(), Crash> {
        if self.trust().may_report_path(path) {
            return Ok(());
        }
        Err(self.crash(SandboxViolation::Invalid { what: "path", value: path.into() }))
    }

    /// Asks for each source file what only the plugin knows of whether its engine would mutate it.
    pub fn assess(
        &self,
        paths: &[String],
        tree: &Arc<WorkingTree>,
    ) -> Result<Vec<Mutability>, Crash> {
        let state = self.state_with_sources(paths.len(), tree);
        self.unless_hung(|| {
            let answers =
                self.parser.call(state, |parser, store| parser.call_assess(store, paths))?;
            validate::one_answer_each(paths, &answers)?;
            Ok(answers.into_iter().map(convert::mutability).collect())
        })
    }

    /// Asks for each path whether a run with these targets, in the engine's notation, included it.
    pub fn targeted(&self, targets: &[String], paths: &[String]) -> Result<Vec<bool>, Crash> {
        let state = CallState::default().with_time_for(targets.len() + paths.len());
        self.unless_hung(|| {
            let answers = self
                .parser
                .call(state, |parser, store| parser.call_targeted(store, targets, paths))?;
            validate::one_answer_each(paths, &answers)?;
            Ok(answers)
        })
    }

    /// Asks for the part of a manifest that concerns the engine.
    pub fn settings(&self, path: &str, text: &str) -> Result<String, Crash> {
        let state = CallState::default();
        self.unless_hung(|| {
            self.parser.call(state, |parser, store| parser.call_settings(store, path, text))
        })
    }

    /// Asks what else a file of settings says. The answer is empty if the plugin cannot tell.
    pub fn parse_settings(&self, path: &str, text: &str) -> Result<ParsedSettings, Crash> {
        let Some(code) = &self.settings_parser else { return Ok(ParsedSettings::default()) };
        let state = CallState::default();
        let settings = self.unless_hung(|| {
            code.call(state, |parser, store| parser.call_parse_settings(store, path, text))
        })?;
        Ok(convert::settings(settings, paths::parent(path)))
    }

    /// How to set the engine up for a file in one of its languages.
    pub fn setup_hint(&self, path: &str) -> Option<&str> {
        self.language_of(path)?.setup_hint.as_deref()
    }

    /// Whether the plugin is ever asked to `detect` its engine.
    pub fn can_be_detected(&self) -> bool {
        self.trusted_runner().is_some()
    }

    /// Asks in which folders the project runs the engine.
    pub fn detect(&self, tree: &Arc<WorkingTree>) -> Result<Vec<DetectedSetup>, Crash> {
        let Some(code) = self.trusted_runner() else { return Ok(Vec::new()) };
        let files: Vec<_> =
            tree.files().filter(|path| self.patterns.describes(path)).map(String::from).collect();
        let state = self.state_with_sources(files.len(), tree);
        self.unless_hung(|| {
            let setups = code.call(state, |runner, store| runner.call_detect(store, &files))?;
            Ok(setups.into_iter().map(convert::setup).collect())
        })
    }

    /// Asks how to run the tests and the engine for a job.
    pub fn prepare(&self, job: &JobRequest, tree: &Arc<WorkingTree>) -> Result<Preparation, Crash> {
        let Some(code) = &self.runner else { return Ok(Preparation::NoRunner) };
        let state = self.state_with_sources(job.targets.len(), tree);
        let job = convert::job(job);
        self.unless_hung(|| {
            match code.call(state, |runner, store| runner.call_prepare(store, &job))? {
                Ok(plan) => {
                    validate::plan(&plan)?;
                    Ok(Preparation::Plan(Box::new(self.trust().restrict(convert::plan(plan)))))
                }
                Err(cause) => Ok(Preparation::Refused(validate::shortened(&cause))),
            }
        })
    }

    /// Asks what an exit code means, given the end of the engine's output. `None` leaves that to
    /// the engine's report.
    pub fn conclude(&self, exit: i32, output: &str) -> Result<Option<ExitMeaning>, Crash> {
        let Some(code) = self.trusted_runner() else { return Ok(None) };
        let state = CallState::default();
        let meaning = self.unless_hung(|| {
            code.call(state, |runner, store| runner.call_conclude(store, exit, output))
        })?;
        Ok(meaning.map(convert::exit_meaning))
    }

    /// Returns `None` if the plugin cannot make its engine try single mutants.
    pub fn narrower(&self) -> Option<Narrower<'_>> {
        Some(Narrower { plugin: self, code: self.narrower.as_ref()? })
    }

    /// Returns `None` if the plugin cannot set its engine up, or may not.
    pub fn adviser(&self) -> Option<Adviser<'_>> {
        let code = self.adviser.as_ref().filter(|_| self.trust().may_advise())?;
        Some(Adviser { plugin: self, code })
    }

    fn trusted_runner(&self) -> Option<&RunnerCode> {
        if self.trust().may_detect_and_conclude() { self.runner.as_ref() } else { None }
    }

    fn state_with_input(&self, mut input: ReportFiles) -> CallState {
        if self.trust().may_follow_links() {
            input = input.through_links();
        }
        CallState::default().with_input(input)
    }

    fn state_with_sources(&self, path_count: usize, tree: &Arc<WorkingTree>) -> CallState {
        CallState::default().with_time_for(path_count).with_sources(tree, &self.patterns)
    }

    fn unless_hung<T>(
        &self,
        call: impl FnOnce() -> Result<T, SandboxViolation>,
    ) -> Result<T, Crash> {
        if self.is_hung.load(Ordering::Relaxed) {
            return Err(self.crash(SandboxViolation::OutOfTime));
        }
        let answer = call();
        if let Err(SandboxViolation::OutOfTime) = answer {
            self.is_hung.store(true, Ordering::Relaxed);
        }
        answer.map_err(|violation| self.crash(violation))
    }

    fn crash(&self, violation: SandboxViolation) -> Crash {
        Crash { plugin: format!("{} {}", self.about.name, self.about.version), violation }
    }
}
