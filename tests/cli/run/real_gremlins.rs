//! `check`, `retry` and `run` with the real Gremlins. The projects' tests write down each time that
//! they run, which shows how many mutants were tried.

use super::*;
use std::process::{Command, Stdio};

const FEE: &str = r#"package fee

import "log"

const Limit = 10 * 5

func Fee(weight int) int {
	switch {
	case weight > Limit:
		return weight * 2
	}
	log.Print("light")
	return 3
}

func IsAdult(age int) bool { return age >= 18 }
"#;
const FEE_TEST: &str = r#"package fee

import (
	"os"
	"testing"
)

func TestFee(t *testing.T) {
	notes, _ := os.OpenFile(os.Getenv("NOTES")+"/met", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0600)
	notes.WriteString("run\n")
	if Fee(60) != 120 || Fee(20) != 3 || !IsAdult(30) {
		t.Error("wrong")
	}
}
"#;
/// Each file has one mutant, on line 2.
const DOUBLE: &str = "package a\nfunc Double(a int) int { return a * 2 }\n";
const CHECKS: &str = "package a\nimport \"testing\"\n\
    func TestDouble(t *testing.T) { if Double(3) != 6 { t.Error() } }\n";
const ONLY_CALLS: &str =
    "package a\nimport \"testing\"\nfunc TestDouble(t *testing.T) { Double(3) }\n";

/// All tests share Go's build cache, because each would otherwise build the standard library.
fn go_project(files: &[(&str, &str)]) -> Project {
    let engines = std::env::var("MUTJURY_TEST_ENGINES").expect("run .ci/run");
    with_script_folders(Project::with_files(files))
        .with_env(&[("GOCACHE", &format!("{engines}/go-cache")), ("GOPROXY", "off")])
}

/// A module below the top, in which two lines of `fee.go` have changed and two have been added.
fn changed_module() -> Project {
    let project = go_project(&[
        ("api/go.mod", "// The shop.\nmodule example.com/shop/v2\n\ngo 1.12\n"),
        ("api/fee/fee.go", &FEE.replace("> Limit", "> 50").replace("* 2", "+ 60")),
        ("api/fee/fee_test.go", FEE_TEST),
    ]);
    let added = "\tlog.Print(weight + 1)\n\tif weight == 7 { return weight % 4 }\n";
    project.write("api/fee/fee.go", FEE.replace("\tlog.Print(\"light\")\n", added));
    project
}

/// The number of mutants that the tests have met. They also run three times without a mutant.
fn take_mutants_met(project: &Project) -> usize {
    let runs = project.read("../notes/met").lines().count();
    project.remove("../notes/met");
    runs - 3
}

/// The file and the status of each survivor, sorted.
fn survivors(result: &JsonResult) -> Vec<String> {
    let describe = |survivor: &Value| {
        format!("{} {}", survivor["file"].as_str().unwrap(), survivor["status"].as_str().unwrap())
    };
    let mut found: Vec<_> = result.survivors().iter().map(describe).collect();
    found.sort();
    found
}

#[test]
#[ignore = "needs Go and Gremlins, so it is left to .ci/run"]
fn gremlins_tries_only_the_change_and_agrees_with_a_whole_run() {
    let project = changed_module();
    let before = project.all_files();
    assert_eq!(project.dry_run("")["mutants"].as_array().unwrap().len(), 5);
    assert!(!project.path.join("../notes/met").exists());

    let checked = project.check("").fails(&["below-threshold"]).warns(&[]).scores(3, 5);
    assert_eq!(checked.pluck("survivors", "status"), json!(["survived", "no_coverage"]));
    assert_eq!(take_mutants_met(&project), 4);
    assert!(project.all_files() == before && project.temporary_files() == 0);

    // The mutant in the logging is noise only for `check`.
    project.run("run --scope all --collect ../whole").exits(0);
    project.judge("../whole").scores(5, 9);
    let whole = project.judge("../whole --base main --scope change");
    assert_eq!((&whole["counts"], whole.survivors()), (&checked["counts"], checked.survivors()));
    let exported = project.run("report ../whole --format common").stdout;
    assert!(exported.contains("\"TestFee\"") && exported.contains("\"api/fee/fee_test.go\""));

    for index in 0..2 {
        project.run(&format!("check --jobs 2 --collect ../shards --shard {index}/2")).exits(0);
    }
    assert_eq!(project.judge("../shards").scores(3, 5).survivors(), checked.survivors());
}

