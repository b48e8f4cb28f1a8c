//! Which engines are found, and how they are called. Scripts stand in for their programs.

use super::*;

const RUST: &str = "pub fn f(x: u8) -> bool { x < 1 }";
const PYTHON: &str = "def f(x):\n    return x < 1\n";

fn project(files: &[(&str, &str)]) -> Project {
    let project = with_programs(Project::with(files));
    for program in ["npm", "pnpm", "stryker", "cargo", "python3", "mutmut"] {
        project.program(program, r#"cat mutjury.* >"$NOTES/written" 2>/dev/null; true"#);
    }
    project
}

/// The root and the files of each engine.
fn shares(project: &Project) -> Value {
    project.run("run --collect ../out");
    let manifest: Value = serde_json::from_str(&project.read("../out/run-all-0of1/mutjury-run.json")).unwrap();
    json!([column(&manifest["engines"], "root"), column(&manifest["engines"], "files"), manifest["without_engine"]])
}

#[test]
fn a_package_without_an_engine_is_indeterminate_and_told_what_to_add() {
    let project = project(&[("web/package.json", "{}"), ("web/src/a.ts", &code("a", 1)), ("api/go.mod", "")]);
    project.try_out("").doubts(&["no-runner"]).says("web/src/a.ts");
    project.append("web/src/a.ts", "f();");
    project.try_out("--base main --unmeasured allow").doubts(&["no-runner"]).says("add stryker to its package");
    project.commit().write("web/src/types.ts", "export type A = 1;").try_out("--base HEAD").skips("nothing-changed");
    project.write("api/a.go", "package a\nfunc f(x int) bool { return x < 1 }");
    project.try_out("--base HEAD").doubts(&["no-runner"]).says("api/a.go; give an [[engine]]");
    assert!(project.calls().is_empty());
    Project::with(&[]).try_out("").doubts(&["no-runner"]);
}

#[test]
fn an_engine_that_is_not_installed_is_named_before_any_test_runs() {
    let project = project(&[("Cargo.toml", "[package]"), ("src/lib.rs", RUST)]);
    project.program("cargo", "exit 101").try_out("").doubts(&["no-runner"]).says("cargo install");
    assert_eq!(project.calls(), ["cargo|mutants|--version"]);
    project.write("mutjury.toml", "[[engine]]\nname = 'cargo-mutants'\ncommand = ['no-such-engine']");
    project.try_out("").doubts(&["no-runner"]).says("needs no-such-engine");
}

#[test]
fn stryker_is_found_in_each_package_that_uses_it() {
    let (source, uses) =
        (code("a", 1), r#"{"devDependencies": {"@stryker-mutator/core": "9"}, "scripts": {"test": "x"}}"#);
    let project = project(&[
        ("package.json", uses),
        ("pnpm-lock.yaml", ""),
        ("a/package.json", uses),
        ("a/src/a.ts", &source),
        ("b/stryker.conf.json", r#"{"mutate": ["in/src/*.ts"]}"#),
        ("b/in/package.json", "{}"),
        ("b/in/src/a.ts", &source),
        ("b/out/package.json", "{}"),
        ("b/out/src/a.ts", &source),
        ("c/package.json", "{}"),
        ("c/src/a.ts", &source),
    ]);
    project.program_at("node_modules/.bin/stryker", r#"echo own >>"$NOTES/calls""#);
    assert_eq!(
        shares(&project),
        json!([["a", "b"], [["a/src/a.ts"], ["b/in/src/a.ts"]], ["b/out/src/a.ts", "c/src/a.ts"]])
    );
    let engine = "stryker|run|mutjury.stryker.mjs";
    assert_eq!(project.calls(), ["pnpm|run|test", engine, "own", engine, "own"]);
}

#[test]
fn a_command_with_its_own_configuration_gets_escaped_arguments() {
    let config = "[[engine]]\nname = 'stryker'\ncommand = ['stryker', 'run', 'ci.json', '{args}']";
    let project = project(&[("mutjury.toml", config), ("src/[id]/(a),{b}.ts", &code("a", 1)), ("src/!c.ts", "")]);
    project.run("run");
    let mutate = "--mutate=./src/!c.ts,./src/[[]id[]]/[(]a[)]??b}.ts";
    assert_eq!(project.calls(), [format!("stryker|run|ci.json|{mutate}|--reporters=json|--force")]);
}

#[test]
fn cargo_mutants_runs_once_for_each_workspace_within_its_settings() {
    let project = project(&[
        ("Cargo.toml", "[workspace]\nexclude = ['apart']\n[package]"),
        (".cargo/mutants.toml", "all_features = true\nexamine_globs = ['*.rs']\nexclude_globs = ['gen.rs']"),
        ("top,.rs", RUST),
        ("member/Cargo.toml", "[package]"),
        ("member/src/[id].rs", RUST),
        ("member/src/gen.rs", RUST),
        ("apart/Cargo.toml", "[package]"),
        ("apart/src/lib.rs", "pub struct A;"),
    ]);
    assert_eq!(shares(&project)[0], json!(["", "apart"]));
    let files = "--file=member/src/[[]id[]].rs|--file={top[,].rs,/}|--file=/";
    let engine = format!("cargo|mutants|{files}|--config=mutjury.mutants.toml|--in-place|--workspace|--output=.");
    assert_eq!(
        project.calls()[1..],
        ["cargo|test|--workspace|--all-features", "cargo|mutants|--workspace|--list-files", &engine]
    );
    assert_eq!(project.read("../notes/written"), "all_features = true\nexclude_globs = [\"gen.rs\"]\n");
}

#[test]
fn a_crate_that_cargo_mutants_does_not_see_is_not_vouched_for() {
    let project = project(&[
        ("Cargo.toml", "[workspace]\nmembers = ['crates/a']\nexclude = ['crates']"),
        ("crates/a/Cargo.toml", "[package]"),
        ("crates/a/src/lib.rs", RUST),
        ("crates/a/src/skipped.rs", RUST),
        ("stray/Cargo.toml", "[package]"),
        ("stray/src/main.rs", RUST),
    ]);
    project.program("cargo", "echo crates/a/src/lib.rs; mkdir -p mutants.out; echo [] >mutants.out/mutants.json");
    project.try_out("--target skipped.rs").skips("no-mutants");
    project.try_out("--target main.rs").doubts(&["gap"]);
    project.write("mutjury.toml", "[[engine]]\nname = 'cargo-mutants'\nroot = 'crates/a'");
    project.try_out("--target lib.rs").doubts(&["no-runner"]).says("top of its workspace");
}

#[test]
fn mutmut_is_given_the_names_of_its_mutants() {
    let project = project(&[
        ("a/pyproject.toml", "[tool.mutmut]\npytest_add_cli_args_test_selection = ['tests/unit']"),
        ("a/src/pkg/__init__.py", PYTHON),
        ("a/src/pkg/[x].py", PYTHON),
        ("b/pyproject.toml", "# mutmut"),
        ("b/src/b.py", PYTHON),
    ]);
    assert_eq!(shares(&project)[2], json!(["b/src/b.py"]));
    let engine = "mutmut|run|pkg.[[]x].x_*|pkg.[[]x].xǁ*|pkg.x_*|pkg.xǁ*";
    assert_eq!(project.calls(), ["python3|-m|pytest|tests/unit", engine]);
}

#[test]
fn a_third_party_plugin_never_chooses_what_runs() {
    let project = project(&[
        ("package.json", r#"{"scripts": {"test": "x"}}"#),
        ("stryker.conf.json", "{}"),
        ("src/a.ts", &code("a", 1)),
    ]);
    let plugin = format!("--plugin {OWN}/plugins/dist/stryker.wasm");
    project.try_out(&plugin).doubts(&["no-runner"]);
    project.write("mutjury.toml", "[[engine]]\nname = 'stryker'\ntest = []").try_out(&plugin).says("no usual command");
    assert!(project.calls().is_empty());
    project.append("mutjury.toml", "\ncommand = ['stryker', '{args}']").try_out(&plugin);
    assert_eq!(project.calls(), ["stryker|mutjury.stryker.mjs"]);
}
