//! What can be wrong with a file that mutjury is given to read.

use crate::model::limits;
use askama::Template;
use std::io;

/// Why an input gives no report.
#[derive(Clone, Debug)]
pub enum InputError {
    Missing,
    /// The input is a glob that matches nothing.
    NoMatch,
    Empty,
    /// None of these engines' plugins recognised the input.
    Unrecognised {
        engines: Vec<String>,
        format: Option<UnreadableFormat>,
    },
    Unreadable(String),
    TooLarge(SizeLimit),
    /// The place where a third-party plugin expects its report is reached through a link.
    Link,
    Manifest(ManifestError),
    /// The report has no date, and is next to dated runs of the same engine.
    Undated,
    /// The folder of the newest of several dated runs has no report.
    NewestRunEmpty,
    /// The report is dated long before this other report, which has only a part of the same work.
    EarlierRun {
        newer: String,
    },
    /// A plugin recognised the report and refused it, with this message.
    Rejected(String),
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        match error.downcast() {
            Ok(limit) => Self::TooLarge(limit),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::Missing,
            Err(error) => Self::Unreadable(error.to_string()),
        }
    }
}

/// Why the manifest of a collected run cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub enum ManifestError {
    Unreadable(String),
    Invalid {
        field: &'static str,
        value: String,
    },
    /// A later release of mutjury wrote the manifest.
    TooNew,
}

/// Why a saved JSON result cannot be used.
#[derive(Clone, Debug)]
pub enum SavedResultError {
    Missing,
    Invalid(String),
    BadLane(String),
    Version(u32),
}

/// A size limit that an input exceeded.
#[derive(Clone, Copy, Debug, Template)]
#[template(path = "messages/size-limit.txt", escape = "none")]
pub enum SizeLimit {
    Input,
    Text,
    Mutants,
}

impl SizeLimit {
    /// Fails with this limit if `amount` exceeds it.
    pub fn check(self, amount: u64) -> Result<(), Self> {
        let max = match self {
            Self::Input => limits::MAX_INPUT_BYTES,
            Self::Text => limits::MAX_TEXT_BYTES,
            Self::Mutants => limits::MAX_MUTANTS,
        };
        if amount <= max { Ok(()) } else { Err(self) }
    }
}

impl std::error::Error for SizeLimit {}

impl From<SizeLimit> for io::Error {
    fn from(limit: SizeLimit) -> Self {
        Self::new(io::ErrorKind::FileTooLarge, limit)
    }
}

/// A form in which files often arrive and which mutjury does not read.
#[derive(Clone, Copy, Debug, PartialEq, Template)]
#[template(path = "messages/unreadable-format.txt", escape = "none")]
pub enum UnreadableFormat {
    Compressed,
    LfsPointer,
    Utf16WithoutMark,
    Timestamps,
    Colour,
}
