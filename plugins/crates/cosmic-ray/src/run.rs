//! Tells `mutjury run` how to make cosmic-ray list its mutants, and try all or some of them.

use crate::config::{self, Settings};
use crate::distributor::{self, Request};
use crate::{CosmicRay, detect};
use mutjury_sdk::narrow::{Choice, Narrower, Procedure, Progress};
use mutjury_sdk::python::project;
use mutjury_sdk::run::{Job, Plan, Runner, Setup};
use mutjury_sdk::{ExitMeaning, Result, path, strings};

const LISTING: &str = "mutjury.cosmic-ray/listing.jsonl";
const RESULTS: &str = "mutjury.cosmic-ray/results.jsonl";
/// The start of the last line of the distributor's output if the tests fail.
const RED_TESTS: &str = "No mutant was tried, because the unmutated tests do not pass";

impl Runner for CosmicRay {
    fn detect(files: &[String]) -> Vec<Setup> {
        detect::setups(files)
    }

    fn prepare(job: &Job) -> Result<Plan> {
        if !job.takes_args() {
            return Ok(plan_for_own_command(job));
        }
        if has_subcommand(&job.command) {
            let message = "`{args}` includes cosmic-ray's subcommand; put it directly after the \
                           program, as in [\"uv\", \"run\", \"cosmic-ray\", \"{args}\"]";
            return Err(message.into());
        }
        let request = request(job)?;
        let Procedure { files, mut steps, .. } = request.to_procedure();
        let mut plan = Plan::new(&["cosmic-ray"], steps.remove(0).args, RESULTS);
        plan.files = files;
        plan.test = request.test_command;
        plan.engine_runs_tests();
        plan.lists_every_file = true;
        plan.extend_python_path(distributor::FOLDER);
        plan.programs = project::program_folders(job);
        plan.remedy = "run `python3 -m pip install cosmic-ray` in the package's .venv, \
                       or start mutjury in an environment that has cosmic-ray"
            .into();
        Ok(plan)
    }

    fn classify_exit(code: i32, output: &str) -> Option<ExitMeaning> {
        (code == 1 && output.contains(RED_TESTS)).then_some(ExitMeaning::TestsRed)
    }
}

impl Narrower for CosmicRay {
    fn plan_listing(job: &Job) -> Result<Procedure> {
        Ok(Request { only_lists: true, report: LISTING, ..request(job)? }.to_procedure())
    }

    fn plan_trial(job: &Job, choices: &[Choice]) -> Result<Procedure> {
        let choices = choices.iter().filter(|choice| !choice.chosen.is_empty());
        let modules = choices.clone().map(|choice| choice.path.as_str()).collect();
        let chosen = choices.map(|choice| (choice.path.as_str(), choice.chosen.as_slice()));
        Ok(Request { modules, chosen: Some(chosen.collect()), ..request(job)? }.to_procedure())
    }

    /// The distributor prints lines like `Tried 3 of 40 mutants`.
    fn read_progress(progress: &mut Progress, line: &str) {
        if let ["Tried", done, "of", total, "mutants"] = Vec::from_iter(line.split(' '))[..]
            && let (Ok(done), Ok(total)) = (done.parse(), total.parse())
        {
            *progress = Progress { done, total: Some(total) };
        }
    }
}

/// A command without `{args}` runs all of cosmic-ray's steps itself, in the user's environment. It
/// may use another configuration, so the settings give only a default for the ordinary tests.
fn plan_for_own_command(job: &Job) -> Plan {
    let configured = Settings::read(&job.root).and_then(|settings| test_command(&settings));
    let test = configured.unwrap_or_else(|_| default_test_command());
    Plan { test, ..Plan::new(&[], vec![], RESULTS) }
}

/// Words before the program do not count, as in `docker exec`.
fn has_subcommand(command: &[String]) -> bool {
    let mut from_program = command.iter().skip_while(|word| !word.ends_with("cosmic-ray"));
    from_program.any(|word| matches!(word.as_str(), "init" | "baseline" | "exec"))
}

/// Returns the request to try all mutants of the targets that the project does not exclude.
fn request(job: &Job) -> Result<Request<'_>> {
    let settings = Settings::read(&job.root)?;
    let is_excluded = |target: &str| config::excludes(&path::join(&job.root, target));
    Ok(Request {
        root: &job.root,
        modules: job.targets.iter().map(String::as_str).filter(|file| !is_excluded(file)).collect(),
        chosen: None,
        only_lists: false,
        report: RESULTS,
        test_command: test_command(&settings)?,
        timeout: settings.timeout,
        // Tests that share a port or a database would fail each other, and so kill mutants.
        jobs: job.jobs().unwrap_or(1),
        excluded_operators: settings.excluded_operators().to_vec(),
        operators: settings.operators,
    })
}

fn test_command(settings: &Settings) -> Result<Vec<String>> {
    let Some(command) = &settings.test_command else { return Ok(default_test_command()) };
    match shlex::split(command) {
        Some(words) if !words.is_empty() => Ok(words),
        _ => Err("its `test-command` is empty or has an unclosed quote; correct it".into()),
    }
}

fn default_test_command() -> Vec<String> {
    strings(&["python3", "-m", "pytest"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_comes_from_the_distributors_lines() {
        let mut progress = Progress { done: 0, total: None };
        CosmicRay::read_progress(&mut progress, "Tried 3 of 40 mutants");
        CosmicRay::read_progress(&mut progress, "Tried all of the mutants");
        assert_eq!((progress.done, progress.total), (3, Some(40)));
    }
}
