//! Rechecks with the real engines, from a shallow clone of a repository whose record was pushed.

use super::real_engines::with_dependencies;
use super::*;

/// A project with two functions. Each has one test, and the test of `fee` uses a helper.
struct Sample {
    files: &'static [(&'static str, &'static str)],
    /// The file with the test of `is_free`, and a test to add to it.
    added: (&'static str, &'static str),
    /// An assertion in that test.
    assertion: &'static str,
    /// The name that the engine gives that test.
    test: &'static str,
    /// The helper's file, its assertion, and what takes the place of that.
    helper: (&'static str, &'static str, &'static str),
}

fn edited_tests_are_rechecked(sample: &Sample) {
    let main = with_dependencies(Project::with_files(sample.files), "", "");
    let is_python = sample.files[0].0 == "pyproject.toml";
    let (dependencies, unused) =
        if is_python { (".venv", "node_modules") } else { ("node_modules", ".venv") };
    main.remove(unused);
    main.run_engines("--scope all --record --threshold 0 --out common=../whole.json").passes();
    main.git(&["clone", "--bare", "--branch", "main", ".", "../origin"]);
    main.git(&["remote", "add", "origin", "../origin"]);
    main.run("history push").exits(0);
    let whole = main.parse_json("../whole.json");
    let mutants = whole["files"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|file| file["mutants"].as_array().unwrap());
    let kills = Vec::from_iter(mutants.filter(|mutant| mutant["status"] == "killed"));
    let own_kills = kills.iter().filter(|mutant| mutant["killed_by"] == sample.test).count();
    assert!(own_kills > 1 && own_kills < kills.len());

    let clone = main.in_folder("../origin").clone_with(&["--depth=1"]);
    std::fs::rename(main.path.join(dependencies), clone.path.join(dependencies)).unwrap();
    clone.write(".git/info/exclude", dependencies);
    let (tests, new_test) = sample.added;
    let added = clone.append(tests, new_test).run("check --format json");
    assert_eq!(added.stderr, "");
    assert!(
        added.json_result().is_not_applicable("nothing-changed").warns(&[])["record"].is_object()
    );

    let weakened = clone.replace(tests, sample.assertion, "").run("check --format json");
    assert!(weakened.stderr.contains(&format!("trying {own_kills} of")));
    let weakened = weakened.json_result().fails(&["regressed"]).warns(&[]);
    assert!(
        weakened["rechecks"]["affected"] == own_kills && weakened["rechecks"]["tried"] == own_kills
    );
    assert!(weakened["rechecks"]["held"] != 0);
    for survivor in weakened.survivors() {
        assert_eq!(survivor["regressed"], json!({"name": sample.test, "file": tests}));
    }

    clone.git(&["checkout", "."]);
    let (helper, assertion, empty) = sample.helper;
    let emptied =
        clone.replace(helper, assertion, empty).check("").fails(&["regressed"]).warns(&[]);
    assert_eq!(emptied["rechecks"]["tried"], kills.len());
    assert!(emptied.survivors().iter().all(|survivor| survivor["function"] == "fee"));
}

#[test]
#[ignore = "needs Stryker, so it is left to .ci/run"]
fn stryker_rechecks_what_an_edited_test_killed() {
    edited_tests_are_rechecked(&Sample {
        files: &[
            ("package.json", r#"{"type": "module"}"#),
            ("stryker.config.json", r#"{"testRunner": "vitest", "concurrency": 1}"#),
            (
                "src/fees.js",
                "export function isFree(total) {\n  return total > 50;\n}\n\
                 export function fee(weight) {\n  return weight + 1;\n}\n",
            ),
            (
                "test/helper.js",
                "import { expect } from 'vitest';\nexport function same(a, b) { expect(a).toBe(b); }\n",
            ),
            (
                "test/fees.test.js",
                "import { describe, expect, test } from 'vitest';
import { fee, isFree } from '../src/fees.js';
import { same } from './helper.js';
describe('shipping', () => {
  test('is free', () => {
    expect(isFree(51)).toBe(true);
    expect(isFree(50)).toBe(false);
  });
  test('has a fee', () => same(fee(2), 3));
});
",
            ),
        ],
        added: ("test/fees.test.js", "test('new', () => same(fee(0) > -9, true));\n"),
        assertion: "expect(isFree(50)).toBe(false);",
        test: "shipping is free",
        helper: ("test/helper.js", "expect(a).toBe(b);", ""),
    });
}

#[test]
#[ignore = "needs cargo-mutants, so it is left to .ci/run"]
fn cargo_mutants_rechecks_what_an_edited_test_killed() {
    edited_tests_are_rechecked(&Sample {
        files: &[
            (".gitignore", "Cargo.lock"),
            ("Cargo.toml", "[package]\nname = 'fees'\nedition = '2021'\n[lib]\ndoctest = false"),
            (
                "src/lib.rs",
                "pub fn is_free(total: u32) -> bool {
    total == 50
}
pub fn fee(weight: u32) -> u32 {
    weight + 1
}
#[test]
fn is_free_at_50() {
    assert!(is_free(50));
    assert!(!is_free(51));
}
#[test]
fn other() {}
",
            ),
            ("tests/common/mod.rs", "pub fn same(a: u32, b: u32) {\n    assert_eq!(a, b);\n}\n"),
            (
                "tests/fee.rs",
                "mod common;\n#[test]\nfn has_a_fee() {\n    common::same(fees::fee(2), 3);\n}\n",
            ),
        ],
        added: ("src/lib.rs", "#[test]\nfn new() {}\n"),
        assertion: "assert!(!is_free(51));",
        test: "is_free_at_50",
        helper: ("tests/common/mod.rs", "assert_eq!(a, b);", "_ = (a, b);"),
    });
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmut_rechecks_what_an_edited_test_killed() {
    edited_tests_are_rechecked(&Sample {
        files: &[
            (
                "pyproject.toml",
                "[tool.mutmut]\nsource_paths = ['src/']\n[tool.pytest.ini_options]\npythonpath = ['src']",
            ),
            (
                "src/fees.py",
                "def is_free(total):\n    return total > 50\ndef fee(weight):\n    return weight + 1\n",
            ),
            ("tests/helper.py", "def same(a, b):\n    assert a == b\n"),
            (
                "tests/test_fees.py",
                "from fees import fee, is_free
from helper import same
def test_free():
    assert is_free(51)
    assert not is_free(50)
def test_fee():
    same(fee(2), 3)
",
            ),
        ],
        added: ("tests/test_fees.py", "def test_new():\n    pass\n"),
        assertion: "assert not is_free(50)",
        test: "tests/test_fees.py::test_free",
        helper: ("tests/helper.py", "assert a == b", "pass"),
    });
}
