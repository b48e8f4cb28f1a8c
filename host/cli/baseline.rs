//! `mutjury baseline`: sets or shows the commit of a lane's last good nightly run.

use super::options::LaneArg;
use super::{Exit, exit, saved_result};
use crate::diagnostics::{
    Error, NightlyBaseError, NightlyBaseUpdate, Reason, SelectionReason, Warning,
};
use crate::git::Repository;
use crate::publish::baseline;
use crate::{project, terminal};
use clap::{Args, Subcommand};
use std::path::PathBuf;

pub const EXAMPLES: &str = "Examples:
  mutjury baseline set --lane nightly --push          # start from this commit
  mutjury baseline set --result result.json --push    # move on, if the night was good
  mutjury baseline show --lane nightly";

#[derive(Subcommand)]
pub enum BaselineCommand {
    /// Move the lane's baseline, refs/mutjury/LANE, to a commit or to the commit of a good result
    Set(SetArgs),
    /// Print the commit that --since-baseline starts from, or exit 3 if there is none
    Show(LaneArg),
}

#[derive(Args)]
pub struct SetArgs {
    /// The commit [default: HEAD]
    #[arg(value_name = "REV", conflicts_with = "result")]
    revision: Option<String>,

    /// A saved JSON result. The baseline moves to the result's commit only if the result comes from
    /// a full run or --since-baseline, and is pass or not-applicable
    #[arg(long, value_name = "RESULT")]
    result: Option<PathBuf>,

    /// Also push the baseline to the remote, where --since-baseline looks first
    #[arg(long)]
    push: bool,

    #[command(flatten)]
    lane: LaneArg,
}

pub fn execute(command: &BaselineCommand) -> Result<Exit, Error> {
    let repository = project::find_repository()?;
    match command {
        BaselineCommand::Set(args) => set(repository.as_ref(), args),
        BaselineCommand::Show(lane) => show(repository.as_ref(), lane.name()),
    }
}

fn show(repository: Option<&Repository>, lane: &str) -> Result<Exit, Error> {
    let found = match repository {
        Some(repository) => repository.find_baseline(lane, None),
        None => Err(NightlyBaseError::NoRepository),
    };
    match found {
        Ok(baseline) => {
            if let Some(cause) = baseline.remote_error {
                terminal::eprint_warning(&Warning::LocalBaseline { cause });
            }
            terminal::print(&format!("{}\n", baseline.commit))?;
            Ok(Exit::Success)
        }
        Err(error) => {
            let reason = SelectionReason::NoBaseline { lane: lane.into(), error };
            Ok(exit::show_problems(&[Reason::DiffUnavailable(reason)]))
        }
    }
}

fn set(repository: Option<&Repository>, args: &SetArgs) -> Result<Exit, Error> {
    let Some(path) = &args.result else {
        let revision = args.revision.clone().unwrap_or("HEAD".into());
        return set_to_revision(repository, args.lane.name().into(), revision, args.push);
    };
    let result = match saved_result::read(path) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    if args.lane.given.as_ref().is_some_and(|given| *given != result.lane) {
        return Err(Error::OtherLane { input: path.display().to_string(), lane: result.lane });
    }
    match baseline::next_commit(&result) {
        Ok(commit) => set_to_revision(repository, result.lane, commit, args.push),
        Err(reason) => {
            terminal::print_message(&NightlyBaseUpdate::Skipped { lane: result.lane, reason })?;
            Ok(Exit::Success)
        }
    }
}

fn set_to_revision(
    repository: Option<&Repository>,
    lane: String,
    revision: String,
    push: bool,
) -> Result<Exit, Error> {
    if let Some(repository) = repository
        && let Some(commit) = repository.commit(&revision)
    {
        return saved_result::show_outcome(baseline::move_to(repository, lane, commit, push));
    }
    Err(Error::UnknownCommit { revision })
}
