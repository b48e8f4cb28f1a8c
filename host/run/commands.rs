//! Works out the commands of one job. The `[[engine]]` entry comes first, and the engine's plugin
//! supplies whatever the entry leaves out.

use super::RunOptions;
use super::assign::{AssignedEngine, EngineOrigin};
use crate::config::{ARGS, JOBS, TARGETS, has_word};
use crate::diagnostics::{JobName, RunError};
use crate::model::{Mutability, paths};
use crate::plugin::{Crash, JobRequest, Plugin, Preparation, RunPlan, Step};
use crate::project::{self, Project};
use crate::schema::ExitCoverage;
use std::num::NonZeroUsize;
use std::{fs, thread};

/// Everything that is needed to run one job.
pub struct EngineCommands<'a> {
    pub name: JobName,
    pub plugin: &'a Plugin,
    pub request: JobRequest,
    /// The plan's `command` is the user's, if one is configured. Its `reports` are all the places
    /// to look for a report, as paths or globs from the job's root.
    pub plan: RunPlan,
    /// The `reports` of the `[[engine]]` entry.
    pub configured_reports: Vec<String>,
    /// The places in `plan.reports` that must each have a report afterwards.
    pub required_reports: Vec<String>,
    /// The command for the ordinary tests, if those are left to the engine.
    pub test_left_to_engine: Vec<String>,
    /// Whether the configuration has `test = []`.
    pub skips_tests: bool,
    pub exit_coverage: ExitCoverage,
}

impl<'a> EngineCommands<'a> {
    /// Returns `None` if the engine would find nothing to mutate in the targets.
    pub fn new(
        project: &Project,
        engine: &AssignedEngine<'a>,
        targets: &[String],
        options: &RunOptions,
    ) -> Result<Option<Self>, RunError> {
        let (plugin, job) = (engine.plugin, engine.job_name());
        let (test, command, reports) = match &engine.origin {
            EngineOrigin::Configured(entry) => {
                (entry.test.as_deref(), entry.command.as_deref(), entry.reports.as_slice())
            }
            EngineOrigin::Detected => (None, None, [].as_slice()),
            EngineOrigin::Misconfigured(cause) => {
                return Err(RunError::Refused { job, cause: cause.clone() });
            }
            EngineOrigin::DetectionFailed(reason) => return Err(RunError::Plugin(reason.clone())),
        };
        // The plugin cannot know what a configured command would mutate.
        if command.is_none() && !has_mutable_target(project, plugin, &job, targets)? {
            return Ok(None);
        }

        let request = JobRequest {
            root: job.root.clone(),
            targets: relative_to(&job.root, targets),
            nearby_files: nearby_files(project, plugin, &job.root),
            command: command.unwrap_or_default().to_vec(),
            jobs: options.jobs,
            is_only_test_run: options.leaves_tests_to_engine && test.is_none(),
        };
        let plugins_plan = ask_for_plan(project, plugin, &job, &request)?;
        let plugin_has_args = plugins_plan.is_some();
        let mut plan = plugins_plan.unwrap_or_default();
        if let Some(command) = command {
            // The probe and the install hint are about the plugin's own command.
            plan.command = command.to_vec();
            plan.probe.clear();
            plan.install_hint.clear();
        }
        let mut test_left_to_engine = Vec::new();
        if let Some(test) = test {
            plan.test = test.to_vec();
        } else if request.is_only_test_run && plan.runs_tests && has_word(&plan.command, ARGS) {
            test_left_to_engine = std::mem::take(&mut plan.test);
        }

        if plan.command.is_empty() {
            return Err(RunError::MissingCommand { job, key: "command" });
        }
        // Only the plugins that can detect their engine have a default for `test`.
        if test.is_none() && !plugin.can_be_detected() {
            return Err(RunError::MissingCommand { job, key: "test" });
        }
        if has_word(&plan.command, ARGS) && !plugin_has_args {
            return Err(RunError::ArgsUnsupported { job });
        }
        let exit_coverage = exit_coverage(&plan);
        drop_unused_parts(&mut plan);

        let required_reports = if plan.reports.is_empty() { reports.to_vec() } else { Vec::new() };
        plan.reports.extend_from_slice(reports);
        if plan.reports.is_empty() {
            plan.reports = plugin.about.places.clone();
        }
        if plan.reports.iter().any(|place| paths::escapes_root(&paths::join(&job.root, place))) {
            return Err(RunError::ReportsOutside { job });
        }
        let skips_tests = test.is_some_and(|test| test.is_empty());
        Ok(Some(Self {
            name: job,
            plugin,
            request,
            plan,
            configured_reports: reports.to_vec(),
            required_reports,
            test_left_to_engine,
            skips_tests,
            exit_coverage,
        }))
    }

    /// The command for the ordinary tests. It is empty if mutjury does not run them itself.
    pub fn test(&self) -> Vec<String> {
        fill_in(&self.plan.test, &self.plan.args, &self.request)
    }

    /// The engine's command with these arguments.
    pub fn engine(&self, args: &[String]) -> Vec<String> {
        fill_in(&self.plan.command, args, &self.request)
    }

    pub fn step(&self, step: &Step) -> Vec<String> {
        if step.command.is_empty() {
            return self.engine(&step.args);
        }
        fill_in(&step.command, &step.args, &self.request)
    }

    /// Whether `--jobs` was given and cannot reach the engine.
    pub fn ignores_jobs(&self) -> bool {
        let command = &self.plan.command;
        self.request.jobs.is_some() && !has_word(command, ARGS) && !has_word(command, JOBS)
    }
}

