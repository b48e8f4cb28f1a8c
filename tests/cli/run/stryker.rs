//! How `mutjury run` starts StrykerJS, according to the project's own configuration.

use crate::support::*;

/// A package whose `test` script fails, with a script in place of Stryker.
fn package(files: &[(&str, &str)]) -> Project {
    let manifest = ("package.json", r#"{"scripts": {"test": "x"}}"#);
    let source = ("src/a.ts", "f(a < 1);");
    let project = with_script_folders(Project::with_files(&[&[manifest, source], files].concat()));
    project.install_script("npm", "false").install_script("stryker", super::WRITE_REPORT);
    project.write_report("../notes/report.json", &[("src/a.ts", "K")]);
    project
}

fn engine_with(arguments: &str) -> String {
    format!("[[engine]]\nname = 'stryker'\ncommand = ['stryker', 'run', {arguments}, '{{args}}']")
}

#[test]
fn only_stryker_runs_the_tests_if_they_need_its_build_command() {
    package(&[("stryker.conf.json", "{}")]).run_engines("").is_indeterminate(&["tests-red"]);
    let with_option = engine_with("'--buildCommand', 'tsc'");
    for files in [
        &[("stryker.conf.json", r#"{"buildCommand": "tsc"}"#)][..],
        &[("mutjury.toml", &with_option)],
        &[
            ("stryker.conf.mjs", "import a from './a.json'; export * from './base.config.mjs';"),
            ("base.config.mjs", "export default { buildCommand: 'tsc' };"),
        ],
    ] {
        package(files).run_engines("").passes();
    }
}

#[test]
fn a_configuration_file_in_typescript_is_not_given_a_second() {
    let project = package(&[
        ("mutjury.toml", &engine_with("'stryker.config.mts'")),
        ("stryker.config.mts", "export default { buildCommand: 'tsc' };"),
    ]);
    project.run_engines("").passes();
    let call = "stryker|run|stryker.config.mts|--mutate=./src/a.ts|--reporters=json|--force";
    assert_eq!(project.take_calls(), [call]);
}
