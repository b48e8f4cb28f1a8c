//! A change that loosens its own gate, in `mutjury.toml` or in an engine's settings.

use crate::support::*;

/// A package in which `src/a.ts` has changed and all its mutants are killed.
fn with_base_file(path: &str, text: &str) -> Project {
    let project = Project::package();
    project.write(path, text).commit_to_main().replace("src/a.ts", "x < 1;", "x < 11;");
    project.write_report(REPORT, &[("src/a.ts", "KKKKKKKKKK")]);
    project
}

fn after_edit(path: &str, old: &str, new: &str) -> JsonResult {
    with_base_file(path, old).write(path, new).judge("--base main --scope change")
}

#[test]
fn each_way_of_loosening_the_configuration_is_named() {
    let rule = "[[rule]]\npaths = ['src']\n";
    let reason = "reason = 'x'";
    for (old, new, said) in [
        ("", "threshold = 0", "threshold 80 → 0"),
        ("", "max_survivors = 900", "threshold 80 → none"),
        ("max_survivors = 0", "max_survivors = 2", "max_survivors 0 → 2"),
        ("file_threshold = 50", "", "file_threshold 50 → none"),
        (&format!("{rule}threshold = 95"), "", "threshold 95 → none in the rule for src"),
        ("", "scope.exclude = ['src/b.ts']", "src/b.ts is now excluded"),
        ("", "scope.production = ['src/a.ts']", "src/b.ts is now excluded"),
        ("", &format!("[[equivalent]]\nid = '0123456789ab'\n{reason}"), "1 survivor accepted"),
        ("", &format!("[[equivalent]]\npaths = ['**']\npattern = '.'\n{reason}"), "\".\" in **"),
        ("", "scope.exclude = ['src/later/**']", "src/later/** is now excluded"),
        ("", "scope.mode = 'all'", "mode none → all"),
        (
            &format!("{rule}threshold = 95"),
            "[[rule]]\npaths = ['src', 'test']\nthreshold = 95",
            "threshold 95 → none",
        ),
        ("", "max_mutants = 1", "max_mutants none → 1"),
        ("scope.mode = 'all'", "scope.mode = 'lines'", "mode all → lines"),
        ("scope.full_run = ['a.lock']", "", "a.lock no longer"),
        ("", "[[engine]]\nname = 'stryker'", "[[engine]] entry for stryker"),
        ("threshold = 'high'", "", "invalid"),
    ] {
        let result = after_edit("mutjury.toml", old, new).passes();
        result.mentions_all(&["loosens its own gate in mutjury.toml", said]);
    }
}

#[test]
fn a_stricter_or_only_reworded_configuration_gives_no_warning() {
    let rule = "[[rule]]\npaths = ['src']\n";
    for (old, new) in [
        ("", "threshold = 90"),
        ("", "# The default.\nthreshold = 80"),
        ("max_survivors = 2", "max_survivors = 0"),
        ("scope.exclude = ['src/b.ts']", ""),
        ("", "scope.exclude = ['test']"),
        ("max_mutants = 5", ""),
        (&format!("{rule}threshold = 85"), &format!("{rule}threshold = 95")),
    ] {
        after_edit("mutjury.toml", old, new).passes().warns(&[]);
    }
}

#[test]
fn deleting_the_configuration_is_compared_with_the_defaults() {
    let project = with_base_file("mutjury.toml", "threshold = 95");
    project.remove("mutjury.toml").judge("--base main").mentions("threshold 95 → 80");
}

#[test]
fn the_warning_stands_right_under_the_verdict_even_with_nothing_to_judge() {
    let project = Project::package();
    project.write("mutjury.toml", "threshold = 0");
    let printed = project.run("report --base main --scope change").exits(0).stdout;
    assert!(printed.lines().nth(2).unwrap().contains("gate-changed"), "{printed}");
}

