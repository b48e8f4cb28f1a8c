//! What `select` chooses, and why.

use crate::support::*;

const ODD_NAMES: [&str; 8] = [
    "src/-dash.ts",
    "src/[id] *?.ts",
    "src/a\"b'c.ts",
    "src/back\\slash.ts",
    "src/new\nline.ts",
    "src/tab\t$(touch x).ts",
    "src/x b/y.ts",
    "src/é 日本.ts",
];

/// Returns the selection's mode after writing one file, and then undoes the change.
fn mode_after(project: &Project, path: &str, text: &str) -> Value {
    let mode = project.write(path, text).select("--base main")["mode"].clone();
    project.git(&["reset", "--hard"]);
    project.git(&["clean", "--force", "-d"]);
    mode
}

#[test]
fn changed_production_files_are_selected_under_their_head_paths() {
    let names = ["edited", "renamed", "deleted", "kept", "undone", "unstaged"];
    let files = names.map(|name| (format!("src/{name}.ts"), typescript(name, 9)));
    let project =
        Project::with_files(&files.each_ref().map(|(path, text)| (path.as_str(), text.as_str())));
    project
        .append("src/edited.ts", "f();")
        .rename("src/renamed.ts", "src/moved.ts")
        .remove("src/deleted.ts");
    project.copy("src/kept.ts", "src/copy.ts").append("src/undone.ts", "f();").commit();
    project
        .write("src/undone.ts", typescript("undone", 9))
        .append("src/unstaged.ts", "f();")
        .write("src/untracked.ts", "f();");
    project.write(".gitignore", "ignored.ts").write("src/ignored.ts", "f();");

    let paths =
        ["copy", "edited", "moved", "unstaged", "untracked"].map(|name| format!("src/{name}.ts"));
    let expected = json!({
        "mode": "selected", "reason": "5 changed production files",
        "base": project.commit_id("main"), "head": project.commit_id("HEAD"), "paths": paths,
    });
    assert_eq!(project.in_folder("src").select("--base main"), expected);
    let text = project.run("select --base main").stdout;
    assert!(text.starts_with(&format!(
        "selected: 5 changed production files\nbase: {}\n  src/copy.ts\n",
        project.commit_id("main")
    )));
}

#[test]
fn commits_on_the_base_are_not_the_changes() {
    let project = Project::package();
    project.append("src/a.ts", "f();").commit().git(&["checkout", "main"]);
    project.append("src/b.ts", "f();").commit().git(&["checkout", "feature"]);
    assert_eq!(project.select("--base main")["paths"], json!(["src/a.ts"]));
}

#[test]
fn production_files_are_recognised_by_the_layout_or_the_configuration() {
    let production = [
        "go/internal/fee/fee.go",
        "go/main.go",
        "loose/lib/util.py",
        "rust/src/bin/tool.rs",
        "web/app/[id]/page.tsx",
        "web/src/app.config.ts",
        "web/src/docs/render.ts",
        "web/src/mutants/spec/kinds.ts",
    ];
    let others = "go/go.mod go/internal/fee/fee_test.go go/vendor/x/x.go \
        rust/Cargo.toml rust/build.rs rust/benches/b.rs rust/src/tests.rs rust/examples/e.rs \
        rust/tool.py web/package.json web/next.config.js web/.storybook/main.ts web/scripts/x.ts \
        web/src/a.spec.ts web/src/__tests__/a.ts web/src/a.css web/node_modules/x/src/i.js \
        docs/src/x.ts tool.py";
    let project = Project::with_files(&Vec::from_iter(
        production.into_iter().chain(others.split_whitespace()).map(|path| (path, "")),
    ));
    let selection = project.select("");
    assert_eq!(
        (&selection["mode"], &selection["base"], &selection["paths"]),
        (&json!("full"), &Value::Null, &json!(production))
    );

    project.write(
        "mutjury.toml",
        "[scope]\nproduction = ['web/src/**', 'web/scripts', '*.py']\nexclude = ['**/docs/**']",
    );
    assert_eq!(
        project.select("")["paths"],
        json!(["tool.py", "web/scripts/x.ts", production[5], production[7]])
    );
}

fn manifest(script: &str, version: &str) -> Value {
    json!({"scripts": {"m": script}, "devDependencies": {"@stryker-mutator/core": version}})
}

fn with_engine_settings() -> Project {
    Project::with_files(&[
        ("package.json", &manifest("stryker run", "9").to_string()),
        ("pyproject.toml", "[project]\nversion = '1'\n[tool.mutmut]\na = 1\nb = 2\n"),
        (".github/workflows/gate.yml", "run: cargo mutants\ntimeout: 5\n"),
        ("mutjury.toml", "[scope]\nfull_run = ['tools/mutation/**']"),
        ("src/a.ts", "f();"),
    ])
}

