//! Reads JSON reports of any size, with only one value in memory at a time.

mod borrowed;
mod cursor;
mod error;
mod head;
mod scan;
mod stream;

pub use borrowed::{LossyStr, RawValue};
pub use head::Head;
pub use stream::Stream;

use crate::Result;

/// Fails unless a total that the report states under `key` equals the number of mutants it lists.
pub fn check_total(key: &str, stated: u64, listed: u64) -> Result<()> {
    if stated == listed {
        return Ok(());
    }
    Err(format!(
        "the report's `{key}` is {stated}, but its mutants add up to {listed}; \
         pass the file as the engine wrote it"
    ))
}
