//! The files of `examples/workflows`, run step by step against the shop.
#![cfg(unix)]

mod github;
mod gitlab;
mod world;

use crate::support::*;
use github::Actions;
use world::{Change, Job, World};

/// The detected and valid mutants for each change, in a pull request.
const CHANGES: [(Change, Option<(u64, u64)>); 3] =
    [(Change::Source, Some((38, 76))), (Change::Test, None), (Change::Docs, None)];
const LEDGER: &str = "main:docs/mutation-ledger.md";

fn pull_request<'a>(world: &'a World, from: &str) -> Actions<'a> {
    let side = |branch, repository| {
        json!({
            "sha": world.origin.commit_id(branch),
            "repo": {"full_name": repository},
        })
    };
    let request =
        json!({"number": 7, "head": side("feature", from), "base": side("main", "acme/shop")});
    Actions::on(world, "pull_request", json!({"pull_request": request}))
}

fn scheduled(world: &World) -> Actions<'_> {
    Actions::on(world, "schedule", json!({}))
}

/// With `figures`, asserts a failed job with that score and one post of this lane. Without them,
/// asserts a green job with nothing to judge and no post.
#[track_caller]
fn assert_judged(job: &Job, figures: Option<(u64, u64)>, posts: Vec<String>, lane: &str) {
    let result = match figures {
        Some((detected, valid)) => job.result().fails(&["below-threshold"]).scores(detected, valid),
        None => job.result().is_not_applicable("nothing-changed"),
    };
    assert_eq!((&result.warns(&[])["lane"], job.is_green), (&json!(lane), figures.is_none()));
    let markers: Vec<_> = posts.iter().map(|post| post.lines().next().unwrap()).collect();
    assert_eq!(markers, Vec::from_iter(figures.map(|_| format!("<!-- mutjury:{lane} -->"))));
}

#[test]
fn the_pull_request_gate_judges_comments_annotates_and_summarises() {
    for (change, figures) in CHANGES {
        let world = World::new(FakeForge::github(), change);
        let job = pull_request(&world, "acme/shop").run("pull-request.yml").unwrap();
        assert_judged(&job, figures, world.forge.comments(), "pull-request");
        assert_eq!(job.log.contains("\n::warning file="), figures.is_some());
        assert!(job.machine.read("../summary.md").contains("Mutation tests"));
    }
}

#[test]
fn the_pull_request_gate_is_red_when_an_engine_cannot_be_installed() {
    let world = World::new(FakeForge::github(), Change::Source);
    let job = pull_request(&world, "acme/shop")
        .with_variable("CARGO_IS_DOWN", "1")
        .run("pull-request.yml")
        .unwrap();
    job.result().is_indeterminate(&["missing-shard"]).mentions("cargo-mutants");
    assert!(!job.is_green && world.forge.comments()[0].contains("cargo-mutants"));
}

#[test]
fn a_change_to_docs_is_green_without_an_engine_or_a_working_forge() {
    let world = World::new(FakeForge::github(), Change::Docs);
    world.forge.fail(1, Fault::new("GET /api/v3/repos", 400));
    let job = pull_request(&world, "acme/shop")
        .with_variable("CARGO_IS_DOWN", "1")
        .run("pull-request.yml")
        .unwrap();
    assert!(job.is_green && job.log.contains("400"));
}

#[test]
fn a_fork_gets_annotations_and_a_summary_at_once_and_its_comment_afterwards() {
    let world = World::new(FakeForge::github(), Change::Source);
    world.forge.fail(
        1,
        Fault::new("POST /api/v3/repos", 403).message("Resource not accessible by integration"),
    );
    let job = pull_request(&world, "guest/shop").run("pull-request.yml").unwrap();
    assert!(
        job.log.contains("\n::warning file=")
            && job.machine.read("../summary.md").contains("38/76")
    );
    assert!(world.forge.comments().is_empty());

    let afterwards = |owner: &str| {
        let repository = json!({"full_name": format!("{owner}/shop"), "owner": {"login": owner}});
        let run = json!({
            "event": "pull_request",
            "conclusion": "failure",
            "head_branch": "feature",
            "head_repository": repository,
        });
        Actions::on(&world, "workflow_run", json!({"workflow_run": run})).run("fork-comment.yml")
    };
    assert!(afterwards("acme").is_none() && afterwards("guest").unwrap().is_green);
    assert_judged(&job, Some((38, 76)), world.forge.comments(), "pull-request");
}

