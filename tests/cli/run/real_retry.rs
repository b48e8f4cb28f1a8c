//! The loop of `check`, a new test and `retry`, with the real engines. As in `real_check.rs`, the
//! projects' own tests write down each mutant that they meet.

use super::real_check::{JAVASCRIPT, PYTHON, RUST, Sample, changed_project, take_mutants_met};
use super::real_engines::with_dependencies;
use super::*;
use std::process::Stdio;

/// `new_test` kills some survivors of the sample. `assertion` is a part of its older test, with
/// what takes its place when that test is weakened.
fn the_loop_tries_only_what_it_must(sample: &Sample, new_test: &str, assertion: (&str, &str)) {
    let project = changed_project(sample);
    let tests = sample.files.last().unwrap().0;
    let count =
        |result: &JsonResult, status: &str| result["counts"][status].as_u64().unwrap() as usize;
    let first = project.check("").fails(&["below-threshold"]);
    take_mutants_met(&project);

    let survivor =
        first.survivors().iter().find(|survivor| survivor["status"] == "survived").unwrap();
    let id = survivor["id"].as_str().unwrap();
    let explained = project.run(&format!("explain {}", &id[..6])).exits(0).stdout;
    assert!(explained.starts_with(sample.edited) && survivor["function"].is_string());
    if survivor["engine"] != "cargo-mutants" {
        assert_eq!(survivor["test_files"], json!([tests]));
    }
    let same = project.retry(id).notes(&[]);
    assert_eq!((take_mutants_met(&project), same.survivors()), (1, first.survivors()));

    let before = project.append(tests, new_test).all_files();
    let retried = project.retry("").notes(&[]);
    assert!(project.all_files() == before);
    let killed = retried["retry"]["killed"].as_array().unwrap().len();
    assert!(killed > 0 && retried["retry"]["tried"] == first.survivors().len());
    assert_eq!(take_mutants_met(&project), killed + count(&retried, "survived"));
    let fresh = project.check("--lane fresh --no-cache");
    assert_eq!(
        (&retried["counts"], retried.pluck("survivors", "id")),
        (&fresh["counts"], fresh.pluck("survivors", "id"))
    );
    take_mutants_met(&project);

    let weakened =
        project.replace(tests, assertion.0, assertion.1).retry("").notes(&["tests-edited"]);
    assert!(count(&weakened, "killed") < count(&retried, "killed"));
    assert_eq!(
        take_mutants_met(&project),
        count(&weakened, "killed") + count(&weakened, "survived")
    );

    for survivor in weakened.survivors() {
        project.run(&format!("accept {} --reason same", survivor["id"].as_str().unwrap())).exits(0);
    }
    assert_eq!(project.retry("").passes()["score"], 100);
    assert_eq!(take_mutants_met(&project), 0);
}

#[test]
#[ignore = "needs Stryker, so it is left to .ci/run"]
fn stryker_retries_only_what_it_must() {
    let test = "test('heavy', () => {
  appendFileSync(`${process.env.NOTES}/met`, `${globalThis.__stryker__?.activeMutant ?? ''}\\n`);
  expect(all.fee(110)).toBe(121);
});\n";
    the_loop_tries_only_what_it_must(&JAVASCRIPT, test, (".toEqual([true, false])", ""));
}

#[test]
#[ignore = "needs cargo-mutants, so it is left to .ci/run"]
fn cargo_mutants_retries_only_what_it_must() {
    let test = "#[test]\nfn heavy() {\n    assert_eq!(fees::fee(100), 111);\n}\n";
    the_loop_tries_only_what_it_must(&RUST, test, ("assert!(fees::is_free", "drop(fees::is_free"));
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmut_retries_only_what_it_must() {
    let test = "def test_heavy():
    with open(os.environ['NOTES'] + '/met', 'a') as notes:
        name = os.environ.get('MUTANT_UNDER_TEST', '')
        print(name if '__mutmut_' in name else '', file=notes)
    assert edited.fee(110) == 121\n";
    the_loop_tries_only_what_it_must(&PYTHON, test, ("assert edited.is_free", "edited.is_free"));
}

/// A crate with a test in its source, which depends on a crate of the workspace and on one outside
/// the project. Their build scripts note each time that they run.
fn workspace_with_dependencies() -> Project {
    let manifest = |name: &str, rest: &str| {
        format!("[package]\nname = '{name}'\nedition = '2021'\n[lib]\ndoctest = false\n{rest}")
    };
    let script = r#"fn main() {
        std::process::Command::new("sh").args(["-c", "echo $CARGO_PKG_NAME >>$NOTES/built"]).status().unwrap();
    }"#;
    let dependencies = "[workspace]\n[dependencies]\ninner.path = 'inner'\nouter.path = '../outer'";
    let project = Project::with_files(&[
        (".gitignore", "Cargo.lock"),
        ("Cargo.toml", &manifest("fees", dependencies)),
        ("src/lib.rs", ""),
        ("inner/Cargo.toml", &manifest("inner", "")),
        ("inner/build.rs", script),
        ("inner/src/lib.rs", "pub const ONE: u32 = 1;"),
        ("../outer/Cargo.toml", &manifest("outer", "")),
        ("../outer/build.rs", script),
        ("../outer/src/lib.rs", "pub const TWO: u32 = 2;"),
    ]);
    project.write(
        "src/lib.rs",
        r#"pub fn is_free(total: u32) -> bool {
    total > 50
}
#[test]
fn large() {
    let wait = "grep -q 'change[d] by' src/lib.rs && mv $NOTES/wait $NOTES/waiting && sleep 15";
    std::process::Command::new("sh").args(["-c", wait]).status().unwrap();
    assert!(is_free(50 + inner::ONE + outer::TWO));
}
"#,
    );
    with_dependencies(project, "", "")
}

