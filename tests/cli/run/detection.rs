//! Which engines are detected, and how they are called. Scripts replace their programs.

use super::*;

const RUST: &str = "pub fn f(x: u8) -> bool { x < 1 }";
const PYTHON: &str = "def f(x):\n    return x < 1\n";

/// A project in which the engines and package managers are scripts. Each script copies the files
/// that mutjury generated for it to `../notes/written`.
fn with_fake_tools(files: &[(&str, &str)]) -> Project {
    let project = with_script_folders(Project::with_files(files));
    for program in ["npm", "pnpm", "stryker", "cargo", "python3", "mutmut"] {
        project.install_script(program, r#"cat mutjury.* >"$NOTES/written" 2>/dev/null; true"#);
    }
    project
}

/// Returns the root of each engine, the files of each engine, and the files without an engine.
fn assignments(project: &Project) -> Value {
    project.run("run --collect ../out");
    let manifest = project.parse_json("../out/run-all-0of1/mutjury-run.json");
    json!([
        pluck(&manifest["engines"], "root"),
        pluck(&manifest["engines"], "files"),
        manifest["without_engine"]
    ])
}

#[test]
fn a_package_without_an_engine_is_indeterminate_and_told_what_to_add() {
    let project = with_fake_tools(&[
        ("web/package.json", "{}"),
        ("web/src/a.ts", &typescript("a", 1)),
        ("api/composer.json", "{}"),
    ]);
    project.run_engines("").is_indeterminate(&["no-runner"]).mentions("web/src/a.ts");
    project.append("web/src/a.ts", "f();");
    project
        .run_engines("--base main --unmeasured allow")
        .is_indeterminate(&["no-runner"])
        .mentions("mutjury init");
    project
        .commit()
        .write("web/src/types.ts", "export type A = 1;")
        .run_engines("--base HEAD")
        .is_not_applicable("nothing-changed");
    project.write("api/a.php", "<?php class A { function f($x) { return $x < 1; } }");
    project
        .run_engines("--base HEAD")
        .is_indeterminate(&["no-runner"])
        .mentions_all(&["api/a.php", "[[engine]]"]);
    assert!(project.take_calls().is_empty());
}

#[test]
fn an_empty_project_has_no_engine_to_run() {
    Project::with_files(&[]).run_engines("").is_indeterminate(&["no-runner"]);
}

#[test]
fn an_engine_that_is_not_installed_is_named_before_any_test_runs() {
    let project = with_fake_tools(&[("Cargo.toml", "[package]"), ("src/lib.rs", RUST)]);
    project
        .install_script("cargo", "exit 101")
        .run_engines("")
        .is_indeterminate(&["no-runner"])
        .mentions("cargo install");
    assert_eq!(project.take_calls(), ["cargo|mutants|--version"]);
    project
        .write("mutjury.toml", "[[engine]]\nname = 'cargo-mutants'\ncommand = ['no-such-engine']");
    project.run_engines("").is_indeterminate(&["no-runner"]).mentions("no-such-engine");
}

#[test]
fn stryker_is_found_in_each_package_that_uses_it() {
    let (source, uses) = (
        typescript("a", 1),
        r#"{"devDependencies": {"@stryker-mutator/core": "9"}, "scripts": {"test": "x"}}"#,
    );
    let project = with_fake_tools(&[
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
    project.install_script_at("node_modules/.bin/stryker", r#"echo own >>"$NOTES/calls""#);
    assert_eq!(
        assignments(&project),
        json!([["a", "b"], [["a/src/a.ts"], ["b/in/src/a.ts"]], ["b/out/src/a.ts", "c/src/a.ts"]])
    );
    let engine = "stryker|run|mutjury.stryker.mjs";
    assert_eq!(project.take_calls(), ["pnpm|run|test", engine, "own", engine, "own"]);
}

#[test]
fn a_command_with_its_own_configuration_gets_escaped_arguments() {
    let config = "[[engine]]\nname = 'stryker'\ncommand = ['stryker', 'run', 'ci.json', '{args}']";
    let project = with_fake_tools(&[
        ("mutjury.toml", config),
        ("src/[id]/(a),{b}.ts", &typescript("a", 1)),
        ("src/!c.ts", ""),
    ]);
    project.run("run");
    let mutate = "--mutate=./src/!c.ts,./src/[[]id[]]/[(]a[)]??b}.ts";
    assert_eq!(
        project.take_calls(),
        [format!("stryker|run|ci.json|{mutate}|--reporters=json|--force")]
    );
}

#[test]
fn cargo_mutants_runs_once_for_each_workspace_within_its_settings() {
    let project = with_fake_tools(&[
        ("Cargo.toml", "[workspace]\nexclude = ['apart']\n[package]"),
        (
            ".cargo/mutants.toml",
            "all_features = true\nexamine_globs = ['*.rs']\nexclude_globs = ['gen.rs']",
        ),
        ("top,.rs", RUST),
        ("member/Cargo.toml", "[package]"),
        ("member/src/[id].rs", RUST),
        ("member/src/gen.rs", RUST),
        ("apart/Cargo.toml", "[package]"),
        ("apart/src/lib.rs", "pub struct A;"),
    ]);
    assert_eq!(assignments(&project)[0], json!(["", "apart"]));
    let files = "--file=member/src/[[]id[]].rs|--file={top[,].rs,/}|\
                 --file=**/.*/**/src/[[]id[]].rs|--file=**/.*/[[]id[]].rs|--file=**/.*/top,.rs|--file=/";
    let options = "--workspace|--in-place|--caught|--unviable|--output=.";
    let engine = format!("cargo|mutants|{files}|--config=mutjury.mutants.toml|{options}");
    assert_eq!(
        project.take_calls()[1..],
        [
            "cargo|test|--workspace|--all-features",
            "cargo|mutants|--workspace|--list-files",
            &engine
        ]
    );
    assert_eq!(
        project.read("../notes/written"),
        "all_features = true\nexclude_globs = [\"gen.rs\"]\n"
    );
}

#[test]
fn a_clean_exit_does_not_cover_a_crate_that_cargo_mutants_does_not_see() {
    let project = with_fake_tools(&[
        ("Cargo.toml", "[workspace]\nmembers = ['crates/a']\nexclude = ['crates']"),
        ("crates/a/Cargo.toml", "[package]"),
        ("crates/a/src/lib.rs", RUST),
        ("crates/a/src/skipped.rs", RUST),
        ("stray/Cargo.toml", "[package]"),
        ("stray/src/main.rs", RUST),
    ]);
    project.install_script(
        "cargo",
        "echo crates/a/src/lib.rs; mkdir -p mutants.out; echo [] >mutants.out/mutants.json",
    );
    project.run_engines("--target skipped.rs").is_not_applicable("no-mutants");
    project.run_engines("--target main.rs").is_indeterminate(&["gap"]);
    project.write("mutjury.toml", "[[engine]]\nname = 'cargo-mutants'\nroot = 'crates/a'");
    project
        .run_engines("--target lib.rs")
        .is_indeterminate(&["no-runner"])
        .mentions("top folder of the workspace");
}

#[test]
fn mutmut_is_given_the_names_of_its_mutants() {
    let project = with_fake_tools(&[
        ("a/pyproject.toml", "[tool.mutmut]\npytest_add_cli_args_test_selection = ['tests/unit']"),
        ("a/src/pkg/__init__.py", PYTHON),
        ("a/src/pkg/[x].py", PYTHON),
        ("b/pyproject.toml", "# mutmut"),
        ("b/src/b.py", PYTHON),
    ]);
    assert_eq!(assignments(&project)[2], json!(["b/src/b.py"]));
    let engine = "mutmut|run|pkg.[[]x].x_*|pkg.[[]x].xǁ*|pkg.x_*|pkg.xǁ*";
    assert_eq!(project.take_calls()[..2], ["python3|-m|pytest|tests/unit", engine]);
}

#[test]
fn a_third_party_plugin_never_chooses_what_runs() {
    let project = with_fake_tools(&[
        ("package.json", r#"{"scripts": {"test": "x"}}"#),
        ("stryker.conf.json", "{}"),
        ("src/a.ts", &typescript("a", 1)),
    ]);
    let plugin = format!("--plugin {REPO_ROOT}/plugins/dist/stryker.wasm");
    project.run_engines(&plugin).is_indeterminate(&["no-runner"]);
    project
        .write("mutjury.toml", "[[engine]]\nname = 'stryker'\ntest = []")
        .run_engines(&plugin)
        .mentions("no default command");
    assert!(project.take_calls().is_empty());
    project.append("mutjury.toml", "\ncommand = ['stryker', '{args}']").run_engines(&plugin);
    assert_eq!(project.take_calls(), ["stryker|mutjury.stryker.mjs"]);
}

#[test]
fn without_an_engine_the_changed_file_is_named_first_and_nothing_is_offered_for_exclusion() {
    let paths = ["a", "b", "c", "d", "e", "f", "z"].map(|name| format!("src/{name}.ts"));
    let source = typescript("a", 1);
    let mut files = vec![("package.json", "{}"), ("test/a.test.ts", "f();")];
    files.extend(paths.iter().map(|path| (path.as_str(), source.as_str())));
    let project = with_fake_tools(&files);
    project.append("src/z.ts", "f(1 < 2);").write("test/a.test.ts", "g();");
    let text = project.run("run --base main").exits(3).stdout;
    assert!(
        text.contains("no engine is set up for src/z.ts, src/a.ts") && !text.contains("exclude"),
        "{text}"
    );
}
