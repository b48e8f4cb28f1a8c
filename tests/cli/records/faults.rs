//! Records that are damaged, too new or out of reach.

use super::*;

const FIRST_FILE: &str = "$(ls files/*/*/* | head -n 1)";

/// A change to code and to a test is judged as it would be without a record.
#[track_caller]
fn is_judged_without_record(project: &Project, words: &str) {
    project.replace("src/a.ts", "< 1", "< 11").replace(TESTS, "check(a3);", "");
    let result = project.check("--base main").passes().scores(1, 1);
    assert_eq!(
        result.warns(&["tests-not-rechecked", "no-record"]).mentions(words)["new"],
        Value::Null
    );
    project.check("--base main --max-new 0").is_indeterminate(&["no-record"]);
    project.git(&["checkout", "."]);
}

#[test]
fn a_damaged_record_gives_a_warning_and_the_behaviour_without_one() {
    let project = recorded("");
    let sound = project.commit_id(&ref_of(&project, "main"));
    for damage in [
        "rm record.json".into(),
        "echo '{' >record.json".into(),
        "sed -i.old 's/\"killed\":6/\"killed\":18446744073709551615/' record.json".into(),
        format!("rm {FIRST_FILE}"),
        format!("echo '[]' >{FIRST_FILE}"),
        format!("sed -i.old 's|src/|../|' {FIRST_FILE} && rm files/*/*/*.old"),
    ] {
        overwrite_record(&project, "main", &damage);
        is_judged_without_record(&project, "a record is damaged");
        project.git(&["update-ref", &ref_of(&project, "main"), &sound]);
    }
    for other_object in ["HEAD", "HEAD:package.json"] {
        project.git(&["update-ref", &ref_of(&project, "main"), other_object]);
        is_judged_without_record(&project, "a record is damaged");
    }
}

#[test]
fn the_remedy_for_a_damaged_record_works_and_so_does_a_whole_run() {
    let project = recorded("");
    record_whole(project.write("README.md", "").commit());
    overwrite_record(&project, "HEAD", "rm record.json");
    let shown = project.run("history show").exits(0);
    assert!(shown.stderr.contains("may be incomplete") && shown.stdout.contains("75%"));

    let result = project.check("--since-record").is_indeterminate(&["no-record"]);
    let (_, remedy) =
        result["reasons"][0]["message"].as_str().unwrap().split_once(": mutjury ").unwrap();
    project.run(remedy).exits(0);
    project.check("--since-record --record").is_not_applicable("nothing-changed").warns(&[]);

    overwrite_record(&project, "HEAD", "rm record.json");
    record_whole(&project);
    project.check("--since-record").is_not_applicable("nothing-changed");
}

#[test]
fn a_record_of_a_later_release_is_neither_used_nor_replaced_nor_pruned() {
    let project = recorded("");
    overwrite_record(&project, "main", "echo '{\"mutjury_record\": 2}' >record.json");
    let before = project.commit_id(&ref_of(&project, "main"));
    is_judged_without_record(&project, "upgrade mutjury");
    project.run_engines("--scope all --record").warns(&["not-recorded"]);
    record_whole(project.write("README.md", "").commit());
    project.run("history prune --older-than 0").exits(0);
    assert_eq!(project.commit_id(&ref_of(&project, "main")), before);
}

#[test]
fn a_remote_that_is_out_of_reach_gives_a_warning_unless_the_record_was_fetched_before() {
    let origin = recorded("");
    let clone = origin.clone_with(&["--branch", "main"]);
    let set_url = |url: &str| clone.git(&["remote", "set-url", "origin", url]);
    set_url("../missing");
    is_judged_without_record(&clone, "could not be fetched");
    clone.check("--since-record").is_indeterminate(&["no-record"]);

    set_url(origin.path.to_str().unwrap());
    clone.check("").warns(&[]);
    set_url("../missing");
    clone.replace(TESTS, "check(a3);", "").check("").fails(&["regressed"]).warns(&[]);
}

#[test]
fn a_tests_name_in_a_record_stays_text() {
    let project = unrecorded("").with_env(&[("HIDES_KILLERS", "1")]);
    record_whole(&project);
    let killer = r#""killed_by":{"name":"@all <b>\\u001b[2J\\n::error::x","file":"../x"},"tried""#;
    overwrite_record(
        &project,
        "main",
        &format!("sed -i.old 's|\"tried\"|{killer}|g' files/*/*/* && rm files/*/*/*.old"),
    );
    project.replace(TESTS, "check(a3);", "");
    for format in ["text", "markdown"] {
        let printed = project.run(&format!("check --format {format}")).exits(1).stdout;
        assert!(
            printed.contains("@all") && !printed.contains('\u{1b}') && !printed.contains("\n::")
        );
        assert!(format == "text" || printed.contains("`\"@all"), "{printed}");
    }
}
