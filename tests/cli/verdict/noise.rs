//! Noise: the mutants that the rules leave out, and what that does to a verdict.

use crate::support::*;

/// A change that adds three lines, each with one mutant: logging, waiting, and real code.
fn with_new_lines(config: &str, statuses: &str) -> Project {
    let project = Project::package();
    project.write("mutjury.toml", config).commit_to_main();
    project.write("src/n.ts", "console.debug(x < 1);\nsleep(x < 2);\nsave(x < 3);\n");
    project.write_report(REPORT, &[("src/n.ts", statuses)]);
    project
}

#[test]
fn logging_is_left_out_by_default_only_under_the_scope_change() {
    let project = with_new_lines("", "SKK");
    let result = project.judge("--base main --scope change").passes().scores(2, 2).warns(&[]);
    assert_eq!(
        (&result["counts"]["ignored"], &result["noise"]),
        (&json!(1), &json!({"logging": 1}))
    );
    for format in ["text", "markdown"] {
        let output =
            project.run(&format!("report --base main --scope change --format {format}")).stdout;
        assert!(output.contains("Ignored as noise: 1 in logging\n"), "{output}");
    }
    for scope in ["lines", "files", "auto"] {
        let result = project.judge(&format!("--base main --scope {scope}")).scores(2, 3);
        assert!(result.get("noise").is_none());
    }
}

#[test]
fn killed_noise_does_not_raise_the_score() {
    with_new_lines("", "KKS")
        .judge("--base main --scope change")
        .fails(&["below-threshold"])
        .scores(1, 2);
}

#[test]
fn configured_rules_replace_the_defaults_and_apply_in_every_scope() {
    let project = with_new_lines("[noise]\nrules = ['waiting']", "SSK");
    for scope in ["change", "lines", "files"] {
        let result = project.judge(&format!("--base main --scope {scope}")).scores(1, 2);
        assert_eq!(result["noise"], json!({"waiting": 1}));
    }
    with_new_lines("[noise]\nrules = []", "SSK").judge("--base main --scope change").scores(1, 3);
}

#[test]
fn a_change_of_only_noise_has_nothing_to_judge() {
    let project = with_new_lines("[noise]\ncalls = ['save', 'sleep']", "SSS");
    let result =
        project.judge("--base main --scope change").is_not_applicable("no-mutants").warns(&[]);
    assert_eq!(result["noise"], json!({"logging": 1, "calls": 2}));
}

#[test]
fn a_mutator_can_be_left_out() {
    let project = with_new_lines("[noise]\nmutators = ['equalityoperator']", "SSK");
    project.edit_json(REPORT, |report| {
        report["files"]["src/n.ts"]["mutants"][2]["mutatorName"] = json!("Other")
    });
    assert_eq!(project.judge("--base main").passes().scores(1, 1)["noise"], json!({"mutators": 2}));
}

#[test]
fn a_file_that_cannot_be_parsed_has_no_noise() {
    let project = with_new_lines("", "SKK");
    project.append("src/n.ts", "}").write_report(REPORT, &[("src/n.ts", "SKK")]);
    project.judge("--base main --scope change").scores(2, 3);
}

#[test]
fn a_change_that_adds_noise_rules_is_said_to_loosen_its_gate() {
    let project = with_new_lines("", "SSK");
    project.write("mutjury.toml", "[noise]\nrules = ['waiting']\ncalls = ['audit']");
    project
        .judge("--base main --scope change")
        .warns(&["gate-changed"])
        .mentions("audit, waiting are now left out");
    project.judge("--base main --scope change --config-from-base").scores(1, 2);
    project.write("mutjury.toml", "[noise]\nrules = []");
    project.judge("--base main --scope change").warns(&[]);
}

#[test]
fn a_misspelt_rule_or_call_is_refused() {
    let project = Project::package();
    project
        .write("mutjury.toml", "[noise]\nrules = ['logs']")
        .run("report")
        .is_usage_error("`logging`");
    for call in ["audit()", "*", ""] {
        project.write("mutjury.toml", format!("[noise]\ncalls = ['{call}']"));
        project.run("report").is_usage_error("this is not the name of a call");
    }
}
