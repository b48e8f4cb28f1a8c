//! `mutjury check` with the real engines, which `.ci/tools` installs. The projects' own tests write
//! down each mutant that they meet, so they show what was really tried.

use super::real_engines::with_dependencies;
use super::*;
use std::collections::BTreeSet;
use std::process::Stdio;

/// One engine's project before a change, with the files that the change is about.
pub struct Sample {
    /// The last file has the tests.
    pub files: &'static [(&'static str, &'static str)],
    /// The name of the only test.
    killer: &'static str,
    /// A file with an odd name, a condition over several lines, a tested function and a function
    /// that moves.
    pub edited: &'static str,
    /// The text to replace in the middle line of the condition, and its replacement.
    condition: (&'static str, &'static str),
    /// The start of a line in the tested function, and an untested line to put before it.
    untested: (&'static str, &'static str),
    /// A branch that only logs, to put in the same place.
    logging: &'static str,
    /// The function that moves from `edited` to the end of the renamed file.
    moved: &'static str,
    renamed: (&'static str, &'static str),
    /// Other edits that the rename needs: the file, the old text and the new text.
    imports: (&'static str, &'static str, &'static str),
}

pub const JAVASCRIPT: Sample = Sample {
    files: &[
        ("package.json", r#"{"private": true, "workspaces": ["packages/*"]}"#),
        (
            "packages/[web]/package.json",
            r#"{"type": "module", "scripts": {"test": "echo a linter fails && false"}}"#,
        ),
        ("packages/[web]/stryker.config.json", r#"{"testRunner": "vitest", "concurrency": 1}"#),
        (
            "packages/[web]/src/a, $b é.js",
            "export function isFree(total, items, isMember) {
  return total > 50 &&
    items < 10 &&
    !isMember;
}
export function fee(weight) {
  let fee = weight + 1;
  return fee;
}
export function double(x) {
  return x * 2;
}
",
        ),
        (
            "packages/[web]/src/old.js",
            "export function isAdult(age) {\n  return age >= 18;\n}\n\
             export function half(x) {\n  return x / 2;\n}\n\
             export function negated(x) {\n  return -x;\n}\n",
        ),
        (
            "packages/[web]/test/all.test.js",
            "import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as edited from '../src/a, $b é.js';
import * as renamed from '../src/old.js';
const all = { ...edited, ...renamed };
test('everything', () => {
  appendFileSync(`${process.env.NOTES}/met`, `${globalThis.__stryker__?.activeMutant ?? ''}\\n`);
  expect([all.isFree(51, 1, false), all.isFree(51, 20, false)]).toEqual([true, false]);
  expect([all.fee(2), all.double(3), all.isAdult(30)]).toEqual([3, 6, true]);
});
",
        ),
    ],
    killer: "everything",
    edited: "packages/[web]/src/a, $b é.js",
    condition: ("items < 10", "items < 12"),
    untested: ("  return fee;", "  fee = fee + (weight > 100 ? weight - 100 : 0);\n"),
    logging: "  if (weight > 5) {\n    console.debug('heavy', weight + 1);\n  }\n",
    moved: "export function double(x) {\n  return x * 2;\n}\n",
    renamed: ("packages/[web]/src/old.js", "packages/[web]/src/new.js"),
    imports: ("packages/[web]/test/all.test.js", "old.js", "new.js"),
};

pub const RUST: Sample = Sample {
    files: &[
        (".gitignore", "Cargo.lock"),
        ("Cargo.toml", "[workspace]\nmembers = ['crates/*']\nresolver = '2'"),
        ("crates/other/Cargo.toml", "[package]\nname = 'other'\nedition = '2021'"),
        ("crates/other/src/lib.rs", "pub struct Other;"),
        (
            "crates/fees/Cargo.toml",
            "[package]\nname = 'fees'\nedition = '2021'\n[lib]\ntest = false\ndoctest = false",
        ),
        (
            "crates/fees/src/lib.rs",
            "#[path = \"[a], b é.rs\"]\nmod edited;\nmod old;\npub use edited::*;\npub use old::*;\n",
        ),
        (
            "crates/fees/src/[a], b é.rs",
            "pub fn is_free(total: u32, items: u32, is_member: bool) -> bool {
    total == 51
        && items < 10
        && is_member
}
pub fn fee(weight: u32) -> u32 {
    let fee = weight + 1;
    fee
}
pub fn double(x: u32) -> u32 {
    x * 2
}
",
        ),
        (
            "crates/fees/src/old.rs",
            "pub const ONE: u32 = 1;\npub const TWO: u32 = 2;\npub const THREE: u32 = 3;\n\
             pub fn is_adult(age: u32) -> bool {\n    age >= 18\n}\n",
        ),
        (
            "crates/fees/tests/all.rs",
            r#"use std::{env, fs, io::Write};
#[test]
fn everything() {
    let notes = format!("{}/met", env::var("NOTES").unwrap());
    let mut notes = fs::File::options().create(true).append(true).open(notes).unwrap();
    for file in fs::read_dir("src").unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for (number, line) in text.lines().enumerate().filter(|(_, line)| line.contains("~ changed")) {
            writeln!(notes, "{number} {line}").unwrap();
        }
    }
    assert!(fees::is_free(51, 1, true) && !fees::is_free(51, 20, true));
    assert_eq!((fees::fee(2), fees::double(3), fees::is_adult(30)), (3, 6, true));
}
"#,
        ),
    ],
    killer: "everything",
    edited: "crates/fees/src/[a], b é.rs",
    condition: ("items < 10", "items < 12"),
    untested: ("    fee\n", "    let fee = fee + if weight == 100 { weight - 90 } else { 0 };\n"),
    logging: "    if weight > 5 {\n        dbg!(weight);\n    }\n",
    moved: "pub fn double(x: u32) -> u32 {\n    x * 2\n}\n",
    renamed: ("crates/fees/src/old.rs", "crates/fees/src/new.rs"),
    imports: ("crates/fees/src/lib.rs", "old", "new"),
};

