//! Infection. The tests write logs in its format.

use super::{assert_truncation_is_noticed, survivor_fields};
use crate::support::*;

const LOG: &str = "infection-log.json";
const SOURCE: &str = "<?php

class Fee
{

    public function of(int $é): array
    {
        return [
            $é >= 1,
        ];
    }
}
";
/// The same source as older versions of Infection log it: reformatted.
const REPRINT: &str = "<?php

class Fee
{
    public function of(int $é) : array
    {
        return [$é >= 1];
    }
}";

fn entry(source: &str, line: u32, old: &str, new: &str) -> Value {
    let mutator = json!({
        "mutatorName": "Some",
        "originalSourceCode": source,
        "mutatedSourceCode": source.replace(old, new),
        "originalFilePath": "/app/src/Fee.php",
        "originalStartLine": line,
    });
    json!({"mutator": mutator, "diff": "", "processOutput": ""})
}

/// A log with one survivor and one kill, with its keys in Infection's order.
fn log(source: &str) -> String {
    let (escaped, killed) = (entry(source, 9, ">=", ">"), entry(source, 6, "public", "protected"));
    let counts = r#""totalMutantsCount":2,"killedCount":1,"notCoveredCount":0,"escapedCount":1"#;
    let lists =
        format!(r#""escaped":[{escaped}],"timeouted":[],"killed":[{killed}],"uncovered":[]"#);
    format!(r#"{{"stats":{{{counts},"msi":50.5}},{lists}}}"#)
}

fn php_project(logged: &str) -> Project {
    let config = "{source: {directories: ['src'], excludes: ['Generated'],}, // A comment.\n}";
    let files = [
        ("composer.json", "{}"),
        ("infection.json5", config),
        ("src/Fee.php", SOURCE),
        (LOG, &log(logged)),
    ];
    Project::with_files(&files)
}

#[test]
fn a_source_and_its_reprint_give_the_same_survivor() {
    let [new, old] = [SOURCE, REPRINT]
        .map(|logged| php_project(logged).judge("").fails(&["below-threshold"]).scores(1, 2));
    let keys = ["file", "line", "column", "original", "replacement", "symbol"];
    assert_eq!(survivor_fields(&new, &keys), json!([["src/Fee.php", 9, 16, ">=", ">", "of"]]));
    assert_eq!(old["survivors"], new["survivors"]);
    for logged in [SOURCE, REPRINT] {
        php_project(logged)
            .replace("src/Fee.php", ">= 1", ">= 2")
            .judge("")
            .is_indeterminate(&["stale"]);
        php_project(logged)
            .replace("src/Fee.php", "class", "// A fee.\nclass")
            .judge("")
            .is_indeterminate(&["stale"]);
    }
}

#[test]
fn a_mutant_reaches_from_its_statement_to_its_change() {
    let project = php_project(SOURCE);
    project.replace("src/Fee.php", ">= 1", ">= 0").commit_to_main();
    project
        .write("src/Fee.php", SOURCE)
        .edit_json(LOG, |log| log["escaped"][0] = entry(SOURCE, 8, "$é >= 1,", ""));
    project.judge("--base main --scope lines").fails(&["below-threshold"]).scores(0, 1);
}

#[test]
fn every_list_is_counted_and_so_are_skipped_mutants() {
    let project = php_project(SOURCE);
    project.edit_json(LOG, |log| {
        for (list, total) in [
            ("killedByStaticAnalysis", "killedByStaticAnalysisCount"),
            ("timeouted", "timeOutCount"),
            ("uncovered", "notCoveredCount"),
            ("syntaxErrors", "syntaxErrorCount"),
            ("errored", "errorCount"),
            ("ignored", "ignoredCount"),
        ] {
            log[list] = json!([entry(SOURCE, 9, "1", list)]);
            log["stats"][total] = json!(1);
        }
        log["stats"]["skippedCount"] = json!(2);
        log["stats"]["totalMutantsCount"] = json!(10);
    });
    let counts = json!({
        "killed": 2, "timeout": 1, "survived": 1, "no_coverage": 1, "unviable": 1, "error": 1,
        "ignored": 1, "pending": 2,
    });
    assert_eq!(project.judge("").is_indeterminate(&["incomplete"])["counts"], counts);
    project
        .edit_json(LOG, |log| log["escaped"] = json!([]))
        .judge("")
        .is_indeterminate(&["bad-input"])
        .mentions("`escapedCount` is 1");
}

#[test]
fn an_untested_file_is_a_gap_even_after_a_clean_exit() {
    let judge =
        |path, source| php_project(SOURCE).write(path, source).judge("--base main --engine-exit 0");
    judge("src/Tax.php", SOURCE).is_indeterminate(&["gap"]).mentions("--with-uncovered");
    judge("src/Rate.php", "<?php interface Rate { function of(): int; }")
        .is_not_applicable("nothing-changed");
    judge("src/Generated/Tax.php", SOURCE).is_not_applicable("no-mutants");
    judge("public/index.php", SOURCE).is_not_applicable("no-mutants");
}

#[test]
fn skipped_mutants_may_be_on_any_changed_line() {
    let project = php_project(SOURCE);
    project.edit_json(LOG, |log| {
        log["stats"]["skippedCount"] = json!(1);
        log["stats"]["totalMutantsCount"] = json!(3);
    });
    project.replace("src/Fee.php", ">= 1", ">= 0").commit_to_main().write("src/Fee.php", SOURCE);
    for scope in ["all", "files", "lines", "change"] {
        let result = project.judge(&format!("--base main --scope {scope} --threshold 0"));
        result.is_indeterminate(&["incomplete"]).mentions("`timeout`");
    }
}

#[test]
fn a_result_without_a_test_run_is_missing_evidence() {
    let judge = |list: &str, output: &str| {
        let set_output = |log: &mut Value| log[list][0]["processOutput"] = json!(output);
        php_project(SOURCE).edit_json(LOG, set_output).judge("--threshold 50")
    };
    judge("escaped", "OK (0 tests, 0 assertions)").is_indeterminate(&["incomplete"]);
    for list in ["escaped", "killed"] {
        judge(list, "PHPUnit 11\n\nNo tests executed!\n")
            .is_indeterminate(&["incomplete"])
            .mentions("no test ran");
    }
    // The mutant made a data provider throw.
    judge("killed", "There was 1 PHPUnit error:\n\nNo tests executed!").passes();
}

#[test]
fn an_untested_method_beside_tested_ones_is_a_gap() {
    let source = SOURCE.replace("    }\n", "    }\n    function tax($a) { return $a * 2; }\n");
    let project = php_project(&source);
    let result = project.write("src/Fee.php", &source).judge("--base main --threshold 50");
    result.is_indeterminate(&["gap"]).mentions_all(&["src/Fee.php", "--with-uncovered"]);
}

#[test]
fn operators_that_infection_leaves_alone_are_no_sign_of_untested_code() {
    let methods = "    }\n    function a($b) { \\assert($b instanceof C); }\n\
        function d($e): int { return $e * $this->f; }\n\
        function g($h) { return [$this->i] + $h; }\n";
    let source = SOURCE.replace("    }\n", methods);
    let project = php_project(&source);
    project.write("src/Fee.php", &source).judge("--base main --threshold 50").passes();
}

#[test]
fn code_outside_classes_needs_no_mutants() {
    let functions = "function twice($a) { return $a * 2; }\n$half = fn ($a) => $a / 2;\n";
    let source = format!("{SOURCE}{functions}");
    let project = php_project(&source);
    project.write("src/helpers.php", format!("<?php\n{functions}")).write("src/Fee.php", &source);
    project
        .judge("--base main --threshold 50")
        .passes()
        .mentions_all(&["twice", "outside methods"]);
}

#[test]
fn a_file_is_excluded_only_if_every_configuration_above_it_excludes_it() {
    let config = |directory: &str, exclude: &str| {
        json!({"source": {"directories": [directory], "excludes": [exclude]}}).to_string()
    };
    for (path, text, is_excluded) in [
        ("infection.json5", config("src", "/Tax\\.php$/"), true),
        ("infection.json5", config("src", ""), false),
        ("infection.json5", config("lib/../src", "*.php"), false),
        ("infection.json", config("lib", "Tax"), false),
        ("src/Shop/infection.json5", config("lib", "Tax"), false),
    ] {
        let project = php_project(SOURCE);
        project.write(path, &text).commit_to_main().write("src/Shop/Tax.php", SOURCE);
        let verdict = if is_excluded { "not-applicable" } else { "indeterminate" };
        assert_eq!(project.judge("--base main")["verdict"], verdict, "{path}: {text}");
    }
}

#[test]
fn a_source_directory_is_production_whatever_its_name() {
    let project = php_project(SOURCE);
    project.replace("infection.json5", "'src'", "'src', 'scripts'").commit_to_main();
    project.write("scripts/Tax.php", SOURCE).judge("--base main").is_indeterminate(&["gap"]);
}

#[test]
fn whatever_decides_which_tests_run_calls_for_a_full_run() {
    let composer = r#"{"autoload-dev": {"files": ["a1"]}, "require": {"b": "2"}, "scripts":
        {"test": "c3", "ci": ["@lint", "phpunit d4"], "lint": "e5", "mutate": ["infection f6"]}}"#;
    let files = [
        ("composer.json", composer),
        ("infection.json5", "{source: {directories: ['src']}, bootstrap: 'qa/mutants.php'}"),
        ("phpunit.xml.dist", "<phpunit bootstrap='qa/boot.php' g='7'/>"),
        ("phpunit.dist.xml", "<phpunit g='7'/>"),
        ("codeception.yml", "extends: qa/base.yml\ng: 7"),
        ("phpspec.yml", "g: 7"),
        ("qa/base.yml", "g: 7"),
        ("qa/boot.php", "<?php require __DIR__ . '/clock.php'; g(7);"),
        ("qa/clock.php", "<?php g(7);"),
        ("qa/mutants.php", "<?php g(7);"),
    ];
    let mode = |path: &str, old: &str| {
        Project::with_files(&files).replace(path, old, "9").select("--base main")["mode"].clone()
    };
    for (path, _) in &files[2..] {
        assert_eq!(mode(path, "7"), "full", "{path}");
    }
    let modes = ["1", "2", "3", "4", "5", "6"].map(|number| mode("composer.json", number));
    assert_eq!(modes, ["full", "skip", "full", "full", "skip", "full"]);
}

#[test]
fn a_containers_folder_is_found_under_any_name() {
    for folder in ["app", "services/billing"] {
        let (manifest, source) =
            (format!("{folder}/composer.json"), format!("{folder}/src/Fee.php"));
        let project = Project::with_files(&[
            (&manifest, "{}"),
            (&source, SOURCE),
            ("out.json", &log(SOURCE)),
        ]);
        let result = project.judge("out.json").fails(&["below-threshold"]);
        assert_eq!(
            (&result["files"][0]["path"], &result["inputs"][0]["root"]),
            (&json!(source), &json!(folder))
        );
    }
}

#[test]
fn a_damaged_log_is_bad_input_and_similar_files_are_ignored() {
    let project = php_project(SOURCE);
    assert_truncation_is_noticed(&project, LOG);
    project
        .copy(LOG, "artifacts/infection-log.json")
        .write(
            "artifacts/infection.json",
            r#"{"source": {"directories": ["src"]}, "logs": {"json": "a.json"}}"#,
        )
        .write(
            "artifacts/summary.json",
            r#"{"stats": {"totalMutantsCount": 2, "killedCount": 1, "escapedCount": 1}}"#,
        )
        .write("artifacts/go-mutesting.json", log(SOURCE).replace("Fee.php", "fee.go"));
    assert_eq!(
        project.judge("artifacts").scores(1, 2).pluck("inputs", "path"),
        json!(["artifacts/infection-log.json"])
    );
}

#[test]
fn the_plugin_passes_the_check() {
    php_project(SOURCE).passes_plugin_check("infection", LOG);
}
