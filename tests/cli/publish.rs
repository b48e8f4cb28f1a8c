//! Which post is ours, and what each result does to it.

use crate::support::*;

const MARKER: &str = "<!-- mutjury:default -->";
const COMMENT: &str = "publish comment ../result.json";
const ISSUE: &str = "publish issue ../result.json";

#[test]
fn our_comment_is_found_on_any_page_and_no_other_is_touched() {
    for forge in [Forge::github(), Forge::gitlab()] {
        let (project, quoted) = (Project::package(), format!("{MARKER}\nWhy does it fail?"));
        let others = [("someone", &*quoted), ("bot", "<!-- mutjury:default-2 -->"), ("bot", &format!("See {MARKER}"))];
        others.iter().cycle().take(5).for_each(|(author, body)| forge.comment(author, body));
        let before = forge.comments();

        project.save("KS", "");
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("posted"));
        forge.comment("someone", "Thanks");
        project.save("KK", "");
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("updated"));
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("already"));

        let after = forge.comments();
        assert_eq!((&after[..5], after.len(), forge.writes()), (&before[..], 7, 2));
        assert!(after[5].starts_with(MARKER) && after[5].contains("pass, 100%"));
    }
}

#[test]
fn a_change_with_nothing_to_judge_corrects_a_comment_and_makes_none() {
    let (forge, project) = (Forge::github(), Project::package());
    project.save("KS", "--base main").skips("nothing-changed");
    forge.ci(&project).run(COMMENT).exits(0);
    assert!(forge.comments().is_empty());
    // Two jobs at once have each made one.
    (0..2).for_each(|_| forge.comment("bot", &format!("{MARKER}\nfail")));
    forge.ci(&project).run(COMMENT).exits(0);
    assert_eq!(forge.comments().iter().filter(|body| body.contains("not-applicable")).count(), 2);
}

#[test]
fn only_its_own_lanes_green_closes_an_issue() {
    for forge in [Forge::github(), Forge::gitlab()] {
        let project = Project::package();
        let publish = |statuses, arguments| {
            project.save(statuses, arguments);
            forge.ci(&project).run(ISSUE).exits(0);
            forge.open_issues()
        };
        assert!(publish("KK", "--lane web").is_empty());
        assert!(publish("KS", "--lane web")[0].contains("fail, 50%"));
        (0..4).for_each(|_| forge.issue("someone", "<!-- mutjury:web -->"));
        assert_eq!(publish("KK", "--lane web2").len(), 5);
        assert_eq!(publish("KK", "--lane web --base main").len(), 5);
        assert!(publish("KP", "--lane web")[0].contains("indeterminate"));
        assert_eq!(publish("KK", "--lane web"), ["<!-- mutjury:web -->"; 4]);
        assert_eq!(forge.state().issues.len(), 5);
    }
}

#[test]
fn a_pull_request_among_the_issues_is_left_alone() {
    let (forge, project) = (Forge::github(), Project::package());
    (0..2).for_each(|_| forge.issue("bot", MARKER));
    forge.state().issues[0]["pull_request"] = json!({"url": null});
    forge.state().issues[1]["user"] = Value::Null;
    forge.state().issues[1]["body"] = Value::Null;
    project.save("KS", "");
    forge.ci(&project).run(ISSUE).exits(0);
    let issues = forge.open_issues();
    assert_eq!((&issues[..2], issues.len()), (&[MARKER, ""].map(String::from)[..], 3));
}

#[test]
fn the_token_of_an_app_finds_its_comment_without_asking_for_its_user() {
    for (account, graphql_faults) in [("my-app[bot]", 0), ("github-actions[bot]", 1)] {
        let (forge, project) = (Forge::github(), Project::package());
        forge.state().account = account;
        forge.comment(account, MARKER);
        forge.fail(1, Fault::new("GET /api/v3/user", 403).saying("Resource not accessible by integration"));
        forge.fail(graphql_faults, Fault::new("POST /api/graphql", 403));
        project.save("KS", "");
        assert!(forge.ci(&project).run(COMMENT).exits(0).stdout.starts_with("updated"));
    }
}

#[test]
fn a_post_that_the_next_run_would_not_find_says_so() {
    let (forge, project) = (Forge::github(), Project::package());
    project.save("KS", "");
    assert!(forge.ci(&project).run(&format!("{ISSUE} --author @bot")).exits(0).stdout.contains("with --author bot"));
}

