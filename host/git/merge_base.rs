//! Finds the commit that a change is measured from, and fetches what a CI checkout lacks for that.

use super::Repository;
use crate::ci::{Checkout, PullRequest};
use crate::diagnostics::BaseError;
use log::debug;

/// Most branches are short, so a shallow clone's history is fetched in growing steps.
pub const DEEPENING_STEPS: [&str; 3] = ["--deepen=64", "--deepen=1024", "--unshallow"];

/// The length of a SHA-1 commit id. A SHA-256 id is longer.
const MIN_FULL_ID_LENGTH: usize = 40;

/// A revision, and how to fetch it.
#[derive(Debug, PartialEq)]
struct RemoteRevision {
    remote: String,
    refspec: String,
    /// The name that the revision has in this clone after the fetch.
    local_name: String,
}

/// The merge base of HEAD and a revision that the user named.
pub fn with_revision(repository: &Repository, revision: &str) -> Result<String, BaseError> {
    if let Some(commit) = repository.commit(revision) {
        debug!("the base {revision} is the commit {commit}");
        if let Some(base) = without_fetching(repository, &commit) {
            return Ok(base);
        }
        if !repository.program.is_shallow() {
            return Err(BaseError::NoMergeBase);
        }
        let wanted = RemoteRevision { local_name: commit, ..locate(repository, revision)? };
        return deepen_until_found(repository, &wanted);
    }

    debug!("this clone has no revision {revision}, so it is taken to be a remote's");
    let wanted = locate(repository, revision)?;
    if let Some(base) = without_fetching(repository, &wanted.local_name) {
        return Ok(base);
    }
    fetch(repository, &wanted)?;
    deepen_until_found(repository, &wanted)
}

/// The merge base of HEAD and the remote's branch, if `branch` names a local branch that lags it.
/// The diff from `local_base` would then include other people's commits.
pub fn with_remote_branch(
    repository: &Repository,
    branch: &str,
    local_base: &str,
) -> Option<String> {
    let remote = match repository.setting(&format!("branch.{branch}.remote")) {
        Some(remote) => remote,
        None => repository.origin_url().map(|_| "origin".into())?,
    };
    repository.commit(&format!("refs/heads/{branch}"))?;
    let base = repository.local_merge_base(&format!("refs/remotes/{remote}/{branch}"))?;
    if base == local_base || !repository.is_ancestor(local_base, &base) {
        return None;
    }
    // If the remote's branch contains HEAD, the change may have been merged. The diff from the later
    // base would then be empty, and would pass.
    if repository.commit("HEAD")? == base {
        return None;
    }
    debug!("{branch} lags {remote}/{branch}, whose merge base {base} is used");
    Some(base)
}

/// The merge base of HEAD and a pull request's target. Unless the exact commit of the target is
/// known, the branch is always fetched: with an old copy of it, the diff would include other
/// people's commits.
pub fn with_target(repository: &Repository, request: &PullRequest) -> Result<String, BaseError> {
    let target_commit = known_target_commit(repository, request);
    if let Some(commit) = &target_commit
        && let Some(base) = without_fetching(repository, commit)
    {
        return Ok(base);
    }

    let target = match (&request.target_branch, &target_commit) {
        (Some(branch), _) => locate(repository, &format!("refs/heads/{branch}"))?,
        (None, Some(commit)) => locate(repository, commit)?,
        (None, None) => return with_target_of_merge_ref(repository, request),
    };
    fetch(repository, &target)?;
    if let Some(commit) = target_commit {
        return deepen_until_found(repository, &RemoteRevision { local_name: commit, ..target });
    }

    let base = deepen_until_found(repository, &target)?;
    let is_head_in_target = request.head.as_ref().is_some_and(|head| base.starts_with(head));
    if !is_head_in_target {
        return Ok(base);
    }
    // The remote is the author's fork, or the pull request has been merged since the build started.
    // The diff from this base would be empty, although the pull request is not.
    let Some(commit) = request.fallback_base.clone() else { return Err(BaseError::HeadInTarget) };
    debug!("the target branch contains the pull request, so its earlier commit {commit} is used");
    let earlier_target = RemoteRevision { local_name: commit, ..target };
    deepen_until_found(repository, &earlier_target).map_err(|_| BaseError::HeadInTarget)
}

