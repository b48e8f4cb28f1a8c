//! Files without mutants: when they are gaps, and when there is nothing to judge.

use crate::support::*;

/// Both `src/a.ts` and `src/b.ts` have changed, and only `src/a.ts` has mutants.
fn with_gap() -> Project {
    let project = Project::package();
    project
        .append("src/a.ts", "f();")
        .append("src/b.ts", "f();")
        .write_report(REPORT, &[("src/a.ts", "K")]);
    project
}

#[test]
fn a_change_with_nothing_to_judge_needs_no_report() {
    let project = Project::package();
    project.write("README.md", "Hello").remove("src/b.ts").write(REPORT, "{");
    assert_eq!(
        project.judge("--base main").is_not_applicable("nothing-changed")["scope"]["mode"],
        "skip"
    );
    project
        .judge("--base main gone.json --engine-exit 1 --shards 4")
        .is_not_applicable("nothing-changed");
}

#[test]
fn changed_files_with_nothing_to_mutate_need_no_report() {
    let project = Project::package();
    project.write("README.md", "Hello").remove("src/b.ts").write(REPORT, "{");
    project
        .write("src/types.ts", "export type A = 1;")
        .write("src/lib.rs", "pub mod a;")
        .write("src/x.py", "from a import b");
    let result = project
        .write("src/kinds.go", "package a\ntype A struct{ b *B }")
        .judge("--base main")
        .is_not_applicable("nothing-changed");
    assert_eq!(
        result["unmeasured"],
        json!(["src/kinds.go", "src/lib.rs", "src/types.ts", "src/x.py"])
    );
    project.judge("--base main --scope all").is_indeterminate(&["bad-input"]);
}

#[test]
fn a_gap_names_the_line_that_would_exclude_it() {
    let project = with_gap();
    let result =
        project.rename("src/b.ts", "src/[id].ts").judge("--base main").is_indeterminate(&["gap"]);
    assert_eq!(result["unmeasured"], json!(["src/[id].ts"]));
    let message = result["reasons"][0]["message"].as_str().unwrap();
    assert!(message.contains("mutjury.toml"));
    let line = &message[message.find("exclude = ").unwrap()..];
    project
        .write("../config.toml", format!("[scope]\n{line}"))
        .judge("--base main --config ../config.toml")
        .passes();
    assert_eq!(
        project.judge("--base main --unmeasured allow").passes()["unmeasured"],
        json!(["src/[id].ts"])
    );
}

#[test]
fn one_engines_lost_report_is_a_gap() {
    let shop = Project::shop();
    let result = shop.remove("pricing/mutants.out").judge("--base main --threshold 0");
    let result = result.is_indeterminate(&["gap"]).mentions("no cargo-mutants report");
    assert_eq!(result["reasons"][0]["paths"].as_array().unwrap().len(), 4);
    shop.judge("--base main --threshold 0 --engine-exit 0").is_indeterminate(&["gap"]);
    shop.remove("web/reports")
        .remove("billing/mutants")
        .judge("--base main --unmeasured allow")
        .is_indeterminate(&["bad-input"]);
}

#[test]
fn a_gap_makes_only_its_own_package_indeterminate() {
    let shop = Project::shop();
    let result = shop
        .write("pricing/crates/quote/src/new.rs", "fn f() { g() }")
        .judge("--base main --scope all");
    assert_eq!(
        result.pluck("packages", "verdict"),
        json!(["fail", "pass", "indeterminate", "fail"])
    );
}

#[test]
fn a_file_that_the_engines_configuration_excludes_is_not_a_gap() {
    for (source, code, config, settings) in [
        (
            "web/src/gen/x.ts",
            "f(1 + 1);",
            "web/stryker.config.json",
            r#"{"mutate": ["src/**/*.ts", "!src/gen/**"]}"#,
        ),
        (
            "web/src/gen/x.ts",
            "f(1 + 1);",
            "web/stryker.conf.mjs",
            "export default { mutate: ['src/*.ts'] }",
        ),
        (
            "pricing/crates/quote/src/gen.rs",
            "fn f() { g() }",
            "pricing/.cargo/mutants.toml",
            "exclude_globs = ['gen.rs']",
        ),
        (
            "billing/src/billing/gen.py",
            "def f(): return 1",
            "billing/pyproject.toml",
            "[tool.mutmut]\ndo_not_mutate = ['*gen.py']",
        ),
    ] {
        let shop = Project::shop();
        let options = format!("--target {source}");
        shop.write(source, code).judge(&options).is_indeterminate(&["gap"]);
        shop.write(config, settings).judge(&options).is_not_applicable("no-mutants");
    }
}

#[test]
fn a_clean_exit_covers_the_targets_that_the_report_records() {
    let project = with_gap();
    let targeting = |patterns: Value| {
        project.edit_json(REPORT, |report| report["config"] = json!({"mutate": patterns}))
    };
    project.judge("--base main --engine-exit 0").passes().warns(&["vouched-root"]);
    targeting(json!(["src/*.ts"]))
        .judge("--base main")
        .is_indeterminate(&["gap"])
        .mentions("--engine-exit");
    project.judge("--base main --engine-exit 0").passes().warns(&[]);
    targeting(json!(["src/a.ts"])).judge("--base main --engine-exit 0").is_indeterminate(&["gap"]);
}

