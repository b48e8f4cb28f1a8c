//! `--record` and `--since-record`.

use super::*;

#[track_caller]
fn record_change(project: &Project) -> JsonResult {
    let before = record_count(project);
    let result = project.commit().check("--since-record --record --threshold 0");
    assert_eq!(record_count(project), before + 1);
    result
}

#[test]
fn a_record_has_each_mutants_place_outcome_killer_and_commit() {
    let project = recorded("");
    let mutants = &record_of_head(&project)["src/a.ts"];
    assert_eq!(pluck(mutants, "status"), json!(["killed", "killed", "killed", "survived"]));
    assert_eq!((&mutants[2]["line"], &mutants[2]["column"]), (&json!(3), &json!(28)));
    assert_eq!(mutants[2]["killed_by"], json!({"name": "second", "file": TESTS}));
    assert_eq!(mutants[2]["tried"]["commit"], project.commit_id("HEAD"));
    assert_eq!(mutants[3]["id"], project.run_engines("--scope all").survivors()[0]["id"]);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_change_costs_only_its_own_mutants_and_the_rest_carries_over() {
    let project = recorded("");
    let first = project.commit_id("HEAD");
    record_change(project.replace("src/a.ts", "< 2", "< 22")).scores(1, 1);
    assert_eq!(take_trials(&project), [1]);
    let runs = pluck(&record_of_head(&project)["src/a.ts"], "tried");
    assert_eq!(pluck(&runs, "commit"), json!([first, project.commit_id("HEAD"), first, first]));
    assert_record_is_like_a_whole_run(&project);
}

#[test]
fn the_record_follows_edits_that_leave_nothing_to_judge() {
    let project = recorded("");
    let moved = "export const b1 = (x) => x < 1;\n";
    let edits: [(&dyn Fn() -> _, &[usize]); 8] = [
        (&|| project.write("src/a.ts", format!("// New.\n{}", project.read("src/a.ts"))), &[]),
        (&|| project.replace("src/a.ts", "export const a2 = (x) => x < 2;\n", ""), &[]),
        (&|| project.rename("src/a.ts", "src/c.ts"), &[]),
        (&|| project.replace("src/c.ts", "< 3;", "< 3; // A comment changes the id."), &[1]),
        (&|| project.replace("src/b.ts", moved, "").append("src/c.ts", moved), &[]),
        (&|| project.write("README.md", "Words."), &[]),
        (&|| project.write("src/b.ts", "export {};\n"), &[]),
        (&|| project.remove("src/b.ts"), &[]),
    ];
    for (edit, trials) in edits {
        record_change(edit()).is_not_applicable("nothing-changed").warns(&[]);
        assert_eq!(take_trials(&project), trials);
        assert_record_is_like_a_whole_run(&project);
    }
}

#[test]
fn new_kills_and_lost_ones_reach_the_record() {
    let project = recorded("");
    record_change(project.append(TESTS, "test('third', () => { check(b4); });\n"));
    assert_eq!(take_trials(&project), [2]);
    assert_record_is_like_a_whole_run(&project);
    record_change(project.replace(TESTS, "check(a2); ", "")).fails(&["regressed"]);
    assert_record_is_like_a_whole_run(&project);
}

#[test]
fn survivors_are_retried_up_to_the_limit_and_take_turns() {
    let project = recorded("max_rechecks = 1");
    for name in ["c", "d"] {
        let test = format!("test('{name}', () => {{ check(a4); check(b4); }});\n");
        record_change(project.write(&format!("test/{name}.test.ts"), test));
        assert_eq!(take_trials(&project), [1]);
    }
    assert_eq!(history(&project, "")[2]["score"], 100);
}

#[test]
fn new_settings_and_acceptances_reach_the_record() {
    let project = recorded("[scope]\nexclude = ['src/b.ts']\n");
    let id = &record_of_head(&project)["src/a.ts"][3]["id"];
    for config in [format!("[[equivalent]]\nid = {id}\nreason = 'same'"), String::new()] {
        record_change(project.write("mutjury.toml", config));
        assert_record_is_like_a_whole_run(&project);
    }
}

#[test]
fn mutants_that_a_sample_left_out_are_pending_until_a_later_run_tries_them() {
    let project = recorded("");
    project.write("src/c.ts", typescript("c", 3)).commit();
    project.check("--since-record --record --max-mutants 1");
    assert_eq!(history(&project, "")[1]["counts"]["pending"], 2);
    record_change(project.write("README.md", "Words."));
    assert_record_is_like_a_whole_run(&project);
}

#[test]
fn since_record_covers_every_commit_after_the_newest_record_and_never_widens() {
    let project = recorded("");
    let base = project.commit_id("HEAD");
    project.replace("src/a.ts", "< 1", "< 11").commit();
    project.replace("src/a.ts", "< 2", "< 22").replace(TESTS, "'second'", "'other'").commit();
    assert_eq!(project.select("--since-record")["paths"], json!(["src/a.ts"]));
    assert_eq!(project.check("--since-record").scores(2, 2)["scope"]["base"], base);

    project.run("check --since-record --collect ../runs").exits(0);
    project.judge("../runs --record").passes().scores(2, 2).warns(&[]);
    assert_record_is_like_a_whole_run(&project);
    project.check("--since-record").is_not_applicable("nothing-changed");
}

#[test]
fn since_record_without_a_record_gives_the_command_for_a_first_run_and_starts_nothing() {
    let project = recorded("");
    project.take_calls();
    for command in ["check", "run", "report"] {
        let result = project.run(&format!("{command} --since-record --lane other --format json"));
        assert!(
            result
                .exits(3)
                .stdout
                .contains("mutjury run --scope all --record --advisory --lane other")
        );
    }
    project.check("--since-record --lane other").is_indeterminate(&["no-record"]);
    project.run("select --since-record --lane other").exits(3);
    assert!(project.take_calls().is_empty());
}

#[test]
fn what_cannot_be_recorded_is_judged_as_usual_and_the_result_says_why() {
    let project = unrecorded("");
    let refuses = |arguments: &str, words: &str| {
        let before = record_count(&project);
        project.check(&format!("--record {arguments}")).warns(&["not-recorded"]).mentions(words);
        assert_eq!(record_count(&project), before);
    };
    project.replace("src/a.ts", "< 1", "< 11");
    refuses("--scope all", "src/a.ts differs from HEAD");
    project.commit();
    refuses("", "no earlier commit has a record");
    refuses("--target a.ts:1", "does not start at a commit");
    project.write("test/c.test.ts", "// broken");
    refuses("--scope all", "test/c.test.ts differs from HEAD");
    project.commit();
    refuses("--scope all", "the evidence is incomplete");

    record_whole(project.remove("test/c.test.ts").write("notes.txt", "").commit());
    project
        .replace("src/a.ts", "< 2", "< 22")
        .commit_to_main()
        .replace("src/a.ts", "< 3", "< 33")
        .commit();
    project.check("--record").warns(&["not-of-base", "not-recorded"]).mentions("--since-record");
    for option in ["--dry-run", "--collect ../runs"] {
        project.run(&format!("check --record {option}")).is_usage_error("--record");
    }
}

#[test]
fn report_records_an_engines_own_reports_and_its_output_leaves_the_checkout_clean() {
    let project = Project::package();
    project.write_report("mutation.json", &[("src/a.ts", "KS"), ("src/b.ts", "KKKS")]);
    project
        .judge("mutation.json --record --out json=result.json")
        .fails(&["below-threshold"])
        .warns(&[]);

    project.remove("mutation.json").remove("result.json");
    project
        .replace("src/a.ts", "< 2;", "< 22;")
        .write("src/b.ts", format!("// New.\n{}", project.read("src/b.ts")));
    project.commit().write_report(REPORT, &[("src/a.ts", "KK")]);
    project.judge("--since-record --record --scope change").passes().warns(&[]);
    assert_eq!(pluck(&record_of_head(&project)["src/b.ts"], "line"), json!([2, 3, 4, 5]));
    assert_eq!(pluck(&history(&project, ""), "score"), json!([66.67, 83.33]));
}

#[test]
fn a_report_that_only_counts_mutants_is_not_recorded() {
    let project = Project::package();
    let file = |path| json!({"path": path, "mutants": [], "tally": {"killed": 3}});
    project.write_common_report("../report.json", json!([file("src/a.ts"), file("src/b.ts")]));
    project.judge("../report.json --record").passes().mentions("only counts some of its mutants");
    assert_eq!(record_count(&project), 0);
}

#[test]
fn jobs_for_single_engines_add_up_to_one_record_and_none_is_taken_for_done() {
    let shop = Project::shop();
    let record =
        |engine: &str| shop.judge(&format!("--engine {engine} --record --threshold 0")).passes();
    record("stryker");
    shop.judge("--since-record --engine stryker").is_not_applicable("nothing-changed");
    shop.run("select --since-record --engine mutmut").exits(3);
    shop.run("select --since-record").exits(3);
    record("mutmut");
    record("cargo-mutants");
    assert_eq!(history(&shop, "")[0]["counts"], shop.judge("")["counts"]);
    shop.judge("--since-record").is_not_applicable("nothing-changed");
}
