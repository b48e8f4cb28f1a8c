//! Decides which engine gets which of the selected files, and from which root folder.

use crate::config::EngineConfig;
use crate::diagnostics::{JobName, Reason};
use crate::model::{ScopeMode, SelectionMode, paths};
use crate::plugin::{Narrower, Plugin};
use crate::project::Project;
use crate::recheck::RecheckPlan;
use crate::schema::EngineAssignment;
use crate::select::Selection;
use std::collections::{BTreeSet, HashSet};

/// The engines and their files in the whole run, whatever the shard.
pub struct Assignments<'a> {
    pub engines: Vec<AssignedEngine<'a>>,
    /// The selected production files that no engine for their language gets.
    pub without_engine: Vec<String>,
    /// Whether every production file is selected.
    pub is_full: bool,
}

/// One engine in one root folder, with its files.
pub struct AssignedEngine<'a> {
    pub assignment: EngineAssignment,
    pub plugin: &'a Plugin,
    pub origin: EngineOrigin<'a>,
    /// The files outside the scope that the engine gets because of the record. They are not part of
    /// the assignment, on which all jobs of a matrix have to agree.
    pub extra_files: Vec<String>,
    /// Further such files, which the engine gets only if it can list their mutants.
    pub files_to_list: Vec<String>,
}

/// How mutjury learnt that the project uses an engine.
pub enum EngineOrigin<'a> {
    /// From this `[[engine]]` entry.
    Configured(&'a EngineConfig),
    /// The plugin recognised its engine from the project's files.
    Detected,
    /// The plugin recognised its engine, and says why the project's settings for it are unusable.
    Misconfigured(String),
    /// The plugin crashed while it looked for its engine.
    DetectionFailed(Box<Reason>),
}

/// Gives the selected files to the `[[engine]]` entries, and the rest to the engines that their
/// plugins detect. `scope` is `None` for `--scope auto`.
pub fn assign<'a>(
    project: &'a Project,
    selection: &Selection,
    scope: Option<ScopeMode>,
    rechecks: Option<&RecheckPlan>,
) -> Assignments<'a> {
    if selection.is_diff_unavailable() || !project.plugin_failures.is_empty() {
        log::debug!("no engine gets a file, because the change is unknown or a plugin failed");
        let engines = configured_engines(project, &[], &BTreeSet::new());
        return Assignments { engines, without_engine: Vec::new(), is_full: false };
    }

    let is_full = match scope {
        Some(mode) => mode == ScopeMode::All,
        None => selection.mode == SelectionMode::Full,
    };
    let mode = scope.unwrap_or(ScopeMode::Files);
    let is_in_scope = |path: &str| is_full || selection.is_changed_in(project, mode, path);
    let is_wanted =
        |path: &&str| is_in_scope(path) || rechecks.is_some_and(|plan| plan.has_file(path));
    let wanted: Vec<_> = project.tree.files().filter(is_wanted).collect();
    let production: BTreeSet<_> =
        wanted.iter().copied().filter(|path| project.classify().is_production(path)).collect();

    let mut engines = configured_engines(project, &wanted, &production);
    let remaining = files_without_engine(&production, &engines);
    let configured: HashSet<_> =
        engines.iter().flat_map(|it| it.assignment.files.clone()).collect();
    for plugin in project.wanted_plugins() {
        if production.iter().any(|path| plugin.patterns.is_source(path)) {
            engines.extend(detected_engines(project, plugin, &remaining, &configured));
        }
    }
    let unassigned = files_without_engine(&production, &engines).into_iter();
    let without_engine: Vec<_> =
        unassigned.filter(|path| is_in_scope(path)).map(String::from).collect();
    log_assignments(&engines, &without_engine);
    if let Some(plan) = rechecks {
        for engine in &mut engines {
            let outside = engine.assignment.files.extract_if(.., |path| !is_in_scope(path));
            (engine.extra_files, engine.files_to_list) =
                outside.partition(|path| plan.files_to_try.contains(path));
        }
    }
    Assignments { engines, without_engine, is_full }
}