#[test]
fn a_python_module_named_test_is_production_below_the_top_of_its_package() {
    let project = Project::with_files(&[("lib/setup.py", "")]);
    project.write("lib/test.py", "x = 1").write("lib/tool/test.py", "x = 1");
    assert_eq!(project.select("")["paths"], json!(["lib/tool/test.py"]));
}

#[test]
fn a_change_that_can_affect_any_mutant_is_a_full_run() {
    let project = with_engine_settings();
    for (path, text) in [
        ("test/a.test.ts", ""),
        ("tests/data/sample.csv", ""),
        ("tests/snapshots/page.md", ""),
        ("spec/cart.js", ""),
        ("src/a_test.go", ""),
        ("src/a_test.ts", ""),
        ("conftest.py", ""),
        ("test.py", ""),
        ("stryker.config.mjs", ""),
        (".cargo/mutants.toml", ""),
        ("mutjury.toml", "threshold = 1"),
        ("tools/mutation/x", ""),
        (".github/workflows/gate.yml", "run: cargo mutants\ntimeout: 9\n"),
        (".github/workflows/gate.yml", "run: true\ntimeout: 5\n"),
        (".gitlab-ci.yml", "script: mutjury report"),
        ("scripts/gate.mjs", "run('stryker')"),
        ("Makefile", "mutmut run"),
        ("package.json", &manifest("stryker run", "10").to_string()),
        ("package.json", &manifest("true", "9").to_string()),
        ("pyproject.toml", "[project]\nversion = '1'\n[tool.mutmut]\na = 1\n"),
        ("requirements-dev.txt", "mutmut==3"),
    ] {
        assert_eq!(mode_after(&project, path, text), "full", "{path}: {text}");
    }
}

