//! Third-party plugins.

mod cache;
mod check;
mod example;
mod loading;
mod sandbox;

use crate::support::*;

/// A command that passes in [`project_with_plugin`].
const REPORT_WITH_PLUGIN: &str = "report --plugin tools/heckler.wasm --threshold 60";

/// The bytes of the example plugin.
fn heckler() -> Vec<u8> {
    std::fs::read(format!("{REPO_ROOT}/plugins/dist/heckler.wasm")).unwrap()
}

/// A project with the example plugin in `tools/heckler.wasm`, and its sample in `heckler.txt`.
fn project_with_plugin() -> Project {
    let project = Project::with_files(&[("plan.yaml", "")]);
    project.write("tools/heckler.wasm", heckler());
    project.copy(format!("{REPO_ROOT}/plugins/examples/heckler/sample.txt"), "heckler.txt");
    project
}
