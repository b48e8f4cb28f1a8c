//! What a CI system says about the pull request that it is building.

use serde_json::Value;

#[derive(Default)]
pub struct PullRequest {
    /// The branch that it is to be merged into.
    pub target: Option<String>,
    /// A commit to compare with, where the system names one that can be trusted.
    pub base: Option<String>,
    /// A last resort: it can be older than what was merged, and would then take in others' commits.
    pub earlier_base: Option<String>,
    /// The last commit of the pull request itself.
    pub head: Option<String>,
    /// The commit that the system checks out.
    pub built: Option<String>,
    pub checkout: Checkout,
}

/// What the built commit is.
#[derive(Default, PartialEq)]
pub enum Checkout {
    #[default]
    Unknown,
    /// A merge made by the forge, whose first parent is the target.
    Merge,
    /// A branch that lacks the pull request.
    Target,
}

pub fn pull_request() -> Option<PullRequest> {
    let found = [github, gitlab, azure, bitbucket, buildkite, circleci, jenkins]
        .iter()
        .find_map(|system| system())?;
    let target = found
        .target
        .as_deref()
        .map(|target| target.strip_prefix("refs/heads/").unwrap_or(target).into());
    Some(PullRequest { target, ..found })
}

/// Systems set a variable that does not apply to the empty string.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn pull_request_number() -> Option<u64> {
    let last_of =
        |name, suffix| variable(name)?.strip_suffix(suffix)?.rsplit('/').next()?.parse().ok();
    let numbered = [
        "CI_MERGE_REQUEST_IID",
        "SYSTEM_PULLREQUEST_PULLREQUESTNUMBER",
        "BUILDKITE_PULL_REQUEST",
        "CIRCLE_PR_NUMBER",
        "CIRCLE_PULL_REQUEST",
        "CHANGE_ID",
    ];
    let of_github = github_event()["pull_request"]["number"]
        .as_u64()
        .or_else(|| last_of("GITHUB_REF", "/merge"));
    of_github.or_else(|| numbered.into_iter().find_map(|name| last_of(name, "")))
}

/// A fork's build gets no secrets.
pub fn is_of_fork() -> bool {
    let request = &github_event()["pull_request"];
    let [head, base] = ["head", "base"].map(|side| request[side]["repo"]["full_name"].as_str());
    let [source, target] =
        ["CI_MERGE_REQUEST_SOURCE_PROJECT_ID", "CI_MERGE_REQUEST_PROJECT_ID"].map(variable);
    head.is_some_and(|head| {
        base.map(Into::into).or(variable("GITHUB_REPOSITORY")).is_some_and(|base| head != base)
    }) || source.zip(target).is_some_and(|(source, target)| source != target)
}

/// It builds several pull requests at once, and names none.
pub fn is_merge_queue() -> bool {
    variable("GITHUB_EVENT_NAME").is_some_and(|event| event == "merge_group")
}

fn github_event() -> Value {
    let event = variable("GITHUB_EVENT_PATH")
        .and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
    event.unwrap_or_default()
}

fn github() -> Option<PullRequest> {
    variable("GITHUB_ACTIONS")?;
    let event = github_event();
    let field = |pointer| event.pointer(pointer).and_then(Value::as_str).map(String::from);
    let built = variable("GITHUB_SHA");
    if let Some(base) = field("/merge_group/base_sha") {
        return Some(PullRequest {
            target: field("/merge_group/base_ref"),
            base: Some(base),
            built,
            ..Default::default()
        });
    }
    let checkout = match (variable("GITHUB_EVENT_NAME").as_deref(), variable("GITHUB_REF")) {
        (Some("pull_request_target"), _) => Checkout::Target,
        (_, Some(name)) if name.starts_with("refs/pull/") && name.ends_with("/merge") => {
            Checkout::Merge
        }
        _ => Checkout::Unknown,
    };
    let (target, head) = (variable("GITHUB_BASE_REF")?, field("/pull_request/head/sha"));
    Some(PullRequest {
        target: Some(target),
        base: None,
        earlier_base: field("/pull_request/base/sha"),
        head,
        built,
        checkout,
    })
}

fn gitlab() -> Option<PullRequest> {
    variable("GITLAB_CI")?;
    variable("CI_MERGE_REQUEST_IID").or_else(|| variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))?;
    Some(PullRequest {
        target: variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        base: variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
            .or_else(|| variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
        head: variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA").or_else(|| variable("CI_COMMIT_SHA")),
        built: variable("CI_COMMIT_SHA"),
        ..Default::default()
    })
}

fn azure() -> Option<PullRequest> {
    variable("BUILD_BUILDURI")?;
    let found = named("SYSTEM_PULLREQUEST_TARGETBRANCH", "SYSTEM_PULLREQUEST_SOURCECOMMITID")?;
    Some(PullRequest { built: variable("BUILD_SOURCEVERSION"), ..found })
}

fn bitbucket() -> Option<PullRequest> {
    variable("BITBUCKET_BUILD_NUMBER")?;
    named("BITBUCKET_PR_DESTINATION_BRANCH", "BITBUCKET_COMMIT")
}

fn buildkite() -> Option<PullRequest> {
    variable("BUILDKITE")?;
    variable("BUILDKITE_PULL_REQUEST").filter(|number| number != "false")?;
    named("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "BUILDKITE_COMMIT")
}

fn circleci() -> Option<PullRequest> {
    variable("CIRCLECI")?;
    variable("CIRCLE_PULL_REQUEST").or_else(|| variable("CIRCLE_PR_NUMBER"))?;
    Some(PullRequest::default())
}

/// `GIT_COMMIT` is left out: it can be a merge that only the controller holds.
fn jenkins() -> Option<PullRequest> {
    variable("JENKINS_URL")?;
    Some(PullRequest { target: Some(variable("CHANGE_TARGET")?), ..Default::default() })
}

fn named(target: &str, head: &str) -> Option<PullRequest> {
    Some(PullRequest {
        target: Some(variable(target)?),
        head: variable(head),
        built: variable(head),
        ..Default::default()
    })
}
