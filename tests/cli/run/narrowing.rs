//! Listing, choosing and trying, with a script in place of Stryker that answers as a test prepares.

use super::*;

/// The first line of the plugin's wrapper says whether Stryker is to list or to try.
pub const STRYKER: &str = r#"
if head -n 1 mutjury.stryker.mjs | grep -q '"listing"'; then
    cp "$NOTES/listing.json" mutjury.listing.json
else
    head -n 1 mutjury.stryker.mjs >"$NOTES/settings"
    mkdir -p reports/mutation && cp "$NOTES/report.json" reports/mutation/mutation.json
fi"#;

/// A package with one mutant on each of the ten lines of `src/a.ts`, of which lines 3 to 6 changed.
pub fn package_with(config: &str) -> Project {
    let project = with_script_folders(Project::package());
    project
        .write("stryker.config.json", "{}")
        .write("package.json", r#"{"scripts": {"test": "x"}}"#);
    let project = project.with_config_on_main(config);
    project.install_script("stryker", STRYKER).install_script("npm", "true");
    for line in 3..=6 {
        project.replace("src/a.ts", &format!("< {line};"), &format!("< 10{line};"));
    }
    project.write_report("../notes/listing.json", &[("src/a.ts", "PPPPPPPPPP")]);
    answer(&project, "KKKKKKKKKK");
    project
}

pub fn answer<'a>(project: &'a Project, statuses: &str) -> &'a Project {
    project.write_report("../notes/report.json", &[("src/a.ts", statuses)])
}

fn settings(project: &Project) -> Value {
    let line = project.read("../notes/settings");
    serde_json::from_str(line.trim_start_matches("const job = ").trim_end_matches(";\n")).unwrap()
}

/// The lines of the mutants that the engine was last told to try.
pub fn lines_tried(project: &Project) -> Vec<u64> {
    let names = settings(project)["narrowing"]["chosen"][0][1].clone();
    let indices =
        names.as_array().unwrap().iter().map(|name| name.as_str().unwrap().parse::<u64>());
    indices.map(|index| index.unwrap() + 1).collect()
}

#[test]
fn only_the_mutants_in_scope_are_tried_and_a_new_test_widens_nothing() {
    let project = package_with("");
    project.write("test/new.test.ts", "test('new', () => {});");
    answer(&project, "SSKKKKSSSS").check("").passes().scores(4, 4).warns(&[]);
    assert_eq!(lines_tried(&project), [3, 4, 5, 6]);
    assert_eq!(project.take_calls(), ["stryker|run|mutjury.stryker.mjs"; 2]);
}

#[test]
fn a_target_with_lines_has_just_those_tried_whatever_the_command() {
    let project = package_with("[scope]\nmode = 'files'");
    answer(&project, "SKSSSSSKKK");
    for command in ["check", "run", "run --scope auto"] {
        let arguments =
            format!("{command} --target a.ts:8-99 --target src/a.ts:2:28 --format json");
        project.run(&arguments).json_result().passes().scores(4, 4).warns(&[]);
        assert_eq!(lines_tried(&project), [2, 8, 9, 10]);
    }
    project.check("--target a.ts:2 --target a.ts").scores(4, 10);
    project.judge("../notes/report.json --target a.ts:1-2").scores(1, 2);

    project.in_folder("src").run("run --target a.ts:2 --collect ../../out").exits(0);
    project.judge("../out").passes().scores(1, 1);
    for lines in ["0", "11", "3-2"] {
        project.run(&format!("check --target a.ts:{lines}")).is_usage_error("from 1 to 10");
    }
}

#[test]
fn run_narrows_too_and_runs_the_tests_first() {
    let project = package_with("");
    for scope in ["lines", "change"] {
        project.run_engines(&format!("--base main --scope {scope}")).passes().scores(4, 4);
        assert_eq!(project.take_calls()[0], "npm|run|test");
    }
}

#[test]
fn check_runs_a_configured_test_command() {
    let project = package_with("[[engine]]\nname = 'stryker'\ntest = ['tests']");
    project.install_script("tests", "false").check("").is_indeterminate(&["tests-red"]);
    assert_eq!(project.take_calls(), ["tests|"]);
}

#[test]
fn a_run_that_auto_widens_points_to_check() {
    let project = package_with("");
    let points_to_check = || project.run("run --base main").stderr.contains("mutjury check");
    assert!(!points_to_check());
    project.write("test/new.test.ts", "");
    assert!(points_to_check());
}

#[test]
fn a_chosen_mutant_without_a_result_makes_the_run_incomplete() {
    let project = package_with("");
    for statuses in ["KKKK.KKKKK", "KKKKPKKKKK"] {
        answer(&project, statuses).check("").is_indeterminate(&["incomplete"]).mentions("3 of 4");
    }
}

