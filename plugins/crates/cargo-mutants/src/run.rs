//! Tells `mutjury run` how to start cargo-mutants, once for each Cargo workspace.

use crate::baseline::{self, TestedPackages};
use crate::workspace::{self, parse_toml, string_list};
use crate::{CargoMutants, config};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::{Result, glob, path, source, strings};
use std::collections::{BTreeMap, BTreeSet};
use toml::Value;

/// A copy of the project's configuration without its `examine_globs`.
const CONFIG_COPY: &str = "mutjury.mutants.toml";

/// The options with which the user's command can say where the engine writes.
pub const OUTPUT_OPTIONS: &[&str] = &["--output", "-o"];

/// The options with which the engine does not read the project's configuration.
const CONFIG_OPTIONS: &[&str] = &["--config", "--no-config"];
/// The options for the engine's own copy of the project, which it refuses beside `--in-place`.
const COPY_OPTIONS: &[&str] = &["--copy-target", "--no-copy-target", "--gitignore"];
const GLOB_SYNTAX: &str = "*?[]{}\\";

impl Runner for CargoMutants {
    /// Returns every workspace, because a project can use cargo-mutants without mentioning it. The
    /// plan's probe then checks whether the engine is installed.
    fn detect(files: &[String]) -> Vec<Setup> {
        let manifests: BTreeMap<&str, Value> = files
            .iter()
            .filter(|file| path::file_name(file) == "Cargo.toml")
            .map(|file| (path::parent(file), parse_toml(&source::read(file).unwrap_or_default())))
            .collect();
        run::group_by_root(files, |file| workspace::root_of(file, |folder| manifests.get(folder)))
    }

    fn prepare(job: &Job) -> Result<Plan> {
        check_root(&job.root)?;
        let settings = parse_toml(&job.read(config::FILE).unwrap_or_default());
        let manifest = parse_toml(&job.read("Cargo.toml").unwrap_or_default());
        let Targets { args, files } = Targets::of(job)?;
        let mut plan = Plan::new(&["cargo", "mutants"], args, "mutants.out");
        plan.files = files;
        plan.args.extend(testing_args(job));
        if !job.has_option(OUTPUT_OPTIONS) {
            plan.args.push("--output=.".into());
        }
        plan.test = test_command(&settings, &manifest, &job.command);
        if !job.has_option(&["--baseline"]) {
            plan.engine_runs_tests();
        }

        if plan.args.iter().any(|argument| argument == "--workspace") {
            plan.listing.push("--workspace".into());
        }
        plan.listing.push("--list-files".into());
        plan.probe = strings(&["cargo", "mutants", "--version"]);
        plan.remedy = "run `cargo install --locked cargo-mutants`".into();
        // If the copy shared a build folder with the user's tree, Cargo could later reuse the build
        // of a mutant for the user's own code.
        plan.set_variable("CARGO_TARGET_DIR", "target");
        plan.set_variable("CARGO_BUILD_BUILD_DIR", "target");
        plan.set_variable("CARGO_MUTANTS_JOBS", "");
        // The engine's own copies lose the modification times by which Cargo tells an old build.
        if plan.args.iter().chain(&job.command).any(|argument| argument == "--in-place") {
            plan.keep_build_folder("target", &["Cargo.lock", "target/tmp"]);
        }
        Ok(plan)
    }
}

/// Fails if the folder is inside a workspace or a package, and not its top folder.
fn check_root(root: &str) -> Result<()> {
    let file_in_root = path::join(root, "any-file");
    match workspace::root_of(&file_in_root, workspace::read_manifest) {
        Some(workspace) if workspace != root => Err(format!(
            "cargo-mutants must run in the top folder of the workspace; \
             set root = {workspace:?} in its [[engine]]"
        )),
        _ => Ok(()),
    }
}

/// The arguments and files that limit the engine to the targets of a job.
pub struct Targets {
    pub args: Vec<String>,
    pub files: Vec<(String, String)>,
}

impl Targets {
    pub fn of(job: &Job) -> Result<Self> {
        let (mut args, mut files) = (file_args(job), Vec::new());
        // From version 27, `--file` adds to `examine_globs`, so they would widen the run.
        let mut settings = parse_toml(&job.read(config::FILE).unwrap_or_default());
        let examine_globs = settings.as_table_mut().and_then(|table| table.remove("examine_globs"));
        if examine_globs.is_some() && !job.has_option(CONFIG_OPTIONS) {
            let text = toml::to_string(&settings).map_err(|error| {
                format!("{} cannot be copied ({error}); check its contents", config::FILE)
            })?;
            files.push((CONFIG_COPY.into(), text));
            args.push(format!("--config={CONFIG_COPY}"));
        }
        if !job.has_option(&["--workspace", "--package", "-p"]) {
            args.push("--workspace".into());
        }
        Ok(Self { args, files })
    }
}

