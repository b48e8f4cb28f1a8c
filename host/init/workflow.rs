//! Chooses the forge, and plans the workflow for GitHub or Gitea. `gitlab` plans GitLab's.

use super::address::PLACEHOLDER_OWNER;
use super::{ActionAddress, InitPlan, gitlab};
use crate::diagnostics::{InitError, InitNote};
use crate::files::WorkingTree;
use crate::project::Project;
use askama::Template;
use indexmap::IndexSet;
use regex::Regex;
use std::sync::LazyLock;

const GITHUB_FOLDER: &str = ".github/workflows";
/// Gitea and Forgejo read only the first of these folders that exists.
const GITEA_FOLDERS: [&str; 3] = [".forgejo/workflows", ".gitea/workflows", GITHUB_FOLDER];
/// A longer workflow is written without empty lines, and with one line for each action.
const MAX_LINES: usize = 25;

/// The host of a remote, as a URL or in the form `git@host:path`.
static REMOTE_HOST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\w+://)?([^/]*@)?(?<host>[^/:]+)[:/]").expect("valid"));

#[derive(Clone, Copy, PartialEq)]
pub enum CiSystem {
    Github,
    Gitlab,
    Gitea,
}

#[derive(Template)]
#[template(path = "workflows/actions.yml", escape = "none")]
struct ActionsWorkflow<'a> {
    is_gitea: bool,
    branch: &'a str,
    actions: IndexSet<&'a (String, Vec<(String, String)>)>,
    commands: IndexSet<&'a String>,
    uses: String,
    address: &'a ActionAddress,
    is_compact: bool,
}

impl CiSystem {
    /// The forge that the name of the remote's host shows, or else the one that has CI files.
    pub fn of_project(project: &Project) -> Option<Self> {
        let url = project.repository.as_ref().ok()?.origin_url()?;
        let host = REMOTE_HOST.captures(&url).map(|found| found["host"].to_lowercase());
        let by_host = [
            ("github", Self::Github),
            ("gitlab", Self::Gitlab),
            ("gitea", Self::Gitea),
            ("forgejo", Self::Gitea),
            ("codeberg", Self::Gitea),
        ];
        let by_file = [
            (GITEA_FOLDERS[0], Self::Gitea),
            (GITEA_FOLDERS[1], Self::Gitea),
            (gitlab::FILE, Self::Gitlab),
            (GITHUB_FOLDER, Self::Github),
        ];
        let named =
            by_host.iter().find(|(name, _)| host.as_ref().is_some_and(|it| it.contains(name)));
        let found =
            named.or(by_file.iter().find(|(path, _)| project.tree.has_file_or_folder(path)));
        found.map(|(_, system)| *system)
    }

    /// The file or the folder that has the project's workflows.
    fn place(self, tree: &WorkingTree) -> &'static str {
        let mut gitea_folders = GITEA_FOLDERS.into_iter();
        match self {
            Self::Github => GITHUB_FOLDER,
            Self::Gitlab => gitlab::FILE,
            Self::Gitea => {
                gitea_folders.find(|it| tree.has_file_or_folder(it)).unwrap_or(GITEA_FOLDERS[1])
            }
        }
    }
}

/// Adds a workflow to the plan, unless one of the project's has mutjury already.
pub fn add(
    plan: &mut InitPlan,
    project: &Project,
    system: CiSystem,
    address: Option<ActionAddress>,
) -> Result<(), InitError> {
    let (tree, address) = (&project.tree, address.unwrap_or_else(ActionAddress::of_this_program));
    let place = system.place(tree);
    for path in tree.files_in(place).chain([place]) {
        let text = tree.read(path).unwrap_or_default();
        if text.lines().any(|line| line.split('#').next().is_some_and(|it| it.contains("mutjury")))
        {
            if text.contains(PLACEHOLDER_OWNER) {
                plan.notes.push(InitNote::Placeholder { path: path.into() });
            }
            return Ok(());
        }
    }

    let path = if system == CiSystem::Gitlab {
        gitlab::add(plan, tree, &address)?;
        place.into()
    } else {
        let path = format!("{place}/mutjury.yml");
        let branch = project.repository.as_ref().ok().and_then(|git| git.known_default_branch());
        let text = actions_workflow(plan, system, branch.as_deref().unwrap_or("main"), &address)?;
        if !plan.files.create(&path, text)? {
            return Ok(());
        }
        plan.notes.push(InitNote::FirstRecord);
        path
    };
    let mut engines =
        IndexSet::<String>::from_iter(project.config.engine.iter().map(|it| it.name.clone()));
    engines.retain(|name| !plan.packages.iter().any(|(engine, _)| engine == name));
    if !engines.is_empty() {
        plan.notes
            .push(InitNote::NoSetupSteps { path: path.clone(), engines: Vec::from_iter(engines) });
    }
    if address.is_placeholder() {
        plan.notes.push(InitNote::Placeholder { path });
    }
    Ok(())
}

fn actions_workflow(
    plan: &InitPlan,
    system: CiSystem,
    branch: &str,
    address: &ActionAddress,
) -> Result<String, InitError> {
    let is_gitea = system == CiSystem::Gitea;
    let uses = if is_gitea { Some(address.to_string()) } else { address.for_github() };
    let workflow = ActionsWorkflow {
        is_gitea,
        branch,
        actions: plan.ci_setups.iter().flat_map(|setup| &setup.actions).collect(),
        commands: plan.ci_setups.iter().flat_map(|setup| &setup.commands).collect(),
        uses: uses
            .ok_or_else(|| InitError::AddressForOtherForge { address: address.to_string() })?,
        address,
        is_compact: false,
    };
    let text = format!("{workflow}\n");
    if text.lines().count() <= MAX_LINES {
        return Ok(text);
    }
    Ok(format!("{}\n", ActionsWorkflow { is_compact: true, ..workflow }).replace("\n\n", "\n"))
}

/// Writes a text as YAML, on one line and with quotes only if it needs them.
pub fn scalar(text: &str) -> String {
    let is_plain = text.chars().all(|character| !character.is_control())
        && serde_yaml_ng::from_str::<serde_yaml_ng::Value>(text).is_ok_and(|value| value == text);
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}

/// Like [`scalar`], for a text inside brackets or braces.
fn flow_scalar(text: &str) -> String {
    if text.contains([',', '[', ']', '{', '}']) {
        serde_json::Value::from(text).to_string()
    } else {
        scalar(text)
    }
}

/// A command may have a folder's name in it, which must not become an expression of Actions.
fn command_scalar(command: &str) -> String {
    scalar(&command.replace("${{", "${{ '${{' }}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_quoted_only_if_yaml_would_read_it_as_something_else() {
        for text in ["main", "(cd web && npm ci)", "pip install 'a>=1'"] {
            assert_eq!(scalar(text), text);
        }
        for text in ["3.10", "true", "a: b", "a #b", "*a", " a", "a\nb", ""] {
            assert_eq!(scalar(text), serde_json::to_string(text).unwrap());
        }
        assert_eq!(flow_scalar("a,b"), "\"a,b\"");
    }
}
