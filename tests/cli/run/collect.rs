//! `run --collect`: a run that is spread over a CI matrix, and joined by `report`.

use super::*;

fn collect(project: &Project, arguments: &str) -> Outcome {
    project.run(&format!("run --collect ../out {arguments}"))
}

/// The shop without its reports, and with scripts that write them in place of the engines.
fn replaying_shop() -> Project {
    let shop = with_script_folders(Project::shop());
    shop.write(".git/info/exclude", "mutjury.toml").write("mutjury.toml", shop.replay_config("sh"));
    shop.remove("web/reports").remove("pricing/mutants.out").remove("billing/mutants");
    shop
}

#[track_caller]
fn assert_same(joined: &JsonResult, direct: &JsonResult) {
    for key in
        ["verdict", "scope", "counts", "files", "packages", "unmeasured", "survivors", "warnings"]
    {
        assert_eq!(joined[key], direct[key], "{key}");
    }
}

#[test]
fn all_jobs_joined_equal_a_direct_run_and_fewer_are_indeterminate() {
    let shop = replaying_shop();
    let direct = shop.run_engines("--base main").scores(135, 189);
    for matrix in [
        ["--shard 0/3", "--shard 1/3", "--shard 2/3"],
        ["--engine stryker", "--engine mutmut", "--engine cargo-mutants"],
    ] {
        for (done, job) in matrix.into_iter().enumerate() {
            if done > 0 {
                shop.judge("../out").is_indeterminate(&["missing-shard"]);
            }
            collect(&shop, &format!("--base main {job}")).exits(0);
        }
        assert_same(&shop.judge("../out"), &direct);
        assert_same(&shop.judge("../out/*/* --base main"), &direct);
        shop.remove("../out");
    }
}

#[test]
fn a_missing_job_is_noticed_without_a_diff_and_affects_only_its_packages() {
    let shop = replaying_shop();
    for job in ["--engine stryker", "--engine mutmut --shard 0/2"] {
        collect(&shop, job).exits(0);
    }
    let result = shop
        .judge("../out --threshold 0")
        .is_indeterminate(&["missing-shard"; 2])
        .mentions_all(&["1/2", "mutmut"]);
    assert_eq!(
        result.mentions("cargo-mutants").pluck("packages", "verdict"),
        json!(["indeterminate", "pass"])
    );
    shop.judge("../out --threshold 0 --engine stryker").passes();
}

#[test]
fn shards_are_deterministic_and_balanced_and_an_empty_one_still_counts() {
    let project = scripted_package();
    project.write("src/c.ts", typescript("c", 25));
    let engine_calls = |count| {
        for index in 0..count {
            collect(&project, &format!("--shard {index}/{count}")).exits(0);
        }
        project.take_calls().into_iter().filter(|call| call != "tests|").collect::<Vec<_>>()
    };
    assert_eq!(engine_calls(2), ["engine|src/c.ts", "engine|src/a.ts|src/b.ts"]);
    project.remove("../out");
    assert_eq!(engine_calls(4).len(), 3);
    assert_eq!(
        project.judge("../out").passes()["sweeps"],
        json!([{"name": "run", "seen": 4, "expected": 4}])
    );
    project
        .remove("../out/run-all-3of4")
        .judge("../out")
        .is_indeterminate(&["missing-shard"])
        .mentions("3/4");
}

#[test]
fn report_judges_what_the_run_selected_unless_it_is_told_otherwise() {
    let project = scripted_package();
    project.write("../b.diff", project.git(&["diff", "src/b.ts"]));
    for change in ["--target b.ts", "--diff ../b.diff"] {
        collect(&project, change).exits(0);
        project.in_folder("src").judge("../../out").scores(1, 2);
    }
    for wider in ["--base main", "--scope all"] {
        project.judge(&format!("../out {wider}")).is_indeterminate(&["gap"]);
    }
}

