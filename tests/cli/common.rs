//! The common report, as output and as input.

use crate::support::*;

const EXPORT: &str = "../common.json";

/// Exports with `evidence` and `options`, and reads the export with `options` alone.
#[track_caller]
fn round_trip(project: &Project, evidence: &str, options: &str) -> Verdict {
    let original = project.judge(&format!("{evidence} {options} --out common={EXPORT}"));
    let export = serde_json::from_str(&project.read(EXPORT)).unwrap();
    jsonschema::validate(&read_json("schemas/common.schema.json"), &export).unwrap();
    let again = project.judge(&format!("{EXPORT} {options}"));
    for key in ["verdict", "counts", "survivors", "files"] {
        assert_eq!(again[key], original[key], "{key}");
    }
    again
}

#[test]
fn an_export_gives_the_same_verdict_counts_and_ids() {
    let shop = Project::shop();
    for options in ["", "--base main", "--base main --scope lines", "--threshold 70", "--target cart.ts"] {
        let ids = round_trip(&shop, "", options).column("survivors", "id");
        assert_eq!(Project::folder().write("a.json", shop.read(EXPORT)).judge("a.json").column("survivors", "id"), ids);
    }
    round_trip(&shop, "", "").scores(221, 295).warns(&[]);
    assert_eq!(shop.judge(&format!("{EXPORT} --engine mutmut"))["counts"], shop.judge("--engine mutmut")["counts"]);

    let config = "[[engine]]\nname = 'stryker'\nroot = 'web'\n[[rule]]\nengine = 'stryker'\nmax_survivors = 0";
    shop.write("mutjury.toml", config);
    round_trip(&shop, "web billing pricing", "--base main").fails(&[
        "below-threshold",
        "too-many-survivors",
        "below-threshold",
    ]);
}

#[test]
fn a_twin_outside_the_changed_lines_keeps_its_part_in_an_id() {
    let line = "if (x < 0) stop();\n";
    let project = Project::with(&[("src/a.ts", &format!("{line}f();\n"))]);
    project.append("src/a.ts", line).report(REPORT, &[("src/a.ts", "S.S")]);
    round_trip(&project, "", "--base main --scope lines").scores(0, 1);
    // It is no evidence about the lines that it left out.
    project.write("../top.diff", format!("--- a/src/a.ts\n+++ b/src/a.ts\n@@ -0,0 +1 @@\n+{line}"));
    project.judge(&format!("{EXPORT} --diff ../top.diff --scope lines")).doubts(&["gap"]);
}

#[test]
fn an_export_launders_nothing() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "KK")]);
    round_trip(&project, "", "").passes();
    project.append("src/b.ts", "f();").judge(&format!("{EXPORT} --base main")).doubts(&["gap"]);
    project.append("src/a.ts", "f();").judge(EXPORT).doubts(&["stale"]);
    round_trip(&project, "", "").doubts(&["incomplete"]).says("is stale");
    round_trip(&project, "lost.json", "").doubts(&["incomplete"]).says("lost.json");
}

#[test]
fn what_a_clean_exit_vouched_for_stays_vouched() {
    let project = Project::package();
    project.append("src/a.ts", "f();").append("src/b.ts", "f();").report(REPORT, &[("src/a.ts", "KK")]);
    round_trip(&project, "--engine-exit 0", "--base main").passes();
}

#[test]
fn a_tally_stays_a_tally() {
    let log = "Found 3 mutants to test\nok       Unmutated baseline\n3 mutants tested in 1m: 2 caught, 1 unviable\n";
    round_trip(Project::shop().write("pricing/run.log", log), "pricing/run.log", "").passes().scores(2, 2);
}

#[test]
fn the_manuals_script_stands_in_for_a_plugin() {
    let manual = read_own("docs/common.md");
    let example = manual.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    jsonschema::validate(&read_json("schemas/common.schema.json"), &serde_json::from_str(example).unwrap()).unwrap();

    let project = Project::with(&[("app/lib/price.rb", "def price(count)\n  count >= 10 ? 9 : 10\nend\n")]);
    project.write("../a.json", example).append("app/lib/price.rb", "# more\n");
    let result = project.judge("../a.json --base main").fails(&["below-threshold"]).scores(1, 2);
    let survivor = &result["survivors"][0];
    assert_eq!([&survivor["file"], &survivor["hint"]], ["app/lib/price.rb", "test the case where count equals 10"]);

    project.write("mutjury.toml", "threshold = 0\n[[rule]]\nengine = 'mine'\nmax_survivors = 0");
    project.judge("../a.json").fails(&["too-many-survivors"]);
}

#[test]
fn a_slip_in_a_scripts_output_is_named() {
    let project = Project::package();
    let refuses =
        |text: &str, words: &str| _ = project.write("a.json", text).judge("a.json").doubts(&["bad-input"]).says(words);
    let with =
        |mutant: &str| format!(r#"{{"files": [{{"path": "src/a.ts", "mutants": [{mutant}]}}], "mutjury_common": 1}}"#);
    project.write("a.json", with(r#"{"status": "killed"}"#)).judge("a.json").passes();
    refuses(&with(r#"{"status": "dead"}"#), "unknown variant `dead`");
    refuses(&with(r#"{"status": "killed", "row": 1}"#), "unknown field `row`");
    refuses(&with(r#"{"status": "killed", "line": 0}"#), "nonzero");
    refuses(&with(r#"{"status": "killed"}"#)[..64], "cut off");
    refuses(r#"{"mutjury_common": 2, "files": []}"#, "upgrade mutjury");
    refuses(r#"{"mutjury_common": 1}"#, "no `files`");
    refuses(r#"{"unfinshed": "x", "mutjury_common": 1, "files": []}"#, "unknown key `unfinshed`");
    project.write("a.json", r#"{"mutjury_common": 1, "baseline": "failed", "files": []}"#);
    project.judge("a.json").doubts(&["tests-red"]);
}

#[test]
fn a_change_in_an_unknown_language_does_not_excuse_a_script_that_failed() {
    let project = Project::with(&[("lib/a.rb", "a\n"), ("lib/b.rb", "b\n")]);
    let judge = |text: &str| project.write("../a.json", text).judge("../a.json --base main");
    let red = r#"{"mutjury_common": 1, "baseline": "failed", "files": []}"#;
    project.write("README.md", "Words");
    judge(red).skips("nothing-changed");

    project.write("lib/a.rb", "changed\n");
    judge(red).doubts(&["tests-red"]);
    judge(&red[..30]).doubts(&["bad-input"]);
    project.judge("- --base main").doubts(&["bad-input"]);
    let of = |path| json!({"mutjury_common": 1, "files": [{"path": path, "mutants": [{"status": "killed"}]}]});
    judge(&of("lib/a.rb").to_string()).passes();
    judge(&of("lib/b.rb").to_string()).doubts(&["gap"]).says("lib/a.rb");

    project.write("mutjury.toml", "[[engine]]\nname = 'common'\nreports = ['lost.json']");
    project.judge("--base main --scope files").doubts(&["bad-input"]).says("lost.json");
}

#[test]
fn what_an_engine_had_no_cause_to_mutate_stays_excused() {
    let project = Project::case("mutasaurus/text-report");
    project.write("src/name.ts", "export const name = (b) => f(b);\n");
    round_trip(&project, "reports/results.json", "--base main").skips("no-mutants");

    let shop = Project::shop();
    let options = "--base main --scope lines";
    let (original, again) = (shop.judge(options), round_trip(&shop, "", options));
    assert_eq!((&again["unmeasured"], &again["packages"]), (&original["unmeasured"], &original["packages"]));
}
