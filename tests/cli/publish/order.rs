//! Jobs that publish in another order than their commits were pushed in.

use crate::support::*;

/// Judges HEAD, saves the result under the name of that commit, and returns the commit.
fn judge_head(project: &Project, statuses: &str) -> String {
    let commit = project.commit_id("HEAD");
    project.save_result(statuses, "");
    project.copy("../result.json", &format!("../{commit}.json"));
    commit
}

fn judge_new_commit(project: &Project, statuses: &str) -> String {
    judge_head(project.append("src/a.ts", statuses).commit(), statuses)
}

/// Judges a merge of this commit into `main`, such as a forge makes for a build.
fn judge_merge_of(project: &Project, commit: &str) -> String {
    project.git(&["checkout", "--detach", "main"]);
    project.git(&["merge", "--no-ff", "--no-edit", commit]);
    judge_head(project, "KS")
}

/// Publishes a commit's result, and returns whether the only comment then names that commit.
#[track_caller]
fn publishes(forge: &FakeForge, project: &Project, commit: &str) -> bool {
    let printed = forge.ci(project).run(&format!("publish comment ../{commit}.json")).exits(0);
    let [comment] = &forge.comments()[..] else { panic!("there is not one comment") };
    assert_eq!(printed.stdout.contains("outdated commit"), !comment.contains(commit));
    comment.contains(commit)
}

fn push(forge: &FakeForge, commit: &str) {
    forge.state().head = Some(commit.into());
}

#[test]
fn an_older_commit_does_not_replace_the_comment_of_a_newer_one() {
    for forge in [FakeForge::github(), FakeForge::gitlab()] {
        let project = Project::package();
        let [first, second, third] =
            ["KK", "KS", "SS"].map(|statuses| judge_new_commit(&project, statuses));
        push(&forge, &third);
        assert!(publishes(&forge, &project, &first));
        assert!(publishes(&forge, &project, &second));
        assert!(!publishes(&forge, &project, &first));
        assert!(publishes(&forge, &project, &third));
        assert!(!publishes(&forge, &project, &second));
    }
}

#[test]
fn after_a_force_push_the_commit_that_was_pushed_is_the_newest() {
    let (forge, project) = (FakeForge::github(), Project::package());
    let [first, dropped] = ["KK", "KS"].map(|statuses| judge_new_commit(&project, statuses));
    project.git(&["reset", "--hard", "main"]);
    let rewritten = judge_new_commit(&project, "SS");
    assert!(publishes(&forge, &project, &dropped));
    for pushed in [first, rewritten] {
        push(&forge, &pushed);
        assert!(publishes(&forge, &project, &pushed));
        assert!(!publishes(&forge, &project, &dropped));
    }
}

#[test]
fn a_merge_is_as_new_as_the_commit_that_it_merges_even_for_a_job_without_a_checkout() {
    let project = Project::package();
    let commits = ["KK", "KS"].map(|statuses| judge_new_commit(&project, statuses));
    let merges = commits.each_ref().map(|commit| judge_merge_of(&project, commit));
    let elsewhere = project.in_folder("../elsewhere");
    elsewhere.write("README.md", "");
    for job in [&project, &elsewhere] {
        for forge in [FakeForge::github(), FakeForge::gitlab()] {
            for (commit, merge) in commits.iter().zip(&merges) {
                let parents = vec![project.commit_id("main"), commit.clone()];
                forge.state().parents.insert(merge.clone(), parents);
                push(&forge, commit);
                assert!(publishes(&forge, job, merge));
            }
            assert!(!publishes(&forge, job, &merges[0]));
        }
    }
}

#[test]
fn the_comment_of_a_merge_train_names_the_merge_requests_own_commit() {
    let (forge, project) = (FakeForge::gitlab(), Project::package());
    let [old, source] = ["KK", "KS"].map(|statuses| judge_new_commit(&project, statuses));
    project.git(&["reset", "--soft", "main"]);
    let squashed = judge_head(project.commit(), "KS");
    assert!(publishes(&forge, &project, &old));
    push(&forge, &source);
    let train = project.with_env(&[
        ("GITLAB_CI", "true"),
        ("CI_COMMIT_SHA", &squashed),
        ("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", &source),
    ]);
    assert!(publishes(&forge, &train, &squashed));
    assert!(forge.comments()[0].contains(&format!("Commit: `{source}`")));
    assert!(!publishes(&forge, &project, &old));
}

#[test]
fn a_released_comment_is_found_and_only_the_latest_commit_replaces_it() {
    let (forge, project) = (FakeForge::github(), Project::package());
    forge.add_comment("bot", &read_repo_file("tests/released/747432e/stored/comment.md"));
    let [old, new] = ["KK", "KS"].map(|statuses| judge_new_commit(&project, statuses));
    push(&forge, &new);
    assert!(!publishes(&forge, &project, &old));
    assert!(publishes(&forge, &project, &new));
}

#[test]
fn if_the_forge_does_not_tell_the_latest_commit_the_clones_history_decides() {
    let (forge, project) = (FakeForge::github(), Project::package());
    let [old, new] = ["KK", "KS"].map(|statuses| judge_new_commit(&project, statuses));
    assert!(publishes(&forge, &project, &old) && publishes(&forge, &project, &new));
    assert!(!publishes(&forge, &project, &old));

    for commit in [&new, &old] {
        forge.ci(&project).run(&format!("publish issue ../{commit}.json")).exits(0);
    }
    assert!(forge.open_issues()[0].contains(&new));
}