#[test]
fn a_collected_run_keeps_its_lane_and_its_baseline() {
    let project = scripted_package();
    project.run("baseline set --lane night").exits(0);
    collect(project.commit(), "--since-baseline --lane night").exits(0);
    project.run("baseline set --lane night").exits(0);
    let result = project.judge("../out").passes().scores(5, 6);
    assert!(result["lane"] == "night" && result["scope"]["since_baseline"] == true);

    collect(&project, "--base HEAD").exits(0);
    project.judge("../out/run-night-all-0of1").passes();
    project.judge("../out/run-all-0of1").is_not_applicable("nothing-changed");
}

#[test]
fn a_collected_run_of_other_source_is_stale_even_if_nothing_changed() {
    let project = scripted_package();
    collect(&project, "--base main").exits(0);
    project.git(&["stash"]);
    project.judge("../out").is_indeterminate(&["stale"]);
    project.git(&["stash", "pop"]);
    collect(project.commit(), "--base main").exits(0);
    project
        .clone_with(&["--depth", "1", "--config", "core.autocrlf=true"])
        .judge("../out")
        .passes();
    project.git(&["checkout", "main"]);
    project.judge("../out").is_indeterminate(&["stale"]).mentions("another commit");
}

#[test]
fn jobs_that_selected_differently_do_not_join() {
    let project = scripted_package();
    collect(project.commit(), "--base main --shard 1/2").exits(0);
    for other in ["--base HEAD", "--target a.ts", "--base main --scope lines"] {
        collect(&project, &format!("{other} --shard 0/2")).exits(0);
        let result = project.judge("../out").mentions("different changes");
        assert_eq!(result["verdict"], "indeterminate");
    }
}

#[test]
fn a_broken_job_fails_its_step_and_the_report_until_it_is_run_again() {
    let project = scripted_package();
    for (program, script, reason) in [
        ("engine", &*format!("{WRITE_REPORT}; exit 9"), "engine-failed"),
        ("tests", "false", "tests-red"),
    ] {
        assert!(
            collect(project.install_script(program, script), "--base main")
                .exits(3)
                .stderr
                .contains(reason)
        );
        project.judge("../out").is_indeterminate(&[reason]);
    }
    // Survivors do not fail the job, and a collect folder in the project is not a change.
    project
        .install_script("tests", "test ! -e out/run-all-0of1")
        .install_script("engine", WRITE_REPORT);
    for _ in 0..2 {
        project.run("run --target b.ts --collect out").exits(0);
    }
    project.judge("out").fails(&["below-threshold"]).warns(&[]);
}

#[test]
fn a_damaged_collected_run_is_bad_input() {
    let project = scripted_package();
    collect(&project, "--base main").exits(0);
    let (manifest, engine_output) =
        ("../out/run-all-0of1/mutjury-run.json", "../out/run-all-0of1/stryker");
    let text = project.read(manifest);
    for (damaged, message) in [
        (text[..200].into(), "manifest"),
        (text.replace("\"count\": 1", "\"count\": 0"), r#"invalid shard "0/0""#),
        (text.replace("\"mutjury_run\": 1", "\"mutjury_run\": 3"), "later release"),
    ] {
        project
            .write(manifest, damaged)
            .judge("../out")
            .is_indeterminate(&["bad-input"])
            .mentions(message);
    }
    project
        .write(manifest, format!("\u{feff}{}", text.replace('\n', "\r\n")))
        .judge("../out")
        .passes();
    project.remove(engine_output).judge("../out").is_indeterminate(&["bad-input"]);
}

#[test]
fn a_collected_run_records_whether_its_job_was_a_pull_request_build() {
    let project = scripted_package();
    let targeting =
        |branch| project.with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", branch)]);
    collect(&project, "").exits(0);
    assert_eq!(targeting("main").judge("../out").passes().warns(&[])["scope"]["base"], Value::Null);
    collect(&targeting("lost"), "").exits(0);
    targeting("lost").judge("../out").is_indeterminate(&["no-base"]);
}
