//! What a CI system says about the pull request that it is building.

use super::{first_variable, is_set, variable};
use log::debug;
use serde_json::Value;

/// Reads one CI system's variables. Returns `None` unless that system is building a pull request.
type ReadVariables = fn() -> Option<PullRequest>;

const CI_SYSTEMS: [(&str, ReadVariables); 7] = [
    ("GitHub Actions", github),
    ("GitLab CI", gitlab),
    ("Azure Pipelines", azure),
    ("Bitbucket Pipelines", bitbucket),
    ("Buildkite", buildkite),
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
}

/// What kind of commit the CI system checks out.
#[derive(Default, PartialEq)]
pub enum Checkout {
    #[default]
    Unknown,
    /// The forge's merge of the pull request. Its first parent is on the target branch.
    Merge,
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

/// The number of the pull request that is being built, if there is one.
pub fn pull_request_number() -> Option<u64> {
    if let Some(number) = github_event()["pull_request"]["number"].as_u64() {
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
    let event = github_event();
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
}

/// The event that started the GitHub Actions workflow. It is null if it cannot be read.
pub(super) fn github_event() -> Value {
    let Some(path) = variable("GITHUB_EVENT_PATH") else { return Value::Null };
    let Ok(json) = std::fs::read(path) else { return Value::Null };
    serde_json::from_slice(&json).unwrap_or_default()
}

fn github() -> Option<PullRequest> {
    if !is_set("GITHUB_ACTIONS") {
        return None;
    }
    let event = github_event();
    let field = |pointer| event.pointer(pointer).and_then(Value::as_str).map(String::from);
    let built_commit = variable("GITHUB_SHA");
    if let Some(base) = field("/merge_group/base_sha") {
        let target_branch = field("/merge_group/base_ref");
        return Some(PullRequest {
            target_branch,
            base: Some(base),
            built_commit,
            ..PullRequest::default()
        });
    }
    Some(PullRequest {
        target_branch: Some(variable("GITHUB_BASE_REF")?),
        base: None,
        fallback_base: field("/pull_request/base/sha"),
        head: field("/pull_request/head/sha"),
        built_commit,
        checkout: github_checkout(),
    })
}

fn github_checkout() -> Checkout {
    let name = variable("GITHUB_REF").unwrap_or_default();
    if variable("GITHUB_EVENT_NAME").is_some_and(|event| event == "pull_request_target") {
        Checkout::Target
    } else if name.starts_with("refs/pull/") && name.ends_with("/merge") {
        Checkout::Merge
    } else {
        Checkout::Unknown
    }
}

fn gitlab() -> Option<PullRequest> {
    let target_branch = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
    let is_merge_request = is_set("CI_MERGE_REQUEST_IID") || target_branch.is_some();
    if !is_set("GITLAB_CI") || !is_merge_request {
        return None;
    }
    // GitLab sets the two `_BRANCH_SHA` variables only when it builds the merged result.
    let base =
        first_variable(&["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"]);
    let head = first_variable(&["CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA"]);
    let built_commit = variable("CI_COMMIT_SHA");
    Some(PullRequest { target_branch, base, head, built_commit, ..PullRequest::default() })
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
