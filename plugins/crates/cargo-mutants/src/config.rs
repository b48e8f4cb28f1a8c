//! The files that `.cargo/mutants.toml` leaves out.

use mutjury_sdk::{glob, source};
use serde::Deserialize;

pub const FILE: &str = ".cargo/mutants.toml";

#[derive(Deserialize, Default)]
#[serde(default)]
struct Config {
    examine_globs: Vec<String>,
    exclude_globs: Vec<String>,
}

pub fn excludes(path: &str) -> bool {
    let Some((_, text, path)) = source::nearest(path, &[FILE]) else { return false };
    let config: Config = toml::from_str(&text).unwrap_or_default();
    let any_matches = |globs: &[String]| {
        globs.iter().any(|glob| match glob.contains('/') {
            true => glob::matches(glob, path),
            false => path.split('/').any(|name| glob::matches(glob, name)),
        })
    };
    any_matches(&config.exclude_globs) || !(config.examine_globs.is_empty() || any_matches(&config.examine_globs))
}
