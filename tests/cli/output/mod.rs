//! What mutjury prints and writes.

mod agent;
mod annotations;
mod escaping;
mod explain;
mod formats;
mod hints;
mod html;
mod large_results;
mod markdown;
#[cfg(target_os = "linux")]
mod progress;
mod streams;
mod stryker;
mod survivors;
mod verbose;
