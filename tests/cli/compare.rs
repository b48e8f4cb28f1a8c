//! `--compare` and `--max-new`.

use crate::support::*;

const LINE: &str = "if (x < 0) stop();\n";
const COMPARE: &str = "--compare ../earlier.json";

impl Project {
    fn remember(&self, arguments: &str) -> &Self {
        self.write("../earlier.json", self.run(&format!("report --format json {arguments}")).stdout)
    }

    fn marks(&self, arguments: &str) -> (Value, Value) {
        let result = self.judge(&format!("{COMPARE} {arguments}"));
        (result.column("survivors", "new"), result["fixed"].clone())
    }
}

fn with_source(source: &str, statuses: &str) -> Project {
    let project = Project::with(&[("src/a.ts", source), (".gitignore", "reports/")]);
    project.report(REPORT, &[("src/a.ts", statuses)]).remember("");
    project
}

#[test]
fn exactly_the_shops_new_survivors_are_new() {
    let shop = Project::shop_with_base();
    let mut expected = Vec::new();
    for (package, count) in [("billing", 11), ("pricing", 14), ("web", 13)] {
        let mutants = read_json(&format!("examples/shop/expected/{package}.json"));
        let new: Vec<_> = mutants["undetected"].as_array().unwrap().iter().filter(|it| it["new"] == true).collect();
        assert_eq!(new.len(), count);
        expected.extend(new.iter().map(|it| format!("{package}/{}:{}", it["file"].as_str().unwrap(), it["line"])));
    }
    expected.sort();
    let check = |project: &Project, arguments: &str| {
        let result =
            project.judge(&format!("--compare ../base.json --max-new 37 {arguments}")).fails(&["too-many-new"]);
        let new = result["survivors"].as_array().unwrap().iter().filter(|it| it["new"] != false);
        let mut found: Vec<_> = new.map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"])).collect();
        found.sort();
        assert_eq!(found, expected);
        assert_eq!([&result["new"], &result["fixed"], &result["kills_needed"]], [38, 0, 1]);
    };
    check(&shop, "");
    check(&shop, "--base main");
    shop.judge("--compare ../base.json --max-new 38").passes();

    // Without the earlier commit, and then without git at all, the three renamed files are still followed.
    shop.edit_json("../base.json", |result| result["scope"]["head"] = json!("0".repeat(40)));
    check(&shop, "--base main");
    check(&shop, "");
    check(shop.remove(".git"), "");
}

#[test]
fn a_second_identical_expression_is_new_wherever_it_stands() {
    let source = format!("a();\n{LINE}b();\n");
    let project = with_source(&source, ".S");
    project.write("src/a.ts", format!("{source}{LINE}")).report(REPORT, &[("src/a.ts", ".S.S")]);
    assert_eq!(project.marks(""), (json!([false, true]), json!(0)));

    project.write("src/a.ts", format!("{LINE}{source}")).report(REPORT, &[("src/a.ts", "S.S")]);
    assert_eq!(project.marks(""), (json!([true, false]), json!(0)));
    assert_eq!(project.report(REPORT, &[("src/a.ts", "K.S")]).marks(""), (json!([false]), json!(0)));
    assert_eq!(project.report(REPORT, &[("src/a.ts", "S.K")]).marks(""), (json!([true]), json!(1)));
}

#[test]
fn a_removed_survivor_does_not_excuse_its_twin() {
    let project = with_source(&format!("{LINE}a();\nb();\n{LINE}"), "S..K");
    project.write("src/a.ts", format!("a();\nb();\n{LINE}")).report(REPORT, &[("src/a.ts", "..S")]);
    assert_eq!(project.marks(""), (json!([true]), json!(0)));
}

