//! Finds out whether mutants met tests that the baseline did not run.
//!
//! The baseline tests only the packages that have mutants, even if `test_workspace` or
//! `test_package` has each mutant tested with others. A test that already fails in one of those then
//! catches every mutant.

use crate::workspace::string_list;
use mutjury_sdk::{Baseline, Run, Status};
use std::collections::BTreeSet;
use toml::Value;

/// The packages that one command of Cargo tests.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestedPackages {
    is_workspace: bool,
    names: BTreeSet<String>,
}

impl TestedPackages {
    /// Reads the arguments of `cargo test` or of nextest.
    pub fn from_cargo_args(args: &[String]) -> Self {
        let args = args.split(|argument| argument == "--").next().unwrap_or_default();
        let mut names = option_values(args, "--package");
        names.extend(option_values(args, "-p"));
        let without_version = |name: &str| name.split('@').next().unwrap_or(name).to_owned();
        Self {
            is_workspace: args.iter().any(|word| word == "--workspace" || word == "--all"),
            names: names.into_iter().map(without_version).collect(),
        }
    }

    /// The packages that the engine's settings and command choose for testing each mutant. They are
    /// empty if that is only the mutant's own package.
    pub fn for_mutants(settings: &Value, command: &[String]) -> Self {
        let workspace_option = option_values(command, "--test-workspace").pop();
        let package_options = option_values(command, "--test-package");
        let is_workspace = match workspace_option {
            Some(value) => value == "true",
            None => {
                package_options.is_empty()
                    && settings.get("test_workspace").and_then(Value::as_bool) == Some(true)
            }
        };
        let names = if package_options.is_empty() {
            string_list(settings, "test_package").into_iter().collect()
        } else {
            package_options.iter().flat_map(|list| list.split(',')).map(Into::into).collect()
        };
        Self { is_workspace, names }
    }

    /// The packages that the engine's settings and command add to every run of the tests.
    fn for_every_run(settings: &Value, command: &[String]) -> Self {
        let mut args = string_list(settings, "additional_cargo_args");
        for option in ["--cargo-arg", "-C", "--cargo-test-arg"] {
            args.extend(option_values(command, option).into_iter().map(String::from));
        }
        args.extend(string_list(settings, "additional_cargo_test_args"));
        args.extend(command.iter().skip_while(|word| *word != "--").skip(1).cloned());
        Self::from_cargo_args(&args)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn includes(&self, other: &Self) -> bool {
        self.is_workspace || (!other.is_workspace && other.names.is_subset(&self.names))
    }
}

/// Returns the arguments for Cargo that the baseline lacks if it is to run all of the mutants' tests.
pub fn missing_cargo_args(settings: &Value, command: &[String]) -> Vec<String> {
    let for_mutants = TestedPackages::for_mutants(settings, command);
    if TestedPackages::for_every_run(settings, command).includes(&for_mutants) {
        Vec::new()
    } else if for_mutants.is_workspace {
        // The mutants' commands have `--workspace` already, and Cargo refuses to get that twice.
        vec!["--all".into()]
    } else {
        for_mutants.names.iter().map(|name| format!("--package={name}")).collect()
    }
}

/// Returns the values of an option that is written as `--option=value` or as `--option value`.
fn option_values<'a>(args: &'a [String], option: &str) -> Vec<&'a str> {
    let mut values = Vec::new();
    for (index, argument) in args.iter().enumerate() {
        match argument.strip_prefix(option) {
            Some("") => values.extend(args.get(index + 1).map(String::as_str)),
            Some(rest) => values.extend(rest.strip_prefix('=')),
            None => {}
        }
    }
    values
}

/// Which tests are known to pass, and which tests detected mutants.
#[derive(Default)]
pub struct TestRuns {
    passed: BTreeSet<TestedPackages>,
    detected: BTreeSet<TestedPackages>,
}

impl TestRuns {
    pub fn add_baseline(&mut self, packages: TestedPackages) {
        self.passed.insert(packages);
    }

    pub fn add_mutant(&mut self, status: Status, own: Option<&str>, mut packages: TestedPackages) {
        match status {
            // A survivor shows that these tests can pass.
            Status::Survived => _ = self.passed.insert(packages),
            Status::Killed | Status::Timeout => {
                // The baseline always tests this package, though it may name it by its manifest.
                packages.names.retain(|name| Some(name.as_str()) != own);
                self.detected.insert(packages);
            }
            _ => {}
        }
    }

    /// Whether a mutant was detected by tests that never passed in this run.
    pub fn has_unproven_detection(&self) -> bool {
        let has_passed = |tests| self.passed.iter().any(|passed| passed.includes(tests));
        !self.detected.iter().all(has_passed)
    }
}

/// Records that a baseline which passed says nothing about the tests that detected the mutants.
pub fn mark_as_too_narrow(run: &mut Run) {
    if run.baseline == Baseline::Passed {
        run.baseline = Baseline::Skipped;
        run.warn(
            "narrow-baseline",
            "cargo-mutants' baseline tested fewer packages than the mutants were tested with, so \
             a test that already fails may have caught them all; add `--cargo-arg=--all` to have \
             the baseline test the whole workspace",
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::parse_toml;

    fn words(text: &str) -> Vec<String> {
        text.split_whitespace().map(Into::into).collect()
    }

    #[test]
    fn a_detection_is_unproven_if_its_packages_never_passed() {
        for (baseline, mutant, is_unproven) in [
            ("--package=a@1.0.0", "--workspace", true),
            ("--package=a@1.0.0", "--package=b@1.0.0", true),
            ("--package=a@1.0.0 --all", "--workspace --all", false),
            ("--package=a@1.0.0 --package=b", "--package=b@1.0.0", false),
            ("--package a --package b", "--manifest-path a/Cargo.toml", false),
            ("--manifest-path a/Cargo.toml", "--package a -- --all", false),
        ] {
            let packages = |args| TestedPackages::from_cargo_args(&words(args));
            let mut runs = TestRuns::default();
            runs.add_baseline(packages(baseline));
            runs.add_mutant(Status::Killed, Some("a"), packages(mutant));
            assert_eq!(runs.has_unproven_detection(), is_unproven, "{baseline}, {mutant}");
            runs.add_mutant(Status::Survived, Some("a"), packages(mutant));
            assert!(!runs.has_unproven_detection());
        }
    }

    #[test]
    fn the_command_overrides_the_settings() {
        for (settings, command, missing) in [
            ("", "", ""),
            ("test_workspace = true", "", "--all"),
            ("test_workspace = true", "--test-workspace false", ""),
            ("test_workspace = true", "--test-package=a,b", "--package=a --package=b"),
            ("test_package = ['a']", "--test-workspace=true", "--all"),
            ("test_package = ['a']", "-- --workspace", ""),
            ("test_workspace = true\nadditional_cargo_args = ['--all']", "", ""),
        ] {
            assert_eq!(missing_cargo_args(&parse_toml(settings), &words(command)), words(missing));
        }
    }
}
