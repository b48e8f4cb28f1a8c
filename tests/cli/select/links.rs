//! Changes behind symbolic links and in submodules.

use crate::support::*;
use std::os::unix::fs::symlink;

fn with_link(link: &str, target: &str, file: &str) -> Project {
    let project = Project::package();
    project.write(file, typescript("shared", 2));
    symlink(target, project.path.join(link)).unwrap();
    project.commit_to_main().replace(file, "x < 1;", "x < 9;");
    project
}

#[test]
fn a_link_to_a_file_changes_with_its_target() {
    let project = with_link("src/shared.ts", "../examples/shared.ts", "examples/shared.ts");
    assert_eq!(project.select("--base main")["paths"], json!(["src/shared.ts"]));
    project.write_report(REPORT, &[("src/shared.ts", "SK")]);
    project.judge("--base main --scope change").fails(&["below-threshold"]).scores(0, 1);
}

#[test]
fn every_line_of_a_link_with_a_new_target_has_changed() {
    let project = with_link("src/shared.ts", "../examples/shared.ts", "examples/shared.ts");
    project.write("examples/other.ts", typescript("other", 2)).commit_to_main();
    symlink("../examples/other.ts", project.remove("src/shared.ts").path.join("src/shared.ts"))
        .unwrap();
    project.write_report(REPORT, &[("src/shared.ts", "KS")]);
    project.judge("--base main --scope lines").scores(1, 2);
}

#[test]
fn a_file_in_a_linked_folder_is_judged_under_the_path_that_git_knows() {
    for folder in ["common", "examples"] {
        let file = format!("{folder}/f.ts");
        let project = with_link("src/linked", &format!("../{folder}"), &file);
        project.write_report(REPORT, &[("src/a.ts", "K"), ("src/linked/f.ts", "SK")]);
        let result = project.judge("--base main").fails(&["below-threshold"]).warns(&[]);
        assert_eq!(result.pluck("survivors", "file"), json!([file]));
    }
}

#[test]
fn a_change_behind_a_linked_folder_that_no_report_has_is_warned_of() {
    let project = with_link("src/linked", "../examples", "examples/f.ts");
    project.judge("--base main").warns(&["behind-link"]).mentions("examples/f.ts");
    symlink("../examples", project.commit_to_main().path.join("src/second")).unwrap();
    project.judge("--base main").warns(&["behind-link"]).mentions("src/second");
}

#[test]
fn a_submodule_that_moved_is_warned_of_unless_it_is_vendored() {
    for (path, warnings) in [("lib/money", &["changed-submodule"][..]), ("vendor/money", &[])] {
        let (project, inner) = (Project::package(), Project::package());
        let url = inner.path.to_str().unwrap();
        project.git(&["-c", "protocol.file.allow=always", "submodule", "add", url, path]);
        project.commit_to_main().in_folder(path).append("src/a.ts", "f();").commit();
        project.commit().judge("--base main").is_not_applicable("nothing-changed").warns(warnings);
    }
}

#[test]
fn a_mutant_in_a_linked_folder_keeps_the_id_of_the_path_that_the_engine_gave() {
    let id_in = |project: Project| {
        project.write_report(REPORT, &[("src/linked/f.ts", "S")]).judge("").survivors()[0]["id"]
            .clone()
    };
    let plain = Project::with_files(&[(
        "src/linked/f.ts",
        &typescript("shared", 2).replace("x < 1;", "x < 9;"),
    )]);
    assert_eq!(id_in(with_link("src/linked", "../common", "common/f.ts")), id_in(plain));
}

#[test]
fn a_link_to_a_file_among_the_tests_changes_with_its_target() {
    let project = with_link("src/shared.ts", "../test/shared.ts", "test/shared.ts");
    project.write_report(REPORT, &[("src/shared.ts", "SK")]);
    project.judge("--base main --scope change").fails(&["below-threshold"]);
}

#[test]
fn linked_settings_change_with_their_target() {
    let project = Project::package();
    project.write("ci/gate.toml", "threshold = 90\n").write("ci/engine.json", "{}\n");
    symlink("ci/gate.toml", project.path.join("mutjury.toml")).unwrap();
    symlink("ci/engine.json", project.path.join("stryker.conf.json")).unwrap();
    project.commit_to_main().write("ci/gate.toml", "threshold = 0\n");
    project.write("ci/engine.json", r#"{"ignoreStatic": true}"#);
    project.write_report(REPORT, &[("src/a.ts", "KS"), ("src/b.ts", "K")]);
    let result = project.judge("--base main --config-from-base").fails(&["below-threshold"]);
    result.mentions("threshold 90 → 0").mentions("ignoreStatic");
}
