//! Keeps records in the repository: finds, reads, stores, pushes and prunes them.
//!
//! A record says what became of each mutant at one commit. It is filed under that commit's tree, so
//! it also serves a commit that a squash or a rebase made with the same files.

mod format;
mod merge;
mod name;
mod prune;
mod push;
mod recorded_project;
mod store;

pub use prune::{PruneChoice, prune};
pub use push::push;
pub use recorded_project::RecordedProject;
pub use store::{RemoteAccess, save};

use crate::diagnostics::RecordError;
use crate::git::{Ancestor, Repository};
use crate::project::Project;
use crate::schema::RecordHeader;
use name::RecordName;
use store::RecordStore;

/// How many records a search looks at if the nearest lacks an engine.
const MAX_CANDIDATES: usize = 20;

/// The record of a change's base, or of the nearest ancestor of the base that has one.
pub struct BaseRecord {
    pub commit: String,
    pub header: RecordHeader,
    pub mutants: RecordedProject,
}

#[derive(Default)]
pub struct FoundHeaders {
    /// From the newest commit.
    pub headers: Vec<(Ancestor, RecordHeader)>,
    /// Why records are missing from `headers`, or may be.
    pub faults: Vec<RecordError>,
}

/// The newest commit in the history of `revision` that has a record.
pub fn nearest_commit(
    project: &Project,
    lane: &str,
    revision: &str,
    access: RemoteAccess,
) -> Result<String, RecordError> {
    let mut store = RecordStore::open(repository_of(project)?, access)?;
    Ok(nearest(project, &mut store, lane, revision)?.commit)
}

pub fn of_base(
    project: &Project,
    lane: &str,
    base: &str,
    access: RemoteAccess,
) -> Result<BaseRecord, RecordError> {
    let repository = repository_of(project)?;
    let mut store = RecordStore::open(repository, access)?;
    let Ancestor { commit, tree, .. } = nearest(project, &mut store, lane, base)?;
    let mut record = store.read(&RecordName::new(lane, &tree))?;
    record.files.retain(|file| project.wants_engine(&file.engine));
    let changes = repository
        .changes(&commit, |path| project.classify().is_production(path))
        .map_err(|cause| RecordError::Unreachable { cause })?;
    let mutants = RecordedProject::new(record.files, changes);
    Ok(BaseRecord { commit, header: record.header, mutants })
}

/// The headers of the last `count` records in the history of HEAD.
pub fn headers(
    repository: &Repository,
    lane: &str,
    count: usize,
    access: RemoteAccess,
) -> Result<FoundHeaders, RecordError> {
    let mut store = RecordStore::open(repository, access)?;
    let ancestors = store.recorded_ancestors(lane, "HEAD", count)?;
    let names = Vec::from_iter(ancestors.iter().map(|one| RecordName::new(lane, &one.tree)));
    store.fetch(&names)?;
    let mut found = FoundHeaders::default();
    found.faults.extend(store.remote_error.clone().map(|cause| RecordError::Unreachable { cause }));
    for (ancestor, name) in ancestors.into_iter().zip(&names) {
        match store.read_header(name) {
            Ok(header) => found.headers.push((ancestor, header)),
            Err(fault) => found.faults.push(fault),
        }
    }
    Ok(found)
}

fn repository_of(project: &Project) -> Result<&Repository, RecordError> {
    project.repository.as_ref().map_err(|_| RecordError::NoRepository)
}

/// Finds the nearest record that has the wanted engines, and fetches it.
fn nearest(
    project: &Project,
    store: &mut RecordStore,
    lane: &str,
    revision: &str,
) -> Result<Ancestor, RecordError> {
    // The nearest record nearly always serves, and a search for more may deepen a shallow clone.
    for count in [1, MAX_CANDIDATES] {
        for ancestor in store.recorded_ancestors(lane, revision, count)? {
            let name = RecordName::new(lane, &ancestor.tree);
            store.fetch(std::slice::from_ref(&name))?;
            if has_wanted_engines(project, &store.read_header(&name)?) {
                log::debug!("the nearest record is that of the commit {}", ancestor.commit);
                return Ok(ancestor);
            }
            log::debug!("the record of the commit {} lacks an engine", ancestor.commit);
        }
    }
    Err(RecordError::Missing { lane: lane.into() })
}

/// Jobs that each run one engine record the same commit at different times. Until the last has done
/// so, the record must not make the others think that their work is done.
fn has_wanted_engines(project: &Project, header: &RecordHeader) -> bool {
    if header.has_all_engines {
        return true;
    }
    if let Some(engine) = &project.only_engine {
        return header.engines.contains_key(engine);
    }
    let plugins =
        Vec::from_iter(header.engines.keys().filter_map(|name| project.plugin_named(name)));
    let has_engine = |path: &&str| plugins.iter().any(|plugin| plugin.patterns.is_source(path));
    project.classify().production().iter().all(has_engine)
        && project.config.engine.iter().all(|entry| header.engines.contains_key(&entry.name))
}
