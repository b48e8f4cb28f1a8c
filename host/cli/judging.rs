//! The options that say what changed, and how it is judged and shown.

use super::Lane;
use crate::model::Percent;
use crate::render::Format;
use crate::tree::Tree;
use crate::{scope, select};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "What changed")]
pub struct Change {
    /// Since the merge base with REF [default: a pull request's target, from the CI system]
    #[arg(long, value_name = "REF", group = "source", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    base: Option<String>,

    /// What this unified diff says; - reads standard input
    #[arg(long, value_name = "FILE", group = "source")]
    diff: Option<PathBuf>,

    /// Since this lane's baseline, the last good nightly run
    #[arg(long, group = "source")]
    since_baseline: bool,

    /// This file, from the repository root, the current folder or by a unique suffix (repeatable)
    #[arg(long, value_name = "PATH", group = "source")]
    target: Vec<PathBuf>,

    /// Only this engine: its inputs, and the files of its languages
    #[arg(long, value_name = "NAME")]
    pub engine: Option<String>,

    #[command(flatten)]
    pub lane: Lane,
}

#[derive(Args)]
pub struct Judging {
    #[command(flatten)]
    pub change: Change,

    /// Which mutants to judge [default: auto]
    #[arg(long)]
    pub scope: Option<ScopeChoice>,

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

    /// Whether a changed file may lack mutants without an explanation
    #[arg(long, value_name = "POLICY", default_value = "deny", help_heading = "Gates")]
    pub unmeasured: Unmeasured,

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

impl Change {
    pub fn request(&self) -> select::Request {
        match (self.base.clone(), self.diff.clone()) {
            (Some(base), _) => select::Request::Base(base),
            (_, Some(diff)) => select::Request::diff(&diff),
            _ if self.since_baseline => select::Request::Baseline { lane: self.lane.name().into(), commit: None },
            _ if self.target.is_empty() => select::Request::Unsaid,
            _ => select::Request::Targets(self.target.clone()),
        }
    }
}

impl Judging {
    /// None for `auto`.
    pub fn mode(&self) -> Option<scope::Mode> {
        self.scope.and_then(ScopeChoice::mode)
    }

    pub fn own_output(&self, tree: &Tree) -> Vec<String> {
        self.out.iter().map(|(_, path)| tree.label(path)).collect()
    }
}

impl ScopeChoice {
    fn mode(self) -> Option<scope::Mode> {
        match self {
            Self::Auto => None,
            Self::Files => Some(scope::Mode::Files),
            Self::Lines => Some(scope::Mode::Lines),
            Self::All => Some(scope::Mode::All),
        }
    }
}

fn output(text: &str) -> Result<(Format, PathBuf), String> {
    let names: Vec<_> =
        Format::value_variants().iter().filter_map(|it| Some(it.to_possible_value()?.get_name().to_owned())).collect();
    let parsed = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let parsed = parsed.and_then(|(format, path)| Some((Format::from_str(format, false).ok()?, path.into())));
    parsed.ok_or_else(|| format!("expected FORMAT=PATH, where FORMAT is one of {}", names.join(", ")))
}
