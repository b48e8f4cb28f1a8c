//! Recognises the usual reasons why StrykerJS fails in a project whose tests pass without it.

use crate::detect::{CORE, read_manifest};
use crate::package_manager::PackageManager;
use crate::test_runner::TestRunner;
use crate::versions::{self, runner_package};
use crate::{config, init};
use mutjury_sdk::advise::{Repository, text_between};

/// What Node.js, Jest and Vite print before the path of an import that they cannot find.
const MISSING_IMPORT: &[&str] = &[
    "Cannot find module '",
    "Could not resolve \"",
    "Could not resolve '",
    "Failed to resolve import \"",
];

pub fn diagnose(repository: &Repository, root: &str, output: &str) -> Option<String> {
    let manager = PackageManager::of(repository, root);
    let settings = config::read(root);
    let runner = settings.as_ref().and_then(|(_, text)| config::test_runner(text));
    if let Some(advice) = node_is_too_old(repository, root, &manager, runner, output) {
        return Some(advice);
    }
    let Some((file, text)) = settings else {
        let has_plugin = TestRunner::from_scripts(&read_manifest(root))?.plugin.is_some();
        let advice = "Stryker has no configuration, so it runs all of the script `test` for each \
                      mutant; run `mutjury init`, which writes one for your test runner";
        return (has_plugin && output.contains("command test runner")).then(|| advice.into());
    };

    if let Some(runner) = runner
        && (output.contains("Cannot find TestRunner plugin")
            || output.contains(&format!("Cannot find package '{}'", runner_package(runner))))
    {
        let package = runner_package(runner);
        let missing = init::missing_packages(repository, root, Some(runner))?;
        return Some(if !missing.is_empty() {
            format!(
                "Stryker's runner for {runner} is not installed; run `{}`",
                manager.add_command(&missing)
            )
        } else if !manager.installs_side_by_side() && !text.contains(&package) {
            format!(
                "with {}, Stryker does not find its runner by itself; add \"plugins\": [\"{package}\"] to {file}",
                manager.program
            )
        } else {
            format!("Stryker cannot load {package}; run `{}`", manager.install_command())
        });
    }
    let is_in_place = text.contains("inPlace");
    let leaves_sandbox = MISSING_IMPORT.iter().any(|start| output.contains(&format!("{start}../")));
    if !is_in_place && !root.is_empty() && leaves_sandbox {
        return Some(format!(
            "an import fails in Stryker's sandbox, which has only the files of this package; if it \
             is of a file outside the package, add \"inPlace\": true to {file}"
        ));
    }
    if !is_in_place && output.contains("parseConfigFileTextToJson is not a function") {
        return Some(format!(
            "Stryker's sandbox does not work with TypeScript 7; add \"inPlace\": true to {file}"
        ));
    }
    if runner == Some("jest")
        && !text.contains("--experimental-vm-modules")
        && read_manifest(root)["scripts"].to_string().contains("--experimental-vm-modules")
    {
        return Some(format!(
            "your script starts Jest with support for ES modules, and Stryker does not; add \
             \"testRunnerNodeArgs\": [\"--experimental-vm-modules\"] to {file}"
        ));
    }
    if let Some(package) = text_between(output, "Failed to resolve entry for package \"", '"') {
        return Some(format!(
            "the tests import the package {package}, which is not built; build it before you run mutjury"
        ));
    }
    if output.contains("in <script setup> cannot reference locally declared variables") {
        let advice = "Vue cannot compile the mutants in the arguments of a macro such as \
                      defineProps; put `// Stryker disable all` above each such call, and \
                      `// Stryker restore all` below it";
        return Some(advice.into());
    }
    if output.contains("Initial test run timed out") {
        return Some(format!(
            "the tests take longer than Stryker allows; add \"dryRunTimeoutMinutes\": 30 to {file}"
        ));
    }
    None
}

/// A version of Stryker that is too new fails in various ways, so the versions decide.
fn node_is_too_old(
    repository: &Repository,
    root: &str,
    manager: &PackageManager,
    runner: Option<&str>,
    output: &str,
) -> Option<String> {
    let (node, needed) = (repository.installed_version()?, versions::node_for_own_stryker(root)?);
    if node >= needed || output.contains("Initial test run") {
        return None;
    }
    let mut advice = format!(
        "this version of Stryker needs Node.js {needed}, and you have {node}; upgrade Node.js"
    );
    if let Some(version) = versions::suitable_stryker(repository, root) {
        let packages = [CORE.into()].into_iter().chain(runner.map(runner_package));
        let packages = Vec::from_iter(packages.map(|package| format!("{package}@{version}")));
        advice += &format!(", or run `{}`", manager.add_command(&packages));
    }
    Some(advice)
}
