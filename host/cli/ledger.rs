//! `mutjury ledger`: updates the table of when each package was last green.

use super::Exit;
use super::publish::{add_to_job_summary, read_result};
use crate::diagnostics::{Error, LedgerError};
use crate::publish::ledger;
use crate::{files, terminal};
use clap::Args;
use jiff::{Timestamp, civil::Date, tz::Offset};
use std::{fs, io, path::PathBuf};

pub const EXAMPLES: &str = "Example:
  mutjury ledger result.json --file docs/green.md";

#[derive(Args)]
pub struct LedgerArgs {
    /// A saved JSON result
    #[arg(value_name = "RESULT")]
    result: PathBuf,

    /// The markdown file that holds the table; it is created if it is missing
    #[arg(long, value_name = "FILE")]
    file: PathBuf,

    /// The day to record, as 2026-01-31 [default: today, in UTC]
    #[arg(long, value_name = "DAY")]
    date: Option<Date>,
}

pub fn execute(options: &LedgerArgs) -> Result<Exit, Error> {
    let result = match read_result(&options.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let refuse = |error| Error::Ledger { file: options.file.display().to_string(), error };
    let old = match fs::read(&options.file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| refuse(LedgerError::Unreadable(error.to_string())))?,
    };
    let day = options.date.unwrap_or_else(|| Offset::UTC.to_datetime(Timestamp::now()).date());
    let update = ledger::update(&old, &result, day).map_err(refuse)?;
    if update.file != old {
        files::write_atomically(&options.file, &update.file)?;
    }
    add_to_job_summary(&update.table);
    terminal::print_message(&update.table).map(|()| Exit::Success)
}