#[test]
#[ignore = "needs Go and Gremlins, so it is left to .ci/run"]
fn gremlins_retries_only_the_survivors() {
    // These flags change what `go` prints and how it builds.
    let project = changed_module().with_env(&[("GOFLAGS", "-json -cover")]);
    project.check("").scores(3, 5);
    take_mutants_met(&project);
    let test = "func TestEdges(t *testing.T) { if Fee(50) != 3 || Fee(7) != 3 { t.Error() } }\n";
    let retried = project.append("api/fee/fee_test.go", test).retry("").passes().scores(5, 5);
    assert_eq!(retried["retry"]["killed"].as_array().unwrap().len(), 2);
    assert_eq!(take_mutants_met(&project), 2);
}

#[test]
#[ignore = "needs Go and Gremlins, so it is left to .ci/run"]
fn what_gremlins_alone_takes_for_a_kill_is_none() {
    let project = go_project(&[
        ("go.work", "go 1.21\nuse (\n./app\n./lib\n)\n"),
        ("app/go.mod", "module app\ngo 1.21\n"),
        ("lib/go.mod", "module lib\ngo 1.21\n"),
        ("lib/lib.go", "package lib\nconst One = 1\n"),
        ("app/outside/go.mod", "module outside\ngo 1.21\n"),
        ("data.txt", ""),
    ]);
    let in_main = |source: &str| source.replace("package a", "package main");
    project.write("app/cmd/tool/a.go", in_main(DOUBLE) + "func main() {}\n");
    project.write("app/cmd/tool/a_test.go", in_main(ONLY_CALLS));
    // Gremlins' own copy of the module has neither the other module nor the file.
    let test = "package a\nimport (\"os\"; \"testing\"; \"lib\")\nfunc TestA(t *testing.T) {\n\
        if _, err := os.Stat(\"../../data.txt\"); err != nil { t.Error(err) }\n\
        Double(lib.One); Greet(\"\") }\n";
    project.write("app/a/a.go", DOUBLE).write("app/a/a_test.go", test);
    project.write("app/a/text.go", "package a\nfunc Greet(a string) string { return \"Hi\" + a }");
    project.write("app/outside/a.go", DOUBLE).write("app/outside/a_test.go", CHECKS);
    project.write("app/a/a_plan9.go", DOUBLE.replace("Double", "Other"));
    let generated = DOUBLE.replace("Double", "Made");
    project.write("app/a/made.go", format!("// Code generated by a. DO NOT EDIT.\n\n{generated}"));

    let result = project.check("").scores(1, 4).warns(&["not-built"]);
    assert_eq!(
        survivors(&result),
        ["app/a/a.go survived", "app/a/a_plan9.go no_coverage", "app/cmd/tool/a.go survived"]
    );
    assert_eq!(
        (&result["counts"]["unviable"], &result["counts"]["ignored"]),
        (&json!(1), &json!(1))
    );
}

#[test]
#[ignore = "needs Go and Gremlins, so it is left to .ci/run"]
fn gremlins_own_settings_choose_mutants_and_tests_but_not_the_verdict() {
    let settings = "silent: true
unleash:
  tags: slow
  integration: true
  exclude-files: ['^skipped/']
  dry-run: true
  diff: main
  test-cpu: 2
  timeout-coefficient: 1
  output: other.json
  threshold: {efficacy: 99, mutant-coverage: 99}
mutants:
  arithmetic-base: {enabled: false}
  invert-logical: {enabled: true}
  invert-assignments: {enabled: true}
";
    let project = go_project(&[("go.mod", "module a\ngo 1.21\n"), (".gremlins.yaml", settings)]);
    let source = "//go:build slow\n\npackage a\n\
        func Both(a, b bool) bool { return (a && b) }\n\
        func Odd(a int) bool { a %= 2 * 1; return a != 0 && a != 2 }\n";
    project.write("a/a.go", source).write("skipped/a.go", "package a\nvar A = 1 < 2\n");
    let test = "package b\nimport (\"a/a\"; \"testing\")\n\
        func TestBoth(t *testing.T) { if a.Odd(1); a.Both(true, false) { t.Error() } }\n";
    project.write("b/b_test.go", test);
    // `go vet` refuses `a != 0 || a != 2`, which must not count as a kill.
    let result = project.run_engines("--base main").fails(&["below-threshold"]).scores(1, 4);
    assert_eq!(result["counts"]["ignored"], 1);
}