#[test]
#[ignore = "needs cargo-mutants, so it is left to .ci/run"]
fn cargo_builds_its_dependencies_once_and_never_takes_a_mutants_build_for_the_clean_one() {
    let project = workspace_with_dependencies();
    let take_built = || {
        let count = project.read("../notes/built").lines().count();
        project.write("../notes/built", "");
        count
    };
    project.check("").scores(3, 5);
    assert_eq!(take_built(), 2);
    project.append("src/lib.rs", "#[test]\nfn small() {\n    assert!(!is_free(1));\n}\n");
    assert_eq!(project.retry("").scores(4, 5).notes(&[])["retry"]["tried"], 2);
    project.check("").scores(4, 5);
    assert_eq!(take_built(), 0);

    let before = project.write("../notes/wait", "").all_files();
    let mut run = project.mutjury().arg("check").stdout(Stdio::null()).spawn().unwrap();
    assert!((0..5).any(|_| wait_until(|| project.path.join("../notes/waiting").exists())));
    run.kill().unwrap();
    run.wait().unwrap();
    project.check("").scores(4, 5);
    assert!(project.all_files() == before && !project.path.join("../outer/target").exists());
}

#[test]
#[ignore = "needs cargo-mutants, so it is left to .ci/run"]
fn a_failing_test_is_noticed_in_a_crate_that_has_no_survivor() {
    let project = workspace_with_dependencies();
    let tested =
        "pub fn yes() -> bool {\n    true\n}\n#[test]\nfn it() {\n    assert!(yes());\n}\n";
    project.append("inner/src/lib.rs", &format!("\n{tested}")).check("").scores(4, 6);
    project.append("src/lib.rs", "#[test]\nfn more() {}\n").retry("").notes(&[]);
    project.append("inner/src/lib.rs", "#[test]\nfn red() {\n    panic!();\n}\n");
    let result = project.retry("").is_indeterminate(&["tests-red"]).notes(&["tests-run"]);
    result.mentions("\"thread 'red'");
}

#[test]
#[ignore = "needs mutmut, so it is left to .ci/run"]
fn mutmut_generates_its_mutants_once_and_sees_the_tests_as_they_are_now() {
    let settings = "[tool.mutmut]\nsource_paths = ['fees']\ndo_not_mutate = ['*/test_*']\n\
                    pytest_add_cli_args_test_selection = ['fees']";
    let project = with_dependencies(Project::with_files(&[("pyproject.toml", settings)]), "", "");
    let test = |assertion| format!("from fees import *\ndef test_it():\n    assert {assertion}\n");
    project.write("fees/__init__.py", "def is_free(total):\n    return total > 50\n");
    project.write("fees/test_old.py", test("is_free(60)")).check("").scores(0, 2);

    project.write("fees/test_new.py", test("not is_free(50)")).retry("").scores(1, 2).notes(&[]);
    let log = format!("../.cache/mutjury/runs/{}/logs/mutmut.log", project.cached("runs")[0]);
    assert!(project.read(&log).contains("(0 files mutated, 2 ignored, 1 unmodified)"));
    project.remove("fees/test_new.py").retry("").scores(0, 2).notes(&["tests-edited"]);

    // mutmut hides why pytest does not start.
    let result = project.write("fees/conftest.py", "import nope").retry("");
    result.is_indeterminate(&["tests-red"]).mentions("No module named 'nope'");
}
