//! `mutjury doctor`: checks that `mutjury check` can give a verdict in this project.

use super::options::LaneArg;
use super::{Exit, GlobalArgs, values};
use crate::cache::Cache;
use crate::diagnostics::{DoctorSummary, Error};
use crate::pipeline::{self, DoctorOptions};
use crate::schema::ChangeRequest;
use crate::terminal::{self, escape};
use clap::Args;
use std::time::Duration;

pub const EXAMPLES: &str = "Examples:
  mutjury doctor                    # every engine, the base and the history
  mutjury doctor --engine mutmut    # one engine

Exit codes: 0 ready, 2 usage error, 3 a problem would make mutjury check indeterminate.";

#[derive(Args)]
pub struct DoctorArgs {
    /// The base to check, as for mutjury check [default: the one that mutjury check finds]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Check only this engine
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    #[command(flatten)]
    lane: LaneArg,
    /// Stop listing the mutants, or trying an engine's sample, after this time, such as 10m
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    timeout: Option<Duration>,
}

pub fn execute(global: &GlobalArgs, args: &DoctorArgs) -> Result<Exit, Error> {
    let project = global.open_with(None, args.engine.clone())?;
    let cache = Cache::open_if_available(&project.tree.root)?;
    let options = DoctorOptions {
        change: args.base.clone().map_or(ChangeRequest::CurrentBranch, ChangeRequest::Base),
        lane: args.lane.name(),
        timeout: args.timeout,
        cache: cache.as_ref(),
    };
    let findings = pipeline::examine(project, &options)?;
    for finding in &findings {
        terminal::print(&escape::line(&finding.to_string()))?;
    }
    let problems = findings.iter().filter(|finding| finding.is_problem()).count();
    terminal::print_message(&DoctorSummary { problems })?;
    Ok(if problems == 0 { Exit::Success } else { Exit::Indeterminate })
}
