use super::{Exit, output};
use crate::cli::Cli;
use crate::finding::Misuse;
use clap::CommandFactory;
use clap_complete::Shell;

pub fn run(shell: Shell) -> Result<Exit, Misuse> {
    // The generator panics if it cannot write, so it is not given standard output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mutjury", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