#[test]
#[ignore = "needs Go and Gremlins, so it is left to .ci/run"]
fn tests_that_fail_without_a_mutant_kill_nothing() {
    let project = go_project(&[("go.mod", "module a\ngo 1.21\n")]);
    project.write("a.go", DOUBLE).check("").scores(0, 1);
    project.write("a_test.go", CHECKS.replace('6', "7"));
    project.check("").is_indeterminate(&["tests-red"]).mentions("--- FAIL: TestDouble");
    project.write("a_test.go", CHECKS.replace("Double(3)", "Triple(3)"));
    project.check("").is_indeterminate(&["tests-red"]).mentions("undefined: Triple");
    let passes_once = "package a\nimport (\"os\"; \"testing\")\n\
        func TestOnce(t *testing.T) { Double(1); if os.Mkdir(\"a\", 0700) != nil { t.Error() } }";
    project.write("a_test.go", passes_once).check("").is_indeterminate(&["tests-red"]);
    // The first mutant's test leaves a file behind, which would seem to kill every later mutant.
    let leaves_file = "package a\nimport (\"os\"; \"testing\")\nfunc TestA(t *testing.T) {\n\
        if os.Mkdir(\"b\", 0700) != nil || Double(3) != 6 { t.Fatal() }; os.Remove(\"b\") }";
    let result = project.write("a_test.go", leaves_file).check("");
    result.is_indeterminate(&["engine-failed"]).mentions("fail after them");
    project.write("a.go", DOUBLE.replace("package", "packet"));
    project.check("").is_indeterminate(&["tests-red"]).mentions("a.go:1:1: expected 'package'");
    project.write("a.go", "package a\nfunc Double(a *int) *int { return &*a }\n");
    project.check("").is_not_applicable("no-mutants");
}

#[test]
#[ignore = "needs Go and Gremlins, so it is left to .ci/run"]
fn an_endless_loop_times_out_and_an_interrupted_run_has_no_verdict() {
    let config = "[[engine]]\nname = 'gremlins'\n\
        command = ['gremlins', 'unleash', '--workers', '1', '{args}']\n";
    let project = go_project(&[("go.mod", "module a\ngo 1.21\n"), ("mutjury.toml", config)]);
    let count = "func Count(a int) { for a != 0 { a-- } }\n";
    let test = "package a\nimport (\"os\"; \"testing\")\nfunc TestA(t *testing.T) {\n\
        if Double(4) == 8 { os.WriteFile(os.Getenv(\"NOTES\")+\"/started\", nil, 0600) }\n\
        Count(3); os.Remove(os.Getenv(\"NOTES\")+\"/started\") }\n";
    project.write("a.go", format!("{DOUBLE}{count}")).write("a_test.go", test);
    assert_eq!(project.check("").scores(1, 3)["counts"]["timeout"], 1);

    // Only the last mutant leaves the file in place for more than a moment.
    let mut command = project.mutjury();
    command.args(["check", "--format", "json"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let child = command.spawn().unwrap();
    let age =
        || project.path.join("../notes/started").metadata().ok()?.modified().ok()?.elapsed().ok();
    assert!(wait_until(|| age().is_some_and(|age| age.as_secs() >= 1)));
    Outcome::of(Command::new("kill").args(["-INT", &child.id().to_string()])).exits(0);
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let result = JsonResult::parse(&output).is_indeterminate(&["incomplete"]);
    assert_eq!((survivors(&result).len(), &result["counts"]["pending"]), (2, &json!(1)));
}
