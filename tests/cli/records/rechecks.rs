//! What happens to the kills of a test that the change edits.

use super::*;

/// The affected, tried, held, regressed and old mutants.
fn rechecks(result: &JsonResult) -> [u64; 5] {
    ["affected", "tried", "held", "regressed", "old"]
        .map(|key| result["rechecks"][key].as_u64().unwrap())
}

#[test]
fn an_added_test_costs_nothing() {
    let project = recorded("");
    project.append(TESTS, "test('third', () => { check(a4); });\n").take_calls();
    project.check("").is_not_applicable("nothing-changed").warns(&[]);
    assert!(project.take_calls().is_empty());
}

#[test]
fn a_deleted_assertion_has_just_that_tests_kills_tried_and_fails_the_change() {
    let project = recorded("");
    let before = project.replace(TESTS, "check(a2); ", "").all_files();
    let result = project.check("").fails(&["regressed"]).warns(&[]).scores(0, 0);
    assert_eq!((rechecks(&result), take_trials(&project)), ([2, 2, 1, 1, 0], vec![2, 1]));
    assert!(project.all_files() == before && project.temporary_files() == 0);

    let [survivor] = result.survivors() else { panic!() };
    assert_eq!((&survivor["line"], &survivor["new"]), (&json!(2), &json!(true)));
    assert_eq!(survivor["regressed"], json!({"name": "first", "file": TESTS}));
    assert_eq!(
        (&result["kills_needed"], result.pluck("packages", "verdict")),
        (&json!(1), json!(["fail"]))
    );
    let id = result.id_on_line(2);
    result.mentions_all(&["\"first\" in test/a.test.ts used to kill 1", "mutjury accept", &id]);
}

#[test]
fn a_regression_is_plain_in_every_format() {
    let project = recorded("");
    project.replace(TESTS, "check(a2); ", "");
    let base = project.commit_id("main");
    for format in ["text", "markdown", "github"] {
        let printed = project.run(&format!("check --format {format}")).exits(1).stdout;
        insta::assert_snapshot!(
            format,
            printed.replace(&base, "BASE").replace(&base[..10], "BASE")
        );
    }
    let for_agent = project.run("check --format agent").exits(1).stdout;
    assert!(for_agent.starts_with("[red] regressed: the edited tests no longer kill"));
}

#[test]
fn a_removal_that_is_meant_is_accepted_and_a_retry_notices_a_new_test() {
    let project = recorded("");
    let first = project.replace(TESTS, "check(a1); check(a2);", "").check("").fails(&["regressed"]);
    project.retry("").fails(&["regressed"]);
    project.run(&format!("accept {} --reason meant", first.id_on_line(1))).exits(0);
    assert_eq!(project.retry("").fails(&["regressed"]).pluck("survivors", "line"), json!([2]));

    let fixed = project.append(TESTS, "test('new', () => { check(a2); });\n").retry("").passes();
    assert_eq!(pluck(&fixed["retry"]["killed"], "line"), json!([2]));
    project.check("").passes().warns(&["gate-changed"]);
}

#[test]
fn a_change_of_tests_whose_rechecks_hold_passes_without_a_score() {
    let project = recorded("");
    let result =
        project.replace(TESTS, "'second'", "'renamed'").check("").passes().warns(&[]).scores(0, 0);
    assert_eq!((rechecks(&result), take_trials(&project)), ([1, 1, 1, 0, 0], vec![1]));
}

#[test]
fn kills_that_hold_do_not_raise_the_score_of_the_change() {
    let project = recorded("");
    project.replace("test/helper.ts", "assert(f)", "assert(f, 1)");
    let result = project.append("src/a.ts", "export const a5 = (x) => x < 5;\n").check("");
    let result = result.fails(&["below-threshold"]).scores(0, 1);
    assert_eq!((rechecks(&result), take_trials(&project)), ([6, 6, 6, 0, 0], vec![7]));
}

#[test]
fn an_emptied_helper_or_a_runners_settings_concern_all_kills_of_the_package() {
    let project = recorded("");
    let result =
        project.replace("test/helper.ts", "assert(f)", "{}").check("").fails(&["regressed"]);
    assert_eq!(rechecks(&result), [6, 6, 0, 6, 0]);
    project.git(&["checkout", "."]);
    let result = project.write("vitest.config.ts", "export default {};").check("").passes();
    assert_eq!(rechecks(&result), [6, 6, 6, 0, 0]);
}

