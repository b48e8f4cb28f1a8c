//! The command line. Each command has a file with its options, its examples and its body.
//!
//! The doc comments on the clap types are the text of `--help`, and a test runs every example.

mod accept;
mod baseline;
mod cache;
mod completions;
mod doctor;
mod exit;
mod explain;
mod history;
mod init;
mod ledger;
mod options;
mod output;
mod page;
mod plugin;
mod plugin_check;
mod publish;
mod repeated_options;
mod report;
mod retry;
mod run;
mod run_and_keep;
mod saved_result;
mod schema;
mod select;
mod survivor_name;
mod survivor_search;
mod values;

use crate::config::Config;
use crate::diagnostics::Error;
use crate::project::Project;
use crate::schema::ChangeRequest;
use crate::{pipeline, terminal};
use clap::{Args, Parser, Subcommand};
use exit::{Exit, with_exit_codes};
use options::ChangeArgs;
use std::path::PathBuf;

/// More threads would keep more reports in memory at once, and gain little.
const MAX_THREADS: usize = 8;

const EXAMPLES: &str = "Examples:
  mutjury init --dry-run        # show what this project needs before its first check
  mutjury check                 # try the mutants of what this branch changed, and judge them
  mutjury retry                 # try the survivors again, after you wrote tests for them
  mutjury run --scope all       # mutate the whole project, and judge it
  mutjury report --base main    # judge the reports that the engines have written
  mutjury help report           # each command has its own examples";

/// One trustworthy verdict on mutation tests, whichever engines ran them.
#[derive(Parser)]
#[command(version, after_help = with_exit_codes(EXAMPLES), max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    global: GlobalArgs,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args, Default)]
struct GlobalArgs {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    folder: Option<PathBuf>,
    /// Read this configuration instead of mutjury.toml at the repository root
    #[arg(long, value_name = "FILE", global = true, help_heading = "Global options")]
    config: Option<PathBuf>,
    /// Load a third-party plugin (repeatable)
    #[arg(long = "plugin", value_name = "FILE", global = true, help_heading = "Global options")]
    plugins: Vec<PathBuf>,
    /// Explain on standard error how the base, roots, shards and each file's status were decided
    #[arg(short, long, global = true, help_heading = "Global options")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Write the settings that the engines lack and a workflow for CI, and say what to install
    #[command(after_help = init::EXAMPLES)]
    Init(init::InitArgs),
    /// Check that each engine works, that the base and the history can be reached, and count the
    /// mutants
    #[command(after_help = doctor::EXAMPLES)]
    Doctor(doctor::DoctorArgs),
    /// Try only the mutants of the code that this branch changed, and judge them
    #[command(after_help = with_exit_codes(run::CHECK_EXAMPLES))]
    Check(Box<run::RunArgs>),
    /// Try the last run's survivors against the current tests, and bring its verdict up to date
    #[command(after_help = with_exit_codes(retry::EXAMPLES))]
    Retry(Box<retry::RetryArgs>),
    /// Judge the reports of engines that have already run
    #[command(after_help = with_exit_codes(report::EXAMPLES))]
    Report(Box<report::ReportArgs>),
    /// Run the engines on the changed files or on everything, in a disposable copy, and judge their
    /// reports
    #[command(after_help = with_exit_codes(run::EXAMPLES))]
    Run(Box<run::RunArgs>),
    /// List the production files that the engines should mutate
    #[command(after_help = select::EXAMPLES)]
    Select(select::SelectArgs),
    /// Show one survivor with its source, its tests, its hint and the configuration entry that
    /// would accept it
    #[command(after_help = explain::EXAMPLES)]
    Explain(survivor_search::SurvivorSearch),
    /// Open the last run in the browser, with each survivor in its source
    #[command(after_help = page::EXAMPLES)]
    Show(page::ShowPageArgs),
    /// Add an entry to mutjury.toml that accepts a survivor which no test can kill
    #[command(after_help = accept::EXAMPLES)]
    Accept(accept::AcceptArgs),
    /// Post a saved result to GitHub, GitLab or Gitea
    #[command(subcommand, after_help = publish::after_help(publish::COMMENT_EXAMPLES))]
    Publish(publish::PublishCommand),
    /// Push, show or prune the records, which keep the outcomes of each commit in the repository
    #[command(subcommand, after_help = history::EXAMPLES)]
    History(history::HistoryCommand),
    /// Set or show the baseline, which is the commit of the last good nightly run
    #[command(subcommand, after_help = baseline::EXAMPLES)]
    Baseline(baseline::BaselineCommand),
    /// Update the ledger, a markdown table of when each package last passed
    #[command(after_help = ledger::EXAMPLES)]
    Ledger(ledger::LedgerArgs),
    /// Show or clear the builds and the last runs that are kept between runs
    #[command(subcommand, after_help = cache::EXAMPLES)]
    Cache(cache::CacheCommand),
    /// List the plugins, or test one
    #[command(subcommand, after_help = plugin::EXAMPLES)]
    Plugin(plugin::PluginCommand),
    /// Print a JSON Schema, or the plugin interface
    #[command(after_help = schema::EXAMPLES)]
    Schema { of: schema::SchemaName },
    /// Print a shell's completions for mutjury
    #[command(after_help = completions::EXAMPLES)]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> Exit {
    match execute(Cli::parse()) {
        Ok(exit) => exit,
        Err(error) => {
            terminal::eprint_error(&error);
            Exit::UsageError
        }
    }
}

