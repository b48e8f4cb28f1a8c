//! `mutjury ledger`: updates the table of when each package was last green.

use super::{Exit, saved_result};
use crate::diagnostics::{Error, LedgerError};
use crate::publish::ledger;
use crate::{ci, files, terminal};
use clap::Args;
use jiff::{Timestamp, civil::Date, tz::Offset};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub const EXAMPLES: &str = "Example:
  mutjury ledger result.json --file docs/green.md";

#[derive(Args)]
pub struct LedgerArgs {
    /// A saved JSON result
    #[arg(value_name = "RESULT")]
    result: PathBuf,

    /// The markdown file that contains the table; a missing file is created
    #[arg(long, value_name = "FILE")]
    file: PathBuf,

    /// The day to record, such as 2026-01-31 [default: today, in UTC]
    #[arg(long, value_name = "DAY")]
    date: Option<Date>,
}

pub fn execute(args: &LedgerArgs) -> Result<Exit, Error> {
    let result = match saved_result::read(&args.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let ledger_error = |error| Error::Ledger { file: args.file.display().to_string(), error };
    let old_file = read_if_present(&args.file).map_err(ledger_error)?;
    let day = args.date.unwrap_or_else(|| Offset::UTC.to_datetime(Timestamp::now()).date());
    let updated = ledger::update(&old_file, &result, day).map_err(ledger_error)?;
    if updated.file != old_file {
        files::write_atomically(&args.file, &updated.file)?;
    }
    ci::add_to_job_summary(&updated.table);
    terminal::print_message(&updated.table)?;
    Ok(Exit::Success)
}

/// A missing file counts as empty.
fn read_if_present(path: &Path) -> Result<Vec<u8>, LedgerError> {
    match fs::read(path) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(LedgerError::Unreadable(error.to_string())),
    }
}
