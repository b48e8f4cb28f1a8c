//! The refs of records, in this clone and on the remote. A record is known here by its name, which
//! is the end of its ref.
//!
//! Each record has a ref of its own, so one can be fetched or deleted without the others. The ref
//! points at a tree and not at a commit: git then pushes only the files that the remote lacks,
//! which it would do for a commit only if that had the earlier records as its history.

use super::Repository;
use log::debug;
use std::collections::BTreeMap;
use std::time::Duration;

/// The records on the remote and, in a clone, those that it has not pushed.
const OWN: &str = "refs/mutjury-records/";
/// A clone's copies of the remote's records.
const FETCHED: &str = "refs/mutjury-fetched/";
/// Most checks can do without a record, so they must not wait long for a remote that is down.
const LISTING_TIME_LIMIT: Duration = Duration::from_secs(30);
/// A command line has room for only so many refs.
const MAX_REFS_PER_PUSH: usize = 100;

/// The id of each record's tree.
pub type ObjectsByName = BTreeMap<String, String>;

pub struct RecordRefs<'a> {
    pub repository: &'a Repository,
}

impl RecordRefs<'_> {
    pub fn own(&self) -> Result<ObjectsByName, String> {
        self.in_clone(OWN)
    }

    pub fn fetched(&self) -> Result<ObjectsByName, String> {
        self.in_clone(FETCHED)
    }

    pub fn on_remote(&self, remote: &str) -> Result<ObjectsByName, String> {
        debug!("git lists the records on the remote {remote}");
        let program = self.repository.program.with_time_limit(LISTING_TIME_LIMIT);
        Ok(parse(&program.run(&["ls-remote", "--refs", "--", remote, &format!("{OWN}*")])?, OWN))
    }

    pub fn fetch(&self, remote: &str, names: &[String]) -> Result<(), String> {
        debug!("git fetches the records {names:?} from the remote {remote}");
        let refspecs: String =
            names.iter().map(|name| format!("+{OWN}{name}:{FETCHED}{name}\n")).collect();
        // A partial clone would otherwise fetch the files of a record later, one at a time.
        let mut arguments = vec!["-c", "gc.auto=0", "fetch", "--quiet", "--no-filter", "--no-tags"];
        arguments.extend(["--no-recurse-submodules", "--no-write-fetch-head", "--stdin"]);
        arguments.extend(["--", remote]);
        self.repository.program.run_with_input(&arguments, &refspecs)?;
        Ok(())
    }

    /// Fails unless the ref is still at `old`, where `None` means that it does not exist.
    pub fn set_own(&self, name: &str, object: &str, old: Option<&str>) -> Result<(), String> {
        let name = format!("{OWN}{name}");
        self.repository.program.run(&["update-ref", &name, object, old.unwrap_or_default()])?;
        Ok(())
    }

    /// A record is replaced only if the remote still has the version that it was seen to have.
    pub fn push(
        &self,
        remote: &str,
        records: &ObjectsByName,
        seen_on_remote: &ObjectsByName,
    ) -> Result<(), String> {
        for batch in Vec::from_iter(records).chunks(MAX_REFS_PER_PUSH) {
            let (mut leases, mut refspecs) = (Vec::new(), Vec::new());
            for (name, object) in batch {
                let seen = seen_on_remote.get(*name).map_or("", String::as_str);
                leases.push(format!("--force-with-lease={OWN}{name}:{seen}"));
                refspecs.push(format!("{object}:{OWN}{name}"));
            }
            self.repository.program.push(&leases, remote, &refspecs)?;
        }
        Ok(())
    }

    /// Turns this clone's `own` records into copies of the remote's, so that it cannot bring back a
    /// record that is later pruned there.
    pub fn mark_as_pushed(
        &self,
        pushed: &ObjectsByName,
        own: &ObjectsByName,
    ) -> Result<(), String> {
        let commands = |(name, object)| {
            format!("update {FETCHED}{name} {object}\ndelete {OWN}{name} {}\n", own[name])
        };
        self.update_refs(pushed.iter().map(commands).collect())
    }

    pub fn delete_on_remote(&self, remote: &str, names: &[String]) -> Result<(), String> {
        for batch in names.chunks(MAX_REFS_PER_PUSH) {
            let refspecs = Vec::from_iter(batch.iter().map(|name| format!(":{OWN}{name}")));
            self.repository.program.push(&[], remote, &refspecs)?;
        }
        Ok(())
    }

    pub fn delete_in_clone(&self, names: &[String]) -> Result<(), String> {
        let commands = |name| format!("delete {OWN}{name}\ndelete {FETCHED}{name}\n");
        self.update_refs(names.iter().map(commands).collect())
    }

    fn in_clone(&self, prefix: &str) -> Result<ObjectsByName, String> {
        let arguments = ["for-each-ref", "--format=%(objectname)%09%(refname)", prefix];
        Ok(parse(&self.repository.program.run(&arguments)?, prefix))
    }

    fn update_refs(&self, commands: String) -> Result<(), String> {
        self.repository.program.run_with_input(&["update-ref", "--stdin"], &commands)?;
        Ok(())
    }
}

/// Each line of the listing has an id, a tab and a ref.
fn parse(listing: &str, prefix: &str) -> ObjectsByName {
    let entry = |line: &str| {
        let (object, full_name) = line.split_once('\t')?;
        Some((full_name.strip_prefix(prefix)?.into(), object.into()))
    };
    listing.lines().filter_map(entry).collect()
}
