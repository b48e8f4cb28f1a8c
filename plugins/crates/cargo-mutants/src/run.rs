//! Starts cargo-mutants, once for each workspace.

use crate::{CargoMutants, config};
use mutjury_sdk::run::{self, Job, Plan, Runner, Setup};
use mutjury_sdk::*;
use std::{borrow::Borrow, collections::BTreeMap};
use toml::{Table, Value};

const NARROWED: &str = "mutjury.mutants.toml";

impl Runner for CargoMutants {
    /// A project can use it without any trace, so it is the probe that decides.
    fn detect(files: &[String]) -> Vec<Setup> {
        let manifests = files.iter().filter(|file| path::name(file) == "Cargo.toml");
        let manifests: BTreeMap<_, _> = manifests.map(|file| (path::parent(file), table(source::read(file)))).collect();
        run::setups(files, |file| root_of(file, |folder| manifests.get(folder)))
    }

    fn prepare(job: &Job) -> Result<Plan> {
        let inside = path::join(&job.root, "file");
        let manifest = |folder: &str| Some(table(Some(source::read(&path::join(folder, "Cargo.toml"))?)));
        if let Some(root) = root_of(&inside, manifest).filter(|root| *root != job.root) {
            return Err(format!("it works from the top of its workspace; set root = {root:?} in its [[engine]]"));
        }
        let gives = |flags: &[&str]| job.command.iter().any(|word| flags.iter().any(|flag| word.starts_with(flag)));
        let mut settings = table(job.read(config::FILE));
        let mut plan = Plan::new(&["cargo", "mutants"], Vec::new(), "mutants.out");
        plan.test = test_command(&settings, &table(job.read("Cargo.toml")));

        // With no `--file` at all it would mutate everything, and `/` is the path of none.
        let wanted = job.targets.iter().filter(|file| !config::excludes(&path::join(&job.root, file)));
        plan.args.extend(wanted.map(|file| pattern(file)).chain(["/".into()]).map(|glob| format!("--file={glob}")));
        // From version 27, `--file` adds to these.
        if settings.as_table_mut().and_then(|it| it.remove("examine_globs")).is_some()
            && !gives(&["--config", "--no-config"])
        {
            plan.files.push((NARROWED.into(), toml::to_string(&settings).map_err(|error| error.to_string())?));
            plan.args.push(format!("--config={NARROWED}"));
        }
        // It is in a copy already, in which the tests have just been built.
        let defaults: [(_, &[_]); 3] = [
            ("--in-place", &["--in-place", "--jobs", "-j"]),
            ("--workspace", &["--workspace", "--package", "-p"]),
            ("--output=.", &["--output", "-o"]),
        ];
        plan.args.extend(defaults.iter().filter(|(_, rivals)| !gives(rivals)).map(|(flag, _)| flag.to_string()));

        plan.listing =
            plan.args.iter().filter(|it| *it == "--workspace").cloned().chain(["--list-files".into()]).collect();
        plan.probe = strings(&["cargo", "mutants", "--version"]);
        plan.remedy = "run `cargo install --locked cargo-mutants`".into();
        // In a build folder that is shared with the user's tree, Cargo could take a mutant for their code.
        Ok(plan.with_variables(&[
            ("CARGO_TARGET_DIR", "target"),
            ("CARGO_BUILD_BUILD_DIR", "target"),
            ("CARGO_MUTANTS_JOBS", ""),
        ]))
    }
}

/// The workspace of the package that holds a file, or that package if it stands alone.
fn root_of<M: Borrow<Value>>(file: &str, manifest: impl Fn(&str) -> Option<M>) -> Option<&str> {
    let above = || path::splits(file).filter_map(|(folder, rest)| Some((folder, rest, manifest(folder)?)));
    let (package, ..) = above().next().filter(|(.., it)| it.borrow().get("package").is_some())?;
    let includes = |(_, rest, it): &(&str, &str, M)| {
        let holds =
            |folder: &String| rest.starts_with(&format!("{}/", folder.trim_start_matches("./").trim_end_matches('/')));
        let names = |key| list(&it.borrow()["workspace"], key).iter().any(holds);
        names("members") || !names("exclude")
    };
    let workspace = above().find(|(.., it)| it.borrow().get("workspace").is_some());
    Some(workspace.filter(includes).map_or(package, |(root, ..)| root))
}

/// A glob without a `/` would match at any depth.
fn pattern(file: &str) -> String {
    let glob = glob::bracketed(file, "*?[]{}\\");
    if file.contains('/') { glob } else { format!("{{{},/}}", glob::bracketed(&glob, ",")) }
}

/// With the features and arguments that the project gives the engine's own runs of its tests.
fn test_command(settings: &Value, manifest: &Value) -> Vec<String> {
    let is_nextest = settings.get("test_tool").and_then(Value::as_str) == Some("nextest");
    let mut command =
        strings(if is_nextest { &["cargo", "nextest", "run", "--no-tests=pass"] } else { &["cargo", "test"] });
    if manifest.get("workspace").is_some_and(|workspace| workspace.get("default-members").is_none()) {
        command.push("--workspace".into());
    }
    for key in ["all_features", "no_default_features"] {
        command.extend((settings.get(key) == Some(&true.into())).then(|| format!("--{}", key.replace('_', "-"))));
    }
    let profile = if is_nextest { "cargo-profile" } else { "profile" };
    command.extend(settings.get("profile").and_then(Value::as_str).map(|name| format!("--{profile}={name}")));
    command.extend(list(settings, "features").iter().map(|feature| format!("--features={feature}")));
    [command, list(settings, "additional_cargo_args"), list(settings, "additional_cargo_test_args")].concat()
}

/// Cargo and the engine say better than we could what is wrong with one that does not parse.
fn table(text: Option<String>) -> Value {
    text.and_then(|text| text.parse::<Table>().ok()).unwrap_or_default().into()
}

fn list(table: &Value, key: &str) -> Vec<String> {
    table.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).map(Into::into).collect()
}
