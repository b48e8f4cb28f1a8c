//! Tells `mutjury run` how to start mutmut 3.

use crate::config::Settings;
use crate::{Mutmut, killers};
use mutjury_sdk::python::project;
use mutjury_sdk::run::{Job, Plan, Runner, Setup};
use mutjury_sdk::{ExitMeaning, Result, glob, manifest, source, strings};
use std::cell::RefCell;
use std::collections::BTreeMap;

pub const DEFAULT_OUTPUT_FOLDER: &str = "mutants";
/// What mutmut prints if the unmutated tests fail. pytest returns 2 if it cannot import a test.
const RED_TESTS: &[&str] = &[
    "Failed to run clean test",
    "failed to collect stats. runner returned 1",
    "failed to collect stats. runner returned 2",
];

impl Runner for Mutmut {
    fn detect(files: &[String]) -> Vec<Setup> {
        // A repository may have thousands of files in nested packages.
        let settings = RefCell::new(BTreeMap::new());
        project::find_setups(files, mentions_mutmut, |folder, file| {
            let mut settings = settings.borrow_mut();
            let read = || Settings::read(folder).unwrap_or_default();
            let settings = settings.entry(folder.to_string()).or_insert_with(read);
            settings.lists(file) && !settings.excludes(file)
        })
    }

    fn prepare(job: &Job) -> Result<Plan> {
        let settings = Settings::read(&job.root).unwrap_or_default();
        // mutmut accepts no paths, only patterns for the names of mutants. Limiting it with
        // `only_mutate` would make it fail on a file without tests.
        let name_patterns = job.targets.iter().flat_map(|target| patterns_for_file(target));
        let args = with_jobs(job, name_patterns);
        let mut plan = Plan::new(&["mutmut", "run"], args, &output_folder(job));
        plan.engine_runs_tests();
        plan.lists_every_file = true;
        plan.files = killers::pytest_plugin();
        plan.extend_python_path(killers::PLUGIN_FOLDER);

        plan.test = strings(&["python3", "-m", "pytest"]);
        plan.test.extend(settings.pytest_args().map(String::from));
        plan.programs = project::program_folders(job);
        plan.remedy = "install mutmut in the package's .venv, \
                       or start mutjury in an environment that has mutmut"
            .into();
        Ok(plan)
    }

    fn classify_exit(code: i32, output: &str) -> Option<ExitMeaning> {
        if code != 1 {
            None
        } else if output.contains("Filtered for specific mutants, but nothing matches") {
            Some(ExitMeaning::Clean)
        } else if RED_TESTS.iter().any(|message| output.contains(message)) {
            Some(ExitMeaning::TestsRed)
        } else if output.contains("BadTestExecutionCommandsException") {
            // pytest did not start, and mutmut hides what it printed.
            Some(ExitMeaning::Broken)
        } else {
            None
        }
    }
}

pub fn output_folder(job: &Job) -> String {
    let settings = Settings::read(&job.root).unwrap_or_default();
    settings.list("mutants_dir").last().map_or(DEFAULT_OUTPUT_FOLDER, String::as_str).into()
}

/// Returns the arguments that try the mutants with these names.
pub fn with_jobs(job: &Job, name_patterns: impl IntoIterator<Item = String>) -> Vec<String> {
    let jobs = job.jobs().filter(|_| !job.has_option(&["--max-children"]));
    jobs.map(|jobs| format!("--max-children={jobs}")).into_iter().chain(name_patterns).collect()
}

/// Returns the patterns for the mutants of a file's functions and of its methods.
fn patterns_for_file(file: &str) -> [String; 2] {
    let module = module_pattern(file);
    [format!("{module}.x_*"), format!("{module}.xǁ*")]
}

/// Returns a pattern that matches only this text. Dashes are escaped too, because an argument that
/// starts with one would be an option.
pub fn exact_pattern(text: &str) -> String {
    glob::escape(text, "*?[-")
}

fn mentions_mutmut(file: &str) -> bool {
    let Some(text) = source::read(file) else { return false };
    !manifest::lines_mentioning(&text, &strings(&["mutmut"])).is_empty()
}

/// Returns a pattern that matches only the module of this file.
fn module_pattern(file: &str) -> String {
    let dotted = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    let module = dotted.strip_prefix("src.").unwrap_or(&dotted);
    exact_pattern(module.strip_suffix(".__init__").unwrap_or(module))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_named_without_src_and_init() {
        assert_eq!(module_pattern("src/shop/__init__.py"), "shop");
        assert_eq!(module_pattern("-a/b.py"), "[-]a.b");
    }
}
