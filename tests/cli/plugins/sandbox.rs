//! A third-party plugin cannot hang a job, force a pass, or read files that it may not read.
//! The plugin here obeys the order in its report; `plugins/crates/unruly` lists the orders.

use crate::support::*;

const SECRET: &str = "hunter2";

/// A project with [`SECRET`] in several files that the plugin may not read.
fn project_with_secrets() -> Project {
    let project = Project::with_files(&[
        ("src/a.odd", "a\n"),
        ("notes.txt", SECRET),
        (".gitignore", "*.secret\nown.odd\n"),
    ]);
    for path in ["key.secret", "src/own.odd", "../outside.odd"] {
        project.write(path, SECRET);
    }
    project.copy(format!("{REPO_ROOT}/plugins/dist/fixtures/unruly.wasm"), "../unruly.wasm");
    project
}

/// Judges with the plugin loaded, and asserts that the result does not leak the secret.
fn judge_with_plugin(project: &Project, arguments: &str) -> JsonResult {
    let result = project.judge(&format!("--plugin ../unruly.wasm {arguments}"));
    assert!(!result.to_string().contains(SECRET));
    result
}

fn give_order(project: &Project, order: &str) -> JsonResult {
    judge_with_plugin(project.write("now.unruly", order), "now.unruly")
}

#[track_caller]
fn assert_stopped(project: &Project, order: &str, cause: &str) {
    give_order(project, order)
        .is_indeterminate(&["plugin-failed"])
        .mentions_all(&["unruly 6.6.6", cause]);
}

/// Replaces a string in the plugin's bytes. `new` is padded with spaces to the length of `old`.
fn patch_plugin(project: &Project, old: &str, new: &str) {
    let mut bytes =
        std::fs::read(format!("{REPO_ROOT}/plugins/dist/fixtures/unruly.wasm")).unwrap();
    let start = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    let padded = format!("{new:width$}", width = old.len());
    bytes[start..start + old.len()].copy_from_slice(padded.as_bytes());
    project.write("../unruly.wasm", bytes);
}

#[test]
fn the_plugin_passes_when_it_behaves() {
    give_order(&project_with_secrets(), "rest").passes();
}

#[test]
fn a_plugin_that_loops_is_stopped() {
    assert_stopped(&project_with_secrets(), "loop", "out of time");
}

#[test]
fn a_plugin_that_traps_or_exhausts_a_resource_is_stopped() {
    let project = project_with_secrets();
    assert_stopped(&project, "recurse", "out of stack");
    assert_stopped(&project, "allocate", "out of memory");
    assert_stopped(&project, "trap", "unreachable");
    assert_stopped(&project, "hoard", "opened too many files");
}

#[test]
fn a_plugin_that_returns_far_more_than_its_input_is_stopped() {
    let project = project_with_secrets();
    assert_stopped(&project, "flood", "far more data than its input");
    assert_stopped(&project, "declare", "far more data than its input");
}

#[test]
fn a_crash_while_finding_reports_or_assessing_source_is_indeterminate() {
    let project = project_with_secrets();
    assert_stopped(&project, "finding trap", "unreachable");
    project.write("now.unruly", "rest").write("src/a.odd", "trap");
    judge_with_plugin(&project, "now.unruly --base main --max-survivors 0")
        .is_indeterminate(&["plugin-failed"])
        .mentions("src/a.odd");
}

#[test]
fn a_plugin_that_crashes_while_describing_itself_is_indeterminate() {
    let project = project_with_secrets();
    patch_plugin(&project, "while-describing:rest", "while-describing:trap");
    project.write("src/a.odd", "b\n");
    judge_with_plugin(&project, "--base main")
        .is_indeterminate(&["plugin-failed"])
        .mentions("unruly.wasm");
    assert_eq!(project.run("select --plugin ../unruly.wasm --base main").exits(3).stdout, "");
}

