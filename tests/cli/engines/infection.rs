//! The logs are written here, in Infection's format.

use super::{is_missed_when_cut_off, survivors};
use crate::support::*;

const LOG: &str = "infection-log.json";
const SOURCE: &str = "<?php\n\nclass Fee\n{\n\n    public function of(int $é): array\n    {\n        return [\n            $é >= 1,\n        ];\n    }\n}\n";
/// As older versions keep it.
const REPRINT: &str =
    "<?php\n\nclass Fee\n{\n    public function of(int $é) : array\n    {\n        return [$é >= 1];\n    }\n}";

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

/// In Infection's order of keys.
fn log(source: &str) -> String {
    let (escaped, killed) = (entry(source, 9, ">=", ">"), entry(source, 6, "public", "protected"));
    let stats = r#"{"totalMutantsCount":2,"killedCount":1,"notCoveredCount":0,"escapedCount":1,"msi":50.5}"#;
    format!(r#"{{"stats":{stats},"escaped":[{escaped}],"timeouted":[],"killed":[{killed}],"uncovered":[]}}"#)
}

fn project(logged: &str) -> Project {
    let config = "{source: {directories: ['src'], excludes: ['Generated'],}, // A comment.\n}";
    let files = [("composer.json", "{}"), ("infection.json5", config), ("src/Fee.php", SOURCE), (LOG, &log(logged))];
    Project::with(&files)
}

#[test]
fn a_source_and_its_reprint_give_the_same_survivor() {
    let [new, old] = [SOURCE, REPRINT].map(|logged| project(logged).judge("").fails(&["below-threshold"]).scores(1, 2));
    let keys = ["file", "line", "column", "original", "replacement", "symbol"];
    assert_eq!(survivors(&new, &keys), json!([["src/Fee.php", 9, 16, ">=", ">", "of"]]));
    assert_eq!(old["survivors"], new["survivors"]);
    for logged in [SOURCE, REPRINT] {
        project(logged).replace("src/Fee.php", ">= 1", ">= 2").judge("").doubts(&["stale"]);
        project(logged).replace("src/Fee.php", "class", "// A fee.\nclass").judge("").doubts(&["stale"]);
    }
}

#[test]
fn a_mutant_reaches_from_its_statement_to_its_change() {
    let project = project(SOURCE);
    project.replace("src/Fee.php", ">= 1", ">= 0").commit().git(&["branch", "--force", "main"]);
    project.write("src/Fee.php", SOURCE).edit_json(LOG, |it| it["escaped"][0] = entry(SOURCE, 8, "$é >= 1,", ""));
    project.judge("--base main --scope lines").fails(&["below-threshold"]).scores(0, 1);
}

#[test]
fn every_list_is_counted_and_so_is_what_is_never_listed() {
    let project = project(SOURCE);
    project.edit_json(LOG, |it| {
        for (list, total) in [
            ("killedByStaticAnalysis", "killedByStaticAnalysisCount"),
            ("timeouted", "timeOutCount"),
            ("uncovered", "notCoveredCount"),
            ("syntaxErrors", "syntaxErrorCount"),
            ("errored", "errorCount"),
            ("ignored", "ignoredCount"),
        ] {
            (it[list], it["stats"][total]) = (json!([entry(SOURCE, 9, "1", list)]), json!(1));
        }
        (it["stats"]["skippedCount"], it["stats"]["totalMutantsCount"]) = (json!(2), json!(10));
    });
    let counts = json!({
        "killed": 2, "timeout": 1, "survived": 1, "no_coverage": 1, "unviable": 1, "error": 1, "ignored": 3, "pending": 0
    });
    assert_eq!(project.judge("").warns(&["skipped"])["counts"], counts);
    project.judge("--target src/Fee.php").fails(&["below-threshold"]).scores(3, 5);
    project.edit_json(LOG, |it| it["escaped"] = json!([])).judge("").doubts(&["bad-input"]).says("`escapedCount` is 1");
}

#[test]
fn an_untested_file_is_a_gap_even_after_a_clean_exit() {
    let judge = |path, source| project(SOURCE).write(path, source).judge("--base main --engine-exit 0");
    judge("src/Tax.php", SOURCE).doubts(&["gap"]).says("--with-uncovered");
    judge("src/Rate.php", "<?php interface Rate { function of(): int; }").skips("nothing-changed");
    judge("src/Generated/Tax.php", SOURCE).skips("no-mutants");
    judge("public/index.php", SOURCE).skips("no-mutants");
}

#[test]
fn a_containers_folder_is_found_under_any_name() {
    for folder in ["app", "services/billing"] {
        let (manifest, source) = (format!("{folder}/composer.json"), format!("{folder}/src/Fee.php"));
        let project = Project::with(&[(&manifest, "{}"), (&source, SOURCE), ("out.json", &log(SOURCE))]);
        let result = project.judge("out.json").fails(&["below-threshold"]);
        assert_eq!((&result["files"][0]["path"], &result["inputs"][0]["root"]), (&json!(source), &json!(folder)));
    }
}

#[test]
fn a_damaged_log_is_an_error_and_its_lookalikes_are_none() {
    let project = project(SOURCE);
    is_missed_when_cut_off(&project, LOG);
    project
        .copy(LOG, "artifacts/infection-log.json")
        .write("artifacts/infection.json", r#"{"source": {"directories": ["src"]}, "logs": {"json": "a.json"}}"#)
        .write("artifacts/summary.json", r#"{"stats": {"totalMutantsCount": 2, "killedCount": 1, "escapedCount": 1}}"#)
        .write("artifacts/go-mutesting.json", log(SOURCE).replace("Fee.php", "fee.go"));
    assert_eq!(
        project.judge("artifacts").scores(1, 2).column("inputs", "path"),
        json!(["artifacts/infection-log.json"])
    );
}

#[test]
fn the_plugin_conforms() {
    project(SOURCE).conforms("infection", LOG);
}