#[test]
fn an_unknown_killer_may_be_any_test_of_the_package() {
    let project = unrecorded("").with_env(&[("HIDES_KILLERS", "1")]);
    record_whole(&project);
    let result = project.replace(TESTS, "check(a3);", "").check("").fails(&["regressed"]);
    assert_eq!(rechecks(&result.mentions("a test that the engine does not name")), [6, 6, 5, 1, 0]);
}

#[test]
fn a_deleted_or_renamed_test_file_concerns_its_own_kills() {
    let project = recorded("");
    let renamed = project.rename("test/b.test.ts", "test/c.test.ts").commit().check("").passes();
    assert_eq!(rechecks(&renamed), [3, 3, 3, 0, 0]);
    let deleted = project.remove("test/c.test.ts").check("").fails(&["regressed"]).warns(&[]);
    assert_eq!(rechecks(&deleted), [3, 3, 0, 3, 0]);
}

#[test]
fn the_sample_is_repeatable_and_starts_with_the_kills_of_the_edited_case() {
    let project = recorded("max_rechecks = 2");
    project.replace("test/helper.ts", "assert(f)", "assert(f, 1)").replace(TESTS, "check(a3);", "");
    let result = project.check("").fails(&["regressed"]).warns(&["sampled-rechecks"]);
    assert_eq!(rechecks(&result.mentions("6 mutants, and only a sample of 2")), [6, 2, 1, 1, 0]);
    let planned = project.dry_run("");
    assert!(planned["mutants"].as_array().unwrap().len() == 2 && planned == project.dry_run(""));

    let off = project.write("mutjury.toml", "max_rechecks = 0").check("");
    off.is_not_applicable("nothing-changed").warns(&["gate-changed", "tests-not-rechecked"]);
}

#[test]
fn kills_in_the_scope_count_as_part_of_the_sample() {
    let project = unrecorded("max_rechecks = 1");
    let (first, second) = ("  x = b1 < 1;\n  x = b1 < 2;\n", "  one();\n  two();\n  three();\n");
    let function = |one: &str, other: &str| format!("export function b1(x) {{\n{one}{other}}}\n");
    record_whole(project.write("src/b.ts", function(first, second)).commit_to_main());
    // Lines that move within a function are in scope, and their mutants keep their ids.
    project.write("src/b.ts", function(second, first)).replace("test/b.test.ts", "check(b3);", "");
    assert_eq!(rechecks(&project.check("").passes().warns(&[])), [2, 2, 2, 0, 0]);
}

#[test]
fn timeouts_are_not_rechecked_and_a_mutant_that_is_gone_is_dropped() {
    let project = unrecorded("");
    project.replace("src/b.ts", "< 1;", "< 1; // slow").commit_to_main();
    record_whole(&project);
    project.remove("test/b.test.ts").replace("src/b.ts", "export const b2 = (x) => x < 2;\n", "");
    let result = project.check("").fails(&["regressed"]).warns(&[]);
    assert_eq!(
        (rechecks(&result), result.pluck("survivors", "line")),
        ([1, 1, 0, 1, 0], json!([2]))
    );
}

#[test]
fn a_mutant_is_followed_to_the_base_through_moved_lines_and_a_renamed_file() {
    let project = recorded("");
    project.write("src/c.ts", format!("// New.\n{}", project.read("src/a.ts"))).remove("src/a.ts");
    let result = project.replace(TESTS, "check(a2); ", "").commit().check("");
    let result = result.fails(&["regressed"]).warns(&[]);
    assert_eq!(
        (result.pluck("survivors", "file"), result.pluck("survivors", "line")),
        (json!(["src/c.ts"]), json!([3]))
    );
}

#[test]
fn a_mutant_is_followed_into_another_file_even_if_its_own_is_deleted() {
    let project = recorded("");
    let moved = "export const a3 = (x) => x < 3;\n";
    project.replace("src/a.ts", moved, "").append("src/b.ts", moved).replace(
        TESTS,
        "check(a3);",
        "",
    );
    let result = project.check("").fails(&["regressed"]).warns(&[]);
    assert_eq!(
        (rechecks(&result), result.pluck("survivors", "file")),
        ([1, 1, 0, 1, 0], json!(["src/b.ts"]))
    );

    project.append("src/b.ts", &project.read("src/a.ts")).remove("src/a.ts");
    assert_eq!(rechecks(&project.check("").fails(&["regressed"]).warns(&[])), [1, 1, 0, 1, 0]);
}

