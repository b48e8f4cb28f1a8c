//! One verdict on mutation tests. The product is the command; `docs/architecture.md` shows how these stages fit.

mod ci;
mod cli;
mod commands;
mod config;
mod conformance;
mod disguise;
mod evidence;
mod finding;
mod forge;
mod git;
mod ledger;
mod limits;
mod manifest;
mod model;
mod paths;
mod plugin;
mod progress;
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

/// More would hold more reports in memory at once, and gain little.
const MOST_THREADS: usize = 8;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    let exit = start_threads().and_then(|()| commands::run(cli)).unwrap_or_else(|misuse| {
        commands::remark(&render::error(&misuse));
        commands::Exit::Misuse
    });
    ExitCode::from(exit as u8)
}

fn start_threads() -> Result<(), finding::Misuse> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
    pool.map_err(|error| finding::Misuse::Threads { cause: error.to_string() })
}
