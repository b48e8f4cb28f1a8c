//! The example plugin, whose mutants have no file or line.

use crate::support::*;

const BASELINE: &str = "baseline: unmutated plan passes every assertion";

fn sample() -> String {
    read_repo_file("plugins/examples/heckler/sample.txt")
}

fn project_with_heckler() -> Project {
    let project = Project::package();
    project.copy(format!("{REPO_ROOT}/plugins/dist/heckler.wasm"), "../heckler.wasm");
    project
}

/// Judges this output of the example's engine.
fn judge_output(project: &Project, text: &str, arguments: &str) -> JsonResult {
    project.write("../run.txt", text);
    project.judge(&format!("--plugin ../heckler.wasm ../run.txt {arguments}"))
}

#[test]
fn the_last_round_is_judged_whatever_prose_surrounds_it() {
    let project = project_with_heckler();
    let result = judge_output(&project, &sample(), "").fails(&["below-threshold"]).scores(2, 3);
    let survivor = &result["survivors"][0];
    assert_eq!([&survivor["engine"], &survivor["description"]], ["heckler", "rounding_dropped"]);
    assert!(survivor["file"].is_null() && survivor["line"].is_null());

    let prose = concat!(
        "We stop if the baseline is red.\n",
        "heckling with SPEC v9 may follow\n",
        "  ghost SURVIVED - once\n",
        "baseline is red in the end, or\n",
        "  score: 0/9 mutants killed\n"
    );
    let text = sample()
        .replace(BASELINE, &format!("{BASELINE}, as it should"))
        .replace("Two got", &format!("{prose}Two got"));
    let text = format!("{prose}{text}{prose}")
        .replace("every sample is", "was KILLED by \"none\" as it is");
    assert_eq!(judge_output(&project, &text, ""), result);
    assert_eq!(judge_output(&project, &text.replace('\n', "\r\n"), ""), result);
    assert_eq!(judge_output(&project, &text.replace('\n', "\r"), ""), result);
    for ending in [BASELINE, "heckling with SPEC v2 is done.", ""] {
        assert_eq!(judge_output(&project, (sample() + ending).trim_end(), ""), result);
    }
}

#[test]
fn failing_unmutated_tests_are_indeterminate() {
    let project = project_with_heckler();
    for text in [
        sample().replace(BASELINE, "baseline is red"),
        "baseline is red".into(),
        sample() + "baseline is red\n",
    ] {
        judge_output(&project, &text, "").is_indeterminate(&["tests-red"]);
    }
}

#[test]
fn only_the_last_round_must_be_complete() {
    let (project, sample) = (project_with_heckler(), sample());
    for (text, cause) in [
        (sample.replace("  score: 2/3 mutants killed\n", ""), &["no score line"][..]),
        (sample.replace("2/3", "3/3"), &["3/3", "2/3"]),
        (sample[..sample.find("with tax").unwrap()].into(), &["no score line"]),
        (sample.replace(BASELINE, ""), &["baseline line"]),
        (BASELINE.into(), &["no round"]),
        (format!("{sample}heckling with SP"), &["no score line"]),
        (format!("{sample}Once more\n  a SURVIVED\n  score: 0/1 mutants killed\n"), &["0/1"]),
    ] {
        judge_output(&project, &text, "").is_indeterminate(&["incomplete"]).mentions_all(cause);
    }
    let first_round_unscored = sample.replace("  score: 1/3 mutants killed\n", "");
    assert_ne!(first_round_unscored, sample);
    judge_output(&project, &first_round_unscored, "").scores(2, 3);
}

#[test]
fn mutants_without_a_location_can_be_compared_printed_and_accepted() {
    let project = project_with_heckler();
    let id = judge_output(&project, &sample(), "--out json=../earlier.json")["survivors"][0]["id"]
        .clone();
    let weaker = sample()
        .replace("KILLED by \"tax is a fifth of the net\"", "SURVIVED")
        .replace("2/3", "1/3");
    let result = judge_output(&project, &weaker, "--compare ../earlier.json --max-new 0")
        .fails(&["too-many-new"]);
    assert_eq!(result.pluck("survivors", "new"), json!([false, true]));

    for format in
        ["text", "agent", "markdown", "github", "gitlab", "sarif", "stryker", "common", "html"]
    {
        let outcome =
            project.run(&format!("report --plugin ../heckler.wasm ../run.txt --format {format}"));
        assert!(outcome.exits(1).stdout.contains("vat_skipped"), "{format}");
    }
    project.write(
        "mutjury.toml",
        format!("[[equivalent]]\nid = {id}\nreason = 'Whole numbers only.'"),
    );
    judge_output(&project, &sample(), "--out common=../common.json").passes();
    assert!(project.read("../common.json").contains(r#""killed_by": "total is positive""#));
}

#[test]
fn mutants_without_a_location_may_belong_to_any_changed_file_but_prose() {
    let project = project_with_heckler();
    project.write("README.md", "Plans");
    judge_output(&project, &sample(), "--base main").is_not_applicable("nothing-changed");
    project.write("plan.yaml", "vat: 0");
    judge_output(&project, &sample(), "--base main").is_indeterminate(&["cannot-attribute"]);
    judge_output(&project, &sample(), "--base main --scope all").fails(&["below-threshold"]);
    project.append("src/a.ts", "f();");
    judge_output(&project, &sample(), "--base main").is_indeterminate(&["gap", "cannot-attribute"]);
}
