//! Asks an engine's plugin how to set the engine up, and how to fix a problem with it.

use super::Project;
use crate::plugin::{Adviser, Crash, EnginePackage, Installation, Plugin, ProjectFacts, Proposal};
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

const MAX_TIME_FOR_VERSION: Duration = Duration::from_secs(20);
/// These variables keep a version manager from installing the runtime that the project pins.
const NO_INSTALL_VARIABLES: [(&str, &str); 2] =
    [("RUSTUP_AUTO_INSTALL", "0"), ("MISE_NOT_FOUND_AUTO_INSTALL", "false")];

/// Returns `None` if the plugin cannot set its engine up. `sources` are the files without an engine.
pub fn propose(
    project: &Project,
    plugin: &Plugin,
    packages: Vec<EnginePackage>,
    sources: Vec<String>,
) -> Result<Option<Proposal>, Crash> {
    let Some(adviser) = plugin.adviser() else { return Ok(None) };
    let facts = ProjectFacts { packages, sources, ..facts(project, plugin, adviser)? };
    let mut proposal = adviser.propose(facts, &project.tree)?;
    proposal.installations.retain(|installation| !is_installed(project, installation));
    Ok(Some(proposal))
}

/// Advice decides nothing, so a plugin that crashes here only gives none.
pub fn diagnose(project: &Project, plugin: &Plugin, root: &str, output: &str) -> Option<String> {
    let adviser = plugin.adviser()?;
    let facts = facts(project, plugin, adviser).ok()?;
    adviser.diagnose(facts, &project.tree, root, output).ok()?
}

fn facts(project: &Project, plugin: &Plugin, adviser: Adviser) -> Result<ProjectFacts, Crash> {
    let is_test = |path: &&str| plugin.patterns.is_source(path) && project.classify().is_test(path);
    Ok(ProjectFacts {
        tests: project.tree.files().filter(is_test).map(String::from).collect(),
        runtime: output_of(project, &adviser.runtime_command()?).unwrap_or_default(),
        ..ProjectFacts::default()
    })
}

/// The command runs in the project, because a version manager chooses the runtime by the folder.
fn output_of(project: &Project, words: &[String]) -> Option<String> {
    let (program, arguments) = words.split_first()?;
    let mut file = tempfile::tempfile().ok()?;
    let mut child = Command::new(which::which(program).ok()?)
        .args(arguments)
        .current_dir(&project.tree.root)
        .envs(NO_INSTALL_VARIABLES)
        .stdin(Stdio::null())
        .stdout(file.try_clone().ok()?)
        .stderr(file.try_clone().ok()?)
        .spawn()
        .ok()?;
    let Ok(Some(status)) = child.wait_timeout(MAX_TIME_FOR_VERSION) else {
        _ = child.kill().and_then(|()| child.wait());
        return None;
    };
    let mut output = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut output)).ok()?;
    status.success().then_some(output)
}

fn is_installed(project: &Project, installation: &Installation) -> bool {
    let path = std::env::var_os("PATH");
    let exists = |program| which::which_in(program, path.as_ref(), &project.tree.root).is_ok();
    installation.programs.iter().any(exists)
}