pub const PYTHON: Sample = Sample {
    files: &[
        (
            "py/pyproject.toml",
            "[tool.mutmut]\nsource_paths = ['src/']\n[tool.pytest.ini_options]\npythonpath = ['src']",
        ),
        (
            "py/src/a-[b] é.py",
            "def is_free(total, items, is_member):
    return (total > 50
        and items < 10
        and not is_member)
def fee(weight):
    fee = weight + 1
    return fee
def double(x):
    return x * 2
",
        ),
        (
            "py/src/old.py",
            "def is_adult(age):\n    return age >= 18\nONE = 1\nTWO = 2\nTHREE = 3\nFOUR = 4\n",
        ),
        (
            "py/tests/test_all.py",
            "import importlib, os
import old as renamed
edited = importlib.import_module('a-[b] é')
def test_everything():
    with open(os.environ['NOTES'] + '/met', 'a') as notes:
        name = os.environ.get('MUTANT_UNDER_TEST', '')
        print(name if '__mutmut_' in name else '', file=notes)
    double = getattr(edited, 'double', None) or renamed.double
    assert edited.is_free(51, 1, False) and not edited.is_free(51, 20, False)
    assert (edited.fee(2), double(3), renamed.is_adult(30)) == (3, 6, True)
",
        ),
    ],
    killer: "tests/test_all.py::test_everything",
    edited: "py/src/a-[b] é.py",
    condition: ("items < 10", "items < 12"),
    untested: ("    return fee\n", "    fee = fee + (weight - 100 if weight > 100 else 0)\n"),
    logging: "    import logging\n    if weight > 5:\n        logging.debug('heavy %s', weight + 1)\n",
    moved: "def double(x):\n    return x * 2\n",
    renamed: ("py/src/old.py", "py/src/new.py"),
    imports: ("py/tests/test_all.py", "import old", "import new"),
};

/// The lines of `Sample::edited` that the change edits or adds.
fn changed_lines(project: &Project, sample: &Sample) -> Vec<u64> {
    let text = project.read(sample.edited);
    let is_new =
        |line: &str| line.contains(sample.condition.1) || line == sample.untested.1.trim_end();
    text.lines().zip(1..).filter(|(line, _)| is_new(line)).map(|(_, number)| number).collect()
}

