//! How cosmic-ray is found and started, with scripts in its place.

use super::*;

/// A project with these files on `main`, whose change adds a function.
fn changed_project(files: &[(&str, &str)]) -> Project {
    let project = with_script_folders(Project::with_files(files));
    project.write("src/a.py", "def f(a):\n    return a + 1\n");
    project
}

#[test]
fn a_configuration_a_dependency_or_an_entry_sets_the_engine_up() {
    for file in [
        ("cosmic-ray.toml", "[cosmic-ray]"),
        ("pyproject.toml", "[tool.cosmic-ray]\nmodule-path = 'src'"),
        ("requirements/dev.txt", "cosmic-ray==8.9.0"),
        ("mutjury.toml", "[[engine]]\nname = 'cosmic-ray'"),
    ] {
        let project = changed_project(&[file]);
        let without_engine = project.with_env(&[("PATH", "")]);
        without_engine.check("").is_indeterminate(&["no-runner"]).mentions("pytest 'cosmic-ray>=");
    }
    let project = changed_project(&[("pyproject.toml", "[project]\nkeywords = ['cosmic-ray']")]);
    project.check("").is_indeterminate(&["no-runner"]).mentions("mutjury init");
}

#[test]
fn settings_that_cannot_be_used_are_not_replaced_with_defaults() {
    for (file, text, cause) in [
        ("cosmic-ray.toml", "[cosmic-ray", "cosmic-ray.toml cannot be read"),
        ("cosmic-ray.toml", "[cosmic-ray]\ntest-command = ['a']", "cosmic-ray.toml cannot be read"),
        ("cosmic-ray.toml", "[cosmic-ray]\ntest-command = 'a \"b'", "unclosed quote"),
        (
            "mutjury.toml",
            "[[engine]]\nname = 'cosmic-ray'\ncommand = ['cosmic-ray', 'exec', '{args}']",
            "subcommand",
        ),
    ] {
        let project = changed_project(&[(file, text)]);
        project.install_script("cosmic-ray", "true");
        project.check("").is_indeterminate(&["no-runner"]).mentions(cause);
        assert!(project.take_calls().is_empty());
    }
}

#[test]
fn run_starts_the_projects_test_command_without_a_shell() {
    let settings = "[cosmic-ray]\ntest-command = \"tests -k 'a b' $HOME;\"";
    let project = changed_project(&[("cosmic-ray.toml", settings)]);
    project.install_script("tests", "false").install_script("cosmic-ray", "true");
    project.run_engines("").is_indeterminate(&["tests-red"]);
    assert_eq!(project.take_calls(), ["tests|-k|a b|$HOME;"]);
}

#[test]
fn a_command_without_args_runs_as_it_is_written_and_in_the_users_environment() {
    let config = "[[engine]]\nname = 'cosmic-ray'\ntest = ['tests']\ncommand = ['steps']\n\
                  reports = ['out.jsonl']";
    let project = with_script_folders(Project::recorded_run("cosmic-ray/basic"));
    project.rename("dump.jsonl", "../notes/dump.jsonl").write("mutjury.toml", config);
    project.install_script("tests", "test -z \"$PYTHONPATH\"");
    project.install_script("steps", "cp \"$NOTES/dump.jsonl\" out.jsonl");
    project.install_script_at(".venv/bin/tests", "false");
    project.run_engines("--scope all").fails(&["below-threshold"]).scores(11, 27);
    assert_eq!(project.take_calls(), ["tests|", "steps|"]);
}

#[test]
fn a_module_path_from_which_the_code_has_moved_does_not_exclude_that_code() {
    let settings = ("app/cosmic-ray.toml", "[cosmic-ray]\nmodule-path = 'shop'\n");
    let project = Project::with_files(&[settings, ("app/pyproject.toml", "")]);
    let result = project.write("app/src/shop/a.py", "a = b + 1\n").check("");
    assert_eq!(result["verdict"], "indeterminate");
    result.mentions("`module-path` \"shop\" has no Python file");
}
