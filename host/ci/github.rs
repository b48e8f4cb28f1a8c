//! What GitHub Actions says about a pull request. Gitea and Forgejo have the same variables and
//! events.

use super::{Checkout, PullRequest, is_set, variable};
use serde_json::Value;

/// The events that tell of another run. Each event's payload describes that run under this key.
const EVENTS_OF_OTHER_RUNS: [&str; 3] = ["workflow_run", "check_suite", "check_run"];

/// The event that started the workflow. It is null if it cannot be read.
pub fn event() -> Value {
    let Some(path) = variable("GITHUB_EVENT_PATH") else { return Value::Null };
    let Ok(json) = std::fs::read(path) else { return Value::Null };
    serde_json::from_slice(&json).unwrap_or_default()
}

pub fn pull_request() -> Option<PullRequest> {
    if !is_set("GITHUB_ACTIONS") {
        return None;
    }
    let event = event();
    let request = of_merge_queue(&event)
        .or_else(|| of_pull_request_event(&event))
        .or_else(|| of_comment(&event))
        .or_else(|| of_other_run(&event))
        .or_else(of_unreadable_event)?;
    Some(PullRequest { built_commit: variable("GITHUB_SHA"), ..request })
}

/// The number of the pull request that the event is about.
pub fn pull_request_number() -> Option<u64> {
    let event = event();
    event["pull_request"]["number"]
        .as_u64()
        .or_else(|| commented_pull_request(&event))
        .or_else(|| only_pull_request(&event, other_run(&event)?)?["number"].as_u64())
}

/// The commit of a pull request that was built by the run which this event tells of.
pub fn head_of_other_run() -> Option<String> {
    of_other_run(&event())?.head
}

fn of_merge_queue(event: &Value) -> Option<PullRequest> {
    let group = &event["merge_group"];
    Some(PullRequest {
        base: Some(text(&group["base_sha"])?),
        target_branch: text(&group["base_ref"]),
        head: text(&group["head_sha"]),
        ..PullRequest::default()
    })
}

/// GitHub sets `GITHUB_BASE_REF` only for `pull_request` and `pull_request_target`. The event of a
/// review, or of a review's comment, names the pull request in its payload alone.
fn of_pull_request_event(event: &Value) -> Option<PullRequest> {
    let request = &event["pull_request"];
    let target_branch = variable("GITHUB_BASE_REF").or_else(|| text(&request["base"]["ref"]));
    if target_branch.is_none() && !request.is_object() {
        return None;
    }
    Some(PullRequest {
        target_branch,
        fallback_base: text(&request["base"]["sha"]),
        head: text(&request["head"]["sha"]),
        checkout: checkout(),
        ..PullRequest::default()
    })
}

fn checkout() -> Checkout {
    let name = variable("GITHUB_REF").unwrap_or_default();
    if variable("GITHUB_EVENT_NAME").is_some_and(|event| event == "pull_request_target") {
        Checkout::Target
    } else if name.starts_with("refs/pull/") && name.ends_with("/merge") {
        Checkout::Merge
    } else {
        Checkout::Unknown
    }
}

/// The event `issue_comment` builds the default branch, and names the pull request only by number.
fn of_comment(event: &Value) -> Option<PullRequest> {
    Some(PullRequest {
        remote_refs: Some(format!("refs/pull/{}", commented_pull_request(event)?)),
        checkout: Checkout::Target,
        ..PullRequest::default()
    })
}

/// Gitea gives a plain issue the key `pull_request` too, with the value null.
fn commented_pull_request(event: &Value) -> Option<u64> {
    let issue = &event["issue"];
    if issue["pull_request"].is_null() { None } else { issue["number"].as_u64() }
}

/// An event that tells of another run builds the default branch, and not that run's commit.
fn of_other_run(event: &Value) -> Option<PullRequest> {
    let run = other_run(event)?;
    let base = only_pull_request(event, run).map(|request| &request["base"]);
    Some(PullRequest {
        target_branch: base.and_then(|base| text(&base["ref"])),
        fallback_base: base.and_then(|base| text(&base["sha"])),
        head: text(&run["head_sha"]),
        checkout: Checkout::Target,
        ..PullRequest::default()
    })
}

/// A container may get the variables without the event's file. The build is still a pull request's,
/// so it must not pass as a run of everything.
fn of_unreadable_event() -> Option<PullRequest> {
    let name = variable("GITHUB_EVENT_NAME")?;
    is_pull_request_event(&name)
        .then(|| PullRequest { checkout: checkout(), ..PullRequest::default() })
}

fn is_pull_request_event(name: &str) -> bool {
    name.starts_with("pull_request") || name == "merge_group"
}

/// The run that the event tells of, if that run built a pull request.
fn other_run(event: &Value) -> Option<&Value> {
    let run = EVENTS_OF_OTHER_RUNS.iter().find_map(|key| event.get(key))?;
    // A workflow's run lists the open pull requests of its branch even if a push started it. A
    // check does not say what started it.
    let is_of_pull_request = match run["event"].as_str() {
        Some(name) => is_pull_request_event(name),
        None => only_pull_request(event, run).is_some(),
    };
    is_of_pull_request.then_some(run)
}

/// The run's pull request into this repository, if the run lists exactly one. GitHub lists none
/// for a pull request from a fork, and does list those from this repository into a fork.
fn only_pull_request<'a>(event: &Value, run: &'a Value) -> Option<&'a Value> {
    let mut own = Vec::new();
    for request in run["pull_requests"].as_array()? {
        let target = &request["base"]["repo"]["id"];
        if target.is_null() || *target == event["repository"]["id"] {
            own.push(request);
        }
    }
    if let [request] = own[..] { Some(request) } else { None }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// The event for a workflow's run, which lists a pull request into each of these repositories.
    fn workflow_run(started_by: &str, repositories: &[u64]) -> Value {
        let request = |id| json!({"base": {"ref": "release", "repo": {"id": id}}});
        let requests = Vec::from_iter(repositories.iter().map(request));
        let run = json!({"event": started_by, "head_sha": "abc", "pull_requests": requests});
        json!({"repository": {"id": 1}, "workflow_run": run})
    }

    #[test]
    fn another_run_has_a_target_only_if_it_lists_one_pull_request_into_this_repository() {
        let target = |repositories: &[u64]| {
            of_other_run(&workflow_run("pull_request", repositories)).unwrap().target_branch
        };
        assert_eq!(target(&[2, 1]).as_deref(), Some("release"));
        assert_eq!((target(&[]), target(&[2]), target(&[1, 1])), (None, None, None));
    }

    #[test]
    fn the_run_of_a_push_and_a_comment_on_an_issue_are_not_of_a_pull_request() {
        assert!(of_other_run(&workflow_run("push", &[1])).is_none());
        assert!(of_comment(&json!({"issue": {"number": 7, "pull_request": null}})).is_none());
    }
}
