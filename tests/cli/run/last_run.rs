//! The last run in the cache, and `explain` after a run.

use super::*;
use std::process::Stdio;

#[test]
fn the_result_the_reports_and_the_logs_are_kept_outside_the_working_tree() {
    let project = scripted_package();
    project.install_script("engine", &format!("echo working; {WRITE_REPORT}"));
    let before = project.all_files();
    project.run_engines("--target a.ts");
    let result = project.run_engines("--base main");
    assert!(project.all_files() == before);
    assert_eq!(project.cached("runs").len(), 1);

    let shown = project.run("cache show").exits(0).stdout;
    let folder = shown.split_once("Last run here: ").unwrap().1.trim();
    assert_eq!(project.parse_json(&format!("{folder}/result.json")), *result);
    assert!(project.read(&format!("{folder}/logs/stryker.log")).contains("src/b.ts\nworking\n"));
    project.judge(&format!("{folder}/reports")).passes().scores(5, 6);
}

#[test]
fn explain_finds_a_survivor_of_the_last_run_by_any_of_its_names() {
    let project = scripted_package();
    let id = project.run_engines("--base main --lane web").id_on_line(2);
    let explained = project.run(&format!("explain {id}")).exits(0);
    assert!(explained.stdout.starts_with("src/b.ts:2:28") && explained.stderr.is_empty());
    for name in [&id[..3], "src/b.ts:2", "b.ts:2", "./b.ts:2:28", "b.ts:2 --lane web"] {
        let outcome = project.in_folder("src").run(&format!("explain {name}"));
        assert_eq!(outcome.exits(0).stdout, explained.stdout);
    }
    for name in ["b.ts:1", "b.ts:2:1", "a.ts:2", "0123456789ab", "b.ts:2 --lane other"] {
        project.run(&format!("explain {name}")).is_usage_error("no survivor");
    }

    // A run without a verdict leaves the last run alone, and reports are still searched.
    project.run("run --base main --lane web --collect ../out").exits(0);
    project.write_report(REPORT, &[("src/a.ts", "S")]).run("explain a.ts:1").exits(0);
    project.run(&format!("explain {id}")).exits(0);

    project.write_report("../notes/report.json", &[("src/a.ts", "KKKK"), ("src/b.ts", "KK")]);
    project.run_engines("--base main").scores(6, 6);
    project.run(&format!("explain {id}")).is_usage_error("no survivor");
}

#[test]
fn a_name_that_fits_several_survivors_lists_them_unless_it_is_their_line() {
    let shop = Project::shop();
    shop.run("explain 0").is_usage_error("0e1dabf9314d  billing/src/billing/invoice.py:12");
    let explained = shop.run("explain invoice.py:12").exits(0).stdout;
    assert_eq!(explained.matches("Hint: ").count(), 3);

    let project = Project::monorepo();
    for package in ["one", "two"] {
        project.in_folder(package).write_report(REPORT, &[("src/a.ts", "S")]);
    }
    project.run("explain a.ts:1").is_usage_error("two/src/a.ts:1");
}

#[test]
fn without_a_usable_cache_a_run_works_and_retry_says_why_it_cannot() {
    let project = scripted_package();
    let before = project.write("../file", "").all_files();
    for (name, value, why) in [
        ("MUTJURY_CACHE_SIZE", "0", "MUTJURY_CACHE_SIZE is 0"),
        ("MUTJURY_CACHE_DIR", "cache", "inside the project"),
        ("MUTJURY_CACHE_DIR", "../file/cache", "cannot be written"),
    ] {
        let project = project.with_env(&[(name, value)]);
        project.run_engines("--base main").passes().warns(&[]);
        project.run("retry").is_usage_error(why);
    }
    assert!(project.all_files() == before && project.cached("runs").is_empty());
    project.with_env(&[("MUTJURY_CACHE_SIZE", "big")]).run("run").is_usage_error("not a size");
}

#[test]
fn a_damaged_last_run_counts_as_none() {
    let project = scripted_package();
    project.run_engines("--base main");
    let file = format!("../.cache/mutjury/runs/{}/last-run.json", project.cached("runs")[0]);
    project.write(&file, &project.read(&file)[..100]).run("retry").is_usage_error("mutjury check");
    project.run_engines("--base main");
    project.retry("").scores(5, 6);
}

#[test]
fn runs_at_once_each_give_their_verdict_and_leave_a_last_run() {
    let project = scripted_package();
    project.run_engines("--base main");
    let start =
        |_| project.mutjury().args(["retry", "--format", "json"]).stdout(Stdio::piped()).spawn();
    for run in Vec::from_iter((0..4).map(start)) {
        Outcome::from(run.unwrap().wait_with_output().unwrap()).json_result().scores(5, 6);
    }
    project.retry("").scores(5, 6);
    assert_eq!(project.cached("runs").len(), 1);
}

#[test]
fn clearing_the_cache_removes_only_what_mutjury_put_there() {
    let project = scripted_package();
    let mine = project.commit_id("main");
    project.write(&format!("../.cache/mutjury/runs/{mine}/a"), "").run_engines("--base main");
    project.in_folder("..").run("cache clear").exits(0);
    assert_eq!(project.cached("runs"), [mine]);
    project.run("retry").is_usage_error("run mutjury check first");
}
