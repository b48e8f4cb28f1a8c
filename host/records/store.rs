//! The records of this clone and of its remote, seen as one set.

use super::name::RecordName;
use super::{format, merge};
use crate::diagnostics::RecordError;
use crate::git::{self, Ancestor, ObjectsByName, RecordRefs, Repository};
use crate::schema::{Record, RecordHeader};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub enum RemoteAccess {
    Fetch,
    /// Use only what has been fetched before.
    Offline,
}

pub struct RecordStore<'a> {
    pub refs: RecordRefs<'a>,
    /// `None` if there is no remote, or if it is not to be asked or did not answer.
    pub remote: Option<String>,
    /// Why the remote did not answer, if it did not.
    pub remote_error: Option<String>,
    /// The records that this clone has made and not pushed.
    pub own: ObjectsByName,
    /// The remote's records or, without a `remote`, this clone's copies of them.
    pub shared: ObjectsByName,
    pub fetched: ObjectsByName,
}

/// Stores the record of a commit in this clone, joined with any that is already there.
pub fn save(repository: &Repository, lane: &str, record: Record) -> Result<(), String> {
    let name = RecordName::new(lane, &git::tree_of(repository, &record.header.recorded.commit)?);
    let refs = RecordRefs { repository };
    // Another process may store a record meanwhile, and the ref is then left as that one set it.
    loop {
        let old = refs.own()?.remove(&name.to_ref());
        let joined = match old.as_ref().map(|object| format::read(repository, &name, object)) {
            Some(Ok(earlier)) => merge::merge(earlier, record.clone()),
            Some(Err(error @ RecordError::TooNew { .. })) => return Err(error.to_string()),
            Some(Err(_)) | None => record.clone(),
        };
        let saved =
            refs.set_own(&name.to_ref(), &format::write(repository, &joined)?, old.as_deref());
        if saved.is_ok() || refs.own()?.get(&name.to_ref()) == old.as_ref() {
            return saved;
        }
    }
}

impl<'a> RecordStore<'a> {
    pub fn open(repository: &'a Repository, access: RemoteAccess) -> Result<Self, RecordError> {
        let refs = RecordRefs { repository };
        let (own, fetched) =
            (refs.own().map_err(unreachable)?, refs.fetched().map_err(unreachable)?);
        let shared = fetched.clone();
        let mut store = Self { refs, remote: None, remote_error: None, own, shared, fetched };
        if access == RemoteAccess::Fetch
            && let Some(remote) = repository.default_remote()
        {
            match store.refs.on_remote(&remote) {
                Ok(shared) => (store.remote, store.shared) = (Some(remote), shared),
                Err(cause) => store.remote_error = Some(cause),
            }
        }
        Ok(store)
    }

    pub fn names(&self, lane: &str) -> BTreeSet<RecordName> {
        let all = self.own.keys().chain(self.shared.keys());
        all.filter_map(|name| RecordName::from_ref(name)).filter(|name| name.lane == lane).collect()
    }

    /// Up to `count` commits with a record in the history of a revision, from the newest. It is an
    /// error if there is none.
    pub fn recorded_ancestors(
        &self,
        lane: &str,
        revision: &str,
        count: usize,
    ) -> Result<Vec<Ancestor>, RecordError> {
        let (repository, names) = (self.refs.repository, self.names(lane));
        let trees = names.iter().map(|name| name.tree.as_str()).collect();
        let mut found = Vec::new();
        if let Some(commit) = repository.commit(revision) {
            found = git::find_ancestors(repository, &commit, &trees, count, self.remote.as_deref())
                .map_err(unreachable)?;
        }
        if found.is_empty() {
            let missing = RecordError::Missing { lane: lane.into() };
            return Err(self.remote_error.clone().map_or(missing, unreachable));
        }
        Ok(found)
    }

    /// Fetches those of the records that this clone lacks, or has in an older version.
    pub fn fetch(&mut self, names: &[RecordName]) -> Result<(), RecordError> {
        let mut names = Vec::from_iter(names.iter().map(RecordName::to_ref));
        names.retain(|name| {
            self.shared.get(name).is_some_and(|object| self.fetched.get(name) != Some(object))
        });
        let Some(remote) = self.remote.as_ref().filter(|_| !names.is_empty()) else {
            return Ok(());
        };
        let outcome = self.refs.fetch(remote, &names);
        self.fetched = self.refs.fetched().map_err(unreachable)?;
        // The fetch also fails if another process is fetching the same record.
        if names.iter().any(|name| self.fetched.get(name) != self.shared.get(name)) {
            outcome.map_err(unreachable)?;
        }
        // A job may have pushed since the remote listed its records.
        for name in names {
            self.shared.extend(self.fetched.get(&name).map(|object| (name, object.clone())));
        }
        Ok(())
    }

    /// Reads a record that has been fetched. If this clone has its own version too, both are
    /// joined.
    pub fn read(&self, name: &RecordName) -> Result<Record, RecordError> {
        let mut records = Vec::new();
        for object in self.versions(name) {
            records.push(format::read(self.refs.repository, name, object)?);
        }
        let missing = || RecordError::Missing { lane: name.lane.clone() };
        records.into_iter().reduce(merge::merge).ok_or_else(missing)
    }

    pub fn read_header(&self, name: &RecordName) -> Result<RecordHeader, RecordError> {
        match self.versions(name)[..] {
            [object] => format::read_header(self.refs.repository, name, object),
            _ => Ok(self.read(name)?.header),
        }
    }

    fn versions(&self, name: &RecordName) -> Vec<&String> {
        let name = name.to_ref();
        let mut objects =
            Vec::from_iter(self.shared.get(&name).into_iter().chain(self.own.get(&name)));
        objects.dedup();
        objects
    }
}

fn unreachable(cause: String) -> RecordError {
    RecordError::Unreachable { cause }
}