/// The error for a plugin that crashed when it was asked about this job.
pub fn plugin_crashed(job: &JobName, crash: Crash) -> RunError {
    RunError::Plugin(Box::new(crash.into_reason(paths::display(&job.root).into())))
}

fn has_mutable_target(
    project: &Project,
    plugin: &Plugin,
    job: &JobName,
    targets: &[String],
) -> Result<bool, RunError> {
    match project::mutability(project, plugin, targets) {
        Ok(answers) => Ok(answers.contains(&Mutability::Mutable)),
        Err(crash) => Err(plugin_crashed(job, crash)),
    }
}

fn relative_to(root: &str, files: &[String]) -> Vec<String> {
    files.iter().filter_map(|path| paths::relative(root, path)).map(String::from).collect()
}

/// Returns `None` if the plugin does not know how to start its engine.
fn ask_for_plan(
    project: &Project,
    plugin: &Plugin,
    job: &JobName,
    request: &JobRequest,
) -> Result<Option<RunPlan>, RunError> {
    match plugin.prepare(request, &project.tree) {
        Ok(Preparation::Plan(plan)) => Ok(Some(*plan)),
        Ok(Preparation::NoRunner) => Ok(None),
        Ok(Preparation::Refused(cause)) => Err(RunError::Refused { job: job.clone(), cause }),
        Err(crash) => Err(plugin_crashed(job, crash)),
    }
}

/// The files and folders that are directly in the root or in a folder above it. A third-party
/// plugin does not learn even the names of ignored files.
fn nearby_files(project: &Project, plugin: &Plugin, root: &str) -> Vec<String> {
    let mut found = Vec::new();
    for folder in paths::self_and_folders_above(&paths::normalise(root)) {
        let Ok(entries) = fs::read_dir(project.tree.root.join(folder)) else { continue };
        for entry in entries.flatten() {
            let path = paths::join(folder, &entry.file_name().to_string_lossy());
            if plugin.is_trusted() || project.tree.has_file(&path) {
                found.push(path);
            }
        }
    }
    found
}

/// A command with a placeholder is limited to the targets, so its exit says something about them.
fn exit_coverage(plan: &RunPlan) -> ExitCoverage {
    if !has_word(&plan.command, ARGS) && !has_word(&plan.command, TARGETS) {
        ExitCoverage::AsEngineExit
    } else if plan.lists_every_file {
        ExitCoverage::NoFiles
    } else {
        ExitCoverage::Targets
    }
}

/// These parts of a plan apply only to an engine that gets the plugin's arguments.
fn drop_unused_parts(plan: &mut RunPlan) {
    if !has_word(&plan.command, ARGS) {
        plan.args.clear();
        plan.files.clear();
        plan.reports.clear();
        plan.listing.clear();
    }
}

/// Replaces each word of a command that is a placeholder.
fn fill_in(command: &[String], args: &[String], job: &JobRequest) -> Vec<String> {
    let cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let mut words = Vec::new();
    for word in command {
        match word.as_str() {
            ARGS => words.extend_from_slice(args),
            TARGETS => words.extend(job.targets.iter().map(|path| file_argument(path))),
            JOBS => words.push(job.jobs.unwrap_or_else(cores).to_string()),
            _ => words.push(word.clone()),
        }
    }
    words
}

/// A name that starts with a dash would be taken for an option.
fn file_argument(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(String::from).collect()
    }

    fn job(targets: &[&str]) -> JobRequest {
        JobRequest {
            root: String::new(),
            targets: targets.iter().map(|path| path.to_string()).collect(),
            nearby_files: Vec::new(),
            command: Vec::new(),
            jobs: NonZeroUsize::new(3),
            is_only_test_run: false,
        }
    }

    fn plan_with(command: &str) -> RunPlan {
        RunPlan {
            command: words(command),
            args: words("--only a"),
            files: vec![("mutjury.json".into(), "{}".into())],
            reports: words("out"),
            listing: words("--list"),
            ..RunPlan::default()
        }
    }

    #[test]
    fn a_placeholder_is_replaced_only_if_it_is_a_whole_word() {
        let command = words("run {args} --files={targets} {targets} {jobs}");
        let filled = fill_in(&command, &words("-x {targets}"), &job(&["a b.ts", "c.ts"]));
        assert_eq!(filled, ["run", "-x", "{targets}", "--files={targets}", "a b.ts", "c.ts", "3"]);
    }

    #[test]
    fn a_target_that_starts_with_a_dash_cannot_be_taken_for_an_option() {
        let filled = fill_in(&words("run {targets}"), &[], &job(&["-a.ts", "src/-b.ts"]));
        assert_eq!(filled, words("run ./-a.ts src/-b.ts"));
    }

    #[test]
    fn a_command_without_args_drops_all_that_depends_on_them() {
        let mut plan = plan_with("engine {targets}");
        drop_unused_parts(&mut plan);
        assert!(plan.args.is_empty());
        assert_eq!((plan.files, plan.reports, plan.listing), (vec![], vec![], vec![]));
    }

    #[test]
    fn an_exit_covers_the_targets_only_if_the_command_is_given_them() {
        assert_eq!(exit_coverage(&plan_with("engine")), ExitCoverage::AsEngineExit);
        assert_eq!(exit_coverage(&plan_with("engine {args}")), ExitCoverage::Targets);
        assert_eq!(exit_coverage(&plan_with("engine {targets}")), ExitCoverage::Targets);
        let lists_files = RunPlan { lists_every_file: true, ..plan_with("engine {args}") };
        assert_eq!(exit_coverage(&lists_files), ExitCoverage::NoFiles);
    }
}
