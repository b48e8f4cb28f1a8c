//! Files without mutants: when they are gaps, and when there is nothing to judge.

use crate::support::*;

/// `src/a.ts` is changed and measured; `src/b.ts` is changed and is not.
fn with_gap() -> Project {
    let project = Project::package();
    project.append("src/a.ts", "f();").append("src/b.ts", "f();").report(REPORT, &[("src/a.ts", "K")]);
    project
}

#[test]
fn a_change_with_nothing_to_judge_needs_no_report() {
    let project = Project::package();
    project.write("README.md", "Hello").remove("src/b.ts").write(REPORT, "{");
    assert_eq!(project.judge("--base main").skips("nothing-changed")["scope"]["mode"], "skip");
    project.judge("--base main gone.json --engine-exit 1 --shards 4").skips("nothing-changed");

    project
        .write("src/types.ts", "export type A = 1;")
        .write("src/lib.rs", "pub mod a;")
        .write("src/x.py", "from a import b");
    let result =
        project.write("src/kinds.go", "package a\ntype A struct{ b *B }").judge("--base main").skips("nothing-changed");
    assert_eq!(result["unmeasured"], json!(["src/kinds.go", "src/lib.rs", "src/types.ts", "src/x.py"]));
    project.judge("--base main --scope all").doubts(&["bad-input"]);
}

#[test]
fn a_gap_names_the_line_that_would_exclude_it() {
    let project = with_gap();
    let result = project.rename("src/b.ts", "src/[id].ts").judge("--base main").doubts(&["gap"]);
    assert_eq!(result["unmeasured"], json!(["src/[id].ts"]));
    let (_, line) = result["reasons"][0]["message"].as_str().unwrap().split_once("mutjury.toml: ").unwrap();
    project.write("../config.toml", format!("[scope]\n{line}")).judge("--base main --config ../config.toml").passes();
    assert_eq!(project.judge("--base main --unmeasured allow").passes()["unmeasured"], json!(["src/[id].ts"]));
}

#[test]
fn one_engines_lost_report_is_a_gap() {
    let shop = Project::shop();
    let result = shop.remove("pricing/mutants.out").judge("--base main --threshold 0");
    assert_eq!(
        result.doubts(&["gap"]).says("no cargo-mutants report covers")["reasons"][0]["paths"].as_array().unwrap().len(),
        4
    );
    shop.judge("--base main --threshold 0 --engine-exit 0").doubts(&["gap"]);
    shop.remove("web/reports").remove("billing/mutants").judge("--base main --unmeasured allow").doubts(&["bad-input"]);
}

#[test]
fn a_gap_falls_on_its_own_package() {
    let shop = Project::shop();
    let result = shop.write("pricing/crates/quote/src/new.rs", "fn f() { g() }").judge("--base main --scope all");
    assert_eq!(result.column("packages", "verdict"), json!(["fail", "pass", "indeterminate", "fail"]));
}

