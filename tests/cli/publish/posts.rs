//! `publish comment` and `publish issue`: finding mutjury's own post, and creating, updating or
//! closing it.

use crate::support::*;

const MARKER: &str = "<!-- mutjury:default -->";
const COMMENT: &str = "publish comment ../result.json";
const ISSUE: &str = "publish issue ../result.json";

#[test]
fn the_own_comment_is_found_on_any_page_and_no_other_is_touched() {
    for forge in [FakeForge::github(), FakeForge::gitlab()] {
        let (project, quoted) = (Project::package(), format!("{MARKER}\nWhy does it fail?"));
        let others = [
            ("someone", &*quoted),
            ("bot", "<!-- mutjury:default-2 -->"),
            ("bot", &format!("See {MARKER}")),
        ];
        for (author, body) in others.iter().cycle().take(5) {
            forge.add_comment(author, body);
        }
        let before = forge.comments();

        project.save_result("KS", "");
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("posted"));
        forge.add_comment("someone", "Thanks");
        project.save_result("KK", "");
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("updated"));
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("already"));

        let after = forge.comments();
        assert_eq!((&after[..5], after.len(), forge.count_writes()), (&before[..], 7, 2));
        assert!(after[5].starts_with(MARKER) && after[5].contains("pass, 100%"));
    }
}

#[test]
fn a_change_with_nothing_to_judge_updates_comments_but_creates_none() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.save_result("KS", "--base main").is_not_applicable("nothing-changed");
    forge.ci(&project).run(COMMENT).exits(0);
    assert!(forge.comments().is_empty());
    // Two parallel jobs have each posted a comment.
    for _ in 0..2 {
        forge.add_comment("bot", &format!("{MARKER}\nfail"));
    }
    forge.ci(&project).run(COMMENT).exits(0);
    assert_eq!(forge.comments().iter().filter(|body| body.contains("not-applicable")).count(), 2);
}

#[test]
fn a_change_with_nothing_to_judge_gets_a_comment_if_part_of_it_went_unjudged() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.write("src/c.ts", "// Stryker disable all");
    project.save_result("KK", "--base main").is_not_applicable("nothing-changed");
    forge.ci(&project).run(COMMENT).exits(0);
    assert!(forge.comments()[0].contains("gate-changed"));
}

#[test]
fn only_a_pass_of_the_same_lane_closes_an_issue() {
    for forge in [FakeForge::github(), FakeForge::gitlab()] {
        let project = Project::package();
        let publish = |statuses, arguments| {
            project.save_result(statuses, arguments);
            forge.ci(&project).run(ISSUE).exits(0);
            forge.open_issues()
        };
        assert!(publish("KK", "--lane web").is_empty());
        assert!(publish("KS", "--lane web")[0].contains("fail, 50%"));
        for _ in 0..4 {
            forge.add_issue("someone", "<!-- mutjury:web -->");
        }
        assert_eq!(publish("KK", "--lane web2").len(), 5);
        assert_eq!(publish("KK", "--lane web --base main").len(), 5);
        assert!(publish("KP", "--lane web")[0].contains("indeterminate"));
        assert_eq!(publish("KK", "--lane web"), ["<!-- mutjury:web -->"; 4]);
        assert_eq!(forge.state().issues.len(), 5);
    }
}

#[test]
fn a_pass_that_could_not_move_the_baseline_leaves_the_issue_open() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.append("src/a.ts", "f();").save_result("KS", "");
    forge.ci(&project).run(ISSUE).exits(0);
    for arguments in ["--base main", "--target a.ts"] {
        project.save_result("KK", arguments).passes();
        assert!(forge.ci(&project).run(ISSUE).exits(0).stdout.contains("no issue was closed"));
    }
    assert!(forge.open_issues()[0].contains("fail, 50%"));
}

