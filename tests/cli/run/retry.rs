//! `mutjury retry`: which mutants it tries, and which earlier outcomes stand.

use super::narrowing::{STRYKER, answer, lines_tried, package_with};
use super::*;

const TESTS: &str = "test/a.test.ts";
const OLD_TEST: &str = "test('old', () => { expect(a3(1)).toBe(true); });\n";
const NEW_TEST: &str = "test('new', () => { expect(a5(105)).toBe(false); });\n";

/// The lines 3 to 6 of `src/a.ts` have changed, and the mutants on the lines 5 and 6 survive.
fn unchecked(config: &str) -> Project {
    let project = package_with(config);
    project.git(&["stash"]);
    project.write(TESTS, OLD_TEST).commit_to_main().git(&["stash", "pop"]);
    answer(&project, "KKKKSSKKKK");
    project
}

fn checked() -> Project {
    let project = unchecked("");
    project.check("").fails(&["below-threshold"]);
    project.take_calls();
    project
}

/// Has the engine list and report the current source. Only the chosen mutants may count.
fn engine_finds<'a>(project: &'a Project, files: &[(&str, &str)]) -> &'a Project {
    let pending = Vec::from_iter(
        files.iter().map(|(_, statuses)| statuses.replace(|status: char| status != '.', "P")),
    );
    let listed = files.iter().zip(&pending).map(|((path, _), pending)| (*path, pending.as_str()));
    project.write_report("../notes/listing.json", &Vec::from_iter(listed));
    project.write_report("../notes/report.json", files)
}

#[test]
fn after_a_new_test_only_the_survivors_are_tried_and_the_verdict_is_brought_up_to_date() {
    let project = checked();
    answer(project.append(TESTS, NEW_TEST), "SSSSKSSSSS");
    let result = project.retry("").fails(&["below-threshold"]).scores(3, 4).notes(&[]);
    assert_eq!(lines_tried(&project), [5, 6]);
    assert_eq!(project.take_calls().len(), 1, "the mutants were listed again");
    let retry = &result["retry"];
    assert_eq!((&retry["tried"], &retry["kept"]), (&json!(2), &json!(2)));
    assert_eq!(
        (pluck(&retry["killed"], "line"), result.pluck("survivors", "line")),
        (json!([5]), json!([6]))
    );

    answer(&project, "SSSSSKSSSS");
    let text = project.run("retry --format text").exits(0).stdout;
    insta::assert_snapshot!(text.replace(&project.commit_id("main")[..10], "BASE"));
    assert_eq!(lines_tried(&project), [6]);

    project.take_calls();
    project.retry("").passes().scores(4, 4).notes(&[]);
    assert!(project.take_calls().is_empty());
}

#[test]
fn only_the_named_survivors_are_tried() {
    let project = unchecked("");
    let id = project.check("").id_on_line(6);
    answer(&project, "KKKKKKKKKK");
    for name in [id.as_str(), &id[..4]] {
        assert_eq!(project.retry(name).scores(3, 4).pluck("survivors", "line"), json!([5]));
        assert_eq!(lines_tried(&project), [6]);
    }
    project.run("retry a.ts:3").is_usage_error("no survivor matches a.ts:3");
    project.run("retry 0123456789ab").is_usage_error("no survivor");
    project.in_folder("src").retry("a.ts:5").passes();
    assert_eq!(lines_tried(&project), [5]);
}

