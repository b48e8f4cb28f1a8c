//! One verdict on mutation tests. The product is the command; `docs/architecture.md` shows how these stages fit.

mod ci;
mod cli;
mod commands;
mod config;
mod conformance;
mod evidence;
mod finding;
mod forge;
mod git;
mod ledger;
mod manifest;
mod model;
mod paths;
mod plugin;
mod project;
mod publish;
mod render;
mod result;
mod run;
mod scope;
mod select;
mod tree;
mod verdict;

use clap::Parser;
use std::process::ExitCode;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let exit = commands::run(cli::Cli::parse()).unwrap_or_else(|misuse| {
        commands::remark(&render::error(&misuse));
        commands::Exit::Misuse
    });
    ExitCode::from(exit as u8)
}
