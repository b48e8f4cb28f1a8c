//! Thresholds, rules and the order of verdicts.

use crate::support::*;

fn scored(statuses: &str) -> Project {
    let project = Project::with(&[("src/a.ts", &code("a", statuses.len()))]);
    project.report(REPORT, &[("src/a.ts", statuses)]);
    project
}

fn killed_of(killed: usize, valid: usize) -> Project {
    scored(&("K".repeat(killed) + &"S".repeat(valid - killed)))
}

#[test]
fn arithmetic_is_exact() {
    let result = killed_of(19_999, 20_000).judge("--threshold 100").fails(&["below-threshold"]).says("99.99%");
    assert_eq!((&result["score"], &result["kills_needed"]), (&json!(99.99), &json!(1)));

    let project = killed_of(57, 100);
    project.judge("--threshold 57").passes();
    project.judge("--threshold 57.000001").fails(&["below-threshold"]);
    project.write("mutjury.toml", "threshold = 57.0").judge("").passes();
}

#[test]
fn a_score_is_not_rounded_up_to_a_bar_that_it_misses() {
    let project = killed_of(2, 3);
    assert_eq!(project.judge("--threshold 66").passes()["score"], 66.67);
    assert_eq!(project.judge("--threshold 66.67").fails(&["below-threshold"])["score"], 66.66);
}

#[test]
fn only_detected_mutants_and_survivors_are_scored() {
    let result = scored("KKKTSNUEI").judge("").fails(&["below-threshold"]).scores(4, 6);
    assert_eq!(result["kills_needed"], 1);
    scored("UI").judge("").skips("no-mutants");
    scored("KKKP").judge("").doubts(&["incomplete"]).scores(3, 3).says("3 of 4 planned mutants were judged");
}

#[test]
fn an_engine_that_is_mostly_broken_gives_no_verdict() {
    scored("KEE").judge("").doubts(&["mostly-broken"]).says("in scope are 1 valid against 2 errors");
    scored("KE").judge("").passes();
    scored(&"U".repeat(10)).judge("").doubts(&["mostly-broken"]);
    scored(&("U".repeat(9) + "II")).judge("").skips("no-mutants");
}

#[test]
fn a_pass_that_depends_on_timeouts_says_so() {
    scored("KKKTS").judge("").passes().warns(&["depends-on-timeouts"]);
    scored("KKKKT").judge("").passes().warns(&[]);
    scored("KT").judge("--threshold 60").passes().warns(&["depends-on-timeouts"]);
    scored("KT").judge("--max-survivors 0").passes().warns(&["depends-on-timeouts"]);
}

#[test]
fn every_gate_that_is_set_must_hold() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "KKKKKKKKKK"), ("src/b.ts", "KKKKKKSSSS")]).judge("").passes();
    let result = project.judge("--threshold 85 --file-threshold 80 --max-survivors 1");
    let result =
        result.fails(&["below-threshold", "below-file-threshold", "too-many-survivors"]).says("src/b.ts (kill 2)");
    assert_eq!(result["kills_needed"], 3);
    project.judge("--file-threshold 60").passes();
    assert_eq!(project.judge("--file-threshold 80").fails(&["below-file-threshold"])["kills_needed"], 2);
}

#[test]
fn the_default_threshold_gives_way_to_any_gate_but_a_rule() {
    let project = killed_of(1, 2);
    assert_eq!(project.judge("--max-survivors 1").passes()["threshold"], Value::Null);
    project.write("mutjury.toml", "[[rule]]\nmax_survivors = 1").judge("").fails(&["below-threshold"]);
    project
        .write("mutjury.toml", "threshold = 90\nmax_survivors = 0")
        .judge("--threshold 50")
        .fails(&["too-many-survivors"]);
    project.write("other.toml", "threshold = 10").judge("--config other.toml").passes();
}

#[test]
fn a_rule_gates_the_mutants_that_it_matches() {
    let shop = Project::shop();
    let with_rule = |rule: &str| shop.write("mutjury.toml", format!("threshold = 0\n[[rule]]\n{rule}")).judge("");
    with_rule("paths = ['pricing/crates/money']\nmax_survivors = 1").passes();
    with_rule("paths = ['pricing/**']\nmax_survivors = 1")
        .fails(&["too-many-survivors"])
        .says("in pricing/** leave 19");
    with_rule("engine = 'stryker'\nthreshold = 79").fails(&["below-threshold"]).says("(85 of 108)");
    with_rule("engine = 'mutmut'\npaths = ['web/**']\nthreshold = 100").passes();
    with_rule("paths = ['src/**']\nthreshold = 100").passes().warns(&["unused-glob"]);
}

