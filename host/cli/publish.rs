//! The options of the commands that pass a saved result on.

use super::examples;
use crate::forge::Forge;
use clap::{Args, Subcommand};
use jiff::civil::Date;
use std::{num::NonZeroU64, path::PathBuf, time::Duration};

#[derive(Subcommand)]
pub enum Publish {
    /// Create this lane's one comment on the pull request, or edit it
    #[command(after_help = examples::COMMENT)]
    Comment {
        /// The pull request's number [default: from the CI system]
        #[arg(long, value_name = "N")]
        pr: Option<NonZeroU64>,

        #[command(flatten)]
        posting: Posting,
    },
    /// Open this lane's one issue, update it, or close it
    #[command(after_help = examples::ISSUE)]
    Issue(Posting),
}

#[derive(Args)]
pub struct Posting {
    /// A saved JSON result
    #[arg(value_name = "RESULT")]
    pub result: PathBuf,

    /// Which kind of forge it is [default: from the CI system]
    #[arg(long)]
    pub forge: Option<Forge>,

    /// The address of its API, such as https://git.example.com/api/v1 [default: from the CI system]
    #[arg(long, value_name = "URL")]
    pub api_url: Option<String>,

    /// OWNER/NAME; on GitLab, the project's path or number [default: from the CI system]
    #[arg(long, value_name = "REPO")]
    pub repo: Option<String>,

    /// The account that the token writes as [default: the forge is asked]
    #[arg(long, value_name = "LOGIN")]
    pub author: Option<String>,

    /// The time limit of each request
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = super::duration)]
    pub timeout: Duration,

    /// How many survivors are listed [default: 30]
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,

    /// Print the body and send nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Ledger {
    /// A saved JSON result
    #[arg(value_name = "RESULT")]
    pub result: PathBuf,

    /// The markdown file that holds the table; it is created if it is missing
    #[arg(long, value_name = "FILE")]
    pub file: PathBuf,

    /// The day to record, as 2026-01-31 [default: today, in UTC]
    #[arg(long, value_name = "DAY")]
    pub date: Option<Date>,
}