#[test]
fn a_fork_gets_a_warning_and_the_step_summary() {
    let (forge, project) = (Forge::github(), Project::package());
    project.save("KS", "");
    let ci = forge.ci(&project).env(&[("GITHUB_STEP_SUMMARY", "../summary.md")]);
    forge.fail(2, Fault::new("POST", 403).saying("Resource not accessible by integration"));
    assert!(ci.run(COMMENT).exits(0).stderr.contains("no comment was posted"));
    assert!(project.read("../summary.md").contains("fail, 50%"));
    // Nobody watches a nightly job, so an issue that cannot be opened has to fail it.
    assert!(ci.run(ISSUE).exits(3).stderr.contains("needs to write"));

    let tokenless = ci.env(&[("GITHUB_TOKEN", ""), ("GITLAB_TOKEN", TOKEN)]);
    assert!(tokenless.run(COMMENT).exits(3).stderr.contains("set MUTJURY_TOKEN or GITHUB_TOKEN"));
    project.write("../event.json", r#"{"pull_request": {"number": 7, "head": {"repo": {"full_name": "a/fork"}}}}"#);
    tokenless.env(&[("GITHUB_EVENT_PATH", "../event.json")]).run(COMMENT).exits(0);
    assert!(forge.comments().is_empty());
}

#[test]
fn flags_name_the_place_where_no_ci_system_does() {
    let (forge, project) = (Forge::gitlab(), Project::package().env(&[("MUTJURY_TOKEN", TOKEN)]));
    project.save("KS", "");
    let api = format!("--api-url {}/api/v4/", forge.origin);
    project.run(COMMENT).refuses("--pr");
    project.run(ISSUE).refuses("--forge");
    project.run(&format!("{ISSUE} --forge gitlab")).refuses("--api-url");
    project.run(&format!("{ISSUE} {api}")).refuses("--repo");
    project.run(&format!("{ISSUE} {api} --repo ../user")).refuses("OWNER/NAME");
    assert!(project.run(&format!("{COMMENT} {api} --repo acme/shop --pr 8")).exits(3).stderr.contains("404"));
    project.run(&format!("{COMMENT} {api} --repo acme/shop --pr 7")).exits(0);
    assert_eq!(forge.comments().len(), 1);
}

#[test]
fn a_dry_run_prints_the_body_and_sends_nothing() {
    let (forge, shop) = (Forge::github(), Project::shop());
    shop.judge("--base main --out json=../result.json --out markdown=../comment.md --out issue=../issue.md");
    assert_eq!(forge.ci(&shop).run(&format!("{COMMENT} --dry-run")).exits(0).stdout, shop.read("../comment.md"));
    assert_eq!(forge.ci(&shop).run(&format!("{ISSUE} --dry-run")).exits(0).stdout, shop.read("../issue.md"));
    assert_eq!(forge.count(""), 0);
}

#[test]
fn a_body_is_bounded_however_many_survive() {
    let (forge, project) = (Forge::github(), Project::package());
    let paths: Vec<_> = (0..200).map(|number| format!("src/größe{number}.ts")).collect();
    paths.iter().for_each(|path| _ = project.write(path, code("größe", 7)));
    project.report(REPORT, &Vec::from_iter(paths.iter().map(|path| (&**path, "SSSSSSS"))));
    project.judge("--out json=../result.json");
    forge.ci(&project).run(&format!("{ISSUE} --limit 3000")).exits(0);
    assert!((30_000..=65_536).contains(&forge.open_issues()[0].len()));
}

#[test]
fn a_result_that_is_missing_or_cut_off_posts_nothing() {
    let (forge, project) = (Forge::github(), Project::package());
    assert!(forge.ci(&project).run(ISSUE).exits(3).stderr.contains("no such result"));
    project.save("KK", "");
    project.edit_json("../result.json", |result| result["lane"] = json!("a --> @all"));
    forge.ci(&project).run(ISSUE).exits(3);
    project.write("../result.json", &project.read("../result.json")[..100]);
    assert!(forge.ci(&project).run(ISSUE).exits(3).stderr.contains("no whole result"));
    assert_eq!(forge.count(""), 0);
}
