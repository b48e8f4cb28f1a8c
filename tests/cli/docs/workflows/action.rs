//! What the Action does for each event, in `pull-request.yml`.

use super::CHANGES;
use super::act::{Act, stored};
use super::server::READ_ONLY_TOKEN;
use super::world::{Change, World};
use crate::support::*;

const MAIN: &str = "refs/heads/main";

#[test]
#[ignore = "needs act"]
fn a_pull_request_gets_its_verdict_comment_annotations_summary_and_page() {
    for (change, figures) in CHANGES {
        let world = World::new(FakeForge::github(), change);
        let run = Act::pull_request(&world, "acme/shop").run();
        run.assert_judged(figures, world.forge.comments(), "default");
        assert_eq!(run.log.contains("::warning file="), figures.is_some());
        assert_eq!(run.log.matches("<!-- mutjury:default -->").count(), 1, "one summary");
        assert!(run.log.contains("(https://artifacts.invalid/mutjury-default.html)"));
        assert_eq!(stored(&world, "artifacts"), ["mutjury-default.html"]);
        assert_eq!(world.reviewed_lines() > 0, figures.is_some());
        assert!(!run.log.contains("was not posted"));
        assert!(!run.has_called("rustup") && !run.has_called("mutjury|history"));
        if figures.is_some() {
            world.assert_tests_saw_no_token();
        }
    }
}

#[test]
#[ignore = "needs act"]
fn the_verdict_stands_when_posting_caching_and_uploading_all_fail() {
    for (change, is_green) in [(Change::Source, false), (Change::Docs, true)] {
        let world = World::new(FakeForge::github(), change);
        world.forge.fail(9, Fault::new("GET /api/v3/repos", 400));
        let act = Act::pull_request(&world, "acme/shop");
        world.origin.remove("../services").remove("../release/SOURCE_ID");
        let run = act.run();
        assert_eq!(run.is_green, is_green);
        assert!(run.log.contains("The comment was not posted"));
        for step in ["Restore mutjury from the cache", "Save mutjury in", "Upload the page"] {
            assert!(run.log.contains(&format!("Failure - Main {step}")), "{step}");
        }
    }
}

#[test]
#[ignore = "needs act"]
fn a_broken_engine_is_red_and_the_comment_says_so() {
    let world = World::new(FakeForge::github(), Change::Source);
    let run = Act::pull_request(&world, "acme/shop").with_variable("ENGINE_IS_BROKEN", "1").run();
    assert!(!run.is_green && run.result()["verdict"] == "indeterminate");
    assert!(world.forge.comments()[0].contains("cargo-mutants"));
}

#[test]
#[ignore = "needs act"]
fn a_token_that_cannot_write_changes_no_verdict() {
    let world = World::new(FakeForge::github(), Change::Source);
    let refusal = Fault::new("POST /api/v3/repos", 403);
    world.forge.fail(9, refusal.message("Resource not accessible by integration"));
    let inputs = json!({"args": "--threshold 40"});
    let run = Act::pull_request(&world, "acme/shop").with_inputs(inputs).run();
    run.result().passes();
    assert!(run.is_green && world.forge.comments().is_empty());

    world.merge();
    let run = Act::on(&world, "workflow_dispatch", MAIN).with_token(READ_ONLY_TOKEN).run();
    assert!(run.is_green && run.log.contains("The record was not pushed") && world.records() == 0);
}

#[test]
#[ignore = "needs act"]
fn records_start_with_a_manual_run_and_reach_pull_requests_and_clones() {
    let world = World::new(FakeForge::github(), Change::Test);
    let first = Act::on(&world, "push", MAIN).run();
    assert!(first.is_green && first.log.contains("run this workflow by hand"));
    assert!(!first.has_called("engine") && world.records() == 0);

    // The shop misses the threshold, and is recorded all the same.
    let whole = Act::on(&world, "workflow_dispatch", MAIN).run();
    whole.result().fails(&["below-threshold"]).scores(221, 295);
    assert!(whole.is_green && !whole.log.contains("::warning file=") && world.records() == 1);
    world.assert_tests_saw_no_token();

    let recorded = world.origin.commit_id("main");
    let request = Act::pull_request(&world, "acme/shop").run();
    assert_eq!(request.result()["record"]["commit"], recorded);
    let clone = world.origin.clone_with(&["--branch", "feature"]);
    assert_eq!(clone.check("--base origin/main")["record"]["commit"], recorded);

    world.merge();
    let only_for_checks = json!({"check-args": "--base nowhere"});
    assert!(Act::on(&world, "push", MAIN).with_inputs(only_for_checks).run().is_green);
    assert_eq!(world.records(), 2);
}

#[test]
#[ignore = "needs act"]
fn the_review_can_be_turned_off() {
    let world = World::new(FakeForge::github(), Change::Source);
    let run = Act::pull_request(&world, "acme/shop").with_inputs(json!({"review": false})).run();
    run.assert_judged(Some((38, 76)), world.forge.comments(), "default");
    assert_eq!(world.reviewed_lines(), 0);
}

#[test]
#[ignore = "needs act"]
fn the_records_of_a_lane_are_not_those_of_a_lane_whose_name_starts_alike() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let run = |event, lane| Act::on(&world, event, MAIN).with_inputs(json!({"lane": lane})).run();
    assert!(run("workflow_dispatch", "default/web").is_green && world.records() == 1);
    let push = run("push", "default");
    assert!(push.is_green && push.log.contains("There is no record yet"));
}