#[test]
fn touching_a_test_never_turns_a_red_change_green() {
    let project = Project::package();
    project
        .write("src/new.ts", code("n", 2))
        .report(REPORT, &[("src/a.ts", "KKKKKKKKKK"), ("src/b.ts", "K"), ("src/new.ts", "KS")]);
    project.judge("--base main").fails(&["below-threshold"]).scores(1, 2);
    let widened = project.append("test/a.test.ts", "// touched").judge("--base main");
    assert_eq!(widened.fails(&["below-threshold"]).scores(12, 13).says("of the changed files")["scope"]["mode"], "all");
}

#[test]
fn advisory_forgives_a_fail_and_nothing_else() {
    assert!(scored("S").run("report --advisory").exits(0).stdout.starts_with("FAIL"));
    scored("P").run("report --advisory").exits(3);
}

#[test]
fn a_tally_serves_only_the_gates_that_need_no_location() {
    let project = Project::case("cargo-mutants/sweep-logs");
    let target = "artifacts --target crates/crc-8/src/lib.rs";
    project.judge(target).doubts(&["cannot-attribute"; 6]);
    let result = project.judge(&format!("{target} --max-survivors 0")).fails(&["too-many-survivors"]);
    assert_eq!(result["score"], Value::Null, "the file's kills are unknown");
    project.judge("artifacts --file-threshold 10").doubts(&["cannot-attribute"; 6]);
    project.write("src/a.ts", code("a", 1)).report("web.json", &[("src/a.ts", "K")]);
    project.judge("artifacts web.json --target a.ts").passes();
    project
        .write("mutjury.toml", "threshold = 70\n[[rule]]\npaths = ['src']\nthreshold = 100")
        .judge("artifacts web.json")
        .passes();
}

#[test]
fn bad_flags_and_configuration_are_misuse() {
    let project = scored("K");
    for flags in
        ["--threshold 101", "--threshold NaN", "--threshold=-1", "--lane a-->b", "--out yaml=x", "--base a --diff b"]
    {
        project.run(&format!("report {flags}")).refuses("error");
    }
    project.run("report --config nowhere.toml").refuses("nowhere.toml");
    project.run("report -C nowhere").refuses("nowhere");
    for (config, words) in [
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
        ("[[engine]]\nname = 'stryker'\nroot = 'wbe'", "wbe is no folder"),
    ] {
        project.write("mutjury.toml", config).run("report").refuses(words);
    }
}

#[test]
fn a_slip_in_a_rules_engine_is_refused_when_one_engine_is_judged() {
    let shop = Project::shop();
    shop.write("mutjury.toml", "threshold = 0\n[[rule]]\nengine = 'striker'\nmax_survivors = 0");
    shop.run("report --engine stryker").refuses("no engine named striker");
    shop.replace("mutjury.toml", "striker", "mutmut").judge("--engine stryker").passes();
}

#[test]
fn touching_a_test_does_not_hide_that_the_changed_files_are_broken() {
    let project = Project::package();
    project.append("src/b.ts", "f();").append("test/a.test.ts", "// touched");
    project.report(REPORT, &[("src/a.ts", "KKKKKKKKKK"), ("src/b.ts", "EE")]);
    project.judge("--base main").doubts(&["mostly-broken"]).says("of the changed files");
    project.judge("--base main --scope all").passes();
}

#[test]
fn only_the_input_that_left_a_mutant_in_scope_unjudged_is_incomplete() {
    let project = Project::package();
    project.report("one.json", &[("src/a.ts", "K")]).report("two.json", &[("src/a.ts", ".P"), ("src/b.ts", "K")]);
    project.judge("one.json two.json --target a.ts").doubts(&["incomplete"]).says("two.json");
    project.judge("one.json two.json --target b.ts").passes();
    project.judge("two.json --engine-exit 9").doubts(&["engine-failed"]);
}

#[test]
fn each_glob_that_matches_no_source_is_warned_of() {
    let shop = Project::shop();
    shop.write(
        "mutjury.toml",
        "[scope]\nproduction = ['web/src', 'pricng/**']\n[[rule]]\npaths = ['web/*']\nthreshold = 1",
    );
    shop.judge("").warns(&["unused-glob"; 2]).says("pricng/**").says("web/*");
}
