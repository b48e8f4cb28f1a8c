//! Thresholds, rules and the order of verdicts.

use crate::support::*;

fn with_statuses(statuses: &str) -> Project {
    let project = Project::with_files(&[("src/a.ts", &typescript("a", statuses.len()))]);
    project.write_report(REPORT, &[("src/a.ts", statuses)]);
    project
}

fn with_score(killed: usize, valid: usize) -> Project {
    with_statuses(&("K".repeat(killed) + &"S".repeat(valid - killed)))
}

#[test]
fn arithmetic_is_exact() {
    let result = with_score(19_999, 20_000)
        .judge("--threshold 100")
        .fails(&["below-threshold"])
        .mentions("99.99%");
    assert_eq!((&result["score"], &result["kills_needed"]), (&json!(99.99), &json!(1)));

    let project = with_score(57, 100);
    project.judge("--threshold 57").passes();
    project.judge("--threshold 57.000001").fails(&["below-threshold"]);
    project.write("mutjury.toml", "threshold = 57.0").judge("").passes();
}

#[test]
fn a_score_is_not_rounded_up_to_a_threshold_that_it_misses() {
    let project = with_score(2, 3);
    assert_eq!(project.judge("--threshold 66").passes()["score"], 66.67);
    assert_eq!(project.judge("--threshold 66.67").fails(&["below-threshold"])["score"], 66.66);
}

#[test]
fn only_detected_mutants_and_survivors_are_scored() {
    let result = with_statuses("KKKTSNUEI").judge("").fails(&["below-threshold"]).scores(4, 6);
    assert_eq!(result["kills_needed"], 1);
    with_statuses("UI").judge("").is_not_applicable("no-mutants");
    with_statuses("KKKP")
        .judge("")
        .is_indeterminate(&["incomplete"])
        .scores(3, 3)
        .mentions("3 of 4");
}

#[test]
fn mostly_errors_or_unviable_mutants_are_indeterminate() {
    with_statuses("KEE")
        .judge("")
        .is_indeterminate(&["mostly-broken"])
        .mentions_all(&["in scope", "1 tested", "2 errors"]);
    with_statuses("KE").judge("").passes();
    with_statuses(&"U".repeat(10)).judge("").is_indeterminate(&["mostly-broken"]);
    with_statuses(&("U".repeat(9) + "II")).judge("").is_not_applicable("no-mutants");
}

#[test]
fn a_pass_that_depends_on_timeouts_says_so() {
    with_statuses("KKKTS").judge("").passes().warns(&["depends-on-timeouts"]);
    with_statuses("KKKKT").judge("").passes().warns(&[]);
    with_statuses("KT").judge("--threshold 60").passes().warns(&["depends-on-timeouts"]);
    with_statuses("KT").judge("--max-survivors 0").passes().warns(&["depends-on-timeouts"]);
}

#[test]
fn every_gate_that_is_set_must_hold() {
    let project = Project::package();
    project
        .write_report(REPORT, &[("src/a.ts", "KKKKKKKKKK"), ("src/b.ts", "KKKKKKSSSS")])
        .judge("")
        .passes();
    let result = project.judge("--threshold 85 --file-threshold 80 --max-survivors 1");
    let result = result
        .fails(&["below-threshold", "below-file-threshold", "too-many-survivors"])
        .mentions("src/b.ts (kill 2 more)");
    assert_eq!(result["kills_needed"], 3);
    project.judge("--file-threshold 60").passes();
    assert_eq!(
        project.judge("--file-threshold 80").fails(&["below-file-threshold"])["kills_needed"],
        2
    );
}

#[test]
fn any_gate_but_a_rule_replaces_the_default_threshold() {
    let project = with_score(1, 2);
    assert_eq!(project.judge("--max-survivors 1").passes()["threshold"], Value::Null);
    project
        .write("mutjury.toml", "[[rule]]\nmax_survivors = 1")
        .judge("")
        .fails(&["below-threshold"]);
}

#[test]
fn a_flag_overrides_only_its_own_key_of_the_configuration() {
    let project = with_score(1, 2);
    project
        .write("mutjury.toml", "threshold = 90\nmax_survivors = 0")
        .judge("--threshold 50")
        .fails(&["too-many-survivors"]);
    project.write("other.toml", "threshold = 10").judge("--config other.toml").passes();
}

#[test]
fn a_rule_gates_the_mutants_that_it_matches() {
    let shop = Project::shop();
    let with_rule = |rule: &str| {
        shop.write("mutjury.toml", format!("threshold = 0\n[[rule]]\n{rule}")).judge("")
    };
    with_rule("paths = ['pricing/crates/money']\nmax_survivors = 1").passes();
    with_rule("paths = ['pricing/**']\nmax_survivors = 1")
        .fails(&["too-many-survivors"])
        .mentions_all(&["pricing/**", "19"]);
    with_rule("engine = 'stryker'\nthreshold = 79")
        .fails(&["below-threshold"])
        .mentions("85 of 108");
    with_rule("engine = 'mutmut'\npaths = ['web/**']\nthreshold = 100").passes();
    with_rule("paths = ['src/**']\nthreshold = 100").passes().warns(&["unused-glob"]);
}

#[test]
fn touching_a_test_never_turns_a_red_change_green() {
    let project = Project::package();
    project.write("src/new.ts", typescript("n", 2)).write_report(
        REPORT,
        &[("src/a.ts", "KKKKKKKKKK"), ("src/b.ts", "K"), ("src/new.ts", "KS")],
    );
    project.judge("--base main").fails(&["below-threshold"]).scores(1, 2);
    let widened = project.append("test/a.test.ts", "// touched").judge("--base main");
    let widened = widened.fails(&["below-threshold"]).scores(12, 13).mentions("changed files");
    assert_eq!(widened["scope"]["mode"], "all");
}

