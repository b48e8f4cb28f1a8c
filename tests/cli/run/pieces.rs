//! A run that is spread over a matrix, and joined by `report`.

use super::*;

fn collect(project: &Project, arguments: &str) -> Outcome {
    project.run(&format!("run --collect ../out {arguments}"))
}

/// The shop, whose engines leave the recorded reports whatever they are asked for.
fn shop() -> Project {
    let shop = with_programs(Project::shop());
    shop.write(".git/info/exclude", "mutjury.toml").write("mutjury.toml", shop.replaying("sh"));
    shop.remove("web/reports").remove("pricing/mutants.out").remove("billing/mutants");
    shop
}

#[track_caller]
fn assert_same(joined: &Verdict, whole: &Verdict) {
    for key in ["verdict", "scope", "counts", "files", "packages", "unmeasured", "survivors", "warnings"] {
        assert_eq!(joined[key], whole[key], "{key}");
    }
}

#[test]
fn shards_or_engines_joined_are_the_whole_run_and_less_is_indeterminate() {
    let shop = shop();
    let whole = shop.try_out("--base main").scores(135, 189);
    for matrix in [
        ["--shard 0/3", "--shard 1/3", "--shard 2/3"],
        ["--engine stryker", "--engine mutmut", "--engine cargo-mutants"],
    ] {
        for (done, job) in matrix.into_iter().enumerate() {
            if done > 0 {
                shop.judge("../out").doubts(&["missing-shard"]);
            }
            collect(&shop, &format!("--base main {job}")).exits(0);
        }
        assert_same(&shop.judge("../out"), &whole);
        assert_same(&shop.judge("../out/*/* --base main"), &whole);
        shop.remove("../out");
    }
}

#[test]
fn a_missing_engine_shows_without_a_diff_and_spoils_only_its_packages() {
    let shop = shop();
    ["--engine stryker", "--engine mutmut --shard 0/2"].iter().for_each(|job| _ = collect(&shop, job).exits(0));
    let result = shop.judge("../out --threshold 0").doubts(&["missing-shard"; 2]).says("shard 1/2 of mutmut");
    assert_eq!(result.says("with cargo-mutants").column("packages", "verdict"), json!(["indeterminate", "pass"]));
    shop.judge("../out --threshold 0 --engine stryker").passes();
}

#[test]
fn shares_are_fixed_and_balanced_and_an_empty_one_still_counts() {
    let project = scripted();
    project.write("src/c.ts", code("c", 25));
    let shares = |count| {
        (0..count).for_each(|index| _ = collect(&project, &format!("--shard {index}/{count}")).exits(0));
        project.calls().into_iter().filter(|call| call != "tests|").collect::<Vec<_>>()
    };
    assert_eq!(shares(2), ["engine|src/c.ts", "engine|src/a.ts|src/b.ts"]);
    project.remove("../out");
    assert_eq!(shares(4).len(), 3);
    assert_eq!(project.judge("../out").passes()["sweeps"], json!([{"name": "run", "seen": 4, "expected": 4}]));
    project.remove("../out/run-all-3of4").judge("../out").doubts(&["missing-shard"]).says("3/4");
}

#[test]
fn report_judges_what_the_run_selected_unless_it_is_told_otherwise() {
    let project = scripted();
    project.run("baseline set --lane night").exits(0);
    project.write("../b.diff", project.git(&["diff", "src/b.ts"]));
    for change in ["--target b.ts", "--diff ../b.diff"] {
        collect(&project, change).exits(0);
        project.at("src").judge("../../out").scores(1, 2);
    }
    for wider in ["--base main", "--scope all"] {
        project.judge(&format!("../out {wider}")).doubts(&["gap"]);
    }
    collect(project.remove("../out").commit(), "--since-baseline --lane night").exits(0);
    project.run("baseline set --lane night").exits(0);
    let result = project.judge("../out").passes().scores(5, 6);
    assert!(result["lane"] == "night" && result["scope"]["since_baseline"] == true);

    collect(&project, "--base HEAD").exits(0);
    project.judge("../out/run-night-all-0of1").passes();
    project.judge("../out/run-all-0of1").skips("nothing-changed");
}

#[test]
fn a_piece_of_other_source_is_stale_even_where_nothing_changed() {
    let project = scripted();
    collect(&project, "--base main").exits(0);
    project.git(&["stash"]);
    project.judge("../out").doubts(&["stale"]);
    project.git(&["stash", "pop"]);
    collect(project.commit(), "--base main").exits(0);
    project.clone_with(&["--depth", "1", "--config", "core.autocrlf=true"]).judge("../out").passes();
    project.git(&["checkout", "main"]);
    project.judge("../out").doubts(&["stale"]).says("another commit");
}

#[test]
fn jobs_that_selected_differently_do_not_join() {
    let project = scripted();
    collect(project.commit(), "--base main --shard 1/2").exits(0);
    for other in ["--base HEAD", "--target a.ts", "--base main --scope lines"] {
        collect(&project, &format!("{other} --shard 0/2")).exits(0);
        let result = project.judge("../out").says("different runs");
        assert_eq!(result["verdict"], "indeterminate");
    }
}

#[test]
fn a_broken_job_fails_its_step_and_the_report_until_it_is_run_again() {
    let project = scripted();
    for (program, script, reason) in
        [("engine", &*format!("{REPORTS}; exit 9"), "engine-failed"), ("tests", "false", "tests-red")]
    {
        assert!(collect(project.program(program, script), "--base main").exits(3).stderr.contains(reason));
        project.judge("../out").doubts(&[reason]);
    }
    // Survivors are for the report to judge, and a folder within the project is no change.
    project.program("tests", "test ! -e out/run-all-0of1").program("engine", REPORTS);
    (0..2).for_each(|_| _ = project.run("run --target b.ts --collect out").exits(0));
    project.judge("out").fails(&["below-threshold"]).warns(&[]);
}

#[test]
fn a_damaged_piece_is_bad_input() {
    let project = scripted();
    collect(&project, "--base main").exits(0);
    let (manifest, piece) = ("../out/run-all-0of1/mutjury-run.json", "../out/run-all-0of1/stryker");
    let text = project.read(manifest);
    for (damaged, words) in [
        (text[..200].into(), "no whole manifest"),
        (text.replace("\"count\": 1", "\"count\": 0"), "impossible"),
        (text.replace("\"mutjury_run\": 1", "\"mutjury_run\": 2"), "later release"),
    ] {
        project.write(manifest, damaged).judge("../out").doubts(&["bad-input"]).says(words);
    }
    project.write(manifest, format!("\u{feff}{}", text.replace('\n', "\r\n"))).judge("../out").passes();
    project.remove(piece).judge("../out").doubts(&["bad-input"]);
}

#[test]
fn a_piece_remembers_whether_its_job_was_a_pull_requests() {
    let project = scripted();
    let targeting = |branch| project.env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", branch)]);
    collect(&project, "").exits(0);
    assert_eq!(targeting("main").judge("../out").passes().warns(&[])["scope"]["base"], Value::Null);
    collect(&targeting("lost"), "").exits(0);
    targeting("lost").judge("../out").passes().warns(&["no-base"]);
}
