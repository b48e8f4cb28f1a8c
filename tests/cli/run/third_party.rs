//! Narrowing with plugins that are not built in.

use super::*;

const DUMP: &str = r#"echo a warning >&2; [ "$1" != dump ] || printf 'src/a.odd:%s\n' 1 2 3"#;

/// A change to the second of three lines, and the plugin in `plugins/crates/unruly`.
fn unruly_project(first_line: &str) -> Project {
    let config = "[[engine]]\nname = 'unruly'\ntest = ['true']\ncommand = ['engine', '{args}']";
    let source = format!("{first_line}\nold\nlast\n");
    let project = Project::with_files(&[("mutjury.toml", config), ("src/a.odd", &source)]);
    let project = with_script_folders(project);
    project.copy(format!("{REPO_ROOT}/plugins/dist/fixtures/unruly.wasm"), "../unruly.wasm");
    project.install_script("engine", DUMP).replace("src/a.odd", "old", "new");
    project
}

#[test]
fn an_engine_may_need_several_steps_and_may_try_more_than_was_chosen() {
    let project = unruly_project("first");
    project.check("--plugin ../unruly.wasm").passes().scores(1, 1);
    let calls = ["engine|init", "engine|dump", "engine|exec|src/a.odd:2", "engine|dump"];
    assert_eq!(project.take_calls(), calls);

    project.install_script("engine", &format!(r#"{DUMP}; [ "$1" != exec ]"#));
    project.check("--plugin ../unruly.wasm").is_indeterminate(&["engine-failed"]).mentions("exec");
    assert_eq!(project.take_calls(), calls[..3]);
}

#[test]
fn a_third_party_plugin_chooses_only_the_arguments_of_a_step() {
    let project = unruly_project("first");
    for order in ["command", "variable", "success", "output", "file"] {
        project.write("src/a.odd", format!("{order}\nnew\n"));
        project.check("--plugin ../unruly.wasm").is_indeterminate(&["plugin-failed"]);
        assert!(project.take_calls().is_empty(), "{order}");
    }
}

#[test]
fn a_plugin_that_was_built_for_version_1_0_gets_whole_files() {
    let config = "[[engine]]\nname = 'mutmut'\ntest = ['true']\ncommand = ['engine', '{args}']";
    let project = with_script_folders(Project::with_files(&[("mutjury.toml", config)]));
    project.install_script("engine", "true").write("src/a.py", "def f(x):\n    return x < 1\n");
    let plugin = format!("{REPO_ROOT}/tests/released/747432e/stored/mutmut.wasm");
    project.copy(plugin, "../mutmut.wasm").run("check --plugin ../mutmut.wasm");
    assert_eq!(project.take_calls(), ["engine|a.x_*|a.xǁ*"]);
}
