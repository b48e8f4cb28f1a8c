//! Converts Stryker's statuses, and names the cases in which a status hides that nobody tried the
//! mutant.

use crate::narrow::NOT_CHOSEN;
use mutjury_sdk::Status;

/// Returns `None` for a status that is not known.
pub fn parse(name: &str) -> Option<Status> {
    Some(match name {
        "Killed" => Status::Killed,
        "Timeout" => Status::Timeout,
        "Survived" => Status::Survived,
        "NoCoverage" => Status::NoCoverage,
        "CompileError" | "BuildError" => Status::Unviable,
        "RuntimeError" => Status::Error,
        "Ignored" | "Skipped" => Status::Ignored,
        "Pending" => Status::Pending,
        _ => return None,
    })
}

/// Why a mutant that a report calls ignored or survived is pending.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Untried {
    NoCompletedTest,
    OnlyFailingTests,
    DiffFilter,
    MutateFilter,
    Static,
    IgnoredOrSkipped,
    NotChosen,
}

impl Untried {
    /// Interprets a `statusReason`. Users word the reasons for their own exclusions, so a reason
    /// that is not listed here is taken for one of those.
    ///
    /// Stryker.NET also ignores the removal of a block that has other mutants. It tries those in
    /// its place, so no evidence is missing.
    pub fn from_reason(status: Status, reason: &str) -> Option<Self> {
        if status == Status::Survived {
            let has_failing_tests = reason.starts_with("Only covered by already failing tests");
            return has_failing_tests.then_some(Self::OnlyFailingTests);
        }
        match reason.trim_end_matches('.') {
            NOT_CHOSEN => Some(Self::NotChosen),
            "Removed by since filter"
            | "Removed by git diff file filter"
            | "Removed by baseline filter"
            | "Removed by dashboard filter"
            | "Mutant not changed compared to target commit"
            | "Result based on previous run" => Some(Self::DiffFilter),
            "Removed by mutate filter" | "Removed by file filter" => Some(Self::MutateFilter),
            _ if reason.starts_with("This is a 'static' mutant") => Some(Self::Static),
            _ => None,
        }
    }

    /// Says what happened and what to do. The host itself knows which mutants it did not choose.
    pub fn message(self) -> Option<&'static str> {
        Some(match self {
            Self::NoCompletedTest => {
                "Stryker completed none of the tests that cover some mutants, and called them \
                 survivors; check that its runner plugin supports your version of the test runner"
            }
            Self::OnlyFailingTests => {
                "only tests that already fail cover some mutants; fix those tests, and run \
                 Stryker.NET with --break-on-initial-test-failure"
            }
            Self::DiffFilter => {
                "Stryker.NET's --since or --with-baseline skipped mutants; run it without that \
                 option, or judge only the changed files with --base and --scope files"
            }
            Self::MutateFilter => {
                "a span in Stryker.NET's `mutate` option skipped mutants; remove the span, and \
                 exclude code with `// Stryker disable` comments"
            }
            Self::Static => {
                "Stryker4s cannot test static mutants; turn the `val` into a `def`, or exclude \
                 its mutants with @SuppressWarnings"
            }
            Self::IgnoredOrSkipped => {
                "Infection's HTML report does not tell skipped mutants from ignored ones; pass \
                 its JSON log"
            }
            Self::NotChosen => return None,
        })
    }
}