#[test]
#[ignore = "needs act"]
fn a_run_that_cannot_record_says_so() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let mut act = Act::on(&world, "workflow_dispatch", MAIN);
    act.steps().insert(1, json!({"run": "echo >>web/package.json"}));
    let run = act.run();
    assert!(
        run.is_green && run.log.contains("This commit was not recorded") && world.records() == 0
    );
}

#[test]
#[ignore = "needs act"]
fn a_schedule_records_everything_and_is_red_if_it_cannot() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let scheduled = || Act::scheduled(&world, "pull-request.yml").named("schedule");
    assert!(!scheduled().with_variable("ENGINE_IS_BROKEN", "1").run().is_green);
    assert!(world.records() == 0 && scheduled().run().is_green && world.records() == 1);
}

#[test]
#[ignore = "needs act"]
fn any_other_ref_is_judged_and_never_recorded() {
    let world = World::new(FakeForge::github(), Change::Source);
    world.origin.git(&["tag", "v1", "feature"]);
    world.origin.git(&["branch", "gh-readonly-queue/main/pr-7", "refs/pull/7/merge"]);
    let mut queue = Act::on(&world, "merge_group", "refs/heads/gh-readonly-queue/main/pr-7");
    queue.event["merge_group"] = json!({
        "base_sha": world.origin.commit_id("main"),
        "head_sha": world.origin.commit_id("refs/pull/7/merge"),
    });
    for act in [
        queue,
        Act::on(&world, "workflow_dispatch", "refs/heads/feature"),
        Act::on(&world, "push", "refs/heads/feature"),
        Act::on(&world, "push", "refs/tags/v1"),
    ] {
        let run = act.run();
        run.result().fails(&["below-threshold"]).scores(38, 76);
        assert!(!run.is_green && !run.has_called("mutjury|publish") && world.records() == 0);
    }
}

#[test]
#[ignore = "needs act"]
fn pull_request_target_is_refused() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let run = Act::pull_request(&world, "guest/shop").named("pull_request_target").run();
    assert!(!run.is_green && run.log.contains("Use the event pull_request"));
    assert!(!run.has_called("mutjury"));
}

#[test]
#[ignore = "needs act"]
fn inputs_are_words_and_never_shell_code() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let run_with = |inputs| Act::pull_request(&world, "acme/shop").with_inputs(inputs).run();
    let run = run_with(json!({"args": "--limit 1\n$(pip) ; *", "check-args": "-v"}));
    assert!(!run.is_green && run.has_called("mutjury|check|-v|--limit|1|$(pip)|;|*|--lane|"));
    let run = run_with(json!({"lane": "a\nmode=install"}));
    assert!(!run.is_green && run.log.contains("The input lane is not"));
    let run = run_with(json!({"install-only": "yes"}));
    assert!(!run.is_green && run.log.contains("Set it to true or false"));
}

#[test]
#[ignore = "needs act"]
fn a_run_without_a_verdict_is_red() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let run = Act::pull_request(&world, "acme/shop").with_inputs(json!({"args": "--help"})).run();
    assert!(!run.is_green && run.log.contains("mutjury gave no verdict"));
}

#[test]
#[ignore = "needs act"]
fn a_checkout_can_be_in_a_subfolder_and_keep_its_own_credentials() {
    let world = World::new(FakeForge::github(), Change::Source);
    let inputs = json!({"working-directory": "the shop/web", "lane": "team/web"});
    let mut act = Act::pull_request(&world, "acme/shop").with_inputs(inputs);
    act.steps()[0]["with"] = json!({"path": "the shop"});
    act.run().assert_judged(Some((38, 76)), world.forge.comments(), "team/web");
    assert_eq!(stored(&world, "artifacts"), ["mutjury-team_web.html"]);
}

#[test]
#[ignore = "needs act"]
fn later_steps_get_the_result_and_no_credentials() {
    let world = World::new(FakeForge::github(), Change::Docs);
    let mut act = Act::pull_request(&world, "acme/shop");
    act.steps().last_mut().unwrap()["id"] = json!("mutjury");
    act.steps().push(json!({"run": r#"
        cp '${{ steps.mutjury.outputs.result }}' '${{ steps.mutjury.outputs.page }}' "$SERVICES"
        git config --list >"$SERVICES/settings""#}));
    assert!(act.run().is_green);
    assert_eq!(world.origin.parse_json("../services/result.json")["verdict"], "not-applicable");
    assert!(world.origin.read("../services/mutjury-default.html").contains("<html"));
    assert!(!world.origin.read("../services/settings").contains("extraheader"));
}

#[test]
#[ignore = "needs act"]
fn warm_builds_are_saved_after_a_failure_and_again_when_the_dependencies_change() {
    let world = World::new(FakeForge::github(), Change::Source);
    let run = || Act::on(&world, "push", "refs/heads/feature").run();
    assert!(!run().is_green);
    let [entry] = &stored(&world, "cache")[..] else { panic!("one entry is saved") };
    world.origin.write(&format!("../services/cache/{entry}/.restored"), "");
    assert!(!run().log.contains("Main Save the warm builds"));

    world.origin.git(&["switch", "feature"]);
    world.origin.write("pricing/Cargo.lock", "version = 4\n").commit();
    run();
    let entries = stored(&world, "cache");
    let later = entries.iter().find(|name| *name != entry).unwrap();
    world.origin.read(&format!("../services/cache/{later}/.restored"));
}
