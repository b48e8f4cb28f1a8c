//! cargo-mutants, on made-up output for cases that the recorded runs do not have.

use crate::support::*;

const SOURCE: &str = "pub fn big(a: u32) -> bool { a > 1 }\n";
const FILE: &str = "shared/big.rs";
const IN_A: &str = "a/src/../../shared/big.rs";
const IN_B: &str = "b/src/../../shared/big.rs";

/// A workspace whose packages `a` and `b` both include `shared/big.rs`.
fn workspace() -> Project {
    let library = "#[path = \"../../shared/big.rs\"]\npub mod big;\n";
    Project::with_files(&[
        (".gitignore", "mutants.out/\n*.log"),
        ("Cargo.toml", "[workspace]\nmembers = ['a', 'b']"),
        ("a/Cargo.toml", "[package]"),
        ("a/src/lib.rs", library),
        ("b/Cargo.toml", "[package]"),
        ("b/src/lib.rs", library),
        (FILE, SOURCE),
    ])
}

fn name(file: &str, replacement: &str) -> String {
    format!("{file}:1:32: replace > with {replacement} in big")
}

fn mutant(file: &str, replacement: &str) -> Value {
    json!({
        "name": name(file, replacement),
        "package": &file[..1],
        "file": file,
        "function": {"function_name": "big"},
        "span": {"start": {"line": 1, "column": 32}, "end": {"line": 1, "column": 33}},
        "replacement": replacement,
        "genre": "BinaryOperator",
    })
}

/// Writes `mutants.out` for a baseline that tested `a`, and for mutants that met `test_command`.
/// Each mutant is given by its file, its replacement and the exit code of its tests.
fn write_output(project: &Project, test_command: &str, mutants: &[(&str, &str, i32)]) {
    let outcome = |scenario: Value, summary: &str, command: &str, code: i32| {
        let status = if code == 0 { json!("Success") } else { json!({"Failure": code}) };
        let argv = Vec::from_iter(command.split(' '));
        let phase = json!({"phase": "Test", "process_status": status, "argv": argv});
        json!({"scenario": scenario, "summary": summary, "phase_results": [phase]})
    };
    let mut outcomes =
        vec![outcome(json!("Baseline"), "Success", "cargo test --package=a@1.0.0", 0)];
    let mut plan = Vec::new();
    let (mut caught, mut missed) = (String::new(), String::new());
    for &(file, replacement, code) in mutants {
        let (summary, list) =
            if code == 0 { ("MissedMutant", &mut missed) } else { ("CaughtMutant", &mut caught) };
        list.push_str(&format!("{}\n", name(file, replacement)));
        let scenario = json!({"Mutant": mutant(file, replacement)});
        outcomes.push(outcome(scenario, summary, test_command, code));
        plan.push(mutant(file, replacement));
    }
    let outcomes = json!({"outcomes": outcomes, "total_mutants": plan.len(), "end_time": "2026"});
    project
        .write("mutants.out/outcomes.json", outcomes.to_string())
        .write("mutants.out/mutants.json", json!(plan).to_string())
        .write("mutants.out/caught.txt", caught)
        .write("mutants.out/missed.txt", missed);
}

#[test]
fn catches_by_tests_that_the_baseline_did_not_run_are_warned_of() {
    let project = workspace();
    for command in ["cargo test --workspace", "cargo test --package=b@1.0.0"] {
        write_output(&project, command, &[(IN_A, "<", 101)]);
        project.judge("").passes().warns(&["narrow-baseline", "baseline-skipped"]);
        // A survivor shows that those tests can pass.
        write_output(&project, command, &[(IN_A, "<", 101), (IN_A, "==", 0)]);
        project.judge("").scores(1, 2).warns(&[]);
    }
    write_output(&project, "cargo test --package=a@1.0.0", &[(IN_A, "<", 101)]);
    project.judge("").passes().warns(&[]);
}

#[test]
fn the_configuration_shows_that_the_baseline_of_a_log_was_too_narrow() {
    let project = workspace();
    let log = format!(
        "Found 1 mutant to test\nok Unmutated baseline\ncaught {}\n1 mutant tested: 1 caught\n",
        name(IN_A, "<")
    );
    project.write("run.log", log).judge("run.log").passes().warns(&[]);
    project.write(".cargo/mutants.toml", "test_workspace = true");
    project.judge("run.log").warns(&["narrow-baseline", "baseline-skipped"]);
}

#[test]
fn nextest_catches_a_mutant_only_if_a_test_fails() {
    let project = workspace();
    write_output(
        &project,
        "cargo nextest run",
        &[(IN_A, "<", 100), (IN_A, "==", 4), (IN_A, ">=", 96)],
    );
    let result = project.judge("");
    for status in ["killed", "no_coverage", "error"] {
        assert_eq!(result["counts"][status], 1, "{status}");
    }
}