#[test]
fn warnings_about_the_gate_come_first_and_outlast_all_others() {
    let project = Project::package();
    project.save_result("KS", "--max-survivors 0");
    project.edit_json("../result.json", |result| {
        let warning = |code| json!({"code": code, "message": "word ".repeat(200)});
        let (others, gate) =
            (vec![warning("unmutated-code"); 50], vec![warning("gate-changed"); 50]);
        result["warnings"] = json!([others, gate].concat());
    });
    let body = project.run(&format!("{COMMENT} --dry-run")).exits(0).stdout;
    let under_verdict = body.lines().skip(3);
    assert_eq!(under_verdict.take_while(|line| line.contains("gate-changed")).count(), 50);
    assert!(body.len() <= 65_536 && body.contains("too-many-survivors"));
}

#[test]
fn a_file_whose_kills_are_unknown_is_not_shown_as_having_none() {
    let project = Project::recorded_run("cargo-mutants/sweep-logs");
    for format in ["markdown", "text"] {
        let arguments = "artifacts --target crates/crc-8/src/lib.rs --max-survivors 0";
        let shown = project.run(&format!("report {arguments} --format {format}")).stdout;
        assert!(shown.contains("an unknown number killed, 1 survived"), "{shown}");
        assert!(!shown.contains("1 of 1") && !shown.contains("0%"), "{shown}");
    }
}

#[test]
fn gitlabs_refusal_of_a_job_token_names_the_remedy() {
    let (forge, project) = (FakeForge::gitlab(), Project::package());
    project.save_result("KS", "");
    let job = forge.ci(&project).with_env(&[("GITLAB_TOKEN", "job"), ("CI_JOB_TOKEN", "job")]);
    assert!(job.run(COMMENT).exits(3).stderr.contains("does not let CI_JOB_TOKEN write"));
}

#[test]
fn a_comments_event_names_the_pull_request_to_post_on() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.save_result("KS", "");
    project.write("../event.json", r#"{"issue": {"number": 7, "pull_request": {}}}"#);
    let variables = [("GITHUB_REF", "refs/heads/main"), ("GITHUB_EVENT_PATH", "../event.json")];
    forge.ci(&project).with_env(&variables).run(COMMENT).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn a_pull_request_among_the_issues_is_left_alone() {
    let (forge, project) = (FakeForge::github(), Project::package());
    for _ in 0..2 {
        forge.add_issue("bot", MARKER);
    }
    forge.state().issues[0]["pull_request"] = json!({"url": null});
    forge.state().issues[1]["user"] = Value::Null;
    forge.state().issues[1]["body"] = Value::Null;
    project.save_result("KS", "");
    forge.ci(&project).run(ISSUE).exits(0);
    let issues = forge.open_issues();
    assert_eq!((&issues[..2], issues.len()), (&[MARKER, ""].map(String::from)[..], 3));
}

#[test]
fn the_token_of_an_app_finds_its_comment_without_asking_for_its_user() {
    for (account, graphql_faults) in [("my-app[bot]", 0), ("github-actions[bot]", 1)] {
        let (forge, project) = (FakeForge::github(), Project::package());
        forge.state().account = account;
        forge.add_comment(account, MARKER);
        forge.fail(
            1,
            Fault::new("GET /api/v3/user", 403).message("Resource not accessible by integration"),
        );
        forge.fail(graphql_faults, Fault::new("POST /api/graphql", 403));
        project.save_result("KS", "");
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("updated"));
    }
}

#[test]
fn a_post_that_the_next_run_would_not_find_says_so() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.save_result("KS", "");
    assert!(
        forge
            .ci(&project)
            .run(&format!("{ISSUE} --author @bot"))
            .exits(0)
            .stdout
            .contains("--author bot")
    );
}

#[test]
fn a_fork_gets_a_warning_and_the_step_summary() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.save_result("KS", "");
    let ci = forge.ci(&project).with_env(&[("GITHUB_STEP_SUMMARY", "../summary.md")]);
    forge.fail(2, Fault::new("POST", 403).message("Resource not accessible by integration"));
    assert!(ci.run(COMMENT).exits(0).stderr.contains("no comment was posted"));
    assert!(project.read("../summary.md").contains("fail, 50%"));
    // Nobody watches a nightly job, so an issue that cannot be opened has to fail it.
    assert!(ci.run(ISSUE).exits(3).stderr.contains("let the token write"));

    assert!(forge.comments().is_empty());
}