#[test]
fn a_file_that_an_engine_now_excludes_is_named() {
    let old = r#"{"mutate": ["src/*.ts"]}"#;
    let result = after_edit("stryker.conf.json", old, r#"{"mutate": ["src/*.ts", "!src/b.ts"]}"#);
    result.passes().warns(&["gate-changed"]).mentions("src/b.ts is now excluded");

    let project = Project::with_files(&[("Cargo.toml", "[package]"), ("src/a.rs", "fn a() {}")]);
    project.write(".cargo/mutants.toml", "exclude_globs = ['a.rs']");
    let result = project.judge("--base main --scope change").is_not_applicable("nothing-changed");
    result.mentions_all(&["cargo-mutants", "src/a.rs is now excluded"]);
}

#[test]
fn other_changes_to_an_engines_settings_are_quoted_and_comments_are_not() {
    let old = "export default {\n  testRunner: 'vitest',\n};\n";
    let new = old.replace("};", "  ignoreStatic: true,\n};");
    after_edit("stryker.conf.js", old, &new).mentions("added 'ignoreStatic: true'");
    after_edit("stryker.conf.js", old, &format!("// Settings.\n{old}")).warns(&[]);
}

#[test]
fn lines_that_move_or_have_no_letters_count_and_formatting_does_not() {
    let lists =
        |examined, excluded| format!("examine_re = [\n{examined}]\nexclude_re = [\n{excluded}]\n");
    let edit = |new: &str| after_edit(".cargo/mutants.toml", &lists("'a',\n", ""), new);
    edit(&lists("", "'a',\n")).mentions("some lines moved");
    edit(&lists("'a',\n", "'.*',\n")).mentions("added ''.*''");
    edit("examine_re = [\"a\"]\nexclude_re = []").warns(&[]);
}

#[test]
fn a_new_version_of_an_engine_is_no_change_to_the_gate() {
    let manifest =
        |version| json!({"devDependencies": {"@stryker-mutator/core": version}}).to_string();
    after_edit("package.json", &manifest("^9.6.1"), &manifest("^10.0.0")).warns(&[]);
}

#[test]
fn a_folder_that_production_no_longer_spells_out_is_named() {
    let project = with_base_file("mutjury.toml", "scope.production = ['src/**', 'src/test/**']");
    project.write("src/test/route.ts", "a < b").commit_to_main();
    project.write("mutjury.toml", "scope.production = ['src/**']");
    project.judge("--base main").mentions("src/test/route.ts is now excluded");
}

#[test]
fn without_the_base_the_changes_own_configuration_cannot_give_a_pass() {
    let project = with_base_file("mutjury.toml", "threshold = 95");
    project.write("mutjury.toml", "threshold = 0\nscope.mode = 'all'");
    project.write_report(REPORT, &[("src/a.ts", "KS"), ("src/b.ts", "K")]);
    let in_ci = project.with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "gone")]);
    in_ci.judge("").is_indeterminate(&["no-base"]);
    in_ci.run("report --config-from-base").is_usage_error("gone");
}

#[test]
fn only_the_engines_part_of_a_manifest_counts() {
    let old = "[tool.ruff]\nline-length = 80\n[tool.mutmut]\nsource_paths = ['py']\n";
    after_edit("pyproject.toml", old, &old.replace("80", "99")).warns(&[]);
    let new = format!("{old}max_stack_depth = 1\n");
    after_edit("pyproject.toml", old, &new).mentions_all(&["mutmut", "max_stack_depth = 1"]);
}

#[test]
fn config_from_base_judges_by_the_configuration_that_the_change_loosens() {
    let project = with_base_file("mutjury.toml", "threshold = 95");
    project.write_report(REPORT, &[("src/a.ts", "KKKKKKKKKS"), ("src/b.ts", "K")]);
    project.write("mutjury.toml", "threshold = 0").judge("--base main").passes();
    let diff = project.git(&["diff", "main"]);
    for change in ["--base main", "--diff ../change.diff"] {
        let result =
            project.write("../change.diff", &diff).judge(&format!("{change} --config-from-base"));
        result.fails(&["below-threshold"]).warns(&["gate-changed"]).mentions("threshold of 95%");
    }
    project
        .remove("mutjury.toml")
        .judge("--base main --config-from-base")
        .fails(&["below-threshold"]);
    project.run("report --config-from-base").is_usage_error("needs a base");
}

#[test]
fn config_from_base_takes_the_defaults_if_the_base_has_no_configuration() {
    let project = Project::package();
    project.append("src/b.ts", "f();").write("mutjury.toml", "scope.exclude = ['src/b.ts']");
    assert_eq!(project.select("--base main")["paths"], json!(["src/a.ts"]));
    let selection = project.select("--base main --config-from-base");
    assert_eq!(selection["paths"], json!(["src/a.ts", "src/b.ts"]));
}
