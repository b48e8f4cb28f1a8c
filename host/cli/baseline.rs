//! `mutjury baseline`: sets or shows the commit of a lane's last good nightly run.

use super::options::LaneArg;
use super::publish::{finish, read_result};
use super::{Exit, exit};
use crate::diagnostics::{
    Error, NightlyBaseError, NightlyBaseUpdate, Reason, SelectionReason, SkipReason, Warning,
};
use crate::git::Repository;
use crate::model::{DEFAULT_LANE, ScopeMode, Verdict};
use crate::schema::ResultDocument;
use crate::{project, terminal};
use clap::{Args, Subcommand};
use std::path::PathBuf;

pub const EXAMPLES: &str = "Examples:
  mutjury baseline set --lane nightly --push          # start from this commit
  mutjury baseline set --result result.json --push    # move on, if the night was good
  mutjury baseline show --lane nightly";

#[derive(Subcommand)]
pub enum BaselineCommand {
    /// Point refs/mutjury/LANE at a commit, or at the head of a good result
    Set(SetArgs),
    /// Print the commit that --since-baseline starts from; exits 3 if there is none
    Show(LaneArg),
}

#[derive(Args)]
pub struct SetArgs {
    /// The commit [default: HEAD]
    #[arg(value_name = "REV", conflicts_with = "result")]
    revision: Option<String>,

    /// A saved JSON result. Its lane's baseline moves only if it is of a full run or a nightly delta, and is good
    #[arg(long, value_name = "RESULT")]
    result: Option<PathBuf>,

    /// Send it to the remote, where --since-baseline looks first
    #[arg(long)]
    push: bool,

    #[command(flatten)]
    lane: LaneArg,
}

pub fn execute(command: &BaselineCommand) -> Result<Exit, Error> {
    let repository = project::find_repository()?.ok();
    match command {
        BaselineCommand::Set(args) => set(repository.as_ref(), args),
        BaselineCommand::Show(lane) => show(repository.as_ref(), lane.name()),
    }
}

fn show(repository: Option<&Repository>, lane: &str) -> Result<Exit, Error> {
    match repository
        .ok_or(NightlyBaseError::NoRepository)
        .and_then(|repository| repository.baseline(lane, None))
    {
        Ok(baseline) => {
            baseline
                .unasked
                .into_iter()
                .for_each(|cause| terminal::eprint_warning(&Warning::LocalBaseline { cause }));
            terminal::print(&format!("{}\n", baseline.commit)).map(|()| Exit::Success)
        }
        Err(error) => {
            Ok(exit::show_problems(&[Reason::DiffUnavailable(SelectionReason::NoBaseline {
                lane: lane.into(),
                error,
            })]))
        }
    }
}

fn set(repository: Option<&Repository>, options: &SetArgs) -> Result<Exit, Error> {
    let (lane, revision) = match options.result.as_deref().map(read_result) {
        None => (options.lane.name().into(), Ok(options.revision.clone().unwrap_or("HEAD".into()))),
        Some(Err(exit)) => return Ok(exit),
        Some(Ok(result)) => (result.lane.clone(), good_head(result)),
    };
    if let Some(file) = options
        .result
        .as_ref()
        .filter(|_| options.lane.given.as_ref().is_some_and(|it| *it != lane))
    {
        return Err(Error::OtherLane { input: file.display().to_string(), lane });
    }
    let step = match revision {
        Ok(revision) => {
            let found =
                repository.and_then(|repository| Some((repository, repository.commit(&revision)?)));
            let (repository, commit) = found.ok_or(Error::UnknownCommit { revision })?;
            move_to(repository, lane, commit, options.push)
        }
        Err(why) => Ok(NightlyBaseUpdate::Skipped { lane, reason: why }),
    };
    finish(step)
}

/// A pull request's result says nothing of the commits between the baseline and its base.
fn good_head(
    ResultDocument { verdict, scope, lane, .. }: ResultDocument,
) -> Result<String, SkipReason> {
    match verdict {
        Verdict::Fail | Verdict::Indeterminate => Err(SkipReason::NotGreen),
        _ if scope.mode != ScopeMode::All && !scope.since_baseline => {
            Err(SkipReason::JudgesAChange)
        }
        // A lane with a name of its own may well be one engine's.
        _ if scope.only_engine.is_some() && lane == DEFAULT_LANE => {
            Err(SkipReason::JudgesOneEngine)
        }
        _ => scope.head.ok_or(SkipReason::NoCommit),
    }
}

fn move_to(
    repository: &Repository,
    lane: String,
    commit: String,
    push: bool,
) -> Result<NightlyBaseUpdate, NightlyBaseUpdate> {
    let remote =
        push.then(|| repository.usual_remote().ok_or(NightlyBaseUpdate::NoRemote)).transpose()?;
    if let Err(cause) = repository.set_baseline(&lane, &commit) {
        return Err(NightlyBaseUpdate::Failed { lane, cause });
    }
    if let Some(remote) = &remote
        && let Err(cause) = repository.push_baseline(&lane, &commit, remote)
    {
        return Err(NightlyBaseUpdate::NotPushed { lane, remote: remote.clone(), cause });
    }
    Ok(NightlyBaseUpdate::Set { lane, commit, remote })
}
