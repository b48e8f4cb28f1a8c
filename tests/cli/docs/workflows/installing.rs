//! How the Action gets the program: from a release, from the cache, or by building it.

use super::act::{Act, stored};
use super::world::{Change, Run, World};
use crate::support::*;

fn world() -> World {
    World::new(FakeForge::github(), Change::Docs)
}

/// Has the Action only install, and then starts the program in a step of its own.
fn install(mut act: Act) -> Run {
    act.steps().last_mut().unwrap()["with"]["install-only"] = json!(true);
    act.steps().push(json!({"run": "mutjury plugin list"}));
    let run = act.run();
    assert_eq!(run.has_called("mutjury|plugin|list"), run.is_green);
    assert!(!run.has_called("mutjury|check"));
    run
}

fn push(world: &World) -> Act<'_> {
    Act::on(world, "push", "refs/heads/main")
}

#[track_caller]
fn assert_builds(run: Run, reason: &str) {
    assert!(run.is_green && run.has_called("rustup|run") && run.log.contains(reason));
}

#[test]
#[ignore = "needs act"]
fn a_wrong_checksum_is_an_error_and_nothing_is_run_or_built() {
    let world = world();
    world.origin.shell("for file in ../release/*.tar.gz; do echo >>$file; done").exits(0);
    let run = install(push(&world));
    assert!(!run.is_green && run.log.contains("does not match its checksum"));
    assert!(!run.has_called("mutjury") && !run.has_called("rustup"));
}

#[test]
#[ignore = "needs act"]
fn other_source_than_the_release_has_is_built_once_and_then_cached() {
    let world = world();
    world.origin.append("../mutjury/host/main.rs", "// A later commit.\n");
    assert_builds(install(push(&world)), "The Action's source differs");
    let again = install(push(&world));
    assert!(again.is_green && !again.has_called("rustup"));

    world.origin.append("../mutjury/Cargo.lock", "# Another commit.\n");
    assert_builds(install(push(&world)), "The Action's source differs");
    assert_eq!(stored(&world, "cache").len(), 2);
}

#[test]
#[ignore = "needs act"]
fn a_release_without_a_usable_program_leads_to_a_build() {
    let world = world();
    let uncached = || install(push(&world).with_inputs(json!({"cache": false})));
    world.origin.remove("../release/SHA256SUMS");
    assert_builds(uncached(), "SHA256SUMS could not be downloaded");

    let release_of_a_program_that_fails =
        "cd .. && mkdir broken && cp /usr/bin/false broken/mutjury
        for file in release/mutjury-*64.tar.gz; do tar -czf $file -C broken mutjury; done
        mutjury/packaging/release release unused";
    world.origin.shell(release_of_a_program_that_fails).exits(0);
    assert_builds(uncached(), "does not start on this machine");
}

#[test]
#[ignore = "needs act"]
fn an_event_that_may_run_a_pull_request_as_the_default_branch_saves_nothing() {
    let world = world();
    world.origin.remove("../release/SOURCE_ID");
    for event in ["pull_request_target", "workflow_run", "issue_comment"] {
        assert_builds(install(push(&world).named(event)), "No release was found");
    }
    assert!(stored(&world, "cache").is_empty());
}

#[test]
#[ignore = "needs act"]
fn on_gitea_the_action_guesses_no_address_and_trusts_no_cache() {
    let world = world();
    let on_gitea = || push(&world).with_variable("GITEA_ACTIONS", "true");
    let address = format!("{}/OWNER.invalid/mutjury", world.server.url);
    let run = install(on_gitea().with_inputs(json!({"download-from": address})));
    assert!(run.is_green && !run.has_called("rustup"));

    assert_builds(install(on_gitea().with_inputs(json!({"cache": true}))), "download-from");
    assert_eq!(stored(&world, "cache").len(), 1);
    assert_builds(install(on_gitea()), "download-from");
}
