//! What the disposable copy contains, and how it protects the user's own tree.

use super::*;
use std::os::unix::fs::symlink;

/// Runs `checks` as the test command in the copy. Each of its commands must succeed.
#[track_caller]
fn assert_in_copy(project: &Project, checks: &str) {
    project
        .install_script("tests", &format!("set -ex\n{checks}"))
        .run_engines("--target a.ts")
        .passes()
        .warns(&[]);
}

#[test]
fn the_copy_contains_uncommitted_and_ignored_files_but_no_build_output() {
    let project = scripted_package();
    project
        .write(".gitignore", ".env\ndata/\nbig/\ntarget/\nreports/")
        .write("src/new.ts", "new")
        .remove("test/a.test.ts");
    for file in [".env", "data/x", "big/x", "target/CACHEDIR.TAG", REPORT, ".stryker-tmp/x"] {
        project.write(file, "");
    }
    project.append("mutjury.toml", "[run]\nleave_out = ['big', 'src']\nlink = ['data', 'src']");
    project.install_script_at("tool", "true");
    Outcome::of(std::process::Command::new("mkfifo").arg(project.path.join("pipe"))).exits(0);
    assert_in_copy(
        &project,
        &format!(
            "grep -q 'f()' src/a.ts
             test -f src/new.ts -a ! -L src -a ! -e test/a.test.ts -a -f .env -a -x tool
             test -L data -a ! -e big -a ! -e target -a ! -e {REPORT} -a ! -e .stryker-tmp
             test $(git rev-parse HEAD) = {}; git diff --name-only | grep -qx src/a.ts",
            project.commit_id("HEAD")
        ),
    );
}

#[test]
fn dependencies_are_linked_and_a_workspaces_own_packages_are_not() {
    let project = scripted_package();
    for file in [
        "node_modules/left/index.js",
        "node_modules/@s/pad/index.js",
        "node_modules/.vite/x",
        ".venv/pyvenv.cfg",
    ] {
        project.write(file, "");
    }
    symlink("../../src", project.path.join("node_modules/@s/own")).unwrap();
    symlink(project.path.join("src"), project.path.join("absolute")).unwrap();
    symlink("../notes/report.json", project.path.join("outside.json")).unwrap();
    symlink("nowhere", project.path.join("dangling")).unwrap();
    let before = project.all_files();
    assert_in_copy(
        &project,
        "test -L node_modules/left -a -L node_modules/@s/pad -a -L .venv
         test ! -e node_modules/.vite -a -L dangling
         mkdir node_modules/.cache
         echo x >node_modules/@s/own/c.js; echo x >absolute/d.js; echo x >outside.json
         test -f src/c.js -a -f src/d.js",
    );
    assert!(project.all_files() == before);
}

#[test]
fn dependencies_outside_the_project_are_linked_and_other_folders_are_not() {
    let outer = scripted_package();
    let project = outer.commit().clone_with(&[]);
    outer.write("../deep/work/place", "");
    std::fs::rename(&project.path, outer.path.join("../deep/work/app")).unwrap();
    let project = outer.in_folder("../deep/work/app");
    project
        .write(
            "package.json",
            r#"{"dependencies": {"a": "file:../libs/a b", "b": "../gone"}, "out": "../unrelated"}"#,
        )
        .write("../libs/a b/package.json", r#"{"dependencies": {"c": "../../../c"}}"#)
        .write("tsconfig.json", r#"{"extends": "../base.json"}"#)
        .write(".cargo/config.toml", "paths = ['../patched']")
        .append("mutjury.toml", "[run]\nlink = ['../data']");
    for file in [
        "../../c/package.json",
        "../patched/Cargo.toml",
        "../data/x",
        "../unrelated/x",
        "../base.json",
    ] {
        project.write(file, "");
    }
    assert_in_copy(
        &project,
        "test -f '../libs/a b/package.json' -a -d ../../c -a -d ../patched -a -f ../data/x
         test -f ../base.json; echo x >../base.json
         test ! -e ../unrelated -a ! -e ../place -a ! -L ../app",
    );
    assert_eq!(project.read("../base.json"), "");
}

#[test]
fn an_editable_install_leads_to_the_copy() {
    let project = scripted_package();
    let source = project.path.join("src").display().to_string();
    project
        .write(".venv/pyvenv.cfg", "")
        .write(".venv/lib/python3.12/site-packages/own.pth", format!("import x\n{source}"));
    // A Python environment in a source folder does not make that folder a dependency.
    project.write("src/pyvenv.cfg", "");
    assert_in_copy(
        &project.with_env(&[("PYTHONPATH", "mine")]),
        r#"test "$PYTHONPATH" = "mine:$PWD/src" -a ! -L src -a $UV_NO_SYNC = 1"#,
    );
}

#[test]
fn an_engine_cannot_reuse_its_earlier_results() {
    let project = scripted_package();
    project
        .append("mutjury.toml", &format!("reports = ['{REPORT}']"))
        .write("reports/stryker-incremental.json", "{}");
    assert_in_copy(&project, "test ! -e reports/stryker-incremental.json");
}

#[test]
fn git_in_the_copy_cannot_reach_the_users_repository() {
    let project = scripted_package();
    project.git(&["remote", "add", "origin", "../elsewhere"]);
    let (before, own) = (project.all_files(), project.path.join(".git").display().to_string());
    // git sets these variables when it runs a hook.
    let hooked =
        project.with_env(&[("GIT_DIR", &own), ("GIT_INDEX_FILE", &format!("{own}/index"))]);
    assert_in_copy(
        &hooked,
        "git add --all; git tag mine; git -c user.name=t -c user.email=t commit -m t
         test -z $(git remote)",
    );
    assert!(project.all_files() == before);
}

#[test]
fn the_copy_is_a_repository_even_if_only_the_git_program_can_read_the_checkout() {
    for setup in [
        "git sparse-checkout set src",
        "git sparse-checkout set --sparse-index src",
        "git update-index --split-index",
        "rm -rf .git; git init --object-format=sha256; git add --all
         git -c user.name=t -c user.email=t commit -m t",
    ] {
        let project = scripted_package();
        project.commit().shell(setup).exits(0);
        project.append("src/b.ts", "g();").git(&["add", "src/b.ts"]);
        project.write_report("../notes/report.json", &[("src/a.ts", "KKKK")]);
        let own_index = project.path.join(".git/index");
        let hooked = project.with_env(&[("GIT_INDEX_FILE", own_index.to_str().unwrap())]);
        let head = project.commit_id("HEAD");
        assert_in_copy(
            &hooked,
            &format!(
                r#"test "$(git rev-parse HEAD)" = {head}; test "$(git diff --name-only)" = src/b.ts"#
            ),
        );
        assert_eq!(project.git(&["diff", "--staged", "--name-only"]).trim(), "src/b.ts");
    }
}

#[test]
fn a_write_to_the_users_tree_is_warned_of() {
    let project = scripted_package();
    project.install_script(
        "tests",
        &format!("cd '{}'; echo x >>test/a.test.ts; touch stray", project.path.display()),
    );
    project
        .run_engines("--base main")
        .passes()
        .warns(&["tree-changed"])
        .mentions("stray, test/a.test.ts");
    project
        .install_script("tests", &format!("echo 'g();' >>'{}/src/a.ts'", project.path.display()));
    project.run_engines("--target a.ts").is_indeterminate(&["stale"]);
}

#[test]
fn run_works_outside_a_repository() {
    let project = scripted_package();
    project.remove(".git").run_engines("").passes().scores(5, 6);
}
