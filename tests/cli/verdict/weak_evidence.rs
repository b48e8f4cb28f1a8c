//! Results that look green and prove nothing, and healthy projects that must not look broken.

use crate::support::*;

const GO_ADD: &str = "package shop\n\nfunc Add(a, b int) int { return a + b }\n";

fn go_module() -> Project {
    let project = Project::with_files(&[("go.mod", "module shop"), ("cart/add.go", GO_ADD)]);
    let mutant = json!({"type": "ARITHMETIC_BASE", "status": "KILLED", "line": 3, "column": 35});
    let file = json!({"file_name": "cart/add.go", "mutations": [mutant]});
    project.write("../gremlins.json", json!({"go_module": "shop", "files": [file]}).to_string());
    project
}

#[test]
fn ten_timeouts_without_a_kill_or_a_survivor_are_no_pass() {
    let project = Project::package();
    let judge = |a, b| project.write_report(REPORT, &[("src/a.ts", a), ("src/b.ts", b)]).judge("");
    judge("TTTTTTTTTT", "").is_indeterminate(&["mostly-broken"]).mentions("timed out");
    judge("TTTTTTTTTT", "NU").is_indeterminate(&["mostly-broken"]);
    judge("TTTTTTTTT", "").passes().mentions("depends on counting 9 timeouts");
    judge("TTTTTTTTTT", "K").passes().warns(&["depends-on-timeouts"]);
    judge("TTTTTTTTTT", "S").passes().warns(&["depends-on-timeouts"]);
}

#[test]
fn a_few_timeouts_in_scope_prove_nothing_if_their_report_has_only_timeouts() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "TTTTTTTTTT"), ("src/b.ts", "T")]);
    project.judge("--target b.ts").is_indeterminate(&["mostly-broken"]);
}

#[test]
fn one_error_on_a_changed_line_of_a_sound_report_is_no_broken_run() {
    let project = Project::package();
    project.replace("src/a.ts", "x < 1;", "x < 11;").write_report(REPORT, &[("src/a.ts", "EKK")]);
    for scope in ["lines", "change"] {
        let result = project.judge(&format!("--base main --scope {scope}"));
        result.is_not_applicable("no-mutants").warns(&["mostly-untested"]);
    }
    project.write_report(REPORT, &[("src/a.ts", "EEK")]);
    project.judge("--base main --scope lines").is_indeterminate(&["mostly-broken"]);
}

#[test]
fn a_file_with_only_errors_does_not_meet_a_file_threshold_silently() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "KKKKKKKK"), ("src/b.ts", "EEEEEE")]);
    project.judge("--file-threshold 80").passes().warns(&["mostly-untested"]).mentions("src/b.ts");
}

#[test]
fn a_report_of_no_files_measures_nothing_whatever_the_exit_code() {
    let project = Project::package();
    project.write_report(REPORT, &[]).judge("--scope all").is_indeterminate(&["gap"]);
    project.judge("--scope all --engine-exit 0").is_indeterminate(&["gap"]);
    project.replace("src/a.ts", "x < 1;", "x < 11;");
    project.judge("--base main --engine-exit 0").is_indeterminate(&["gap"]);
}

#[test]
fn a_clean_exit_vouches_for_its_own_module_and_not_for_one_inside_it() {
    let project = go_module();
    let judge = || project.judge("../gremlins.json --base main --engine-exit 0");
    project.write("tax/add.go", GO_ADD);
    judge().is_not_applicable("no-mutants").mentions("found nothing to mutate in tax/add.go");
    project.write("tax/go.mod", "module tax");
    judge().is_indeterminate(&["gap"]).mentions("tax/add.go");
    project.remove("tax").write("app/src/add.go", GO_ADD);
    judge().is_indeterminate(&["gap"]).mentions("app/src/add.go");
}

#[test]
fn a_clean_exit_does_not_vouch_for_changed_lines_outside_the_range_that_the_engine_was_given() {
    let project = Project::package();
    project.replace("src/b.ts", "x < 1;", "x < 11;").write_report(REPORT, &[("src/a.ts", "K")]);
    let judge = |range| {
        project
            .edit_json(REPORT, |report| report["config"] = json!({"mutate": ["src/a.ts", range]}));
        project.judge("--base main --engine-exit 0")
    };
    judge("src/b.ts:8-9").is_indeterminate(&["gap"]);
    judge("src/b.ts:1-2").is_not_applicable("no-mutants");
}

#[test]
fn a_test_that_only_the_engines_sandbox_had_was_not_deleted() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "K")]).edit_json(REPORT, |report| {
        report["testFiles"] =
            json!({"dist/test/a.test.js": {"source": "test('a', f);", "tests": []}});
    });
    project.judge("").passes();
}

#[test]
fn a_clean_exit_does_not_vouch_for_a_file_that_is_not_checked_out() {
    let project = go_module();
    project.write("tax/add.go", GO_ADD).commit().git(&["sparse-checkout", "set", "cart"]);
    project.judge("../gremlins.json --base main --engine-exit 0").is_indeterminate(&["gap"]);
}

#[test]
fn a_script_in_a_language_without_an_engine_needs_no_report_until_one_is_set_up() {
    let project = go_module();
    project.write("src/static/menu.js", typescript("m", 1)).write("package.json", "{}");
    project.commit_to_main().write("cart/add_test.go", "package shop\n");
    project.judge("../gremlins.json --base main").passes();

    project.remove("cart/add_test.go").write("stryker.conf.json", "{}").commit_to_main();
    project.write("cart/add_test.go", "package shop\n");
    project.judge("../gremlins.json --base main").is_indeterminate(&["gap"]).mentions("menu.js");
}

#[test]
fn without_its_base_a_pull_request_can_fail_but_not_pass() {
    let project = Project::package().with_env(&[("CHANGE_ID", "7"), ("CHANGE_TARGET", "gone")]);
    let project = project.with_env(&[("JENKINS_URL", "unused")]);
    let judge = |statuses, arguments| {
        project.write_report(REPORT, &[("src/a.ts", statuses), ("src/b.ts", "K")]).judge(arguments)
    };
    let result = judge("KKKKS", "").is_indeterminate(&["no-base"]);
    assert_eq!(result.pluck("packages", "verdict"), json!(["indeterminate"]));
    judge("KS", "").fails(&["below-threshold"]).warns(&["no-base"]);
    judge("KKKKS", "--scope all").passes();
}

#[test]
fn a_pull_requests_event_without_its_file_cannot_pass_as_a_run_of_everything() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "K"), ("src/b.ts", "K")]);
    for event in ["pull_request_review", "merge_group"] {
        let in_ci = project.with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_NAME", event)]);
        in_ci.judge("").is_indeterminate(&["no-base"]);
    }
}

#[test]
fn a_widened_run_gives_each_reason_once() {
    let project = Project::package();
    project.append("src/a.ts", "f();").append("test/a.test.ts", "// touched");
    project.write_report(REPORT, &[("src/a.ts", "KS"), ("src/b.ts", "KS")]);
    project.judge("--base main").fails(&["below-threshold"]);
}
