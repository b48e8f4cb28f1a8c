//! `--compare` and `--max-new`.

use crate::support::*;

const LINE: &str = "if (x < 0) stop();\n";
const COMPARE: &str = "--compare ../earlier.json";

/// Saves the project's current result as the one that [`COMPARE`] compares with.
fn save_as_earlier(project: &Project, arguments: &str) {
    let result = project.run(&format!("report --format json {arguments}")).stdout;
    project.write("../earlier.json", result);
}

/// Compares with the earlier result. Returns each survivor's `new` flag, and the number fixed.
fn new_and_fixed(project: &Project) -> (Value, Value) {
    let result = project.judge(COMPARE);
    (result.pluck("survivors", "new"), result["fixed"].clone())
}

/// A project with this source in `src/a.ts`, and an earlier result with these statuses.
fn with_earlier_result(source: &str, statuses: &str) -> Project {
    let project = Project::with_files(&[("src/a.ts", source), (".gitignore", "reports/")]);
    project.write_report(REPORT, &[("src/a.ts", statuses)]);
    save_as_earlier(&project, "");
    project
}

#[test]
fn the_shops_new_survivors_are_found_with_or_without_git() {
    let shop = Project::shop_with_base();
    let mut expected = Vec::new();
    for (package, count) in [("billing", 11), ("pricing", 14), ("web", 13)] {
        let mutants = read_repo_json(&format!("examples/shop/expected/{package}.json"));
        let new: Vec<_> = mutants["undetected"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|mutant| mutant["new"] == true)
            .collect();
        assert_eq!(new.len(), count);
        for mutant in new {
            expected.push(format!("{package}/{}", file_and_line(mutant)));
        }
    }
    expected.sort();
    let check = |project: &Project, arguments: &str| {
        let result = project
            .judge(&format!("--compare ../base.json --max-new 37 {arguments}"))
            .fails(&["too-many-new"]);
        let new = result.survivors().iter().filter(|survivor| survivor["new"] != false);
        let mut found: Vec<_> = new.map(file_and_line).collect();
        found.sort();
        assert_eq!(found, expected);
        assert_eq!([&result["new"], &result["fixed"], &result["kills_needed"]], [38, 0, 1]);
    };
    check(&shop, "");
    check(&shop, "--base main");
    shop.judge("--compare ../base.json --max-new 38").passes();

    // The three renamed files are followed without the earlier commit, and even without git.
    shop.edit_json("../base.json", |result| result["scope"]["head"] = json!("0".repeat(40)));
    check(&shop, "--base main");
    check(&shop, "");
    check(shop.remove(".git"), "");
}

#[test]
fn an_added_copy_of_a_line_is_new_whether_it_is_above_or_below() {
    let source = format!("a();\n{LINE}b();\n");
    let project = with_earlier_result(&source, ".S");
    project
        .write("src/a.ts", format!("{source}{LINE}"))
        .write_report(REPORT, &[("src/a.ts", ".S.S")]);
    assert_eq!(new_and_fixed(&project), (json!([false, true]), json!(0)));

    project
        .write("src/a.ts", format!("{LINE}{source}"))
        .write_report(REPORT, &[("src/a.ts", "S.S")]);
    assert_eq!(new_and_fixed(&project), (json!([true, false]), json!(0)));
    project.write_report(REPORT, &[("src/a.ts", "K.S")]);
    assert_eq!(new_and_fixed(&project), (json!([false]), json!(0)));
    project.write_report(REPORT, &[("src/a.ts", "S.K")]);
    assert_eq!(new_and_fixed(&project), (json!([true]), json!(1)));
}

#[test]
fn a_removed_survivor_does_not_make_an_identical_one_known() {
    let project = with_earlier_result(&format!("{LINE}a();\nb();\n{LINE}"), "S..K");
    project
        .write("src/a.ts", format!("a();\nb();\n{LINE}"))
        .write_report(REPORT, &[("src/a.ts", "..S")]);
    assert_eq!(new_and_fixed(&project), (json!([true]), json!(0)));
}

