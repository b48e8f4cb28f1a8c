//! What the disposable copy holds, and what it keeps from the user's own tree.

use super::*;
use std::os::unix::fs::symlink;

/// The tests run this, and pass if each of its lines does.
#[track_caller]
fn sees(project: &Project, checks: &str) {
    project.program("tests", &format!("set -ex\n{checks}")).try_out("--target a.ts").passes().warns(&[]);
}

#[test]
fn it_holds_uncommitted_and_ignored_work_but_no_builds() {
    let project = scripted();
    project
        .write(".gitignore", ".env\ndata/\nbig/\ntarget/\nreports/")
        .write("src/new.ts", "new")
        .remove("test/a.test.ts");
    for file in [".env", "data/x", "big/x", "target/CACHEDIR.TAG", REPORT, ".stryker-tmp/x"] {
        project.write(file, "");
    }
    project.append("mutjury.toml", "[run]\nleave_out = ['big', 'src']\nlink = ['data', 'src']");
    project.program_at("tool", "true");
    Outcome::of(std::process::Command::new("mkfifo").arg(project.path.join("pipe"))).exits(0);
    sees(
        &project,
        &format!(
            "grep -q 'f()' src/a.ts; test -f src/new.ts -a ! -L src -a ! -e test/a.test.ts -a -f .env -a -x tool
             test -L data -a ! -e big -a ! -e target -a ! -e {REPORT} -a ! -e .stryker-tmp
             test $(git rev-parse HEAD) = {}; git diff --name-only | grep -qx src/a.ts",
            project.id("HEAD")
        ),
    );
}

#[test]
fn dependencies_are_linked_and_a_workspaces_own_packages_are_not() {
    let project = scripted();
    for file in
        ["node_modules/left/index.js", "node_modules/@s/pad/index.js", "node_modules/.vite/x", ".venv/pyvenv.cfg"]
    {
        project.write(file, "");
    }
    symlink("../../src", project.path.join("node_modules/@s/own")).unwrap();
    symlink(project.path.join("src"), project.path.join("absolute")).unwrap();
    symlink("../notes/report.json", project.path.join("outside.json")).unwrap();
    symlink("nowhere", project.path.join("dangling")).unwrap();
    let before = project.state();
    sees(
        &project,
        "test -L node_modules/left -a -L node_modules/@s/pad -a -L .venv -a ! -e node_modules/.vite -a -L dangling
         mkdir node_modules/.cache; echo x >node_modules/@s/own/c.js; echo x >absolute/d.js; echo x >outside.json
         test -f src/c.js -a -f src/d.js",
    );
    assert!(project.state() == before);
}

#[test]
fn an_editable_install_leads_to_the_copy() {
    let project = scripted();
    let source = project.path.join("src").display().to_string();
    project
        .write(".venv/pyvenv.cfg", "")
        .write(".venv/lib/python3.12/site-packages/own.pth", format!("import x\n{source}"));
    // An environment within a package's folder does not make that a dependency.
    project.write("src/pyvenv.cfg", "");
    sees(
        &project.env(&[("PYTHONPATH", "mine")]),
        r#"test "$PYTHONPATH" = "mine:$PWD/src" -a ! -L src -a $UV_NO_SYNC = 1"#,
    );
}

#[test]
fn an_engine_cannot_reuse_its_earlier_results() {
    let project = scripted();
    project.append("mutjury.toml", &format!("reports = ['{REPORT}']")).write("reports/stryker-incremental.json", "{}");
    sees(&project, "test ! -e reports/stryker-incremental.json");
}

#[test]
fn git_in_the_copy_cannot_reach_the_users_repository() {
    let project = scripted();
    project.git(&["remote", "add", "origin", "../elsewhere"]);
    let (before, own) = (project.state(), project.path.join(".git").display().to_string());
    // As in a hook.
    let hooked = project.env(&[("GIT_DIR", &own), ("GIT_INDEX_FILE", &format!("{own}/index"))]);
    sees(&hooked, "git add --all; git tag mine; git -c user.name=t -c user.email=t commit -m t; test -z $(git remote)");
    assert!(project.state() == before);
}

#[test]
fn a_write_to_the_users_tree_is_warned_of() {
    let project = scripted();
    project.program("tests", &format!("cd '{}'; echo x >>test/a.test.ts; touch stray", project.path.display()));
    project.try_out("--base main").passes().warns(&["tree-changed"]).says("stray, test/a.test.ts");
    project.program("tests", &format!("echo 'g();' >>'{}/src/a.ts'", project.path.display()));
    project.try_out("--target a.ts").doubts(&["stale"]);
}

#[test]
fn a_folder_that_is_no_repository_can_be_run_in() {
    let project = scripted();
    project.remove(".git").try_out("").passes().scores(5, 6);
}