fn execute(Cli { global, command }: Cli) -> Result<Exit, Error> {
    if global.verbose {
        terminal::enable_verbose_output();
    }
    start_threads()?;
    if let Some(folder) = &global.folder
        && let Err(error) = std::env::set_current_dir(folder)
    {
        return Err(Error::Folder { path: folder.display().to_string(), cause: error.to_string() });
    }
    match &command {
        Command::Init(args) => init::execute(&global, args),
        Command::Doctor(args) => doctor::execute(&global, args),
        Command::Report(args) => report::execute(&global, args),
        Command::Check(args) => run::execute(&global, args, run::Defaults::Check),
        Command::Run(args) => run::execute(&global, args, run::Defaults::Run),
        Command::Retry(args) => retry::execute(&global, args),
        Command::Select(args) => select::execute(&global, args),
        Command::Explain(args) => explain::execute(&global, args),
        Command::Show(args) => page::execute(args),
        Command::Accept(args) => accept::execute(&global, args),
        Command::Cache(command) => cache::execute(command),
        Command::Publish(command) => publish::execute(command),
        Command::History(command) => history::execute(command),
        Command::Baseline(command) => baseline::execute(command),
        Command::Ledger(args) => ledger::execute(args),
        Command::Plugin(command) => plugin::execute(&global, command),
        Command::Schema { of } => schema::execute(*of),
        Command::Completions { shell } => completions::execute(*shell),
    }
}

fn start_threads() -> Result<(), Error> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| Error::Threads { cause: error.to_string() })
}

impl GlobalArgs {
    fn open_project(&self) -> Result<&'static mut Project, Error> {
        self.open_with(None, None)
    }

    /// Opens the project for a command that judges a change. `request` is what `args` ask for.
    fn open_project_for(
        &self,
        args: &ChangeArgs,
        request: &ChangeRequest,
    ) -> Result<&'static mut Project, Error> {
        self.open_with(args.config_from_base.then_some(request), args.engine.clone())
    }

    /// With `config_from_base`, the configuration is that from before this change. The project is
    /// never freed, because freeing a large one would only delay the exit.
    fn open_with(
        &self,
        config_from_base: Option<&ChangeRequest>,
        only_engine: Option<String>,
    ) -> Result<&'static mut Project, Error> {
        let mut config = None;
        if let Some(change) = config_from_base {
            config = pipeline::config_of_base(self.config.as_deref(), change)?;
        }
        let load_config = |tree: &_| match config {
            Some(config) => Ok(config),
            None => Config::load(self.config.as_deref(), tree),
        };
        Ok(Box::leak(Box::new(Project::open(load_config, &self.plugins, only_engine)?)))
    }
}