#[test]
fn a_missing_token_is_an_error_except_in_a_forks_pull_request() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.save_result("KS", "");
    let tokenless = forge.ci(&project).with_env(&[("GITHUB_TOKEN", ""), ("GITLAB_TOKEN", TOKEN)]);
    assert!(tokenless.run(COMMENT).exits(3).stderr.contains("MUTJURY_TOKEN or GITHUB_TOKEN"));
    project.write(
        "../event.json",
        r#"{"pull_request": {"number": 7, "head": {"repo": {"full_name": "a/fork"}}}}"#,
    );
    tokenless.with_env(&[("GITHUB_EVENT_PATH", "../event.json")]).run(COMMENT).exits(0);
    assert!(forge.comments().is_empty());
}

#[test]
fn outside_ci_flags_say_where_to_post() {
    let (forge, project) =
        (FakeForge::gitlab(), Project::package().with_env(&[("MUTJURY_TOKEN", TOKEN)]));
    project.save_result("KS", "");
    let api = format!("--api-url {}/api/v4/", forge.origin);
    project.run(COMMENT).is_usage_error("--pr");
    project.run(ISSUE).is_usage_error("--forge");
    project.run(&format!("{ISSUE} --forge gitlab")).is_usage_error("--api-url");
    project.run(&format!("{ISSUE} {api}")).is_usage_error("--repo");
    project.run(&format!("{ISSUE} {api} --repo ../user")).is_usage_error("OWNER/NAME");
    assert!(
        project
            .run(&format!("{COMMENT} {api} --repo acme/shop --pr 8"))
            .exits(3)
            .stderr
            .contains("404")
    );
    project.run(&format!("{COMMENT} {api} --repo acme/shop --pr 7")).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn a_dry_run_prints_the_body_and_sends_nothing() {
    let (forge, shop) = (FakeForge::github(), Project::shop());
    let outputs = "--out json=../result.json --out markdown=../comment.md --out issue=../issue.md";
    shop.judge(&format!("--base main {outputs}"));
    assert_eq!(
        forge.ci(&shop).run(&format!("{COMMENT} --dry-run")).exits(0).stdout,
        shop.read("../comment.md")
    );
    assert_eq!(
        forge.ci(&shop).run(&format!("{ISSUE} --dry-run")).exits(0).stdout,
        shop.read("../issue.md")
    );
    assert_eq!(forge.count_requests(""), 0);
}

#[test]
fn a_body_is_bounded_however_many_survive() {
    let (forge, project) = (FakeForge::github(), Project::package());
    let paths: Vec<_> = (0..200).map(|number| format!("src/größe{number}.ts")).collect();
    for path in &paths {
        project.write(path, typescript("größe", 7));
    }
    project.write_report(REPORT, &Vec::from_iter(paths.iter().map(|path| (&**path, "SSSSSSS"))));
    project.judge("--out json=../result.json");
    forge.ci(&project).run(&format!("{ISSUE} --limit 3000")).exits(0);
    assert!((30_000..=65_536).contains(&forge.open_issues()[0].len()));
}

#[test]
fn a_result_that_is_missing_or_cut_off_posts_nothing() {
    let (forge, project) = (FakeForge::github(), Project::package());
    assert!(forge.ci(&project).run(ISSUE).exits(3).stderr.contains("no such result"));
    project.save_result("KK", "");
    project.edit_json("../result.json", |result| result["lane"] = json!("a --> @all"));
    forge.ci(&project).run(ISSUE).exits(3);
    project.write("../result.json", &project.read("../result.json")[..100]);
    assert!(forge.ci(&project).run(ISSUE).exits(3).stderr.contains("not a complete JSON result"));
    assert_eq!(forge.count_requests(""), 0);
}
