//! Which commands `run` starts, with which files, and what it makes of how they end.

use super::*;

#[test]
fn the_tests_run_and_then_the_engine_on_the_selection() {
    let project = scripted_package();
    let result = project.run_engines("--base main").passes().scores(5, 6).warns(&[]);
    assert_eq!(project.take_calls(), ["tests|", "engine|src/a.ts|src/b.ts"]);
    assert_eq!(result.pluck("inputs", "path"), json!(["stryker/reports/mutation/mutation.json"]));
    assert_eq!(result, project.run_engines("--base main"));

    project.take_calls();
    project
        .in_folder("src")
        .run_engines("--target b.ts --out markdown=../../b.md")
        .fails(&["below-threshold"])
        .scores(1, 2);
    assert_eq!(project.take_calls(), ["tests|", "engine|src/b.ts"]);
    assert!(project.read("../b.md").contains("50%") && project.temporary_files() == 0);
}

#[test]
fn nothing_starts_on_a_skip_a_usage_error_or_a_lost_base() {
    let project = scripted_package();
    project.run("run --target a.ts --target c.ts").is_usage_error("c.ts");
    project.run("run --shard 3/3 --collect ../out").is_usage_error("K/N");
    project.run_engines("--base nowhere").is_indeterminate(&["no-base"]);
    project.run_engines("--since-baseline").is_indeterminate(&["no-baseline"]);
    project.run_engines("--scope files").is_indeterminate(&["no-base"]);
    project
        .commit()
        .write("README.md", "")
        .run_engines("--base HEAD")
        .is_not_applicable("nothing-changed");
    project
        .with_env(&[("TMPDIR", project.path.to_str().unwrap())])
        .run("run")
        .is_usage_error("TMPDIR");
    project
        .append("mutjury.toml", "[[rule]]\nengine = 'striker'\nthreshold = 1")
        .run("run")
        .is_usage_error("striker");
    project
        .write("mutjury.toml", ENGINE_CONFIG.replace("{t", "--files={t"))
        .run("run")
        .is_usage_error("by itself");
    assert!(project.take_calls().is_empty());
}

#[test]
fn the_scope_decides_what_is_mutated() {
    let project = scripted_package();
    project
        .commit()
        .append("src/b.ts", "g();")
        .write_report("../notes/report.json", &[("src/a.ts", "K"), ("src/b.ts", "K")]);
    let mutated = |arguments| {
        project.run_engines(arguments).passes();
        project.take_calls().pop().unwrap()
    };
    assert_eq!(mutated("--base HEAD --scope all"), "engine|src/a.ts|src/b.ts");
    project.append("test/a.test.ts", "// touched");
    assert_eq!(mutated("--base HEAD"), "engine|src/a.ts|src/b.ts");
    assert_eq!(mutated("--base HEAD --scope files"), "engine|src/b.ts");
}

