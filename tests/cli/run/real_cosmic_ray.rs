//! The real cosmic-ray, which `.ci/tools` installs. Where pytest does not matter, the tests of a
//! project are a plain script, which starts much sooner.

use super::*;
use std::process::Stdio;

const FEES: &str = "src/shop/fees.py";
const IS_FREE: &str = "def is_free(total):\n    return total > 50\n";
/// Kills 4 of the 7 mutants of `IS_FREE`.
const WEAK_TEST: &str = "from shop.fees import *\nassert is_free(60) and not is_free(10)\n";
const SETTINGS: &str = "[cosmic-ray]\nmodule-path = 'src'\ntest-command = 'python tests/run.py'\n";

fn environment() -> String {
    let engines = std::env::var("MUTJURY_TEST_ENGINES");
    format!("{}/.venv", engines.expect("MUTJURY_TEST_ENGINES is not set; run .ci/run"))
}

/// A project with these files on `main`, and the engines in the `.venv` of the folder `package`.
fn with_engine(package: &str, files: &[(&str, &str)]) -> Project {
    let project = with_script_folders(Project::with_files(files));
    std::os::unix::fs::symlink(environment(), project.path.join(package).join(".venv")).unwrap();
    project.write(".git/info/exclude", ".venv\n__pycache__\n");
    project
}

/// A project whose tests are this script, and whose change adds `IS_FREE`.
fn with_script(test: &str) -> Project {
    let files =
        [("cosmic-ray.toml", SETTINGS), ("src/shop/__init__.py", ""), ("tests/run.py", test)];
    let project = with_engine("", &files).with_env(&[("PYTHONPATH", "src")]);
    project.write(FEES, IS_FREE);
    project
}

