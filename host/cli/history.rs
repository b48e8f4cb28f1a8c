//! `mutjury history`: pushes, shows and prunes the records.

use super::options::LaneArg;
use super::{Exit, saved_result, values};
use crate::diagnostics::{Error, RecordError, Warning};
use crate::git::Repository;
use crate::records::{self, PruneChoice, RemoteAccess};
use crate::{project, render, schema, summary, terminal};
use clap::{Args, Subcommand, ValueEnum};
use jiff::{SignedDuration, Timestamp};
use std::num::NonZeroUsize;

pub const EXAMPLES: &str = "Examples:
  mutjury run --scope all --record --advisory         # once, on the main branch
  mutjury check --since-record --record --advisory    # on each push to that branch
  mutjury history push                                # after either of those
  mutjury history show
  mutjury history show --format badge > mutation-score.svg
  mutjury history prune --older-than 30";

#[derive(Subcommand)]
pub enum HistoryCommand {
    /// Push the records that --record has made in this clone
    Push {
        /// Push only the records of this lane [default: every lane]
        #[arg(long, value_name = "NAME", value_parser = values::lane)]
        lane: Option<String>,
    },
    /// Show the score and the survivors of the recorded commits in the history of HEAD
    Show(ShowArgs),
    /// Delete old records, in this clone and on the remote
    Prune(PruneArgs),
}

#[derive(Args)]
pub struct ShowArgs {
    /// The format to print
    #[arg(long, default_value = "text")]
    format: HistoryFormat,
    /// Show this package in place of the whole project
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// How many of the latest records to show [default: 20 in text, and 100 in JSON and the chart]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    lane: LaneArg,
}

#[derive(Clone, Copy, ValueEnum)]
enum HistoryFormat {
    Text,
    Json,
    /// An SVG chart of the score and the survivors over time
    #[value(alias = "svg")]
    Chart,
    /// An SVG badge with the latest score
    Badge,
}

#[derive(Args)]
pub struct PruneArgs {
    /// Delete just the records of these commits, whatever their age
    #[arg(value_name = "REV", conflicts_with = "older_than")]
    revisions: Vec<String>,
    /// Delete the records that were made more than DAYS ago, except the newest and the nearest one
    /// to HEAD
    #[arg(long, value_name = "DAYS", default_value = "365")]
    older_than: u16,
    /// Say how many records would be deleted, and delete none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    lane: LaneArg,
}

pub fn execute(command: &HistoryCommand) -> Result<Exit, Error> {
    let Some(repository) = &project::find_repository()? else {
        return Ok(fail(RecordError::NoRepository));
    };
    match command {
        HistoryCommand::Push { lane } => {
            saved_result::show_outcome(records::push(repository, lane.as_deref()))
        }
        HistoryCommand::Show(args) => show(repository, args),
        HistoryCommand::Prune(PruneArgs { revisions, older_than, dry_run, lane }) => {
            let age = SignedDuration::from_hours(24 * i64::from(*older_than));
            let choice = if revisions.is_empty() {
                PruneChoice::MadeBefore(Timestamp::now() - age)
            } else {
                PruneChoice::Named(revisions)
            };
            saved_result::show_outcome(records::prune(repository, lane.name(), choice, *dry_run))
        }
    }
}

fn show(repository: &Repository, args: &ShowArgs) -> Result<Exit, Error> {
    let limit = match (args.format, args.limit) {
        (HistoryFormat::Badge, _) => 1,
        (_, Some(limit)) => limit.get(),
        (HistoryFormat::Text, None) => 20,
        (HistoryFormat::Json | HistoryFormat::Chart, None) => 100,
    };
    let found = match records::headers(repository, args.lane.name(), limit, RemoteAccess::Fetch) {
        Ok(found) => found,
        Err(error) => return Ok(fail(error)),
    };
    for fault in found.faults {
        terminal::eprint_warning(&Warning::SkippedRecords(fault));
    }
    if found.headers.is_empty() {
        return Ok(Exit::Indeterminate);
    }

    let history = summary::history(args.lane.name(), args.package.as_deref(), found.headers)?;
    terminal::print(&match args.format {
        HistoryFormat::Text => render::history::text(&history, Timestamp::now()),
        HistoryFormat::Json => schema::to_json(&history),
        HistoryFormat::Chart => render::chart::render(&history),
        HistoryFormat::Badge => render::badge::render(&history),
    })?;
    Ok(Exit::Success)
}

fn fail(error: RecordError) -> Exit {
    terminal::eprint_error(&error);
    Exit::Indeterminate
}
