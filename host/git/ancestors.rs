//! Searches the history of a commit, and fetches more of it if the clone is shallow.

use super::Repository;
use super::merge_base::DEEPENING_STEPS;
use jiff::Timestamp;
use std::collections::HashSet;

/// How many commits a search looks at.
const MAX_COMMITS: usize = 10_000;

/// A commit, or one of its ancestors.
#[derive(Clone)]
pub struct Ancestor {
    pub commit: String,
    pub tree: String,
    pub time: Timestamp,
}

/// The id of a commit's tree.
pub fn tree_of(repository: &Repository, commit: &str) -> Result<String, String> {
    let tree = format!("{commit}^{{tree}}");
    repository.program.run_trimmed(&["rev-parse", "--verify", "--end-of-options", &tree])
}

/// The newest commits in the history of `commit` that have one of these trees, from the newest.
/// Each tree is given once, and at most `count` are. With a `remote`, a shallow clone is deepened
/// while it has too few, but never by its whole history.
pub fn find_ancestors(
    repository: &Repository,
    commit: &str,
    trees: &HashSet<&str>,
    count: usize,
    remote: Option<&str>,
) -> Result<Vec<Ancestor>, String> {
    let count = count.min(trees.len());
    if count == 0 {
        return Ok(Vec::new());
    }
    let mut steps = DEEPENING_STEPS.into_iter().filter(|step| step.starts_with("--deepen"));
    loop {
        let mut unseen = trees.clone();
        let mut found = history_of(repository, commit)?;
        found.retain(|ancestor| unseen.remove(ancestor.tree.as_str()));
        found.truncate(count);
        if found.len() < count
            && let (Some(remote), Some(step)) = (remote, steps.next())
            && repository.program.is_shallow()
        {
            repository.program.fetch(Some(step), remote, "HEAD")?;
        } else {
            return Ok(found);
        }
    }
}

fn history_of(repository: &Repository, commit: &str) -> Result<Vec<Ancestor>, String> {
    let limit = format!("--max-count={MAX_COMMITS}");
    let listing =
        repository.program.run(&["rev-list", &limit, "--format=%H %T %ct", commit, "--"])?;
    let ancestor = |line: &str| {
        let [commit, tree, seconds] = Vec::from_iter(line.split(' ')).try_into().ok()?;
        let time = seconds.parse().ok().and_then(|seconds| Timestamp::from_second(seconds).ok());
        Some(Ancestor { commit: commit.into(), tree: tree.into(), time: time.unwrap_or_default() })
    };
    Ok(listing.lines().filter_map(ancestor).collect())
}