#[test]
fn two_engines_on_one_root_get_the_same_unmutated_files_as_plain_arguments() {
    let second = ENGINE_CONFIG.replace("stryker", "mutasaurus").replace("'engine'", "'other'")
        + "reports = ['other.json']";
    let project = with_script_folders(
        Project::package().with_config_on_main(&format!("{ENGINE_CONFIG}{second}")),
    );
    let files = ["-rf.ts", "src/[id] $(x).ts", "src/a.ts"];
    for file in files {
        project.write(file, typescript("x", 2));
    }
    project.write_report("../notes/report.json", &files.map(|file| (file, "KK")));
    // The first engine leaves a mutant in a file, which the second engine must not see.
    project
        .install_script("tests", "true")
        .install_script("engine", &format!("{WRITE_REPORT}; echo mutant >src/a.ts"));
    project.install_script("other", r#"grep -q x1 src/a.ts && cp "$NOTES/report.json" other.json"#);
    project.run_engines("--base main").passes();
    let given = "./-rf.ts|src/[id] $(x).ts|src/a.ts";
    assert_eq!(
        project.take_calls(),
        ["tests|".into(), format!("engine|{given}"), format!("other|{given}")]
    );
}

#[test]
fn failing_tests_show_their_last_lines_and_the_engine_does_not_start() {
    let project = scripted_package();
    project.install_script("tests", r"seq 100; printf '\033[31mred\033[0m\n::error::x\n'; exit 1");
    let outcome = project.run("run --base main --format json --advisory");
    assert!(outcome.stderr.contains("| 100\n  | red\n") && !outcome.stderr.contains("\n::"));
    outcome.json_result().is_indeterminate(&["tests-red"]);
    assert_eq!(project.take_calls(), ["tests|"]);
}

#[test]
fn an_empty_test_command_skips_the_tests_with_a_warning() {
    let project = scripted_package();
    project
        .replace("mutjury.toml", "['tests']", "[]")
        .run_engines("--base main")
        .passes()
        .warns(&["baseline-skipped", "gate-changed"]);
}

#[test]
fn an_engine_that_breaks_shows_its_last_forty_lines() {
    let project = scripted_package();
    for (script, reason) in [
        ("exit 7".into(), "engine-failed"),
        ("true".into(), "engine-failed"),
        ("kill -SEGV $$".into(), "engine-failed"),
        (format!("{WRITE_REPORT}; exit 7"), "engine-failed"),
        (format!("{WRITE_REPORT}; echo '{{\"files\": {{' >{REPORT}"), "bad-input"),
    ] {
        let outcome = project
            .install_script("engine", &format!("seq 100; {script}"))
            .run("run --base main --format json");
        assert!(
            outcome.stderr.contains("\n  | 61\n")
                && !outcome.stderr.contains("| 60\n")
                && outcome.stderr.contains("| 100\n")
        );
        outcome.json_result().is_indeterminate(&[reason]);
    }
}

#[test]
fn an_earlier_report_is_never_taken_for_a_new_one() {
    for place in [REPORT, "out/tracked.json", "linked/mutation.json"] {
        let project = scripted_package();
        std::os::unix::fs::symlink("../notes", project.path.join("linked")).unwrap();
        project.copy("../notes/report.json", place).install_script("engine", "true");
        for reports in [place, place.split('/').next().unwrap(), "**/*.json"] {
            project
                .write("mutjury.toml", format!("{ENGINE_CONFIG}reports = ['{reports}']"))
                .commit();
            project.run("run --target a.ts").exits(3);
        }
        assert_eq!(project.read(place), project.read("../notes/report.json"));
    }
}

#[test]
fn a_target_without_mutants_is_not_a_gap_if_the_engine_was_given_it() {
    let project = scripted_package();
    project.write_report("../notes/report.json", &[("src/a.ts", "KK")]);
    assert_eq!(
        project.run_engines("--base main").passes().warns(&[])["unmeasured"],
        json!(["src/b.ts"])
    );
    project.run_engines("--target b.ts").is_not_applicable("no-mutants");
    // The file is a gap if the report shows that the engine skipped it.
    project.edit_json("../notes/report.json", |report| {
        report["config"] = json!({"mutate": ["src/a.ts"]})
    });
    project.run_engines("--base main").is_indeterminate(&["gap"]);
}

#[test]
fn a_script_with_a_common_report_is_an_engine_for_any_language() {
    let config =
        "[[engine]]\nname = 'common'\ncommand = ['engine', '{targets}']\nreports = ['out.json']\n";
    let project = with_script_folders(Project::package().with_config_on_main(config));
    let report = json!({
        "mutjury_common": 1,
        "files": [{"path": "lib/a.rb", "mutants": [{"status": "killed"}]}],
    });
    project
        .write("lib/a.rb", "1 + 1")
        .write("lib/b.rb", "")
        .install_script("engine", &format!("echo '{report}' >out.json"));
    project.run_engines("--base main").is_indeterminate(&["no-runner"]).mentions("set test");
    let project = project.with_config_on_main(&format!("{config}test = ['true']"));
    project.append("lib/a.rb", "\n").append("lib/b.rb", "\n").run_engines("--base main").passes();
    // The script may ignore TypeScript, so that file still needs an engine of its own.
    project.append("src/a.ts", "f();").run_engines("--base main").is_indeterminate(&["no-runner"]);
    project
        .replace("mutjury.toml", "{targets}", "{args}")
        .run_engines("--base main")
        .mentions("{args}");
}

#[test]
fn a_script_with_a_common_report_works_with_engine_and_target_flags() {
    let config = ENGINE_CONFIG.replace("stryker", "common") + "reports = ['out.json']";
    let project = with_script_folders(Project::package().with_config_on_main(&config));
    let file = |path| json!({"path": path, "mutants": [{"status": "survived"}]});
    let report = json!({"mutjury_common": 1, "files": [file("src/a.ts"), file("lib/a.rb")]});
    project
        .install_script("tests", "true")
        .install_script("engine", &format!("echo '{report}' >out.json"));
    project.write("lib/a.rb", "1 + 1").append("src/a.ts", "f();").append("src/b.ts", "f();");
    for (arguments, valid) in
        [("--base main", 2), ("--base main --engine common", 2), ("--target a.rb", 1)]
    {
        project.run_engines(arguments).fails(&["below-threshold"]).scores(0, valid);
    }
    project
        .install_script("engine", "false")
        .run_engines("--target a.ts --engine common")
        .is_indeterminate(&["engine-failed"]);
}

#[test]
fn only_the_engines_that_were_given_a_file_must_have_results_for_it() {
    let mutasaurus =
        ENGINE_CONFIG.replace("stryker", "mutasaurus") + &format!("reports = ['{REPORT}']");
    let project = with_script_folders(Project::package().with_config_on_main(&mutasaurus));
    project
        .install_script("tests", "true")
        .install_script("engine", WRITE_REPORT)
        .write_report("../notes/report.json", &[("src/a.ts", "K")]);
    project.edit_json("../notes/report.json", |report| {
        report["config"] = json!({"mutate": ["src/a.ts"]})
    });
    // Only Stryker would find something to mutate here.
    project
        .write("src/c.ts", "f('c');")
        .run_engines("--target c.ts")
        .is_not_applicable("no-mutants");
    project.write("mutjury.toml", format!("{ENGINE_CONFIG}{mutasaurus}"));
    project.run_engines("--target c.ts").is_indeterminate(&["gap"]).mentions("stryker");
}
