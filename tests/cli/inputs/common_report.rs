//! The common report, as output and as input.

use crate::support::*;

const EXPORT: &str = "../common.json";

/// Exports a common report with `evidence` and `options`, and judges the export with `options`
/// alone. Asserts that both results agree, and returns the second.
#[track_caller]
fn round_trip(project: &Project, evidence: &str, options: &str) -> JsonResult {
    let original = project.judge(&format!("{evidence} {options} --out common={EXPORT}"));
    let export = project.parse_json(EXPORT);
    jsonschema::validate(&read_repo_json("schemas/common.schema.json"), &export).unwrap();
    let again = project.judge(&format!("{EXPORT} {options}"));
    for key in ["verdict", "counts", "survivors", "files"] {
        assert_eq!(again[key], original[key], "{key}");
    }
    again
}

#[test]
fn an_export_gives_the_same_verdict_counts_and_ids() {
    let shop = Project::shop();
    for options in
        ["", "--base main", "--base main --scope lines", "--threshold 70", "--target cart.ts"]
    {
        let ids = round_trip(&shop, "", options).pluck("survivors", "id");
        assert_eq!(
            Project::folder()
                .write("a.json", shop.read(EXPORT))
                .judge("a.json")
                .pluck("survivors", "id"),
            ids
        );
    }
}

#[test]
fn an_export_keeps_the_engine_of_each_mutant() {
    let shop = Project::shop();
    round_trip(&shop, "", "").scores(221, 295).warns(&[]);
    assert_eq!(
        shop.judge(&format!("{EXPORT} --engine mutmut"))["counts"],
        shop.judge("--engine mutmut")["counts"]
    );

    let config = "[[engine]]\nname = 'stryker'\nroot = 'web'\n[[rule]]\nengine = 'stryker'\n\
        max_survivors = 0";
    shop.write("mutjury.toml", config);
    round_trip(&shop, "web billing pricing", "--base main")
        .fails(&["below-threshold", "too-many-survivors"]);
}

#[test]
fn an_export_of_changed_lines_keeps_ids_and_covers_no_other_lines() {
    let line = "if (x < 0) stop();\n";
    let project = Project::with_files(&[("src/a.ts", &format!("{line}f();\n"))]);
    project.append("src/a.ts", line).write_report(REPORT, &[("src/a.ts", "S.S")]);
    round_trip(&project, "", "--base main --scope lines").scores(0, 1);
    // The export is no evidence about the identical first line, which it left out.
    project.write("../top.diff", format!("--- a/src/a.ts\n+++ b/src/a.ts\n@@ -0,0 +1 @@\n+{line}"));
    project.judge(&format!("{EXPORT} --diff ../top.diff --scope lines")).is_indeterminate(&["gap"]);
}

#[test]
fn an_export_hides_no_gap_staleness_or_lost_input() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "KK")]);
    round_trip(&project, "", "").passes();
    project
        .append("src/b.ts", "f();")
        .judge(&format!("{EXPORT} --base main"))
        .is_indeterminate(&["gap"]);
    project.append("src/a.ts", "f();").judge(EXPORT).is_indeterminate(&["stale"]);
    round_trip(&project, "", "").is_indeterminate(&["incomplete"]).mentions("stale");
    round_trip(&project, "lost.json", "").is_indeterminate(&["incomplete"]).mentions("lost.json");
}

#[test]
fn an_export_keeps_the_files_that_a_clean_exit_covered() {
    let project = Project::package();
    project
        .append("src/a.ts", "f();")
        .append("src/b.ts", "f();")
        .write_report(REPORT, &[("src/a.ts", "KK")]);
    round_trip(&project, "--engine-exit 0", "--base main").passes();
}

#[test]
fn an_export_keeps_a_tally() {
    let log = "Found 3 mutants to test\nok       Unmutated baseline\n\
        3 mutants tested in 1m: 2 caught, 1 unviable\n";
    round_trip(Project::shop().write("pricing/run.log", log), "pricing/run.log", "")
        .passes()
        .scores(2, 2);
}