#[test]
fn a_plugin_that_asks_for_a_forbidden_file_is_stopped() {
    let project = project_with_secrets();
    let outside = project.path.join("../outside.odd").display().to_string();
    for (request, path) in [
        ("open", "key.secret"),
        ("open", "../outside.odd"),
        ("open", &outside),
        ("source", "notes.txt"),
        ("source", ".git/config"),
        ("source", "../outside.odd"),
        ("source", &outside),
        ("claim", "key.secret"),
        ("claim", ".."),
    ] {
        assert_stopped(
            &project,
            &format!("{request} {path}"),
            &format!("asked for {path}, which it may not read"),
        );
    }
}

#[test]
fn a_plugin_may_read_a_declared_file_only_if_it_is_source_in_its_language() {
    let project = project_with_secrets();
    let content_read = |path: &str| {
        give_order(&project, &format!("declared {path}"))["warnings"][0]["message"].clone()
    };
    assert_eq!(content_read("src/a.odd"), "now.unruly: a");
    #[cfg(unix)]
    for (link, target) in
        [("out", "../../outside.odd"), ("ignored", "own.odd"), ("other", "../notes.txt")]
    {
        std::os::unix::fs::symlink(target, project.path.join(format!("src/{link}.odd"))).unwrap();
    }
    for path in [
        "notes.txt",
        "src/own.odd",
        "../outside.odd",
        "src/out.odd",
        "src/ignored.odd",
        "src/other.odd",
    ] {
        assert_eq!(content_read(path), "now.unruly:", "{path}");
    }
}

#[test]
fn a_plugin_cannot_read_the_siblings_of_a_file_or_the_hidden_files_of_a_folder() {
    let project = project_with_secrets();
    give_order(&project, "claim ").passes();
    project
        .write("run/now.unruly", "claim ")
        .write("run/open.secret", "plain")
        .write("run/.hidden/a.secret", SECRET);
    project.write("run/.a.secret", SECRET);
    judge_with_plugin(&project, "run").passes().mentions("plain");
}

#[cfg(unix)]
#[test]
fn a_plugin_may_read_through_a_link_only_if_the_user_names_it() {
    let project = project_with_secrets();
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(target, project.path.join(name)).unwrap()
    };
    project.write("run/now.unruly", "claim ").write("../away/now.unruly", "rest");
    link("../key.secret", "run/a.secret");
    judge_with_plugin(&project, "run")
        .is_indeterminate(&["plugin-failed"])
        .mentions("the link a.secret");
    link("../away", "orders");
    judge_with_plugin(&project, "").is_indeterminate(&["bad-input"]).mentions("through a link");
    link("../away/now.unruly", "named.unruly");
    judge_with_plugin(&project, "named.unruly").passes();
}

#[test]
fn a_plugins_default_report_path_must_be_in_the_project_and_not_hidden() {
    let project = project_with_secrets();
    project.write("orders/now.unruly", "rest");
    judge_with_plugin(&project, "").passes();
    for place in ["../outside.odd", "/", ".git/config", ".", "a/../..", ""] {
        patch_plugin(&project, "orders/now.unruly", place);
        let outcome = project.run("report --plugin ../unruly.wasm");
        outcome.is_usage_error("invalid place");
    }
}

#[test]
fn the_paths_and_numbers_that_a_plugin_returns_are_validated() {
    let project = project_with_secrets();
    assert_stopped(&project, "path ../outside.odd", "invalid path: ../outside.odd");
    assert_stopped(&project, "path src/../../x", "invalid path");
    assert_stopped(&project, "path ", "invalid path");
    assert_stopped(&project, "path a\0b", "invalid path");
    assert_stopped(&project, "engine @team", "invalid engine");
    assert_stopped(&project, "line 0", "invalid line: 0");
    assert_stopped(&project, "line 4294967295", "invalid line: 4294967295");
    assert_stopped(&project, "column", "invalid column: 0");
    assert_stopped(&project, "backwards", "invalid end of a span");
    assert_stopped(&project, "tally", "invalid tally");
    give_order(&project, "path src/a.odd").passes();
    give_order(&project, "far src/a.odd").is_indeterminate(&["stale"]);
}
