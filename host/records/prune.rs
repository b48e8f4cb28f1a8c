//! Deletes records, in this clone and on the remote. No record depends on another, so any can go.

use super::name::RecordName;
use super::store::{RecordStore, RemoteAccess};
use crate::diagnostics::{HistoryError, HistoryUpdate, RecordError};
use crate::git::{self, Repository};
use jiff::Timestamp;
use std::collections::BTreeSet;

/// Which records of a lane to delete.
pub enum PruneChoice<'a> {
    /// The records of these commits or trees.
    Named(&'a [String]),
    /// The records that were made before this time, and those with a damaged header.
    MadeBefore(Timestamp),
}

pub fn prune(
    repository: &Repository,
    lane: &str,
    choice: PruneChoice,
    is_dry_run: bool,
) -> Result<HistoryUpdate, HistoryError> {
    let not_pruned = |cause| HistoryError::NotPruned { cause };
    let mut store = RecordStore::open(repository, RemoteAccess::Fetch)?;
    if let Some(cause) = store.remote_error {
        return Err(not_pruned(cause));
    }
    let all = store.names(lane);
    let unwanted = match choice {
        PruneChoice::Named(revisions) => named(repository, lane, revisions, &all)?,
        PruneChoice::MadeBefore(time) => made_before(&mut store, lane, time)?,
    };
    if !is_dry_run {
        let mut refs = Vec::from_iter(unwanted.iter().map(RecordName::to_ref));
        if let Some(remote) = &store.remote {
            let mut on_remote = refs.clone();
            on_remote.retain(|name| store.shared.contains_key(name));
            store.refs.delete_on_remote(remote, &on_remote).map_err(not_pruned)?;
        }
        // Another clone has pruned these from the remote.
        let is_gone =
            |name: &&String| !store.shared.contains_key(*name) && !store.own.contains_key(*name);
        refs.extend(store.fetched.keys().filter(is_gone).cloned());
        store.refs.delete_in_clone(&refs).map_err(not_pruned)?;
    }
    Ok(HistoryUpdate::Pruned {
        deleted: unwanted.len(),
        kept: all.len() - unwanted.len(),
        is_dry_run,
    })
}

fn named(
    repository: &Repository,
    lane: &str,
    revisions: &[String],
    all: &BTreeSet<RecordName>,
) -> Result<BTreeSet<RecordName>, HistoryError> {
    let mut names = BTreeSet::new();
    for revision in revisions {
        // A message names a damaged record by its tree, which this clone need not have.
        let tree = git::tree_of(repository, revision).unwrap_or(revision.clone());
        let name = RecordName::new(lane, &tree);
        if !all.contains(&name) {
            return Err(HistoryError::NoSuchRecord { revision: revision.clone() });
        }
        names.insert(name);
    }
    Ok(names)
}

/// The newest record stays, and so does the nearest one to HEAD, because later records start from
/// those.
fn made_before(
    store: &mut RecordStore,
    lane: &str,
    time: Timestamp,
) -> Result<BTreeSet<RecordName>, RecordError> {
    let names = Vec::from_iter(store.names(lane));
    store.fetch(&names)?;
    let nearest = match store.recorded_ancestors(lane, "HEAD", 1) {
        Ok(mut ancestors) => ancestors.pop().map(|ancestor| ancestor.tree),
        Err(RecordError::Missing { .. }) => None,
        Err(error) => return Err(error),
    };

    let mut unwanted = BTreeSet::new();
    let mut by_time = Vec::new();
    for name in names {
        match store.read_header(&name) {
            Ok(header) => by_time.push((header.recorded.time, name)),
            Err(RecordError::Damaged { .. }) => _ = unwanted.insert(name),
            Err(_) => {}
        }
    }
    by_time.sort();
    by_time.pop();
    by_time.retain(|(made, name)| *made < time && nearest.as_ref() != Some(&name.tree));
    unwanted.extend(by_time.into_iter().map(|(_, name)| name));
    Ok(unwanted)
}
