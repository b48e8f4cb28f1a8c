//! How mutjury finds, reads and merges the reports of engines.

mod common_report;
mod damaged;
mod dated_runs;
mod discovery;
mod encodings;
#[cfg(target_os = "linux")]
mod limits;
mod merging;
mod roots;
mod shards;
