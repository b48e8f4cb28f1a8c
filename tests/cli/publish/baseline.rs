//! `baseline set`, `baseline show` and `--since-baseline`, which judge what changed since the last
//! good nightly run.

use crate::support::*;

fn shown_baseline(project: &Project, arguments: &str) -> String {
    project.run(&format!("baseline show {arguments}")).exits(0).stdout.trim().into()
}

#[test]
fn a_missing_baseline_is_indeterminate_and_never_widens() {
    let project = Project::package();
    project.run("baseline set").exits(0);
    let lost =
        project.save_result("KK", "--since-baseline --lane web").is_indeterminate(&["no-baseline"]);
    lost.mentions("mutjury baseline set --lane web --push").scores(0, 0);
    for command in ["select --since-baseline --format nul --lane web", "baseline show --lane web"] {
        let outcome = project.run(command).exits(3);
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains("baseline set"));
    }
}

#[test]
fn a_failing_night_keeps_the_baseline_so_the_next_night_covers_both_changes() {
    let project = Project::package();
    project.run("baseline set").exits(0);
    let start = project.commit_id("HEAD");
    let advance = || project.run("baseline set --result ../result.json").exits(0);
    project.append("src/a.ts", "f();").append("test/a.test.ts", "// touched").commit();
    project.save_result("KS", "--since-baseline").fails(&["below-threshold"]);
    assert!(advance().stdout.contains("stays"));

    project.append("src/b.ts", "f();").commit();
    let selection = project.select("--since-baseline");
    assert_eq!([&selection["mode"], &selection["base"]], ["selected", &start]);
    assert_eq!(selection["paths"], json!(["src/a.ts", "src/b.ts"]));
    project.write_report(REPORT, &[("src/a.ts", "KK"), ("src/b.ts", "K")]);
    let judged = project.commit_id("HEAD");
    let result = project.judge("--since-baseline --out json=../result.json").passes();
    assert_eq!(result["scope"]["since_baseline"], true);
    // The baseline moves to the judged commit, even though a later one is checked out.
    project.write("README.md", "").commit();
    advance();
    assert_eq!(shown_baseline(&project, ""), judged);
    project.remove("reports").judge("--since-baseline").is_not_applicable("nothing-changed");
}

#[test]
fn only_a_passing_full_run_moves_the_baseline_and_only_of_its_own_lane() {
    let project = Project::package();
    project.append("src/a.ts", "f();").commit();
    for (statuses, arguments) in [("KK", "--base main"), ("KK", "--target a.ts"), ("KP", "")] {
        project.save_result(statuses, &format!("--lane web {arguments}"));
        assert!(
            project.run("baseline set --result ../result.json").exits(0).stdout.contains("stays")
        );
    }
    project.save_result("KK", "--lane web").passes();
    project.run("baseline set --result ../result.json --lane api").is_usage_error("lane web");
    project.run("baseline set --result ../result.json").exits(0);
    assert_eq!(
        project.git(&["for-each-ref", "--format=%(refname)", "refs/mutjury"]),
        "refs/mutjury/web\n"
    );
}

#[test]
fn setting_a_baseline_needs_a_commit_and_pushing_it_needs_a_remote() {
    let project = Project::package();
    project.run("baseline set nowhere").is_usage_error("nowhere");
    project.run("baseline set --push").exits(3);
}

#[test]
fn a_fresh_shallow_clone_finds_and_moves_the_remotes_baseline() {
    let project = Project::package();
    project.clone_with(&["--depth", "1"]).run("baseline set --push").exits(0);
    project.append("src/a.ts", "f();").commit();
    for _ in 0..3 {
        project.commit();
    }

    let night = project.clone_with(&["--depth", "1"]);
    // A clone that is kept between jobs may have a local baseline. The remote's comes first.
    night.run("baseline set").exits(0);
    assert_eq!(night.select("--since-baseline")["paths"], json!(["src/a.ts"]));
    assert_eq!(shown_baseline(&night, ""), project.commit_id("main"));
    night.run("baseline set --push").exits(0);
    assert_eq!(
        shown_baseline(&project.clone_with(&["--depth", "1"]), ""),
        project.commit_id("HEAD")
    );

    night.git(&["remote", "set-url", "origin", "../gone"]);
    night.judge("--since-baseline").is_not_applicable("nothing-changed").warns(&["local-baseline"]);
    night
        .judge("--since-baseline --lane web")
        .is_indeterminate(&["no-baseline"])
        .mentions("could not be fetched");
    assert!(night.run("baseline set --push").exits(3).stderr.contains("could not be pushed"));
}

#[test]
fn a_baseline_that_is_not_an_ancestor_counts_as_missing() {
    let project = Project::package();
    project.commit().run("baseline set").exits(0);
    project.git(&["commit", "--amend", "--allow-empty", "--message", "Rewritten"]);
    let clone = project.clone_with(&["--depth", "1"]);
    for checkout in [&project, &clone] {
        checkout.judge("--since-baseline").is_indeterminate(&["no-baseline"]).mentions("ancestor");
    }
    clone.run("baseline set --push").exits(0);
    project.judge("--since-baseline").is_not_applicable("nothing-changed");
}

#[test]
fn a_result_of_one_engine_among_several_moves_only_a_named_lane() {
    let (shop, package) = (Project::shop(), Project::package());
    package.write_report(REPORT, &[("src/a.ts", "K")]);
    for (project, lane, stays) in
        [(&shop, "default", true), (&shop, "web", false), (&package, "default", false)]
    {
        project
            .judge(&format!(
                "--engine stryker --threshold 0 --lane {lane} --out json=../result.json"
            ))
            .passes();
        assert_eq!(
            project.run("baseline set --result ../result.json").exits(0).stdout.contains("stays"),
            stays
        );
    }
}

#[test]
fn a_token_in_the_remotes_address_is_not_printed() {
    let (forge, project) = (FakeForge::github(), Project::package());
    project.git(&[
        "remote",
        "add",
        "origin",
        &forge.origin.replace("://", &format!("://{TOKEN}@")),
    ]);
    let result =
        project.judge("--since-baseline").is_indeterminate(&["no-baseline"]).mentions("127.0.0.1");
    assert!(!result.to_string().contains(TOKEN));
}
