//! The options of `baseline`.

use super::Lane;
use clap::{Args, Subcommand};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum Baseline {
    /// Point refs/mutjury/LANE at a commit, or at the head of a good result
    Set(SetBaseline),
    /// Print the commit that --since-baseline starts from; exits 3 if there is none
    Show(Lane),
}

#[derive(Args)]
pub struct SetBaseline {
    /// The commit [default: HEAD]
    #[arg(value_name = "REV", conflicts_with = "result")]
    pub revision: Option<String>,

    /// A saved JSON result. Its lane's baseline moves only if it is of a full run or a nightly delta, and is good
    #[arg(long, value_name = "RESULT")]
    pub result: Option<PathBuf>,

    /// Send it to the remote, where --since-baseline looks first
    #[arg(long)]
    pub push: bool,

    #[command(flatten)]
    pub lane: Lane,
}
