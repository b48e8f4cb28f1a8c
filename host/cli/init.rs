//! `mutjury init`: shows what the project lacks for `mutjury check`, and writes it.

use super::{Exit, GlobalArgs};
use crate::diagnostics::{Error, InitError};
use crate::init::{self, ActionAddress, CiSystem, InitOptions, InitText};
use crate::terminal;
use clap::{Args, ValueEnum};

pub const EXAMPLES: &str = "Examples:
  mutjury init --dry-run               # show the plan, and write nothing
  mutjury init --yes --ci none         # set up the engines, without a question or a workflow
  mutjury init --yes --ci github --action example/mutjury@v0.1.0";

#[derive(Args)]
pub struct InitArgs {
    /// Write a workflow for this forge [default: that of the remote]
    #[arg(long, value_name = "FORGE")]
    ci: Option<CiChoice>,
    /// Where the workflow gets mutjury: OWNER/REPOSITORY@TAG on GitHub, the same after a server's
    /// URL, or ./FOLDER [default: the release that this program is from]
    #[arg(long, value_name = "ADDRESS")]
    action: Option<ActionAddress>,
    /// Write the changes without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the changes, and write none
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum CiChoice {
    Github,
    Gitlab,
    Gitea,
    None,
}

pub fn execute(global: &GlobalArgs, args: &InitArgs) -> Result<Exit, Error> {
    let project = global.open_project()?;
    let ci = match args.ci {
        Some(CiChoice::Github) => Some(CiSystem::Github),
        Some(CiChoice::Gitlab) => Some(CiSystem::Gitlab),
        Some(CiChoice::Gitea) => Some(CiSystem::Gitea),
        Some(CiChoice::None) => None,
        None => CiSystem::of_project(project),
    };
    let options = InitOptions { ci, is_ci_chosen: args.ci.is_some(), action: args.action.clone() };
    let plan = init::plan(project, &options)?;
    terminal::print_message(&InitText::Plan(&plan))?;

    if !plan.files.is_empty() && !args.dry_run {
        if !args.yes {
            let answer = terminal::ask(&InitText::Question).ok_or(InitError::NoAnswer)?;
            if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
                terminal::print_message(&InitText::Declined)?;
                return Ok(Exit::Success);
            }
        }
        plan.files.write()?;
        terminal::print_message(&InitText::Written(&plan))?;
    }
    let is_in_root = std::env::current_dir().is_ok_and(|folder| folder == project.tree.root);
    terminal::print_message(&InitText::NextSteps { plan: &plan, is_in_root })?;
    Ok(Exit::Success)
}
