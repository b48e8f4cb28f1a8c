//! Reading changes: from git in every kind of checkout, and from diff files.

use crate::support::*;

/// In `src/a.ts`, edits line 2, deletes line 5 and adds a last line; then renames it to `src/c.ts`.
fn edited_and_renamed() -> Project {
    let project = Project::package();
    project.replace("src/a.ts", "< 2;", "< 22;").replace(
        "src/a.ts",
        "export const a5 = (x) => x < 5;\n",
        "",
    );
    project
        .append("src/a.ts", &typescript("z", 1))
        .rename("src/a.ts", "src/c.ts")
        .write_report(REPORT, &[("src/c.ts", "SSSSSSSSSS")]);
    project
}

#[track_caller]
fn assert_edited_lines_are_judged(project: &Project, source: &str) {
    assert_eq!(
        project.judge(&format!("{source} --scope lines")).pluck("survivors", "line"),
        json!([2, 10]),
        "{source}"
    );
}

#[test]
fn changed_lines_are_followed_through_a_rename_committed_or_not() {
    let project = edited_and_renamed();
    assert_edited_lines_are_judged(&project, "--base main");
    assert_edited_lines_are_judged(project.commit(), "--base main");
    for options in
        [&["diff", "main"][..], &["diff", "-U0", "main"], &["format-patch", "--stdout", "main"]]
    {
        assert_edited_lines_are_judged(
            project.write("../pr.diff", project.git(options)),
            "--diff ../pr.diff",
        );
    }
}

#[test]
fn a_mutant_that_spans_a_changed_line_is_in_scope() {
    let project = Project::package();
    project
        .replace("src/a.ts", "< 3;", "< 33;")
        .write_report(REPORT, &[("src/a.ts", "SS")])
        .edit_json(REPORT, |report| {
            let mutants = &mut report["files"]["src/a.ts"]["mutants"];
            mutants[0]["location"]["end"] = json!({"line": 3, "column": 2});
            mutants[1]["location"]["end"] = json!({"line": 3, "column": 1});
        });
    assert_eq!(project.judge("--base main --scope lines").pluck("survivors", "line"), json!([1]));
}

#[test]
fn checkouts_that_libgit2_cannot_read_work() {
    let origin = edited_and_renamed();
    origin.write("docs/x.md", "x").commit().git(&["config", "uploadpack.allowFilter", "true"]);
    for (options, setup) in [
        (&["--filter=blob:none"][..], &["status"][..]),
        (&["--filter=tree:0"], &["status"]),
        (&[], &["update-index", "--split-index"]),
        (&[], &["sparse-checkout", "set", "src"]),
        (&[], &["sparse-checkout", "set", "--sparse-index", "src"]),
        (&[], &["config", "core.repositoryformatversion", "1"]),
    ] {
        let clone = origin.clone_with(options);
        clone.git(setup);
        clone.copy(origin.path.join(REPORT), REPORT).write("src/untracked.ts", "");
        assert_edited_lines_are_judged(&clone, "--base origin/main");
        assert_eq!(
            clone.select("--base origin/main")["paths"],
            json!(["src/c.ts", "src/untracked.ts"]),
            "{options:?} {setup:?}"
        );
    }
}

#[test]
fn a_repository_with_sha_256_works() {
    let project = Project::folder();
    project.git(&["init", "--object-format=sha256", "--initial-branch", "main"]);
    project.write("src/a.ts", "").commit().write("src/b.ts", "");
    let selection = project.select("--base main");
    assert_eq!(
        (&selection["base"], &selection["paths"]),
        (&json!(project.commit_id("main")), &json!(["src/b.ts"]))
    );
}

#[test]
fn a_linked_worktree_works() {
    let project = edited_and_renamed();
    project.commit().git(&["worktree", "add", "--detach", "../linked"]);
    assert_eq!(project.in_folder("../linked").select("--base main")["paths"], json!(["src/c.ts"]));
}

#[test]
fn pure_renames_binary_files_modes_and_submodules_are_read() {
    let project = Project::package();
    project
        .rename("src/a.ts", "src/x y.ts")
        .write("logo.png", [0, 1, 2])
        .write("src/empty.ts", "")
        .commit();
    project.git(&["config", "core.fileMode", "false"]);
    project.git(&["update-index", "--chmod=+x", "src/b.ts"]);
    project.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},src/module", project.commit_id("main")),
    ]);
    project.git(&["commit", "--message", "Change"]);
    project.write("../pr.diff", project.git(&["diff", "--binary", "main", "HEAD"]));
    project.write_report(REPORT, &[("src/x y.ts", "S"), ("src/b.ts", "S")]);
    for source in ["--base main", "--diff ../pr.diff"] {
        assert_eq!(
            project.select(source)["paths"],
            json!(["src/b.ts", "src/empty.ts", "src/x y.ts"]),
            "{source}"
        );
        project.judge(&format!("{source} --scope lines")).is_not_applicable("no-mutants");
    }
}