#[test]
fn a_log_without_mutants_covers_the_diff_only_with_a_clean_exit() {
    let project = Project::recorded_run("cargo-mutants/in-diff-no-mutants");
    project
        .append("src/fee.rs", "// A comment.\n")
        .judge("sweep.log --base main")
        .is_indeterminate(&["gap"]);
    project.judge("sweep.log --base main --engine-exit 0").is_not_applicable("no-mutants");
}

#[test]
fn a_file_that_the_engine_lists_without_mutants_is_not_a_gap() {
    let shop = Project::shop();
    let views = "@route('/')\ndef home():\n    return 1\n";
    shop.write("billing/src/billing/views.py", views)
        .write("billing/mutants/src/billing/views.py", views);
    shop.write("billing/mutants/src/billing/views.py.meta", r#"{"exit_code_by_key": {}}"#);
    // mutmut leaves a plain copy of a file that it cannot parse.
    shop.judge("--target views.py").is_indeterminate(&["gap"]);
    let import = "from mutmut.mutation.trampoline import wrap_in_trampoline as _mutmut_mutated\n";
    shop.append("billing/mutants/src/billing/views.py", import)
        .judge("--target views.py")
        .is_not_applicable("no-mutants");
    shop.replace("billing/src/billing/views.py", "@route('/')\ndef home", "def other")
        .judge("--target views.py")
        .is_indeterminate(&["stale"]);
}

#[test]
fn unchanged_files_are_gaps_only_if_production_is_configured() {
    let project = Project::package();
    project
        .write_report(REPORT, &[("src/a.ts", "K")])
        .judge("")
        .passes()
        .warns(&["unchanged-unmeasured"])
        .mentions_all(&["1 unchanged", "src/b.ts"]);
    project
        .write("mutjury.toml", "[scope]\nproduction = ['src/**']")
        .judge("")
        .is_indeterminate(&["gap"])
        .mentions("src/b.ts");
}

#[test]
fn a_file_that_a_tally_may_cover_is_not_a_gap() {
    let logs = Project::recorded_run("cargo-mutants/sweep-logs");
    logs.write("crates/crc-8/src/more.rs", "fn f() { g() }")
        .write("mutjury.toml", "[scope]\nproduction = ['crates']");
    logs.judge("artifacts").fails(&["below-threshold"]).warns(&[]);
}

#[test]
fn a_diff_that_widens_needs_a_report_for_every_language() {
    let shop = Project::shop();
    shop.remove("billing/mutants").judge("--threshold 0").passes().warns(&["unchanged-unmeasured"]);
    shop.append("web/test/cart.test.ts", "//")
        .judge("--threshold 0 --base HEAD")
        .is_indeterminate(&["gap"])
        .mentions("no mutmut report");
}

#[test]
fn engines_that_share_a_root_are_each_checked() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    project
        .write("src/new.rs", "fn f(a: u8) -> bool { a < 1 }")
        .write_report("converted.json", &[("src/new.rs", "K")]);
    project.judge("converted.json --base main").passes();
    project
        .judge("converted.json mutants.out --base main")
        .is_indeterminate(&["gap"])
        .mentions_all(&["cargo-mutants", "no mutants", "src/new.rs"]);
}

#[test]
fn a_file_with_mutants_is_judged_even_if_it_is_not_a_production_file() {
    let project = Project::package();
    project
        .write("scripts/deploy.ts", typescript("d", 1))
        .write_report(REPORT, &[("scripts/deploy.ts", "S")]);
    assert_eq!(project.select("--base main")["mode"], "skip");
    assert_eq!(project.judge("--base main").fails(&["below-threshold"])["scope"]["mode"], "files");
}

#[test]
fn changed_source_in_an_unknown_language_is_warned_of() {
    let project = Project::package();
    project
        .write("src/a.rb", "1 + 1")
        .judge("--base main")
        .is_not_applicable("nothing-changed")
        .warns(&["unknown-language"]);
    assert!(project.run("select --base main").stderr.contains("src/a.rb"));
}

#[test]
fn changed_source_outside_every_package_is_warned_of() {
    let project = Project::package();
    project
        .write("service/main.py", "f()")
        .judge("--base main")
        .is_not_applicable("nothing-changed")
        .warns(&["outside-packages"]);
}

