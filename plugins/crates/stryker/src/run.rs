//! Tells `mutjury run` how to start StrykerJS.

use crate::{Stryker, config, detect, package_manager};
use mutjury_sdk::run::{Job, Plan, Runner, Setup};
use mutjury_sdk::{ExitMeaning, Result, glob, path, strings};
use serde_json::{Value, json};

/// The configuration file that wraps the project's own. Its text is in `run.mjs`.
pub const WRAPPER: &str = "mutjury.stryker.mjs";
/// The module that the wrapper imports, and that Stryker loads as a plugin. Its text is in
/// `hooks.mjs`.
const HOOKS: &str = "mutjury.hooks.mjs";
/// A further plugin, for when nothing else runs the unmutated tests. Its text is in `vitest.mjs`.
const VITEST_PLUGIN: &str = "mutjury.vitest.mjs";
pub const REPORT: &str = "reports/mutation/mutation.json";
const CONFIG_EXTENSIONS: &[&str] = &[".json", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];
/// The options of `stryker run` that take no value, and the word that ends npm's own options.
const FLAGS: &[&str] = &[
    "--",
    "--allowEmpty",
    "--disableBail",
    "--dryRunOnly",
    "--force",
    "--ignoreStatic",
    "--inPlace",
    "--incremental",
];
/// Stryker prints the second of these for an error outside a test, such as an unhandled rejection.
const RED_TESTS: &[&str] = &[
    "There were failed tests in the initial test run",
    "Something went wrong in the initial test run",
];

impl Runner for Stryker {
    fn detect(files: &[String]) -> Vec<Setup> {
        detect::setups(files)
    }

    fn prepare(job: &Job) -> Result<Plan> {
        let targets = script_targets(job);
        if targets.is_empty() && job.takes_args() {
            let message = "mutjury has a default command only for StrykerJS, which cannot mutate \
                           these files; set a command without {args} in the [[engine]]";
            return Err(message.into());
        }
        let uses_plug_and_play = !job.find_nearby(&[".pnp.cjs"]).is_empty();
        let command: &[&str] =
            if uses_plug_and_play { &["yarn", "stryker", "run"] } else { &["stryker", "run"] };
        let mut plan = Plan::new(command, Vec::new(), REPORT);

        // Stryker accepts only one configuration file, so the wrapper cannot be added to another.
        if named_config_file(&job.command).is_some() {
            plan.args = args_without_wrapper(&job.root, &targets)?;
            if !job.has_option(&["--concurrency", "-c"]) {
                plan.args.extend(job.jobs().map(|jobs| format!("--concurrency={jobs}")));
            }
        } else {
            plan.args = vec![WRAPPER.into()];
            plan.files = wrapper_files(job, Value::Null);
            // Only with the wrapper does Stryker notice a test file that fails as a whole.
            plan.engine_runs_tests();
        }

        let lock_files = job.find_nearby(package_manager::LOCK_FILES);
        let manager = package_manager::program_of(lock_files.first().map(String::as_str));
        if detect::has_test_script(&job.root) && !builds_before_tests(job) {
            plan.test = strings(&[manager, "run", "test"]);
        }
        let module_folders = job.find_nearby(&["node_modules"]);
        plan.programs = module_folders.iter().map(|folder| path::join(folder, ".bin")).collect();
        plan.remedy =
            format!("add @stryker-mutator/core to the package and run `{manager} install`");
        // Outside CI, some test runners keep running and watch for changes.
        plan.set_variable("CI", "true");
        Ok(plan)
    }

    fn classify_exit(code: i32, output: &str) -> Option<ExitMeaning> {
        let tests_failed = RED_TESTS.iter().any(|message| output.contains(message));
        (code == 1 && tests_failed).then_some(ExitMeaning::TestsRed)
    }
}

fn script_targets(job: &Job) -> Vec<&str> {
    job.targets.iter().map(String::as_str).filter(|file| detect::is_script(file)).collect()
}

