//! Tells which engine has which files in the whole project, without starting any.

use super::assign::{self, AssignedEngine, EngineOrigin};
use crate::diagnostics::Error;
use crate::model::ScopeMode;
use crate::plugin::EnginePackage;
use crate::project::Project;
use crate::schema::ChangeRequest;
use crate::select;
use std::collections::{BTreeMap, BTreeSet};

pub struct FilesByEngine {
    /// The folders in which each engine runs, by the engine's name.
    pub packages: BTreeMap<String, Vec<EnginePackage>>,
    /// The production files that no engine gets.
    pub unassigned: Vec<String>,
    /// The unassigned files that have something to mutate. A change to one of them gets no verdict.
    pub without_engine: Vec<String>,
}

pub fn files_by_engine(project: &Project) -> Result<FilesByEngine, Error> {
    let everything = select::select(project, &ChangeRequest::NoDiff, &[])?;
    let assignments = assign::assign(project, &everything, Some(ScopeMode::All), None);
    // A language-agnostic engine may have files that no engine for their language has.
    let engines = &assignments.engines;
    let assigned = BTreeSet::from_iter(engines.iter().flat_map(|engine| &engine.assignment.files));
    let mut unassigned = assignments.without_engine;
    unassigned.retain(|path| !assigned.contains(path));

    // The first plugin for a language is its usual engine.
    let (mut remaining, mut without_engine) = (unassigned.clone(), Vec::new());
    for plugin in project.wanted_plugins() {
        let own = Vec::from_iter(remaining.extract_if(.., |path| plugin.patterns.is_source(path)));
        without_engine.extend(project.mutable_files(plugin, &own));
    }

    let mut packages: BTreeMap<String, Vec<EnginePackage>> = BTreeMap::new();
    for engine in engines.iter().filter(|engine| !engine.assignment.files.is_empty()) {
        packages.entry(engine.assignment.name.clone()).or_default().push(package_of(engine));
    }
    Ok(FilesByEngine { packages, unassigned, without_engine })
}

fn package_of(AssignedEngine { assignment, origin, .. }: &AssignedEngine) -> EnginePackage {
    let has_command = matches!(origin, EngineOrigin::Configured(entry) if entry.command.is_some());
    EnginePackage { root: assignment.root.clone(), files: assignment.files.clone(), has_command }
}
