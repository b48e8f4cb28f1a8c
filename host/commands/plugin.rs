use super::{Exit, output};
use crate::cli::{ListFormat, PluginCheck};
use crate::conformance::{self, Outcome};
use crate::finding::Misuse;
use crate::project::Project;
use crate::{render, result};

pub fn list(project: &Project, format: ListFormat) -> Result<Exit, Misuse> {
    let plugins: Vec<_> = project.plugins.iter().map(result::Plugin::from).collect();
    output::print(&match format {
        ListFormat::Text => render::plugins(&plugins),
        ListFormat::Json => render::json(&plugins),
    })?;
    Ok(super::refuse_crashes(project).unwrap_or(Exit::Success))
}

pub fn check(options: &PluginCheck) -> Result<Exit, Misuse> {
    let project = Project::for_plugin(&options.plugin)?;
    let [plugin] = &project.plugins[..] else {
        return Ok(super::refuse_crashes(&project).map_or(Exit::Misuse, |_| Exit::Fail));
    };
    let mut exit = Exit::Success;
    for sample in &options.sample {
        let checks = conformance::check(&project, plugin, sample)?;
        output::print(&render::conformance(&plugin.into(), &project.tree.label(sample), &checks))?;
        if checks.iter().any(|(_, outcome)| matches!(outcome, Outcome::Failed(_))) {
            exit = Exit::Fail;
        }
    }
    Ok(exit)
}
