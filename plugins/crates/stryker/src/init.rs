//! Tells `mutjury init` how to set up StrykerJS.

use crate::detect::{self, CORE, read_manifest};
use crate::package_manager::PackageManager;
use crate::test_runner::TestRunner;
use crate::versions::{self, runner_package};
use crate::{Stryker, config, known_problems};
use mutjury_sdk::advise::{Adviser, Proposal, Repository, Version, list_literal};
use mutjury_sdk::{path, script, source};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const MANIFEST: &[&str] = &["package.json"];
/// The version of Node.js for CI if nothing names one.
const DEFAULT_NODE: u32 = 22;
const BUILD_FOLDERS: &[&str] = &["dist", "build"];
/// The length at which a formatter would break a line of the configuration.
const LINE_WIDTH: usize = 80;

/// A folder in which Stryker is to run.
struct Root {
    files: Vec<String>,
    /// The name of Stryker's runner plugin, unless it runs a command.
    plugin: Option<&'static str>,
}

impl Adviser for Stryker {
    const RUNTIME_COMMAND: &[&str] = &["node", "--version"];

    fn propose(repository: &Repository) -> Proposal {
        let mut proposal = Proposal::default();
        let mut roots = BTreeMap::new();
        let mut sources = repository.sources.clone();
        for package in &repository.packages {
            let settings = config::read(&package.root);
            if !package.files.iter().any(|file| detect::is_script(file)) {
                continue;
            } else if package.has_command || settings.is_some() {
                let plugin = settings.and_then(|(_, text)| config::test_runner(&text));
                roots.insert(package.root.clone(), Root { files: package.files.clone(), plugin });
            } else {
                sources.extend(package.files.iter().cloned());
            }
        }
        sources.retain(|file| detect::is_script(file));
        proposal.note_invalid_manifests(repository, &sources, MANIFEST[0], |text| {
            serde_json::from_str::<Value>(text).map(drop).map_err(|error| error.to_string())
        });

        for (folder, (runner, files)) in group_by_runner(repository, &sources) {
            // The project's own configuration has left these files out.
            if config::read(&folder).is_none() {
                let plugin = runner.plugin;
                let text = configuration(repository, &folder, runner, &files);
                proposal.append(path::join(&folder, "stryker.config.json"), text);
                roots.insert(folder, Root { files, plugin });
            }
        }
        add_commands(&mut proposal, repository, roots);
        proposal
    }

    fn diagnose(repository: &Repository, root: &str, output: &str) -> Option<String> {
        known_problems::diagnose(repository, root, output)
    }
}

/// Groups source files by the package whose test runner runs their tests. That is their own
/// package, or else one above it that runs the tests of a workspace.
fn group_by_runner(
    repository: &Repository,
    sources: &[String],
) -> BTreeMap<String, (TestRunner, Vec<String>)> {
    let tested = repository.group_by_manifest(&repository.tests, MANIFEST);
    let mut groups: BTreeMap<String, (TestRunner, Vec<String>)> = BTreeMap::new();
    for (package, files) in repository.group_by_manifest(sources, MANIFEST) {
        let workspace = PackageManager::of(repository, &package).folder;
        let with_runner =
            |folder: &str, runner: Option<TestRunner>| Some((folder.to_owned(), runner?));
        let from_scripts =
            |folder: &str| with_runner(folder, TestRunner::from_scripts(&read_manifest(folder)));
        let manifest = read_manifest(&package);
        let has_tests = tested.contains_key(&package);
        let found = from_scripts(&package)
            .or_else(|| {
                from_scripts(&workspace).filter(|_| has_tests || tested.contains_key(&workspace))
            })
            .or_else(|| {
                with_runner(&package, other_runner(repository, &package, &manifest, has_tests))
            });
        if let Some((folder, runner)) = found {
            groups.entry(folder).or_insert((runner, Vec::new())).1.extend(files);
        }
    }
    groups
}

