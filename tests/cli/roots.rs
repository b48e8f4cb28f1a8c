//! Finding the folder that a report's paths start from.

use crate::support::*;

/// Two packages that both have `src/index.ts`.
fn twins(first: &str, second: &str) -> Project {
    let files =
        [("a/package.json", "{}"), ("a/src/index.ts", first), ("b/package.json", "{}"), ("b/src/index.ts", second)];
    Project::with(&files)
}

fn rekey(project: &Project, report: &str, key: &str, root: Value) {
    project.edit_json(report, |it| {
        it["files"] = json!({key: it["files"].as_object().unwrap().values().next()});
        it["projectRoot"] = root;
    });
}

#[test]
fn the_source_tells_two_packages_apart() {
    let project = twins(&code("a", 1), &code("b", 1));
    project.at("a").report("../artifacts/y.json", &[("src/index.ts", "K")]);
    project.at("b").report("../artifacts/x.json", &[("src/index.ts", "S")]);
    let result = project.judge("artifacts").scores(1, 2);
    assert_eq!(result.column("inputs", "root"), json!(["b", "a"]));
    assert_eq!(result.column("survivors", "file"), json!(["b/src/index.ts"]));
}

#[test]
fn two_workspaces_are_told_apart_by_what_their_plugin_compares() {
    let project = Project::case("cargo-mutants/mixed");
    project.copy("src", "a/src").rename("src", "b/src").replace("a/src/level.rs", "level", "grade");
    project.rename("mutants.out", "artifacts/rust");
    assert_eq!(project.judge("artifacts").passes().column("inputs", "root"), json!(["b"]));
}

#[test]
fn where_two_roots_fit_the_user_is_asked() {
    let project = twins(&code("x", 1), &code("x", 1));
    project.at("b").report("../r.json", &[("src/index.ts", "K")]);
    project.run("report r.json").refuses("fits more than one folder (a, b); say which with --root");
    project.judge("r.json --base main").skips("nothing-changed");
    for root in ["--root b", "--root a --root r.json=b"] {
        assert_eq!(project.judge(&format!("r.json {root}")).column("files", "path"), json!(["b/src/index.ts"]));
    }
    project.run("report r.json --root c").refuses("c is no folder");
    project.edit_json("r.json", |it| it["projectRoot"] = json!("/ci/work/b"));
    assert_eq!(project.judge("r.json").column("inputs", "root"), json!(["b"]));
}

#[test]
fn a_stale_report_does_not_pass_for_a_lookalikes() {
    let project = twins(&code("x", 1), &code("x", 1));
    project.at("a").report(REPORT, &[("src/index.ts", "K")]).append("src/index.ts", "f();");
    project.judge("").doubts(&["stale"]).says("a/src/index.ts");
}

#[test]
fn paths_from_windows_and_containers_are_mapped() {
    let project = twins(&code("a", 1), &code("b", 1));
    for (key, root) in [
        (r"src\index.ts", json!(r"C:\work\b")),
        (r"C:\work\shop\b\src\index.ts", json!(r"C:\work\shop\b")),
        ("/app/src/index.ts", json!("/app/")),
        ("/home/runner/shop/b/src/index.ts", Value::Null),
        ("./src/../src/index.ts", Value::Null),
    ] {
        project.at("b").report("../r.json", &[("src/index.ts", "S")]);
        project.replace("r.json", r"\n", r"\r\n");
        rekey(&project, "r.json", key, root);
        let result = project.judge("r.json --target b/src/index.ts").fails(&["below-threshold"]);
        assert_eq!(result.column("survivors", "file"), json!(["b/src/index.ts"]), "{key}");
    }
}

#[test]
fn a_path_that_is_only_a_suffix_is_found_in_its_own_module() {
    let project =
        Project::with(&[("core/src/main/java/org/A.java", "a < b"), ("api/src/main/java/org/B.java", "b < c")]);
    project
        .write("org/A.java", "a < b")
        .write("org/B.java", "b < c")
        .report("r.json", &[("org/A.java", "K"), ("org/B.java", "K")]);
    let result = project.remove("org").replace("r.json", "typescript", "java").judge("r.json").passes();
    assert_eq!(
        result.column("files", "path"),
        json!(["api/src/main/java/org/B.java", "core/src/main/java/org/A.java"])
    );
}

#[test]
fn without_its_sources_a_report_is_judged_only_if_there_is_no_diff() {
    let project = Project::package();
    project.write("lib/x.ts", code("x", 1)).report("r.json", &[("lib/x.ts", "K")]).remove("lib");
    let result = project.judge("r.json").passes().says("none of its source files is here");
    assert_eq!((&result["files"][0]["path"], &result["inputs"][0]["root"]), (&json!("lib/x.ts"), &Value::Null));
    project.append("src/a.ts", "f();").judge("r.json --base main").doubts(&["gap"]);
}

#[cfg(unix)]
#[test]
fn source_is_not_lent_if_it_is_ignored_or_lies_outside() {
    let project = Project::case("cargo-mutants/mixed");
    project.rename("src/level.rs", "../level.rs");
    std::os::unix::fs::symlink("../../level.rs", project.path.join("src/level.rs")).unwrap();
    project.git(&["rm", "--cached", "src/steps.rs"]);
    let result = project.write(".gitignore", "steps.rs").judge("");
    result.passes().says("src/level.rs, src/steps.rs");
}
