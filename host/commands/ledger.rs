use super::{Exit, output};
use crate::cli::Ledger;
use crate::finding::{LedgerFault, Misuse};
use crate::ledger;
use jiff::{Timestamp, tz::Offset};
use std::{fs, io};

pub fn run(options: &Ledger) -> Result<Exit, Misuse> {
    let result = match super::read_result(&options.result) {
        Ok(result) => result,
        Err(exit) => return Ok(exit),
    };
    let refuse = |fault| Misuse::Ledger { file: options.file.display().to_string(), fault };
    let old = match fs::read(&options.file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| refuse(LedgerFault::Unreadable(error.to_string())))?,
    };
    let day = options.date.unwrap_or_else(|| Offset::UTC.to_datetime(Timestamp::now()).date());
    let update = ledger::update(&old, &result, day).map_err(refuse)?;
    if update.file != old {
        output::save(&options.file, &update.file)?;
    }
    output::summarise(&update.table);
    output::print(&crate::render::lines(&update.table)).map(|()| Exit::Success)
}
