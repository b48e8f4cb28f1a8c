//! Edited tests widen the scope `auto`, and give `tests-not-rechecked` in a narrower one.

use super::*;

fn crate_with_inline_tests() -> Project {
    let lib = format!("pub mod b;\n{RUST_LOGIC}{RUST_TESTS}");
    Project::with_files(&[CARGO_TOML, ("src/lib.rs", &lib), ("src/b.rs", RUST_LOGIC)])
}

#[test]
fn editing_or_deleting_inline_tests_calls_for_a_full_run() {
    for (from, to) in
        [(RUST_TESTS, ""), ("assert!(super::f(2));", ""), ("#[test]", "#[test] #[ignore]")]
    {
        let project = crate_with_inline_tests();
        let selection = project.replace("src/lib.rs", from, to).select("--base main");
        assert_eq!(selection["paths"], json!(["src/b.rs", "src/lib.rs"]));
        assert!(selection["reason"].as_str().unwrap().contains("src/lib.rs"));

        project.write("../change.diff", project.git(&["diff", "main"]));
        assert_eq!(project.select("--diff ../change.diff")["mode"], "full");
    }
}

#[test]
fn deleting_a_crates_only_tests_is_not_green_without_a_report() {
    let lib = "pub mod a;\n#[cfg(test)]\nmod props;\n";
    let project = Project::with_files(&[
        CARGO_TOML,
        ("src/lib.rs", lib),
        ("src/a.rs", RUST_LOGIC),
        ("src/props.rs", "#[test]\nfn t() {}"),
    ]);
    project.write("src/lib.rs", "pub mod a;\n").remove("src/props.rs");
    project.judge("--base main").is_indeterminate(&["bad-input", "gap"]);
}

#[test]
fn adding_an_inline_test_or_changing_the_code_beside_it_selects_only_its_file() {
    for (from, to) in
        [("    #[test]", "    #[test]\n    fn more() {}\n    #[test]"), ("a < 3", "a < 4")]
    {
        let project = crate_with_inline_tests();
        assert_eq!(
            project.replace("src/lib.rs", from, to).select("--base main")["paths"],
            json!(["src/lib.rs"])
        );
    }
}

#[test]
fn inline_tests_are_read_however_the_file_is_saved() {
    let text = format!("{RUST_LOGIC}{RUST_TESTS}");
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.trim_end().replace('\n', "\r\n").into(),
        utf16,
    ];
    for encode in encodings {
        let project = Project::with_files(&[CARGO_TOML]);
        project.write("src/lib.rs", encode(&text)).commit_to_main();
        project.write("src/lib.rs", encode(&text.replace("a < 3", "a < 4")));
        assert_eq!(project.select("--base main")["mode"], "selected");
        project.write("src/lib.rs", encode(&text.replace("f(2)", "f(1)")));
        assert_eq!(project.select("--base main")["mode"], "full");
    }
}

#[test]
fn an_edited_test_is_named_unless_the_scope_is_all() {
    let project = crate_with_inline_tests();
    project.replace("src/lib.rs", "assert!(super::f(2));", "");
    project.write_kills("cargo-mutants", "src/lib.rs", &[2]);
    for scope in ["files", "lines"] {
        let result = project.judge_kills(&format!("--scope {scope}"));
        let result = result.warns(&["tests-not-rechecked"]).mentions("src/lib.rs (limit)");
        assert_eq!(result["warnings"][0]["paths"], json!(["src/lib.rs"]));
    }
    project.judge_kills("").warns(&["unchanged-unmeasured"]);
    project.judge_kills("--scope lines --engine stryker").warns(&[]);
}

/// Whether a change to a package with a test, a fixture and a snapshot counts as editing tests.
fn is_edit(change: impl Fn(&Project) -> &Project) -> bool {
    let project = Project::package();
    project.write("test/a.test.ts", "it('adds', () => check());\n");
    project
        .write("test/fixtures/input.ts", "run();")
        .write("test/prices.json", "[1]")
        .commit_to_main();
    change(&project);
    assert_eq!(project.select("--base main")["mode"], "full", "auto is never narrowed");
    let result = project.judge("--base main --scope lines").is_not_applicable("nothing-changed");
    result.pluck("warnings", "code") == json!(["tests-not-rechecked"])
}

#[test]
fn new_cases_new_data_and_comments_are_no_edit() {
    assert!(!is_edit(|project| project.append("test/a.test.ts", "it('is new', () => {});")));
    assert!(!is_edit(|project| project.append("test/a.test.ts", "// Why.")));
    assert!(!is_edit(|project| project.write("test/b.test.ts", "it('is new', () => {});")));
    assert!(!is_edit(|project| project.write("test/__snapshots__/b.snap", "b")));
    assert!(!is_edit(|project| project.write("test/fixtures/broken.ts", "run(")));
}

#[test]
fn changed_data_moved_tests_and_new_mocks_or_settings_are_edits() {
    assert!(is_edit(|project| project.write("test/prices.json", "[]")));
    assert!(is_edit(|project| project.append("test/fixtures/input.ts", "// Why.")));
    assert!(is_edit(|project| project.remove("test/a.test.ts")));
    assert!(is_edit(|project| project.rename("test/a.test.ts", "test/a.ts").commit()));
    assert!(is_edit(|project| project.write("__mocks__/fs.ts", "export const a = 1;")));
    assert!(is_edit(|project| project.write("test/.mocharc.json", "{}")));
    assert!(is_edit(|project| project.write("test/b.test.ts", "it('is cut off', ")));
}

#[test]
fn a_snapshot_file_is_edited_only_if_an_old_entry_differs() {
    let entry = |name| format!("\nexports[`{name} 1`] = `\n1\n`;\n");
    let path = "test/__snapshots__/a.test.ts.snap";
    let project = Project::with_files(&[(path, &format!("// Snapshot v1\n{}", entry("a")))]);
    project.append(path, &entry("b")).judge("--base main --scope lines").warns(&[]);
    project
        .replace(path, "\n1\n", "\n2\n")
        .judge("--base main --scope lines")
        .warns(&["tests-not-rechecked"]);
}

#[test]
fn a_new_fixture_is_an_edit_if_old_tests_in_other_files_already_ask_for_it() {
    let fixture = |name| format!("@pytest.fixture\ndef {name}(): pass\n");
    let project = Project::with_files(&[
        ("tests/conftest.py", &fixture("client")),
        ("tests/api/test_a.py", "def test_a(client): pass\n"),
    ]);
    project.write("tests/api/conftest.py", fixture("user"));
    project.append("tests/api/test_a.py", "def test_b(user): pass\n");
    project.judge("--base main --scope lines").warns(&[]);
    project.append("tests/api/conftest.py", &fixture("client"));
    let result = project.judge("--base main --scope lines").warns(&["tests-not-rechecked"]);
    result.mentions("tests/api/conftest.py (client)");
}