#[test]
fn a_mutant_that_two_crates_compile_is_one_mutant() {
    let project = workspace();
    write_output(&project, "cargo test", &[(IN_A, "==", 0)]);
    let id = project.judge("").pluck("survivors", "id");

    let mutants = [(IN_A, "<", 0), (IN_A, "==", 0), (IN_B, "<", 101), (IN_B, "==", 0)];
    write_output(&project, "cargo test", &mutants);
    assert_eq!(project.judge("").scores(1, 2).warns(&[]).pluck("survivors", "id"), id);

    let mut log = String::from("Found 4 mutants to test\nok Unmutated baseline\n");
    for (file, replacement, code) in mutants {
        let label = if code == 0 { "MISSED" } else { "caught" };
        log += &format!("{label} {}\n", name(file, replacement));
    }
    project.write("run.log", log + "4 mutants tested in 2s: 3 missed, 1 caught\n");
    assert_eq!(project.judge("run.log").scores(1, 2).pluck("survivors", "id"), id);

    // Without `-v`, the log cannot show that `b` catches what `a` misses.
    project.replace("run.log", &format!("caught {}\n", name(IN_B, "<")), "");
    project.judge(". --engine-exit run.log=2").fails(&["below-threshold"]).scores(1, 2);
}

#[test]
fn the_exit_code_for_a_log_that_is_no_input_belongs_to_the_folder_beside_it() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    let log = format!("{REPO_ROOT}/tests/cases/cargo-mutants/mixed/console.log");
    project.copy(&log, "sweep.log").copy(&log, "other/sweep.log").write("stryker.log", "Error");
    for inputs in ["", "mutants.out"] {
        project.judge(&format!("{inputs} --engine-exit sweep.log=2")).passes();
    }
    project.judge("--engine-exit sweep.log=4").is_indeterminate(&["tests-red"]);
    for log in ["other/sweep.log", "stryker.log", "lost.log"] {
        project.judge(&format!("--engine-exit {log}=2")).is_indeterminate(&["engine-failed"]);
    }
}

#[test]
fn outcomes_are_recognised_under_any_name() {
    let project = Project::recorded_run("cargo-mutants/mixed");
    project.rename("mutants.out/outcomes.json", "kept/core.json").remove("mutants.out");
    for input in ["kept", "kept/core.json"] {
        project.judge(input).passes().scores(13, 15);
    }
}

#[test]
fn a_log_of_2023_is_read() {
    let log = "Found 3 mutants to test\n\
               Unmutated baseline ... ok in 0.5s build + 0.1s test\n\
               07:00:06Z shared/big.rs:1: replace big -> bool with true ... NOT CAUGHT in 0.2s build\n\
               3 mutants tested in 0:02: 1 missed, 1 caught, 1 failed\n";
    let result = workspace().write("run.log", log).judge("run.log");
    let result = result.fails(&["below-threshold"]).scores(1, 2).warns(&[]);
    assert_eq!(result.pluck("survivors", "file"), json!([FILE]));
}

/// Replaces Cargo with a script that lists and tries the mutants that the test has prepared.
#[cfg(unix)]
fn with_scripted_cargo(project: Project) -> Project {
    let project = with_script_folders(project);
    project.rename("mutants.out", "../notes/mutants.out").install_script(
        "cargo",
        r#"case "$*" in
            *--list-files*) echo a/src/lib.rs; echo a/src/../../shared/big.rs ;;
            *--list*) cat "$NOTES/mutants.out/mutants.json" ;;
            *--iterate*) cp mutjury.out/*/previously_caught.txt "$NOTES"; cp -R "$NOTES/mutants.out" mutjury.out ;;
            *--output*) cp -R "$NOTES/mutants.out" . ;;
        esac"#,
    );
    project
}

#[cfg(unix)]
#[test]
fn check_chooses_a_mutant_of_two_crates_once_and_under_both_names() {
    let project = workspace();
    project.write("Cargo.toml", "[package]\n[workspace]\nmembers = ['a', 'b']").commit_to_main();
    let mutants = [(IN_A, "<", 0), (IN_A, "==", 0), (IN_B, "<", 101), (IN_B, "==", 101)];
    write_output(&project, "cargo test", &mutants);
    let project = with_scripted_cargo(project);
    project.replace(FILE, "> 1", "> 9").check("").passes().scores(2, 2);
    assert!(project.take_calls().last().unwrap().contains("|--file=**/.*/**/shared/big.rs|"));

    project.check("--max-mutants 1").scores(1, 1);
    let skipped = project.read("../notes/previously_caught.txt");
    let files = skipped.lines().skip(1).map(|name| name.split(':').next().unwrap());
    assert_eq!(Vec::from_iter(files), [IN_A, IN_B]);
}

#[cfg(unix)]
#[test]
fn the_engine_gets_no_option_that_it_refuses_and_a_baseline_as_wide_as_its_tests() {
    let project = workspace();
    project.write("a/src/lib.rs", SOURCE).write(".cargo/mutants.toml", "test_workspace = true");
    write_output(&project, "cargo test", &[("a/src/lib.rs", "<", 101)]);
    let project = with_scripted_cargo(project);
    let arguments_with = |option: &str| {
        let command = format!("['cargo', 'mutants', '{option}', '{{args}}']");
        project.write(
            "mutjury.toml",
            format!("[[engine]]\nname = 'cargo-mutants'\ncommand = {command}"),
        );
        project.run_engines("--target a/src/lib.rs").passes();
        project.take_calls().pop().unwrap()
    };
    assert!(
        arguments_with("--no-shuffle")
            .contains("|--in-place|--caught|--unviable|--cargo-arg=--all|")
    );
    assert!(!arguments_with("--test-workspace=false").contains("--cargo-arg"));
    for option in ["--copy-target=true", "--no-copy-target", "--gitignore=false"] {
        assert!(!arguments_with(option).contains("--in-place"), "{option}");
    }
}
