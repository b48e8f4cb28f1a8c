//! Notices what changed in the user's own working tree during a run.

use super::copy::{Stamp, stamp};
use crate::project::{self, Project};
use std::collections::{BTreeMap, BTreeSet};

/// Every file that git would list.
pub struct Snapshot(BTreeMap<String, Option<Stamp>>);

impl Snapshot {
    pub fn take(project: &Project) -> Self {
        let Ok((repository, tree)) = project::open_working_tree() else {
            return Self(BTreeMap::new());
        };
        let tracked: BTreeSet<_> =
            repository.iter().flat_map(|it| &it.status.tracked).map(String::as_str).collect();
        // Any other may be where our own output is sent.
        let is_watched = |path: &&str| tracked.contains(path) || project.classify().is_source(path);
        let entry = |path: &str| {
            (path.into(), Some(path).filter(is_watched).and_then(|it| stamp(&tree.root.join(it))))
        };
        Self(tree.files().map(entry).collect())
    }

    pub fn changed(&self, project: &Project) -> Vec<String> {
        let (before, after) = (&self.0, Self::take(project).0);
        let all: BTreeSet<_> = before.keys().chain(after.keys()).collect();
        all.into_iter().filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
    }
}
