//! Finding a pull request's base in CI, with real remotes and shallow clones.

use crate::support::*;
use std::io::{Read, Write};

/// A remote in which `feature` changes `src/a.ts` on top of `release`. Somebody else then changed
/// `src/b.ts` on `release`, and the forge merged the two as `refs/pull/1/merge`.
fn origin() -> Project {
    let origin = Project::package();
    origin.git(&["checkout", "-b", "release"]);
    origin.write("src/released.ts", "f();").commit().git(&["checkout", "-B", "feature"]);
    origin.append("src/a.ts", "f();").commit().commit().git(&["checkout", "release"]);
    origin.append("src/b.ts", "f();").commit().git(&["checkout", "--detach"]);
    origin.git(&["merge", "--no-edit", "feature"]);
    origin.git(&["update-ref", "refs/pull/1/merge", "HEAD"]);
    origin.git(&["update-ref", "refs/pull/1/head", "feature"]);
    origin.git(&["checkout", "main"]);
    origin
}

/// Checks out as CI does: one reference, detached, with `depth` commits of history.
fn checkout(origin: &Project, reference: &str, depth: &str) -> Project {
    let clone = origin.in_folder(&format!("../{}-{depth}", reference.replace('/', "-")));
    clone.write("README.md", "").fetch_from(
        origin,
        &format!("{reference}:refs/remotes/built"),
        depth,
    );
    clone.git(&["checkout", "--detach", "refs/remotes/built"]);
    clone
}

/// Gives the clone the variables and the event of a GitHub Actions build of the ref `built`.
fn on_github(origin: &Project, clone: &Project, event: &str, built: &str) -> Project {
    let (base, head) = (origin.commit_id("release~"), origin.commit_id("feature"));
    let request = json!({"pull_request": {"base": {"sha": base}, "head": {"sha": head}}});
    clone.write("../event.json", request.to_string()).with_env(&[
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_EVENT_NAME", event),
        ("GITHUB_EVENT_PATH", "../event.json"),
        ("GITHUB_BASE_REF", "release"),
        ("GITHUB_REF", built),
        ("GITHUB_SHA", &origin.commit_id(built)),
    ])
}

/// Gives the clone an event for which GitHub sets no `GITHUB_BASE_REF`, and builds the ref `built`.
fn on_github_event(origin: &Project, clone: &Project, event: &Value, built: &str) -> Project {
    clone.write("../event.json", event.to_string()).with_env(&[
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_EVENT_PATH", "../event.json"),
        ("GITHUB_REF", built),
        ("GITHUB_SHA", &origin.commit_id(built)),
    ])
}

#[track_caller]
fn assert_selects_pull_request(clone: &Project, options: &str, base: &str) {
    let selection = clone.select(options);
    assert_eq!(
        (&selection["paths"], &selection["base"]),
        (&json!(["src/a.ts"]), &json!(base)),
        "{selection}"
    );
}

#[track_caller]
fn assert_full_run(project: &Project, options: &str, message: &str) {
    let selection = project.select(options);
    assert!(
        selection["mode"] == "full" && selection["reason"].as_str().unwrap().contains(message),
        "{selection}"
    );
}

#[test]
fn every_ci_system_gives_the_real_target() {
    let origin = origin();
    let (head, fork) = (origin.commit_id("feature"), origin.commit_id("release~"));
    let gitlab = [
        ("GITLAB_CI", "true"),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "release"),
        ("CI_COMMIT_SHA", &*head),
    ];
    for variables in [
        &[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "release")][..],
        &gitlab,
        &[
            &gitlab[..],
            &[
                ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*fork),
                ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", ""),
            ],
        ]
        .concat(),
        &[("BUILD_BUILDURI", "x"), ("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/release")],
        &[
            ("BITBUCKET_BUILD_NUMBER", "1"),
            ("BITBUCKET_PR_DESTINATION_BRANCH", "release"),
            ("BITBUCKET_COMMIT", &head[..12]),
        ],
        &[
            ("BUILDKITE", "true"),
            ("BUILDKITE_PULL_REQUEST", "1"),
            ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "release"),
        ],
        &[("JENKINS_URL", "x"), ("CHANGE_TARGET", "release")],
        &[("GITLAB_CI", "true"), ("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", "release")],
        &[("BUILDKITE", "true"), ("BUILDKITE_MERGE_QUEUE_BASE_COMMIT", &fork)],
    ] {
        let clone = origin.clone_with(&["--depth", "1", "--branch", "feature"]);
        assert_selects_pull_request(&clone.with_env(variables), "", &fork);
    }
    assert_full_run(
        &origin.with_env(&[("CIRCLECI", "true"), ("CIRCLE_PULL_REQUEST", "x/1")]),
        "",
        "does not name",
    );
}