#[test]
fn moved_and_indented_lines_stay_known_and_an_edited_line_is_new() {
    let project = with_source("f(a < 1);\ng();\nh();\nf(b < 2);\n", "S..S");
    project.write("src/a.ts", "g();\nh();\nf(b < 3);\n  f(a < 1);\n").report(REPORT, &[("src/a.ts", "..SS")]);
    assert_eq!(project.marks(""), (json!([true, false]), json!(0)));
}

#[test]
fn an_earlier_result_of_uncommitted_work_is_followed_too() {
    let project = with_source(&code("a", 4), "KKKK");
    project.write("src/a.ts", format!("//\n{}", code("a", 4))).report(REPORT, &[("src/a.ts", ".SKSK")]).remember("");
    assert_eq!(project.report(REPORT, &[("src/a.ts", ".SSKK")]).marks(""), (json!([false, true]), json!(1)));
}

#[test]
fn a_copy_of_a_renamed_file_is_new() {
    let project = with_source(&code("a", 3), "SKK");
    project.copy("src/a.ts", "src/b.ts").rename("src/a.ts", "src/c.ts").commit();
    project.report(REPORT, &[("src/b.ts", "SKK"), ("src/c.ts", "SKK")]);
    assert_eq!(project.judge(COMPARE)["new"], 1);
    assert_eq!(project.remove(".git").judge(COMPARE)["new"], 1);
}

#[test]
fn a_weakened_test_shows_as_new_survivors_on_untouched_lines() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "KTS"), ("src/b.ts", "K")]).remember("");
    project.write("test/a.test.ts", "// less").report(REPORT, &[("src/a.ts", "SNS"), ("src/b.ts", "K")]);
    let result = project.judge(&format!("--base main {COMPARE} --max-new 0")).fails(&["too-many-new"]);
    assert_eq!(result.column("survivors", "new"), json!([true, true, false]));
    assert_eq!((&result["threshold"], &result["kills_needed"]), (&Value::Null, &json!(2)));
}

#[test]
fn only_a_survivor_that_was_killed_is_fixed() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "SNSSSSN"), ("src/b.ts", "S")]).remember("");
    assert_eq!(project.report(REPORT, &[("src/a.ts", "KKT.IUS")]).marks(""), (json!([false]), json!(2)));
    assert_eq!(project.judge("")["fixed"], Value::Null);
}

#[test]
fn what_the_earlier_result_did_not_see_is_neither_new_nor_known() {
    let project = Project::package();
    let both = [("src/a.ts", "SK"), ("src/b.ts", "SK")];
    let gate = format!("{COMPARE} --max-new 0");
    let is_undecided = || {
        assert_eq!(project.report(REPORT, &both).marks("").0, json!([false, null]));
        project.judge(&gate).doubts(&["cannot-attribute"]).says("1 survivor in src/b.ts");
        project.judge(&format!("{gate} --target src/a.ts")).passes();
    };
    project.report(REPORT, &both).remember("--target src/a.ts");
    is_undecided();
    project.report(REPORT, &both[..1]).remember("");
    is_undecided();
    project.report(REPORT, &[("src/a.ts", "SK"), ("src/b.ts", "PK")]).remember("");
    is_undecided();
}

#[test]
fn an_earlier_log_vouches_for_the_files_that_it_only_counted() {
    let shop = Project::shop();
    let log = "Found 68 mutants to test\nok       Unmutated baseline\n68 mutants tested in 1m: 68 caught\n";
    shop.write("pricing/run.log", log).remember("pricing/run.log");
    assert_eq!(shop.judge(&format!("{COMPARE} --engine cargo-mutants"))["new"], 19);
    assert_eq!(shop.judge(&format!("{COMPARE} --engine stryker"))["survivors"][0]["new"], Value::Null);
}

#[test]
fn max_new_needs_an_earlier_result() {
    let project = with_source(&code("a", 2), "SK");
    project.run("report --max-new 0").refuses("--compare");
    project.write("mutjury.toml", "max_new = 0").judge("").fails(&["below-threshold"]).warns(&["unused-max-new"]);
    project.judge(COMPARE).passes().warns(&[]);

    project.write("mutjury.toml", "threshold = 0\n[[rule]]\npaths = ['src']\nmax_new = 0");
    project.report(REPORT, &[("src/a.ts", "SS")]).judge(COMPARE).fails(&["too-many-new"]).says("in src");
}

