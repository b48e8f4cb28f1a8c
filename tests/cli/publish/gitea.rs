//! Nightly runs and pull requests on a real forge, which `.ci/gitea` starts on loopback.

use crate::support::*;
use ureq::http::Request;

/// A client for one account on the Gitea server.
struct Gitea {
    origin: String,
    token: String,
}

impl Gitea {
    fn account(token_variable: &str) -> Self {
        let [port, token] = ["GITEA_TEST_PORT", token_variable]
            .map(|name| std::env::var(name).expect("run .ci/gitea"));
        Self { origin: format!("http://127.0.0.1:{port}"), token }
    }

    fn request(&self, method: &str, path: &str, body: Value) -> Value {
        let request =
            Request::builder().method(method).uri(format!("{}/api/v1/{path}", self.origin));
        let request = request.header("Authorization", format!("Bearer {}", self.token));
        let request =
            request.header("Content-Type", "application/json").body(body.to_string()).unwrap();
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let answer = agent.run(request).unwrap_or_else(|error| panic!("{method} {path}: {error}"));
        serde_json::from_reader(answer.into_body().into_reader()).unwrap()
    }

    fn list(&self, path: &str) -> Vec<Value> {
        serde_json::from_value(self.request("GET", path, json!({}))).unwrap()
    }

    /// Posts a review with comments on these lines of `src/new é.ts`.
    fn review(&self, pull: &str, event: &str, comments: &[(u32, &str)]) {
        let comment =
            |(line, body)| json!({"path": "src/new é.ts", "new_position": line, "body": body});
        let comments = Vec::from_iter(comments.iter().copied().map(comment));
        let review = json!({"event": event, "body": "A review", "comments": comments});
        self.request("POST", &format!("{pull}/reviews"), review);
    }

    /// The comments of the first hundred reviews, from the oldest.
    fn line_comments(&self, pull: &str) -> Value {
        let pages = [1, 2].map(|page| self.list(&format!("{pull}/reviews?limit=50&page={page}")));
        let mut comments = Vec::new();
        for review in pages.iter().flatten().filter(|review| review["comments_count"] != 0) {
            comments.extend(self.list(&format!("{pull}/reviews/{}/comments", review["id"])));
        }
        comments.sort_by_key(|comment| comment["id"].as_u64());
        comments.into()
    }

    /// Creates a repository on the server, and returns a developer's checkout of it.
    fn create_repository(&self, name: &str) -> Project {
        self.request("POST", "user/repos", json!({"name": name, "default_branch": "main"}));
        let project = Project::package().with_env(&[
            ("GITEA_ACTIONS", "true"),
            ("GITHUB_API_URL", &format!("{}/api/v1", self.origin)),
            ("GITHUB_REPOSITORY", &format!("bot/{name}")),
            ("GITEA_TOKEN", &self.token),
        ]);
        let credentials = format!("Authorization: Bearer {}", self.token);
        project.git(&["config", "--global", "http.extraheader", &credentials]);
        project.git(&["remote", "add", "origin", &format!("{}/bot/{name}.git", self.origin)]);
        project.git(&["push", "origin", "main"]);
        // Gitea learns of a push from a queue, and an empty repository has no pull requests.
        let repository = format!("repos/bot/{name}");
        assert!(wait_until(|| self.request("GET", &repository, json!({}))["empty"] == false));
        project
    }
}

#[test]
#[ignore = "needs a Gitea server, so it is left to .ci/run"]
fn one_issue_tracks_a_series_of_nightly_runs() {
    let (gitea, person) = (Gitea::account("GITEA_TEST_BOT"), Gitea::account("GITEA_TEST_PERSON"));
    let developer = gitea.create_repository("nights");
    let push = |file: &str, line: &str| {
        developer.append(file, line).commit().git(&["push", "origin", "HEAD:main"]);
        developer.commit_id("HEAD")
    };
    let checkout = || {
        _ = std::fs::remove_dir_all(developer.path.join("../night"));
        developer.git(&[
            "clone",
            "--depth=1",
            &format!("{}/bot/nights.git", gitea.origin),
            "../night",
        ]);
        developer.in_folder("../night")
    };
    let night = |files: &[(&str, &str)]| {
        let clone = checkout();
        let result =
            clone.write_report(REPORT, files).judge("--since-baseline --out json=../result.json");
        clone.run("publish issue ../result.json").exits(0);
        clone.run("baseline set --result ../result.json --push").exits(0);
        result
    };
    let own_issues =
        |state| gitea.list(&format!("repos/bot/nights/issues?state={state}&created_by=bot"));
    let issue_shows_range = |from: &str, to: &str| match &own_issues("open")[..] {
        [issue] => [from, to].iter().all(|commit| issue["body"].as_str().unwrap().contains(commit)),
        _ => false,
    };
    let baseline = || checkout().run("baseline show").exits(0).stdout.trim().to_owned();

    checkout().judge("--since-baseline").is_indeterminate(&["no-baseline"]);
    checkout().run("baseline set --push").exits(0);
    let start = baseline();

    let bad = push("src/a.ts", "f();");
    night(&[("src/a.ts", "KS")]).fails(&["below-threshold"]);
    assert!(issue_shows_range(&start, &bad));
    // These issues push mutjury's own off the first page.
    for _ in 0..51 {
        person.request(
            "POST",
            "repos/bot/nights/issues",
            json!({"title": "Mine", "body": "<!-- mutjury:default -->"}),
        );
    }
    let worse = push("src/b.ts", "f();");
    night(&[("src/a.ts", "KS"), ("src/b.ts", "S")]).fails(&["below-threshold"]).scores(1, 3);
    assert!(issue_shows_range(&start, &worse) && baseline() == start);

    let fix = push("test/a.test.ts", "// stronger");
    night(&[("src/a.ts", "KK"), ("src/b.ts", "K")]).passes();
    assert!(own_issues("open").is_empty() && baseline() == fix);

    let before = own_issues("all");
    night(&[]).is_not_applicable("nothing-changed");
    assert!(own_issues("all") == before && before.len() == 1 && baseline() == fix);

    let bad = push("src/a.ts", "g();");
    night(&[("src/a.ts", "SS")]).fails(&["below-threshold"]);
    assert!(issue_shows_range(&fix, &bad));
    developer.git(&["revert", "--no-edit", "HEAD"]);
    developer.git(&["push", "origin", "HEAD:main"]);
    night(&[]).is_not_applicable("nothing-changed");
    assert!(own_issues("open").is_empty() && baseline() == developer.commit_id("HEAD"));
    assert!(gitea.list("repos/bot/nights/issues?state=closed&created_by=person").is_empty());
}

