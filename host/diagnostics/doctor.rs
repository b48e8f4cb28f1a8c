//! What `mutjury doctor` finds.

use super::{JobName, Reason, RecordError, filters};
use crate::model::Counts;
use askama::Template;

/// One line of the report of `doctor`.
#[derive(Debug, Template)]
#[template(path = "messages/doctor-finding.txt", escape = "none")]
pub enum DoctorFinding {
    Base { commit: String, changed_files: usize },
    Record { commit: String },
    Mutants { job: JobName, mutants: usize, files: usize },
    // `counts` are those of the mutants that were tried.
    EngineWorks { job: JobName, counts: Counts },
    NoRemote,
    NoRecord(RecordError),
    NoSource,
    NothingToMutate { job: JobName },
    // `cause` is absent for an engine that can never list its mutants.
    NotListed { job: JobName, cause: Option<String> },
    NoneKilled { job: JobName, tried: u64 },
    Problem(Reason),
}

/// The end of the report of `doctor`.
#[derive(Debug, Template)]
#[template(path = "messages/doctor-summary.txt", escape = "none")]
pub struct DoctorSummary {
    pub problems: usize,
}

impl DoctorFinding {
    /// Whether `check` would be indeterminate for a change to the code that this is about.
    pub fn is_problem(&self) -> bool {
        matches!(self, Self::Problem(_))
    }
}