#[test]
fn a_changed_line_outside_the_mutated_ranges_is_a_gap() {
    let project = Project::package();
    project.replace("src/a.ts", "< 2;", "< 22;").append("src/a.ts", "\n}\n");
    let limited_to = |report: &str, range: &str| {
        project
            .write_report(report, &[("src/a.ts", "K")])
            .edit_json(report, |report| report["config"] = json!({"mutate": [range]}))
    };
    limited_to("x.json", "src/a.ts:1-1")
        .judge("x.json --base main")
        .is_indeterminate(&["gap"])
        .mentions_all(&["x.json", "lines", "src/a.ts"]);
    project.judge("x.json --base main --unmeasured allow").passes().warns(&["partly-mutated"]);
    limited_to("y.json", "src/a.ts:2:0-3:9").judge("x.json y.json --base main").passes();
}

#[test]
fn a_package_whose_tests_changed_needs_its_report() {
    let project = Project::package();
    let files = ["b/package.json", "b/test/b.test.ts", "c/package.json", "c/test/c.test.ts"];
    for file in files {
        project.write(file, "{}");
    }
    project
        .write("b/src/b.ts", typescript("b", 1))
        .write("c/src/c.ts", typescript("c", 1))
        .commit()
        .remove("b/test");
    project.in_folder("c").write_report(REPORT, &[("src/c.ts", "K")]);
    assert_eq!(
        project.judge("--base HEAD").is_indeterminate(&["gap"])["reasons"][0]["paths"],
        json!(["b/src/b.ts"])
    );
}

#[test]
fn a_pull_request_that_lost_its_base_needs_a_report_for_every_language() {
    let shop = Project::shop().with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "main")]);
    shop.judge("--threshold 0").is_indeterminate(&["no-base"]);
    shop.remove("billing/mutants").judge("--threshold 0").is_indeterminate(&["gap"]);
}

#[test]
fn a_log_without_survivors_does_not_show_which_files_were_mutated() {
    let project = Project::recorded_run("cargo-mutants/sweep-logs");
    let options = "artifacts/mutants-crc-8-0 --target crc-8/src/lib.rs --max-survivors 0";
    project.judge(options).is_indeterminate(&["gap"]).mentions("log does not show");
    project.judge(&format!("{options} --engine-exit 0")).is_not_applicable("no-mutants");
}

#[test]
fn a_gap_says_what_the_engines_run_is_known_to_have_covered() {
    let project = with_gap();
    project.edit_json(REPORT, |report| report["config"] = json!({"mutate": ["src/a.ts"]}));
    project.judge("--base main").is_indeterminate(&["gap"]).mentions_all(&[
        "stryker",
        "src/b.ts",
        "--engine-exit",
    ]);
    project
        .judge("--base main --engine-exit 0")
        .is_indeterminate(&["gap"])
        .mentions_all(&["stryker", "ended cleanly"]);
}

#[test]
fn a_clean_exit_covers_only_its_own_root_and_is_warned_of_only_if_needed() {
    let project = Project::monorepo();
    project.judge("--base main --engine-exit 0").passes().warns(&[]);
    project
        .write("two/src/b.ts", typescript("b", 1))
        .judge("--base main --engine-exit one=0")
        .is_indeterminate(&["gap"])
        .warns(&[]);
    let result = project.judge("--base main --engine-exit 0");
    result.passes().warns(&["unmutated-code", "vouched-root"]);
}

#[test]
fn an_engines_mutants_count_whichever_report_brings_them() {
    let files =
        json!([{"path": "src/b.ts", "engine": "stryker", "mutants": [{"status": "killed"}]}]);
    with_gap()
        .write_common_report("../out.json", files)
        .judge("reports ../out.json --base main")
        .passes()
        .scores(2, 2);
}

#[test]
fn a_gap_names_the_requested_engine_or_else_the_configured_one() {
    let project = Project::package();
    project
        .write("mutjury.toml", "[[engine]]\nname = 'mutasaurus'\nroot = '.'")
        .append("src/a.ts", "f(1 + 1);");
    project
        .judge("--target a.ts --engine stryker")
        .is_indeterminate(&["bad-input", "gap"])
        .mentions("no stryker report");
    // Both engines are without a report, and the message names the configured one.
    project
        .judge("--target a.ts")
        .is_indeterminate(&["bad-input", "gap"])
        .mentions("no mutasaurus report");
}

#[test]
fn one_engines_survivor_counts_in_a_file_where_another_has_nothing_to_mutate() {
    let project = Project::package();
    project.write("src/types.ts", "export type A = 1;").write_report(REPORT, &[("src/a.ts", "K")]);
    project.write_common_report(
        "../out.json",
        json!([{"path": "src/types.ts", "mutants": [{"status": "survived"}]}]),
    );
    project.judge("reports ../out.json --base main").fails(&["below-threshold"]);
}

#[test]
fn a_file_that_is_missing_from_two_common_reports_is_one_gap() {
    let project = Project::package();
    for name in ["a", "b"] {
        let path = format!("src/{name}.rb");
        project.write(&path, "1 + 1");
        project.write_common_report(
            &format!("../{name}.json"),
            json!([{"path": path, "mutants": [{"status": "killed"}]}]),
        );
    }
    project
        .commit()
        .write("src/c.rb", "1 + 1")
        .judge("../a.json ../b.json --base HEAD")
        .is_indeterminate(&["gap"]);
}
