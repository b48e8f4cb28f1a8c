//! Pushing, fetching and pruning records.

use super::*;
use std::process::Stdio;

/// A developer's clone whose record of `main` has been pushed, and the bare repository.
fn published() -> (Project, Project) {
    let project = recorded("");
    project.git(&["clone", "--bare", "--branch", "main", ".", "../origin"]);
    project.git(&["remote", "add", "origin", "../origin"]);
    assert!(project.run("history push").exits(0).stdout.starts_with("pushed 1 record"));
    let origin = project.in_folder("../origin");
    (project, origin)
}

/// Commits an edit to `main`, and pushes it.
fn push_edit(project: &Project, number: usize) {
    project.append("src/a.ts", &format!("export const a{number} = (x) => x < {number};\n"));
    project.commit().git(&["push", "origin", "HEAD:main"]);
}

fn record_and_push(project: &Project) {
    project.check("--since-record --record --threshold 0").warns(&[]);
    project.run("history push").exits(0);
}

/// Like [`published`], with `count` more commits that each have a record.
fn published_with_recorded_edits(count: usize) -> (Project, Project) {
    let (project, origin) = published();
    for number in 5..5 + count {
        push_edit(&project, number);
        record_and_push(&project);
    }
    (project, origin)
}

fn fetched_count(project: &Project) -> usize {
    project.git(&["for-each-ref", "refs/mutjury-fetched"]).lines().count()
}

#[test]
fn a_clone_of_any_kind_fetches_just_the_record_that_it_needs() {
    let (_project, origin) = published_with_recorded_edits(3);
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    for option in ["--depth=1", "--filter=blob:none", "--no-tags"] {
        let clone = origin.clone_with(&[option]);
        clone.replace(TESTS, "check(a3);", "").check("").fails(&["regressed"]).warns(&[]);
        assert_eq!((fetched_count(&clone), record_count(&clone)), (1, 0));
        let commits = if option == "--depth=1" { "1\n" } else { "4\n" };
        assert_eq!(clone.git(&["rev-list", "--count", "HEAD"]), commits);
    }
}

#[test]
fn a_shallow_clone_is_deepened_until_it_has_a_recorded_commit() {
    let (project, origin) = published();
    for number in 5..8 {
        push_edit(&project, number);
    }
    let clone = origin.clone_with(&["--depth=1"]);
    clone.check("--since-record --record").scores(0, 3);
    clone.run("history push").exits(0);
    assert_eq!(pluck(&history(&origin.clone_with(&["--depth=1"]), ""), "survivors"), json!([2, 5]));
}

#[test]
fn a_job_that_may_not_push_can_read_and_is_told_why_its_push_fails() {
    let (project, origin) = published();
    project.install_script_at("../origin/hooks/pre-receive", "exit 1");
    let fork = origin.clone_with(&["--depth=1"]);
    fork.replace("src/a.ts", "< 1", "< 11").commit().check("--record").passes().warns(&[]);
    assert!(fork.run("history push").exits(3).stderr.contains("fork"));
    assert_eq!((record_count(&fork), record_count(&origin)), (1, 1));
    assert!(recorded("").run("history push").exits(3).stderr.contains("no remote"));
}

#[test]
fn jobs_that_push_at_once_lose_nothing() {
    let shop = Project::shop();
    shop.git(&["clone", "--bare", ".", "../origin"]);
    let origin = shop.in_folder("../origin");
    let mut jobs = Vec::new();
    for (engine, lane) in [
        ("stryker", "default"),
        ("mutmut", "default"),
        ("cargo-mutants", "default"),
        ("stryker", "web/unit"),
    ] {
        let job = origin.clone_with(&["--depth=1"]);
        for folder in ["web/reports", "pricing/mutants.out", "billing/mutants"] {
            job.copy(shop.path.join(folder), folder);
        }
        job.judge(&format!("--record --engine {engine} --lane {lane} --threshold 0")).passes();
        jobs.push(job);
    }
    let start = |job: &Project| {
        job.mutjury().args(["history", "push"]).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut push in Vec::from_iter(jobs.iter().map(start)) {
        assert!(push.wait().unwrap().success());
    }
    let reader = origin.clone_with(&[]);
    assert_eq!(history(&reader, "")[0]["counts"], shop.judge("")["counts"]);
    assert_eq!(
        history(&reader, "--lane web/unit")[0]["counts"],
        shop.judge("--engine stryker")["counts"]
    );
}

#[test]
fn a_push_that_loses_a_race_is_joined_with_the_winners_record() {
    let (project, origin) = published();
    push_edit(&project, 5);
    let [slow, fast] = [(); 2].map(|()| origin.clone_with(&[]));
    record_whole(&fast);
    slow.check("--since-record --record");
    // The other job pushes after this one has listed the remote's records.
    let hook = format!(
        "rm hooks/pre-receive; unset $(git rev-parse --local-env-vars) GIT_QUARANTINE_PATH; '{}' -C '{}' history push",
        env!("CARGO_BIN_EXE_mutjury"),
        fast.path.display()
    );
    project.install_script_at("../origin/hooks/pre-receive", &hook);
    slow.run("history push").exits(0);
    assert_eq!(record_count(&fast), 0);
    assert_eq!(history(&origin.clone_with(&[]), "")[1]["carried_over"], 0);
}

#[test]
fn a_branchs_record_serves_its_squash_and_other_merges_start_from_mains_record() {
    let (project, origin) = published();
    let branch = |name: &str, from: &str, file: &str| {
        project.git(&["checkout", "-b", name, from]);
        project.replace(file, "< 1;", "< 11;").commit().replace(file, "< 2;", "< 22;").commit();
        project.check(&format!("--base {from} --record")).passes().warns(&[]);
    };
    branch("one", "main", "src/a.ts");
    branch("two", "main", "src/b.ts");
    project.run("history push").exits(0);
    let on_main = || {
        project.git(&["push", "origin", "HEAD:main"]);
        origin.clone_with(&["--depth=1"]).check("--since-record --record").warns(&[])
    };

    project.git(&["checkout", "main"]);
    project.git(&["merge", "--squash", "one"]);
    project.commit();
    on_main().is_not_applicable("nothing-changed");
    project.git(&["rebase", "main", "two"]);
    on_main().passes().scores(2, 2);
}

#[test]
fn prune_deletes_old_records_everywhere_and_keeps_the_one_that_the_next_starts_from() {
    let (project, origin) = published_with_recorded_edits(2);
    let clone = origin.clone_with(&["--depth=1"]);
    assert_eq!(clone.run("history prune").exits(0).stdout, "deleted 0 records, and kept 3\n");
    assert!(
        clone.run("history prune --older-than 0 --dry-run").stdout.starts_with("would delete 2")
    );
    assert_eq!(record_count(&origin), 3);
    clone.run("history prune --older-than 0").exits(0);
    assert_eq!((record_count(&origin), fetched_count(&clone)), (1, 1));

    // The clone that made the deleted records does not bring them back.
    push_edit(&project, 7);
    record_and_push(&project);
    assert_eq!(record_count(&origin), 2);
    project.run("history prune HEAD~3").exits(3);
    project.run("history prune HEAD").exits(0);
    assert_eq!((record_count(&origin), fetched_count(&project)), (1, 1));
}
