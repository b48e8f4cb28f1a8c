//! The commands: each runs the stages in order and prints.

mod explain;
mod output;
mod report;
mod schema;
mod select;

pub use output::remark;

use crate::cli::{Cli, Command};
use crate::finding::Misuse;
use crate::project::Project;

#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    Fail = 1,
    Misuse = 2,
    Indeterminate = 3,
}

pub fn run(cli: Cli) -> Result<Exit, Misuse> {
    if let Some(folder) = &cli.folder {
        let fault =
            |error: std::io::Error| Misuse::Folder { path: folder.display().to_string(), cause: error.to_string() };
        std::env::set_current_dir(folder).map_err(fault)?;
    }
    let open = |engine: &Option<String>| Project::open(cli.config.as_deref(), engine.clone());
    match &cli.command {
        Command::Report(options) => report::run(&open(&options.change.engine)?, options),
        Command::Select(options) => select::run(&open(&options.change.engine)?, options),
        Command::Explain(options) => explain::run(&open(&None)?, options),
        Command::Schema { of } => schema::run(*of),
    }
}