#[test]
fn a_plain_unified_diff_is_read_by_its_counts() {
    let project =
        Project::with_files(&[("src/a.ts", "++ x\nf(a < 1);\n"), ("src/b.ts", "f(b < 1);\n")]);
    let diff = "--- old/src/a.ts\t2026-01-01\n+++ new/src/a.ts\t2026-01-02\n\
                @@ -1,2 +1,2 @@\n--- x\n+++ x\n f(a < 1);\n\
        --- /dev/null\n+++ src/b.ts\n@@ -0,0 +1 @@\n+f(b < 1);\n\\ No newline at end of file\n";
    project.write("pr.diff", diff).write_report(REPORT, &[("src/a.ts", ".S"), ("src/b.ts", "K")]);
    project.judge("--diff pr.diff").scores(1, 2);
    project.judge("--diff pr.diff --scope lines").passes();
}

#[test]
fn a_diff_that_is_damaged_missing_or_of_another_tree_is_indeterminate() {
    let project = edited_and_renamed();
    let diff = project.commit().git(&["diff", "main"]);
    for (text, message) in [
        ("src/c.ts\n".into(), "unified diff"),
        (diff[..diff.len() - 60].into(), "cut off"),
        (format!("{diff}diff --git a/src/b.ts b/src/b.ts\nindex 1..2"), "cut off"),
        (project.in_folder("src").git(&["diff", "--relative", "main"]), " c.ts"),
        (project.git(&["diff", "HEAD", "main"]), "src/a.ts"),
        (diff.replace("< 22", "< 23"), "src/c.ts"),
    ] {
        project
            .write("../pr.diff", text)
            .judge("--diff ../pr.diff --scope lines")
            .is_indeterminate(&["bad-input"])
            .mentions(message);
    }
    project.judge("--diff gone.diff").is_indeterminate(&["bad-input"]).mentions("gone.diff");
    assert_eq!(project.select("--diff gone.diff")["mode"], "full");
}

#[test]
fn an_empty_diff_is_not_applicable_and_is_warned_of() {
    let project = edited_and_renamed();
    project.commit();
    project
        .write("../pr.diff", "")
        .judge("--diff ../pr.diff")
        .is_not_applicable("nothing-changed")
        .warns(&["empty-diff"]);
}

#[test]
fn trailing_spaces_in_a_diff_are_ignored() {
    let project = edited_and_renamed();
    let diff = project.commit().git(&["diff", "main"]);
    assert_edited_lines_are_judged(
        project.write("../pr.diff", diff.replace('\n', "  \n")),
        "--diff ../pr.diff",
    );
}

#[test]
fn hunks_out_of_order_hide_no_changed_line() {
    let project = Project::package();
    let source = project.read("src/a.ts");
    let hunk = |line: usize| {
        format!("@@ -{line} +{line} @@\n-old\n+{}\n", source.lines().nth(line - 1).unwrap())
    };
    let judge = |lines: [usize; 3]| {
        project.write(
            "../pr.diff",
            format!("--- a/src/a.ts\n+++ b/src/a.ts\n{}", lines.map(hunk).concat()),
        );
        project
            .write_report(REPORT, &[("src/a.ts", "SKKKKKKKKK")])
            .judge("--diff ../pr.diff --scope lines")
    };
    judge([1, 5, 9]).fails(&["below-threshold"]).scores(2, 3);
    assert_eq!(judge([5, 9, 1]).mentions("line 9")["verdict"], "indeterminate");
}

#[test]
fn a_file_that_a_diff_edits_must_exist_unless_a_later_patch_removes_it() {
    let project = Project::package();
    let edit = "--- a/src/c.ts\n+++ b/src/c.ts\n@@ -1 +1 @@\n-f(1);\n+f(2);\n";
    let reason = || project.select("--diff ../series.diff")["reason"].to_string();
    project.write("../series.diff", edit);
    assert!(reason().contains("src/c.ts"));
    project.append("../series.diff", "--- a/src/c.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-f(2);\n");
    assert!(!reason().contains("src/c.ts"));
}

#[test]
fn a_backup_of_a_moved_file_is_not_taken_for_its_new_place() {
    let project = Project::package();
    project
        .copy("src/a.ts", "src/a.ts.orig")
        .rename("src/a.ts", "src/c.ts")
        .replace("src/c.ts", "< 2;", "< 0;");
    project
        .write_report(REPORT, &[("src/c.ts", "SKS")])
        .judge("--base main --scope lines")
        .passes()
        .scores(1, 1);
}