/// Each `[[engine]]` entry gets the files in its languages that are below its root. Where the roots
/// of one engine are nested, the nearest root gets the file.
fn configured_engines<'a>(
    project: &'a Project,
    wanted: &[&str],
    production: &BTreeSet<&str>,
) -> Vec<AssignedEngine<'a>> {
    let mut engines = Vec::new();
    for (_, entry, plugin) in project.configured_engines() {
        let mut longer_roots = project.config.roots_of(&entry.name);
        longer_roots.retain(|root| root.len() > entry.root.len());

        let mut files = Vec::new();
        for &path in wanted {
            let can_mutate = if plugin.patterns.is_language_agnostic() {
                project.classify().would_be_production(path)
            } else {
                production.contains(path) && plugin.patterns.is_source(path)
            };
            if can_mutate
                && paths::contains(&entry.root, path)
                && !longer_roots.iter().any(|root| paths::contains(root, path))
            {
                files.push(path.to_string());
            }
        }
        let origin = EngineOrigin::Configured(entry);
        engines.push(AssignedEngine::new(plugin, &entry.root, files, origin));
    }
    engines
}

/// The roots in which the plugin finds its engine, each with those of the `remaining` files that
/// the engine is responsible for there. `configured` are the files of the `[[engine]]` entries.
fn detected_engines<'a>(
    project: &Project,
    plugin: &'a Plugin,
    remaining: &BTreeSet<&str>,
    configured: &HashSet<String>,
) -> Vec<AssignedEngine<'a>> {
    let setups = match plugin.detect(&project.tree) {
        Ok(setups) => setups,
        Err(crash) => {
            let sources = remaining.iter().filter(|path| plugin.patterns.is_source(path));
            let files = sources.map(|path| path.to_string()).collect();
            let origin = EngineOrigin::DetectionFailed(Box::new(crash.into_reason(".".into())));
            return vec![AssignedEngine::new(plugin, "", files, origin)];
        }
    };
    let mut engines = Vec::new();
    for setup in setups {
        let mut files = setup.files;
        files.retain(|path| remaining.contains(path.as_str()));
        if setup.is_assumed {
            files.retain(|path| !configured.contains(path));
        }
        if !files.is_empty() {
            let origin = setup.problem.map_or(EngineOrigin::Detected, EngineOrigin::Misconfigured);
            engines.push(AssignedEngine::new(plugin, &setup.root, files, origin));
        }
    }
    engines
}

/// The production files that none of these engines has. A language-agnostic engine does not count,
/// because its script may well ignore a file that it is given.
fn files_without_engine<'p>(
    production: &BTreeSet<&'p str>,
    engines: &[AssignedEngine],
) -> BTreeSet<&'p str> {
    let mut assigned = HashSet::new();
    for engine in engines {
        if !engine.plugin.patterns.is_language_agnostic() {
            assigned.extend(engine.assignment.files.iter().map(String::as_str));
        }
    }
    production.iter().copied().filter(|path| !assigned.contains(path)).collect()
}

fn log_assignments(engines: &[AssignedEngine], without_engine: &[String]) {
    for engine in engines {
        let EngineAssignment { name, root, files } = &engine.assignment;
        let root = paths::display(root);
        let why = match engine.origin {
            EngineOrigin::Configured(_) => "an [[engine]] entry has that root",
            EngineOrigin::Detected | EngineOrigin::Misconfigured(_) => {
                "its plugin detected the engine there"
            }
            EngineOrigin::DetectionFailed(_) => "its plugin crashed before it found a root",
        };
        if files.is_empty() {
            log::debug!("{name} with the root {root} gets none of the selected files");
        }
        for path in files {
            log::debug!("{path} goes to {name} with the root {root}, because {why}");
        }
    }
    for path in without_engine {
        log::debug!("{path} goes to no engine, because none is configured or detected for it");
    }
}

impl<'a> AssignedEngine<'a> {
    fn new(plugin: &'a Plugin, root: &str, files: Vec<String>, origin: EngineOrigin<'a>) -> Self {
        let assignment = EngineAssignment { name: plugin.name().into(), root: root.into(), files };
        Self { assignment, plugin, origin, extra_files: Vec::new(), files_to_list: Vec::new() }
    }

    /// The plugin's way to limit the engine to chosen mutants. `None` if the plugin has none, or if
    /// the configured command does not take the plugin's arguments.
    pub fn narrower(&self) -> Option<Narrower<'a>> {
        if let EngineOrigin::Configured(entry) = &self.origin
            && !entry.takes_args()
        {
            return None;
        }
        self.plugin.narrower()
    }

    pub fn job_name(&self) -> JobName {
        JobName { engine: self.assignment.name.clone(), root: self.assignment.root.clone() }
    }
}
