//! The data that every other module works with. Nothing here reads a file or starts a process.

mod diff;
mod engine;
mod file_results;
mod globs;
mod id;
mod lane;
pub mod limits;
mod line_set;
mod modes;
mod mutant;
mod noise;
pub mod paths;
mod recheck;
mod score;
mod strings;
mod syntax;
mod verdict;

pub use diff::{FileChange, Hunk, LineRange};
pub use engine::{CleanTestRun, ExitMeaning, Mutability, StopKind};
pub use file_results::{FileResults, Origin, SeenSource};
pub use globs::{GlobLists, Globs};
pub use id::{IdBuilder, MutantId};
pub use lane::{DEFAULT_LANE, is_valid_lane};
pub use line_set::LineSet;
pub use modes::{ScopeChoice, ScopeMode, SelectionMode};
pub use mutant::{Mutant, Position, Status, TEST_SEPARATOR};
pub use noise::{Noise, NoiseRule};
pub use recheck::{KillingTest, Recheck, RecheckOutcome};
pub use score::{Counts, Percent};
pub use strings::{StringId, Strings, with_line_feeds};
pub use syntax::{Construct, Context, from_name};
pub use verdict::{Gate, Verdict};
