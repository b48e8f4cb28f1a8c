//! Notices changes that a build tool would miss in the files that the copy only links to, such as a
//! dependency outside the project. mutjury cannot give those files new times.

use super::watch::FileStamp;
use super::{node, python};
use crate::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// The stamp of each file, by its path through the link.
#[derive(Serialize, Deserialize)]
pub struct LinkedFiles(BTreeMap<String, FileStamp>);

impl LinkedFiles {
    /// `folder` contains the copy and the links beside it.
    pub fn find(folder: &Path) -> Self {
        let leads_out = |link: &DirEntry| {
            link.path_is_symlink()
                && dunce::canonicalize(link.path()).is_ok_and(|real| !real.starts_with(folder))
        };
        let mut stamps = BTreeMap::new();
        for link in walk(folder).filter(leads_out) {
            for file in walk(link.path()).filter(|entry| entry.file_type().is_file()) {
                stamps.extend(
                    FileStamp::of(file.path()).map(|stamp| (files::slashed(file.path()), stamp)),
                );
            }
        }
        Self(stamps)
    }

    /// Whether a file differs from the `earlier` one, and yet is older than a build at that time.
    pub fn has_hidden_change(&self, earlier: &Self, built: SystemTime) -> bool {
        let mut stamps = self.0.iter();
        stamps.any(|(path, stamp)| earlier.0.get(path) != Some(stamp) && stamp.modified <= built)
    }
}

/// Installed packages, caches and git's files are many, and are no source of the project's build.
fn walk(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let is_skipped = |entry: &DirEntry| {
        let (path, name) = (entry.path(), entry.file_name());
        let is_folder = !entry.file_type().is_file();
        name == ".git"
            || name == node::MODULES_FOLDER
            || (is_folder && (python::is_environment(path) || path.join("CACHEDIR.TAG").exists()))
    };
    WalkDir::new(folder).into_iter().filter_entry(move |entry| !is_skipped(entry)).flatten()
}
