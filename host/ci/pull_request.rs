//! What a CI system says about the pull request that it is building.

use super::{first_variable, github, is_set, variable};
use log::debug;

/// Reads one CI system's variables. Returns `None` unless that system is building a pull request.
type ReadVariables = fn() -> Option<PullRequest>;

const CI_SYSTEMS: [(&str, ReadVariables); 9] = [
    ("GitHub Actions", github::pull_request),
    ("GitLab CI", gitlab),
    ("GitLab CI", gitlab_for_external_repository),
    ("Azure Pipelines", azure),
    ("Bitbucket Pipelines", bitbucket),
    ("Buildkite", buildkite),
    ("Buildkite", buildkite_merge_queue),
    ("CircleCI", circleci),
    ("Jenkins", jenkins),
];

/// The variables that contain a pull request's number, or a URL that ends in the number.
const NUMBER_VARIABLES: [&str; 6] = [
    "CI_MERGE_REQUEST_IID",
    "SYSTEM_PULLREQUEST_PULLREQUESTNUMBER",
    "BUILDKITE_PULL_REQUEST",
    "CIRCLE_PR_NUMBER",
    "CIRCLE_PULL_REQUEST",
    "CHANGE_ID",
];

/// A pull request, as far as the CI system describes it.
#[derive(Default)]
pub struct PullRequest {
    /// The branch that the pull request is to be merged into.
    pub target_branch: Option<String>,
    /// A commit to compare with, if the CI system names one that can be trusted.
    pub base: Option<String>,
    /// A commit to compare with as a last resort. It can be older than the commit that the pull
    /// request was merged with, and the diff would then include other people's commits.
    pub fallback_base: Option<String>,
    /// The last commit of the pull request itself.
    pub head: Option<String>,
    /// The commit that the CI system checks out.
    pub built_commit: Option<String>,
    pub checkout: Checkout,
    /// The prefix of the pull request's refs on the remote, such as `refs/pull/7`. It is given only
    /// if the CI system names neither the target nor the last commit, which those refs then tell.
    pub remote_refs: Option<String>,
}

/// What kind of commit the CI system checks out.
#[derive(Default, PartialEq)]
pub enum Checkout {
    #[default]
    Unknown,
    /// The forge's merge of the pull request. Its first parent is on the target branch.
    Merge,
    /// What the target branch would be after the merge. The forge may have squashed or rebased the
    /// pull request's commits, so they need not be ancestors of this commit.
    MergedResult,
    /// A branch that does not contain the pull request.
    Target,
}

/// The pull request that is being built, if there is one.
pub fn pull_request() -> Option<PullRequest> {
    for (system, read_variables) in CI_SYSTEMS {
        let Some(mut request) = read_variables() else { continue };
        if let Some(target) = &request.target_branch
            && let Some(branch) = target.strip_prefix("refs/heads/")
        {
            request.target_branch = Some(branch.into());
        }
        log_pull_request(system, &request);
        return Some(request);
    }
    debug!("no CI system says that it is building a pull request");
    None
}

fn log_pull_request(system: &str, request: &PullRequest) {
    debug!("{system} is building a pull request");
    let facts = [
        ("target branch", &request.target_branch),
        ("base commit", &request.base),
        ("pull request's last commit", &request.head),
        ("commit to check out", &request.built_commit),
    ];
    for (label, value) in facts {
        if let Some(value) = value {
            debug!("{system} names {value} as the {label}");
        }
    }
}

/// The pull request's last commit at the time of the build that checked out `built_commit`. The two
/// differ if the forge made a commit for the build, such as a merge.
pub fn pull_request_head_in(built_commit: &str) -> Option<String> {
    // A workflow that follows another run publishes that run's result.
    if let Some(head) = github::head_of_other_run() {
        return Some(head);
    }
    let request = pull_request()?;
    if request.built_commit? == built_commit { request.head } else { None }
}

/// The number of the pull request that is being built, if there is one.
pub fn pull_request_number() -> Option<u64> {
    if let Some(number) = github::pull_request_number() {
        return Some(number);
    }
    if let Some(name) = variable("GITHUB_REF")
        && let Some(number) = name.strip_suffix("/merge").and_then(last_segment_as_number)
    {
        return Some(number);
    }
    NUMBER_VARIABLES.iter().find_map(|name| last_segment_as_number(&variable(name)?))
}

fn last_segment_as_number(path: &str) -> Option<u64> {
    path.rsplit('/').next()?.parse().ok()
}

