//! `--format markdown` and `issue`.

use crate::support::*;

const GITHUB: [(&str, &str); 2] =
    [("GITHUB_SERVER_URL", "https://github.example"), ("GITHUB_REPOSITORY", "team/shop")];

fn comment(project: &Project, arguments: &str) -> String {
    project.run(&format!("report --format markdown {arguments}")).stdout
}

#[test]
fn the_shops_comment_and_issue_match_their_snapshots() {
    let shop = Project::shop_with_base();
    insta::assert_snapshot!("comment", comment(&shop, "--base main --compare ../base.json"));
    insta::assert_snapshot!(
        "issue",
        shop.with_env(&GITHUB).run("report --base main --format issue --limit 2").stdout
    );
}

#[test]
fn a_comment_lists_at_most_seven_survivors_for_a_file_and_repeats_a_line_only_if_there_is_room() {
    let project = Project::package();
    project.write_report(REPORT, &[("src/a.ts", "SSSSSSSSSS"), ("src/b.ts", "S")]);
    project.edit_json(REPORT, |report| {
        let mutants = report["files"]["src/b.ts"]["mutants"].as_array_mut().unwrap();
        mutants.push(mutants[0].clone());
    });
    let entries =
        |body: &str| ["a", "b"].map(|name| body.matches(&format!("- `src/{name}.ts:")).count());
    let body = comment(&project, "");
    assert_eq!(entries(&body), [7, 2]);
    assert!(body.contains("\n- and 3 more\n"));

    let body = comment(&project, "--limit 8");
    assert_eq!(entries(&body), [7, 1]);
    assert!(body.contains("`src/b.ts:1` +1 more on this line"));
}

#[test]
fn a_pass_folds_its_survivors_and_an_indeterminate_result_shows_its_reasons() {
    let project = Project::package();
    let unfolded_part = |statuses| {
        let body = comment(project.write_report(REPORT, &[("src/a.ts", statuses)]), "");
        body.split("<details>").next().unwrap().trim().to_owned()
    };
    assert_eq!(
        unfolded_part("KKKKS").lines().skip(1).collect::<Vec<_>>(),
        [
            "### ✅ Mutation tests: pass, 80% (4/5 detected, threshold 80%)",
            "",
            &format!("Commit: `{}`", project.commit_id("HEAD"))
        ]
    );
    assert!(unfolded_part("KKKKP").contains("- **incomplete:**"));
}

#[test]
fn lines_are_linked_at_the_judged_commit_where_the_forge_is_known() {
    let project = Project::with_files(&[("src/a (b).ts", &typescript("a", 2))]);
    project.write_report(REPORT, &[("src/a (b).ts", "KS")]);
    let assert_links_to = |project: &Project, home: &str| {
        let link = format!(
            "[`src/a (b).ts:2`]({home}/{}/src/a%20%28b%29.ts#L2)",
            project.commit_id("HEAD")
        );
        assert!(comment(project, "").contains(&link), "{link}");
    };
    let assert_no_link = |project: &Project| assert!(!comment(project, "").contains("]("));
    assert_no_link(&project);
    assert_links_to(&project.with_env(&GITHUB), "https://github.example/team/shop/blob");
    assert_links_to(
        &project.with_env(&GITHUB).with_env(&[("GITEA_ACTIONS", "true")]),
        "https://github.example/team/shop/src/commit",
    );
    assert_links_to(
        &project.with_env(&[("CI_PROJECT_URL", "https://lab.example/a/b/c")]),
        "https://lab.example/a/b/c/-/blob",
    );
    assert_no_link(&project.with_env(&GITHUB).with_env(&[("GITHUB_SHA", &"1".repeat(40))]));

    for remote in ["git@github.com:team/shop.git", "https://user:secret@github.com/team/shop"] {
        project.git(&["config", "remote.origin.url", remote]);
        assert_links_to(&project, "https://github.com/team/shop/blob");
    }
    assert_no_link(
        project
            .write("src/a (b).ts", typescript("b", 2))
            .write_report(REPORT, &[("src/a (b).ts", "KS")]),
    );
}