/// The configuration file that the user's command passes to `stryker run`.
pub fn named_config_file(command: &[String]) -> Option<&str> {
    let run = command.iter().position(|word| word == "run")?;
    for pair in command[run..].windows(2) {
        let (previous, word) = (pair[0].as_str(), pair[1].as_str());
        let is_value =
            previous.starts_with('-') && !previous.contains('=') && !FLAGS.contains(&previous);
        let name = word.to_lowercase();
        let has_extension = CONFIG_EXTENSIONS.iter().any(|extension| name.ends_with(extension));
        if has_extension && !is_value && !word.starts_with('-') {
            return Some(word);
        }
    }
    None
}

/// The configuration file that Stryker finds if the command names none.
fn default_config_file(job: &Job) -> Option<&'static str> {
    let exists = |name: &&str| job.surroundings.contains(&path::join(&job.root, name));
    config::FILES.iter().copied().find(exists)
}

/// Whether Stryker builds the project in its sandbox. The `test` script may then fail without that
/// build, so only Stryker runs the tests.
fn builds_before_tests(job: &Job) -> bool {
    let file = named_config_file(&job.command).or_else(|| default_config_file(job));
    let config_path = file.and_then(|file| config::resolve(&job.root, file));
    job.has_option(&["--buildCommand", "-b"]) || config_path.is_some_and(config::has_build_command)
}

fn args_without_wrapper(root: &str, targets: &[&str]) -> Result<Vec<String>> {
    // Only the wrapper can escape the folder that Stryker puts in front of each pattern.
    if exact_pattern(root) != format!("./{root}") {
        let message = "Stryker would read the name of this folder as a glob; remove the \
                       configuration file from the command, so that mutjury can escape the name";
        return Err(message.into());
    }
    // Commas separate the patterns, so a comma in a path is matched by `?`.
    let patterns: Vec<_> =
        targets.iter().map(|file| exact_pattern(file).replace(',', "?")).collect();
    let mutate = format!("--mutate={}", patterns.join(","));
    Ok(vec![mutate, "--reporters=json".into(), "--force".into()])
}

/// Returns the wrapper and its modules. `run.mjs` says what `narrowing` may be.
pub fn wrapper_files(job: &Job, narrowing: Value) -> Vec<(String, String)> {
    let targets = script_targets(job).into_iter().map(|file| (file, exact_pattern(file)));
    let settings = json!({
        "config": default_config_file(job),
        "targets": Vec::from_iter(targets),
        "report": REPORT,
        "jobs": job.jobs(),
        "isOnlyTestRun": job.is_only_test_run() || builds_before_tests(job),
        "narrowing": narrowing,
    });
    vec![
        (WRAPPER.into(), format!("const job = {settings};\n{}", include_str!("run.mjs"))),
        (HOOKS.into(), include_str!("hooks.mjs").into()),
        (VITEST_PLUGIN.into(), include_str!("vitest.mjs").into()),
    ]
}

/// Returns a pattern for one file. In Stryker's globs a backslash escapes nothing, and a brace is
/// expanded even inside brackets, so both of those are matched by `?`.
fn exact_pattern(file: &str) -> String {
    format!("./{}", glob::escape(file, "[]*?()").replace(['{', '\\'], "?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_characters_of_a_target_are_escaped() {
        let args = args_without_wrapper("app", &["[id]/a,b.ts", "{c}.ts"]).unwrap();
        assert_eq!(args[0], "--mutate=./[[]id[]]/a?b.ts,./?c}.ts");
        assert!(args_without_wrapper("(app)", &["a.ts"]).is_err());
    }

    #[test]
    fn only_a_file_after_run_is_a_configuration_file() {
        for (command, expected) in [
            ("stryker run ci.mjs {args}", Some("ci.mjs")),
            ("stryker run --inPlace ci.mts {args}", Some("ci.mts")),
            ("npm run mutate -- ci.JSON {args}", Some("ci.JSON")),
            ("node stryker.js run {args}", None),
            ("stryker run --testFiles a.test.ts --incrementalFile=a.json {args}", None),
        ] {
            let words = strings(&Vec::from_iter(command.split(' ')));
            assert_eq!(named_config_file(&words), expected, "{command}");
        }
    }
}