#[test]
fn a_narrowed_run_passes_for_no_wider_scope_whatever_the_engine_says_about_the_others() {
    let project = package_with("");
    project.run("check --collect ../out").exits(0);
    assert_eq!(project.parse_json("../out/run-all-0of1/mutjury-run.json")["mutjury_run"], 2);
    project.judge("../out").passes().scores(4, 4);
    for wider in ["--scope files", "--scope auto", "--target a.ts"] {
        let result = project.judge(&format!("../out {wider}")).is_indeterminate(&["gap"]);
        assert_eq!(
            (&result["counts"]["killed"], &result["counts"]["pending"]),
            (&json!(4), &json!(6))
        );
    }
    project.judge("../out --scope all").is_indeterminate(&["gap"]);
}

#[test]
fn an_export_of_a_narrowed_run_passes_for_no_wider_scope() {
    let project = package_with("");
    project.check("--out common=../common.json --out stryker=../stryker.json").passes();
    project.judge("../common.json --base main --scope change").passes().scores(4, 4).warns(&[]);
    project.judge("../common.json --base main --scope files").is_indeterminate(&["gap"]);
    project.judge("../common.json").is_indeterminate(&["gap", "gap"]).mentions("src/b.ts");
    project.judge("../stryker.json --base main").is_indeterminate(&["incomplete"]);

    project.check("--max-mutants 2 --out common=../common.json").passes();
    project.judge("../common.json --base main --scope change").scores(2, 2).warns(&["sampled"]);
}

#[test]
fn a_sample_without_a_valid_mutant_gives_no_verdict() {
    let project = package_with("");
    answer(&project, "UUUUUUUUUU").check("--max-mutants 2").is_indeterminate(&["incomplete"]);
}

#[test]
fn accepted_equivalents_and_the_projects_exclusions_are_not_tried() {
    let project = package_with("");
    let survivor = answer(&project, "KKSKKKKKKK").check("").fails(&["below-threshold"]);
    let id = survivor.survivors()[0]["id"].as_str().unwrap();
    let entry = |id| format!("[[equivalent]]\nid = '{id}'\nreason = 'same'\n");
    project.write("mutjury.toml", entry(id) + &entry("0123456789ab"));
    project.write_report("../notes/listing.json", &[("src/a.ts", "PPPIPPPPPP")]);
    let result = project.check("").passes().scores(2, 2).warns(&["gate-changed"]);
    assert_eq!((lines_tried(&project), &result["counts"]["ignored"]), (vec![5, 6], &json!(2)));
}

#[test]
fn an_engine_is_not_started_if_no_mutant_is_in_scope() {
    let project = package_with("");
    project.write_report("../notes/listing.json", &[("src/a.ts", "PP....PPPP")]);
    project.check("").is_not_applicable("no-mutants");
    assert_eq!(project.take_calls().len(), 1);
}

#[test]
fn a_changed_file_that_the_listing_passes_over_is_a_gap() {
    let project = package_with("");
    project.append("src/b.ts", "f(1 < 2);");
    project.edit_json("../notes/listing.json", |report| {
        report["config"] = json!({"mutate": ["src/a.ts"]})
    });
    let result = project.check("").is_indeterminate(&["gap"]);
    assert_eq!(result["reasons"][0]["paths"], json!(["src/b.ts"]));
}

#[test]
fn a_change_without_new_code_starts_no_program() {
    let project = package_with("");
    project.commit_to_main().append("src/a.ts", "// A comment.\n");
    project.check("").is_not_applicable("nothing-changed");
    assert!(project.take_calls().is_empty());
}

#[test]
fn a_few_errors_or_only_unviable_mutants_are_a_warning_once_the_tests_have_passed() {
    let project = package_with("");
    answer(&project, "KKEEEKKKKK").check("").passes().warns(&["mostly-untested"]);
    answer(&project, "KKUUUUKKKK")
        .check("")
        .is_not_applicable("no-mutants")
        .warns(&["mostly-untested"]);
    answer(&project, "EEEEEEKKKK").check("--target a.ts").is_indeterminate(&["mostly-broken"]);
    project.write("mutjury.toml", "[[engine]]\nname = 'stryker'\ntest = []");
    answer(&project, "KKEEEKKKKK").check("").is_indeterminate(&["mostly-broken"]);
}

#[test]
fn an_engine_that_cannot_list_gets_whole_files_and_is_judged_on_the_same_lines() {
    let project = package_with("");
    answer(&project, "SSKKKKSSSS").remove("../notes/listing.json");
    project.check("").passes().scores(4, 4).warns(&["not-narrowed"]).mentions("exited with 1");
    assert_eq!(settings(&project)["narrowing"], Value::Null);

    project.write("../notes/listing.json", "{\"files\": {");
    project.check("").passes().scores(4, 4).warns(&["not-narrowed"]);
}

#[test]
fn a_command_with_targets_gets_whole_files_and_is_judged_on_the_same_lines() {
    let project = package_with(&ENGINE_CONFIG.replace("'{targets}'", "'{jobs}', '{targets}'"));
    project.install_script("tests", "true").install_script("engine", WRITE_REPORT);
    answer(&project, "SSKKKKSSSS").check("--jobs 3").passes().scores(4, 4).warns(&[]);
    assert_eq!(project.take_calls(), ["tests|", "engine|3|src/a.ts"]);
    project.check("--max-mutants 2").scores(4, 4).warns(&["not-narrowed"]);
    assert_eq!(
        project.dry_run("")["whole_files"],
        json!([{"engine": "stryker", "file": "src/a.ts"}])
    );
}