/// Returns the arguments on how mutants are tried, except those that the user's command decides.
pub fn testing_args(job: &Job) -> Vec<String> {
    let mut args = Vec::new();
    if !job.has_option(&["--in-place", "--jobs", "-j"]) {
        match job.jobs() {
            Some(jobs) if jobs > 1 => args.push(format!("--jobs={jobs}")),
            _ if job.has_option(COPY_OPTIONS) => {}
            // The engine already runs in a copy of the project.
            _ => args.push("--in-place".into()),
        }
    }
    // With these, the engine prints a line for every mutant, which shows its progress.
    for (argument, short) in [("--caught", "-v"), ("--unviable", "-V")] {
        if !job.has_option(&[argument, short, "-vV", "-Vv"]) {
            args.push(argument.into());
        }
    }
    let config_text = job.read(config::FILE).filter(|_| !job.has_option(CONFIG_OPTIONS));
    let settings = parse_toml(&config_text.unwrap_or_default());
    for argument in baseline::missing_cargo_args(&settings, &job.command) {
        args.push(format!("--cargo-arg={argument}"));
    }
    args
}

/// Returns `--file` arguments for the targets that the project's configuration does not exclude.
fn file_args(job: &Job) -> Vec<String> {
    let mut globs = Vec::new();
    let mut dotted_globs = BTreeSet::new();
    for target in &job.targets {
        if job.has_option(CONFIG_OPTIONS) || !config::excludes(&path::join(&job.root, target)) {
            globs.push(exact_glob(target));
            dotted_globs.extend(globs_after_dots(target));
        }
    }
    globs.extend(dotted_globs);
    // Without any `--file` the engine would mutate everything. This one matches no file.
    globs.push("/".into());
    globs.iter().map(|glob| format!("--file={glob}")).collect()
}

/// The engine keeps the `.` and `..` of a `#[path]` in a file's name, as in `src/net/../limit.rs`.
/// These globs match a name that has them just before the file, or anywhere before its folder.
fn globs_after_dots(file: &str) -> Vec<String> {
    let escaped = glob::escape(file, GLOB_SYNTAX);
    let (folder, name) = (path::file_name(path::parent(&escaped)), path::file_name(&escaped));
    let mut globs = vec![format!("**/.*/{name}")];
    if !folder.is_empty() {
        globs.push(format!("**/.*/**/{folder}/{name}"));
    }
    globs
}

/// Returns a glob that matches only this file. A glob without a `/` would match at any depth, so a
/// file in the top folder gets a second alternative, `/`, that matches nothing.
fn exact_glob(file: &str) -> String {
    let escaped = glob::escape(file, GLOB_SYNTAX);
    if file.contains('/') { escaped } else { format!("{{{},/}}", glob::escape(&escaped, ",")) }
}

/// Returns the command for the unmutated tests, with the features and arguments that the project
/// configures for the engine's own test runs.
fn test_command(settings: &Value, manifest: &Value, engine_command: &[String]) -> Vec<String> {
    let is_nextest = settings.get("test_tool").and_then(Value::as_str) == Some("nextest");
    let mut command = if is_nextest {
        strings(&["cargo", "nextest", "run", "--no-tests=pass"])
    } else {
        strings(&["cargo", "test"])
    };
    let tests_other_packages = !TestedPackages::for_mutants(settings, engine_command).is_empty();
    if let Some(workspace) = manifest.get("workspace")
        && (workspace.get("default-members").is_none() || tests_other_packages)
    {
        command.push("--workspace".into());
    }
    for (key, option) in
        [("all_features", "--all-features"), ("no_default_features", "--no-default-features")]
    {
        if settings.get(key).and_then(Value::as_bool) == Some(true) {
            command.push(option.into());
        }
    }
    if let Some(profile) = settings.get("profile").and_then(Value::as_str) {
        let option = if is_nextest { "--cargo-profile" } else { "--profile" };
        command.push(format!("{option}={profile}"));
    }
    for feature in string_list(settings, "features") {
        command.push(format!("--features={feature}"));
    }
    command.extend(string_list(settings, "additional_cargo_args"));
    command.extend(string_list(settings, "additional_cargo_test_args"));
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_also_selected_under_a_name_with_dots() {
        let globs = globs_after_dots("src/net/a.rs");
        let is_selected = |name| globs.iter().any(|glob| crate::globs::matches(glob, name));
        for name in ["src/net/b/../a.rs", "src/net/./a.rs", "tool/src/../../src/net/a.rs"] {
            assert!(is_selected(name), "{name}");
        }
        assert!(!is_selected("tool/net/a.rs") && !is_selected("src/net/../web/a.rs"));
    }

    #[test]
    fn the_test_command_follows_the_engines_settings() {
        let settings = parse_toml("test_tool = 'nextest'\nprofile = 'fast'\nall_features = true");
        assert_eq!(
            test_command(&settings, &parse_toml("[workspace]"), &[]).join(" "),
            "cargo nextest run --no-tests=pass --workspace --all-features --cargo-profile=fast"
        );
    }
}
