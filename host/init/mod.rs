//! Plans what `mutjury init` writes. The plugins say what their engines lack, `files` collects the
//! additions, and `workflow` adds the file for CI.

mod address;
mod files;
mod gitlab;
mod text;
mod workflow;

pub use address::ActionAddress;
pub use text::InitText;
pub use workflow::CiSystem;

use crate::config;
use crate::diagnostics::{Error, InitError, InitNote};
use crate::plugin::{CiSetup, Crash, PlannedPackage};
use crate::project::{self, Project};
use crate::run;
use files::PlannedFiles;
use indexmap::IndexSet;
use std::collections::HashSet;

pub struct InitOptions {
    pub ci: Option<CiSystem>,
    /// Whether the user named the forge, or asked for no workflow.
    pub is_ci_chosen: bool,
    pub action: Option<ActionAddress>,
}

/// All that `init` is going to write and to say.
pub struct InitPlan<'a> {
    /// Each folder in which an engine is going to run, with the engine's name.
    packages: Vec<(&'a str, PlannedPackage)>,
    pub files: PlannedFiles<'a>,
    /// The commands that install what is missing on this machine.
    commands: IndexSet<String>,
    ci_setups: Vec<CiSetup>,
    notes: Vec<InitNote>,
}

pub fn plan<'a>(project: &'a Project, options: &InitOptions) -> Result<InitPlan<'a>, Error> {
    if let Some(failure) = project.plugin_failures.first() {
        return Err(InitError::Plugin(Box::new(failure.clone())).into());
    }
    let mut plan = InitPlan {
        packages: Vec::new(),
        files: PlannedFiles::new(&project.tree),
        commands: IndexSet::new(),
        ci_setups: Vec::new(),
        notes: Vec::new(),
    };
    let without_engine = plan.add_engines(project)?;
    if plan.packages.is_empty() && project.config.engine.is_empty() {
        if plan.notes.is_empty() {
            return Err(InitError::NothingFound { paths: without_engine }.into());
        }
        let causes = plan.notes.iter().map(InitNote::to_string).collect();
        return Err(InitError::NothingSetUp { causes }.into());
    }
    if !without_engine.is_empty() {
        plan.notes.push(InitNote::WithoutEngine { paths: without_engine });
    }
    if project.repository.is_err() {
        plan.notes.push(InitNote::NoRepository);
    }
    match options.ci {
        Some(system) => workflow::add(&mut plan, project, system, options.action.clone())?,
        None if options.is_ci_chosen => {}
        None => plan.notes.push(InitNote::UnknownForge),
    }
    plan.notes.extend(plan.files.skipped().map(|path| InitNote::NotWritten { path: path.into() }));
    Ok(plan)
}

impl<'a> InitPlan<'a> {
    /// Asks each plugin about its engine's packages, and about the files that no engine and no
    /// earlier plugin has. Returns the files that are left.
    fn add_engines(&mut self, project: &'a Project) -> Result<Vec<String>, Error> {
        let mut by_engine = run::files_by_engine(project)?;
        for plugin in &project.plugins {
            let packages = by_engine.packages.remove(plugin.name()).unwrap_or_default();
            let mut sources = by_engine.unassigned.clone();
            sources.retain(|path| plugin.patterns.is_source(path));
            // Files with nothing to mutate, such as type declarations, need no engine.
            let needs_engine =
                by_engine.without_engine.iter().any(|it| plugin.patterns.is_source(it));
            if packages.is_empty() && !needs_engine {
                continue;
            }
            let crashed = |crash: Crash| InitError::Plugin(Box::new(crash.into_reason(".".into())));
            let proposal = project::propose(project, plugin, packages, sources).map_err(crashed)?;
            let Some(proposal) = proposal else { continue };
            let notes = IndexSet::<String>::from_iter(proposal.notes);
            self.notes.extend(notes.into_iter().map(InitNote::FromPlugin));
            if proposal.packages.is_empty() {
                continue;
            }

            for addition in &proposal.additions {
                self.files.add(addition)?;
            }
            for package in proposal.packages {
                let (name, root) = (plugin.name(), &package.root);
                let has_entry =
                    project.config.engine.iter().any(|it| it.name == name && it.root == *root);
                if let Some(entry) = &package.entry
                    && !has_entry
                {
                    self.files.edit(&project.config.path, |file| {
                        config::add_engine(file, name, root, &entry.command, &entry.comment)
                    })?;
                }
                let taken = HashSet::<&String>::from_iter(&package.files);
                by_engine.unassigned.retain(|path| !taken.contains(path));
                by_engine.without_engine.retain(|path| !taken.contains(path));
                self.packages.push((plugin.name(), package));
            }
            self.commands.extend(proposal.installations.into_iter().map(|it| it.command));
            self.ci_setups.push(proposal.ci);
        }
        Ok(by_engine.without_engine)
    }
}
