//! The base that `mutjury check` takes when it is given none.

use super::*;

/// The base, or `None` if the verdict is indeterminate for lack of one. No test here changes a
/// production file, so no engine is needed.
fn base_of(project: &Project) -> Option<String> {
    let result = project.check("");
    if result["verdict"] == "indeterminate" {
        result.is_indeterminate(&["no-base"]);
        return None;
    }
    Some(result.is_not_applicable("nothing-changed")["scope"]["base"].as_str().unwrap().into())
}

/// A repository whose default branch `trunk` is checked out, two commits after `main`.
fn origin() -> Project {
    let origin = Project::package();
    origin.git(&["checkout", "-b", "trunk"]);
    origin.write("one.md", "").commit().write("two.md", "").commit();
    origin
}

fn on_github(project: &Project, reference: &str, event: Value) -> Project {
    project.write("../event.json", event.to_string());
    let event = project.path.join("../event.json");
    project.with_env(&[
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_REF", reference),
        ("GITHUB_EVENT_PATH", event.to_str().unwrap()),
    ])
}

#[test]
fn without_a_remote_the_base_is_on_main_or_master() {
    let project = Project::package();
    let main = project.commit_id("main");
    project.write("notes.md", "").commit();
    assert_eq!(base_of(&project), Some(main.clone()));
    project.git(&["branch", "--move", "main", "master"]);
    assert_eq!(base_of(&project), Some(main));
}

#[test]
fn without_a_base_nothing_is_run_whatever_the_scope() {
    let project = scripted_package();
    project.git(&["branch", "--move", "main", "other"]);
    for scope in ["change", "auto"] {
        project
            .check(&format!("--scope {scope}"))
            .is_indeterminate(&["no-base"])
            .mentions("--base");
        let in_ci = project.with_env(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "lost")]);
        in_ci.check(&format!("--scope {scope}")).is_indeterminate(&["no-base"]);
    }
    project.run("check --collect ../out").exits(3);
    project.judge("../out").is_indeterminate(&["no-base"]);
    assert!(project.take_calls().is_empty());
}

#[test]
fn the_later_of_the_local_default_branch_and_the_remotes_gives_the_base() {
    let clone = origin().clone_with(&[]);
    let pushed = clone.commit_id("trunk");
    clone.git(&["checkout", "-b", "work"]);
    clone.git(&["branch", "--force", "trunk", "trunk~2"]);
    assert_eq!(base_of(&clone), Some(pushed.clone()));

    clone.write("three.md", "").commit().git(&["branch", "--force", "trunk"]);
    assert_eq!(base_of(&clone), Some(clone.commit_id("trunk")));
    // On the default branch itself, the change is what has not been pushed.
    clone.git(&["checkout", "trunk"]);
    assert_eq!(base_of(&clone), Some(pushed));
}

#[test]
fn a_shallow_clone_of_another_branch_asks_the_remote_for_its_default_branch() {
    let origin = origin();
    origin.git(&["checkout", "-b", "work"]);
    origin.write("three.md", "").commit().git(&["checkout", "trunk"]);
    let clone = || origin.clone_with(&["--depth", "1", "--branch", "work"]);
    let trunk = Some(origin.commit_id("trunk"));
    assert_eq!(base_of(&clone()), trunk);
    // The commit before a push is the base only on the default branch.
    let event = json!({"before": origin.commit_id("main")});
    assert_eq!(base_of(&on_github(&clone(), "refs/heads/work", event)), trunk);
}

#[test]
fn a_push_to_the_default_branch_is_measured_from_the_commit_before_it() {
    let origin = origin();
    let before = origin.commit_id("trunk~2");
    let clone = || origin.clone_with(&["--depth", "1"]);
    let event = json!({"before": before, "repository": {"default_branch": "trunk"}});
    assert_eq!(base_of(&on_github(&clone(), "refs/heads/trunk", event)), Some(before.clone()));

    let on_gitlab = |before: &str| {
        clone().with_env(&[
            ("GITLAB_CI", "true"),
            ("CI_COMMIT_BRANCH", "trunk"),
            ("CI_DEFAULT_BRANCH", "trunk"),
            ("CI_COMMIT_BEFORE_SHA", before),
        ])
    };
    assert_eq!(base_of(&on_gitlab(&before)), Some(before));
    assert_eq!(base_of(&on_gitlab(&"0".repeat(40))), None);
}

#[test]
fn a_build_of_the_default_branch_that_names_no_push_does_not_pass_as_an_empty_change() {
    let clone = origin().clone_with(&[]);
    assert_eq!(base_of(&on_github(&clone, "refs/heads/trunk", json!({}))), None);
    assert_eq!(base_of(&clone.with_env(&[("CIRCLECI", "true"), ("CIRCLE_BRANCH", "trunk")])), None);
    assert_eq!(base_of(&clone.with_env(&[("JENKINS_URL", "url")])), None);
    let in_unknown_system = clone.with_env(&[("CI", "true")]);
    assert_eq!(base_of(&in_unknown_system), None);
    clone.git(&["checkout", "-b", "work"]);
    clone.write("three.md", "").commit();
    assert_eq!(base_of(&in_unknown_system), Some(clone.commit_id("trunk")));
}

#[test]
fn a_pull_request_is_measured_from_its_own_target() {
    let origin = origin();
    let in_ci = [("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "main")];
    assert_eq!(base_of(&origin.clone_with(&[]).with_env(&in_ci)), Some(origin.commit_id("main")));
}
