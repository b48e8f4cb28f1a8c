//! Builds the documents of `schema` from what the stages returned. It decides nothing about the
//! verdict. Each document has a file here.

mod common;
mod dry_run;
mod history;
mod last_run;
mod page;
mod plugin_list;
mod record;
mod result;
mod retry;
mod selection;
mod survivor_diff;
mod survivors;
mod test_file;

pub use common::{IncludedSource, common_report};
pub use dry_run::dry_run;
pub use history::history;
pub use last_run::last_run;
pub use page::page;
pub use plugin_list::plugin_entry;
pub use record::{record, record_summary};
pub use result::{result, streamed_result};
pub use retry::retry;
pub use selection::selection;
pub use survivors::{SurvivorList, all_survivors};

use crate::check::CheckResult;
use crate::compare::Comparison;
use crate::ingest::Evidence;
use crate::model::Gate;
use crate::project::Project;
use crate::schema::{RecheckSummary, RecordSummary, RetrySummary};
use crate::scope::Scope;
use crate::select::Selection;
use crate::verdict::Judgement;

/// What every stage returned.
pub struct Analysis<'a> {
    pub project: &'a Project,
    pub selection: &'a Selection,
    pub evidence: &'a Evidence,
    pub scope: Scope<'a>,
    pub checks: CheckResult,
    pub comparison: Comparison,
    pub gates: Vec<Gate>,
    pub judgement: Judgement,
    pub lane: &'a str,
    pub retry: Option<RetrySummary>,
    pub record: Option<RecordSummary>,
    pub rechecks: Option<RecheckSummary>,
}
