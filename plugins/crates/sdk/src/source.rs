//! Reads the project's own files, and finds positions in them.

pub use crate::line_index::{LineIndex, OffsetMap};
use crate::{bindings, path};

/// Reads a source, manifest or configuration file of a kind that the plugin describes. Returns
/// `None` if the file is absent, ignored by git or outside the repository.
///
/// During `parse`, call [`declare`](crate::declare) first.
pub fn read(path: &str) -> Option<String> {
    bindings::mutjury::plugin::host::source(path)
}

/// A configuration file or a manifest that [`nearest_config`] found.
pub struct NearestConfig<'a> {
    pub name: &'a str,
    pub text: String,
    /// The path of the source file, relative to the folder in which the search ended.
    pub relative_path: &'a str,
}

/// Searches the folders above a source file, nearest first, for a file with one of these names.
pub fn nearest_config<'a>(source_path: &'a str, names: &[&'a str]) -> Option<NearestConfig<'a>> {
    for (folder, relative_path) in path::ancestors(source_path) {
        for name in names {
            if let Some(text) = read(&path::join(folder, name)) {
                return Some(NearestConfig { name, text, relative_path });
            }
        }
    }
    None
}
