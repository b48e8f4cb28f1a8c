//! The commands: each runs the stages in order and prints.

mod baseline;
mod completions;
mod explain;
mod ledger;
mod output;
mod plugin;
mod publish;
mod report;
mod run;
mod schema;
mod select;

pub use output::remark;

use crate::cli::{Baseline, Cli, Command, Plugin};
use crate::finding::{Misuse, Reason};
use crate::project::{self, Project};
use crate::result::Document;
use std::{fmt::Display, mem::ManuallyDrop, path::Path};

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
    // Taking a large repository apart again would only delay the exit.
    let keep = |engine| open(engine).map(ManuallyDrop::new);
    match &cli.command {
        Command::Report(options) => report::run(&*keep(&options.judging.change.engine)?, options),
        Command::Run(options) => run::run(open(&options.judging.change.engine)?, options),
        Command::Select(options) => select::run(&*keep(&options.change.engine)?, options),
        Command::Explain(options) => explain::run(&open(&None)?, options),
        Command::Publish(command) => publish::run(command),
        Command::Ledger(options) => ledger::run(options),
        Command::Baseline(command) => {
            let repository = project::look_around()?.0.ok();
            match command {
                Baseline::Set(options) => baseline::set(repository.as_ref(), options),
                Baseline::Show(lane) => baseline::show(repository.as_ref(), lane.name()),
            }
        }
        Command::Plugin(Plugin::List { format }) => plugin::list(&open(&None)?, *format),
        Command::Plugin(Plugin::Check(options)) => plugin::check(options),
        Command::Schema { of } => schema::run(*of),
        Command::Completions { shell } => completions::run(*shell),
    }
}

/// A plugin that never described itself leaves its engine's files unknown, so no list of files would be whole.
fn refuse_crashes(project: &Project) -> Option<Exit> {
    project.crashes.iter().map(give_up).reduce(|_, exit| exit)
}

/// For a command that has no result to hold the reason.
fn give_up(reason: &Reason) -> Exit {
    remark(&crate::render::reason(reason));
    Exit::Indeterminate
}

/// Says what a command did, or why it could not.
fn finish(outcome: Result<impl Display, impl Display>) -> Result<Exit, Misuse> {
    match outcome {
        Ok(done) => output::print(&crate::render::step(&done)).map(|()| Exit::Success),
        Err(fault) => {
            remark(&crate::render::error(&fault));
            Ok(Exit::Indeterminate)
        }
    }
}

fn read_result(file: &Path) -> Result<Document<'static>, Exit> {
    Document::read(file).map_err(|fault| give_up(&Reason::BadResult { input: file.display().to_string(), fault }))
}
