//! Finds the test runner of a package, and the settings with which Stryker runs it as the
//! package's own script does.

use mutjury_sdk::script::dependency;
use serde_json::{Value, json};

/// The runners that Stryker has a plugin for.
const WITH_PLUGIN: &[&str] = &["vitest", "jest", "mocha", "jasmine"];
/// Other programs that run tests.
const WITHOUT_PLUGIN: &[&str] = &["ava", "tap", "tape", "uvu", "borp", "qunit", "lab", "karma"];
/// The scripts that may run the unit tests, from the most likely.
const SCRIPTS: &[&str] = &["test", "test:unit", "test:run", "test:ci", "unit", "test:js"];
/// Programs that start the rest of their command.
const LAUNCHERS: &[&str] = &["npx", "pnpm", "yarn", "exec", "cross-env", "nyc", "c8"];
/// The variables that make no difference to the tests, or that Stryker's runners set themselves.
const HARMLESS_VARIABLES: &[&str] = &["CI", "FORCE_COLOR", "NODE_ENV", "NODE_NO_WARNINGS"];
/// The options that decide only how results are shown, or how many tests run at once.
const HARMLESS_OPTIONS: &[&str] = &[
    "--bail",
    "--check-leaks",
    "--ci",
    "--colors",
    "--coverage",
    "--detectOpenHandles",
    "--exit",
    "--forceExit",
    "--maxWorkers",
    "--no-cache",
    "--no-isolate",
    "--no-watch",
    "--passWithNoTests",
    "--reporter",
    "--run",
    "--runInBand",
    "--silent",
    "--typecheck",
    "--verbose",
    "--watch",
    "--watchAll",
    "-R",
    "-i",
];
/// The options with which a script says that its tests cannot run at the same time.
const SERIAL_OPTIONS: &[&str] = &["--runInBand", "-i", "--maxWorkers=1"];
/// The starts of the options that turn on coverage, or a limit on it.
const COVERAGE_OPTIONS: &[&str] =
    &["--coverage", "--collectCoverage", "--test-coverage", "--experimental-test-coverage"];
const ES_MODULES_OPTION: &str = "--experimental-vm-modules";

#[derive(Debug, PartialEq)]
pub struct TestRunner {
    /// The name of Stryker's runner, or `None` if Stryker has to run a command for each mutant.
    pub plugin: Option<&'static str>,
    /// The further keys of Stryker's configuration.
    pub settings: Vec<(&'static str, Value)>,
    /// Whether the project already runs several of its test files at the same time.
    pub is_parallel: bool,
}

impl TestRunner {
    /// Looks for a runner in the scripts of a manifest. A script that only starts the tests of
    /// other packages has none.
    pub fn from_scripts(manifest: &Value) -> Option<Self> {
        SCRIPTS.iter().find_map(|name| {
            let mut commands = Vec::new();
            add_commands(&mut commands, &manifest["scripts"], name, 0);
            commands.retain(|command| Self::from_command(command).is_some());
            let first = Self::from_command(commands.first()?)?;
            if commands.iter().all(|command| Self::from_command(command).as_ref() == Some(&first)) {
                return Some(first);
            }
            let commands = Vec::from_iter(commands.into_iter().map(without_coverage));
            Some(Self::of_command(&commands.join(" && ")))
        })
    }

    /// Looks for a runner among the dependencies of a manifest.
    pub fn from_dependencies(manifest: &Value) -> Option<Self> {
        let name = WITH_PLUGIN.iter().find(|name| dependency(manifest, name).is_some())?;
        Some(Self::of_plugin(name, Vec::new()))
    }

    fn of_plugin(plugin: &'static str, settings: Vec<(&'static str, Value)>) -> Self {
        Self { plugin: Some(plugin), settings, is_parallel: matches!(plugin, "vitest" | "jest") }
    }

    /// The runner that runs a command for each mutant. It suits all tests, but is slow.
    pub fn of_command(command: &str) -> Self {
        let settings = vec![("commandRunner", json!({"command": command}))];
        Self { plugin: None, settings, is_parallel: false }
    }

