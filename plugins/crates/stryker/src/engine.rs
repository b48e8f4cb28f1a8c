//! Tells apart the engines that write Stryker's schema. Many of their reports do not name them.

use mutjury_sdk::{path, script};

/// The engine that mutates a language.
#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    StrykerJs,
    StrykerNet,
    Stryker4s,
    /// Infection uses the schema for its HTML report.
    Infection,
    Other,
}

impl Engine {
    pub fn of_file(path: &str) -> Self {
        match path::extension(path) {
            "cs" => Self::StrykerNet,
            "scala" => Self::Stryker4s,
            "php" => Self::Infection,
            "html" => Self::StrykerJs,
            extension if script::EXTENSIONS.contains(&extension) => Self::StrykerJs,
            _ => Self::Other,
        }
    }
}
