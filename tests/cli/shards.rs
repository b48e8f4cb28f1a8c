//! Sweeps, and the shards that they have lost.

use crate::support::*;

fn sweep() -> Project {
    Project::case("cargo-mutants/sweep-sharded")
}

#[test]
fn the_shards_that_were_seen_are_shown() {
    for project in [sweep(), Project::case("cargo-mutants/sweep-logs")] {
        let result = project.judge("artifacts --shards 3").fails(&["below-threshold"]).scores(15, 20).warns(&[]);
        assert_eq!(result["sweeps"][0], json!({"name": "mutants-crc-8", "seen": 3, "expected": 3}));
        assert_eq!(result.column("packages", "name"), json!(["crc-8", "ring-buf"]));
        assert!(
            project
                .run("report artifacts")
                .stdout
                .contains("Shards: 3 of 3 in mutants-crc-8, 3 of 3 in mutants-ring-buf")
        );
    }
}

#[test]
fn a_hole_is_a_missing_shard_of_its_own_package() {
    let result = sweep().remove("artifacts/mutants-crc-8-1").judge("artifacts --threshold 0");
    let result = result.doubts(&["missing-shard"]).says("mutants-crc-8: 2 of 3 shards seen (missing: 1)");
    assert_eq!(result.column("packages", "verdict"), json!(["indeterminate", "pass"]));
}

#[test]
fn a_lost_last_shard_shows_by_the_declared_number() {
    let project = sweep();
    project.remove("artifacts/mutants-ring-buf-2").judge("artifacts --threshold 0").passes();
    for shards in ["3", "ring-buf=3", "mutants-ring-buf=3", "2 --shards ring-buf=3"] {
        project.judge(&format!("artifacts --shards {shards}")).doubts(&["missing-shard"]).says("(missing: 2)");
    }
    project.judge("artifacts --shards 3 --shards ring-buf=2 --threshold 0").passes();
}

#[test]
fn a_shard_that_uploaded_no_report_is_missing() {
    let project = sweep();
    project
        .remove("artifacts/mutants-ring-buf-2")
        .write("artifacts/mutants-ring-buf-2/sweep.log", "error: no space left");
    project.judge("artifacts").doubts(&["missing-shard"]);
    project.remove("artifacts/mutants-ring-buf-2/sweep.log").judge("artifacts").doubts(&["missing-shard"]);
}

#[test]
fn lost_first_shards_are_noticed() {
    let project = sweep();
    project.remove("artifacts/mutants-crc-8-0").judge("artifacts --threshold 0").passes().warns(&["no-shard-zero"]);
    project.judge("artifacts --shards 3").doubts(&["missing-shard"]);
    project.remove("artifacts/mutants-crc-8-1").judge("artifacts --shards 3").doubts(&["missing-shard"]).says("1 of 3");
    project
        .remove("artifacts/mutants-crc-8-2")
        .judge("artifacts --shards crc-8=3")
        .doubts(&["missing-shard"])
        .says("0 of 3");
    project.write("mutjury.toml", "[scope]\nproduction = ['crates']").judge("artifacts").doubts(&["gap"]);
}

#[test]
fn a_copy_does_not_stand_in_for_a_shard() {
    for project in [sweep(), Project::case("cargo-mutants/sweep-logs")] {
        project
            .remove("artifacts/mutants-ring-buf-2")
            .copy("artifacts/mutants-ring-buf-1", "artifacts/mutants-ring-buf-2");
        project.judge("artifacts").doubts(&["missing-shard"]).says("only a copy of another: 2");
    }
}

#[test]
fn empty_shards_are_shards() {
    let project = sweep();
    let empty = format!("{OWN}/tests/cases/cargo-mutants/zero-mutants/project/mutants.out");
    project.copy(&empty, "artifacts/mutants-crc-8-3").copy(&empty, "artifacts/mutants-crc-8-4/mutants.out");
    project.judge("artifacts --shards crc-8=5").fails(&["below-threshold"]).scores(15, 20);
}

#[test]
fn shards_go_by_any_numbered_name_but_a_packages() {
    let lost = |names: [&str; 2], options: &str| {
        let project = Project::package();
        project.report(names[0], &[("src/a.ts", "K")]).report(names[1], &[("src/b.ts", "K")]);
        project.judge(&format!("dl {options}"))["verdict"] == "indeterminate"
    };
    assert!(lost(["dl/part-0.json", "dl/part-2.json"], ""));
    assert!(lost(["dl/web0/node-20/r.json", "dl/web2/node-20/r.json"], ""));
    assert!(lost(["dl/shard-1-of-3/r.json", "dl/shard-2-of-3/r.json"], ""));
    assert!(lost(["dl/web-0-attempt-1/r.json", "dl/web-2-attempt-1/r.json"], ""));
    assert!(!lost(["dl/web-0-attempt-1/r.json", "dl/web-1-attempt-1/r.json"], "--shards 2"));
    assert!(!lost(["dl/sha1/r.json", "dl/sha256/r.json"], "--shards sha=2"));
    assert!(lost(["dl/a.json", "dl/b.json"], "--shards 3"));
    assert!(!lost(["dl/a.json", "dl/b.json"], "--shards 2"));
    assert!(!lost(["dl/x/part-0/r.json", "dl/y/part-1/r.json"], "--shards 2"));
    assert!(!lost(["dl/node-20/r.json", "dl/node-22/r.json"], ""));

    let project = Project::with(&[("api1/src/a.ts", &code("a", 1)), ("api3/src/a.ts", &code("a", 1))]);
    for package in ["api1", "api3"] {
        project.at(package).report(REPORT, &[("src/a.ts", "K")]);
    }
    assert_eq!(project.judge("").passes()["sweeps"], json!([]));
}

#[test]
fn neither_another_engine_nor_the_machines_folders_count_as_shards() {
    let project = sweep();
    project
        .copy("artifacts/mutants-crc-8-0", "../agent/1/job0/one")
        .copy("artifacts/mutants-crc-8-2", "../agent/1/job0/two");
    project.write("src/a.ts", code("a", 1)).report("../agent/1/job0/web.json", &[("src/a.ts", "K")]);
    project.judge("../agent/1/job0 --shards 2").passes();
    project.judge("../agent/1/job0 --shards 3").doubts(&["missing-shard"]).says("2 of 3 shards seen");
}