#[test]
fn moved_and_indented_lines_stay_known_and_an_edited_line_is_new() {
    let project = with_earlier_result("f(a < 1);\ng();\nh();\nf(b < 2);\n", "S..S");
    project
        .write("src/a.ts", "g();\nh();\nf(b < 3);\n  f(a < 1);\n")
        .write_report(REPORT, &[("src/a.ts", "..SS")]);
    assert_eq!(new_and_fixed(&project), (json!([true, false]), json!(0)));
}

#[test]
fn an_earlier_result_of_uncommitted_work_is_followed_too() {
    let project = with_earlier_result(&typescript("a", 4), "KKKK");
    project
        .write("src/a.ts", format!("//\n{}", typescript("a", 4)))
        .write_report(REPORT, &[("src/a.ts", ".SKSK")]);
    save_as_earlier(&project, "");
    project.write_report(REPORT, &[("src/a.ts", ".SSKK")]);
    assert_eq!(new_and_fixed(&project), (json!([false, true]), json!(1)));
}

#[test]
fn a_copy_of_a_renamed_file_is_new() {
    let project = with_earlier_result(&typescript("a", 3), "SKK");
    project.copy("src/a.ts", "src/b.ts").rename("src/a.ts", "src/c.ts").commit();
    project.write_report(REPORT, &[("src/b.ts", "SKK"), ("src/c.ts", "SKK")]);
    assert_eq!(project.judge(COMPARE)["new"], 1);
    assert_eq!(project.remove(".git").judge(COMPARE)["new"], 1);
}

#[test]
fn a_weakened_test_shows_as_new_survivors_on_untouched_lines() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "KTS"), ("src/b.ts", "K")]);
    save_as_earlier(&project, "");
    project
        .write("test/a.test.ts", "// less")
        .write_report(REPORT, &[("src/a.ts", "SNS"), ("src/b.ts", "K")]);
    let result =
        project.judge(&format!("--base main {COMPARE} --max-new 0")).fails(&["too-many-new"]);
    assert_eq!(result.pluck("survivors", "new"), json!([true, true, false]));
    assert_eq!((&result["threshold"], &result["kills_needed"]), (&Value::Null, &json!(2)));
}

#[test]
fn only_a_survivor_that_was_killed_is_fixed() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "SNSSSSN"), ("src/b.ts", "S")]);
    save_as_earlier(&project, "");
    project.write_report(REPORT, &[("src/a.ts", "KKT.IUS")]);
    assert_eq!(new_and_fixed(&project), (json!([false]), json!(2)));
    assert_eq!(project.judge("")["fixed"], Value::Null);
}

#[test]
fn what_the_earlier_result_did_not_see_is_neither_new_nor_known() {
    let project = Project::package();
    let both = [("src/a.ts", "SK"), ("src/b.ts", "SK")];
    let gate = format!("{COMPARE} --max-new 0");
    let assert_undecided = || {
        project.write_report(REPORT, &both);
        assert_eq!(new_and_fixed(&project).0, json!([false, null]));
        project
            .judge(&gate)
            .is_indeterminate(&["cannot-attribute"])
            .mentions_all(&["1 survivor", "src/b.ts"]);
        project.judge(&format!("{gate} --target src/a.ts")).passes();
    };
    project.write_report(REPORT, &both);
    save_as_earlier(&project, "--target src/a.ts");
    assert_undecided();
    project.write_report(REPORT, &both[..1]);
    save_as_earlier(&project, "");
    assert_undecided();
    project.write_report(REPORT, &[("src/a.ts", "SK"), ("src/b.ts", "PK")]);
    save_as_earlier(&project, "");
    assert_undecided();
}

#[test]
fn an_earlier_log_without_survivors_covers_all_files_of_its_engine() {
    let shop = Project::shop();
    let log = "Found 68 mutants to test\nok       Unmutated baseline\n\
        68 mutants tested in 1m: 68 caught\n";
    shop.write("pricing/run.log", log);
    save_as_earlier(&shop, "pricing/run.log");
    assert_eq!(shop.judge(&format!("{COMPARE} --engine cargo-mutants"))["new"], 19);
    assert_eq!(
        shop.judge(&format!("{COMPARE} --engine stryker"))["survivors"][0]["new"],
        Value::Null
    );
}

