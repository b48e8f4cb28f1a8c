//! How Gremlins is found and started, with scripts in place of `go` and `gremlins`.

use super::*;

const SUM: &str = "package a\nvar A = 1 + 2\n";
/// An entry as the first release needed it.
const OWN_COMMAND: &str = "[[engine]]\nname = 'gremlins'\ntest = ['go', 'test', './...']\n\
    command = ['gremlins', 'unleash', '--output', 'out.json']\nreports = ['out.json']\n";

/// Only the scripts are on PATH before the system's own programs, so no real Go is found first.
fn project_with(files: &[(&str, &str)]) -> Project {
    let project = with_script_folders(Project::with_files(files));
    let path = format!("{}:/usr/bin:/bin", project.path.with_file_name("bin").display());
    project.install_script("go", "true");
    project.with_env(&[("PATH", &path)])
}

#[test]
fn a_missing_gremlins_gives_the_command_that_installs_it() {
    let project = project_with(&[("go.mod", "module a\n")]);
    let result = project.write("a.go", SUM).check("").is_indeterminate(&["no-runner"]);
    result.mentions_all(&["go install github.com/go-gremlins/gremlins/cmd/gremlins@", "GOPATH"]);
}

#[test]
fn each_go_module_is_tested_with_its_own_tags_and_without_vendored_code() {
    let project = project_with(&[
        ("go.mod", "module a\n"),
        ("tools/go.mod", "module tools\n"),
        ("tools/.gremlins.yaml", "unleash: {tags: 'one,two'}"),
    ]);
    for path in ["a.go", "cmd/b/b.go", "tools/c/c.go", "vendor/d/d.go"] {
        project.write(path, SUM);
    }
    project.install_script("gremlins", "true").run("run --base main --collect ../out").exits(3);
    let engines = &project.parse_json("../out/run-all-0of1/mutjury-run.json")["engines"];
    assert_eq!(pluck(engines, "root"), json!(["", "tools"]));
    assert_eq!(pluck(engines, "files"), json!([["a.go", "cmd/b/b.go"], ["tools/c/c.go"]]));
    let tests = ["go|test|-count=1|./...", "go|test|-count=1|-tags=one,two|./..."];
    assert_eq!(project.take_calls()[..2], tests);
}

#[test]
fn an_entry_for_gremlins_must_have_the_root_of_its_module() {
    let config = "[[engine]]\nname = 'gremlins'\n";
    let project = project_with(&[("api/go.mod", "module a\n"), ("mutjury.toml", config)]);
    let result = project.write("api/a.go", SUM).check("");
    assert_eq!(result["verdict"], "indeterminate");
    result.mentions("Gremlins must run in the module of api/a.go");
}

#[test]
fn a_command_for_gremlins_without_args_runs_as_it_is_written() {
    let project = project_with(&[("go.mod", "module a\n"), ("mutjury.toml", OWN_COMMAND)]);
    let mutant = json!({"type": "ARITHMETIC_BASE", "status": "KILLED", "line": 2, "column": 11});
    let report = json!({"go_module": "a", "files": [{"file_name": "a.go", "mutations": [mutant]}]});
    project.write("../notes/report.json", report.to_string()).write("a.go", SUM);
    project.install_script("gremlins", r#"cp "$NOTES/report.json" out.json"#);
    project.check("").passes().warns(&[]).scores(1, 1);
    assert_eq!(project.take_calls(), ["go|test|./...", "gremlins|unleash|--output|out.json"]);
}

#[test]
fn the_recorded_bad_endings_of_gremlins_are_told_apart() {
    let project = project_with(&[("go.mod", "module a\n"), ("mutjury.toml", OWN_COMMAND)]);
    project.write("a.go", SUM);
    for (log, exit, reason, message) in [
        ("red-tests", 1, "tests-red", "--- FAIL: TestPostage"),
        ("compile-error", 1, "tests-red", "undefined: two"),
        ("interrupted", 0, "engine-failed", "out.json"),
    ] {
        project.copy(format!("{REPO_ROOT}/tests/cases/gremlins/alone/{log}.log"), "../notes/log");
        project.install_script("gremlins", &format!("cat \"$NOTES/log\"; exit {exit}"));
        project.check("").is_indeterminate(&[reason]).mentions(message);
    }
}

#[test]
fn a_module_with_a_language_agnostic_engine_does_not_need_gremlins_too() {
    let config =
        "engine = [{ name = 'common', test = ['go'], command = ['mine'], reports = ['r.json'] }]";
    let project = project_with(&[("go.mod", "module a\n"), ("mutjury.toml", config)]);
    let file = json!({"path": "a.go", "mutants": [{"status": "killed", "line": 2}]});
    project.write_common_report("../notes/report.json", json!([file])).write("a.go", SUM);
    project
        .install_script("mine", r#"cp "$NOTES/report.json" r.json"#)
        .check("")
        .passes()
        .scores(1, 1);
}
