//! Tells `mutjury run` how to start cargo-mutants, once for each Cargo workspace.

use crate::{CargoMutants, config};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::{Result, glob, path, source, strings};
use std::borrow::Borrow;
use std::collections::BTreeMap;
use toml::{Table, Value};

/// A copy of the project's configuration without its `examine_globs`.
const CONFIG_COPY: &str = "mutjury.mutants.toml";

/// The options with which the user's command can say where the engine writes.
pub const OUTPUT_OPTIONS: &[&str] = &["--output", "-o"];

impl Runner for CargoMutants {
    /// Returns every workspace, because a project can use cargo-mutants without mentioning it. The
    /// plan's probe then checks whether the engine is installed.
    fn detect(files: &[String]) -> Vec<Setup> {
        let manifests: BTreeMap<&str, Value> = files
            .iter()
            .filter(|file| path::file_name(file) == "Cargo.toml")
            .map(|file| (path::parent(file), parse_toml(&source::read(file).unwrap_or_default())))
            .collect();
        run::group_by_root(files, |file| workspace_root(file, |folder| manifests.get(folder)))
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
        plan.test = test_command(&settings, &manifest);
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
        Ok(plan)
    }
}

/// Fails if the folder is inside a workspace or a package, and not its top folder.
fn check_root(root: &str) -> Result<()> {
    let file_in_root = path::join(root, "any-file");
    let workspace = workspace_root(&file_in_root, |folder| {
        source::read(&path::join(folder, "Cargo.toml")).map(|text| parse_toml(&text))
    });
    match workspace {
        Some(workspace) if workspace != root => Err(format!(
            "cargo-mutants must run in the top folder of the workspace; \
             set root = {workspace:?} in its [[engine]]"
        )),
        _ => Ok(()),
    }
}

/// Returns the folder of the workspace that contains a file, or of the file's package if that is in
/// no workspace. Returns `None` if the nearest manifest does not describe a package.
fn workspace_root<M: Borrow<Value>>(
    file: &str,
    manifest_in: impl Fn(&str) -> Option<M>,
) -> Option<&str> {
    let mut package = None;
    for (folder, relative_path) in path::ancestors(file) {
        let Some(manifest) = manifest_in(folder) else { continue };
        let manifest: &Value = manifest.borrow();
        if package.is_none() {
            manifest.get("package")?;
            package = Some(folder);
        }
        if let Some(workspace) = manifest.get("workspace") {
            let is_member = is_in_any(relative_path, &string_list(workspace, "members"))
                || !is_in_any(relative_path, &string_list(workspace, "exclude"));
            return if is_member { Some(folder) } else { package };
        }
    }
    package
}

fn is_in_any(file: &str, folders: &[String]) -> bool {
    folders.iter().any(|folder| {
        let folder = folder.trim_start_matches("./").trim_end_matches('/');
        file.starts_with(&format!("{folder}/"))
    })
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
        if examine_globs.is_some() && !job.has_option(&["--config", "--no-config"]) {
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
        args.push(match job.jobs() {
            Some(jobs) if jobs > 1 => format!("--jobs={jobs}"),
            // The engine already runs in a copy of the project.
            _ => "--in-place".into(),
        });
    }
    // With these, the engine prints a line for every mutant, which shows its progress.
    for (argument, short) in [("--caught", "-v"), ("--unviable", "-V")] {
        if !job.has_option(&[argument, short]) {
            args.push(argument.into());
        }
    }
    args
}

/// Returns a `--file` argument for each target that the project's configuration does not exclude.
fn file_args(job: &Job) -> Vec<String> {
    let mut args = Vec::new();
    for target in &job.targets {
        if !config::excludes(&path::join(&job.root, target)) {
            args.push(format!("--file={}", exact_glob(target)));
        }
    }
    // Without any `--file` the engine would mutate everything. This one matches no file.
    args.push("--file=/".into());
    args
}

/// Returns a glob that matches only this file. A glob without a `/` would match at any depth, so a
/// file in the top folder gets a second alternative, `/`, that matches nothing.
fn exact_glob(file: &str) -> String {
    let escaped = glob::escape(file, "*?[]{}\\");
    if file.contains('/') { escaped } else { format!("{{{},/}}", glob::escape(&escaped, ",")) }
}

/// Returns the command for the unmutated tests, with the features and arguments that the project
/// configures for the engine's own test runs.
fn test_command(settings: &Value, manifest: &Value) -> Vec<String> {
    let is_nextest = settings.get("test_tool").and_then(Value::as_str) == Some("nextest");
    let mut command = if is_nextest {
        strings(&["cargo", "nextest", "run", "--no-tests=pass"])
    } else {
        strings(&["cargo", "test"])
    };
    if let Some(workspace) = manifest.get("workspace")
        && workspace.get("default-members").is_none()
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

/// Invalid TOML becomes an empty table, because Cargo and the engine will explain the error better.
fn parse_toml(text: &str) -> Value {
    text.parse::<Table>().unwrap_or_default().into()
}

fn string_list(table: &Value, key: &str) -> Vec<String> {
    let Some(Value::Array(items)) = table.get(key) else { return Vec::new() };
    items.iter().filter_map(Value::as_str).map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_runs_in_its_workspace_unless_that_excludes_it() {
        let manifest_in = |folder: &str| match folder {
            "" => Some(parse_toml("[workspace]\nexclude = ['./tools/']")),
            "core" | "tools/gen" => Some(parse_toml("[package]")),
            _ => None,
        };
        assert_eq!(workspace_root("core/src/a.rs", manifest_in), Some(""));
        assert_eq!(workspace_root("tools/gen/src/a.rs", manifest_in), Some("tools/gen"));
        assert_eq!(workspace_root("scripts/a.rs", manifest_in), None);
    }

    #[test]
    fn the_test_command_follows_the_engines_settings() {
        let settings = parse_toml("test_tool = 'nextest'\nprofile = 'fast'\nall_features = true");
        assert_eq!(
            test_command(&settings, &parse_toml("[workspace]")).join(" "),
            "cargo nextest run --no-tests=pass --workspace --all-features --cargo-profile=fast"
        );
    }
}