#[test]
fn advisory_exits_0_on_a_fail_but_not_on_indeterminate() {
    assert!(with_statuses("S").run("report --advisory").exits(0).stdout.starts_with("FAIL"));
    with_statuses("P").run("report --advisory").exits(3);
}

#[test]
fn a_tally_decides_only_the_gates_that_need_no_location() {
    let project = Project::recorded_run("cargo-mutants/sweep-logs");
    let target = "artifacts --target crates/crc-8/src/lib.rs";
    project.judge(target).is_indeterminate(&["cannot-attribute"; 6]);
    let result =
        project.judge(&format!("{target} --max-survivors 0")).fails(&["too-many-survivors"]);
    assert_eq!(result["score"], Value::Null, "the file's kills are unknown");
    project.judge("artifacts --file-threshold 10").is_indeterminate(&["cannot-attribute"; 6]);
}

#[test]
fn a_tally_does_not_affect_a_gate_on_another_language() {
    let project = Project::recorded_run("cargo-mutants/sweep-logs");
    project.write("src/a.ts", typescript("a", 1)).write_report("web.json", &[("src/a.ts", "K")]);
    project.judge("artifacts web.json --target a.ts").passes();
    project
        .write("mutjury.toml", "threshold = 70\n[[rule]]\npaths = ['src']\nthreshold = 100")
        .judge("artifacts web.json")
        .passes();
}

#[test]
fn a_bad_flag_is_a_usage_error() {
    let project = with_statuses("K");
    for flags in [
        "--threshold 101",
        "--threshold NaN",
        "--threshold=-1",
        "--lane a-->b",
        "--out yaml=x",
        "--base a --diff b",
    ] {
        project.run(&format!("report {flags}")).is_usage_error("error");
    }
    project.run("report --config nowhere.toml").is_usage_error("nowhere.toml");
    project.run("report -C nowhere").is_usage_error("nowhere");
}

#[test]
fn a_bad_configuration_is_a_usage_error() {
    let project = with_statuses("K");
    for (config, message) in [
        ("treshold = 80", "unknown field `treshold`"),
        ("threshold = 180", "from 0 to 100"),
        ("[scope]\nexclude = ['a[']", "unclosed character class"),
        ("[scope]\nproduction = ['source/**']", "matches no source file"),
        ("[scope]\nproduction = ['reports/**']", "matches no source file"),
        ("[scope]\nexclude = ['']", "empty or negated"),
        ("[scope]\nproduction = ['src', '!src/gen']", "empty or negated"),
        ("[[rule]]\npaths = []\nthreshold = 1", "empty list of paths"),
        ("[[rule]]\npaths = ['src/**']", "has no gate"),
        ("[[rule]]\nengine = 'striker'\nthreshold = 1", "no engine named striker"),
        ("[[engine]]\nname = 'stryker'\nroot = 'wbe'", "wbe is not a folder"),
    ] {
        project.write("mutjury.toml", config).run("report").is_usage_error(message);
    }
}

#[test]
fn a_misspelt_engine_in_a_rule_is_an_error_even_if_another_engine_is_judged() {
    let shop = Project::shop();
    shop.write("mutjury.toml", "threshold = 0\n[[rule]]\nengine = 'striker'\nmax_survivors = 0");
    shop.run("report --engine stryker").is_usage_error("no engine named striker");
    shop.replace("mutjury.toml", "striker", "mutmut").judge("--engine stryker").passes();
}

#[test]
fn a_misspelt_engine_in_a_rule_is_an_error_even_if_there_is_nothing_to_judge() {
    let project = Project::package();
    project.write("mutjury.toml", "[[rule]]\nengine = 'striker'\nthreshold = 1").commit_to_main();
    project.write("README.md", "Words.").run("report --base main").is_usage_error("striker");
    // A common report could have named that engine.
    project.judge("missing.json --base main").is_not_applicable("nothing-changed");
}

#[test]
fn touching_a_test_does_not_hide_that_the_changed_files_are_broken() {
    let project = Project::package();
    project.append("src/b.ts", "f();").append("test/a.test.ts", "// touched");
    project.write_report(REPORT, &[("src/a.ts", "KKKKKKKKKK"), ("src/b.ts", "EE")]);
    project.judge("--base main").is_indeterminate(&["mostly-broken"]).mentions("changed files");
    project.judge("--base main --scope all").passes();
}

#[test]
fn only_the_input_that_left_a_mutant_in_scope_unjudged_is_incomplete() {
    let project = Project::package();
    project
        .write_report("one.json", &[("src/a.ts", "K")])
        .write_report("two.json", &[("src/a.ts", ".P"), ("src/b.ts", "K")]);
    project
        .judge("one.json two.json --target a.ts")
        .is_indeterminate(&["incomplete"])
        .mentions("two.json");
    project.judge("one.json two.json --target b.ts").passes();
    project.judge("two.json --engine-exit 9").is_indeterminate(&["engine-failed"]);
}

#[test]
fn each_glob_that_matches_no_source_is_warned_of() {
    let shop = Project::shop();
    shop.write(
        "mutjury.toml",
        "[scope]\nproduction = ['web/src', 'pricng/**']\n[[rule]]\npaths = ['web/*']\n\
         threshold = 1",
    );
    shop.judge("").warns(&["unused-glob"; 2]).mentions("pricng/**").mentions("web/*");
}
