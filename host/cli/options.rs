//! The options that several commands share: what changed, and how it is judged.

use super::output::OutputArgs;
use super::values;
use crate::diagnostics::Error;
use crate::model::{DEFAULT_LANE, Gate, Percent, ScopeChoice, ScopeMode};
use crate::pipeline::JudgeOptions;
use crate::schema::ChangeRequest;
use crate::select;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "What changed")]
pub struct ChangeArgs {
    /// Use the changes since the merge base with REF [default: a pull request's target, from the CI
    /// system. Outside a pull request, check uses the default branch]
    #[arg(long, value_name = "REF", group = "source", value_parser = NonEmptyStringValueParser::new())]
    base: Option<String>,
    /// Use the changes in this unified diff; - reads standard input
    #[arg(long, value_name = "FILE", group = "source")]
    diff: Option<PathBuf>,
    /// Use the changes since this lane's baseline, the commit of its last good nightly run
    #[arg(long, group = "source")]
    since_baseline: bool,
    /// Use the changes since the newest commit in the history of HEAD that has a record
    #[arg(long, group = "source")]
    since_record: bool,
    /// Treat this file as changed, or only its lines :LINE or :FIRST-LAST; give its path, or an end
    /// of its path that is unique (repeatable)
    #[arg(long, value_name = "PATH[:LINES]", group = "source")]
    target: Vec<PathBuf>,
    /// Use mutjury.toml as it is in the base, so that the change cannot loosen its own gate
    #[arg(long)]
    pub config_from_base: bool,
    /// Use only this engine's reports, and only the files in its languages
    #[arg(long, value_name = "NAME")]
    pub engine: Option<String>,
    #[command(flatten)]
    pub lane: LaneArg,
}

#[derive(Args)]
pub struct LaneArg {
    /// The name of this check, if the project has several; each lane has its own comment, issue,
    /// baseline and records [default: default]
    #[arg(long = "lane", id = "lane", value_name = "NAME", value_parser = values::lane)]
    pub given: Option<String>,
}

#[derive(Args)]
pub struct JudgeArgs {
    #[command(flatten)]
    pub change: ChangeArgs,
    /// Which mutants to judge [default: change for check, and otherwise auto]
    #[arg(long, value_parser = values::scope())]
    scope: Option<ScopeChoice>,
    /// Store the outcomes as the record of HEAD, for `mutjury history push` to share
    #[arg(long)]
    pub record: bool,

    #[command(flatten)]
    pub gates: GateArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args, Clone, Serialize, Deserialize)]
#[command(next_help_heading = "Gates")]
pub struct GateArgs {
    /// The lowest score that passes [default: 80, if no other gate is set]
    #[arg(long, value_name = "N")]
    threshold: Option<Percent>,
    /// The lowest score that each file must reach
    #[arg(long, value_name = "N")]
    file_threshold: Option<Percent>,
    /// The largest number of survivors that passes
    #[arg(long, value_name = "N")]
    max_survivors: Option<u64>,
    /// The largest number of new survivors that passes
    #[arg(long, value_name = "N")]
    pub max_new: Option<u64>,
    /// Compare with this earlier JSON result, to tell which survivors are new
    #[arg(long, value_name = "RESULT")]
    pub compare: Option<PathBuf>,
    /// Compare with the record of the base, or of its nearest recorded ancestor [default under
    /// --scope change, if there is a record]
    #[arg(long, conflicts_with = "compare")]
    pub compare_base: bool,
    /// Exit 0 if the verdict is fail; an indeterminate verdict still exits 3
    #[arg(long)]
    pub advisory: bool,
    /// Whether a changed file may have no mutants when nothing explains why [default: deny]
    #[arg(long, value_name = "POLICY")]
    unmeasured: Option<UnmeasuredPolicy>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
enum UnmeasuredPolicy {
    Deny,
    Allow,
}

impl ChangeArgs {
    /// clap has made sure that at most one of the options is given.
    pub fn request(&self) -> ChangeRequest {
        if let Some(base) = &self.base {
            ChangeRequest::Base(base.clone())
        } else if let Some(file) = &self.diff {
            select::read_diff_file(file)
        } else if self.since_baseline {
            ChangeRequest::NightlyBase { lane: self.lane.name().into(), commit: None }
        } else if self.since_record {
            ChangeRequest::SinceRecord { lane: self.lane.name().into(), commit: None }
        } else if !self.target.is_empty() {
            ChangeRequest::Targets(self.target.clone())
        } else {
            ChangeRequest::FromCi
        }
    }
}

impl LaneArg {
    pub fn name(&self) -> &str {
        self.given.as_deref().unwrap_or(DEFAULT_LANE)
    }
}

impl JudgeArgs {
    /// The scope that the options ask for. A target with lines asks for only those lines.
    pub fn scope(&self) -> Option<ScopeChoice> {
        let names_lines = self.change.target.iter().any(|target| select::target_has_lines(target));
        match self.scope {
            None | Some(ScopeChoice::Auto) if names_lines => Some(ScopeChoice::Lines),
            scope => scope,
        }
    }

    pub fn options(&self) -> JudgeOptions<'_> {
        let lane = self.change.lane.given.as_deref();
        JudgeOptions { scope: self.scope(), lane, ..self.gates.options() }
    }
}

impl GateArgs {
    /// The options that judge the evidence in its own scope and lane.
    pub fn options(&self) -> JudgeOptions<'_> {
        let &Self { threshold, file_threshold, max_survivors, max_new, .. } = self;
        JudgeOptions {
            gate: Gate { threshold, file_threshold, max_survivors, max_new, ..Gate::default() },
            compare: self.compare.as_deref(),
            compare_base: self.compare_base,
            allow_unmeasured: self.unmeasured == Some(UnmeasuredPolicy::Allow),
            ..JudgeOptions::default()
        }
    }

    /// Fails if `--max-new` has nothing to compare with. `scope` is `None` for `--scope auto`.
    pub fn check_max_new(&self, scope: Option<ScopeMode>) -> Result<(), Error> {
        let is_compared =
            self.compare.is_some() || self.compare_base || scope == Some(ScopeMode::Change);
        if self.max_new.is_some() && !is_compared {
            return Err(Error::MaxNewWithoutCompare);
        }
        Ok(())
    }

    /// Takes each option that was not given from `defaults`.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            threshold: self.threshold.or(defaults.threshold),
            file_threshold: self.file_threshold.or(defaults.file_threshold),
            max_survivors: self.max_survivors.or(defaults.max_survivors),
            max_new: self.max_new.or(defaults.max_new),
            compare_base: self.compare_base || (defaults.compare_base && self.compare.is_none()),
            compare: self.compare.or(defaults.compare.filter(|_| !self.compare_base)),
            advisory: self.advisory || defaults.advisory,
            unmeasured: self.unmeasured.or(defaults.unmeasured),
        }
    }
}
