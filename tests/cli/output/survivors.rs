//! How the text and the comment show survivors: whose they are, their diffs, causes and test files.

use crate::support::*;

/// A common report of `src/a.ts`. Each mutant has its status, its line, its original and its
/// replacement.
fn with_mutants(project: &Project, mutants: &[(&str, u32, &str, &str)]) {
    let mutants = mutants.iter().map(|(status, line, original, replacement)| {
        json!({"status": status, "line": line, "original": original, "replacement": replacement})
    });
    project.write_common_report(
        "r.json",
        json!([{"path": "src/a.ts", "mutants": Vec::from_iter(mutants)}]),
    );
}

#[test]
fn the_authors_survivors_stand_in_the_open_even_on_a_pass_and_old_ones_are_marked_and_folded() {
    let project = Project::package();
    project.replace("src/a.ts", "< 9;", "< 99;").replace("src/a.ts", "< 10;", "< 100;");
    project.write_report(REPORT, &[("src/a.ts", "SKKKKKKKKS")]);

    let comment = project.run("report --base main --format markdown").exits(0).stdout;
    let (open, folded) = comment.split_once("<details>").unwrap();
    assert!(open.contains("pass, 1 of 2 mutants on your lines survived"), "{open}");
    assert!(open.contains("`src/a.ts:10`") && !open.contains("`src/a.ts:1`"));
    assert!(folded.starts_with("<summary>1 old survivor") && folded.contains("`src/a.ts:1` (old)"));

    let text = project.run("report --base main").stdout;
    let (own, old) = text.split_once("Old survivors").unwrap();
    assert!(own.starts_with("PASS  1 of 2 mutants on your lines survived\n"));
    assert!(own.contains("src/a.ts:10:") && old.contains("  (old)  "));
    let result = project.judge("--base main");
    assert_eq!(result["changed_lines"], json!({"valid": 2, "survivors": 1}));
}

#[test]
fn old_survivors_are_shown_in_full_if_they_alone_fail_the_gate() {
    let project = Project::package();
    project
        .replace("src/a.ts", "< 10;", "< 100;")
        .write_report(REPORT, &[("src/a.ts", "SSSSKKKKKK")]);
    let text = project.run("report --base main").exits(1).stdout;
    assert!(text.starts_with("FAIL  the one mutant on your lines was detected\n  score: 60%"));
    assert_eq!(text.matches("\n    + export const").count(), 4);
    let comment = project.run("report --base main --format markdown").stdout;
    assert!(comment.contains("<details open><summary>4 old survivors"));
}

#[test]
fn a_short_list_still_counts_the_own_and_the_old_survivors_of_the_files_that_it_omits() {
    let project = Project::package();
    let paths = Vec::from_iter((0..40).map(|number| format!("src/n{number:02}.ts")));
    for path in &paths {
        project.write(path, typescript("n", 2));
    }
    project.commit_to_main();
    for path in &paths {
        project.replace(path, "< 2;", "< 22;");
    }
    project.write_report(REPORT, &Vec::from_iter(paths.iter().map(|path| (path.as_str(), "SS"))));
    let text = project.run("report --base main --limit 3").exits(1).stdout;
    assert!(text.contains("\n  and 37 more;") && text.contains("\n  40 not shown;"), "{text}");
}

#[test]
fn a_diff_shows_the_whole_line_without_comments_and_is_cut_around_the_change() {
    let block = "{\n    // why this is here\n    return native(a);\n  }";
    let long = format!("  return {} a < 3; // end", "bbbbbbbbb + ".repeat(20));
    let project = Project::package();
    project.write("src/a.ts", format!("function g(a) {{\n  if (a) {block}\n{long}\n}}\n"));
    with_mutants(&project, &[("no_coverage", 2, block, "{}"), ("survived", 6, "<", "<=")]);
    let diffs = project.judge("r.json").pluck("survivors", "diff");
    assert_eq!(diffs[0], json!({"before": "if (a) { return native(a); }", "after": "if (a) {}"}));
    assert_eq!(diffs[1]["after"], "…+ bbbbbbbbb + bbbbbbbbb +  a <= 3;");
}