    fn from_command(command: &str) -> Option<Self> {
        let words = shlex::split(command)?;
        if let [program, first, ..] = words.as_slice()
            && (program.as_str(), first.as_str()) == ("react-scripts", "test")
        {
            let settings = vec![("jest", json!({"projectType": "create-react-app"}))];
            return Some(Self::of_plugin("jest", settings));
        }
        for (index, word) in words.iter().enumerate() {
            let program = program_of(word);
            if let Some(plugin) = WITH_PLUGIN.iter().find(|name| **name == program) {
                let settings = plugin_settings(plugin, &words[..index], &words[index + 1..]);
                let Some(settings) = settings else {
                    return Some(Self::of_command(&without_coverage(command)));
                };
                let mut runner = Self::of_plugin(plugin, settings);
                runner.is_parallel &= !words.iter().any(|it| SERIAL_OPTIONS.contains(&it.as_str()));
                return Some(runner);
            }
            let is_bun_test = word == "bun" && words.get(index + 1).is_some_and(|it| it == "test");
            if WITHOUT_PLUGIN.contains(&program) || word == "--test" || is_bun_test {
                return Some(Self::of_command(&without_coverage(command)));
            }
        }
        None
    }
}

fn program_of(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word).trim_end_matches(".js")
}

/// A limit on coverage would fail the command for a mutant that no test notices. The words stay as
/// they are written, so that the shell still expands their globs.
fn without_coverage(command: &str) -> String {
    let is_runner = |word: &&str| {
        [WITH_PLUGIN, WITHOUT_PLUGIN, &["node", "tsx"]].concat().contains(&program_of(word))
    };
    let mut words = Vec::from_iter(command.split(' '));
    if let Some(tool) = words.iter().position(|word| matches!(*word, "c8" | "nyc"))
        && let Some(length) = words[tool..].iter().position(is_runner)
    {
        words.drain(tool..tool + length);
    }
    words.retain(|word| !COVERAGE_OPTIONS.iter().any(|option| word.starts_with(option)));
    // The settings of these two may turn coverage on as well.
    match words.iter().map(|word| program_of(word)).find(|it| WITH_PLUGIN.contains(it)) {
        Some("jest") => words.push("--coverage=false"),
        Some("vitest") => words.push("--coverage.enabled=false"),
        _ => {}
    }
    words.join(" ")
}

/// Adds the single commands of a script, with those of the scripts that it runs.
fn add_commands<'a>(commands: &mut Vec<&'a str>, scripts: &'a Value, name: &str, depth: u32) {
    let Some(script) = scripts[name].as_str().filter(|_| depth < 4) else { return };
    for command in script.split("&&").flat_map(|part| part.split(';')).map(str::trim) {
        let words = Vec::from_iter(command.split_whitespace());
        match words[..] {
            ["npm" | "pnpm" | "yarn" | "bun", "run", other]
            | ["node", "--run", other]
            | ["npm" | "pnpm" | "yarn", other]
                if scripts[other].is_string() =>
            {
                add_commands(commands, scripts, other, depth + 1);
            }
            _ => commands.push(command),
        }
    }
}

