//! `mutjury select`: prints the production files that the engines should mutate.

use super::options::ChangeArgs;
use super::{Exit, GlobalArgs, exit};
use crate::diagnostics::{Error, Reason};
use crate::model::SelectionMode;
use crate::{render, schema, select, summary, terminal};
use clap::{Args, ValueEnum};

pub const EXAMPLES: &str = "Examples:
  mutjury select --base main
  mutjury select --base main --engine stryker --format nul    # for xargs -0";

#[derive(Args)]
pub struct SelectArgs {
    /// How to print the selection
    #[arg(long, default_value = "text")]
    format: SelectFormat,
    #[command(flatten)]
    change: ChangeArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum SelectFormat {
    Text,
    Json,
    /// Only the paths, each followed by a NUL byte
    Nul,
}

pub fn execute(global: &GlobalArgs, args: &SelectArgs) -> Result<Exit, Error> {
    let change = args.change.request();
    let project = global.open_project_for(&args.change, &change)?;
    // The files of a plugin that failed to load are unknown, so no list of files would be complete.
    if !project.plugin_failures.is_empty() {
        return Ok(exit::show_problems(&project.plugin_failures));
    }
    let selection = select::select(project, &change, &[])?;
    // A missing base usually selects every file, which is safe. A missing baseline or record
    // selects no file, and that must not look as if nothing had changed.
    if selection.mode == SelectionMode::Skip && selection.is_diff_unavailable() {
        return Ok(exit::show_problems(&[Reason::DiffUnavailable(selection.reason)]));
    }
    for warning in selection.warnings() {
        terminal::eprint_warning(&warning);
    }

    let document = summary::selection(selection);
    let text = match args.format {
        SelectFormat::Text => render::selection::with_paths(&document),
        SelectFormat::Json => schema::to_json(&document),
        SelectFormat::Nul => {
            terminal::eprint(&render::selection::without_paths(&document));
            document.paths.iter().flat_map(|path| [path, "\0"]).collect()
        }
    };
    terminal::print(&text)?;
    Ok(Exit::Success)
}