#[test]
fn max_new_needs_an_earlier_result() {
    let project = with_earlier_result(&typescript("a", 2), "SK");
    project.run("report --max-new 0").is_usage_error("--compare");
    project
        .write("mutjury.toml", "max_new = 0")
        .judge("")
        .fails(&["below-threshold"])
        .warns(&["unused-max-new"]);
    project.judge(COMPARE).passes().warns(&[]);
}

#[test]
fn max_new_can_be_set_in_a_rule() {
    let project = with_earlier_result(&typescript("a", 2), "SK");
    project.write("mutjury.toml", "threshold = 0\n[[rule]]\npaths = ['src']\nmax_new = 0");
    project
        .write_report(REPORT, &[("src/a.ts", "SS")])
        .judge(COMPARE)
        .fails(&["too-many-new"])
        .mentions("in src");
}

#[test]
fn a_missing_earlier_result_is_indeterminate_unless_nothing_changed() {
    let project = with_earlier_result(&typescript("a", 2), "KK");
    project
        .judge("--compare none.json")
        .is_indeterminate(&["bad-input"])
        .mentions_all(&["none.json", "--out json"]);
    project
        .judge(&format!("--compare {REPORT}"))
        .is_indeterminate(&["bad-input"])
        .mentions_all(&[REPORT, "--out json=FILE"]);
    project.judge("--compare none.json --base main").is_not_applicable("nothing-changed");
}

#[test]
fn an_earlier_result_may_be_utf16_but_not_cut_off_or_too_new() {
    let project = with_earlier_result(&typescript("a", 2), "KK");
    let saved = project.read("../earlier.json");
    let utf16 =
        format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    project.write("../earlier.json", utf16).judge(COMPARE).passes();
    project
        .write("../earlier.json", &saved[..saved.len() / 2])
        .judge(COMPARE)
        .is_indeterminate(&["bad-input"]);
    project
        .write("../earlier.json", saved.replace("\"schema_version\": 1", "\"schema_version\": 2"));
    project.judge(COMPARE).is_indeterminate(&["bad-input"]).mentions("upgrade mutjury");
}

#[test]
fn a_result_of_another_commit_than_the_base_is_warned_of() {
    let shop = Project::shop_with_base();
    shop.judge("--base main --compare ../base.json").warns(&[]);
    save_as_earlier(&shop, "");
    let result = shop.commit().judge(&format!("--base main {COMPARE} --max-new 0"));
    result.passes().warns(&["not-of-base"]).mentions(&shop.commit_id("main")[..10]);
}

fn file_and_line(mutant: &Value) -> String {
    format!("{}:{}", mutant["file"].as_str().unwrap(), mutant["line"])
}

/// A function of four lines, whose second line is [`LINE`].
fn function(name: &str) -> String {
    format!("function {name}(x) {{\n  {LINE}  return {name}.done;\n}}\n")
}

#[test]
fn an_identical_line_in_two_functions_is_matched_by_its_function() {
    let [a, b, c] = ["a", "b", "c"].map(function);
    let project = with_earlier_result(&format!("{a}{b}"), ".S...K");
    let compare_with_source = |source: String, statuses| {
        project.write("src/a.ts", source).write_report(REPORT, &[("src/a.ts", statuses)]);
        new_and_fixed(&project)
    };
    assert_eq!(compare_with_source(format!("{b}{a}"), ".K...S"), (json!([false]), json!(0)));
    assert_eq!(compare_with_source(format!("{b}{a}"), ".S...K"), (json!([true]), json!(1)));
    assert_eq!(
        compare_with_source(format!("{c}{b}"), ".S...K"),
        (json!([false]), json!(0)),
        "renamed"
    );
}

