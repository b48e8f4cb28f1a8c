//! What a report and a configuration of StrykerJS show about the mutants and files of a run.

use crate::support::*;

/// A package with a report of nine kills and one survivor, which has these further fields.
fn with_survivor(fields: Value) -> Project {
    let project = Project::package();
    project.remove("src/b.ts").commit_to_main();
    project.write_report(REPORT, &[("src/a.ts", "SKKKKKKKKK")]).edit_json(REPORT, |report| {
        let survivor = report["files"]["src/a.ts"]["mutants"][0].as_object_mut().unwrap();
        survivor.extend(fields.as_object().unwrap().clone());
    });
    project
}

/// A package with this `mutate` list, and a change that adds a file for which there is no report.
fn with_new_file(mutate: &[&str], path: &str) -> Project {
    let config = json!({"mutate": mutate}).to_string();
    let project = Project::with_files(&[("package.json", "{}"), ("stryker.conf.json", &config)]);
    project.write(path, "export const f = (x) => x < 1;");
    project
}

#[test]
fn a_covered_survivor_without_a_completed_test_is_pending() {
    with_survivor(json!({"coveredBy": ["0"], "testsCompleted": 0}))
        .judge("")
        .is_indeterminate(&["incomplete"])
        .mentions("completed none of the tests");
    with_survivor(json!({"coveredBy": ["0"], "testsCompleted": 1})).judge("").passes().warns(&[]);
}

#[test]
fn a_static_or_uncovered_survivor_without_a_completed_test_counts_against_the_score() {
    for fields in [
        json!({"testsCompleted": 0}),
        json!({"testsCompleted": 0, "static": true, "coveredBy": ["0"]}),
    ] {
        let result = with_survivor(fields).judge("").passes().scores(9, 10).warns(&["no-test-ran"]);
        let hint = result.survivors()[0]["hint"].as_str().unwrap();
        assert!(hint.starts_with("the engine completed no test"), "{hint}");
    }
}

#[test]
fn the_users_own_exclusions_stay_ignored() {
    for reason in ["Static mutant (and \"ignoreStatic\" was enabled)", "only a log message"] {
        let project = with_survivor(json!({"status": "Ignored", "statusReason": reason}));
        project.judge("").passes().scores(9, 9);
    }
}

#[test]
fn a_report_is_stale_once_its_tests_are_edited_or_deleted() {
    let (path, test) = ("test/a.test.ts", "test('a', () => expect(a1(1)).toBe(false));\n");
    let project = with_survivor(json!({}));
    project.write(path, test).edit_json(REPORT, |report| {
        report["testFiles"] = json!({
            path: {"source": test, "tests": [{"id": "0", "name": "a"}]},
            "test/generated.ts": {"source": "f();", "tests": []},
        });
    });
    project.judge("").passes();
    project.append(path, "test('b', () => expect(a2(1)).toBe(true));\n").judge("").passes();
    project.write(path, "test('a', () => {});\n").judge("").is_indeterminate(&["stale"]);
    project.remove(path).judge("").is_indeterminate(&["stale"]).mentions(path);
}

#[test]
fn a_file_is_excluded_only_if_the_list_certainly_leaves_it_out() {
    for (mutate, path) in [
        (&["src/**/*.ts", "!**/test*/**"][..], "src/testimonial.ts"),
        (&["src/**/*.ts", "!src/*/**"], "src/a.ts"),
        (&["src/v{1..3}/*.ts"], "src/v1/a.ts"),
        (&["src/.api/*.ts", "!src/**/a.ts"], "src/.api/a.ts"),
        (&["lib/../src//*.ts"], "src/a.ts"),
        (&["src/[[:lower:]].ts"], "src/a.ts"),
    ] {
        with_new_file(mutate, path)
            .judge("--base main")
            .is_indeterminate(&["bad-input", "gap"])
            .mentions(path);
    }
    let excluded = with_new_file(&["src/**/*.ts", "!src/v{1..3}/**"], "src/v2/a.ts");
    assert_eq!(excluded.judge("--base main")["verdict"], "not-applicable");
}

#[test]
fn the_list_of_strykerjs_excludes_no_file_of_another_language() {
    let project = with_new_file(&["lib/*.ts"], "src/a.ts");
    project.write("src/A.cs", "class A { bool F(int x) => x < 1; }");
    project.judge("--base main").is_indeterminate(&["bad-input", "gap"]).mentions("src/A.cs");
}

#[test]
fn a_clean_exit_covers_only_the_files_that_stryker_certainly_saw() {
    let project = Project::package();
    project.append("src/a.ts", "f();").append("src/b.ts", "f();");
    project.write_report(REPORT, &[("src/a.ts", "K")]);
    let judge = |config: Value| {
        project.edit_json(REPORT, |report| {
            report["projectRoot"] = json!("/ci/app");
            report["config"] = config;
        });
        project.judge("--base main --scope files --engine-exit 0")
    };
    judge(json!({"mutate": ["src/*.ts"], "ignorePatterns": ["dist"]})).passes();
    judge(json!({"mutate": ["/ci/app/src/*.ts"]})).passes();
    for config in [
        json!({"mutate": ["src/*.ts"], "ignorePatterns": ["B.ts"]}),
        json!({"mutate": ["src/a.ts", "src/b.ts/**"]}),
        json!({"mutate": ["src/*.ts", "!src/[[:digit:]b].ts"]}),
    ] {
        judge(config).is_indeterminate(&["gap"]).mentions("src/b.ts");
    }
}
