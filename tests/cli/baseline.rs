//! The nightly delta.

use crate::support::*;

fn shown(project: &Project, arguments: &str) -> String {
    project.run(&format!("baseline show {arguments}")).exits(0).stdout.trim().into()
}

#[test]
fn a_missing_baseline_is_indeterminate_and_never_widens() {
    let project = Project::package();
    project.run("baseline set").exits(0);
    let lost = project.save("KK", "--since-baseline --lane web").doubts(&["no-baseline"]);
    lost.says("mutjury baseline set --lane web --push").scores(0, 0);
    for command in ["select --since-baseline --format nul --lane web", "baseline show --lane web"] {
        let outcome = project.run(command).exits(3);
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains("baseline set"));
    }
}

#[test]
fn a_red_night_leaves_the_baseline_so_the_next_covers_more() {
    let project = Project::package();
    project.run("baseline set").exits(0);
    let (start, advance) = (project.id("HEAD"), || project.run("baseline set --result ../result.json").exits(0));
    project.append("src/a.ts", "f();").append("test/a.test.ts", "// touched").commit();
    project.save("KS", "--since-baseline").fails(&["below-threshold"]);
    assert!(advance().stdout.contains("stays"));

    project.append("src/b.ts", "f();").commit();
    let selection = project.select("--since-baseline");
    assert_eq!([&selection["mode"], &selection["base"]], ["selected", &start]);
    assert_eq!(selection["paths"], json!(["src/a.ts", "src/b.ts"]));
    project.report(REPORT, &[("src/a.ts", "KK"), ("src/b.ts", "K")]);
    let judged = project.id("HEAD");
    assert_eq!(project.judge("--since-baseline --out json=../result.json").passes()["scope"]["since_baseline"], true);
    // The judged commit, not whichever is checked out by now.
    project.write("README.md", "").commit();
    advance();
    assert_eq!(shown(&project, ""), judged);
    project.remove("reports").judge("--since-baseline").skips("nothing-changed");
}

#[test]
fn only_a_whole_good_result_moves_its_own_lanes_baseline() {
    let project = Project::package();
    project.append("src/a.ts", "f();").commit();
    for (statuses, arguments) in [("KK", "--base main"), ("KK", "--target a.ts"), ("KP", "")] {
        project.save(statuses, &format!("--lane web {arguments}"));
        assert!(project.run("baseline set --result ../result.json").exits(0).stdout.contains("stays"));
    }
    project.save("KK", "--lane web").passes();
    project.run("baseline set --result ../result.json --lane api").refuses("lane web");
    project.run("baseline set --result ../result.json").exits(0);
    assert_eq!(project.git(&["for-each-ref", "--format=%(refname)", "refs/mutjury"]), "refs/mutjury/web\n");
    project.run("baseline set nowhere").refuses("nowhere is no commit");
    project.run("baseline set --push").exits(3);
}

#[test]
fn a_fresh_shallow_clone_finds_and_moves_the_remotes_baseline() {
    let project = Project::package();
    project.clone_with(&["--depth", "1"]).run("baseline set --push").exits(0);
    project.append("src/a.ts", "f();").commit();
    (0..3).for_each(|_| _ = project.commit());

    let night = project.clone_with(&["--depth", "1"]);
    // As a clone that is kept between jobs may have.
    night.run("baseline set").exits(0);
    assert_eq!(night.select("--since-baseline")["paths"], json!(["src/a.ts"]));
    assert_eq!(shown(&night, ""), project.id("main"));
    night.run("baseline set --push").exits(0);
    assert_eq!(shown(&project.clone_with(&["--depth", "1"]), ""), project.id("HEAD"));

    night.git(&["remote", "set-url", "origin", "../gone"]);
    night.judge("--since-baseline").skips("nothing-changed").warns(&["local-baseline"]);
    night.judge("--since-baseline --lane web").doubts(&["no-baseline"]).says("could not be fetched");
    assert!(night.run("baseline set --push").exits(3).stderr.contains("did not take it"));
}

#[test]
fn a_baseline_that_history_has_left_behind_is_missing() {
    let project = Project::package();
    project.commit().run("baseline set").exits(0);
    project.git(&["commit", "--amend", "--allow-empty", "--message", "Rewritten"]);
    let clone = project.clone_with(&["--depth", "1"]);
    for checkout in [&project, &clone] {
        checkout.judge("--since-baseline").doubts(&["no-baseline"]).says("no ancestor");
    }
    clone.run("baseline set --push").exits(0);
    project.judge("--since-baseline").skips("nothing-changed");
}

#[test]
fn one_engine_of_several_moves_only_a_lane_of_its_own() {
    let (shop, package) = (Project::shop(), Project::package());
    package.report(REPORT, &[("src/a.ts", "K")]);
    for (project, lane, stays) in [(&shop, "default", true), (&shop, "web", false), (&package, "default", false)] {
        project.judge(&format!("--engine stryker --threshold 0 --lane {lane} --out json=../result.json")).passes();
        assert_eq!(project.run("baseline set --result ../result.json").exits(0).stdout.contains("stays"), stays);
    }
}

#[test]
fn a_token_in_the_remotes_address_is_not_repeated() {
    let (forge, project) = (Forge::github(), Project::package());
    project.git(&["remote", "add", "origin", &forge.origin.replace("://", &format!("://{TOKEN}@"))]);
    let result = project.judge("--since-baseline").doubts(&["no-baseline"]).says("127.0.0.1");
    assert!(!result.to_string().contains(TOKEN));
}