pub fn changed_project(sample: &Sample) -> Project {
    let project = Project::with_files(sample.files);
    let python_package = if project.path.join("py").exists() { "py" } else { "" };
    let project = with_dependencies(project, "", python_package);
    let (before, new_line) = sample.untested;
    project.replace(sample.edited, sample.condition.0, sample.condition.1);
    project.replace(sample.edited, before, &format!("{new_line}{before}"));
    project.replace(sample.edited, sample.moved, "");
    let (old, new) = sample.renamed;
    project.rename(old, new).replace(new, "18", "21").append(new, sample.moved);
    project.replace(sample.imports.0, sample.imports.1, sample.imports.2).commit();
    project
}

/// How many different mutants the project's tests have met since the last call.
pub fn take_mutants_met(project: &Project) -> usize {
    let notes = std::fs::read_to_string(project.path.join("../notes/met")).unwrap_or_default();
    project.write("../notes/met", "");
    BTreeSet::from_iter(notes.lines().filter(|line| !line.is_empty())).len()
}

/// Each mutant of a common report, with its file.
fn mutants_of(report: &Value) -> Vec<(String, Value)> {
    let mut mutants = Vec::new();
    for file in report["files"].as_array().unwrap() {
        for mutant in file["mutants"].as_array().into_iter().flatten() {
            mutants.push((file["path"].as_str().unwrap().into(), mutant.clone()));
        }
    }
    mutants
}

fn count_with_status(mutants: &[(String, Value)], statuses: &[&str]) -> usize {
    mutants.iter().filter(|(_, mutant)| statuses.iter().any(|own| mutant["status"] == *own)).count()
}

#[track_caller]
fn assert_kills_name_the_test(mutants: &[(String, Value)], sample: &Sample) {
    assert!(count_with_status(mutants, &["killed"]) > 0);
    let killer = json!([sample.killer, sample.files.last().unwrap().0]);
    for (_, mutant) in mutants {
        let expected = if mutant["status"] == "killed" { &killer } else { &json!([null, null]) };
        assert_eq!(&json!([mutant["killed_by"], mutant["killer_file"]]), expected, "{mutant}");
    }
}

fn check_gives_what_a_whole_run_gives(sample: &Sample) {
    let project = changed_project(sample);
    project.write("../whole.toml", "");
    if sample.files[0].0 == "package.json" {
        // The `test` script fails, which matters to `run` and must not matter to `check`.
        project.write(
            "../whole.toml",
            "[[engine]]\nname = 'stryker'\nroot = 'packages/[web]'\ntest = ['true']",
        );
    }
    project.run("run --scope all --collect ../whole --config ../whole.toml").exits(0);
    let whole = mutants_of(&project.export("common", "../whole"));
    assert_kills_name_the_test(&whole, sample);
    take_mutants_met(&project);

    // The expected mutants are worked out here, and not by mutjury's own scope.
    let new_text = project.read(sample.renamed.1);
    let line_in_renamed = new_text.lines().position(|line| line.contains("21")).unwrap() as u64 + 1;
    let mut changed = vec![(sample.renamed.1, line_in_renamed)];
    changed.extend(changed_lines(&project, sample).into_iter().map(|line| (sample.edited, line)));
    let mut expected = whole.clone();
    expected.retain(|(path, mutant)| {
        let lines = mutant["line"].as_u64().unwrap()..=mutant["end_line"].as_u64().unwrap();
        changed.iter().any(|(changed, line)| changed == path && lines.contains(line))
    });
    assert!(changed.len() == 3 && expected.len() > 5 && expected.len() < whole.len());
    let reached = count_with_status(&expected, &["killed", "survived"]);

    project.check("--out common=../check.json").fails(&["below-threshold"]);
    let checked = mutants_of(&project.parse_json("../check.json"));
    assert_kills_name_the_test(&checked, sample);
    assert_eq!(checked, expected);
    assert_eq!(take_mutants_met(&project), reached);

    let planned = project.dry_run("");
    assert_eq!(project.read("../notes/met"), "", "a dry run ran the tests");
    let ids: Value = expected.iter().map(|(_, mutant)| mutant["id"].clone()).collect();
    assert_eq!(pluck(&planned["mutants"], "id"), ids);

    let mut met_by_shard = Vec::new();
    for index in 0..2 {
        let jobs = index + 1;
        project.run(&format!("check --collect ../out --shard {index}/2 --jobs {jobs}")).exits(0);
        met_by_shard.push(take_mutants_met(&project));
    }
    assert!(met_by_shard.iter().sum::<usize>() == reached && !met_by_shard.contains(&0));
    assert_eq!(mutants_of(&project.export("common", "../out")), expected);
    project.judge("../out --scope files").is_indeterminate(&["gap"]);
    project.judge("../out/run-all-0of2").is_indeterminate(&["missing-shard"]);
    // Without its manifest, the engine's own output shows that it is not that of a whole run.
    project.remove("../out/run-all-0of2/mutjury-run.json");
    project.judge("../out/run-all-0of2").is_indeterminate(&["incomplete"]);

    let sampled = project.check("--max-mutants 3");
    let valid =
        sampled.mentions(&format!("3 of the {}", expected.len()))["valid"].as_u64().unwrap();
    assert!(valid == 3 && (1..=3).contains(&take_mutants_met(&project)));
}