#[test]
fn kills_are_tried_again_after_any_edit_that_could_weaken_the_tests() {
    type Edit = fn(&Project) -> &Project;
    let edits: [(Edit, &str, &str); 10] = [
        (|project| project.replace(TESTS, ".toBe(true)", ""), "tests-edited", TESTS),
        (|project| project.remove(TESTS), "tests-edited", TESTS),
        (|project| project.rename(TESTS, "test/b.test.ts").commit(), "tests-edited", TESTS),
        (|project| project.write("vitest.config.ts", "f();"), "tests-edited", "vitest.config.ts"),
        (|project| project.append("src/helper.ts", "f();"), "other-files-edited", "src/helper.ts"),
        (|project| project.write("cases.json", "[]"), "other-files-edited", "cases.json"),
        (|project| project.write("README.md", ">>> f()"), "other-files-edited", "README.md"),
        (|project| project.write("cases.json", ""), "other-files-edited", "cases.json"),
        (
            |project| project.write("stryker.config.json", r#"{"a": 1}"#),
            "settings-changed",
            "stryker",
        ),
        (
            |project| project.append("mutjury.toml", "[[engine]]\nname = 'stryker'"),
            "settings-changed",
            "mutjury.toml",
        ),
    ];
    for (edit, code, path) in edits {
        let project = unchecked("[scope]\nexclude = ['src/helper.ts']\n");
        project.write("src/helper.ts", "").write("cases.json", "[1]");
        project.write("README.md", ">>> f()\n1").check("");
        let result = answer(edit(&project), "SSSKKKSSSS").retry("").scores(3, 4).notes(&[code]);
        assert!(result["retry"]["notes"][0]["message"].as_str().unwrap().contains(path), "{path}");
        assert_eq!(lines_tried(&project), [3, 4, 5, 6]);
    }
}

#[test]
fn prose_other_languages_and_mutjurys_own_output_undo_no_kill() {
    let project = unchecked("");
    project.write("README.md", "a").write("tool/Cargo.toml", "").write("tool/tests/a.rs", "a");
    project.run_after_shell("", "check --out json=result.json >printed.txt").exits(1);
    project.write("README.md", "b").write("tool/Cargo.toml", "# b").remove("tool/tests/a.rs");
    for redirection in ["", ">printed.txt", ">printed.txt", ""] {
        project.run_after_shell("", &format!("retry {redirection}")).exits(1);
        assert_eq!(lines_tried(&project), [5, 6]);
    }
}

#[test]
fn a_kill_is_compared_with_the_tests_that_made_it() {
    let project = checked();
    answer(project.append(TESTS, NEW_TEST), "KKKKKSKKKK").retry("").scores(3, 4);
    // The new test killed only the mutant on line 5.
    answer(project.replace(TESTS, ".toBe(false)", ""), "SSSSSSSSSS");
    project.retry("").scores(2, 4).notes(&["tests-edited"]);
    assert_eq!(lines_tried(&project), [5, 6]);
}

#[test]
fn changed_code_is_tried_again_and_so_is_code_that_has_come_into_scope() {
    let project = checked();
    project.replace("src/b.ts", "< 2;", "< 102;");
    engine_finds(&project, &[("src/a.ts", "SSSSKKSSSS"), ("src/b.ts", "KSKKKKKKKK")]);
    let result = project.retry("").passes().scores(4, 5);
    let result = result.notes(&["new-mutants", "other-source-changed"]);
    assert_eq!(
        (result.pluck("survivors", "file"), lines_tried(&project)),
        (json!(["src/b.ts"]), vec![5, 6])
    );

    project.replace("src/a.ts", "< 104;", "< 204;");
    engine_finds(&project, &[("src/a.ts", "KKSKKKKKKK"), ("src/b.ts", "KKKKKKKKKK")]);
    project.retry("").scores(4, 5).notes(&["new-mutants", "source-changed"]);
    assert_eq!(lines_tried(&project), [3, 4, 5, 6]);
}

#[test]
fn a_comment_undoes_no_kill_even_if_it_moves_the_mutants() {
    let project = checked();
    answer(project.append("src/a.ts", "// The end.\n"), "KKKKSSKKKK").retry("").notes(&[]);
    assert_eq!(project.take_calls().len(), 1, "the mutants were listed again");

    project.write("src/a.ts", format!("// A comment.\n{}", project.read("src/a.ts")));
    let result = engine_finds(&project, &[("src/a.ts", ".SSSSKSSSSS")]).retry("").scores(3, 4);
    assert_eq!(result.notes(&[]).pluck("survivors", "line"), json!([7]));
}

#[test]
fn no_outcome_stands_if_the_engine_makes_other_mutants_of_the_same_code() {
    let project = checked();
    project.write("package-lock.json", "{}");
    engine_finds(&project, &[("src/a.ts", ".SSSSSSSSS")])
        .retry("")
        .scores(0, 4)
        .notes(&["mutants-changed"]);
}

#[test]
fn a_new_test_that_fails_is_noticed_and_loses_nothing() {
    let project = checked();
    let id = project.retry("").id_on_line(5);
    let red = "echo There were failed tests in the initial test run; exit 1";
    project.append(TESTS, NEW_TEST).install_script("stryker", red);
    project.retry("").is_indeterminate(&["tests-red"]);
    project.run(&format!("explain {id}")).exits(0);

    project.replace(TESTS, "toBe(false)", "toBe(true)").install_script("stryker", STRYKER);
    let result = answer(&project, "SSSSKKSSSS").retry("").passes().scores(4, 4).notes(&[]);
    assert_eq!(pluck(&result["retry"]["killed"], "line"), json!([5, 6]));

    // With no survivor left, one kill is tried, so that the engine runs the tests.
    project.append(TESTS, "test('red', () => { throw 1; });").install_script("stryker", red);
    project.retry("").is_indeterminate(&["tests-red"]).notes(&["tests-run"]);
    project.retry("").is_indeterminate(&["tests-red"]);
}

#[test]
fn the_kills_of_a_run_that_was_stopped_are_not_trusted() {
    let project = unchecked("");
    let wait = r#"[ ! -f "$NOTES/settings" ] || sleep 60"#;
    answer(&project, "PPKSPPPPPP").install_script("stryker", &format!("{STRYKER}\n{wait}"));
    project.check("--timeout 5s").is_indeterminate(&["incomplete"]);
    answer(&project, "KKKKKKKKKK").install_script("stryker", STRYKER).retry("").passes();
    assert_eq!(lines_tried(&project), [3, 4, 5, 6]);
}

#[test]
fn the_gates_and_formats_are_those_of_the_last_check_unless_they_are_given() {
    let project = unchecked("");
    project.write("../own.toml", "max_survivors = 1");
    let check =
        "check --threshold 50 --format agent --out json=../result.json --config ../own.toml";
    project.run(check).exits(1);
    answer(&project, "KKKKKSKKKK").remove("../result.json");
    let printed = project.in_folder("src").run("retry").exits(0).stdout;
    assert!(printed.starts_with("[green] 75% (threshold 50%) — 1 survivor, 1 now killed."));
    JsonResult::parse(&project.read("../result.json")).passes().scores(3, 4);

    project.retry("--max-survivors 0").fails(&["too-many-survivors"]);
    assert!(project.run("retry").exits(0).stdout.starts_with("[green]"));
}

#[test]
fn a_comparison_is_repeated_unless_the_last_run_replaced_its_result() {
    let project = unchecked("");
    project.check("--out json=../base.json");
    project.retry("--max-new 0").is_indeterminate(&["no-record"]);
    project.check("--compare ../base.json");
    project.retry("--max-new 0").passes();
    project.check("--compare ../base.json --out json=../base.json");
    project.run("retry").is_usage_error("base.json");
}

#[test]
fn committing_the_change_does_not_make_its_survivors_vanish() {
    let project = unchecked("");
    project.check("--base HEAD").scores(2, 4);
    project.append(TESTS, NEW_TEST).commit().append("src/a.ts", "// More.\n");
    for _ in 0..2 {
        answer(&project, "KKKKSSKKKK").retry("").fails(&["below-threshold"]).notes(&[]);
        assert_eq!(lines_tried(&project), [5, 6]);
    }
}

#[test]
fn a_rebase_does_not_bring_other_peoples_code_into_scope() {
    let project = checked();
    project.commit().git(&["checkout", "main"]);
    project.replace("src/b.ts", "< 2;", "< 102;").commit().git(&["checkout", "feature"]);
    project.git(&["rebase", "main"]);
    assert_eq!(project.retry("").scores(2, 4)["scope"]["base"], project.commit_id("main"));
}

#[test]
fn a_target_follows_its_lines_when_they_move() {
    let project = unchecked("");
    let id = project.check("--target a.ts:5").id_on_line(5);
    project.write("src/a.ts", format!("// One.\n// Two.\n{}", project.read("src/a.ts")));
    assert_eq!(engine_finds(&project, &[("src/a.ts", "..KKKKSSKKKK")]).retry("").id_on_line(7), id);
}

#[test]
fn a_retry_of_run_runs_the_ordinary_tests_too() {
    let project = unchecked("");
    project
        .install_script("npm", "false")
        .run_engines("--base main")
        .is_indeterminate(&["tests-red"]);
    project.retry("").is_indeterminate(&["tests-red"]);
}

#[test]
fn a_run_that_finds_no_base_does_not_replace_the_last_run() {
    let project = checked();
    project.check("--base misspelt").is_indeterminate(&["no-base"]);
    project.retry("").scores(2, 4).notes(&[]);
}

#[test]
fn a_run_of_whole_files_is_retried_by_mutant_and_is_not_widened_by_the_new_test() {
    let project = unchecked("");
    project.run_engines("--base main").scores(8, 10);
    answer(project.append(TESTS, NEW_TEST), "SSSSKKSSSS").retry("").scores(10, 10).notes(&[]);
    assert_eq!(lines_tried(&project), [5, 6]);
}

#[test]
fn targets_and_samples_are_repeated_and_no_repository_is_needed() {
    let project = unchecked("");
    project.check("--max-mutants 3").warns(&["sampled"]);
    project.retry("").mentions("3 of the 4");

    project.remove(".git").check("--target a.ts:4-5").scores(1, 2);
    answer(project.append(TESTS, NEW_TEST), "SSSSKSSSSS").retry("").scores(2, 2).notes(&[]);
    project.remove(TESTS).retry("").scores(1, 2).notes(&["tests-edited"]);
}

#[test]
fn an_engine_that_cannot_be_narrowed_tries_its_files_again() {
    let project = scripted_package();
    project.run_engines("--base main").scores(5, 6);
    project.write_report("../notes/report.json", &[("src/a.ts", "KKKK"), ("src/b.ts", "KK")]);
    let result = project.retry("").scores(6, 6).notes(&["whole-files"]);
    assert_eq!(pluck(&result["retry"]["killed"], "file"), json!(["src/b.ts"]));
}

#[test]
fn each_lane_and_each_checkout_has_its_own_last_run() {
    let project = unchecked("");
    project.run("retry").is_usage_error("run mutjury check first");
    project.check("--lane web --target a.ts:5");
    project.run("retry").is_usage_error("one of web");
    project.check("").scores(2, 4);
    assert_eq!(project.retry("--lane web").scores(0, 1)["lane"], "web");
    project.retry("").scores(2, 4);
    project.clone_with(&[]).run("retry").is_usage_error("run mutjury check first");
}
