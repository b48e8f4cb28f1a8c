//! Standard output and standard error. No other module prints.

pub mod escape;
mod progress;
mod verbose;

pub use progress::{ProgressIndicator, ProgressItem};
pub use verbose::enable_verbose_output;

use crate::diagnostics::{Error, Reason, Warning};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes text that is already escaped to standard output.
pub fn print(text: &str) -> Result<(), Error> {
    print_with(|stdout| stdout.write_all(text.as_bytes()))
}

/// Like [`print`], for text that is written bit by bit.
///
/// A closed pipe is not an error: a reader such as `head` must not change the verdict's exit code.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::cannot_write(Path::new("standard output"), &error))
        }
        _ => Ok(()),
    }
}

/// Escapes a message and writes it to standard output.
pub fn print_message(message: &impl Display) -> Result<(), Error> {
    print(&escape::lines(&message.to_string()))
}

/// Writes text that is already escaped to standard error.
pub fn eprint(text: &str) {
    // If standard error cannot be written, there is nowhere left to say so.
    _ = io::stderr().write_all(text.as_bytes());
}

/// Escapes a message and writes it to standard error.
pub fn eprint_message(message: &impl Display) {
    eprint(&escape::lines(&message.to_string()));
}

/// Writes a question to standard error, and returns the next line of standard input, if it has one.
pub fn ask(question: &impl Display) -> Option<String> {
    eprint(&format!("\n{} ", escape::visible(&question.to_string())));
    let answer = io::stdin().lines().next().and_then(Result::ok);
    // Only a terminal shows the answer, with the end of its line.
    if answer.is_none() || !io::stdin().is_terminal() {
        eprint("\n");
    }
    answer
}

/// An error keeps its line breaks, since the TOML parser's messages take several lines.
pub fn eprint_error(error: &impl Display) {
    eprint_message(&format_args!("error: {error}"));
}

pub fn eprint_warning(warning: &Warning) {
    eprint(&escape::line(&format!("warning: {warning}")));
}

/// Shows a reason for a command that has no result to put it in.
pub fn eprint_reason(reason: &Reason) {
    eprint(&escape::line(&format!("{}: {reason}", reason.code())));
}
