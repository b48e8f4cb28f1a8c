//! `unmutated-code`, for a changed function that has logic and no mutant.

use super::*;

const PYTHON_LOGIC: &str = "def f(a):\n    return a < 3\n";

/// A project in which mutmut has killed the one mutant of `f`, after `more` was added below `f`.
fn mutmut_after_adding(more: &str) -> Project {
    let project = Project::with_files(&[
        ("pyproject.toml", ""),
        ("src/a.py", PYTHON_LOGIC),
        (".gitignore", "mutants/"),
    ]);
    let renamed = |name| PYTHON_LOGIC.replace("f(", &format!("x_f__mutmut_{name}("));
    let copy = [PYTHON_LOGIC, &renamed("orig"), &renamed("1").replace('<', "<="), more].concat();
    project.append("src/a.py", more).write("mutants/src/a.py", copy);
    project.write("mutants/src/a.py.meta", r#"{"exit_code_by_key": {"a.x_f__mutmut_1": 1}}"#);
    project
}

#[test]
fn a_decorated_function_that_mutmut_skips_is_named_in_every_scope() {
    let project = mutmut_after_adding(
        "@app.route('/')\ndef refund(days):\n    return 0 if days > 30 else 5\n",
    );
    for scope in ["auto", "files", "lines", "all"] {
        let result =
            project.judge(&format!("--base main --scope {scope}")).warns(&["unmutated-code"]);
        result.mentions_all(&["src/a.py", "refund (line 4)", "mutmut skips decorated functions"]);
    }
}

#[test]
fn accessors_and_functions_that_the_user_switched_off_give_no_such_warning() {
    let accessor = "class A:\n    @property\n    def due(self):\n        return self._due\n";
    mutmut_after_adding(accessor).judge("--base main").passes().warns(&[]);
    let switched_off = "def g(a):\n    return a > 30  # pragma: no mutate\n";
    mutmut_after_adding(switched_off).judge("--base main").passes().warns(&["gate-changed"]);
}

#[test]
fn a_function_that_did_not_change_as_code_gives_no_warning() {
    let skipped = "@cache\ndef g(a):\n    return a > 30\n";
    let project = Project::with_files(&[("src/a.py", &format!("{PYTHON_LOGIC}{skipped}"))]);
    project.write("src/a.py", format!("{}{PYTHON_LOGIC}", skipped.replace("30", "30  # Days.")));
    project.write_kills("mutmut", "src/a.py", &[5]).judge_kills("").passes().warns(&[]);
    project.replace("src/a.py", "30", "31").write_kills("mutmut", "src/a.py", &[5]);
    project.judge_kills("").passes().warns(&["unmutated-code"]);
}

#[test]
fn a_function_that_was_added_after_the_run_is_named() {
    let old = "package a\n\nfunc Adult(a int) bool { return a >= 18 }\n";
    let project = Project::with_files(&[("go.mod", "module a"), ("a.go", old)]);
    let mutant =
        json!({"type": "CONDITIONALS_BOUNDARY", "status": "KILLED", "line": 3, "column": 35});
    let report = json!({"go_module": "a", "files": [{"file_name": "a.go", "mutations": [mutant]}]});
    project.write("gremlins.json", report.to_string());

    // Gremlins mutates nothing in this function, although it has a branch.
    project.append("a.go", "func Pick(a bool) int { if a { return 1 }; return 2 }\n");
    project.judge("--base main").passes().warns(&[]);
    project.append("a.go", "func (o *Order) Refund() int { return o.total - 5 }\n");
    let result = project.judge("--base main").passes().warns(&["unmutated-code"]);
    result.mentions_all(&["Order.Refund (line 5)", "older"]);
}

#[test]
fn a_run_that_was_filtered_to_another_function_is_no_evidence_for_the_change() {
    let lib =
        "pub fn a(n: u32) -> bool {\n    n > 10\n}\npub fn b(n: u32) -> u32 {\n    n + 1\n}\n";
    let project = Project::with_files(&[CARGO_TOML, ("src/lib.rs", lib)]);
    let log = "Found 1 mutant to test\nok       Unmutated baseline in 1s build + 1s test\n\
        caught   src/lib.rs:5:7: replace + with - in b in 1s build + 1s test\n1 mutant tested in 3s: 1 caught\n";
    project.replace("src/lib.rs", "10", "11").write("../run.log", log);
    let result =
        project.judge("--base main --scope lines ../run.log").is_not_applicable("no-mutants");
    result.mentions_all(&["a (line 1)", "filtered"]);
}

#[test]
fn logic_that_the_engine_always_skips_is_named_although_no_report_is_needed() {
    let project = Project::with_files(&[CARGO_TOML]);
    project.write("src/lib.rs", "impl Age {\n    fn new(a: u8) -> Self { Self(a.min(120)) }\n}\n");
    project.judge("--base main").is_not_applicable("nothing-changed").warns(&[]);
    project.replace("src/lib.rs", "a.min(120)", "if a > 120 { 120 } else { a }");
    let result = project.judge("--base main").is_not_applicable("nothing-changed");
    result.warns(&["unmutated-code"]).mentions_all(&["Age::new (line 2)", "named new"]);
}

#[test]
fn mutants_without_a_line_count_for_the_function_that_they_name() {
    let project = Project::with_files(&[]);
    project.write("src/a.py", format!("{PYTHON_LOGIC}def g(a):\n    return a > 3\n"));
    for (mutant, warnings) in [
        (json!({"status": "killed"}), &[][..]),
        (json!({"status": "killed", "symbol": "f"}), &["unmutated-code"]),
    ] {
        let file = json!({"path": "src/a.py", "engine": "mutmut", "source": project.read("src/a.py"), "mutants": [mutant]});
        project
            .write_common_report("../report.json", json!([file]))
            .judge_kills("")
            .warns(warnings);
    }
}

#[test]
fn an_engine_without_a_plugin_is_expected_to_mutate_comparisons_and_arithmetic() {
    let project = Project::with_files(&[CARGO_TOML]);
    project.write("src/lib.rs", format!("{RUST_LOGIC}fn g(a: bool) {{ if a {{ h() }} }}\n"));
    project.write_kills("own", "src/lib.rs", &[1]).judge_kills("").passes().warns(&[]);
    project.append("src/lib.rs", "fn h(a: u8) -> u8 { a + 1 }\n").write_kills(
        "own",
        "src/lib.rs",
        &[1],
    );
    project.judge_kills("").passes().warns(&["unmutated-code"]).mentions("h (line 3)");
}