#[test]
fn the_sweep_allows_no_survivor_whatever_changed() {
    for (change, _) in CHANGES {
        let world = World::new(FakeForge::github(), change);
        world.merge();
        let job = scheduled(&world).run("sweep.yml").unwrap();
        assert_eq!(job.result().fails(&["too-many-survivors"]).scores(221, 295)["lane"], "sweep");
        assert!(!job.is_green && world.origin.git(&["show", LEDGER]).contains("| `web` | never |"));
    }
}

#[test]
fn a_ledger_that_cannot_be_pushed_is_only_a_warning() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let accepted = "[[equivalent]]\npaths = ['**']\npattern = ''\n\
        reason = 'All of them, for a green sweep.'\n";
    world.origin.append("mutjury.toml", accepted).commit().git(&[
        "switch",
        "--force-create",
        "main",
    ]);
    // git refuses a push to the branch that is checked out.
    let job = scheduled(&world).run("sweep.yml").unwrap();
    job.result().passes();
    assert!(job.is_green && job.log.contains("::warning::The ledger could not be pushed"));
    let commit = &world.origin.commit_id("main")[..7];
    assert_eq!(job.machine.read("../summary.md").matches(commit).count(), 4);
}

#[test]
fn the_nightly_delta_opens_its_issue_or_moves_the_baseline() {
    for (change, figures) in [(Change::Source, Some((135, 189))), CHANGES[1], CHANGES[2]] {
        let world = World::new(FakeForge::github(), change);
        let before = world.origin.commit_id("main");
        world.origin.run("baseline set main --lane nightly").exits(0);
        world.merge();
        let job = scheduled(&world).run("nightly.yml").unwrap();
        assert_judged(&job, figures, world.forge.open_issues(), "nightly");
        let expected = if job.is_green { world.origin.commit_id("main") } else { before };
        assert_eq!(world.origin.commit_id("refs/mutjury/nightly"), expected);
    }
}

#[test]
fn the_first_night_asks_for_a_baseline_and_the_next_closes_that_issue() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let job = scheduled(&world).run("nightly.yml").unwrap();
    job.result().is_indeterminate(&["no-baseline"]);
    assert!(!job.is_green && world.forge.open_issues()[0].contains("baseline set"));
    world.origin.run("baseline set main --lane nightly").exits(0);
    assert!(
        scheduled(&world).run("nightly.yml").unwrap().is_green
            && world.forge.open_issues().is_empty()
    );
}

#[test]
fn the_records_of_the_main_branch_start_with_a_whole_run_and_reach_pull_requests() {
    let world = World::new(FakeForge::github(), Change::Test);
    let push = || Actions::on(&world, "push", json!({})).run("record.yml").unwrap();
    push().result().is_indeterminate(&["no-record"]);
    assert!(scheduled(&world).run("record.yml").unwrap().is_green);
    let job = pull_request(&world, "acme/shop").run("pull-request.yml").unwrap();
    assert_eq!(job.result()["record"]["commit"], world.origin.commit_id("main"));

    world.merge();
    assert!(push().is_green);
    assert_eq!(world.origin.git(&["for-each-ref", "refs/mutjury-records"]).lines().count(), 2);
}

#[test]
fn the_merge_request_gate_judges_comments_and_reports_quality() {
    for (change, figures) in CHANGES {
        let world = World::new(FakeForge::gitlab(), change);
        let job = gitlab::run(&world, &[]).unwrap();
        assert_judged(&job, figures, world.forge.comments(), "merge-request");
        assert_eq!(job.machine.read("quality.json").contains("fingerprint"), figures.is_some());
    }
}

#[test]
fn the_merge_request_gate_is_red_when_an_engine_cannot_be_installed() {
    let job =
        gitlab::run(&World::new(FakeForge::gitlab(), Change::Source), &[("CARGO_IS_DOWN", "1")])
            .unwrap();
    job.result().is_indeterminate(&["missing-shard"]);
    assert!(!job.is_green);
}