#[test]
fn a_build_outside_a_pull_request_is_a_full_run() {
    let project = Project::package();
    for variables in [
        &[("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_NAME", "push"), ("GITHUB_BASE_REF", "")][..],
        &[("GITLAB_CI", "true")],
        &[
            ("BUILDKITE", "true"),
            ("BUILDKITE_PULL_REQUEST", "false"),
            ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "main"),
        ],
    ] {
        assert_full_run(&project.with_env(variables), "", "not a pull request's build");
    }
    project
        .write_report(REPORT, &[("src/a.ts", "K")])
        .judge("--scope files")
        .is_indeterminate(&["no-base"]);
}

#[test]
fn the_forges_merge_commit_selects_only_the_pull_requests_own_changes() {
    let (origin, merge) = (origin(), "refs/pull/1/merge");
    let target = origin.commit_id("release");
    origin.git(&["checkout", "release"]);
    origin.write("src/later.ts", "f();").commit();
    assert_selects_pull_request(
        &on_github(&origin, &checkout(&origin, merge, "1"), "pull_request", merge),
        "",
        &target,
    );

    let offline = checkout(&origin, merge, "2");
    offline.git(&["remote", "remove", "origin"]);
    assert_selects_pull_request(&on_github(&origin, &offline, "pull_request", merge), "", &target);
    let gitlab = [
        ("CI_MERGE_REQUEST_IID", "1"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*origin.commit_id("feature~2")),
        ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &target),
    ];
    assert_selects_pull_request(
        &offline.with_env(&[("GITLAB_CI", "true")]).with_env(&gitlab),
        "",
        &target,
    );
    let azure = [
        ("SYSTEM_PULLREQUEST_TARGETBRANCH", "release"),
        ("SYSTEM_PULLREQUEST_SOURCECOMMITID", &origin.commit_id("feature")),
    ];
    assert_selects_pull_request(
        &offline.with_env(&[("BUILD_BUILDURI", "x")]).with_env(&azure),
        "",
        &target,
    );

    offline.write(
        "../queue.json",
        json!({"merge_group": {"base_sha": target, "base_ref": "refs/heads/release"}}).to_string(),
    );
    assert_selects_pull_request(
        &offline.with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_PATH", "../queue.json")]),
        "",
        &target,
    );
}

#[test]
fn an_authors_own_merge_is_not_taken_for_the_forges() {
    let origin = origin();
    origin.git(&["checkout", "feature"]);
    origin.git(&["merge", "--no-edit", "release"]);
    let clone =
        on_github(&origin, &checkout(&origin, "feature", "1"), "pull_request", "refs/pull/1/merge");
    assert_selects_pull_request(&clone, "", &origin.commit_id("release"));
}

#[test]
fn an_outdated_target_branch_is_fetched_again() {
    let origin = origin();
    let clone = origin.clone_with(&["--branch", "feature"]);
    clone.git(&["update-ref", "refs/remotes/origin/release", "origin/main"]);
    assert_selects_pull_request(
        &clone.with_env(&[("JENKINS_URL", "x"), ("CHANGE_TARGET", "release")]),
        "",
        &origin.commit_id("release~"),
    );
}

