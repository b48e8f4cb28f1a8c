//! The real engines, which `.ci/tools` installs.

use super::*;

/// Copies the dependencies that `.ci/tools` installed into a Node and a Python package.
pub fn with_dependencies(project: Project, node_package: &str, python_package: &str) -> Project {
    let variable =
        |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; run .ci/run"));
    let engines = variable("MUTJURY_TEST_ENGINES");
    for (folder, name) in [(node_package, "node_modules"), (python_package, ".venv")] {
        let (from, to) = (format!("{engines}/{name}"), project.path.join(folder));
        Outcome::of(std::process::Command::new("cp").args(["-a", &from]).arg(to)).exits(0);
    }
    project.write(".git/info/exclude", "node_modules\n.venv\n");
    with_script_folders(project).with_env(&[("RUSTUP_HOME", &variable("RUSTUP_HOME"))])
}

fn survivor_ids(result: &JsonResult) -> Value {
    result.pluck("survivors", "id")
}

#[test]
#[ignore = "needs Stryker, cargo-mutants and mutmut, so it is left to .ci/run"]
fn the_shop_gives_the_recorded_survivors_directly_and_in_shards() {
    let shop = with_dependencies(Project::shop(), "web", "billing");
    let recorded = shop.judge("--base main");
    shop.remove("web/reports").remove("pricing/mutants.out").remove("billing/mutants");
    let before = shop.all_files();
    let direct =
        shop.run_engines("--base main").fails(&["below-threshold"]).warns(&[]).scores(135, 189);
    assert_eq!(survivor_ids(&direct), survivor_ids(&recorded));

    for index in 0..3 {
        shop.run(&format!("run --base main --collect ../out --shard {index}/3")).exits(0);
    }
    assert_eq!(survivor_ids(&shop.judge("../out").scores(135, 189)), survivor_ids(&direct));
    shop.judge("../out/*-[02]of3").is_indeterminate(&["missing-shard"]);
    assert!(shop.all_files() == before && shop.temporary_files() == 0);
}

#[test]
#[ignore = "needs Stryker, cargo-mutants and mutmut, so it is left to .ci/run"]
fn odd_names_exclusions_and_untested_files_come_out_right() {
    let (script, rust) = ("export const f = (x) => x + 1;", "pub fn f(x: u8) -> bool { x == 1 }");
    let project = Project::with_files(&[
        ("[web]/package.json", r#"{"type": "module", "scripts": {"test": "vitest run"}}"#),
        (
            "[web]/stryker.config.mjs",
            "export default { testRunner: 'vitest', mutate: ['src/**'].concat('!**/gen.js') }",
        ),
        ("[web]/test/a.test.js", "import { test } from 'vitest'; test('nothing', () => {});"),
        ("[web]/src/i $x.js", script),
        ("rs/Cargo.toml", "[package]\nname = 'rs'\nedition = '2021'"),
        ("rs/.cargo/mutants.toml", "examine_globs = ['src/*.rs']\nexclude_globs = ['gen.rs']"),
        ("rs/src/lib.rs", "#[path = \"[id].rs\"] pub mod id; pub mod i; pub mod gen;"),
        ("rs/src/i.rs", rust),
        (
            "py/pyproject.toml",
            "[tool.mutmut]\nsource_paths = ['src/']\n[tool.pytest.ini_options]\n\
             pythonpath = ['src']",
        ),
        ("py/src/old.py", "def f(x):\n    return x + 1\n"),
        ("py/tests/test_old.py", "import old\ndef test_f():\n    assert old.f(1) == 2\n"),
    ]);
    let project = with_dependencies(project, "[web]", "py");
    project.write("[web]/src/[id] $(x).js", script).write("[web]/src/gen.js", script);
    project.write("rs/src/[id].rs", rust).write("rs/src/gen.rs", rust);
    project.write("py/src/new.py", "def f(x):\n    return x + 1\n");
    let result = project.run_engines("--base main").fails(&["below-threshold"]);
    // mutjury cannot read a computed `mutate` list, so it does not know that the user left this out.
    let result = result.warns(&["unmutated-code"]).mentions_all(&["[web]/src/gen.js", "filtered"]);
    assert_eq!(
        result.pluck("files", "path"),
        json!(["[web]/src/[id] $(x).js", "py/src/new.py", "rs/src/[id].rs"])
    );

    project.write("[web]/in/package.json", "{}").write("[web]/in/src/a.js", script);
    let result = project.run_engines("--target gen.js --target a.js").is_indeterminate(&["gap"]);
    assert_eq!(result["reasons"][0]["paths"], json!(["[web]/in/src/a.js"]));
    project
        .write("py/src/new.py", "def f(x):\n    return x\n")
        .run_engines("--target new.py")
        .is_not_applicable("no-mutants");
    project
        .replace("py/src/old.py", "+ 1", "+ 2")
        .run_engines("--target old.py")
        .is_indeterminate(&["tests-red"]);
}

#[test]
#[ignore = "needs Node, so it is left to .ci/run"]
fn jest_runs_all_tests_so_that_an_untested_file_does_not_end_the_run() {
    let config = r#"{"testRunner": "jest", "jest": {"projectType": "custom"}}"#;
    let files = [("package.json", "{}"), ("stryker.conf.json", config), ("src/a.ts", "f(a < 1);")];
    let project = with_script_folders(Project::with_files(&files));
    let print = "import('./mutjury.stryker.mjs').then(m => console.log(JSON.stringify(m.default)))";
    // The wrapper needs minimatch only for a `mutate` list, so it can be loaded without Stryker.
    project.install_script("stryker", &format!("node -e \"{print}\" >\"$NOTES/config.json\""));
    project.run("run");
    let expected = json!({"projectType": "custom", "enableFindRelatedTests": false});
    assert_eq!(project.parse_json("../notes/config.json")["jest"], expected);
}
