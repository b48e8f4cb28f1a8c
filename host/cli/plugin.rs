//! `mutjury plugin`: lists the plugins, or tests one.

use super::plugin_check::{self, CheckOutcome};
use super::{Exit, GlobalArgs, exit};
use crate::diagnostics::Error;
use crate::project::Project;
use crate::{render, schema, summary, terminal};
use clap::{Args, Subcommand, ValueEnum};
use std::path::PathBuf;

pub const EXAMPLES: &str = "Examples:
  mutjury plugin list
  mutjury plugin check stryker --sample web/reports/mutation/mutation.json";

#[derive(Subcommand)]
pub enum PluginCommand {
    /// List the plugins, and the kinds of file that each may read
    List {
        /// How to print the list
        #[arg(long, default_value = "text")]
        format: ListFormat,
    },
    /// Test that a plugin reads reports correctly, and exit 1 if a test fails
    Check(PluginCheckArgs),
}

#[derive(Args)]
pub struct PluginCheckArgs {
    /// A .wasm file, or the name of a built-in plugin
    #[arg(value_name = "FILE")]
    plugin: PathBuf,
    /// A report from the plugin's engine. Run the check in the report's project, so that the
    /// mutants' positions are checked too (repeatable)
    #[arg(long, value_name = "INPUT", required = true)]
    sample: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
}

pub fn execute(global: &GlobalArgs, command: &PluginCommand) -> Result<Exit, Error> {
    match command {
        PluginCommand::List { format } => list(global.open_project()?, *format),
        PluginCommand::Check(args) => check(args),
    }
}

fn list(project: &Project, format: ListFormat) -> Result<Exit, Error> {
    let plugins: Vec<_> = project.plugins.iter().map(summary::plugin_entry).collect();
    let text = match format {
        ListFormat::Text => render::plugin_list::render(&plugins),
        ListFormat::Json => schema::to_json(&plugins),
    };
    terminal::print(&text)?;
    Ok(exit::show_problems(&project.plugin_failures))
}

fn check(args: &PluginCheckArgs) -> Result<Exit, Error> {
    let project = Project::for_plugin(&args.plugin)?;
    let [plugin] = &project.plugins[..] else {
        // A plugin that crashes while it describes itself has failed the check.
        exit::show_problems(&project.plugin_failures);
        return Ok(if project.plugin_failures.is_empty() { Exit::UsageError } else { Exit::Fail });
    };
    let mut exit = Exit::Success;
    for sample in &args.sample {
        let checks = plugin_check::check(&project, plugin, sample)?;
        let entry = summary::plugin_entry(plugin);
        terminal::print(&plugin_check::render(&entry, &project.tree.label(sample), &checks))?;
        if checks.iter().any(|(_, outcome)| matches!(outcome, CheckOutcome::Failed(_))) {
            exit = Exit::Fail;
        }
    }
    Ok(exit)
}