#[test]
fn a_named_base_is_fetched_and_the_clone_deepened() {
    let origin = origin();
    origin.git(&["checkout", "feature"]);
    for _ in 0..70 {
        origin.git(&["commit", "--allow-empty", "--message", "Wait"]);
    }
    let fork = origin.commit_id("release~");
    for base in ["release", "origin/release", "refs/remotes/origin/release", &fork] {
        assert_selects_pull_request(
            &origin.clone_with(&["--depth", "1"]),
            &format!("--base {base}"),
            &fork,
        );
    }
    assert_selects_pull_request(
        &origin.clone_with(&["--depth", "1", "--no-single-branch"]),
        "--base release",
        &fork,
    );
    assert_eq!(
        origin.clone_with(&["--depth", "1"]).select("--base HEAD~2")["base"],
        origin.commit_id("HEAD~2")
    );
}

#[test]
fn a_lost_base_is_a_full_run_in_ci_but_indeterminate_if_the_user_named_it() {
    let origin = origin();
    let in_ci = |project: &Project, target| {
        project.with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", target)])
    };
    assert_full_run(&in_ci(&origin, "release"), "", "no remote");

    origin.git(&["checkout", "--orphan", "unrelated"]);
    origin.write("other", "").commit().git(&["checkout", "feature"]);
    let clone = origin.clone_with(&["--depth", "1"]);
    assert_full_run(&in_ci(&clone, "unrelated"), "", "no merge base");
    assert_full_run(&in_ci(&clone, "gone"), "", "could not be fetched");
    assert_full_run(&clone, "--base=--upload-pack=x", "could not be fetched");

    clone.write_report(REPORT, &[("src/a.ts", "K"), ("src/b.ts", "K"), ("src/released.ts", "")]);
    in_ci(&clone, "gone").judge("").is_indeterminate(&["no-base"]);
    in_ci(&clone, "gone").judge("--scope lines").is_indeterminate(&["no-base"]);
    clone.judge("--base gone").is_indeterminate(&["no-base"]).mentions("gone");
}

#[test]
fn a_checkout_without_the_pull_requests_head_is_indeterminate() {
    let origin = origin();
    let clone =
        on_github(&origin, &checkout(&origin, "release", "1"), "pull_request_target", "release");
    clone.write_report(REPORT, &[("src/a.ts", "K")]);
    assert_full_run(&clone, "", "pull request's last commit");
    clone.judge("").is_indeterminate(&["no-base"]);
    clone.judge("--base origin/release").is_indeterminate(&["no-base"]);
    clone.remove("../event.json").judge("").is_indeterminate(&["no-base"]);
}

#[cfg(unix)]
#[test]
fn git_asks_nobody_for_a_password() {
    use std::os::unix::fs::PermissionsExt;

    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let project = Project::package();
    project.git(&[
        "remote",
        "add",
        "origin",
        &format!("http://{}/shop.git", server.local_addr().unwrap()),
    ]);
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            _ = client.read(&mut [0; 4096]);
            _ = client.write_all(
                b"HTTP/1.1 401 No\r\nWWW-Authenticate: Basic\r\nContent-Length: 0\r\n\
                 Connection: close\r\n\r\n",
            );
        }
    });
    let ask = project.write("ask", "#!/bin/sh\ntouch asked\n").path.join("ask");
    std::fs::set_permissions(&ask, std::fs::Permissions::from_mode(0o755)).unwrap();
    assert_full_run(
        &project.with_env(&[("GIT_ASKPASS", ask.to_str().unwrap())]),
        "--base release",
        "terminal prompts disabled",
    );
    assert!(!project.path.join("asked").exists());
}

#[test]
fn a_forks_branch_with_the_name_of_the_target_is_not_the_base() {
    let origin = origin();
    let (merge, fork_point) = ("refs/pull/1/merge", origin.commit_id("release~"));
    let clone = on_github(&origin, &checkout(&origin, "feature", "1"), "pull_request", merge);
    origin.git(&["branch", "--force", "release", "feature"]);
    assert_selects_pull_request(&clone, "", &fork_point);
    clone.edit_json("../event.json", |event| event["pull_request"]["base"] = Value::Null);
    assert_full_run(&clone, "", "may be the author's fork");
}

