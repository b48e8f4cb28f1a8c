//! The options of `run`.

use super::Judging;
use crate::manifest::Shard;
use clap::Args;
use std::{path::PathBuf, time::Duration};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub judging: Judging,

    /// End the run after so long, as in 20m or 1h30m; it is then indeterminate
    #[arg(long, value_name = "TIME", value_parser = super::duration, help_heading = "Running")]
    pub timeout: Option<Duration>,

    /// Leave the engines' output and a manifest in DIR, and the gates to a later `report DIR`
    #[arg(long, value_name = "DIR", help_heading = "Running")]
    pub collect: Option<PathBuf>,

    /// Only this share of the files, from 0/N to N-1/N
    #[arg(long, value_name = "K/N", value_parser = shard, requires = "collect", help_heading = "Running")]
    pub shard: Option<Shard>,
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    let shard = numbers.map(|(index, count)| Shard { index, count }).filter(Shard::is_valid);
    shard.ok_or_else(|| format!("expected K/N, where K is from 0 to N-1 and N at most {}", Shard::MOST))
}
