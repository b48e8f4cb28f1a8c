//! The fixes that `check` and `doctor` give when an engine's output shows a known problem. Scripts
//! print that output in place of the engines.

use super::*;

/// A project with these files on `main`, and `source` as a new file.
fn changed_project(files: &[(&str, &str)], source: (&str, &str)) -> Project {
    let project = with_script_folders(Project::with_files(files));
    project.install_script("node", "echo v22.20.0").write(source.0, source.1);
    project
}

/// Has `program` fail with `output`, and asserts that both commands give the advice.
#[track_caller]
fn assert_advice(project: &Project, program: &str, output: &str, advice: &str) {
    project.write("../notes/output", output);
    project.install_script(program, r#"cat "$NOTES/output"; exit 1"#);
    let result = project.check("").mentions(advice);
    assert_eq!(result["verdict"], "indeterminate");
    assert_eq!(result["reasons"].as_array().unwrap().len(), 1, "{}", result["reasons"]);
    assert!(project.run("doctor").exits(3).stdout.contains(advice));
}

fn stryker_project(lock_file: &str, dependencies: Value) -> Project {
    let manifest = json!({"devDependencies": dependencies}).to_string();
    let config = ("stryker.config.json", r#"{"testRunner": "vitest"}"#);
    changed_project(&[("package.json", &manifest), config, (lock_file, "")], ("a.js", "f(a > 1);"))
}

#[test]
fn a_runner_that_stryker_cannot_find_gets_the_fix_for_its_cause() {
    let output = "ERROR Stryker Cannot find TestRunner plugin \"vitest\".";
    let (core, runner) = ("@stryker-mutator/core", "@stryker-mutator/vitest-runner");
    for (lock_file, dependencies, advice) in [
        ("pnpm-lock.yaml", json!({core: "^9"}), format!("`pnpm add --save-dev {runner}@9`")),
        (
            "pnpm-lock.yaml",
            json!({core: "^9", runner: "^9"}),
            format!("add \"plugins\": [\"{runner}\"] to stryker.config.json"),
        ),
        ("package-lock.json", json!({core: "^9", runner: "^9"}), "run `npm install`".into()),
    ] {
        assert_advice(&stryker_project(lock_file, dependencies), "stryker", output, &advice);
    }
}

#[test]
fn a_stryker_that_is_too_new_for_node_gets_the_version_that_suits() {
    let project = stryker_project("package-lock.json", json!({"@stryker-mutator/core": "^10.0.0"}));
    project.install_script("node", "echo v20.20.2");
    let command = "npm install --save-dev @stryker-mutator/core@9 @stryker-mutator/vitest-runner@9";
    assert_advice(&project, "stryker", "SyntaxError: Unexpected token", command);
}

#[test]
fn what_the_tests_lack_under_mutmut_is_copied_or_installed() {
    let manifest = "[project]\nname = 'shop'\n[tool.mutmut]\nsource_paths = ['shop']";
    let files =
        [("pyproject.toml", manifest), ("uv.lock", ""), ("data/a.csv", ""), ("manage.py", "")];
    let project = changed_project(&files, ("shop/a.py", "def f(x):\n    return x > 1\n"));
    for (output, advice) in [
        ("No such file or directory: '/x/mutants/data/a.csv'", "add \"data\" to `also_copy`"),
        ("PackageNotFoundError: No package metadata was found for shop", "run `uv add --dev"),
        ("No module named 'attrs'", "the tests import attrs, which is not installed"),
        ("failed to collect stats. runner returned 5", "pytest finds no tests"),
        ("we could not find any test case for any mutant", "add \"manage.py\" to `also_copy`"),
    ] {
        assert_advice(&project, "mutmut", output, advice);
    }
}

#[test]
fn a_build_that_lacks_a_tool_says_which() {
    let source = ("src/lib.rs", "pub fn f(x: u8) -> bool { x > 1 }");
    let project = changed_project(&[("Cargo.toml", "[package]\nname = 'a'")], source);
    project.install_script("cargo-mutants", "");
    assert_advice(&project, "cargo", "error: linker `cc` not found", "install a C compiler");

    let files = [("pom.xml", "<project/>"), ("mutjury.toml", "engine = [{ name = 'pit' }]")];
    let source = ("src/main/java/A.java", "class A { int f(int x) { return x + 1; } }");
    let project = changed_project(&files, source);
    project.install_script("java", "echo 'openjdk version \"17.0.1\"' >&2");
    let output = "Fatal error compiling: error: release version 21 not supported";
    assert_advice(&project, "mvn", output, "Java 21, and the one on PATH is 17");
}

#[test]
fn an_unknown_failure_keeps_the_general_advice() {
    let project = stryker_project("package-lock.json", json!({}));
    assert_advice(&project, "stryker", "Error: the disk is full", "the disk is full");
}