#[test]
fn each_event_that_names_a_pull_request_has_a_base_and_needs_its_checkout() {
    let (origin, merge) = (origin(), "refs/pull/1/merge");
    let [head, target, fork] =
        ["feature", "release", "release~"].map(|name| origin.commit_id(name));
    let request = json!({"base": {"ref": "release", "sha": fork}, "head": {"sha": head}});
    let run = json!({"event": "pull_request", "head_sha": head, "pull_requests": [request]});
    let check = json!({"head_sha": head, "pull_requests": [request]});
    let queue = json!({"base_sha": target, "base_ref": "refs/heads/release", "head_sha": head});
    let events = [
        (json!({"review": {}, "pull_request": request}), merge),
        (json!({"issue": {"number": 1, "pull_request": {}}}), "main"),
        (json!({"workflow_run": run}), "main"),
        (json!({"check_suite": check}), "main"),
        (json!({"merge_group": queue}), "feature"),
    ];
    for (event, built) in events {
        let job = |reference: &str| {
            let clone = checkout(&origin, reference, "1");
            on_github_event(&origin, &clone, &event, built)
        };
        for (reference, base) in [(merge, &target), ("feature", &fork)] {
            let job = job(reference);
            assert_selects_pull_request(&job, "", base);
            job.remove("");
        }
        let without_change = job("main");
        without_change.write_report(REPORT, &[("src/a.ts", "K"), ("src/b.ts", "K")]);
        without_change.judge("").is_indeterminate(&["no-base"]).mentions("last commit");
        without_change.remove("");
    }
}

#[test]
fn a_merge_train_that_squashes_or_rebases_is_judged_against_the_commit_ahead_of_it() {
    let origin = origin();
    origin.git(&["checkout", "--detach", "release"]);
    let ahead = origin.write("src/ahead.ts", "f();").commit().commit_id("HEAD");
    origin.git(&["cherry-pick", "feature~"]);
    origin.git(&["update-ref", "refs/trains/rebased", "HEAD"]);
    origin.git(&["checkout", "--detach", "release~"]);
    origin.git(&["merge", "--squash", "feature"]);
    origin.git(&["commit", "--message", "Squash"]);
    let squashed = origin.commit_id("HEAD");
    origin.git(&["checkout", "--detach", &ahead]);
    origin.git(&["merge", "--no-edit", &squashed]);
    origin.git(&["update-ref", "refs/trains/squashed", "HEAD"]);

    let job = |built: &str, checked_out: &str| {
        checkout(&origin, checked_out, "1").with_env(&[
            ("GITLAB_CI", "true"),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "release"),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", &ahead),
            ("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", &origin.commit_id("feature")),
            ("CI_COMMIT_SHA", &origin.commit_id(built)),
        ])
    };
    for train in ["refs/trains/rebased", "refs/trains/squashed"] {
        let job = job(train, train);
        assert_selects_pull_request(&job, "", &ahead);
        assert_selects_pull_request(&job, &format!("--base {ahead}"), &ahead);
    }
    assert_full_run(&job("refs/trains/rebased", "release"), "", "last commit");
}

#[test]
fn a_local_branch_that_lags_the_remotes_stands_for_it_unless_the_change_is_merged() {
    let origin = origin();
    let clone = origin.clone_with(&[]);
    let (old, new) = (clone.commit_id("main"), origin.commit_id("release"));
    clone.git(&["update-ref", "refs/remotes/origin/main", &new]);
    clone.git(&["checkout", "-b", "work", &new]);
    assert_eq!(clone.select("--base main")["base"], old);
    assert_eq!(clone.append("src/a.ts", "f();").select("--base main")["base"], old);
    assert_selects_pull_request(clone.commit(), "--base main", &new);
    assert_eq!(clone.select("--base refs/heads/main")["base"], old);
}