#[test]
fn an_identical_line_in_another_function_far_away_is_new() {
    let [a, c] = ["a", "c"].map(function);
    let filler = "f();\n".repeat(9);
    let project = with_earlier_result(&format!("{a}{filler}"), ".S");
    project
        .write("src/a.ts", format!("{filler}{c}"))
        .write_report(REPORT, &[("src/a.ts", "..........S")]);
    assert_eq!(new_and_fixed(&project), (json!([true]), json!(0)));
}

#[test]
fn a_rename_that_git_misses_is_followed_only_if_several_lines_match() {
    let source = format!("{}{}", function("a"), typescript("a", 3));
    let project = with_earlier_result(&source, ".S..KKK");
    project.write("src/b.ts", &source).write("src/a.ts", "export * from './b';\n");
    project.write_report(REPORT, &[("src/b.ts", ".S..KKK")]);
    assert_eq!(new_and_fixed(&project).0, json!([false]));

    project.remove("src/a.ts").write("src/b.ts", function("unrelated"));
    project.write_report(REPORT, &[("src/b.ts", ".S")]);
    assert_eq!(new_and_fixed(&project).0, json!([true]));
}

#[test]
fn text_output_shows_new_survivors_first() {
    let project = with_earlier_result(&typescript("a", 3), "SSK");
    let text = project
        .write_report(REPORT, &[("src/a.ts", "SKS")])
        .run(&format!("report {COMPARE} --limit 1"))
        .stdout;
    assert!(text.contains("1 new survivor, 1 fixed") && text.contains("src/a.ts:3:28  (new)"));
    assert!(!text.contains("src/a.ts:1:"));
    assert!(
        project.run(&format!("report {COMPARE} --format agent")).stdout.contains(r#""new": true"#)
    );
}

#[test]
fn over_a_thousand_identical_survivors_stay_known_when_copies_are_added_or_removed() {
    let functions: Vec<_> = (0..1100).map(|number| function(&format!("f{number}"))).collect();
    let statuses = |count| ".S..".repeat(count);
    let project = with_earlier_result(&functions[1..].concat(), &statuses(1099));
    let new_lines = |functions: &[String]| {
        project.write("src/a.ts", functions.concat());
        let result = project
            .write_report(REPORT, &[("src/a.ts", &statuses(functions.len()))])
            .judge(COMPARE);
        let new = result.survivors().iter().filter(|survivor| survivor["new"] != false);
        Vec::from_iter(new.map(file_and_line))
    };
    assert_eq!(new_lines(&functions), ["src/a.ts:2"]);
    assert!(new_lines(&functions[11..]).is_empty());
}

#[test]
fn many_renamed_files_are_each_followed_with_or_without_git() {
    const COUNT: usize = 120;
    let write_report = |project: &Project, paths: &[String], first_statuses| {
        let mut files = Vec::from_iter(paths.iter().map(|path| (path.as_str(), "SKSK")));
        files[0].1 = first_statuses;
        project.write_report(REPORT, &files);
    };
    let [old, new] = ["old", "new"]
        .map(|name| Vec::from_iter((0..COUNT).map(|number| format!("src/{name}{number:03}.ts"))));
    let project = Project::with_files(&[(".gitignore", "reports/"), ("src/gone.ts", "gone();")]);
    for (number, path) in old.iter().enumerate() {
        project.write(path, typescript(&format!("f{number}_"), 4));
    }
    write_report(project.commit_to_main(), &old, "SKSK");
    save_as_earlier(&project, "");

    for (old, new) in old.iter().zip(&new) {
        project.rename(old, new);
    }
    project.replace(&new[0], "x < 4", "x < 5").remove("src/gone.ts").write("notes.txt", "Notes");
    write_report(&project, &new, "SKSS");
    // Only the edited line counts as changed, whether or not the renames are committed.
    project.judge("--base main --scope lines").scores(0, 1);
    project.commit().judge("--base main --scope lines").scores(0, 1);
    assert_eq!(project.judge(&format!("--base main {COMPARE}"))["new"], 1);
    assert_eq!(project.remove(".git").judge(COMPARE)["new"], 1);
}