#[test]
fn the_engines_own_configuration_excuses_a_file() {
    for (source, code, config, settings) in [
        ("web/src/gen/x.ts", "f(1 + 1);", "web/stryker.config.json", r#"{"mutate": ["src/**/*.ts", "!src/gen/**"]}"#),
        ("web/src/gen/x.ts", "f(1 + 1);", "web/stryker.conf.mjs", "export default { mutate: ['src/*.ts'] }"),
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
        shop.write(source, code).judge(&options).doubts(&["gap"]);
        shop.write(config, settings).judge(&options).skips("no-mutants");
    }
}

#[test]
fn a_clean_exit_vouches_for_the_recorded_targets() {
    let project = with_gap();
    let targeting = |patterns: Value| project.edit_json(REPORT, |it| it["config"] = json!({"mutate": patterns}));
    project.judge("--base main --engine-exit 0").passes().warns(&["vouched-root"]);
    targeting(json!(["src/*.ts"])).judge("--base main").doubts(&["gap"]).says("pass --engine-exit");
    project.judge("--base main --engine-exit 0").passes().warns(&[]);
    targeting(json!(["src/a.ts"])).judge("--base main --engine-exit 0").doubts(&["gap"]);
}

#[test]
fn a_run_that_found_no_mutants_in_the_diff_vouches_by_its_log() {
    let project = Project::case("cargo-mutants/in-diff-no-mutants");
    project.append("src/fee.rs", "// A comment.\n").judge("sweep.log --base main").doubts(&["gap"]);
    project.judge("sweep.log --base main --engine-exit 0").skips("no-mutants");
}

#[test]
fn a_file_that_the_engine_lists_without_mutants_was_looked_at() {
    let shop = Project::shop();
    let views = "@route('/')\ndef home():\n    return 1\n";
    shop.write("billing/src/billing/views.py", views).write("billing/mutants/src/billing/views.py", views);
    shop.write("billing/mutants/src/billing/views.py.meta", r#"{"exit_code_by_key": {}}"#);
    // A plain copy is what mutmut leaves of a file that it cannot parse.
    shop.judge("--target views.py").doubts(&["gap"]);
    let import = "from mutmut.mutation.trampoline import wrap_in_trampoline as _mutmut_mutated\n";
    shop.append("billing/mutants/src/billing/views.py", import).judge("--target views.py").skips("no-mutants");
    shop.replace("billing/src/billing/views.py", "@route('/')\ndef home", "def other")
        .judge("--target views.py")
        .doubts(&["stale"]);
}

#[test]
fn unchanged_files_are_gaps_only_where_a_full_run_was_promised() {
    let project = Project::package();
    project.report(REPORT, &[("src/a.ts", "K")]).judge("").passes().says("1 other production file has no mutants");
    project.write("mutjury.toml", "[scope]\nproduction = ['src/**']").judge("").doubts(&["gap"]).says("src/b.ts");

    let logs = Project::case("cargo-mutants/sweep-logs");
    logs.write("crates/crc-8/src/more.rs", "fn f() { g() }").write("mutjury.toml", "[scope]\nproduction = ['crates']");
    logs.judge("artifacts").fails(&["below-threshold"]).warns(&[]);
}

#[test]
fn a_diff_that_widens_needs_a_report_for_every_language() {
    let shop = Project::shop();
    shop.remove("billing/mutants").judge("--threshold 0").passes().warns(&["unchanged-unmeasured"]);
    shop.append("web/test/cart.test.ts", "//")
        .judge("--threshold 0 --base HEAD")
        .doubts(&["gap"])
        .says("no mutmut report");
}

#[test]
fn engines_that_share_a_root_are_each_checked() {
    let project = Project::case("cargo-mutants/mixed");
    project.write("src/new.rs", "fn f(a: u8) -> bool { a < 1 }").report("converted.json", &[("src/new.rs", "K")]);
    project.judge("converted.json --base main").passes();
    project
        .judge("converted.json mutants.out --base main")
        .doubts(&["gap"])
        .says("cargo-mutants has no mutants for src/new.rs");
}

#[test]
fn a_file_with_mutants_is_judged_wherever_it_lies() {
    let project = Project::package();
    project.write("scripts/deploy.ts", code("d", 1)).report(REPORT, &[("scripts/deploy.ts", "S")]);
    assert_eq!(project.select("--base main")["mode"], "skip");
    assert_eq!(project.judge("--base main").fails(&["below-threshold"])["scope"]["mode"], "files");
}

#[test]
fn changed_source_in_an_unknown_language_is_warned_of() {
    let project = Project::package();
    project.write("src/a.rb", "1 + 1").judge("--base main").skips("nothing-changed").warns(&["unknown-language"]);
    assert!(project.run("select --base main").stderr.contains("src/a.rb"));
}

#[test]
fn changed_source_outside_every_package_is_warned_of() {
    let project = Project::package();
    project.write("service/main.py", "f()").judge("--base main").skips("nothing-changed").warns(&["outside-packages"]);
}

#[test]
fn a_changed_line_outside_the_mutated_ranges_is_a_gap() {
    let project = Project::package();
    project.replace("src/a.ts", "< 2;", "< 22;").append("src/a.ts", "\n}\n");
    let limited_to = |report: &str, range: &str| {
        project.report(report, &[("src/a.ts", "K")]).edit_json(report, |it| it["config"] = json!({"mutate": [range]}))
    };
    limited_to("x.json", "src/a.ts:1-1").judge("x.json --base main").doubts(&["gap"]).says("left out changed lines");
    project.judge("x.json --base main --unmeasured allow").passes().warns(&["partly-mutated"]);
    limited_to("y.json", "src/a.ts:2:0-3:9").judge("x.json y.json --base main").passes();
}

#[test]
fn a_package_whose_tests_changed_needs_its_report() {
    let project = Project::package();
    let files = ["b/package.json", "b/test/b.test.ts", "c/package.json", "c/test/c.test.ts"];
    files.iter().for_each(|file| _ = project.write(file, "{}"));
    project.write("b/src/b.ts", code("b", 1)).write("c/src/c.ts", code("c", 1)).commit().remove("b/test");
    project.at("c").report(REPORT, &[("src/c.ts", "K")]);
    assert_eq!(project.judge("--base HEAD").doubts(&["gap"])["reasons"][0]["paths"], json!(["b/src/b.ts"]));
}

#[test]
fn a_pull_request_that_lost_its_base_needs_a_report_for_every_language() {
    let shop = Project::shop().env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "main")]);
    shop.judge("--threshold 0").passes().warns(&["no-base"]);
    shop.remove("billing/mutants").judge("--threshold 0").doubts(&["gap"]);
}

