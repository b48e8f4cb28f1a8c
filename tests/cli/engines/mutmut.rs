//! mutmut, on made-up output for cases that the recorded runs do not have.

use crate::support::*;

const FEE: &str = "def fee(n):\n    return n + 1\n";
const TAX: &str = "def tax(n):\n    return n > 9\n";
const ONLY_COVERED: &str = "mutate_only_covered_lines = true";

/// A project whose `src/fee.py` has changed, and has one mutant with this exit code.
fn project_with(settings: &str, exit_code: Value) -> Project {
    let project = Project::with_files(&[
        (".gitignore", "mutants/\n_version.py"),
        ("pyproject.toml", &format!("[tool.mutmut]\nsource_paths = ['src']\n{settings}\n")),
        ("src/fee.py", ""),
    ]);
    let copy = format!(
        "{FEE}{}{}",
        FEE.replace("fee", "x_fee__mutmut_orig"),
        FEE.replace("fee", "x_fee__mutmut_1").replace('+', "-")
    );
    let results = json!({"exit_code_by_key": {"fee.x_fee__mutmut_1": exit_code}});
    project.write("src/fee.py", FEE).write("mutants/src/fee.py", copy);
    project.write("mutants/src/fee.py.meta", results.to_string());
    project
}

/// Adds a file in which mutmut made no mutants.
fn add_without_mutants(project: &Project, path: &str, source: &str) {
    project
        .write(path, source)
        .write(&format!("mutants/{path}"), format!("import _mutmut_trampoline\n{source}"))
        .write(&format!("mutants/{path}.meta"), r#"{"exit_code_by_key": {}}"#);
}

#[test]
fn results_for_a_copy_without_mutants_are_pending_unless_the_file_is_excluded() {
    for exit_code in [json!(null), json!(1)] {
        let project = project_with("also_copy = ['src']", exit_code);
        project.write("mutants/src/fee.py", FEE);
        for options in ["", "--base main --engine-exit 0"] {
            project.judge(options).is_indeterminate(&["incomplete"]).mentions("`also_copy`");
        }
        assert_eq!(project.judge("--base main --scope lines")["verdict"], "indeterminate");
    }
    let project = project_with("do_not_mutate = ['*/fee.py']", json!(1));
    let result = project.write("mutants/src/fee.py", FEE).judge("--base main");
    result.is_not_applicable("no-mutants").warns(&["leftovers"]);
}

#[test]
fn a_skipped_mutant_is_pending() {
    project_with("", json!(34)).judge("").is_indeterminate(&["incomplete"]).mentions("skipped");
}

#[test]
fn code_without_mutants_is_a_gap_if_only_covered_lines_were_mutated() {
    let project = project_with(ONLY_COVERED, json!(1));
    add_without_mutants(&project, "src/rate.py", "RATE = 1\n");
    project.judge("--base main").passes();
    add_without_mutants(&project, "src/tax.py", TAX);
    let is_gap = || {
        let result = project.judge("--base main --engine-exit 0").is_indeterminate(&["gap"]);
        result.mentions_all(&["src/tax.py", "mutate_only_covered_lines"]);
    };
    is_gap();

    // The report's own copy of the settings says how the engine ran.
    project.replace("pyproject.toml", "true", "false").judge("--base main").passes();
    project.write("mutants/setup.cfg", "[mutmut]\nmutate_only_covered_lines = True");
    is_gap();
}

#[cfg(unix)]
#[test]
fn run_and_check_do_not_pass_code_that_mutmut_left_out_as_uncovered() {
    let project = with_script_folders(project_with(ONLY_COVERED, json!(1)));
    project.commit_to_main();
    add_without_mutants(&project, "src/tax.py", TAX);
    project.rename("mutants", "../notes/mutants").install_script("python3", "true").install_script(
        "mutmut",
        r#"cp -R "$NOTES/mutants" .; echo 'Filtered for specific mutants, but nothing matches'; exit 1"#,
    );
    for result in [project.run_engines("--base main"), project.check("")] {
        result
            .is_indeterminate(&["gap"])
            .mentions_all(&["src/tax.py", "mutate_only_covered_lines"]);
    }
}

#[test]
fn a_generated_file_without_results_is_no_leftover() {
    let project = project_with("", json!(1));
    add_without_mutants(&project, "src/_version.py", "version = '1.0'\n");
    project.judge("").passes().warns(&[]);
}

#[test]
fn only_a_killed_mutant_has_the_killer_that_the_pytest_plugin_wrote_down() {
    let (test, file) = ("tests/test_fee.py::test_fee[a::b]", "tests/test_fee.py");
    let line = json!({"mutant": "fee.x_fee__mutmut_1", "test": test, "file": file});
    for (exit_code, expected) in [(1, vec![json!([test, file])]), (36, vec![])] {
        let project = project_with("", json!(exit_code));
        project.write(file, "").write("mutants/mutjury-killers.jsonl", format!("{line}\n{{\"mut"));
        assert_eq!(super::killers(&project.export("common", "")), expected);
    }
}
