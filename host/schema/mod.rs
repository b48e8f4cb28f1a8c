//! Everything that mutjury stores or prints as JSON. These formats are released: they may gain
//! keys, but no key may change. `docs/compatibility.md` has the rules.

mod common;
mod json;
mod plugin_list;
mod result;
mod run_manifest;
mod saved_result;
mod selection;

pub use common::{COMMON_VERSION, CommonFile, CommonMutant, CommonReport};
pub use json::to_json;
pub use plugin_list::PluginEntry;
pub use result::{
    FileScore, Message, PackageScore, RESULT_VERSION, ResultDocument, ResultInput, ResultScope,
    Survivor, Sweep,
};
pub use run_manifest::{
    ChangeRequest, DiffText, EngineAssignment, ExitCoverage, JobOutcome, JobRecord, MANIFEST_FILE,
    MANIFEST_VERSION, RunManifest, Shard,
};
pub use saved_result::{is_plain_url, read_result};
pub use selection::SelectionDocument;