#[test]
fn a_diff_keeps_what_only_looks_like_a_comment_and_shows_a_lost_line_break() {
    let project = Project::package();
    project.write("src/a.ts", "f(a /* c */ + b);\nf(`a\nb`);\n");
    with_mutants(
        &project,
        &[("survived", 1, "a /* c */ + b", "'/* c */'"), ("survived", 2, "`a\nb`", "`a b`")],
    );
    let diffs = project.judge("r.json").pluck("survivors", "diff");
    assert_eq!(diffs[0]["after"], "f('/* c */');");
    assert_eq!(diffs[1], json!({"before": "f(`a\\nb`);", "after": "f(`a b`);"}));
}

#[test]
fn survivors_with_one_cause_become_one_entry() {
    let source = [
        "class Parser { unit(n) {",
        "  if (n < 1) return n + 1;",
        "  return n * 2; } }",
        "function f(n) { if (n > 1) {",
        "    g(n + 1, n - 1, n * 2);",
        "  } else {",
        "    g(n + 3, n - 3);",
        "  } return n % 2; }",
        "function h(n) { return n + 1 - n * 2; }",
    ];
    let project = Project::package();
    project.write("src/a.ts", source.join("\n"));
    let mut mutants = vec![("killed", 8, "%", "*"), ("survived", 4, ">", ">=")];
    mutants.extend(
        [(2, "<"), (2, "+"), (3, "*"), (7, "+"), (7, "-")]
            .map(|(line, old)| ("no_coverage", line, old, "/")),
    );
    mutants.extend(
        [5, 9].iter().flat_map(|&line| ["+", "-", "*"].map(|old| ("survived", line, old, "/"))),
    );
    let with_columns = mutants.iter().map(|(status, line, original, replacement)| {
        let column = source[*line as usize - 1].find(original).unwrap() + 1;
        json!({"status": status, "line": line, "column": column, "original": original, "replacement": replacement})
    });
    project.write_common_report(
        "r.json",
        json!([{"path": "src/a.ts", "mutants": Vec::from_iter(with_columns)}]),
    );

    for (format, entry_start) in [("text", "\n  src/a.ts:"), ("markdown", "\n- `src/a.ts:")] {
        let output = project.run(&format!("report r.json --format {format}")).exits(1).stdout;
        for cause in [
            "no test calls `Parser.unit`: 3 survivors",
            "no test checks the branch at line 4 of `f`: 3 survivors",
            "no test reaches the branch at line 6 of `f`: 2 survivors",
            "no test checks `h`: 3 survivors",
        ] {
            assert!(output.contains(cause), "{cause} is not in {output}");
        }
        assert_eq!(output.matches(entry_start).count(), 5);
    }
    assert_eq!(project.judge("r.json").survivors().len(), 12);
}

#[test]
fn a_function_with_mutants_that_were_not_tried_or_not_listed_has_no_cause() {
    let project = Project::package();
    project.write(
        "src/a.ts",
        "function f(n) {\n  g(n + 1);\n  g(n - 1);\n  g(n * 2);\n  g(n % 2);\n}\n",
    );
    let cause_with = |status| {
        let survivors =
            [(2, "+"), (3, "-"), (4, "*")].map(|(line, old)| ("survived", line, old, "/"));
        with_mutants(&project, &[&survivors[..], &[(status, 5, "%", "/")]].concat());
        project.judge("r.json").survivors()[0].get("cause").is_some()
    };
    assert_eq!(
        ["unviable", "pending", "ignored", "timeout"].map(cause_with),
        [true, false, false, false]
    );

    cause_with("unviable");
    project.edit_json("r.json", |report| report["files"][0]["tally"] = json!({"killed": 2}));
    assert!(project.judge("r.json").survivors()[0].get("cause").is_none());
}

#[test]
fn the_test_file_is_one_that_reaches_the_mutant_or_else_is_named_after_the_source() {
    let shop = Project::shop().judge("");
    let test_file_of = |path: &str| {
        shop.survivors().iter().find(|survivor| survivor["file"] == path).unwrap().get("test_file")
    };
    assert_eq!(test_file_of("billing/src/billing/vat.py").unwrap(), "billing/tests/test_vat.py");
    let only_test_file = "pricing/crates/quote/tests/quote.rs";
    assert_eq!(test_file_of("pricing/crates/quote/src/coupon.rs").unwrap(), only_test_file);

    let project = Project::package();
    project.write("other/package.json", "{}").write("other/a.spec.ts", "");
    with_mutants(&project, &[("survived", 1, "<", "<=")]);
    assert_eq!(project.judge("r.json").survivors()[0]["test_file"], "test/a.test.ts");
}