fn red_tests_are_found_by_the_engine(sample: &Sample) {
    let project = changed_project(sample);
    project.replace(sample.edited, "weight + 1", "weight + 2");
    let outcome = project.run("check --format json");
    assert!(!outcome.stderr.contains("running the tests"));
    let result = outcome.json_result().is_indeterminate(&["tests-red"]);
    let message = result["reasons"][0]["message"].as_str().unwrap();
    let (cause, _) = message.split_once("\": ").unwrap();
    assert!(cause.contains("everything"), "the cause does not name the test: {cause}");
}

#[test]
#[ignore = "needs the three engines, so it is left to .ci/run"]
fn a_change_that_only_adds_logging_passes_with_each_engine() {
    for sample in [&JAVASCRIPT, &RUST, &PYTHON] {
        let project = changed_project(sample);
        let before = sample.untested.0;
        project.replace(sample.edited, before, &format!("{}{before}", sample.logging));
        let check = |arguments| {
            project.run(&format!("check --base HEAD --format json {arguments}")).json_result()
        };

        let result = check("");
        let noise = result["noise"]["logging"].as_u64().unwrap();
        assert!(result.survivors().is_empty() && result["verdict"] != "indeterminate");
        assert_eq!(take_mutants_met(&project) as u64, result["valid"]);

        project.write("../no-noise.toml", "[noise]\nrules = []");
        let without_rules = check("--config ../no-noise.toml").fails(&["below-threshold"]);
        assert_eq!(without_rules["valid"], result["valid"].as_u64().unwrap() + noise);
    }
}

#[test]
#[ignore = "needs Stryker, so it is left to .ci/run"]
fn stryker_tries_just_the_change() {
    check_gives_what_a_whole_run_gives(&JAVASCRIPT);
}

