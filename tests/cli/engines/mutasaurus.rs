use super::{is_missed_when_cut_off, survivors};
use crate::support::*;

const FORMS: [&str; 2] = ["reports/results.json", "reports/extended.json"];

#[test]
fn both_forms_tell_one_run_and_count_once() {
    let project = Project::case("mutasaurus/basic");
    let results = project.judge(FORMS[0]).scores(7, 12).warns(&["unchanged-unmeasured"]);
    assert_eq!(
        survivors(&results, &["line", "column", "original", "replacement", "covering_tests"])[0],
        json!([7, 46, ">=", "<", ["tests/label_test.ts"]])
    );
    for input in [FORMS[1], "reports", "reports/*.json"] {
        let other = project.judge(input).says("does not show failing tests");
        assert_eq!((&other["counts"], &other["survivors"]), (&results["counts"], &results["survivors"]), "{input}");
    }
    project.rename(FORMS[0], "mutasaurus.json").judge("").scores(7, 12);
}

#[test]
fn the_extended_report_does_not_hide_a_fault_that_lies_beside_it() {
    Project::case("mutasaurus/baseline-failed").judge("reports").doubts(&["tests-red"]).scores(2, 2);
    Project::case("mutasaurus/global-timeout").judge(FORMS[0]).doubts(&["incomplete"]).says("globalTimeout");
}

#[test]
fn a_file_that_no_test_imports_is_a_gap_even_after_a_clean_exit() {
    let project = Project::case("mutasaurus/basic");
    project.write("src/send.ts", "export const send = (to: Array<string>) => post(to);\n");
    for form in FORMS {
        project.judge(&format!("{form} --target src/customs.ts --engine-exit 0")).doubts(&["gap"]);
        project.judge(&format!("{form} --base main")).skips("no-mutants");
    }
    project.write("src/send.ts", "export interface Parcel { grams: number }\n");
    project.judge("--base main --engine mutasaurus").skips("nothing-changed");
}

#[test]
fn an_edit_makes_either_form_stale() {
    let project = Project::case("mutasaurus/basic");
    project.replace("src/rates.ts", "350", "360");
    FORMS.iter().for_each(|form| _ = project.judge(form).doubts(&["stale"]).says("src/rates.ts"));
}

#[test]
fn damaged_and_useless_reports_say_what_to_do() {
    let project = Project::case("mutasaurus/text-report");
    project.judge("reports/report.txt").doubts(&["bad-input"]).says("save the value of `run()`");
    project.judge("reports").scores(2, 4);
    project.write(FORMS[0], format!("All tasks completed\n{}", project.read(FORMS[0])));
    project.judge("reports").doubts(&["bad-input"]).says("malformed from byte 0");

    let project = Project::case("mutasaurus/basic");
    is_missed_when_cut_off(&project, FORMS[0]);
    project.remove("artifacts");
    is_missed_when_cut_off(&project, FORMS[1]);
    project.edit_json(FORMS[1], |it| it["sourceFiles"][1]["survivedMutations"] = json!([]));
    project.judge(FORMS[1]).doubts(&["bad-input"]).says("`totalMutations` is 14, but its mutants add up to 12");
    project
        .replace(FORMS[0], "\"survived\"", "\"killed\"")
        .judge(FORMS[0])
        .doubts(&["bad-input"])
        .says("killedMutations");
}

#[test]
fn it_and_stryker_each_answer_for_the_same_files_with_a_bar_of_their_own() {
    let project = Project::case("mutasaurus/basic");
    let lines = project.read("src/rates.ts");
    let mutant = |status| json!({"status": status, "location": {"start": {"line": 3, "column": 7}}});
    let mutants = ["Killed", "Killed", "Killed", "Survived"].map(mutant);
    project.write(REPORT, json!({"files": {"src/rates.ts": {"source": lines, "mutants": mutants}}}).to_string());
    let judge = |stryker: u32, mutasaurus: u32, target: &str| {
        let rule = |engine, bar| format!("[[rule]]\nengine = '{engine}'\nfile_threshold = {bar}\n");
        let rules = ["threshold = 0\n".into(), rule("stryker", stryker), rule("mutasaurus", mutasaurus)];
        project.write("mutjury.toml", rules.concat()).judge(&format!("reports --target {target}"))
    };
    judge(75, 70, "src/rates.ts").passes().scores(10, 14);
    judge(76, 70, "src/rates.ts").fails(&["below-file-threshold"]).says("stryker");
    judge(75, 71, "src/rates.ts").fails(&["below-file-threshold"]).says("mutasaurus");
    judge(0, 0, "src/label.ts").doubts(&["gap"]).says("stryker has no mutants");
    // That Mutasaurus has nothing to do in a file does not excuse Stryker.
    project.write("src/send.ts", "export const send = () => post('a');\n");
    judge(0, 0, "src/send.ts").doubts(&["gap"]).says("stryker has no mutants");
}

#[test]
fn absolute_paths_belong_to_their_package() {
    let project = Project::with(&[("deno.json", "{}"), ("basic/deno.json", "{}")]);
    project.copy(format!("{OWN}/tests/cases/mutasaurus/basic/project"), "basic");
    for options in ["", "--root basic"] {
        let result = project.judge(&format!("basic/reports {options}")).scores(7, 12);
        assert_eq!(result.column("inputs", "root"), json!(["basic", "basic"]));
    }
}

#[test]
fn a_rule_for_an_engine_needs_its_report() {
    let project = Project::package();
    project.write("mutjury.toml", "[[rule]]\nengine = 'mutasaurus'\nfile_threshold = 70");
    project.report(REPORT, &[("src/a.ts", "K")]).judge("").doubts(&["bad-input"]).says("no mutasaurus report");
    project.judge("--engine stryker").passes();
}
