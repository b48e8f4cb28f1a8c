//! One verdict on mutation tests. The product is the command, and [`main`] is the only public item.
//!
//! Start reading at `pipeline/mod.rs`. `docs/architecture.md` gives each module's job and its
//! layer.

// Only `terminal` prints, so that all output is escaped and a closed pipe causes no panic.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod cache;
mod check;
mod ci;
mod cli;
mod compare;
mod config;
mod diagnostics;
mod files;
mod forge;
mod git;
mod hints;
mod ingest;
mod init;
mod model;
mod noise;
mod pairing;
mod pipeline;
mod plugin;
mod project;
mod publish;
mod recheck;
mod records;
mod regression;
mod render;
mod retry;
mod run;
mod schema;
mod scope;
mod select;
mod source;
mod summary;
mod terminal;
mod verdict;

/// Runs the command line of this process.
pub fn main() -> std::process::ExitCode {
    cli::main().into()
}