/// The id, the line and the status of each mutant in a common report.
fn outcomes(report: &Value) -> Vec<(String, u64, String)> {
    let mut outcomes = Vec::new();
    for file in report["files"].as_array().unwrap() {
        for mutant in file["mutants"].as_array().unwrap() {
            let [id, status] = ["id", "status"].map(|key| mutant[key].as_str().unwrap().into());
            outcomes.push((id, mutant["line"].as_u64().unwrap(), status));
        }
    }
    outcomes
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn a_whole_run_gives_what_cosmic_ray_gives_and_check_gives_a_part_of_that() {
    let source = "import functools

@functools.cache
def count(words):
    total = 0  # pragma: no mutate
    for word in words:
        if (word.isupper()
                and word != 'É'):
            break
        total += 1
    try:
        return -total
    except (TypeError, ValueError):
        return True
";
    let project = with_script("from shop.fees import *\nassert count(('a', 'B', 'c')) == -1\n");
    let filter = "[cosmic-ray.filters.operators-filter]\nexclude-operators = ['.*_NotEq_[GL]t']\n";
    project
        .append("cosmic-ray.toml", &format!("timeout = 20\ndistributor.name = 'local'\n{filter}"));
    project.write(FEES, source).commit_to_main();
    project.replace(FEES, "'É'", "'Ö'");
    let before = project.all_files();
    project.run("run --scope all --jobs 2 --collect ../whole").exits(0);
    let whole = outcomes(&project.export("common", "../whole"));

    for shard in 0..2 {
        project.run(&format!("check --shard {shard}/2 --collect ../shards")).exits(0);
    }
    assert!(project.all_files() == before && project.temporary_files() == 0);
    let mut checked = outcomes(&project.export("common", "../shards"));
    checked.retain(|(_, _, status)| status != "pending" && status != "ignored");
    // The `not` that is put before the whole condition starts on the line above the change.
    let negation = checked.remove(0);
    let on_line = whole.iter().filter(|(_, line, status)| *line == 8 && status != "ignored");
    assert!(negation.1 == 7 && whole.contains(&negation));
    assert_eq!(checked, Vec::from_iter(on_line.cloned()));

    let by_hand = "set -e; PATH=.venv/bin:$PATH
        cosmic-ray init cosmic-ray.toml ../session
        cr-filter-pragma ../session
        cr-filter-operators ../session cosmic-ray.toml
        cosmic-ray exec cosmic-ray.toml ../session
        cosmic-ray dump ../session >cosmic-ray.jsonl";
    project.shell(by_hand).exits(0);
    assert_eq!(whole, outcomes(&project.export("common", "--scope all")));
    assert!(whole.len() > 20);
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn a_dependency_is_enough_for_the_loop_of_check_and_retry_with_pytest() {
    let manifest = "[dependency-groups]\ndev = ['cosmic-ray']\n\
                    [tool.pytest.ini_options]\npythonpath = ['src']\naddopts = '--doctest-modules'";
    let test = "import os\nfrom fees import *\ndef test_big():
    open(os.environ['NOTES'] + '/runs', 'a').write('.')
    assert is_free(60) and not is_free(10)\n";
    let files = [("my py/pyproject.toml", manifest), ("my py/tests/test_fees.py", test)];
    let project = with_engine("my py", &files);
    project.write("my py/src/fees.py", IS_FREE).write("my py/src/a, $b é.py", "import os\n");
    let first = project.check("--out common=../common.json").fails(&["below-threshold"]);
    first.scores(4, 7).warns(&[]);
    let report = project.parse_json("../common.json");
    let files = report["files"].as_array().unwrap().iter();
    let mutants = files.filter_map(|file| file["mutants"].as_array()).flatten();
    let kills = mutants.filter(|mutant| mutant["status"] == "killed");
    let killers = kills.map(|kill| json!([kill["killed_by"], kill["killer_file"]]));
    let killer = json!(["tests/test_fees.py::test_big", "my py/tests/test_fees.py"]);
    assert_eq!(Vec::from_iter(killers), vec![killer; 4]);

    let new_test = "def test_limit():\n    assert is_free(51) and not is_free(50)\n";
    project.write("../notes/runs", "").append("my py/tests/test_fees.py", new_test);
    project.retry("").passes().scores(7, 7).notes(&[]);
    // The unmutated tests run before and after the three survivors.
    assert_eq!(project.read("../notes/runs").len(), 5);
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn tests_that_would_kill_every_mutant_give_no_verdict() {
    let project = with_script("assert False, 'always red'");
    project.check("").is_indeterminate(&["tests-red"]).mentions("always red");
    project.run_engines("").is_indeterminate(&["tests-red"]).mentions("always red");
    project.write("tests/run.py", "open('left-behind', 'x')");
    project.check("").is_indeterminate(&["engine-failed"]).mentions("fail after them");
    let lock = "import fcntl, os, time\nlock = open(os.environ['NOTES'] + '/lock', 'w')
fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)\ntime.sleep(1)";
    project.write("tests/run.py", lock);
    project.check("--jobs 2").is_indeterminate(&["engine-failed"]).mentions("--jobs 1");

    project.write("tests/run.py", WEAK_TEST).append(FEES, "def broken(:\n");
    project.check("").is_indeterminate(&["tests-red"]).mentions("SyntaxError");
    project.write(FEES, IS_FREE).replace("cosmic-ray.toml", "python tests/run.py", "pytest");
    project.check("").is_indeterminate(&["tests-red"]).mentions("no tests ran");
    project.replace("cosmic-ray.toml", "pytest", "no-such-program");
    project.check("").is_indeterminate(&["engine-failed"]).mentions("`test-command`");
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn a_short_timeout_and_old_bytecode_change_no_outcome() {
    let prelude = "import sys, time\nsys.dont_write_bytecode = False\ntime.sleep(0.05)\n";
    let project = with_script(&format!("{prelude}{WEAK_TEST}"));
    // The workers of a distributor must not be used, and this one has none.
    project.append("cosmic-ray.toml", "timeout = 0.01\ndistributor.name = 'http'\n");
    assert_eq!(project.check("").scores(4, 7)["counts"]["timeout"], 0);

    project.write(FEES, "def wait():\n    while True:\n        break\n");
    project.write("tests/run.py", "from shop.fees import *\nwait()\n");
    assert_eq!(project.check("").scores(1, 3)["counts"]["timeout"], 1);
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn the_tests_get_the_mutated_copy_however_the_project_is_installed() {
    // cosmic-ray is on PATH, and not in the environment in which the tests run.
    let project = with_script(WEAK_TEST).with_env(&[("PYTHONPATH", "")]);
    project.install_script("cosmic-ray", &format!("exec {}/bin/cosmic-ray \"$@\"", environment()));
    let create = format!("rm .venv && {}/bin/python -m venv --without-pip .venv", environment());
    project.shell(&create).exits(0);

    let install = |commands: &str| {
        project.shell(&format!("site=$(echo .venv/lib/*/site-packages); {commands}")).exits(0)
    };
    install("echo \"$PWD/src\" >$site/shop.pth");
    project.check("--jobs 2").scores(4, 7);
    install("rm $site/shop.pth; cp -r src/shop $site; echo '# older' >>$site/shop/fees.py");
    project.check("--jobs 2").scores(4, 7);

    let fixed_path = format!("import sys\nsys.path.insert(0, {:?})\n", project.path.join("src"));
    project.write("tests/run.py", fixed_path + WEAK_TEST);
    project.check("").is_indeterminate(&["engine-failed"]).mentions_all(&[FEES, "outside"]);

    // An editable install can give a package another name than its folder has.
    let other_name = format!("__path__ = [{:?}]", project.path.join("src/shop"));
    project.write("tests/store.py", other_name);
    project.write("tests/run.py", WEAK_TEST.replace("shop", "store")).commit_to_main();
    let result = project.run_engines("--target fees.py").is_indeterminate(&["engine-failed"]);
    result.mentions_all(&[FEES, "outside"]);
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn a_module_with_the_name_of_a_library_does_not_hide_that_library() {
    let project = with_script(&WEAK_TEST.replace("shop.fees", "adapters.click"));
    let source = format!("import click\nassert click.echo\n{IS_FREE}");
    project.remove(FEES).write("src/adapters/click/__init__.py", source).check("").scores(5, 8);
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn only_mutants_that_a_test_can_decide_are_scored() {
    let project = with_script("from shop.fees import *\nassert name(None, last='é') == 'é'\n");
    let excluded = "excluded-modules = ['src/**/generated.py']\n";
    project.append("cosmic-ray.toml", excluded).commit_to_main();
    let source = "# coding: latin-1
import logging
def name(first: str | None, *, last):
    logging.debug('%s', len(last) + 1)
    return first or '\u{1}'\n";
    let latin1 = Vec::from_iter(source.bytes().map(|byte| if byte == 1 { 0xe9 } else { byte }));
    project.write(FEES, latin1).write("src/shop/generated.py", IS_FREE);
    let result = project.check("").scores(1, 2);
    // Of the replacements for `*`, only `/` compiles. Each `|` has 11, and the log call has 13.
    assert_eq!(result.pluck("survivors", "replacement"), json!(["/"]));
    assert_eq!([&result["counts"]["unviable"], &result["counts"]["ignored"]], [10, 24]);

    project.write(FEES, "def name(first, last):\n    return str(last)\n");
    project.check("").is_not_applicable("no-mutants");
}

#[test]
#[ignore = "needs cosmic-ray and mutmut, so it is left to .ci/run"]
fn cosmic_ray_judges_the_decorated_functions_that_mutmut_skips() {
    let test = "from fees import *\ndef test_it():\n    assert is_off(False) and is_on(True)\n";
    let manifest = "[tool.mutmut]\nsource_paths = ['fees.py']\n";
    let project = with_engine("", &[("pyproject.toml", manifest), ("tests/test_fees.py", test)]);
    let source = "import functools\ndef is_off(flag):\n    return not flag\n\
                  @functools.cache\ndef is_on(flag):\n    return flag or flag\n";
    project.write("fees.py", source);
    project.check("").scores(1, 1).warns(&["unmutated-code"]).mentions("also run cosmic-ray");

    project.write("cosmic-ray.toml", "[cosmic-ray]\nmodule-path = 'fees.py'\n");
    project.commit_to_main().write("fees.py", source.replace("flag", "value"));
    project.check("").scores(2, 3).warns(&[]);
}

#[test]
#[ignore = "needs cosmic-ray, so it is left to .ci/run"]
fn an_interrupted_run_shows_the_survivors_so_far() {
    let test = "import os, time
os.chdir(os.environ['NOTES'])
open('runs', 'a').write('.')
time.sleep(0.2)
if os.path.getsize('runs') == 5:
    open('waiting', 'w')
    time.sleep(60)\n";
    let config = "[[engine]]\nname = 'cosmic-ray'\ncommand = ['env', 'cosmic-ray', '{args}']";
    for arguments in [["check", "--scope=change"], ["run", "--scope=all"]] {
        let project = with_script(test);
        let mut command = project.write("mutjury.toml", config).mutjury();
        command.args(arguments).args(["--format", "json"]);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert!((0..5).any(|_| wait_until(|| project.path.join("../notes/waiting").exists())));
        project.shell(&format!("kill -INT {}", child.id())).exits(0);

        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert!(outcome.stderr.contains(" of 7\n"));
        let result = outcome.json_result().is_indeterminate(&["incomplete"]);
        assert!(result.survivors().len() >= 2 && result["counts"]["pending"] != 0);
        assert_eq!(project.temporary_files(), 0);
    }
}