#[test]
fn a_log_without_survivors_does_not_show_what_it_took_in() {
    let project = Project::case("cargo-mutants/sweep-logs");
    let options = "artifacts/mutants-crc-8-0 --target crc-8/src/lib.rs --max-survivors 0";
    project.judge(options).doubts(&["gap"]).says("log does not show");
    project.judge(&format!("{options} --engine-exit 0")).skips("no-mutants");
}

#[test]
fn a_gap_says_what_the_engines_run_is_known_to_have_covered() {
    let project = with_gap();
    project.edit_json(REPORT, |it| it["config"] = json!({"mutate": ["src/a.ts"]}));
    project.judge("--base main").doubts(&["gap"]).says("stryker has no mutants for src/b.ts");
    project.judge("--base main --engine-exit 0").doubts(&["gap"]).says("stryker ended cleanly without mutants");
}

#[test]
fn a_clean_exit_vouches_only_for_its_own_root_and_only_if_there_is_need() {
    let project = Project::monorepo();
    project.judge("--base main --engine-exit 0").passes().warns(&[]);
    project.write("two/src/b.ts", code("b", 1)).judge("--base main --engine-exit one=0").doubts(&["gap"]).warns(&[]);
    project.judge("--base main --engine-exit 0").passes().warns(&["vouched-root"]);
}

#[test]
fn an_engines_mutants_count_whichever_report_brings_them() {
    let relayed = json!([{"path": "src/b.ts", "engine": "stryker", "mutants": [{"status": "killed"}]}]);
    with_gap().common("../out.json", relayed).judge("reports ../out.json --base main").passes().scores(2, 2);
}

#[test]
fn an_engine_that_is_not_asked_about_has_no_gaps() {
    let project = Project::package();
    project.write("mutjury.toml", "[[engine]]\nname = 'mutasaurus'\nroot = '.'").append("src/a.ts", "f(1 + 1);");
    project.judge("--target a.ts --engine stryker").doubts(&["bad-input", "gap"]).says("no stryker report covers");
    // Of two that lack a report, the one that is set up is named.
    project.judge("--target a.ts").doubts(&["bad-input", "gap"]).says("no mutasaurus report covers");
}

#[test]
fn one_engines_survivor_counts_in_a_file_where_another_has_nothing_to_mutate() {
    let project = Project::package();
    project.write("src/types.ts", "export type A = 1;").report(REPORT, &[("src/a.ts", "K")]);
    project.common("../out.json", json!([{"path": "src/types.ts", "mutants": [{"status": "survived"}]}]));
    project.judge("reports ../out.json --base main").fails(&["below-threshold"]);
}

#[test]
fn a_file_that_two_scripts_lack_is_one_gap() {
    let project = Project::package();
    for name in ["a", "b"] {
        let path = format!("src/{name}.rb");
        project.write(&path, "1 + 1");
        project.common(&format!("../{name}.json"), json!([{"path": path, "mutants": [{"status": "killed"}]}]));
    }
    project.commit().write("src/c.rb", "1 + 1").judge("../a.json ../b.json --base HEAD").doubts(&["gap"]);
}
