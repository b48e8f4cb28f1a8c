//! `--verbose`: shows on standard error what the stages record with `log::debug!`.

use super::escape;
use log::LevelFilter;
use std::io::Write;

/// Shows only mutjury's own records, and not those of its libraries: an HTTP client's records
/// could contain the token.
pub fn enable_verbose_output() {
    env_logger::Builder::new()
        .filter_module(env!("CARGO_CRATE_NAME"), LevelFilter::Debug)
        .format(|stderr, record| {
            // The module below the crate's root is the stage, such as `select` or `check`.
            let stage = record.target().split("::").nth(1).unwrap_or_default();
            stderr.write_all(escape::line(&format!("[{stage}] {}", record.args())).as_bytes())
        })
        .init();
}
