//! What the commands that act on a saved result share: reading it, and saying how the action ended.

use super::{Exit, exit};
use crate::diagnostics::{Error, Reason};
use crate::schema::{self, ResultDocument};
use crate::terminal;
use std::fmt::Display;
use std::path::Path;

/// If the result cannot be used, prints why and returns the code to exit with.
pub fn read(path: &Path) -> Result<ResultDocument<'static>, Exit> {
    schema::read_result(path).map_err(|error| {
        exit::show_problems(&[Reason::BadResult { input: path.display().to_string(), error }])
    })
}

/// Prints what a command did, or why it could not.
pub fn show_outcome(outcome: Result<impl Display, impl Display>) -> Result<Exit, Error> {
    match outcome {
        Ok(message) => {
            terminal::print_message(&message)?;
            Ok(Exit::Success)
        }
        Err(error) => {
            terminal::eprint_error(&error);
            Ok(Exit::Indeterminate)
        }
    }
}
