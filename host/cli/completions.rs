//! `mutjury completions`: prints a shell's completion script.

use super::{Cli, Exit};
use crate::diagnostics::Error;
use crate::terminal;
use clap::CommandFactory;
use clap_complete::Shell;

pub const EXAMPLES: &str = "Examples:
  source <(mutjury completions bash)    # in ~/.bashrc
  mkdir -p ~/.config/fish/completions
  mutjury completions fish > ~/.config/fish/completions/mutjury.fish";

pub fn execute(shell: Shell) -> Result<Exit, Error> {
    // The generator panics if it cannot write, so it is not given standard output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mutjury", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Success)
}
