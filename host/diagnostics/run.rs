//! What can go wrong when `run` starts an engine.

use super::{Reason, filters};
use crate::model::StopKind;
use askama::Template;

/// Names a job, which is one engine running in one folder.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/job-name.txt", escape = "none")]
pub struct JobName {
    pub engine: String,
    pub root: String,
}

/// Why a job has no results.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/run-error.txt", escape = "none")]
pub enum RunError {
    /// The engine has no default for the `[[engine]]` key `key`, and the user set none.
    MissingCommand {
        job: JobName,
        key: &'static str,
    },
    /// The command contains `{args}`, but the plugin has no arguments to put there.
    ArgsUnsupported {
        job: JobName,
    },
    ReportsOutside {
        job: JobName,
    },
    /// The plugin cannot start its engine, and `cause` is the plugin's own message.
    Refused {
        job: JobName,
        cause: String,
    },
    NotInstalled {
        job: JobName,
        program: String,
        install_hint: String,
        /// The commands that install the engine, which replace the hint.
        commands: Vec<String>,
    },
    CannotStart {
        job: JobName,
        program: String,
        cause: String,
    },
    TestsRed {
        job: JobName,
        command: String,
        exit: i32,
        /// Whether the engine ran the tests, in which case the key `test` was not used.
        is_run_by_engine: bool,
    },
    SourceRewritten {
        job: JobName,
        path: String,
    },
    NoReport {
        job: JobName,
        exit: i32,
        places: Vec<String>,
    },
    StepFailed {
        job: JobName,
        command: String,
        exit: i32,
    },
    Disk {
        cause: String,
    },
    Interrupted,
    TimedOut,
    Plugin(Box<Reason>),
}

/// Why an engine is given whole files, and not single mutants.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/narrowing-error.txt", escape = "none")]
pub enum NarrowingError {
    /// The plugin or the configured command has no way to name mutants.
    Unsupported,
    /// The plugin's own message.
    Refused(String),
    ListingFailed {
        exit: i32,
        /// The line of the output that gives the cause, or an empty string.
        cause: String,
    },
    NoListing,
}

impl RunError {
    /// The kind under which a collected run stores this error.
    pub fn kind(&self) -> StopKind {
        match self {
            Self::MissingCommand { .. }
            | Self::ArgsUnsupported { .. }
            | Self::ReportsOutside { .. }
            | Self::Refused { .. }
            | Self::NotInstalled { .. }
            | Self::CannotStart { .. } => StopKind::NoRunner,
            Self::TestsRed { .. } => StopKind::TestsRed,
            Self::SourceRewritten { .. }
            | Self::NoReport { .. }
            | Self::StepFailed { .. }
            | Self::Disk { .. } => StopKind::EngineFailed,
            Self::Interrupted | Self::TimedOut => StopKind::Incomplete,
            Self::Plugin(_) => StopKind::PluginFailed,
        }
    }
}

impl From<std::io::Error> for RunError {
    fn from(error: std::io::Error) -> Self {
        Self::Disk { cause: error.to_string() }
    }
}
