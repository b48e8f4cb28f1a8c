//! The command line. The comments here are its help.

use crate::evidence::Keyed;
use crate::model::{Id, Percent};
use crate::render::Format;
use crate::{scope, select};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::{fmt::Display, path::PathBuf, str::FromStr};

const EXIT_CODES: &str = "Exit codes: 0 pass or not-applicable, 1 fail, 2 misuse, 3 indeterminate.";

/// One trustworthy verdict on mutation tests, whichever engines ran them.
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES, max_term_width = 100)]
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
    #[command(after_help = EXIT_CODES)]
    Report(Box<Report>),
    /// Say which production files the engines should mutate
    Select(Select),
    /// Show one survivor with its source, its tests, its hint and the entry that would accept it
    Explain(Explain),
    /// List the plugins, or test one
    #[command(subcommand)]
    Plugin(Plugin),
    /// Print a JSON Schema, or the plugin interface
    Schema { of: Schema },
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
#[command(next_help_heading = "What changed")]
pub struct Change {
    /// Since the merge base with REF [default: a pull request's target, from the CI system]
    #[arg(long, value_name = "REF", group = "source", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    base: Option<String>,

    /// What this unified diff says; - reads standard input
    #[arg(long, value_name = "FILE", group = "source")]
    diff: Option<PathBuf>,

    /// This file, from the repository root, the current folder or by a unique suffix (repeatable)
    #[arg(long, value_name = "PATH", group = "source")]
    target: Vec<PathBuf>,

    /// Only this engine: its inputs, and the files of its languages
    #[arg(long, value_name = "NAME")]
    pub engine: Option<String>,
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
    /// Reports, engines' folders, folders of CI artifacts, or globs [default: the configured ones, else those in the
    /// engines' usual places]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,

    #[command(flatten)]
    pub change: Change,

    /// Which mutants to judge
    #[arg(long, default_value = "auto")]
    pub scope: ScopeChoice,

    /// The lowest score that passes [default: 80, if no other gate is set]
    #[arg(long, value_name = "N", help_heading = "Gates")]
    pub threshold: Option<Percent>,

    /// The lowest score that each file must reach
    #[arg(long, value_name = "N", help_heading = "Gates")]
    pub file_threshold: Option<Percent>,

    /// The most survivors that pass
    #[arg(long, value_name = "N", help_heading = "Gates")]
    pub max_survivors: Option<u64>,

    /// The most new survivors that pass
    #[arg(long, value_name = "N", requires = "compare", help_heading = "Gates")]
    pub max_new: Option<u64>,

    /// An earlier JSON result, against which survivors are new, known or fixed
    #[arg(long, value_name = "RESULT", help_heading = "Gates")]
    pub compare: Option<PathBuf>,

    /// Exit 0 on fail; indeterminate still exits 3
    #[arg(long, help_heading = "Gates")]
    pub advisory: bool,

    /// The name of this gate, where a project has several
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = lane, help_heading = "Gates")]
    pub lane: String,

    /// How many shards each sweep, or this one, has (repeatable)
    #[arg(long, value_name = "[SWEEP=]N", value_parser = keyed::<u64>, help_heading = "Evidence")]
    pub shards: Vec<Keyed<u64>>,

    /// The engine's exit code, for all inputs or for one, named by path or engine (repeatable)
    #[arg(long, value_name = "[INPUT=]CODE", value_parser = keyed::<i32>, help_heading = "Evidence")]
    #[arg(allow_negative_numbers = true)]
    pub engine_exit: Vec<Keyed<i32>>,

    /// Whether a changed file may lack mutants without an explanation
    #[arg(long, value_name = "POLICY", default_value = "deny", help_heading = "Evidence")]
    pub unmeasured: Unmeasured,

    /// The folder that a report's paths start from (repeatable)
    #[arg(long, value_name = "[INPUT=]DIR", value_parser = keyed::<PathBuf>, help_heading = "Evidence")]
    pub root: Vec<Keyed<PathBuf>>,

    /// What to print
    #[arg(long, default_value = "text", help_heading = "Output")]
    pub format: Format,

    /// Also write this format to a file (repeatable)
    #[arg(long, value_name = "FORMAT=PATH", value_parser = output, help_heading = "Output")]
    pub out: Vec<(Format, PathBuf)>,

    /// How many survivors people see; JSON lists all [default: 10 in text and annotations, 30 in markdown]
    #[arg(long, value_name = "N", help_heading = "Output")]
    pub limit: Option<usize>,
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
pub enum ScopeChoice {
    /// What `select` would mutate
    Auto,
    /// Those of the changed files
    Files,
    /// Those that touch an added or changed line
    Lines,
    /// Every one
    All,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Unmeasured {
    Deny,
    Allow,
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

impl Change {
    pub fn request(&self) -> select::Request {
        match (self.base.clone(), self.diff.clone()) {
            (Some(base), _) => select::Request::Base(base),
            (_, Some(diff)) => select::Request::Diff(diff),
            _ if self.target.is_empty() => select::Request::Unsaid,
            _ => select::Request::Targets(self.target.clone()),
        }
    }
}

impl ScopeChoice {
    pub fn mode(self) -> Option<scope::Mode> {
        match self {
            Self::Auto => None,
            Self::Files => Some(scope::Mode::Files),
            Self::Lines => Some(scope::Mode::Lines),
            Self::All => Some(scope::Mode::All),
        }
    }
}

fn keyed<T: FromStr<Err: Display>>(text: &str) -> Result<Keyed<T>, String> {
    let (key, value) = text.rsplit_once('=').map_or((None, text), |(key, value)| (Some(key.into()), value));
    Ok(Keyed { key, value: value.parse().map_err(|error: T::Err| error.to_string())? })
}

fn id(text: &str) -> Result<Id, &'static str> {
    Id::parse(text).ok_or("expected the 12 hex digits that a report shows beside a survivor")
}

fn output(text: &str) -> Result<(Format, PathBuf), String> {
    let names: Vec<_> =
        Format::value_variants().iter().filter_map(|it| Some(it.to_possible_value()?.get_name().to_owned())).collect();
    let parsed = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let parsed = parsed.and_then(|(format, path)| Some((Format::from_str(format, false).ok()?, path.into())));
    parsed.ok_or_else(|| format!("expected FORMAT=PATH, where FORMAT is one of {}", names.join(", ")))
}

/// A lane's name goes into a comment's hidden marker, so it can hold nothing that would end one.
fn lane(name: &str) -> Result<String, &'static str> {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let is_valid = name.len() <= 100 && name.split(['-', '.', '/']).all(is_word);
    if is_valid { Ok(name.into()) } else { Err("expected letters, digits and `_`, joined by single `-`, `.` or `/`") }
}
