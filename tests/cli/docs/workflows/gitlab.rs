//! The jobs of the GitLab template. Their scripts are run, and their `rules` are not evaluated.

use super::CHANGES;
use super::server::{READ_ONLY_TOKEN, RELEASE_PATH};
use super::world::{Change, Run, World, read_workflow};
use crate::support::*;

const QUALITY: &str = "mutjury-output/quality.json";

/// A runner that has checked out this branch. As on GitLab, the job's token may not push.
fn runner(world: &World, branch: &str) -> Project {
    let runner = world.origin.clone_with(&["--depth=20", "--branch", branch]);
    let login = format!("://gitlab-ci-token:{READ_ONLY_TOKEN}@");
    let remote = format!("{}/acme/shop", world.server.url.replace("://", &login));
    runner.git(&["remote", "set-url", "origin", &remote]);
    runner.git(&["switch", "--detach"]);
    world.forge.ci(&runner).with_env(&[
        ("GITLAB_CI", "true"),
        ("CI_SERVER_URL", &world.server.url),
        ("CI_PROJECT_DIR", runner.path.to_str().unwrap()),
        ("CI_DEFAULT_BRANCH", "main"),
        ("CI_COMMIT_SHA", &world.origin.commit_id(branch)),
    ])
}

fn merge_request(world: &World) -> Project {
    runner(world, "feature").with_env(&[
        ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &world.origin.commit_id("main")),
    ])
}

fn branch(world: &World, name: &str) -> Project {
    runner(world, name).with_env(&[("CI_MERGE_REQUEST_IID", ""), ("CI_COMMIT_BRANCH", name)])
}

/// Runs a job of `gitlab-ci.yml`, which includes the template from the release.
fn run_job(world: &World, runner: &Project, name: &str) -> Run {
    let pipeline = read_workflow("gitlab-ci.yml");
    let address = pipeline["include"][0]["remote"].as_str().unwrap();
    let (_, file) = address.split_once(RELEASE_PATH).unwrap();
    let template: Value =
        serde_yaml_ng::from_str(&world.origin.read(&format!("../release{file}"))).unwrap();
    let parent = template[name]["extends"].as_str().unwrap();

    let mut runner = runner.clone();
    for job in [parent, name] {
        for (variable, value) in template[job]["variables"].as_object().into_iter().flatten() {
            runner = runner.with_env(&[(variable, value.as_str().unwrap())]);
        }
    }
    let mut script = String::new();
    for lines in [&pipeline[parent]["before_script"], &template[parent]["script"]] {
        for line in lines.as_array().unwrap() {
            script += &format!("{}\n", line.as_str().unwrap());
        }
    }
    assert_eq!(template[parent]["artifacts"]["reports"]["codequality"], QUALITY);
    world.run(&runner, &script)
}

#[test]
#[ignore = "needs curl"]
fn a_merge_request_gets_its_verdict_comment_and_quality_report() {
    for (change, figures) in CHANGES {
        let world = World::new(FakeForge::gitlab(), change);
        let runner = merge_request(&world);
        let run = run_job(&world, &runner, "mutjury");
        run.assert_judged(figures, world.forge.comments(), "default");
        assert_eq!(world.reviewed_lines() > 0, figures.is_some());
        assert!(!run.log.contains("was not posted"));
        assert_eq!(runner.read(QUALITY).contains("fingerprint"), figures.is_some());
        assert!(runner.read("mutjury-output/mutjury.html").contains("<html"));
        if figures.is_some() {
            world.assert_tests_saw_no_token();
        }
    }
}

#[test]
#[ignore = "needs curl"]
fn the_verdict_stands_without_a_token_and_the_builds_come_back() {
    let world = World::new(FakeForge::gitlab(), Change::Source);
    let runner =
        merge_request(&world).with_env(&[("GITLAB_TOKEN", ""), ("MUTJURY_ARGS", "--threshold 40")]);
    runner.write(".mutjury-builds/.restored", "");
    let run = run_job(&world, &runner, "mutjury");
    run.result().passes();
    assert!(run.is_green && world.forge.comments().is_empty());
    assert_eq!(runner.shell("ls -A .mutjury-builds").stdout.lines().count(), 2);
}

#[test]
#[ignore = "needs curl"]
fn the_default_branch_gets_an_empty_quality_report_and_is_recorded() {
    let world = World::new(FakeForge::gitlab(), Change::Test);
    let main = || branch(&world, "main").with_env(&[("MUTJURY_PUSH_TOKEN", TOKEN)]);
    let runner = main();
    let first = run_job(&world, &runner, "mutjury");
    assert!(first.is_green && first.log.contains("start the job mutjury-record-all"));
    assert_eq!((runner.parse_json(QUALITY), world.records()), (json!([]), 0));

    let refused = run_job(&world, &branch(&world, "main"), "mutjury-record-all");
    assert!(refused.is_green && refused.log.contains("MUTJURY_PUSH_TOKEN") && world.records() == 0);
    assert!(run_job(&world, &runner, "mutjury-record-all").is_green);
    assert_eq!((runner.parse_json(QUALITY), world.records()), (json!([]), 1));
    world.assert_tests_saw_no_token();

    world.merge();
    assert!(run_job(&world, &main(), "mutjury").is_green && world.records() == 2);
}

#[test]
#[ignore = "needs curl"]
fn another_branch_is_judged_and_never_recorded() {
    let world = World::new(FakeForge::gitlab(), Change::Source);
    let runner = branch(&world, "feature").with_env(&[("MUTJURY_PUSH_TOKEN", TOKEN)]);
    let run = run_job(&world, &runner, "mutjury-record-all");
    run.result().fails(&["below-threshold"]).scores(38, 76);
    assert!(!run.is_green && world.records() == 0);
}

#[test]
#[ignore = "needs curl"]
fn a_release_that_is_damaged_or_incomplete_is_red() {
    let world = World::new(FakeForge::gitlab(), Change::Docs);
    let assert_red = |message| {
        let run = run_job(&world, &merge_request(&world), "mutjury");
        assert!(!run.is_green && !run.has_called("mutjury") && run.log.contains(message));
    };
    world.origin.write("../release/SHA256SUMS", "");
    assert_red("does not match its checksum");
    world.origin.remove("../release/SHA256SUMS");
    assert_red("gave no program that runs in this job");
    world.origin.remove("../release/mutjury-scripts.tar.gz");
    assert_red("404");
}
