//! Pushes the records that this clone has made. If another job has pushed a record of the same
//! tree, the two are joined, so neither job's outcomes are lost.

use super::format;
use super::name::RecordName;
use super::store::{RecordStore, RemoteAccess};
use crate::diagnostics::{HistoryError, HistoryUpdate, RecordError};
use crate::git::{ObjectsByName, Repository};
use std::thread;
use std::time::Duration;

/// How often a push is tried although the remote's records have not changed since the last attempt.
/// A change means that another job's push succeeded, so the attempts are then counted afresh.
const MAX_ATTEMPTS_WITHOUT_CHANGE: u32 = 3;
const PAUSE: Duration = Duration::from_millis(300);

/// Without a `lane`, the records of all lanes are pushed.
pub fn push(repository: &Repository, lane: Option<&str>) -> Result<HistoryUpdate, HistoryError> {
    let remote = repository.default_remote().ok_or(HistoryError::NoRemote)?;
    let not_pushed = |cause| HistoryError::NotPushed { remote: remote.clone(), cause };
    let (mut attempts, mut last_seen) = (0, None);
    loop {
        let mut store = RecordStore::open(repository, RemoteAccess::Fetch)?;
        if let Some(cause) = store.remote_error {
            return Err(not_pushed(cause));
        }
        let mut names =
            Vec::from_iter(store.own.keys().filter_map(|name| RecordName::from_ref(name)));
        names.retain(|name| lane.is_none_or(|lane| lane == name.lane));
        store.fetch(&names)?;
        let records = joined_records(&store, &names).map_err(not_pushed)?;

        // Forges word a lost race in many ways, so the message is not looked at.
        let Err(cause) = store.refs.push(&remote, &records, &store.shared) else {
            store.refs.mark_as_pushed(&records, &store.own).map_err(not_pushed)?;
            return Ok(HistoryUpdate::Pushed { records: records.len(), remote });
        };
        let seen = Some(Vec::from_iter(records.keys().map(|name| store.shared.get(name).cloned())));
        attempts = if seen == last_seen { attempts + 1 } else { 1 };
        if attempts == MAX_ATTEMPTS_WITHOUT_CHANGE {
            return Err(not_pushed(cause));
        }
        log::debug!("the push is tried again, because it failed: {cause}");
        last_seen = seen;
        thread::sleep(PAUSE * attempts);
    }
}

/// What the remote is to have for each of this clone's own records.
fn joined_records(store: &RecordStore, names: &[RecordName]) -> Result<ObjectsByName, String> {
    let mut records = ObjectsByName::new();
    for name in names {
        let mut object = store.own[&name.to_ref()].clone();
        if store.shared.get(&name.to_ref()).is_some_and(|shared| *shared != object) {
            let repository = store.refs.repository;
            match store.read(name) {
                Ok(joined) => object = format::write(repository, &joined)?,
                // A sound record takes the place of the remote's damaged one.
                Err(RecordError::Damaged { .. })
                    if format::read(repository, name, &object).is_ok() => {}
                Err(error) => return Err(error.to_string()),
            }
        }
        records.insert(name.to_ref(), object);
    }
    Ok(records)
}
