//! What can go wrong with a plugin.

use super::{SizeLimit, filters};
use askama::Template;

/// Why a file cannot be loaded as a plugin.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/plugin-load-error.txt", escape = "none")]
pub enum PluginLoadError {
    Unreadable(String),
    Pin { path: String, pinned: Option<String>, sha256: String },
    NotWasm { is_lfs_pointer: bool },
    CoreModule { uses_wasi: bool },
    Damaged(String),
    Wasi { import: String },
    NoParser,
    Version { version: String, is_newer: bool },
    Mismatch(String),
    Description(SandboxViolation),
    Crashed(SandboxViolation),
    SameName { name: String, other: String },
}

/// Why the host ended a call of a plugin, or refused its answer.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/sandbox-violation.txt", escape = "none")]
pub enum SandboxViolation {
    OutOfTime,
    OutOfMemory,
    StackOverflow,
    TooMuchOutput,
    TooManyOpenFiles,
    ForbiddenFile(String),
    Link(String),
    Invalid {
        what: &'static str,
        value: String,
    },
    Trap(String),
    /// The input is too large, which is not the plugin's fault.
    TooLarge(SizeLimit),
}

impl std::error::Error for SandboxViolation {}
