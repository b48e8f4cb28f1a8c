//! The exit codes. A fail, an indeterminate verdict and a usage error never share a code.

use crate::diagnostics::Reason;
use crate::model::Verdict;
use crate::terminal;
use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Success = 0,
    Fail = 1,
    UsageError = 2,
    Indeterminate = 3,
}

impl Exit {
    /// `--advisory` forgives a fail, but not a run that gave no verdict.
    pub fn of_verdict(verdict: Verdict, is_advisory: bool) -> Self {
        match verdict {
            Verdict::Pass | Verdict::NotApplicable => Self::Success,
            Verdict::Fail if is_advisory => Self::Success,
            Verdict::Fail => Self::Fail,
            Verdict::Indeterminate => Self::Indeterminate,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Prints problems for a command that has no result to put them in. The exit code is indeterminate
/// if there are any.
pub fn show_problems<'a>(problems: impl IntoIterator<Item = &'a Reason>) -> Exit {
    let mut exit = Exit::Success;
    for problem in problems {
        terminal::eprint_reason(problem);
        exit = Exit::Indeterminate;
    }
    exit
}

/// The end of the help of a command that gives a verdict.
pub fn with_exit_codes(examples: &str) -> String {
    format!(
        "{examples}\n\nExit codes: 0 pass or not-applicable, 1 fail, 2 usage error, 3 indeterminate."
    )
}
