//! What `plugin list --format json` prints.

use serde::Serialize;

/// One plugin, with the kinds of file that it may read.
#[derive(Default, Serialize)]
pub struct PluginEntry<'a> {
    pub name: &'a str,
    pub version: &'a str,
    /// The path and the hash are null for a built-in plugin.
    pub path: Option<&'a str>,
    pub sha256: Option<&'a str>,
    pub extensions: Vec<&'a String>,
    /// Globs for package manifests and for the engine's configuration.
    pub settings_files: Vec<&'a String>,
    pub report_files: &'a [String],
    pub places: &'a [String],
}
