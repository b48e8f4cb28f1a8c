//! Everything that mutjury stores or prints as JSON. These formats are released: they may gain
//! keys, but no key may change. `docs/compatibility.md` has the rules.

mod common;
mod dry_run;
mod history;
mod json;
mod last_run;
mod lazy_lists;
mod listing;
mod page;
mod plugin_list;
mod record;
mod result;
mod run_manifest;
mod saved_result;
mod selection;
mod survivor;

pub use common::{COMMON_VERSION, CommonFile, CommonMutant, CommonReport};
pub use dry_run::{DryRunDocument, PlannedFile, PlannedMutant};
pub use history::{HISTORY_VERSION, HistoryDocument, HistoryEntry, HistoryFigures};
pub use json::{to_json, write_json};
pub use last_run::{FileState, LastRun, RunOutcomes, Snapshot, TriedFile};
pub use lazy_lists::{LazyList, StreamedArray};
pub use listing::{
    ListedFile, ListedMutant, MutantChoice, MutantDescription, MutantListing, MutantOutcome,
};
pub use page::{PageChange, PageDocument, PageFile, PageMutant};
pub use plugin_list::PluginEntry;
pub use record::{
    RECORD_VERSION, Record, RecordHeader, RecordPart, RecordTotals, RecordedFile, RecordedMutant,
    RunStamp,
};
pub use result::{
    ChangedLines, FileScore, Message, PackageScore, RESULT_VERSION, RecheckSummary, RecordSummary,
    ResultDocument, ResultInput, ResultScope, RetrySummary, Sweep,
};
pub use run_manifest::{
    ChangeRequest, DiffText, EngineAssignment, ExitCoverage, JobOutcome, JobRecord, MANIFEST_FILE,
    RunManifest, Shard, run_warnings,
};
pub use saved_result::{is_plain_url, read_result};
pub use selection::SelectionDocument;
pub use survivor::{Cause, CauseKind, Survivor, SurvivorDiff};
