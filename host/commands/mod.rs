//! The commands: each runs the stages in order and prints.

mod explain;
mod output;
mod plugin;
mod report;
mod schema;
mod select;

pub use output::remark;

use crate::cli::{Cli, Command, Plugin};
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
    let open = |engine: &Option<String>| Project::open(cli.config.as_deref(), &cli.plugins, engine.clone());
    match &cli.command {
        Command::Report(options) => report::run(&open(&options.change.engine)?, options),
        Command::Select(options) => select::run(&open(&options.change.engine)?, options),
        Command::Explain(options) => explain::run(&open(&None)?, options),
        Command::Plugin(Plugin::List { format }) => plugin::list(&open(&None)?, *format),
        Command::Plugin(Plugin::Check(options)) => plugin::check(options),
        Command::Schema { of } => schema::run(*of),
    }
}

/// A plugin that never described itself leaves its engine's files unknown, so no list of files would be whole.
fn refuse_crashes(project: &Project) -> Option<Exit> {
    project.crashes.iter().for_each(|crash| remark(&crate::render::reason(crash)));
    (!project.crashes.is_empty()).then_some(Exit::Indeterminate)
}
