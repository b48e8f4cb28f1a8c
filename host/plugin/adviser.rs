//! The calls of a plugin's `adviser` interface, and their types. `schemas/plugin.wit` describes
//! each field in full.

use super::host_api::CallState;
use super::sandbox::AdviserCode;
use super::wit::adviser as wit;
use super::{Crash, Plugin};
use crate::files::WorkingTree;
use std::sync::Arc;

/// A built-in plugin that can set its engine up.
#[derive(Clone, Copy)]
pub struct Adviser<'a> {
    pub(super) plugin: &'a Plugin,
    pub(super) code: &'a AdviserCode,
}

/// What a plugin is told about the project, besides the names of its files.
#[derive(Default)]
pub struct ProjectFacts {
    pub tests: Vec<String>,
    pub packages: Vec<EnginePackage>,
    /// The production files that no engine gets.
    pub sources: Vec<String>,
    /// What the runtime printed as its version.
    pub runtime: String,
}

/// A folder in which the engine is found or configured already.
#[derive(Clone)]
pub struct EnginePackage {
    pub root: String,
    pub files: Vec<String>,
    pub has_command: bool,
}

/// The least that makes an engine work.
pub struct Proposal {
    pub packages: Vec<PlannedPackage>,
    pub additions: Vec<Addition>,
    pub installations: Vec<Installation>,
    pub ci: CiSetup,
    pub notes: Vec<String>,
}

pub struct PlannedPackage {
    pub root: String,
    pub files: Vec<String>,
    pub facts: Vec<String>,
    pub entry: Option<PlannedEntry>,
}

/// An `[[engine]]` for `mutjury.toml`. Its command and its comment may be empty.
pub struct PlannedEntry {
    pub command: Vec<String>,
    pub comment: String,
}

/// Text to insert into a file after a line, or else to append to it.
pub struct Addition {
    pub path: String,
    pub text: String,
    pub after_line: Option<u32>,
}

/// A command that the user must run, unless one of the programs exists.
pub struct Installation {
    pub command: String,
    pub programs: Vec<String>,
}

/// How a CI job gets the engine and all that the tests need.
pub struct CiSetup {
    /// The name and the inputs of each action.
    pub actions: Vec<(String, Vec<(String, String)>)>,
    pub image: String,
    pub image_commands: Vec<String>,
    pub commands: Vec<String>,
}

impl Adviser<'_> {
    pub fn runtime_command(self) -> Result<Vec<String>, Crash> {
        self.plugin.unless_hung(|| {
            self.code.call(CallState::default(), |code, store| code.call_runtime_command(store))
        })
    }

    pub fn propose(self, facts: ProjectFacts, tree: &Arc<WorkingTree>) -> Result<Proposal, Crash> {
        let (state, repository) = state_and_repository(facts, tree);
        let wit::Proposal { packages, additions, installations, ci, notes, .. } =
            self.plugin.unless_hung(|| {
                self.code.call(state, |code, store| code.call_propose(store, &repository))
            })?;
        let own_entry =
            |wit::EngineEntry { command, comment, .. }| PlannedEntry { command, comment };
        let package = |wit::PlannedPackage { root, files, facts, entry, .. }| PlannedPackage {
            root,
            files,
            facts,
            entry: entry.map(own_entry),
        };
        let addition =
            |wit::Addition { path, text, after_line, .. }| Addition { path, text, after_line };
        let installation =
            |wit::Installation { command, programs, .. }| Installation { command, programs };
        let wit::CiSetup { actions, image, image_commands, commands, .. } = ci;
        Ok(Proposal {
            packages: packages.into_iter().map(package).collect(),
            additions: additions.into_iter().map(addition).collect(),
            installations: installations.into_iter().map(installation).collect(),
            ci: CiSetup { actions, image, image_commands, commands },
            notes,
        })
    }

    /// Asks how to fix the problem that the output of a failed job shows.
    pub fn diagnose(
        self,
        facts: ProjectFacts,
        tree: &Arc<WorkingTree>,
        root: &str,
        output: &str,
    ) -> Result<Option<String>, Crash> {
        let (state, repository) = state_and_repository(facts, tree);
        self.plugin.unless_hung(|| {
            self.code
                .call(state, |code, store| code.call_diagnose(store, &repository, root, output))
        })
    }
}

fn state_and_repository(
    ProjectFacts { tests, packages, sources, runtime }: ProjectFacts,
    tree: &Arc<WorkingTree>,
) -> (CallState, wit::Repository) {
    let files = Vec::from_iter(tree.files().map(String::from));
    let state = CallState::default().with_time_for(files.len()).with_all_files(tree);
    let package = |EnginePackage { root, files, has_command }| wit::Package {
        root,
        files,
        has_command,
        extra: Vec::new(),
    };
    let packages = packages.into_iter().map(package).collect();
    (state, wit::Repository { files, tests, packages, sources, runtime, extra: Vec::new() })
}