#[test]
fn the_example_in_the_manual_is_a_working_report() {
    let manual = read_repo_file("docs/common.md");
    let example = manual.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    jsonschema::validate(
        &read_repo_json("schemas/common.schema.json"),
        &serde_json::from_str(example).unwrap(),
    )
    .unwrap();

    let project = Project::with_files(&[(
        "app/lib/price.rb",
        "def price(count)\n  count >= 10 ? 9 : 10\nend\n",
    )]);
    project.write("../a.json", example).append("app/lib/price.rb", "# more\n");
    let result = project.judge("../a.json --base main").fails(&["below-threshold"]).scores(1, 2);
    let survivor = &result["survivors"][0];
    assert_eq!(
        [&survivor["file"], &survivor["hint"]],
        ["app/lib/price.rb", "test the case where count equals 10, and assert the exact result"]
    );

    project.write("mutjury.toml", "threshold = 0\n[[rule]]\nengine = 'mine'\nmax_survivors = 0");
    project.judge("../a.json").fails(&["too-many-survivors"]);
}

#[test]
fn a_mistake_in_a_common_report_is_named() {
    let project = Project::package();
    let with_mutant = |mutant: &str| {
        let file = format!(r#"{{"path": "src/a.ts", "mutants": [{mutant}]}}"#);
        format!(r#"{{"files": [{file}], "mutjury_common": 1}}"#)
    };
    let valid = with_mutant(r#"{"status": "killed"}"#);
    project.write("a.json", &valid).judge("a.json").passes();
    for (text, message) in [
        (with_mutant(r#"{"status": "dead"}"#), "unknown variant `dead`"),
        (with_mutant(r#"{"status": "killed", "row": 1}"#), "unknown field `row`"),
        (with_mutant(r#"{"status": "killed", "line": 0}"#), "nonzero"),
        (valid[..64].into(), "cut off"),
        (r#"{"mutjury_common": 2, "files": []}"#.into(), "upgrade mutjury"),
        (r#"{"mutjury_common": 1}"#.into(), "`files`"),
        (r#"{"unfinshed": "x", "mutjury_common": 1, "files": []}"#.into(), "`unfinshed`"),
    ] {
        project
            .write("a.json", text)
            .judge("a.json")
            .is_indeterminate(&["bad-input"])
            .mentions(message);
    }
}

#[test]
fn a_common_report_can_say_that_the_tests_failed() {
    let project = Project::package();
    project.write("a.json", r#"{"mutjury_common": 1, "baseline": "failed", "files": []}"#);
    project.judge("a.json").is_indeterminate(&["tests-red"]);
}

#[test]
fn a_change_in_an_unknown_language_needs_a_sound_common_report() {
    let project = Project::with_files(&[("lib/a.rb", "a\n"), ("lib/b.rb", "b\n")]);
    let judge = |text: &str| project.write("../a.json", text).judge("../a.json --base main");
    let red = r#"{"mutjury_common": 1, "baseline": "failed", "files": []}"#;
    project.write("README.md", "Words");
    judge(red).is_not_applicable("nothing-changed");

    project.write("lib/a.rb", "changed\n");
    judge(red).is_indeterminate(&["tests-red"]);
    judge(&red[..30]).is_indeterminate(&["bad-input"]);
    project.judge("- --base main").is_indeterminate(&["bad-input"]);
    let report_on = |path| {
        json!({
            "mutjury_common": 1,
            "files": [{"path": path, "mutants": [{"status": "killed"}]}],
        })
    };
    judge(&report_on("lib/a.rb").to_string()).passes();
    judge(&report_on("lib/b.rb").to_string()).is_indeterminate(&["gap"]).mentions("lib/a.rb");

    project.write("mutjury.toml", "[[engine]]\nname = 'common'\nreports = ['lost.json']");
    project
        .judge("--base main --scope files")
        .is_indeterminate(&["bad-input"])
        .mentions("lost.json");
}

#[test]
fn an_export_keeps_a_file_with_nothing_to_mutate_exempt() {
    let project = Project::recorded_run("mutasaurus/text-report");
    project.write("src/name.ts", "export const name = (b) => f(b);\n");
    round_trip(&project, "reports/results.json", "--base main").is_not_applicable("no-mutants");
}

#[test]
fn an_export_keeps_unmeasured_files_and_packages() {
    let shop = Project::shop();
    let options = "--base main --scope lines";
    let (original, again) = (shop.judge(options), round_trip(&shop, "", options));
    assert_eq!(
        (&again["unmeasured"], &again["packages"]),
        (&original["unmeasured"], &original["packages"])
    );
}
