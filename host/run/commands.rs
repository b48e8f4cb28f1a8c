//! The commands of one engine: as the configuration says, else as its plugin does.

use super::assign::Engine;
use crate::config::{ARGS, TARGETS};
use crate::diagnostics::{JobName, RunError};
use crate::model::{Mutability, paths};
use crate::plugin::{Crash, JobRequest, Plugin, Preparation, RunPlan};
use crate::project::Project;
use crate::schema::ExitCoverage;
use std::fs;

pub struct EngineCommands<'a> {
    pub name: JobName,
    pub plugin: &'a Plugin,
    /// Its commands are whole, and its `reports` are all the places to look in, as globs from the root.
    pub plan: RunPlan,
    /// Those of them that have to be written.
    pub required: Vec<String>,
    pub skips_tests: bool,
    pub exit_coverage: ExitCoverage,
}

impl<'a> EngineCommands<'a> {
    /// None if the engine would find nothing to do.
    pub fn new(
        project: &Project,
        engine: &Engine<'a>,
        targets: &[String],
    ) -> Result<Option<Self>, RunError> {
        let (plugin, root) = (engine.plugin, &engine.share.root);
        let job = || JobName { engine: plugin.name().into(), root: root.clone() };
        let crashed = |crash| crashed_in(root, crash);
        let entry = engine.entry.clone().map_err(|crash| RunError::Plugin(crash.into()))?;
        let (test, command) =
            entry.map(|entry| (entry.test.clone(), entry.command.clone())).unwrap_or_default();
        if command.is_none()
            && !plugin
                .mutability(targets, &project.tree)
                .map_err(crashed)?
                .contains(&Mutability::Mutable)
        {
            return Ok(None);
        }

        let targets: Vec<String> =
            targets.iter().filter_map(|path| paths::relative(root, path)).map(Into::into).collect();
        let question = JobRequest {
            root: root.clone(),
            targets: targets.clone(),
            nearby_files: surroundings(project, plugin, root),
            command: command.clone().unwrap_or_default(),
        };
        let plan = plugin.prepare(&question, &project.tree).map_err(crashed)?;
        let has_usual_tests = plugin.can_be_detected();
        let plan = match plan {
            Preparation::NoRunner => None,
            Preparation::Refused(cause) => return Err(RunError::Refused { job: job(), cause }),
            Preparation::Plan(plan) => Some(*plan),
        };
        let has_args = plan.is_some();
        let mut plan = plan.unwrap_or_default();

        let skips_tests = test.as_ref().is_some_and(Vec::is_empty);
        if let Some(command) = command {
            (plan.command, plan.probe, plan.install_hint) = (command, Vec::new(), String::new());
        }
        let takes = |mark: &str| plan.command.iter().any(|word| word == mark);
        let (takes_args, is_targeted) = (takes(ARGS), takes(ARGS) || takes(TARGETS));
        if plan.command.is_empty() || (test.is_none() && !has_usual_tests) {
            return Err(RunError::MissingCommand {
                job: job(),
                key: if plan.command.is_empty() { "command" } else { "test" },
            });
        } else if takes_args && !has_args {
            return Err(RunError::ArgsUnsupported { job: job() });
        } else if !takes_args {
            (plan.args, plan.files, plan.reports, plan.listing) = Default::default();
        }
        plan.test = filled(test.as_ref().unwrap_or(&plan.test), &plan.args, &targets);
        if !plan.listing.is_empty() {
            plan.listing = filled(&plan.command, &plan.listing, &targets);
        }
        plan.command = filled(&plan.command, &plan.args, &targets);

        let configured = entry.map_or(&[][..], |entry| &entry.reports);
        let required = if plan.reports.is_empty() { configured.to_vec() } else { Vec::new() };
        let usual =
            plugin.about.places.iter().filter(|_| configured.is_empty() && plan.reports.is_empty());
        plan.reports = plan.reports.iter().chain(configured).chain(usual).cloned().collect();
        if plan.reports.iter().any(|place| paths::escapes_root(&paths::join(root, place))) {
            return Err(RunError::ReportsOutside { job: job() });
        }
        let exit_coverage = match is_targeted {
            false => ExitCoverage::AsEngineExit,
            true if plan.lists_every_file => ExitCoverage::NoFiles,
            true => ExitCoverage::Targets,
        };
        Ok(Some(Self { name: job(), plugin, plan, required, skips_tests, exit_coverage }))
    }
}

pub fn crashed_in(root: &str, crash: Crash) -> RunError {
    RunError::Plugin(crash.into_reason(paths::display(root).into()).into())
}

fn filled(command: &[String], args: &[String], targets: &[String]) -> Vec<String> {
    // A name with a dash in front would be an option.
    let as_file =
        |path: &String| if path.starts_with('-') { format!("./{path}") } else { path.clone() };
    let fill = |word: &String| match word.as_str() {
        ARGS => args.to_vec(),
        TARGETS => targets.iter().map(as_file).collect(),
        _ => vec![word.clone()],
    };
    command.iter().flat_map(fill).collect()
}

/// A stranger's plugin does not learn even the names of ignored files.
fn surroundings(project: &Project, plugin: &Plugin, root: &str) -> Vec<String> {
    let (inside, mut found) = (paths::join(root, "file"), Vec::new());
    for (folder, _) in paths::ancestors(&inside) {
        let entries = fs::read_dir(project.tree.root.join(folder)).into_iter().flatten().flatten();
        found
            .extend(entries.map(|entry| paths::join(folder, &entry.file_name().to_string_lossy())));
    }
    found.retain(|path| plugin.is_trusted() || project.tree.has_file(path));
    found
}
