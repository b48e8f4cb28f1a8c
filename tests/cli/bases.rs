//! Finding a pull request's base in CI, with real remotes and shallow clones.

use crate::support::*;
use std::io::{Read, Write};

/// `feature` changes `src/a.ts` on top of `release`. Somebody else then changed `src/b.ts` on `release`, and the
/// forge merged the two as `refs/pull/1/merge`.
fn origin() -> Project {
    let origin = Project::package();
    origin.git(&["checkout", "-b", "release"]);
    origin.write("src/released.ts", "f();").commit().git(&["checkout", "-B", "feature"]);
    origin.append("src/a.ts", "f();").commit().commit().git(&["checkout", "release"]);
    origin.append("src/b.ts", "f();").commit().git(&["checkout", "--detach"]);
    origin.git(&["merge", "--no-edit", "feature"]);
    origin.git(&["update-ref", "refs/pull/1/merge", "HEAD"]);
    origin.git(&["checkout", "main"]);
    origin
}

/// As CI checks out: one reference, detached, with this much history.
fn checkout(origin: &Project, reference: &str, depth: &str) -> Project {
    let clone = origin.at(&format!("../{}-{depth}", reference.replace('/', "-")));
    clone.write("README.md", "").fetch_from(origin, &format!("{reference}:refs/remotes/built"), depth);
    clone.git(&["checkout", "--detach", "refs/remotes/built"]);
    clone
}

fn on_github(origin: &Project, clone: &Project, event: &str, built: &str) -> Project {
    let request =
        json!({"pull_request": {"base": {"sha": origin.id("release~")}, "head": {"sha": origin.id("feature")}}});
    clone.write("../event.json", request.to_string()).env(&[
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_EVENT_NAME", event),
        ("GITHUB_EVENT_PATH", "../event.json"),
        ("GITHUB_BASE_REF", "release"),
        ("GITHUB_REF", built),
        ("GITHUB_SHA", &origin.id(built)),
    ])
}

#[track_caller]
fn selects_the_pull_request(clone: &Project, options: &str, base: &str) {
    let selection = clone.select(options);
    assert_eq!((&selection["paths"], &selection["base"]), (&json!(["src/a.ts"]), &json!(base)), "{selection}");
}

#[track_caller]
fn is_full(project: &Project, options: &str, words: &str) {
    let selection = project.select(options);
    assert!(selection["mode"] == "full" && selection["reason"].as_str().unwrap().contains(words), "{selection}");
}

#[test]
fn every_ci_system_gives_the_real_target() {
    let origin = origin();
    let (head, fork) = (origin.id("feature"), origin.id("release~"));
    let gitlab = [("GITLAB_CI", "true"), ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "release"), ("CI_COMMIT_SHA", &*head)];
    for variables in [
        &[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "release")][..],
        &gitlab,
        &[&gitlab[..], &[("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*fork), ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "")]]
            .concat(),
        &[("BUILD_BUILDURI", "x"), ("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/release")],
        &[
            ("BITBUCKET_BUILD_NUMBER", "1"),
            ("BITBUCKET_PR_DESTINATION_BRANCH", "release"),
            ("BITBUCKET_COMMIT", &head[..12]),
        ],
        &[("BUILDKITE", "true"), ("BUILDKITE_PULL_REQUEST", "1"), ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "release")],
        &[("JENKINS_URL", "x"), ("CHANGE_TARGET", "release")],
    ] {
        let clone = origin.clone_with(&["--depth", "1", "--branch", "feature"]);
        selects_the_pull_request(&clone.env(variables), "", &fork);
    }
    is_full(&origin.env(&[("CIRCLECI", "true"), ("CIRCLE_PULL_REQUEST", "x/1")]), "", "does not name");
}

#[test]
fn a_build_that_is_no_pull_request_is_full() {
    let project = Project::package();
    for variables in [
        &[("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_NAME", "push"), ("GITHUB_BASE_REF", "")][..],
        &[("GITLAB_CI", "true")],
        &[("BUILDKITE", "true"), ("BUILDKITE_PULL_REQUEST", "false"), ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "main")],
    ] {
        is_full(&project.env(variables), "", "no pull-request build");
    }
    project.report(REPORT, &[("src/a.ts", "K")]).judge("--scope files").doubts(&["no-base"]);
}

#[test]
fn on_the_forges_merge_other_peoples_commits_are_not_blamed() {
    let (origin, merge) = (origin(), "refs/pull/1/merge");
    let target = origin.id("release");
    origin.git(&["checkout", "release"]);
    origin.write("src/later.ts", "f();").commit();
    selects_the_pull_request(&on_github(&origin, &checkout(&origin, merge, "1"), "pull_request", merge), "", &target);

    let offline = checkout(&origin, merge, "2");
    offline.git(&["remote", "remove", "origin"]);
    selects_the_pull_request(&on_github(&origin, &offline, "pull_request", merge), "", &target);
    let gitlab = [
        ("CI_MERGE_REQUEST_IID", "1"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*origin.id("feature~2")),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &target),
    ];
    selects_the_pull_request(&offline.env(&[("GITLAB_CI", "true")]).env(&gitlab), "", &target);
    let azure =
        [("SYSTEM_PULLREQUEST_TARGETBRANCH", "release"), ("SYSTEM_PULLREQUEST_SOURCECOMMITID", &origin.id("feature"))];
    selects_the_pull_request(&offline.env(&[("BUILD_BUILDURI", "x")]).env(&azure), "", &target);

    offline.write(
        "../queue.json",
        json!({"merge_group": {"base_sha": target, "base_ref": "refs/heads/release"}}).to_string(),
    );
    selects_the_pull_request(
        &offline.env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_PATH", "../queue.json")]),
        "",
        &target,
    );
}