/// Whether the pull request comes from a fork. Such a build gets no secrets.
pub fn is_fork_pull_request() -> bool {
    let event = github::event();
    let repository =
        |side: &str| event["pull_request"][side]["repo"]["full_name"].as_str().map(String::from);
    let github_base = repository("base").or_else(|| variable("GITHUB_REPOSITORY"));
    let gitlab_source = variable("CI_MERGE_REQUEST_SOURCE_PROJECT_ID");
    are_known_to_differ(repository("head"), github_base)
        || are_known_to_differ(gitlab_source, variable("CI_MERGE_REQUEST_PROJECT_ID"))
}

fn are_known_to_differ(one: Option<String>, other: Option<String>) -> bool {
    one.is_some() && other.is_some() && one != other
}

/// Whether this is a merge queue's build, which covers several pull requests and names none.
pub fn is_merge_queue() -> bool {
    variable("GITHUB_EVENT_NAME").is_some_and(|event| event == "merge_group")
        || buildkite_merge_queue().is_some()
}

fn gitlab() -> Option<PullRequest> {
    let target_branch = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
    let is_merge_request = is_set("CI_MERGE_REQUEST_IID") || target_branch.is_some();
    if !is_set("GITLAB_CI") || !is_merge_request {
        return None;
    }
    // GitLab sets the two `_BRANCH_SHA` variables only when it builds the merged result, which a
    // merge train does too.
    let base =
        first_variable(&["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"]);
    let head = first_variable(&["CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA"]);
    let built_commit = variable("CI_COMMIT_SHA");
    let is_merged_result = is_set("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
    let checkout = if is_merged_result { Checkout::MergedResult } else { Checkout::Unknown };
    Some(PullRequest { target_branch, base, head, built_commit, checkout, ..Default::default() })
}

/// GitLab CI can build the pull requests of a repository on GitHub.
fn gitlab_for_external_repository() -> Option<PullRequest> {
    if !is_set("GITLAB_CI") {
        return None;
    }
    Some(PullRequest {
        target_branch: Some(variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME")?),
        fallback_base: variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA"),
        head: variable("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_SHA"),
        built_commit: variable("CI_COMMIT_SHA"),
        ..PullRequest::default()
    })
}

fn azure() -> Option<PullRequest> {
    if !is_set("BUILD_BUILDURI") {
        return None;
    }
    Some(PullRequest {
        target_branch: Some(variable("SYSTEM_PULLREQUEST_TARGETBRANCH")?),
        head: variable("SYSTEM_PULLREQUEST_SOURCECOMMITID"),
        built_commit: variable("BUILD_SOURCEVERSION"),
        ..PullRequest::default()
    })
}

fn bitbucket() -> Option<PullRequest> {
    if !is_set("BITBUCKET_BUILD_NUMBER") {
        return None;
    }
    let target_branch = Some(variable("BITBUCKET_PR_DESTINATION_BRANCH")?);
    let head = variable("BITBUCKET_COMMIT");
    Some(PullRequest { target_branch, built_commit: head.clone(), head, ..PullRequest::default() })
}

fn buildkite() -> Option<PullRequest> {
    if !is_set("BUILDKITE") || variable("BUILDKITE_PULL_REQUEST")? == "false" {
        return None;
    }
    let target_branch = Some(variable("BUILDKITE_PULL_REQUEST_BASE_BRANCH")?);
    let head = variable("BUILDKITE_COMMIT");
    Some(PullRequest { target_branch, built_commit: head.clone(), head, ..PullRequest::default() })
}

fn buildkite_merge_queue() -> Option<PullRequest> {
    let head = variable("BUILDKITE_COMMIT");
    Some(PullRequest {
        base: Some(variable("BUILDKITE_MERGE_QUEUE_BASE_COMMIT")?),
        target_branch: variable("BUILDKITE_MERGE_QUEUE_BASE_BRANCH"),
        built_commit: head.clone(),
        head,
        ..PullRequest::default()
    })
}

/// CircleCI has no variable for the target branch.
fn circleci() -> Option<PullRequest> {
    let is_pull_request = is_set("CIRCLE_PULL_REQUEST") || is_set("CIRCLE_PR_NUMBER");
    if is_set("CIRCLECI") && is_pull_request { Some(PullRequest::default()) } else { None }
}

/// `GIT_COMMIT` is not read, because it can be a merge that only the Jenkins controller has.
fn jenkins() -> Option<PullRequest> {
    if !is_set("JENKINS_URL") {
        return None;
    }
    Some(PullRequest { target_branch: Some(variable("CHANGE_TARGET")?), ..PullRequest::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_alone_or_from_the_end_of_a_path() {
        assert_eq!(last_segment_as_number("12"), Some(12));
        assert_eq!(last_segment_as_number("https://forge.example/acme/shop/pull/12"), Some(12));
        assert_eq!(last_segment_as_number("false"), None);
    }
}
