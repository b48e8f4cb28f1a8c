//! Mutasaurus, on recorded runs. It has two forms of report: the results and an extended report.

use super::{assert_truncation_is_noticed, survivor_fields};
use crate::support::*;

const RESULTS: &str = "reports/results.json";
const EXTENDED: &str = "reports/extended.json";

#[test]
fn both_forms_give_the_same_result_and_count_once() {
    let project = Project::recorded_run("mutasaurus/basic");
    let results = project.judge(RESULTS).scores(7, 12).warns(&["unchanged-unmeasured"]);
    assert_eq!(
        survivor_fields(&results, &["line", "column", "original", "replacement", "covering_tests"])
            [0],
        json!([7, 46, ">=", "<", ["tests/label_test.ts"]])
    );
    for input in [EXTENDED, "reports", "reports/*.json"] {
        let other = project.judge(input).mentions("whether the tests pass");
        assert_eq!(
            (&other["counts"], &other["survivors"]),
            (&results["counts"], &results["survivors"]),
            "{input}"
        );
    }
    project.rename(RESULTS, "mutasaurus.json").judge("").scores(7, 12);
}

#[test]
fn the_extended_report_does_not_hide_a_problem_that_the_results_show() {
    Project::recorded_run("mutasaurus/baseline-failed")
        .judge("reports")
        .is_indeterminate(&["tests-red"])
        .scores(2, 2);
    Project::recorded_run("mutasaurus/global-timeout")
        .judge(RESULTS)
        .is_indeterminate(&["incomplete"])
        .mentions("globalTimeout");
}

#[test]
fn a_file_that_no_test_imports_is_a_gap_even_after_a_clean_exit() {
    let project = Project::recorded_run("mutasaurus/basic");
    project.write("src/send.ts", "export const send = (to: Array<string>) => post(to);\n");
    for form in [RESULTS, EXTENDED] {
        project
            .judge(&format!("{form} --target src/customs.ts --engine-exit 0"))
            .is_indeterminate(&["gap"]);
        project.judge(&format!("{form} --base main")).is_not_applicable("no-mutants");
    }
    project.write("src/send.ts", "export interface Parcel { grams: number }\n");
    project.judge("--base main --engine mutasaurus").is_not_applicable("nothing-changed");
}

#[test]
fn an_edit_makes_either_form_stale() {
    let project = Project::recorded_run("mutasaurus/basic");
    project.replace("src/rates.ts", "350", "360");
    for form in [RESULTS, EXTENDED] {
        project.judge(form).is_indeterminate(&["stale"]).mentions("src/rates.ts");
    }
}

#[test]
fn a_text_report_or_results_mixed_with_a_log_say_what_to_do() {
    let project = Project::recorded_run("mutasaurus/text-report");
    project.judge("reports/report.txt").is_indeterminate(&["bad-input"]).mentions("`run()`");
    project.judge("reports").scores(2, 4);
    project.write(RESULTS, format!("All tasks completed\n{}", project.read(RESULTS)));
    project.judge("reports").is_indeterminate(&["bad-input"]).mentions("byte 0");
}

#[test]
fn a_report_that_is_cut_off_or_contradicts_its_totals_is_bad_input() {
    let project = Project::recorded_run("mutasaurus/basic");
    assert_truncation_is_noticed(&project, RESULTS);
    project.remove("artifacts");
    assert_truncation_is_noticed(&project, EXTENDED);
    project.edit_json(EXTENDED, |report| report["sourceFiles"][1]["survivedMutations"] = json!([]));
    project.judge(EXTENDED).is_indeterminate(&["bad-input"]).mentions_all(&[
        "`totalMutations`",
        "14",
        "12",
    ]);
    project
        .replace(RESULTS, "\"survived\"", "\"killed\"")
        .judge(RESULTS)
        .is_indeterminate(&["bad-input"])
        .mentions("killedMutations");
}

#[test]
fn mutasaurus_and_stryker_each_need_results_and_have_their_own_threshold() {
    let project = Project::recorded_run("mutasaurus/basic");
    let lines = project.read("src/rates.ts");
    let mutant =
        |status| json!({"status": status, "location": {"start": {"line": 3, "column": 7}}});
    let mutants = ["Killed", "Killed", "Killed", "Survived"].map(mutant);
    project.write(
        REPORT,
        json!({"files": {"src/rates.ts": {"source": lines, "mutants": mutants}}}).to_string(),
    );
    let judge = |stryker: u32, mutasaurus: u32, target: &str| {
        let rule = |engine, threshold| {
            format!("[[rule]]\nengine = '{engine}'\nfile_threshold = {threshold}\n")
        };
        let rules =
            ["threshold = 0\n".into(), rule("stryker", stryker), rule("mutasaurus", mutasaurus)];
        project.write("mutjury.toml", rules.concat()).judge(&format!("reports --target {target}"))
    };
    judge(75, 70, "src/rates.ts").passes().scores(10, 14);
    judge(76, 70, "src/rates.ts").fails(&["below-file-threshold"]).mentions("stryker");
    judge(75, 71, "src/rates.ts").fails(&["below-file-threshold"]).mentions("mutasaurus");
    judge(0, 0, "src/label.ts").is_indeterminate(&["gap"]).mentions_all(&["stryker", "no mutants"]);
    // Stryker needs results for a file even if Mutasaurus has nothing to mutate there.
    project.write("src/send.ts", "export const send = () => post('a');\n");
    judge(0, 0, "src/send.ts").is_indeterminate(&["gap"]).mentions_all(&["stryker", "no mutants"]);
}

#[test]
fn absolute_paths_belong_to_their_package() {
    let project = Project::with_files(&[("deno.json", "{}"), ("basic/deno.json", "{}")]);
    project.copy(format!("{REPO_ROOT}/tests/cases/mutasaurus/basic/project"), "basic");
    for options in ["", "--root basic"] {
        let result = project.judge(&format!("basic/reports {options}")).scores(7, 12);
        assert_eq!(result.pluck("inputs", "root"), json!(["basic", "basic"]));
    }
}

#[test]
fn a_rule_for_an_engine_needs_its_report() {
    let project = Project::package();
    project.write("mutjury.toml", "[[rule]]\nengine = 'mutasaurus'\nfile_threshold = 70");
    project
        .write_report(REPORT, &[("src/a.ts", "K")])
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("no mutasaurus report");
    project.judge("--engine stryker").passes();
}