#[test]
fn code_that_is_deleted_with_its_tests_costs_nothing() {
    let project = recorded("max_rechecks = 1");
    project.remove("src/b.ts").remove("test/b.test.ts").take_calls();
    let result = project.check("").is_not_applicable("nothing-changed").warns(&[]);
    assert!(rechecks(&result) == [0; 5] && project.take_calls().is_empty());
}

#[test]
fn the_warning_stays_if_a_kill_may_have_been_missed() {
    let project = recorded("");
    project.replace(TESTS, "check(a3);", "").replace("src/a.ts", "x < 3", "x <  3");
    project.check("").warns(&["tests-not-rechecked"]).mentions("was reformatted");

    project.git(&["checkout", "src"]);
    project.install_script("stryker", &STRYKER.replace(r#": "Survived""#, r#": "RuntimeError""#));
    project.check("").warns(&["tests-not-rechecked"]).mentions("fail to build or to run");

    project.git(&["checkout", "test"]);
    project
        .install_script("stryker", STRYKER)
        .write("src/c.ts", typescript("c", 2))
        .commit_to_main();
    project.check("--since-record --record --max-mutants 1");
    let result = project.replace(TESTS, "'second'", "'other'").check("").passes();
    result.warns(&["tests-not-rechecked"]).mentions("no outcome for some mutants");
}

#[test]
fn a_base_that_cannot_be_restored_does_not_make_a_lost_kill_old() {
    let project = unrecorded("");
    project
        .rename("test/helper.ts", "docs/strict.txt")
        .write("docs/lax.txt", "export const check = () => {};\n");
    project.shell("ln -s ../docs/strict.txt test/helper.ts").exits(0);
    record_whole(project.commit_to_main());
    project.shell("ln -sf ../docs/lax.txt test/helper.ts").exits(0);
    project
        .check("")
        .fails(&["regressed"])
        .warns(&["not-tried-at-base"])
        .mentions("test/helper.ts");
}

#[test]
fn a_helper_or_a_base_class_concerns_the_files_that_use_it_and_no_other_package() {
    let base_class = "class TestBase:\n    def setup_method(self):\n        self.all = [1, 2]\n    def test_a(self):\n        pass\n";
    let mut files = vec![
        ("a/tests/common.py", "def same(x, y):\n    assert x == y\n"),
        ("a/tests/test_base.py", base_class),
    ];
    let users = [
        (
            "a",
            "a/tests/test_it.py",
            "class TestIt(TestBase):\n    def test_it(self):\n        pass\n",
        ),
        ("b", "b/tests/test_it.py", "from a.tests.common import same\n"),
        ("c", "c/tests/test_it.py", "from common import same\n"),
    ];
    files.extend(users.map(|(_, path, text)| (path, text)));
    let project = Project::with_files(&files);
    for (package, ..) in users {
        project
            .write(&format!("{package}/pyproject.toml"), "")
            .write(&format!("{package}/src/m.py"), "X = 1\n");
    }
    let judge = |status: &str, arguments: &str| {
        let files = users.map(|(package, test, _)| {
            let mutant =
                json!({"status": status, "line": 1, "killed_by": "test_it", "killer_file": test});
            json!({"path": format!("{package}/src/m.py"), "source": "X = 1\n", "mutants": [mutant]})
        });
        project
            .write_common_report("../report.json", json!(files))
            .judge(&format!("../report.json {arguments}"))
    };
    project.commit_to_main();
    judge("killed", "--record").warns(&[]);
    for (file, old, expected) in [
        ("a/tests/common.py", "assert x == y", json!(["a/src/m.py", "b/src/m.py"])),
        ("a/tests/test_base.py", "self.all = [1, 2]", json!(["a/src/m.py"])),
    ] {
        project.replace(file, old, "pass");
        assert_eq!(
            judge("survived", "--base main --scope change")["warnings"][1]["paths"],
            expected
        );
        project.git(&["checkout", "."]);
    }
}

#[test]
fn a_mutant_that_survives_at_the_base_too_is_old_whatever_the_record_says() {
    let project = recorded("");
    // The helper is emptied, and the record of that commit misses it.
    let stale = project.commit_id(&ref_of(&project, "main"));
    project.replace("test/helper.ts", "assert(f)", "{}").commit_to_main();
    project.git(&["update-ref", &ref_of(&project, "main"), &stale]);

    let result = project.replace(TESTS, "check(a3);", "").check("--max-new 0").passes().warns(&[]);
    assert_eq!(
        (rechecks(&result), result.pluck("survivors", "new")),
        ([1, 1, 0, 0, 1], json!([false]))
    );
}

#[test]
fn if_the_base_cannot_run_its_tests_the_record_stands() {
    let project = recorded("");
    let record = project.commit_id(&ref_of(&project, "main"));
    project.write("test/c.test.ts", "// broken").commit_to_main();
    project.git(&["update-ref", &ref_of(&project, "main"), &record]);
    let result = project.write("test/c.test.ts", "").replace(TESTS, "check(a3);", "").check("");
    result.fails(&["regressed"]).warns(&["not-tried-at-base"]);
}

#[test]
fn rechecks_that_cannot_be_tried_are_no_pass() {
    let project = recorded("");
    project.replace(TESTS, "check(a3);", "broken();").check("").is_indeterminate(&["tests-red"]);
    project.replace(TESTS, "broken();", "");
    project.install_script("stryker", &STRYKER.replace(r#"report ~ /listing/ ?"#, "1 ?"));
    project.check("").is_indeterminate(&["incomplete"]);
    project.remove("../bin/stryker").check("").is_indeterminate(&["no-runner"]);
}

#[test]
fn an_engine_that_cannot_be_narrowed_gets_the_files_of_the_rechecks() {
    let project = unrecorded(
        "[[engine]]\nname = 'stryker'\ntest = ['true']\ncommand = ['whole', '{targets}']",
    );
    project.install_script("whole", "echo 'const job = {};' >mutjury.stryker.mjs; stryker");
    record_whole(&project);
    project.replace(TESTS, "check(a3);", "").take_calls();
    assert_eq!(rechecks(&project.check("").fails(&["regressed"]).warns(&[])), [1, 1, 0, 1, 0]);
    assert_eq!(project.take_calls(), ["whole|src/a.ts", "stryker|"].repeat(2));
}

#[test]
fn without_a_record_or_with_one_that_lacks_the_test_the_warning_stays() {
    let project = unrecorded("");
    let result = project.replace(TESTS, "check(a3);", "").check("");
    result
        .is_not_applicable("nothing-changed")
        .warns(&["tests-not-rechecked"])
        .mentions("mutjury run --scope all --record");

    record_whole(project.commit_to_main());
    project.append(TESTS, "test('third', () => { check(a4); });\n").commit_to_main();
    let result = project.replace(TESTS, "check(a4);", "").check("");
    result.is_not_applicable("nothing-changed").warns(&["not-of-base", "tests-not-rechecked"]);
}

#[test]
fn report_warns_of_the_lost_kills_that_its_reports_hold() {
    let project = recorded("");
    project.replace(TESTS, "check(a3);", "").commit();
    project.run("run --scope all --collect ../whole").exits(0);
    for index in 0..2 {
        project.run(&format!("check --collect ../shards --shard {index}/2")).exits(0);
    }
    for input in ["../whole/*/stryker", "../shards"] {
        let result = project.judge(&format!("{input} --base main --scope change"));
        let result = result.is_not_applicable("nothing-changed");
        result.warns(&["tests-not-rechecked", "maybe-regressed"]).mentions("\"second\"");
    }

    project.replace(TESTS, "{  }", "{ check(a3); check(a4); }").commit();
    project.run("check --collect ../held").exits(0);
    assert_eq!(rechecks(&project.judge("../held").passes().warns(&[])), [1, 1, 1, 0, 0]);
}

#[test]
fn a_kill_of_noise_is_not_rechecked_and_stays_in_the_record() {
    let project = unrecorded("");
    project
        .replace("src/a.ts", "a2 = (x) => x < 2;", "a2 = (x) => console.log(x < 2);")
        .commit_to_main();
    record_whole(&project);
    project.replace(TESTS, "check(a2); ", "");
    let result = project.check("").passes().warns(&[]);
    assert_eq!((rechecks(&result), take_trials(&project)), ([1, 1, 1, 0, 0], vec![1]));
    assert_eq!(result["record"]["score_after"], result["record"]["score_before"]);
}
