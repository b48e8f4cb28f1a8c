//! What `mutjury init` leaves to the user, and why it may fail.

use super::filters;
use askama::Template;

/// Something that `init` did not do, with what the user can do about it.
#[derive(Debug, Template)]
#[template(path = "messages/init-note.txt", escape = "none")]
pub enum InitNote {
    FromPlugin(String),
    WithoutEngine { paths: Vec<String> },
    // A file is in the way, and mutjury cannot add to it.
    NotWritten { path: String },
    NoRepository,
    UnknownForge,
    Placeholder { path: String },
    IncludeByHand { path: String, url: String },
    // GitLab runs a job in one image, and each of these has another language.
    SeveralImages { path: String, images: Vec<String> },
    NoSetupSteps { path: String, engines: Vec<String> },
    FirstRecord,
    GitlabToken,
}

/// Why `init` wrote nothing.
#[derive(Clone, Debug, Template)]
#[template(path = "messages/init-error.txt", escape = "none")]
pub enum InitError {
    NothingFound { paths: Vec<String> },
    // No engine can be set up, and the plugins have said why.
    NothingSetUp { causes: Vec<String> },
    Unreadable { path: String, cause: String },
    // The file would be invalid after the addition, probably because it is invalid now.
    Invalid { path: String, cause: String },
    // The file's lines end in a carriage return alone.
    OddLineEnds { path: String },
    AddressForOtherForge { address: String },
    NoAnswer,
    Plugin(Box<super::Reason>),
}