#[test]
fn an_earlier_result_that_cannot_be_read_is_no_pass() {
    let project = with_source(&code("a", 2), "KK");
    project.judge("--compare none.json").doubts(&["bad-input"]).says("none.json: there is no such result");
    project.judge(&format!("--compare {REPORT}")).doubts(&["bad-input"]).says("no whole result of mutjury");
    project.judge("--compare none.json --base main").skips("nothing-changed");

    let saved = project.read("../earlier.json");
    let utf16 = format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    project.write("../earlier.json", utf16).judge(COMPARE).passes();
    project.write("../earlier.json", &saved[..saved.len() / 2]).judge(COMPARE).doubts(&["bad-input"]);
    project.write("../earlier.json", saved.replace("\"schema_version\": 1", "\"schema_version\": 2"));
    project.judge(COMPARE).doubts(&["bad-input"]).says("upgrade mutjury");
}

#[test]
fn a_result_of_another_commit_than_the_base_is_warned_of() {
    let shop = Project::shop_with_base();
    shop.judge("--base main --compare ../base.json").warns(&[]);
    let result = shop.remember("").commit().judge(&format!("--base main {COMPARE} --max-new 0"));
    result.passes().warns(&["not-of-base"]).says(&format!("the change starts at {}", &shop.id("main")[..10]));
}

fn function(name: &str) -> String {
    format!("function {name}(x) {{\n  {LINE}  return {name}.done;\n}}\n")
}

#[test]
fn a_line_that_functions_share_stays_with_its_function() {
    let [a, b, c] = ["a", "b", "c"].map(function);
    let project = with_source(&format!("{a}{b}"), ".S...K");
    let marks = |source: String, statuses| {
        project.write("src/a.ts", source).report(REPORT, &[("src/a.ts", statuses)]).marks("")
    };
    assert_eq!(marks(format!("{b}{a}"), ".K...S"), (json!([false]), json!(0)));
    assert_eq!(marks(format!("{b}{a}"), ".S...K"), (json!([true]), json!(1)));
    assert_eq!(marks(format!("{c}{b}"), ".S...K"), (json!([false]), json!(0)), "renamed");

    let filler = "f();\n".repeat(9);
    let project = with_source(&format!("{a}{filler}"), ".S");
    project.write("src/a.ts", format!("{filler}{c}")).report(REPORT, &[("src/a.ts", "..........S")]);
    assert_eq!(project.marks(""), (json!([true]), json!(0)));
}

#[test]
fn a_rename_that_git_misses_takes_more_than_one_shared_line() {
    let source = format!("{}{}", function("a"), code("a", 3));
    let project = with_source(&source, ".S..KKK");
    project.write("src/b.ts", &source).write("src/a.ts", "export * from './b';\n");
    assert_eq!(project.report(REPORT, &[("src/b.ts", ".S..KKK")]).marks("").0, json!([false]));

    project.remove("src/a.ts").write("src/b.ts", function("unrelated"));
    assert_eq!(project.report(REPORT, &[("src/b.ts", ".S")]).marks("").0, json!([true]));
}

#[test]
fn people_see_new_survivors_first() {
    let project = with_source(&code("a", 3), "SSK");
    let text = project.report(REPORT, &[("src/a.ts", "SKS")]).run(&format!("report {COMPARE} --limit 1")).stdout;
    assert!(text.contains("1 new survivor, 1 fixed") && text.contains("src/a.ts:3:28  (new)"));
    assert!(!text.contains("src/a.ts:1:"));
    assert!(project.run(&format!("report {COMPARE} --format agent")).stdout.contains(r#""new": true"#));
}