/// If CI names only the pull request's number, the target is the first parent of the merge that the
/// forge keeps as a ref. There is no such ref while the pull request has conflicts.
fn with_target_of_merge_ref(
    repository: &Repository,
    request: &PullRequest,
) -> Result<String, BaseError> {
    let merge = ref_on_remote(repository, request, "merge").ok_or(BaseError::NoTarget)?;
    fetch(repository, &merge)?;
    let head = ref_on_remote(repository, request, "head").ok_or(BaseError::NoTarget)?;
    match repository.parents(&merge.local_name).as_deref() {
        // The merge of an earlier push can have an older target than the pull request now has.
        Some([target, merged]) if *merged == head.local_name => {
            deepen_until_found(repository, &RemoteRevision { local_name: target.clone(), ..merge })
        }
        _ => Err(BaseError::NoTarget),
    }
}

/// The pull request's ref `head` or `merge`, with its commit as the local name.
fn ref_on_remote(
    repository: &Repository,
    request: &PullRequest,
    name: &str,
) -> Option<RemoteRevision> {
    let refspec = format!("{}/{name}", request.remote_refs.as_ref()?);
    let remote = repository.default_remote()?;
    let local_name = repository.program.remote_ref(&remote, &refspec).ok()??;
    Some(RemoteRevision { remote, refspec, local_name })
}

/// Fails if HEAD is known not to contain the pull request.
pub fn check_head_contains(
    repository: &Repository,
    request: &PullRequest,
) -> Result<(), BaseError> {
    if target_of_merge(repository, request).is_some() {
        return Ok(());
    }
    if request.checkout == Checkout::MergedResult
        && request.built_commit.as_ref().is_some_and(|built| repository.head_contains(built))
    {
        return Ok(());
    }
    let head_on_remote = || Some(ref_on_remote(repository, request, "head")?.local_name);
    if let Some(head) = request.head.clone().or_else(head_on_remote) {
        let parents = repository.parents("HEAD").unwrap_or_default();
        let is_parent = parents.iter().any(|parent| parent.starts_with(&head));
        if !is_parent && !repository.head_contains(&head) {
            return Err(BaseError::HeadNotCheckedOut(head));
        }
    } else if request.checkout == Checkout::Target && is_at_built_commit(repository, request) {
        return Err(BaseError::HeadNotCheckedOut(String::new()));
    }
    Ok(())
}

/// The commit of the target branch that this build is based on, if HEAD or the CI system names it.
fn known_target_commit(repository: &Repository, request: &PullRequest) -> Option<String> {
    let Some(commit) = target_of_merge(repository, request) else { return request.base.clone() };
    debug!("HEAD is a merge of the pull request into {commit}, which is used as the target");
    Some(commit)
}

/// The first parent of HEAD, if HEAD is a merge of the pull request into its target.
fn target_of_merge(repository: &Repository, request: &PullRequest) -> Option<String> {
    let [first_parent, second_parent] = repository.parents("HEAD")?.try_into().ok()?;
    let is_merge_by_forge = request.checkout == Checkout::Merge
        && is_at_built_commit(repository, request)
        && request.head != request.built_commit;
    if is_merge_by_forge || request.head == Some(second_parent) { Some(first_parent) } else { None }
}

/// Whether HEAD is the commit that the CI system checks out. A workflow can check out another.
fn is_at_built_commit(repository: &Repository, request: &PullRequest) -> bool {
    request.built_commit.is_some() && request.built_commit == repository.commit("HEAD")
}

fn without_fetching(repository: &Repository, revision: &str) -> Option<String> {
    let base = repository.local_merge_base(revision);
    match &base {
        Some(base) => debug!("the merge base of HEAD and {revision} is {base}"),
        None => debug!("this clone has no merge base of HEAD and {revision}"),
    }
    base
}

fn fetch(repository: &Repository, wanted: &RemoteRevision) -> Result<(), BaseError> {
    // A depth is set only for a revision that a shallow clone lacks altogether, because a depth
    // would also shorten the history that the clone already has.
    let needs_depth =
        repository.program.is_shallow() && repository.commit(&wanted.local_name).is_none();
    let depth = if needs_depth { Some("--depth=64") } else { None };
    repository.program.fetch(depth, &wanted.remote, &wanted.refspec).map_err(BaseError::FetchFailed)
}