#[test]
fn a_change_that_can_affect_no_mutant_is_skipped() {
    let project = with_engine_settings();
    for (path, text) in [
        ("README.md", "We use mutjury and stryker."),
        ("tests/README.md", ""),
        ("docs/test/diagram.png", ""),
        ("spec/openapi.yml", ""),
        ("package-lock.json", "@stryker-mutator/core"),
        (".github/workflows/release.yml", "run: npm publish"),
        (
            "package.json",
            &format!("{:#}", manifest("stryker run", "9")).replacen('{', r#"{"version": "2","#, 1),
        ),
        ("pyproject.toml", "[project]\nversion = '2'\n[tool.mutmut]\na = 1\nb = 2\n"),
    ] {
        assert_eq!(mode_after(&project, path, text), "skip", "{path}: {text}");
    }
}

#[test]
fn source_that_names_an_engine_is_selected_like_any_other() {
    let project = with_engine_settings();
    assert_eq!(mode_after(&project, "src/bin/a.ts", "// Stryker disable all"), "selected");
}

#[test]
fn a_deleted_or_moved_test_is_a_full_run_for_every_engine() {
    let project = Project::package();
    project
        .write("test/a.test.ts", typescript("t", 5))
        .commit()
        .rename("test/a.test.ts", "docs/a.txt");
    let selection = project.select("--base HEAD");
    assert_eq!(
        (&selection["reason"], &selection["paths"]),
        (&json!("a test changed: test/a.test.ts"), &json!(["src/a.ts", "src/b.ts"]))
    );
    assert_eq!(project.select("--base HEAD --engine mutmut")["mode"], "full");
}

#[test]
fn engines_output_is_known_by_its_content() {
    let shop = Project::shop();
    let (changed, all) =
        (shop.select("--base main")["paths"].clone(), shop.select("")["paths"].clone());
    shop.remove(".gitignore")
        .copy("billing/mutants", "billing/kept")
        .copy("pricing/mutants.out", "pricing/tests/out");
    shop.remove("billing/kept/mutmut-stats.json")
        .write("web/.stryker-tmp/sandbox/test/a.test.ts", "");
    assert_eq!((&shop.select("--base main")["paths"], &shop.select("")["paths"]), (&changed, &all));

    shop.remove("billing/mutants")
        .write("billing/mutants/real.py", "")
        .write("billing/mutmut-stats.json", "{}");
    assert_eq!(shop.select("--base HEAD")["paths"], json!(["billing/mutants/real.py"]));
}

#[test]
fn the_output_of_mutjury_is_not_a_change() {
    let project = Project::package();
    for _ in 0..2 {
        project
            .judge("--base main --out json=test/result.json")
            .is_not_applicable("nothing-changed");
    }
}

#[cfg(unix)]
#[test]
fn odd_file_names_are_selected_under_any_git_configuration() {
    let project = Project::with_files(&ODD_NAMES.map(|name| (name, "a;\n")));
    for name in ODD_NAMES {
        project.append(name, "f();\n");
    }
    let expected = ODD_NAMES.map(|name| format!("{name}\0")).concat();
    for setting in [
        ["core.quotePath", "true"],
        ["diff.mnemonicPrefix", "true"],
        ["diff.noprefix", "true"],
        ["color.ui", "always"],
    ] {
        project.git(&["config", setting[0], setting[1]]);
        project.write("../pr.diff", project.git(&["diff", "main"]));
        for source in ["--base main", "--diff ../pr.diff"] {
            assert_eq!(
                project.run(&format!("select --format nul {source}")).stdout,
                expected,
                "{setting:?} {source}"
            );
        }
    }
    project.git(&["config", "diff.external", "false"]);
    project.git(&["update-index", "--split-index"]);
    assert_eq!(project.run("select --format nul --base main").stdout, expected);
    assert_eq!(project.select("--base main")["paths"], json!(ODD_NAMES));
    assert!(project.run("select --base main").stdout.contains("src/new\\nline.ts\n"));
}

#[test]
fn a_target_may_be_absolute_relative_or_the_end_of_a_path() {
    let shop = Project::shop();
    shop.append("web/test/cart.test.ts", "// A changed test does not widen a target.");
    let absolute = shop.path.join("web/src/cart.ts");
    for target in [
        "web/src/cart.ts",
        "src/cart.ts",
        "./src/../src/cart.ts",
        "cart.ts",
        absolute.to_str().unwrap(),
    ] {
        let selection = Outcome::of(
            shop.in_folder("web")
                .mutjury()
                .args(["select", "--format", "json", "--target", target]),
        )
        .selection();
        assert_eq!(
            (&selection["mode"], &selection["paths"]),
            (&json!("selected"), &json!(["web/src/cart.ts"])),
            "{target}"
        );
    }
    shop.judge("--target cart.ts --target quote/src/tax.rs").passes().scores(42, 50);
}

#[test]
fn a_target_that_is_not_one_production_file_is_a_usage_error() {
    let shop = Project::shop();
    shop.write("../outside.ts", "");
    for (target, message) in [
        ("src/lib.rs", "  pricing/crates/money/src/lib.rs\n  pricing/crates/quote/src/lib.rs"),
        ("art.ts", "there is no such file"),
        ("../outside.ts", "outside the repository"),
        ("cart.test.ts", "web/test/cart.test.ts is not a production file"),
        ("web/src", "not a production file"),
    ] {
        shop.run(&format!("select --target {target}")).is_usage_error(message);
        shop.run(&format!("report --target {target}")).is_usage_error(message);
    }
}

#[test]
fn a_python_environment_that_git_does_not_ignore_is_not_a_change() {
    let project = Project::package();
    project
        .write("env/pyvenv.cfg", "")
        .write("env/bin/mutmut", "#!/bin/python\nimport mutmut")
        .write("env/lib/a.py", "");
    assert_eq!(project.select("--base main")["mode"], "skip");
}

#[test]
fn a_full_run_names_its_first_cause_and_counts_the_others() {
    let project = Project::package();
    project.write("test/z.test.ts", "").write("test/b.test.ts", "").write("mutjury.toml", "");
    let reason = project.select("--base main")["reason"].to_string();
    assert!(reason.contains("mutjury.toml") && reason.contains("2 more files"), "{reason}");
}

#[test]
fn moving_a_manifest_is_a_full_run_only_if_it_sets_an_engine_up() {
    for (manifest, mode) in [
        (r#"{"devDependencies": {"@stryker-mutator/core": "9"}}"#, "full"),
        (r#"{"name": "a"}"#, "skip"),
    ] {
        let project = Project::with_files(&[("old/package.json", manifest)]);
        assert_eq!(project.rename("old", "new").commit().select("--base main")["mode"], mode);
    }
}

#[test]
fn only_a_script_that_is_named_after_an_engine_calls_for_a_full_run() {
    let project = Project::package();
    project
        .write("src/bin/stryker.ts", typescript("s", 1))
        .write("scripts/stryker.md", "")
        .write("ci/stryker.log", "");
    assert_eq!(project.select("--base main")["mode"], "selected");
    assert_eq!(project.write("scripts/stryker.ts", "").select("--base main")["mode"], "full");
}

#[cfg(unix)]
#[test]
fn a_target_behind_a_link_out_of_the_repository_is_a_usage_error() {
    let project = Project::package();
    // With a split index, mutjury asks the `git` program for the files, and git still lists the
    // files of a folder that has become a link.
    project.write_report(REPORT, &[("src/a.ts", "K")]).git(&["update-index", "--split-index"]);
    project.run("report --target a.ts").exits(0);
    project.rename("src", "../elsewhere");
    std::os::unix::fs::symlink("../elsewhere", project.path.join("src")).unwrap();
    project.run("report --target src/a.ts").is_usage_error("outside");
}

#[test]
fn a_loaded_plugin_calls_for_a_full_run_only_when_it_changes() {
    let project = Project::package();
    project.copy(format!("{REPO_ROOT}/plugins/dist/heckler.wasm"), "heckler.wasm");
    assert_eq!(project.select("--base HEAD --plugin heckler.wasm")["mode"], "full");
    project.commit().append("src/a.ts", "f();");
    assert_eq!(project.select("--base HEAD --plugin heckler.wasm")["mode"], "selected");
}
