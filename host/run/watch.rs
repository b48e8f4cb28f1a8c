//! Notices which files change during a run.

use crate::project::{self, Project};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

/// A file's stamp differs once the file has been written to.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct FileStamp {
    size: u64,
    pub modified: SystemTime,
}

impl FileStamp {
    pub fn of(file: &Path) -> Option<Self> {
        let metadata = fs::symlink_metadata(file).ok()?;
        Some(Self { size: metadata.len(), modified: metadata.modified().ok()? })
    }
}

/// The state of the user's own working tree at one moment.
#[derive(Default)]
pub struct TreeSnapshot {
    /// Every file that git would list. A file without a stamp is only watched for existing.
    stamps: BTreeMap<String, Option<FileStamp>>,
}

impl TreeSnapshot {
    pub fn take(project: &Project) -> Self {
        let Ok((repository, tree)) = project::open_working_tree() else { return Self::default() };
        let mut tracked = BTreeSet::new();
        if let Ok(repository) = &repository {
            tracked.extend(repository.status.tracked.iter().map(String::as_str));
        }
        let mut stamps = BTreeMap::new();
        for path in tree.files() {
            // Any other file may be one that mutjury's own output is redirected to.
            let is_watched = tracked.contains(path) || project.classify().is_source(path);
            let stamp = if is_watched { FileStamp::of(&tree.root.join(path)) } else { None };
            stamps.insert(path.into(), stamp);
        }
        Self { stamps }
    }

    /// The files that were added, removed or written to between this snapshot and a later one.
    pub fn changed_files(&self, later: &Self) -> Vec<String> {
        let all: BTreeSet<_> = self.stamps.keys().chain(later.stamps.keys()).collect();
        let changed =
            all.into_iter().filter(|&path| self.stamps.get(path) != later.stamps.get(path));
        changed.cloned().collect()
    }
}