#[test]
#[ignore = "needs a Gitea server, so it is left to .ci/run"]
fn three_pushes_leave_one_comment() {
    let (gitea, person) = (Gitea::account("GITEA_TEST_BOT"), Gitea::account("GITEA_TEST_PERSON"));
    let (developer, comments) =
        (gitea.create_repository("pushes"), "repos/bot/pushes/issues/1/comments");
    let quote = "<!-- mutjury:default -->\nIs this how it finds its comment?";
    for (push, statuses) in ["SS", "KS", "KK"].into_iter().enumerate() {
        developer.append("src/a.ts", "f();").commit().git(&["push", "origin", "feature"]);
        if push == 0 {
            gitea.request(
                "POST",
                "repos/bot/pushes/pulls",
                json!({"title": "More", "head": "feature", "base": "main"}),
            );
            person.request("POST", comments, json!({"body": quote}));
        }
        developer.save_result(statuses, "--base main");
        developer.run("publish comment ../result.json --pr 1").exits(0);
        developer.copy("../result.json", &format!("../push-{push}.json"));
    }
    // Without a checkout, only Gitea can tell that the first push is outdated.
    let late = developer.in_folder("..").run("publish comment push-0.json --pr 1").exits(0);
    assert!(late.stdout.contains("outdated commit"));
    assert!(
        developer
            .run("publish comment ../result.json --pr 1")
            .exits(0)
            .stdout
            .starts_with("already")
    );
    let bodies = pluck(&gitea.list(comments).into(), "body");
    assert!(matches!(&bodies.as_array().unwrap()[..], [theirs, ours]
        if theirs == quote && ours.as_str().unwrap().contains("Score: 100%")));
}

