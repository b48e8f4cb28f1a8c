//! Tells `mutjury run` how to start Gremlins, once for each Go module.

use crate::config::{self, Settings};
use crate::{Gremlins, init, launcher};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::{ExitMeaning, Result, path, strings};
use std::collections::BTreeSet;

pub const PACKAGE: &str = "github.com/go-gremlins/gremlins/cmd/gremlins";
/// What the launcher and Gremlins itself print if the unmutated tests fail or do not build.
const RED_TESTS: &[&str] =
    &["mutjury: the unmutated tests do not pass", "impossible to executeCoverage coverage"];

impl Runner for Gremlins {
    /// Returns every module, because a project can use Gremlins without mentioning it.
    fn detect(files: &[String]) -> Vec<Setup> {
        let manifests = files.iter().filter(|file| path::file_name(file) == "go.mod");
        let modules: BTreeSet<_> = manifests.map(|file| path::parent(file)).collect();
        let mut setups = run::group_by_root(files, |file| {
            path::ancestors(file).map(|(folder, _)| folder).find(|folder| modules.contains(folder))
        });
        for setup in &mut setups {
            setup.mark_as_assumed();
        }
        setups
    }

    /// The plan has no arguments, because every run is one of the procedures in `narrow.rs`.
    fn prepare(job: &Job) -> Result<Plan> {
        let mut plan = Plan::new(&[], vec![], launcher::REPORT);
        plan.command = command(job);
        plan.test = strings(&["go", "test", "-count=1"]);
        let settings = Settings::read(&job.root);
        let tags = option_value(job, &["--tags", "-t"]).or(settings.tags());
        plan.test.extend(tags.filter(|tags| !tags.is_empty()).map(|tags| format!("-tags={tags}")));
        plan.test.push("./...".into());
        plan.engine_runs_tests();
        plan.remedy = format!("run `{}`", init::install_command());
        if job.takes_args() {
            check_targets(job)?;
            // Go's own cache keeps the builds. It finds them only if the copy has the same path in
            // each run, which it has if a folder is kept.
            plan.keep_build_folder(launcher::BUILD_FOLDER, &[]);
        }
        Ok(plan)
    }

    fn classify_exit(code: i32, output: &str) -> Option<ExitMeaning> {
        let is_red = code == 1 && RED_TESTS.iter().any(|message| output.contains(message));
        is_red.then_some(ExitMeaning::TestsRed)
    }
}

/// Returns the command that starts Gremlins.
pub fn command(job: &Job) -> Vec<String> {
    if !job.command.is_empty() {
        job.command.clone()
    } else if declares_tool(&job.read("go.mod").unwrap_or_default()) {
        strings(&["go", "tool", "gremlins", "unleash", "{args}"])
    } else {
        strings(&["gremlins", "unleash", "{args}"])
    }
}

/// Returns the value of an option in the command that the user configured.
pub fn option_value<'a>(job: &'a Job, names: &[&str]) -> Option<&'a str> {
    for (index, word) in job.command.iter().enumerate().rev() {
        match word.split_once('=') {
            Some((name, value)) if names.contains(&name) => return Some(value),
            None if names.contains(&word.as_str()) => {
                return job.command.get(index + 1).map(String::as_str);
            }
            _ => {}
        }
    }
    None
}

/// Only a `tool` directive names Gremlins' package, and not just its module.
pub fn declares_tool(manifest: &str) -> bool {
    let mut directives = manifest.lines().filter_map(|line| line.split("//").next());
    directives.any(|directive| directive.split_whitespace().any(|word| word == PACKAGE))
}

/// Fails if the root of an `[[engine]]` entry is not the module of all its files.
fn check_targets(job: &Job) -> Result<()> {
    for target in &job.targets {
        let file = path::join(&job.root, target);
        match config::module_of(&file) {
            Some((module, _)) if module == job.root => {}
            Some((module, _)) => {
                return Err(format!(
                    "Gremlins must run in the module of {file}; \
                     give it an [[engine]] with root = {module:?}"
                ));
            }
            None => {
                return Err(format!(
                    "{file} is in no Go module; run `go mod init`, \
                     or list the file under `exclude` in mutjury.toml"
                ));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gremlins_is_a_tool_only_if_a_directive_says_so() {
        assert!(declares_tool(&format!("tool {PACKAGE}")));
        assert!(declares_tool(&format!("tool (\n\t{PACKAGE} // mutation tests\n)")));
        assert!(!declares_tool(&format!("// tool {PACKAGE}")));
        assert!(!declares_tool("require github.com/go-gremlins/gremlins v0.6.0"));
    }
}