#[test]
fn an_authors_own_merge_is_not_taken_for_the_forges() {
    let origin = origin();
    origin.git(&["checkout", "feature"]);
    origin.git(&["merge", "--no-edit", "release"]);
    let clone = on_github(&origin, &checkout(&origin, "feature", "1"), "pull_request", "refs/pull/1/merge");
    selects_the_pull_request(&clone, "", &origin.id("release"));
}

#[test]
fn a_target_that_is_at_hand_but_old_is_fetched_again() {
    let origin = origin();
    let clone = origin.clone_with(&["--branch", "feature"]);
    clone.git(&["update-ref", "refs/remotes/origin/release", "origin/main"]);
    selects_the_pull_request(
        &clone.env(&[("JENKINS_URL", "x"), ("CHANGE_TARGET", "release")]),
        "",
        &origin.id("release~"),
    );
}

#[test]
fn a_named_base_is_fetched_and_the_clone_deepened() {
    let origin = origin();
    origin.git(&["checkout", "feature"]);
    (0..70).for_each(|_| _ = origin.git(&["commit", "--allow-empty", "--message", "Wait"]));
    let fork = origin.id("release~");
    for base in ["release", "origin/release", "refs/remotes/origin/release", &fork] {
        selects_the_pull_request(&origin.clone_with(&["--depth", "1"]), &format!("--base {base}"), &fork);
    }
    selects_the_pull_request(&origin.clone_with(&["--depth", "1", "--no-single-branch"]), "--base release", &fork);
    assert_eq!(origin.clone_with(&["--depth", "1"]).select("--base HEAD~2")["base"], origin.id("HEAD~2"));
}

#[test]
fn without_a_base_ci_judges_everything_and_a_named_one_is_indeterminate() {
    let origin = origin();
    let in_ci = |project: &Project, target| project.env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", target)]);
    is_full(&in_ci(&origin, "release"), "", "no remote");

    origin.git(&["checkout", "--orphan", "unrelated"]);
    origin.write("other", "").commit().git(&["checkout", "feature"]);
    let clone = origin.clone_with(&["--depth", "1"]);
    is_full(&in_ci(&clone, "unrelated"), "", "no merge base");
    is_full(&in_ci(&clone, "gone"), "", "could not be fetched");
    is_full(&clone, "--base=--upload-pack=x", "could not be fetched");

    clone.report(REPORT, &[("src/a.ts", "K"), ("src/b.ts", "K"), ("src/released.ts", "")]);
    in_ci(&clone, "gone").judge("").passes().warns(&["no-base"]);
    in_ci(&clone, "gone").judge("--scope lines").doubts(&["no-base"]);
    clone.judge("--base gone").doubts(&["no-base"]).says("gone");
}

#[test]
fn a_checkout_that_lacks_the_pull_request_is_no_pass() {
    let origin = origin();
    let clone = on_github(&origin, &checkout(&origin, "release", "1"), "pull_request_target", "release");
    clone.report(REPORT, &[("src/a.ts", "K")]);
    is_full(&clone, "", "lacks the pull request's head");
    clone.judge("").doubts(&["no-base"]);
    clone.judge("--base origin/release").doubts(&["no-base"]);
    clone.remove("../event.json").judge("").doubts(&["no-base"]);
}

#[cfg(unix)]
#[test]
fn git_asks_nobody_for_a_password() {
    use std::os::unix::fs::PermissionsExt;

    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let project = Project::package();
    project.git(&["remote", "add", "origin", &format!("http://{}/shop.git", server.local_addr().unwrap())]);
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            _ = client.read(&mut [0; 4096]);
            _ = client.write_all(
                b"HTTP/1.1 401 No\r\nWWW-Authenticate: Basic\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            );
        }
    });
    let ask = project.write("ask", "#!/bin/sh\ntouch asked\n").path.join("ask");
    std::fs::set_permissions(&ask, std::fs::Permissions::from_mode(0o755)).unwrap();
    is_full(&project.env(&[("GIT_ASKPASS", ask.to_str().unwrap())]), "--base release", "terminal prompts disabled");
    assert!(!project.path.join("asked").exists());
}

#[test]
fn a_forks_branch_of_the_targets_name_is_not_the_base() {
    let origin = origin();
    let (merge, fork_point) = ("refs/pull/1/merge", origin.id("release~"));
    let clone = on_github(&origin, &checkout(&origin, "feature", "1"), "pull_request", merge);
    origin.git(&["branch", "--force", "release", "feature"]);
    selects_the_pull_request(&clone, "", &fork_point);
    clone.edit_json("../event.json", |event| event["pull_request"]["base"] = Value::Null);
    is_full(&clone, "", "may be a fork");
}
