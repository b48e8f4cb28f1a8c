//! Everything that mutjury tells people, as data: errors, reasons, warnings and progress.
//!
//! The words for each type are in the file in `templates/messages/` that its `#[template]` names.
//! Those templates do not escape their values. A message is escaped later, for the terminal or the
//! format that shows it.

mod acceptance;
mod cache;
mod doctor;
mod error;
pub mod filters;
mod init;
mod input;
mod plugin;
mod progress;
mod publish;
mod reason;
mod record;
mod retry;
mod run;
mod selection;
mod warning;

pub use acceptance::Accepted;
pub use cache::{CacheStatus, CacheUnavailable};
pub use doctor::{DoctorFinding, DoctorSummary};
pub use error::{AddressError, ConfigError, Error, LedgerError, TargetError};
pub use init::{InitError, InitNote};
pub use input::{InputError, ManifestError, SavedResultError, SizeLimit, UnreadableFormat};
pub use plugin::{PluginLoadError, SandboxViolation};
pub use progress::{Activity, RunProgress};
pub use publish::{
    LeftOut, NightlyBaseUpdate, NightlyBaseUpdateError, PostError, Posted, ReviewChanges, Reviewed,
    SkipReason,
};
pub use reason::{
    GateSubject, LogPlace, LostKills, REGRESSED, Reason, ReportKind, STALE, ScopePart,
};
pub use record::{HistoryError, HistoryUpdate, NotRecorded, PartialRecheckCause, RecordError};
pub use retry::{RetryCause, RetryNote};
pub use run::{JobName, NarrowingError, RunError};
pub use selection::{BaseError, DiffError, NightlyBaseError, OtherOwner, SelectionReason, Trigger};
pub use warning::{
    FunctionPlace, GATE_CHANGED, GateChange, PARTLY_MUTATED, SAMPLED, UnmutatedCause, Warning,
    is_about_unjudged_change,
};

#[cfg(test)]
mod tests;
