use super::Reason;
use serde::{Deserialize, Serialize};

/// An engine in its root.
#[derive(Clone)]
pub struct JobName {
    pub engine: String,
    pub root: String,
}

/// Why an engine has no results.
#[derive(Clone)]
pub enum RunFault {
    Unset {
        job: JobName,
        key: &'static str,
    },
    NoArgs {
        job: JobName,
    },
    ReportsOutside {
        job: JobName,
    },
    /// In the plugin's words.
    Refused {
        job: JobName,
        cause: String,
    },
    NotInstalled {
        job: JobName,
        program: String,
        remedy: String,
    },
    Unstartable {
        job: JobName,
        program: String,
        cause: String,
    },
    TestsRed {
        job: JobName,
        command: String,
        exit: i32,
    },
    NoReport {
        job: JobName,
        exit: i32,
        places: Vec<String>,
    },
    Disk {
        cause: String,
    },
    Interrupted,
    TimedOut,
    Plugin(Box<Reason>),
}

/// The kinds of those, as a manifest keeps them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    NoRunner,
    TestsRed,
    EngineFailed,
    Incomplete,
    PluginFailed,
}

impl RunFault {
    pub fn stop(&self) -> Stop {
        match self {
            Self::TestsRed { .. } => Stop::TestsRed,
            Self::NoReport { .. } | Self::Disk { .. } => Stop::EngineFailed,
            Self::Interrupted | Self::TimedOut => Stop::Incomplete,
            Self::Plugin(_) => Stop::PluginFailed,
            _ => Stop::NoRunner,
        }
    }
}

impl From<std::io::Error> for RunFault {
    fn from(error: std::io::Error) -> Self {
        Self::Disk { cause: error.to_string() }
    }
}

/// What `run` is doing.
pub enum Progress {
    Copying,
    Testing { job: JobName, command: String },
    Mutating { job: JobName, files: usize },
    Waiting { seconds: u64, last_line: String },
    Output { job: JobName, tail: String },
    Collected { folder: String },
}
