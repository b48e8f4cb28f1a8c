//! The command line. The comments here are its help.

mod baseline;
mod examples;
mod judging;
mod publish;
mod run;

pub use baseline::*;
pub use judging::*;
pub use publish::*;
pub use run::*;

use crate::evidence::Keyed;
use crate::model::{self, Id};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::{fmt::Display, path::PathBuf, str::FromStr, time::Duration};

/// One trustworthy verdict on mutation tests, whichever engines ran them.
#[derive(Parser)]
#[command(version, after_help = examples::MUTJURY, max_term_width = 100)]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = "Global options")]
    pub folder: Option<PathBuf>,

    /// Read this in place of mutjury.toml at the repository root
    #[arg(long, value_name = "FILE", global = true, help_heading = "Global options")]
    pub config: Option<PathBuf>,

    /// Load a third-party plugin (repeatable)
    #[arg(long = "plugin", value_name = "FILE", global = true, help_heading = "Global options")]
    pub plugins: Vec<PathBuf>,

    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Judge the engines' reports
    #[command(after_help = examples::REPORT)]
    Report(Box<Report>),
    /// Select, run the engines in a disposable copy, and judge
    #[command(after_help = examples::RUN)]
    Run(Box<Run>),
    /// Say which production files the engines should mutate
    #[command(after_help = examples::SELECT)]
    Select(Select),
    /// Show one survivor with its source, its tests, its hint and the entry that would accept it
    #[command(after_help = examples::EXPLAIN)]
    Explain(Explain),
    /// Post a saved result to GitHub, GitLab or Gitea
    #[command(subcommand, after_help = examples::COMMENT)]
    Publish(Publish),
    /// Keep the commit of the last good nightly run
    #[command(subcommand, after_help = examples::BASELINE)]
    Baseline(Baseline),
    /// Update a table of when each package was last green
    #[command(after_help = examples::LEDGER)]
    Ledger(Ledger),
    /// List the plugins, or test one
    #[command(subcommand, after_help = examples::PLUGIN)]
    Plugin(Plugin),
    /// Print a JSON Schema, or the plugin interface
    #[command(after_help = examples::SCHEMA)]
    Schema { of: Schema },
    /// Print a shell's completions for mutjury
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Plugin {
    /// Show each plugin, and which files it can be lent
    List {
        /// How to print the list
        #[arg(long, default_value = "text")]
        format: ListFormat,
    },
    /// Test a plugin against the interface; exits 1 if it falls short
    Check(PluginCheck),
}

#[derive(Args)]
pub struct PluginCheck {
    /// A .wasm file, or the name of a built-in plugin
    #[arg(value_name = "FILE")]
    pub plugin: PathBuf,

    /// A report of its engine; run where the source is, so that positions are checked too (repeatable)
    #[arg(long, value_name = "INPUT", required = true)]
    pub sample: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Lane {
    /// The name of this gate, where a project has several [default: default]
    #[arg(long = "lane", id = "lane", value_name = "NAME", value_parser = lane)]
    pub given: Option<String>,
}

#[derive(Args)]
pub struct Select {
    /// How to print the selection
    #[arg(long, default_value = "text")]
    pub format: SelectFormat,

    #[command(flatten)]
    pub change: Change,
}

#[derive(Args)]
pub struct Report {
    /// Reports, engines' folders, folders of CI artifacts, globs, or - [default: the configured ones, else those in the
    /// engines' usual places]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub judging: Judging,

    /// How many shards each sweep, or this one, has (repeatable)
    #[arg(long, value_name = "[SWEEP=]N", value_parser = keyed::<u64>, help_heading = "Evidence")]
    pub shards: Vec<Keyed<u64>>,

    /// The engine's exit code, for all inputs or for one, named by path or engine (repeatable)
    #[arg(long, value_name = "[INPUT=]CODE", value_parser = keyed::<i32>, help_heading = "Evidence")]
    #[arg(allow_negative_numbers = true)]
    pub engine_exit: Vec<Keyed<i32>>,

    /// The folder that a report's paths start from (repeatable)
    #[arg(long, value_name = "[INPUT=]DIR", value_parser = keyed::<PathBuf>, help_heading = "Evidence")]
    pub root: Vec<Keyed<PathBuf>>,
}

#[derive(Args)]
pub struct Explain {
    /// The survivor's id, as a report shows it
    #[arg(value_parser = id)]
    pub id: Id,

    /// A saved JSON result, or reports as `report` takes them [default: as for `report`]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    /// The folder that a report's paths start from (repeatable)
    #[arg(long, value_name = "[INPUT=]DIR", value_parser = keyed::<PathBuf>)]
    pub root: Vec<Keyed<PathBuf>>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SelectFormat {
    Text,
    Json,
    /// The paths alone, each ended by a NUL byte
    Nul,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Schema {
    Result,
    Selection,
    Config,
    Common,
    /// In WIT
    Plugin,
}

impl Lane {
    pub fn name(&self) -> &str {
        self.given.as_deref().unwrap_or(model::DEFAULT_LANE)
    }
}

fn keyed<T: FromStr<Err: Display>>(text: &str) -> Result<Keyed<T>, String> {
    let (key, value) = text.rsplit_once('=').map_or((None, text), |(key, value)| (Some(key.into()), value));
    Ok(Keyed { key, value: value.parse().map_err(|error: T::Err| error.to_string())? })
}

/// A bare number counts seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let span = text.parse().or_else(|_| format!("{text}s").parse::<jiff::SignedDuration>());
    let duration = span.ok().and_then(|span| Duration::try_from(span).ok());
    duration
        .filter(|it| !it.is_zero() && it.as_secs() <= u32::MAX.into())
        .ok_or("expected a time such as 90s, 20m or 1h30m")
}

fn id(text: &str) -> Result<Id, &'static str> {
    Id::parse(text).ok_or("expected the 12 hex digits that a report shows beside a survivor")
}

fn lane(name: &str) -> Result<String, &'static str> {
    let expected = "expected letters, digits and `_`, joined by single `-`, `.` or `/`";
    if model::is_lane(name) { Ok(name.into()) } else { Err(expected) }
}
