//! Sweeps, and the shards that they have lost.

use crate::support::*;

fn sweep() -> Project {
    Project::recorded_run("cargo-mutants/sweep-sharded")
}

#[test]
fn the_shards_that_were_seen_are_shown() {
    for project in [sweep(), Project::recorded_run("cargo-mutants/sweep-logs")] {
        let result = project
            .judge("artifacts --shards 3")
            .fails(&["below-threshold"])
            .scores(15, 20)
            .warns(&[]);
        assert_eq!(result["sweeps"][0], json!({"name": "mutants-crc-8", "seen": 3, "expected": 3}));
        assert_eq!(result.pluck("packages", "name"), json!(["crc-8", "ring-buf"]));
        assert!(
            project
                .run("report artifacts")
                .stdout
                .contains("Shards: 3 of 3 in mutants-crc-8, 3 of 3 in mutants-ring-buf")
        );
    }
}

#[test]
fn a_skipped_number_is_a_missing_shard_of_its_own_package() {
    let result = sweep().remove("artifacts/mutants-crc-8-1").judge("artifacts --threshold 0");
    let result = result.is_indeterminate(&["missing-shard"]).mentions_all(&[
        "mutants-crc-8",
        "2 of 3",
        "missing: 1",
    ]);
    assert_eq!(result.pluck("packages", "verdict"), json!(["indeterminate", "pass"]));
}

#[test]
fn a_lost_last_shard_is_noticed_only_if_the_count_is_given() {
    let project = sweep();
    project.remove("artifacts/mutants-ring-buf-2").judge("artifacts --threshold 0").passes();
    for shards in ["3", "ring-buf=3", "mutants-ring-buf=3", "2 --shards ring-buf=3"] {
        project
            .judge(&format!("artifacts --shards {shards}"))
            .is_indeterminate(&["missing-shard"])
            .mentions("missing: 2");
    }
    project.judge("artifacts --shards 3 --shards ring-buf=2 --threshold 0").passes();
}

#[test]
fn a_shard_that_uploaded_no_report_is_missing() {
    let project = sweep();
    project
        .remove("artifacts/mutants-ring-buf-2")
        .write("artifacts/mutants-ring-buf-2/sweep.log", "error: no space left");
    project.judge("artifacts").is_indeterminate(&["missing-shard"]);
    project
        .remove("artifacts/mutants-ring-buf-2/sweep.log")
        .judge("artifacts")
        .is_indeterminate(&["missing-shard"]);
}

#[test]
fn lost_first_shards_are_noticed() {
    let project = sweep();
    project
        .remove("artifacts/mutants-crc-8-0")
        .judge("artifacts --threshold 0")
        .passes()
        .warns(&["no-shard-zero"]);
    project.judge("artifacts --shards 3").is_indeterminate(&["missing-shard"]);
    project
        .remove("artifacts/mutants-crc-8-1")
        .judge("artifacts --shards 3")
        .is_indeterminate(&["missing-shard"])
        .mentions("1 of 3");
    project
        .remove("artifacts/mutants-crc-8-2")
        .judge("artifacts --shards crc-8=3")
        .is_indeterminate(&["missing-shard"])
        .mentions("0 of 3");
    project
        .write("mutjury.toml", "[scope]\nproduction = ['crates']")
        .judge("artifacts")
        .is_indeterminate(&["gap"]);
}

#[test]
fn a_copy_of_another_shard_does_not_count() {
    for project in [sweep(), Project::recorded_run("cargo-mutants/sweep-logs")] {
        project
            .remove("artifacts/mutants-ring-buf-2")
            .copy("artifacts/mutants-ring-buf-1", "artifacts/mutants-ring-buf-2");
        project
            .judge("artifacts")
            .is_indeterminate(&["missing-shard"])
            .mentions("duplicate of another shard: 2");
    }
}

#[test]
fn a_shard_without_mutants_still_counts() {
    let project = sweep();
    let empty = format!("{REPO_ROOT}/tests/cases/cargo-mutants/zero-mutants/project/mutants.out");
    project
        .copy(&empty, "artifacts/mutants-crc-8-3")
        .copy(&empty, "artifacts/mutants-crc-8-4/mutants.out");
    project.judge("artifacts --shards crc-8=5").fails(&["below-threshold"]).scores(15, 20);
}

#[test]
fn shard_numbers_are_read_from_file_and_folder_names() {
    let misses_a_shard = |names: [&str; 2], options: &str| {
        let project = Project::package();
        project
            .write_report(names[0], &[("src/a.ts", "K")])
            .write_report(names[1], &[("src/b.ts", "K")]);
        project.judge(&format!("dl {options}"))["verdict"] == "indeterminate"
    };
    assert!(misses_a_shard(["dl/part-0.json", "dl/part-2.json"], ""));
    assert!(misses_a_shard(["dl/web0/node-20/r.json", "dl/web2/node-20/r.json"], ""));
    assert!(misses_a_shard(["dl/shard-1-of-3/r.json", "dl/shard-2-of-3/r.json"], ""));
    assert!(misses_a_shard(["dl/web-0-attempt-1/r.json", "dl/web-2-attempt-1/r.json"], ""));
    assert!(!misses_a_shard(
        ["dl/web-0-attempt-1/r.json", "dl/web-1-attempt-1/r.json"],
        "--shards 2"
    ));
    assert!(!misses_a_shard(["dl/sha1/r.json", "dl/sha256/r.json"], "--shards sha=2"));
    assert!(misses_a_shard(["dl/a.json", "dl/b.json"], "--shards 3"));
    assert!(!misses_a_shard(["dl/a.json", "dl/b.json"], "--shards 2"));
    assert!(!misses_a_shard(["dl/x/part-0/r.json", "dl/y/part-1/r.json"], "--shards 2"));
    assert!(!misses_a_shard(["dl/node-20/r.json", "dl/node-22/r.json"], ""));
}

#[test]
fn numbered_packages_are_not_shards() {
    let project = Project::with_files(&[
        ("api1/src/a.ts", &typescript("a", 1)),
        ("api3/src/a.ts", &typescript("a", 1)),
    ]);
    for package in ["api1", "api3"] {
        project.in_folder(package).write_report(REPORT, &[("src/a.ts", "K")]);
    }
    assert_eq!(project.judge("").passes()["sweeps"], json!([]));
}

#[test]
fn neither_another_engine_nor_the_machines_folders_count_as_shards() {
    let project = sweep();
    project
        .copy("artifacts/mutants-crc-8-0", "../agent/1/job0/one")
        .copy("artifacts/mutants-crc-8-2", "../agent/1/job0/two");
    project
        .write("src/a.ts", typescript("a", 1))
        .write_report("../agent/1/job0/web.json", &[("src/a.ts", "K")]);
    project.judge("../agent/1/job0 --shards 2").passes();
    project
        .judge("../agent/1/job0 --shards 3")
        .is_indeterminate(&["missing-shard"])
        .mentions("2 of 3");
}

#[test]
fn losing_the_first_two_shards_is_noticed() {
    let project = Project::package();
    project.write_report("../out/shard-2/mutation.json", &[("src/a.ts", "..K")]);
    project.write_report("../out/shard-3/mutation.json", &[("src/a.ts", "...K")]);
    project.judge("../out").is_indeterminate(&["missing-shard"]).mentions("missing: 0, 1");
}
