//! The errors that end a command with exit code 2 and without a verdict.

use super::{CacheUnavailable, InitError, PluginLoadError, SelectionReason, filters};
use askama::Template;
use std::{io, path::Path};

/// A mistake in the options or the configuration, or a machine that mutjury cannot work on.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/error.txt", escape = "none")]
pub enum Error {
    Folder { path: String, cause: String },
    Config { file: String, error: ConfigError },
    BaseConfig(Box<Error>),
    NoBaseForConfig(SelectionReason),
    UnknownEngine { name: String, known: Vec<String> },
    Target { given: String, error: TargetError },
    BadRoot { given: String },
    AmbiguousRoot { input: String, roots: Vec<String> },
    Output { path: String, cause: String },
    Threads { cause: String },
    PluginRuntime { cause: String },
    Plugin { path: String, error: PluginLoadError },
    UnknownSurvivor { name: String },
    // Each match is a survivor's id, place and change.
    AmbiguousSurvivor { name: String, matches: Vec<String> },
    NoLastRun { lane: String, other_lanes: Vec<String> },
    NoRunToShow { lane: Option<String> },
    ComparedResultReplaced { path: String },
    MaxNewWithoutCompare,
    NoCache(CacheUnavailable),
    CacheSize { given: String },
    Address(AddressError),
    TemporaryFolder { folder: String, cause: String },
    TemporaryFolderInProject { folder: String },
    Ledger { file: String, error: LedgerError },
    UnknownCommit { revision: String },
    OtherLane { input: String, lane: String },
    SampleOfWholeFiles,
    DryRunFormat,
    Init(InitError),
    UnknownPackage { name: String, known: Vec<String> },
}

impl Error {
    pub fn cannot_write(path: &Path, error: &io::Error) -> Self {
        Self::Output { path: path.display().to_string(), cause: error.to_string() }
    }
}

impl From<InitError> for Error {
    fn from(error: InitError) -> Self {
        Self::Init(error)
    }
}

/// What is wrong with `mutjury.toml`.
#[derive(Clone, Debug, PartialEq)]
pub enum ConfigError {
    Unreadable(String),
    /// The TOML parser's own message.
    Invalid(String),
    RuleWithoutGate,
    BadCommand,
    EquivalentWithoutReason,
    EquivalentWithoutTarget,
    NoProduction,
    /// A diff changes the file and does not show how.
    OldTextUnknown,
}

/// Why a `--target` does not name one production file, or lines of one.
#[derive(Clone, Debug)]
pub enum TargetError {
    Missing,
    Outside,
    Ambiguous(Vec<String>),
    NotProduction(String),
    // The file has `count` lines.
    NoSuchLines { path: String, count: u32 },
}

/// Why `publish` does not know where to post.
#[derive(Clone, Debug)]
pub enum AddressError {
    MissingOption(&'static str),
    BadUrl,
    BadRepository(String),
    BadToken,
}

/// Why the ledger cannot be written into a file.
#[derive(Clone, Debug)]
pub enum LedgerError {
    Unreadable(String),
    NotUtf8,
    Markers,
    Conflict,
}
