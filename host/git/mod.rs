//! The git repository. libgit2 reads it where it can. The `git` program reads the rest, and does
//! all fetching, pushing and writing of refs.

mod ancestors;
mod default_branch;
mod libgit2;
mod merge_base;
mod mirror;
mod patch;
mod program;
mod record_refs;
mod refs;
mod renames;
mod repository;
pub mod trees;

pub use ancestors::{Ancestor, find_ancestors, tree_of};
pub use patch::parse as parse_patch;
pub use record_refs::{ObjectsByName, RecordRefs};
pub use repository::{Repository, root_around};

/// The files of the working tree.
#[derive(Default)]
pub struct GitStatus {
    /// The files in the index, except those that were deleted from the working tree.
    pub tracked: Vec<String>,
    /// The files that are neither in the index nor ignored.
    pub untracked: Vec<String>,
}
