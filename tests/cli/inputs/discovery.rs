//! Finding reports: in the usual places, among artifacts, and by the configuration.

use crate::support::*;

#[test]
fn artifacts_are_found_at_any_depth_and_do_not_count_as_changes() {
    let shop = Project::shop();
    let expected = shop.judge("--base main");
    shop.rename("web/reports/mutation", "artifacts/a/b/c")
        .rename("pricing/mutants.out", "artifacts/rust");
    shop.rename("billing/mutants", "artifacts/python/download");
    for inputs in [
        "artifacts",
        "artifacts/*",
        "artifacts/rust/* artifacts/python artifacts/**/mutation.json",
        ".",
    ] {
        let result = shop.judge(&format!("--base main {inputs}"));
        for key in ["scope", "reasons", "warnings", "files", "survivors", "unmeasured"] {
            assert_eq!(result[key], expected[key], "{key} of {inputs}");
        }
    }
}

#[test]
fn old_results_are_never_picked_up() {
    let project = Project::recorded_run("cargo-mutants/iterate");
    for inputs in ["", ".", "mutants.out*", "**/outcomes.json", "mutants.out mutants.out.old"] {
        assert_eq!(
            project.judge(inputs).pluck("inputs", "path"),
            json!(["mutants.out"]),
            "{inputs}"
        );
    }
    project.remove("mutants.out").judge("").is_indeterminate(&["bad-input"]);
    project.judge("mutants.out*").is_indeterminate(&["bad-input"]);
}

#[test]
fn a_stryker_run_is_read_once_from_its_json_report() {
    let project = Project::recorded_run("stryker/incremental");
    project
        .write("reports/mutation/mutation.html", "<html>old")
        .write("reports/stryker-incremental.json", "{");
    for inputs in ["", "reports", "reports/*.json reports/mutation/*"] {
        assert_eq!(
            project.judge(inputs).scores(11, 31).pluck("inputs", "path"),
            json!([REPORT]),
            "{inputs}"
        );
    }
}

#[test]
fn a_cargo_mutants_run_is_read_once_from_its_folder_and_not_its_logs() {
    let project = Project::recorded_run("cargo-mutants/genres-and-config");
    let log = format!("{REPO_ROOT}/tests/cases/cargo-mutants/genres-and-config/console.log");
    for place in ["sweep.log", "mutants.out/sweep.log", "again.log", "logs/elsewhere.txt"] {
        assert_eq!(
            project.copy(&log, place).judge(".").scores(6, 11).pluck("inputs", "path"),
            json!(["mutants.out"])
        );
    }
    // An exit code that was given for a log applies to the report that replaces the log.
    project.judge(". --engine-exit sweep.log=2").fails(&["below-threshold"]);
    project.judge(". --engine-exit sweep.log=4").is_indeterminate(&["tests-red"]);
}

#[test]
fn naming_one_file_of_an_output_folder_reads_the_whole_folder() {
    let project = Project::recorded_run("mutmut/limited-by-name");
    assert_eq!(project.judge("mutants/mutmut-stats.json"), project.judge("mutants"));
}

#[test]
fn a_list_of_survivors_alone_proves_nothing() {
    let project = Project::recorded_run("cargo-mutants/sweep-logs");
    project.judge("artifacts/*/missed.txt").scores(15, 20);
    project
        .remove("artifacts/mutants-ring-buf-1/sweep.log")
        .write("artifacts/mutants-ring-buf-1/missed.txt", "");
    project.judge("artifacts").is_indeterminate(&["incomplete"]).mentions("missed.txt");
}

#[test]
fn a_log_that_has_lost_a_survivors_line_still_counts_it() {
    let project = Project::with_files(&[("src/lib.rs", "fn f() { g() }")]);
    project
        .write("run.log", "Found 2 mutants to test\n2 mutants tested in 1s: 1 missed, 1 caught\n");
    project.judge("run.log --max-survivors 0").fails(&["too-many-survivors"]).scores(1, 2);
    project
        .append("run.log", "Found 3 mutants to test\n")
        .judge("run.log")
        .is_indeterminate(&["incomplete"])
        .mentions("2 of 5");
}

