//! The example workflows that use the Action only to install: forks, the sweep and the nightly.

use super::CHANGES;
use super::act::Act;
use super::world::{Change, World, read_workflow};
use crate::support::*;

const LEDGER: &str = "main:docs/mutation-ledger.md";

#[test]
#[ignore = "needs act"]
fn a_fork_gets_annotations_and_a_summary_at_once_and_its_comment_afterwards() {
    let world = World::new(FakeForge::github(), Change::Source);
    let refusal = Fault::new("POST /api/v3/repos", 403);
    world.forge.fail(2, refusal.message("Resource not accessible by integration"));
    let run = Act::pull_request(&world, "guest/shop").run();
    assert!(run.log.contains("::warning file=") && run.log.contains("<!-- mutjury:default -->"));
    assert!(!run.log.contains("was not posted") && world.reviewed_lines() == 0);

    world.origin.install_script("gh", r#"case $* in *" head=guest:feature "*) echo 7 ;; esac"#);
    let afterwards = |owner: &str, conclusion: &str| {
        let mut act = Act::on(&world, "workflow_run", "refs/heads/main");
        act.workflow = read_workflow("fork-comment.yml");
        act.event["workflow_run"] = json!({
            "event": "pull_request",
            "conclusion": conclusion,
            "head_branch": "feature",
            "head_repository": {"full_name": format!("{owner}/shop"), "owner": {"login": owner}},
        });
        act.run()
    };
    for (owner, conclusion) in [("acme", "failure"), ("guest", "cancelled"), ("other", "failure")] {
        assert!(afterwards(owner, conclusion).is_green && world.forge.comments().is_empty());
    }
    assert!(afterwards("guest", "failure").is_green);
    run.assert_judged(Some((38, 76)), world.forge.comments(), "default");
}

#[test]
#[ignore = "needs act"]
fn the_sweep_allows_no_survivor_whatever_changed() {
    let world = World::new(FakeForge::github(), Change::Docs);
    world.merge();
    let run = Act::scheduled(&world, "sweep.yml").run();
    assert_eq!(run.result().fails(&["too-many-survivors"]).scores(221, 295)["lane"], "sweep");
    assert!(!run.is_green && world.origin.git(&["show", LEDGER]).contains("| `web` | never |"));
}

#[test]
#[ignore = "needs act"]
fn a_ledger_that_cannot_be_pushed_is_only_a_warning() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let accepted = "[[equivalent]]\npaths = ['**']\npattern = ''\n\
        reason = 'All of them, for a green sweep.'\n";
    world.origin.append("mutjury.toml", accepted).commit();
    // git refuses a push to the branch that is checked out.
    world.origin.git(&["switch", "--force-create", "main"]);
    let run = Act::scheduled(&world, "sweep.yml").run();
    run.result().passes();
    assert!(run.is_green && run.log.contains("::warning::The ledger could not be pushed"));
    assert!(run.log.contains(&format!("| `{}", &world.origin.commit_id("main")[..7])));
}

#[test]
#[ignore = "needs act"]
fn the_nightly_delta_opens_its_issue_or_moves_the_baseline() {
    for (change, figures) in [(Change::Source, Some((135, 189))), CHANGES[1]] {
        let world = World::new(FakeForge::github(), change);
        let before = world.origin.commit_id("main");
        world.origin.run("baseline set main --lane nightly").exits(0);
        world.merge();
        let run = Act::scheduled(&world, "nightly.yml").run();
        run.assert_judged(figures, world.forge.open_issues(), "nightly");
        let expected = if run.is_green { world.origin.commit_id("main") } else { before };
        assert_eq!(world.origin.commit_id("refs/mutjury/nightly"), expected);
    }
}

#[test]
#[ignore = "needs act"]
fn the_first_night_asks_for_a_baseline_and_the_next_closes_that_issue() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let night = || Act::scheduled(&world, "nightly.yml").run();
    let first = night();
    first.result().is_indeterminate(&["no-baseline"]);
    assert!(!first.is_green && world.forge.open_issues()[0].contains("baseline set"));
    world.origin.run("baseline set main --lane nightly").exits(0);
    assert!(night().is_green && world.forge.open_issues().is_empty());
}