#[test]
#[ignore = "needs a Gitea server, so it is left to .ci/run"]
fn a_second_push_that_kills_a_survivor_updates_the_comment_and_the_review() {
    let (gitea, person) = (Gitea::account("GITEA_TEST_BOT"), Gitea::account("GITEA_TEST_PERSON"));
    let (developer, pull) = (gitea.create_repository("reviews"), "repos/bot/reviews/pulls/1");
    let push = || {
        developer.commit().git(&["push", "origin", "feature"]);
        let head = developer.commit_id("HEAD");
        let pushed = || developer.git(&["ls-remote", "origin", "refs/pull/1/head"]).contains(&head);
        assert!(wait_until(pushed));
    };
    // The job that publishes has no checkout.
    let publish = |statuses: &str| {
        developer.write_report(REPORT, &[("src/new é.ts", statuses)]);
        developer.judge("--base main --out json=../result.json");
        let job = developer.in_folder("..");
        job.run("publish comment result.json --pr 1").exits(0);
        job.run("publish review result.json --pr 1").exits(0).stdout
    };
    let summary = || gitea.list("repos/bot/reviews/issues/1/comments")[0]["body"].to_string();

    developer.write("src/new é.ts", typescript("c", 4));
    developer.commit().git(&["push", "origin", "feature"]);
    let request = json!({"title": "More", "head": "feature", "base": "main"});
    gitea.request("POST", "repos/bot/reviews/pulls", request);
    push();
    // These reviews push mutjury's own off the first page.
    for _ in 0..51 {
        person.review(pull, "COMMENT", &[]);
    }
    assert!(publish("SSSK").contains("3 posted, 0 updated, 0 removed"));
    let first = gitea.line_comments(pull);
    assert_eq!(pluck(&first, "position"), json!([1, 2, 3]));
    assert!(first[1]["body"].as_str().unwrap().contains("+ export const c2 = (x) => x <= 2;"));
    assert!(summary().contains("3 of 4 mutants"));
    developer.copy("../result.json", "../first.json");

    // The second push moves every line, and kills the second survivor.
    developer.write("src/new é.ts", format!("// Limits\n{}", typescript("c", 4)));
    push();
    assert!(publish(".SKSK").contains("0 posted, 0 updated, 1 removed"));
    for key in ["id", "body"] {
        assert_eq!(pluck(&gitea.line_comments(pull), key), json!([first[0][key], first[2][key]]));
    }
    assert!(summary().contains("2 of 4 mutants"));
    assert_eq!(gitea.list(&format!("{pull}/reviews?limit=50&page=2")).len(), 2);
    let late = developer.in_folder("..").run("publish review first.json --pr 1").exits(0);
    assert!(late.stdout.contains("outdated commit"));

    // A person replies to the third comment. A failed request has left a draft for the last line.
    person.review(pull, "COMMENT", &[(3, "Is this worth a test?")]);
    gitea.review(pull, "PENDING", &[(5, "<!-- mutjury-review:default 0123456789ab -->")]);
    assert!(publish(".SKKS").contains("1 posted, 1 updated, 0 removed"));
    let last = gitea.line_comments(pull);
    assert_eq!(pluck(&last, "position"), json!([1, 3, 3, 5]));
    assert!(last[1]["body"].as_str().unwrap().contains("no longer reports"));
    assert!(publish(".SKKS").contains("already up to date"));

    // CI judges a merge, in which the target branch has moved the lines of another file.
    developer.append("src/b.ts", &typescript("d", 1));
    push();
    developer.git(&["checkout", "main"]);
    developer.write("src/b.ts", format!("// One\n// Two\n{}", typescript("b", 10))).commit();
    developer.git(&["checkout", "--detach"]);
    developer.git(&["merge", "--no-edit", "feature"]);
    developer.git(&["push", "origin", "HEAD:refs/heads/merged"]);
    developer.write_report(REPORT, &[("src/new é.ts", ".SKKS"), ("src/b.ts", "............S")]);
    developer.judge("--base main --out json=../result.json");
    developer.in_folder("..").run("publish review result.json --pr 1").exits(0);
    assert_eq!(pluck(&gitea.line_comments(pull), "position"), json!([1, 3, 3, 5, 11]));
}

#[test]
#[ignore = "needs a Gitea server, so it is left to .ci/run"]
fn records_are_pushed_joined_fetched_and_pruned() {
    let gitea = Gitea::account("GITEA_TEST_BOT");
    let developer = gitea.create_repository("records");
    let checkout = |name: &str| {
        developer.git(&["clone", "--depth=1", &format!("{}/bot/records.git", gitea.origin), name]);
        developer.in_folder(name)
    };
    let on_remote =
        || developer.git(&["ls-remote", "origin", "refs/mutjury-records/*"]).lines().count();
    developer.write_report(REPORT, &[("src/a.ts", "KS"), ("src/b.ts", "KS")]);
    developer.judge("--record").warns(&[]);
    developer.run("history push").exits(0);
    for line in ["f();", "g();"] {
        developer.append("src/a.ts", line).commit().git(&["push", "origin", "HEAD:main"]);
    }

    // Each job finds one kill that the other lacks, and both push at once.
    let (whole, change) = (checkout("../whole"), checkout("../change"));
    whole
        .write_report(REPORT, &[("src/a.ts", "KS"), ("src/b.ts", "KK")])
        .judge("--record")
        .warns(&[]);
    change.write_report(REPORT, &[("src/a.ts", "KK")]).judge("--since-record --record").warns(&[]);
    let pushes =
        [&whole, &change].map(|job| job.mutjury().args(["history", "push"]).spawn().unwrap());
    for mut push in pushes {
        assert!(push.wait().unwrap().success());
    }

    // An account that may only read, as in the build of a fork's pull request.
    let reader = checkout("../reader");
    let credentials =
        format!("Authorization: Bearer {}", Gitea::account("GITEA_TEST_PERSON").token);
    reader.git(&["config", "--add", "http.extraheader", ""]);
    reader.git(&["config", "--add", "http.extraheader", &credentials]);
    reader.append("src/a.ts", "h();").commit().write_report(REPORT, &[("src/a.ts", "KS")]);
    let result = reader.judge("--base HEAD^ --compare-base --record").warns(&[]);
    assert_eq!((&result["new"], &result["record"]["score_before"]), (&json!(1), &json!(100)));
    assert_eq!(reader.git(&["for-each-ref", "refs/mutjury-fetched"]).lines().count(), 1);
    reader.run("history push").exits(3);
    assert_eq!(on_remote(), 2);

    let history: Value =
        serde_json::from_str(&change.run("history show --format json").stdout).unwrap();
    assert_eq!(pluck(&history["records"], "score"), json!([50, 100]));
    change.run("history prune --older-than 0").exits(0);
    assert_eq!(on_remote(), 1);
    assert_eq!(pluck(&gitea.list("repos/bot/records/branches").into(), "name"), json!(["main"]));
}