#[test]
#[ignore = "needs cargo-mutants, so it is left to .ci/run"]
fn cargo_mutants_tries_just_the_change() {
    check_gives_what_a_whole_run_gives(&RUST);
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmut_tries_just_the_change() {
    check_gives_what_a_whole_run_gives(&PYTHON);
}

#[test]
#[ignore = "needs Stryker, cargo-mutants and mutmut, so it is left to .ci/run"]
fn each_engine_finds_red_tests_by_itself() {
    for sample in [&JAVASCRIPT, &RUST, &PYTHON] {
        red_tests_are_found_by_the_engine(sample);
    }
}

#[test]
#[ignore = "needs Stryker, so it is left to .ci/run"]
fn a_vitest_file_that_fails_outside_its_tests_is_red() {
    let project = changed_project(&JAVASCRIPT);
    for code in [
        "import './gone.js'; test('a', () => {});",
        "describe('a', () => { beforeAll(() => { throw Error(); }); test('b', () => {}); });",
        "test('a', () => { Promise.reject(Error()); });",
    ] {
        let text = format!("import {{ beforeAll, describe, test }} from 'vitest';\n{code}");
        project
            .write("packages/[web]/test/more.test.js", text)
            .check("")
            .is_indeterminate(&["tests-red"]);
    }
}

/// mutmut runs every mutant's tests in a fork of one process, in which such a test always fails.
#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn a_test_that_passes_only_once_does_not_kill_every_mutant_of_mutmut() {
    let project = changed_project(&PYTHON);
    let test = "runs = []\ndef test_once():\n    edited.is_free(1, 1, 1), edited.fee(1)\n    \
                runs.append(1)\n    assert runs == [1]\n";
    project.append("py/tests/test_all.py", test).check("").is_indeterminate(&["tests-red"]);
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmut_does_not_pass_untested_code_if_it_mutates_only_covered_lines() {
    let project = changed_project(&PYTHON);
    let setting = "mutate_only_covered_lines = true\nsource_paths";
    project.replace("py/pyproject.toml", "source_paths", setting).commit_to_main();
    project.write("py/src/untested.py", "def big(a):\n    return a > 1\n");
    project.check("").is_indeterminate(&["gap"]).mentions("probably because no test reaches");
}

/// Stops `check` as Ctrl-C would. `test` is the project's new test file. It passes with every
/// mutant, and from its fifth run on it creates the file `waiting` and waits.
fn an_interrupted_check_shows_the_survivors_so_far(sample: &Sample, test: &str) {
    let project = changed_project(sample);
    project.write(sample.files.last().unwrap().0, test);
    let mut command = project.mutjury();
    command.args(["check", "--format", "json", "--jobs", "1"]);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_waiting = || project.path.join("../notes/waiting").exists();
    // A busy machine can need more than one deadline for the builds.
    assert!((0..5).any(|_| wait_until(is_waiting)));
    project.shell(&format!("kill -INT {}", child.id())).exits(0);

    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert!(regex::Regex::new(r"(?m): \d+ of \d+$").unwrap().is_match(&outcome.stderr));
    let result = outcome.json_result().is_indeterminate(&["incomplete"]);
    assert!(!result.survivors().is_empty() && result["counts"]["pending"] != 0);
    assert_eq!(project.temporary_files(), 0);
}

#[test]
#[ignore = "needs Stryker, so it is left to .ci/run"]
fn stryker_tells_its_survivors_when_it_is_interrupted() {
    let test = "import * as fs from 'node:fs';
import { test } from 'vitest';
import { isFree, fee } from '../src/a, $b é.js';
test('nothing', async () => {
  isFree(51, 1, false), fee(101);
  fs.appendFileSync(`${process.env.NOTES}/runs`, '.');
  if (fs.statSync(`${process.env.NOTES}/runs`).size < 5) return;
  await new Promise((resolve) => setTimeout(resolve, 1000));
  fs.writeFileSync(`${process.env.NOTES}/waiting`, '');
  await new Promise(() => {});
});";
    an_interrupted_check_shows_the_survivors_so_far(&JAVASCRIPT, test);
}

#[test]
#[ignore = "needs cargo-mutants, so it is left to .ci/run"]
fn cargo_mutants_tells_its_survivors_when_it_is_interrupted() {
    let test = r#"#[test]
fn nothing() {
    let script = "cd $NOTES; printf . >>runs; if grep -q '.....' runs; then touch waiting; sleep 15; fi";
    std::process::Command::new("sh").args(["-c", script]).status().unwrap();
}"#;
    an_interrupted_check_shows_the_survivors_so_far(&RUST, test);
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmut_tells_its_survivors_when_it_is_interrupted() {
    let test = "import importlib, os
edited = importlib.import_module('a-[b] é')
def test_nothing():
    edited.is_free(51, 1, False), edited.fee(101)
    if '__mutmut_' in os.environ.get('MUTANT_UNDER_TEST', ''):
        os.system('cd $NOTES; sleep 0.3; printf . >>runs; if grep -q ..... runs; then touch waiting; sleep 15; fi')
";
    an_interrupted_check_shows_the_survivors_so_far(&PYTHON, test);
}