#[test]
fn the_reports_of_fixtures_and_examples_are_left_alone() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "K")]);
    for folder in ["test/fixtures/x", "examples/demo", "node_modules/x"] {
        project
            .write(&format!("{folder}/package.json"), "{}")
            .write(&format!("{folder}/{REPORT}"), "{");
    }
    project.write("mutants/notes.py", "").judge("").passes();
}

#[test]
fn a_configured_engine_with_files_in_scope_needs_its_report() {
    let shop = Project::shop();
    let config = "[[engine]]\nname = 'stryker'\nroot = 'web'\nreports = ['out/*.json']\n\
        [[engine]]\nname = 'mutmut'\nroot = 'billing/'";
    shop.write("mutjury.toml", config)
        .judge("--unmeasured allow")
        .is_indeterminate(&["bad-input"])
        .mentions_all(&["web/out/*.json", "no file matches"]);
    shop.judge("--target vat.py").fails(&["below-threshold"]);

    shop.rename("web/reports/mutation", "web/out");
    assert_eq!(
        shop.judge("").pluck("inputs", "path"),
        json!(["billing/mutants", "web/out/mutation.json"])
    );
    shop.judge("web/out --unmeasured allow")
        .is_indeterminate(&["bad-input"])
        .mentions_all(&["mutmut", "folder billing"]);
}

#[test]
fn standard_input_is_read() {
    let project = Project::package();
    project.write_report("r.json", &[("src/a.ts", "KS")]);
    let report = std::fs::File::open(project.path.join("r.json")).unwrap();
    Outcome::of(project.mutjury().args(["report", "-", "--format", "json"]).stdin(report))
        .json_result()
        .scores(1, 2);
}

#[test]
fn no_repository_is_needed_without_a_diff() {
    let project = Project::folder();
    project
        .write("web/src/a.ts", typescript("a", 2))
        .in_folder("web")
        .write_report(REPORT, &[("src/a.ts", "KK")]);
    let result = project.judge("").passes().warns(&[]);
    assert_eq!(
        (&result["files"][0]["path"], &result["scope"]["head"]),
        (&json!("web/src/a.ts"), &Value::Null)
    );
    project.judge("--base main").is_indeterminate(&["no-base"]).mentions("git repository");
}

#[test]
fn a_log_of_another_run_beside_a_full_report_is_read() {
    let project = Project::recorded_run("cargo-mutants/sweep-sharded");
    let cases = format!("{REPO_ROOT}/tests/cases");
    project.rename("artifacts/mutants-crc-8-0", "job/mutants.out").judge("job").passes();
    project.copy(format!("{cases}/cargo-mutants/baseline-failed/console.log"), "job/sweep.log");
    project.judge("job").is_indeterminate(&["tests-red", "cannot-attribute"]);
    project.copy(
        format!("{cases}/cargo-mutants/sweep-logs/project/artifacts/mutants-ring-buf-1/sweep.log"),
        "job/sweep.log",
    );
    project.judge("job").fails(&["below-threshold"]).scores(5, 7);
}

#[test]
fn an_html_report_beside_the_json_of_another_run_is_read() {
    let project = Project::recorded_run("stryker/html-only");
    project
        .write("src/a.ts", typescript("a", 1))
        .write_report("reports/mutation/other.json", &[("src/a.ts", "K")]);
    project.judge("reports").scores(12, 27);
}

#[test]
fn shards_are_not_counted_again_through_their_logs() {
    let project = Project::recorded_run("cargo-mutants/sweep-sharded");
    let expected = project.judge("artifacts");
    for logs in ["sweep-logs-colour", "sweep-logs-truncated"] {
        project.copy(
            format!("{REPO_ROOT}/tests/cases/cargo-mutants/{logs}/project/artifacts"),
            "artifacts",
        );
        assert_eq!(project.judge("artifacts"), expected, "{logs}");
    }
}

#[test]
fn a_newer_html_report_replaces_the_json_of_an_older_run() {
    let project = Project::recorded_run("stryker/html-only");
    let of_html = project.judge("");
    project.write("src/a.ts", typescript("a", 1)).write_report(REPORT, &[("src/a.ts", "K")]);
    project.judge("").scores(1, 1);
    let json = std::fs::File::options().write(true).open(project.path.join(REPORT)).unwrap();
    json.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(3600)).unwrap();
    assert_eq!(project.judge("")["counts"], of_html["counts"]);
}
