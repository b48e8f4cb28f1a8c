//! Checkouts that belong to another user, or whose files git converts.
#![cfg(unix)]

use crate::support::*;

/// Gives the checkout to another user. Returns false if this user may not do that.
fn give_away(project: &Project) -> bool {
    project.shell("test $(id -u) = 0 && chown -R 65534 .").code == 0
}

#[test]
fn another_users_checkout_is_read_and_fetched_into_only_in_the_jobs_workspace() {
    let origin = Project::package();
    origin.append("src/a.ts", "f();").commit();
    for setup in [&["status"][..], &["sparse-checkout", "set", "src"]] {
        let clone = origin.clone_with(&["--depth", "1"]);
        clone.git(setup);
        if !give_away(&clone) {
            return eprintln!("skipped: only root can give a folder to another user");
        }
        let job = |workspace: &Project| {
            clone.with_env(&[
                ("GITHUB_ACTIONS", "true"),
                ("GITHUB_BASE_REF", "main"),
                ("GITHUB_WORKSPACE", workspace.path.to_str().unwrap()),
            ])
        };
        let remedy = format!("git config --global --add safe.directory '{}'", clone.path.display());
        assert!(job(&origin).select("")["reason"].as_str().unwrap().contains(&remedy));
        for command in ["select", "baseline show"] {
            assert!(clone.run(command).stderr.contains(&remedy));
        }
        assert_eq!(job(&clone).select("")["paths"], json!(["src/a.ts"]));
    }
}

#[test]
fn a_file_that_git_converts_is_changed_only_if_git_says_so() {
    let project = Project::package();
    project.git(&["config", "filter.store.clean", "tr a-z A-Z"]);
    let attributes = "*.bin filter=store\n*.txt working-tree-encoding=UTF-16LE";
    project.write(".gitattributes", attributes).write("test/logo.bin", "picture");
    project.write("test/wide.txt", b"a\0").commit_to_main();
    project.shell("touch -t 202001010000 test/logo.bin test/wide.txt").exits(0);
    let index = std::fs::read(project.path.join(".git/index")).unwrap();

    assert_eq!(project.select("--base main")["mode"], "skip");
    assert_eq!(
        project.append("src/a.ts", "f();").select("--base main")["paths"],
        json!(["src/a.ts"])
    );
    assert_eq!(project.write("test/logo.bin", "another").select("--base main")["mode"], "full");
    assert!(std::fs::read(project.path.join(".git/index")).unwrap() == index);
}