#[test]
fn a_configured_command_may_move_its_report() {
    let config =
        "[[engine]]\nname = 'stryker'\ncommand = ['engine', '{args}']\nreports = ['moved.json']";
    let project = package_with(config);
    project.install_script("engine", &format!("{STRYKER}\nmv {REPORT} moved.json || true"));
    project.check("").passes().scores(4, 4).warns(&[]);
}

#[test]
fn jobs_reach_the_plugin() {
    let project = package_with("");
    project.check("--jobs 3").passes();
    assert_eq!(settings(&project)["jobs"], 3);
}

#[test]
fn a_sample_is_repeatable_and_says_both_numbers() {
    let project = package_with("max_mutants = 3");
    project.check("").passes().scores(3, 3).warns(&["sampled"]).mentions("3 of the 4");
    let sample = lines_tried(&project);
    project.check("").passes();
    assert_eq!(lines_tried(&project), sample);
    project.check("--max-mutants 4").scores(4, 4).warns(&[]);

    // The configured limit leaves a run of whole files alone, and the flag is refused there.
    project.check("--scope files").scores(10, 10).warns(&[]);
    project.run("run --max-mutants 3").is_usage_error("--scope change");
}

#[test]
fn a_sample_does_not_move_the_baseline() {
    let project = package_with("");
    project.run("baseline set").exits(0);
    project.commit().check("--since-baseline --max-mutants 1 --out json=../result.json").passes();
    assert!(project.run("baseline set --result ../result.json").stdout.contains("only a sample"));
}

#[test]
fn shards_divide_the_mutants_of_one_file_and_must_agree_on_the_sample() {
    let project = package_with("");
    let collect = |arguments: &str| {
        project.run(&format!("check --collect ../out {arguments}")).exits(0);
        lines_tried(&project)
    };
    assert_eq!([collect("--shard 0/2"), collect("--shard 1/2")], [[3, 5], [4, 6]]);
    project.judge("../out").passes().scores(4, 4);
    project.judge("../out/run-all-1of2").is_indeterminate(&["missing-shard"]);

    collect("--shard 0/2 --max-mutants 3");
    project.judge("../out").is_indeterminate(&["missing-shard"]).mentions("--max-mutants");
    collect("--shard 1/2 --max-mutants 3");
    project.judge("../out").passes().scores(3, 3).mentions("3 of the 4");

    assert_eq!(collect("--shard 0/2 --scope files"), [1, 3, 5, 7, 9]);
}

#[test]
fn a_dry_run_lists_the_mutants_and_tries_none() {
    let project = package_with("");
    let plan = project.dry_run("");
    assert_eq!(pluck(&plan["mutants"], "line"), json!([3, 4, 5, 6]));
    assert_eq!(project.take_calls().len(), 1);
    assert_eq!(
        pluck(&plan["mutants"], "id"),
        answer(&project, "SSSSSSSSSS").check("").pluck("survivors", "id")
    );

    let text = project.run("check --dry-run --max-mutants 3 --shard 1/3").exits(0).stdout;
    insta::assert_snapshot!(text.replace(&project.commit_id("main")[..10], "BASE"));
    project.run("check --dry-run --format markdown").is_usage_error("--format json");
    assert_eq!(pluck(&project.dry_run("--base lost")["reasons"], "code"), json!(["no-base"]));
}

#[test]
fn a_timeout_shows_the_progress_and_the_survivors_so_far() {
    let project = package_with("");
    let wait = r#"[ ! -f "$NOTES/settings" ] || { echo 'Mutants tested: 2 of 4'; sleep 60; }"#;
    answer(&project, "PPKSPPPPPP").install_script("stryker", &format!("{STRYKER}\n{wait}"));
    let outcome = project.run("check --format json --timeout 5s");
    assert!(outcome.stderr.contains("stryker: 2 of 4\n"));
    let result = outcome.json_result().is_indeterminate(&["incomplete"]).mentions("--timeout");
    assert_eq!(result.pluck("survivors", "line"), json!([4]));
}

#[test]
fn noise_is_not_tried_and_a_scope_without_the_rules_does_not_take_it_for_judged() {
    let project = package_with("");
    project.replace("src/a.ts", "export const a4 = (x) => x < 104;", "console.log(x < 104);");
    project.write_report("../notes/listing.json", &[("src/a.ts", "PPPPPPPPPP")]);
    let result = answer(&project, "SSKSKKSSSS").check("").passes().scores(3, 3).warns(&[]);
    assert_eq!((lines_tried(&project), &result["noise"]), (vec![3, 5, 6], &json!({"logging": 1})));
    project.retry("").passes().scores(3, 3);

    project.run("check --base main --collect ../out").exits(0);
    project.judge("../out").passes().scores(3, 3);
    project.judge("../out --scope lines").is_indeterminate(&["gap"]);
}