/// The runner of a package whose scripts name none that mutjury knows.
fn other_runner(
    repository: &Repository,
    package: &str,
    manifest: &Value,
    has_tests: bool,
) -> Option<TestRunner> {
    let manager = PackageManager::of(repository, package);
    let of_workspace = || TestRunner::from_dependencies(&read_manifest(&manager.folder));
    let of_script = || TestRunner::of_command(&format!("{} run test", manager.program));
    let runner = TestRunner::from_dependencies(manifest);
    if !has_tests {
        return runner.filter(|_| !manager.is_workspace || manager.folder != package);
    }
    runner.or_else(of_workspace).or_else(|| detect::has_test_script(package).then(of_script))
}

/// The text of `stryker.config.json`.
fn configuration(
    repository: &Repository,
    folder: &str,
    runner: TestRunner,
    files: &[String],
) -> String {
    let manager = PackageManager::of(repository, folder);
    let mut settings = Vec::new();
    if let Some(plugin) = runner.plugin {
        settings.push(("testRunner", json!(plugin)));
        if !manager.installs_side_by_side() {
            settings.push(("plugins", json!([runner_package(plugin)])));
        }
    }
    let tests = repository.tests.iter().filter(|test| path::relative(folder, test).is_some());
    let tests = Vec::from_iter(tests.filter_map(|test| source::read(test)));
    let build_command = needed_build(folder, &manager, &runner, &tests);
    settings.extend(runner.settings);
    settings.extend(build_command.map(|command| ("buildCommand", json!(command))));
    // Stryker's workers would fail each other's tests, and each failure would count as a kill.
    if !runner.is_parallel || tests.iter().any(|test| listens_on_fixed_port(test)) {
        settings.push(("concurrency", json!(1)));
    }
    // Stryker would put a comment at the top of every script, also of those that tests read as data.
    let is_fixture = |file: &str| file.contains("fixtures") && detect::is_script(file);
    let may_check_types =
        runner.plugin != Some("vitest") && repository.nearest(folder, &["tsconfig.json"]).is_some();
    if !may_check_types && repository.files_in(folder).any(is_fixture) {
        settings.push(("disableTypeChecks", json!(false)));
    }
    let packages = repository.group_by_manifest(files, MANIFEST);
    if packages.keys().any(|package| package != folder) {
        // Without a list, mutjury gives Stryker no file of a nested package.
        let all = format!("**/*.{{{}}}", script::EXTENSIONS.join(","));
        settings
            .push(("mutate", json!([all, "!**/*.{test,spec}.*", "!**/{test,tests,__tests__}/**"])));
    }
    // In Stryker's sandbox, a package does not reach the workspace's shared files, and the links
    // between packages lead to the unmutated source.
    if manager.is_workspace {
        settings.push(("inPlace", json!(true)));
    }
    let lines = settings.iter().map(|(key, value)| member(key, value));
    format!("{{\n{}\n}}\n", Vec::from_iter(lines).join(",\n"))
}

/// Writes one key of the configuration as the usual formatters would.
fn member(key: &str, value: &Value) -> String {
    if let Some(items) = config::string_list(value) {
        let line = format!("  \"{key}\": {}", list_literal(items));
        if line.len() < LINE_WIDTH {
            return line;
        }
    }
    format!("  \"{key}\": {}", format!("{value:#}").replace('\n', "\n  "))
}