/// Fetches more and more history until the clone has the merge base.
fn deepen_until_found(
    repository: &Repository,
    wanted: &RemoteRevision,
) -> Result<String, BaseError> {
    for step in DEEPENING_STEPS {
        if let Some(base) = without_fetching(repository, &wanted.local_name) {
            return Ok(base);
        }
        if !repository.program.is_shallow() {
            return Err(BaseError::NoMergeBase);
        }
        let fetched = repository.program.fetch(Some(step), &wanted.remote, &wanted.refspec);
        fetched.map_err(BaseError::FetchFailed)?;
    }
    without_fetching(repository, &wanted.local_name).ok_or(BaseError::NoMergeBase)
}

fn locate(repository: &Repository, revision: &str) -> Result<RemoteRevision, BaseError> {
    remote_revision(&repository.program.remotes(), revision).ok_or(BaseError::NoRemote)
}

/// Works out how to fetch a revision such as `main`, `upstream/main`, `HEAD~2` or a commit id.
/// Returns `None` if there is no remote.
fn remote_revision(remotes: &[String], revision: &str) -> Option<RemoteRevision> {
    let (remote, rest) = match split_off_remote(remotes, revision) {
        Some(split) => split,
        None => (default_remote(remotes)?, revision),
    };
    let (name, ancestry) = rest.split_at(rest.find(['~', '^']).unwrap_or(rest.len()));
    let remote = remote.to_owned();

    let is_id = name.len() >= MIN_FULL_ID_LENGTH && name.bytes().all(|b| b.is_ascii_hexdigit());
    if is_id || name == "HEAD" {
        return Some(RemoteRevision { remote, refspec: name.into(), local_name: revision.into() });
    }
    let branch = name.strip_prefix("refs/heads/").unwrap_or(name);
    let tracking_ref = format!("refs/remotes/{remote}/{branch}");
    let refspec = format!("+{name}:{tracking_ref}");
    Some(RemoteRevision { remote, refspec, local_name: format!("{tracking_ref}{ancestry}") })
}

/// Splits `upstream/main` into the remote and the rest, if it starts with a remote's name.
fn split_off_remote<'a>(remotes: &'a [String], revision: &'a str) -> Option<(&'a str, &'a str)> {
    let short = revision.strip_prefix("refs/remotes/").unwrap_or(revision);
    for remote in remotes {
        if let Some(rest) = short.strip_prefix(&format!("{remote}/")) {
            return Some((remote, rest));
        }
    }
    None
}

/// `origin`, or else the first remote.
pub fn default_remote(remotes: &[String]) -> Option<&str> {
    remotes.iter().find(|remote| *remote == "origin").or(remotes.first()).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The remote, the refspec and the local name, in a clone with two remotes.
    fn located(revision: &str) -> [String; 3] {
        let found = remote_revision(&["fork".into(), "origin".into()], revision).unwrap();
        [found.remote, found.refspec, found.local_name]
    }

    #[test]
    fn a_branch_is_fetched_from_origin_into_its_tracking_ref() {
        let tracking_ref = "refs/remotes/origin/main";
        assert_eq!(located("main"), ["origin", &format!("+main:{tracking_ref}"), tracking_ref]);
        assert_eq!(located("refs/heads/main")[1], format!("+refs/heads/main:{tracking_ref}"));
    }

    #[test]
    fn a_revision_can_name_its_remote_and_an_ancestor() {
        let expected = ["fork", "+main:refs/remotes/fork/main", "refs/remotes/fork/main~2"];
        assert_eq!(located("fork/main~2"), expected);
        assert_eq!(located("refs/remotes/fork/main~2"), expected);
        assert_eq!(located("forks/main")[0], "origin");
    }

    #[test]
    fn head_and_a_commit_id_need_no_tracking_ref() {
        let id = "0123456789".repeat(4);
        assert_eq!(located(&id), ["origin", &id, &id]);
        assert_eq!(located("HEAD^"), ["origin", "HEAD", "HEAD^"]);
    }

    #[test]
    fn without_origin_the_first_remote_is_used() {
        assert_eq!(default_remote(&["fork".into(), "upstream".into()]), Some("fork"));
        assert_eq!(remote_revision(&[], "main"), None);
    }
}