/// Translates the words before and after the runner's name. Returns `None` if one of them may
/// change the tests, and Stryker has no setting for it.
fn plugin_settings(
    plugin: &'static str,
    before: &[String],
    after: &[String],
) -> Option<Vec<(&'static str, Value)>> {
    let mut settings = Vec::new();
    for word in before {
        let is_understood = match word.split_once('=') {
            _ if word.contains(ES_MODULES_OPTION) => {
                settings.push(("testRunnerNodeArgs", json!([ES_MODULES_OPTION])));
                true
            }
            Some((name, _)) if !name.starts_with('-') => HARMLESS_VARIABLES.contains(&name),
            _ => word == "node" || LAUNCHERS.contains(&word.as_str()) || is_for_coverage(before),
        };
        if !is_understood {
            return None;
        }
    }

    let mut options = json!({});
    let mut push = |key: &str, item: String| match &mut options[key] {
        Value::Array(items) => items.push(item.into()),
        empty => *empty = json!([item]),
    };
    let (mut config_file, is_recursive) = (None, after.iter().any(|word| word == "--recursive"));
    let mut words = after.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (option, inline_value) =
            word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let mut value = || inline_value.or_else(|| words.next());
        match (plugin, option) {
            ("vitest", "run") | ("mocha", "--recursive") => {}
            ("vitest" | "jest" | "mocha", "--config" | "-c") => config_file = value(),
            ("mocha", "--require" | "-r") => push("require", value()?.into()),
            (_, "--reporter" | "-R" | "--maxWorkers") => _ = value(),
            _ if HARMLESS_OPTIONS.contains(&option) || option.starts_with("--coverage") => {}
            ("mocha", _) if !word.starts_with('-') => push("spec", mocha_glob(word, is_recursive)),
            _ => return None,
        }
    }
    if let Some(file) = config_file {
        options[if plugin == "mocha" { "config" } else { "configFile" }] = file.into();
    }
    if options != json!({}) {
        settings.push((if plugin == "mocha" { "mochaOptions" } else { plugin }, options));
    }
    Some(settings)
}

/// Whether these words start a coverage tool, whose options Stryker has no use for.
fn is_for_coverage(words: &[String]) -> bool {
    words.iter().any(|word| word == "nyc" || word == "c8")
}

/// Mocha accepts a folder, and Stryker only globs.
fn mocha_glob(spec: &str, is_recursive: bool) -> String {
    let folder = spec.trim_end_matches('/');
    if folder.rsplit('/').next().is_some_and(|name| name.contains(['.', '*'])) {
        return spec.into();
    }
    format!("{folder}/{}*.{{js,cjs,mjs}}", if is_recursive { "**/" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runner(test: &str) -> Option<(Option<&'static str>, Value)> {
        let manifest = json!({"scripts": {"test": test, "lint": "eslint .", "spec": "jest --ci"}});
        let TestRunner { plugin, settings, .. } = TestRunner::from_scripts(&manifest)?;
        Some((plugin, Value::from_iter(settings)))
    }

    #[test]
    fn a_runner_is_found_among_the_other_commands_of_a_script() {
        assert_eq!(
            runner("pnpm lint && pnpm vitest run --coverage"),
            Some((Some("vitest"), json!({})))
        );
        assert_eq!(runner("npm run lint; npm run spec"), Some((Some("jest"), json!({}))));
        for script in ["pnpm -r test", "turbo run test", "npm test", "jest 'open"] {
            assert_eq!(runner(script), None, "{script}");
        }
    }

    #[test]
    fn the_options_of_a_script_become_settings() {
        let es_modules = json!({"testRunnerNodeArgs": [ES_MODULES_OPTION]});
        for (script, expected) in [
            ("vitest -c unit.ts", json!({"vitest": {"configFile": "unit.ts"}})),
            ("NODE_OPTIONS='--experimental-vm-modules' jest", es_modules.clone()),
            ("node --experimental-vm-modules node_modules/jest/bin/jest.js", es_modules),
            (
                "nyc --all mocha -R spec -r a.js --recursive test/ 'b/*.ts'",
                json!({"mochaOptions": {"require": ["a.js"], "spec": ["test/**/*.{js,cjs,mjs}", "b/*.ts"]}}),
            ),
        ] {
            assert_eq!(runner(script).unwrap().1, expected, "{script}");
        }
    }

    #[test]
    fn a_command_that_no_plugin_runs_alike_is_run_as_it_is() {
        for (script, command) in [
            ("xo && c8 ava && tsd", "ava"),
            ("node --test", "node --test"),
            ("c8 --100 node --test --test-coverage-lines=90 a/*.js", "node --test a/*.js"),
            ("TZ=UTC jest --coverage", "TZ=UTC jest --coverage=false"),
            ("vitest run --project unit", "vitest run --project unit --coverage.enabled=false"),
            (
                "mocha test/unit && npm run lint && nyc mocha test/api",
                "mocha test/unit && mocha test/api",
            ),
        ] {
            assert_eq!(
                runner(script),
                Some((None, json!({"commandRunner": {"command": command}})))
            );
        }
    }
}