/// The command that builds the package, if the tests are built or import what is. They would never
/// reach a mutant unless the mutated source is built.
fn needed_build(
    folder: &str,
    manager: &PackageManager,
    runner: &TestRunner,
    tests: &[String],
) -> Option<String> {
    let runs_build = runner.settings.iter().any(|(_, setting)| {
        let test_paths = format!("{} {}", setting["command"], setting["spec"]);
        test_paths.split([' ', '"', '\'', '/']).any(|word| BUILD_FOLDERS.contains(&word))
    });
    let imports_build = tests.iter().flat_map(|test| test.lines()).any(|line| {
        (line.contains("from ") || line.contains("require("))
            && (line.contains("./dist") || line.contains("./build/"))
    });
    let scripts = &read_manifest(folder)["scripts"];
    if !runs_build && !imports_build {
        return None;
    }
    if scripts["build"].is_string() {
        return Some(format!("{} run build", manager.program));
    }
    let scripts = ["pretest", "test"].into_iter().filter_map(|name| scripts[name].as_str());
    let mut commands = scripts.flat_map(|script| script.split("&&")).map(str::trim);
    commands.find(|command| command.split(' ').next() == Some("tsc")).map(String::from)
}

/// With the port 0, the system chooses a free one. Other things than servers have a `listen` too.
fn listens_on_fixed_port(test: &str) -> bool {
    test.split(".listen(").skip(1).any(|rest| {
        let argument = rest.split([',', ')']).next().unwrap_or_default().trim().to_lowercase();
        argument.parse().is_ok_and(|port: u16| port != 0) || argument.contains("port")
    })
}

/// Adds the roots to the proposal, with one install command for each workspace.
fn add_commands(proposal: &mut Proposal, repository: &Repository, roots: BTreeMap<String, Root>) {
    let mut missing_by_manager: BTreeMap<PackageManager, (BTreeSet<String>, Vec<String>)> =
        BTreeMap::new();
    let mut ci_node = None;
    for (folder, Root { files, plugin }) in roots {
        let manager = PackageManager::of(repository, &folder);
        let node = versions::oldest_node(repository, &folder);
        let mut facts = vec![plugin.unwrap_or("a test command").into(), manager.program.into()];
        facts.extend(node.map(|Version(major, _)| format!("Node.js {major}")));
        proposal.add_package(&folder, files, facts);
        ci_node = ci_node.max(versions::pinned_node(repository, &folder).or(node));

        let (missing, programs) = missing_by_manager.entry(manager).or_default();
        match missing_packages(repository, &folder, plugin) {
            Some(packages) => missing.extend(packages),
            None => proposal.notes.push(
                "Stryker needs Node.js 18 or later; upgrade Node.js, and run `mutjury init` again"
                    .into(),
            ),
        }
        let folders = path::self_and_folders_above(&folder);
        programs.extend(folders.map(|folder| path::join(folder, "node_modules/.bin/stryker")));
    }
    for (manager, (missing, programs)) in missing_by_manager {
        if !missing.is_empty() {
            proposal.install(manager.add_command(&Vec::from_iter(missing)), Vec::new());
        } else if !repository.has_file(&path::join(&manager.folder, ".pnp.cjs")) {
            proposal.install(manager.install_command(), programs);
        }
        proposal.ci.commands.push(manager.ci_command());
    }
    let node = ci_node.map_or(DEFAULT_NODE, |Version(major, _)| major).to_string();
    proposal.use_action("actions/setup-node@v6", &[("node-version", &node)]);
    proposal.ci.image = format!("node:{node}");
}

/// The packages of Stryker that the manifests lack, each with its version. Returns `None` if no
/// version runs on the package's Node.js.
pub fn missing_packages(
    repository: &Repository,
    folder: &str,
    plugin: Option<&str>,
) -> Option<Vec<String>> {
    // A runner works only with the same version of Stryker.
    let own_range = versions::range_of(folder, CORE).unwrap_or_default();
    let version = match Version::find(&own_range) {
        Some(_) if own_range.chars().all(|it| it.is_ascii_digit() || it == '.') => own_range,
        Some(Version(major, _)) => major.to_string(),
        None => versions::suitable_stryker(repository, folder)?.to_string(),
    };
    let mut packages = Vec::from_iter([CORE.into()].into_iter().chain(plugin.map(runner_package)));
    packages.retain(|package| versions::range_of(folder, package).is_none());
    Some(packages.iter().map(|package| format!("{package}@{version}")).collect())
}
