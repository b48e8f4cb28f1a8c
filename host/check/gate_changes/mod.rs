//! Finds the ways in which a change loosens its own gate, by editing `mutjury.toml` or an engine's
//! settings.

mod engine_settings;
mod own_config;

use super::CheckInput;
use crate::diagnostics::Warning;

/// Returns one warning for each file.
pub fn check(input: &CheckInput) -> Vec<Warning> {
    let mut warnings = Vec::from_iter(own_config::check(input));
    warnings.extend(engine_settings::check(input));
    warnings
}
