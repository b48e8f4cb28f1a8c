//! Finding the folder that a report's paths start from.

use crate::support::*;

/// Two packages that both have `src/index.ts`.
fn two_packages(first: &str, second: &str) -> Project {
    let files = [
        ("a/package.json", "{}"),
        ("a/src/index.ts", first),
        ("b/package.json", "{}"),
        ("b/src/index.ts", second),
    ];
    Project::with_files(&files)
}

/// Gives the report's only file another path, and sets the report's project root.
fn set_reported_path(project: &Project, report: &str, key: &str, root: Value) {
    project.edit_json(report, |stryker| {
        stryker["files"] = json!({key: stryker["files"].as_object().unwrap().values().next()});
        stryker["projectRoot"] = root;
    });
}

#[test]
fn the_source_tells_two_packages_apart() {
    let project = two_packages(&typescript("a", 1), &typescript("b", 1));
    project.in_folder("a").write_report("../artifacts/y.json", &[("src/index.ts", "K")]);
    project.in_folder("b").write_report("../artifacts/x.json", &[("src/index.ts", "S")]);
    let result = project.judge("artifacts").scores(1, 2);
    assert_eq!(result.pluck("inputs", "root"), json!(["b", "a"]));
    assert_eq!(result.pluck("survivors", "file"), json!(["b/src/index.ts"]));
}

#[test]
fn two_cargo_workspaces_are_told_apart_by_their_source() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    project.copy("src", "a/src").rename("src", "b/src").replace("a/src/level.rs", "level", "grade");
    project.rename("mutants.out", "artifacts/rust");
    assert_eq!(project.judge("artifacts").passes().pluck("inputs", "root"), json!(["b"]));
}

#[test]
fn where_two_roots_fit_the_user_is_asked() {
    let project = two_packages(&typescript("x", 1), &typescript("x", 1));
    project.in_folder("b").write_report("../r.json", &[("src/index.ts", "K")]);
    project.run("report r.json").is_usage_error("a, b").is_usage_error("--root");
    project.judge("r.json --base main").is_not_applicable("nothing-changed");
    for root in ["--root b", "--root a --root r.json=b"] {
        assert_eq!(
            project.judge(&format!("r.json {root}")).pluck("files", "path"),
            json!(["b/src/index.ts"])
        );
    }
    project.run("report r.json --root c").is_usage_error("c is not a folder");
    project.edit_json("r.json", |report| report["projectRoot"] = json!("/ci/work/b"));
    assert_eq!(project.judge("r.json").pluck("inputs", "root"), json!(["b"]));
}

#[test]
fn a_stale_report_is_not_assigned_to_a_package_that_has_its_old_source() {
    let project = two_packages(&typescript("x", 1), &typescript("x", 1));
    project
        .in_folder("a")
        .write_report(REPORT, &[("src/index.ts", "K")])
        .append("src/index.ts", "f();");
    project.judge("").is_indeterminate(&["stale"]).mentions("a/src/index.ts");
}

#[test]
fn paths_from_windows_and_containers_are_mapped() {
    let project = two_packages(&typescript("a", 1), &typescript("b", 1));
    for (key, root) in [
        (r"src\index.ts", json!(r"C:\work\b")),
        (r"C:\work\shop\b\src\index.ts", json!(r"C:\work\shop\b")),
        ("/app/src/index.ts", json!("/app/")),
        ("/home/runner/shop/b/src/index.ts", Value::Null),
        ("./src/../src/index.ts", Value::Null),
    ] {
        project.in_folder("b").write_report("../r.json", &[("src/index.ts", "S")]);
        project.replace("r.json", r"\n", r"\r\n");
        set_reported_path(&project, "r.json", key, root);
        let result = project.judge("r.json --target b/src/index.ts").fails(&["below-threshold"]);
        assert_eq!(result.pluck("survivors", "file"), json!(["b/src/index.ts"]), "{key}");
    }
}

#[test]
fn a_path_that_is_only_a_suffix_is_found_in_its_own_module() {
    let project = Project::with_files(&[
        ("core/src/main/java/org/A.java", "a < b"),
        ("api/src/main/java/org/B.java", "b < c"),
    ]);
    project
        .write("org/A.java", "a < b")
        .write("org/B.java", "b < c")
        .write_report("r.json", &[("org/A.java", "K"), ("org/B.java", "K")]);
    let result =
        project.remove("org").replace("r.json", "typescript", "java").judge("r.json").passes();
    assert_eq!(
        result.pluck("files", "path"),
        json!(["api/src/main/java/org/B.java", "core/src/main/java/org/A.java"])
    );
}

#[test]
fn a_report_whose_sources_are_missing_is_judged_only_without_a_diff() {
    let project = Project::package();
    project
        .write("lib/x.ts", typescript("x", 1))
        .write_report("r.json", &[("lib/x.ts", "K")])
        .remove("lib");
    let result =
        project.judge("r.json").passes().mentions("none of the report's source files was found");
    assert_eq!(
        (&result["files"][0]["path"], &result["inputs"][0]["root"]),
        (&json!("lib/x.ts"), &Value::Null)
    );
    project.append("src/a.ts", "f();").judge("r.json --base main").is_indeterminate(&["gap"]);
}

#[cfg(unix)]
#[test]
fn a_plugin_may_not_read_source_that_is_ignored_or_outside_the_repository() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    project.rename("src/level.rs", "../level.rs");
    std::os::unix::fs::symlink("../../level.rs", project.path.join("src/level.rs")).unwrap();
    project.git(&["rm", "--cached", "src/steps.rs"]);
    let result = project.write(".gitignore", "steps.rs").judge("");
    result.passes().mentions("src/level.rs, src/steps.rs");
}
